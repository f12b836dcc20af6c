cmake_minimum_required(VERSION 3.21)
project(attacca VERSION 0.1.0 DESCRIPTION "Adaptive music for games" LANGUAGES C)

option(ATTACCA_RUNTIME_ONLY "Build only the libraries that need no others" OFF)
option(ATTACCA_THREADS "Stream on a thread of the library's own" ON)
option(ATTACCA_BUILD_PROGRAM "Build the program and the examples" ${PROJECT_IS_TOP_LEVEL})
option(ATTACCA_EDITOR_PAGE "Bundle the editor's page into the program, which needs npm" ON)
option(ATTACCA_BUILD_TESTS "Build the tests; all but one need the program" ${PROJECT_IS_TOP_LEVEL})
option(ATTACCA_INSTALL "Add install rules" ${PROJECT_IS_TOP_LEVEL})
option(ATTACCA_WERROR "Treat warnings as errors" OFF)
option(ATTACCA_FUZZ "Build the libFuzzer targets too; see scripts/fuzz" OFF)
set(ATTACCA_SANITIZE "" CACHE STRING "Sanitizers, such as address,undefined or thread")

if(PROJECT_IS_TOP_LEVEL)
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
  if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
  endif()
endif()

include(cmake/Packages.cmake)
include(cmake/Floors.cmake)
include(cmake/Libraries.cmake)
if(ATTACCA_BUILD_TESTS)
  enable_testing()
endif()

attacca_floor(ground FOLDERS base time dsp LINK ${ATTACCA_SYSTEM_LIBRARIES})
attacca_floor(runtime ON ground FOLDERS plan director stream vorbis pack player mixer)
# Stands in for the files floor in the small library.
attacca_floor(runtime_only ON runtime FOLDERS runtime_only)
attacca_library(runtime FILE attacca-runtime FLOORS ground runtime runtime_only
  DESCRIPTION "Adaptive music for games: plays packs, and needs only the C library")

attacca_floor(sequencing ON runtime FOLDERS sequence midi sampler synth arrangement)
attacca_floor(sequencing_only ON sequencing FOLDERS sequencing_only)
attacca_library(sequencing FILE attacca-sequencing
  FLOORS ground runtime runtime_only sequencing sequencing_only
  DESCRIPTION "Adaptive music for games: the runtime, with arrangements, MIDI and instruments")

if(NOT ATTACCA_RUNTIME_ONLY)
  attacca_require(FILES json-c sndfile)
  attacca_floor(files ON sequencing FOLDERS formats audiofile sfz watch link LINK PkgConfig::ATTACCA_FILES)
  attacca_library(attacca FILE attacca FLOORS ground runtime sequencing files PACKAGES FILES
    DESCRIPTION "Adaptive music for games")
endif()

if(ATTACCA_BUILD_PROGRAM AND NOT ATTACCA_RUNTIME_ONLY)
  attacca_require(STUDIO vorbisenc vorbis ogg libebur128 nettle)
  attacca_require(PROGRAMS sdl2 rtmidi libmicrohttpd x11)
  include(cmake/Plugins.cmake)
  attacca_floor(studio ON files FOLDERS audiowrite explain effects plugin import check packer song engine bake
    LINK PkgConfig::ATTACCA_STUDIO)
  include(cmake/Editor.cmake)
  attacca_floor(programs ON studio FOLDERS cli device editor plughost
    LINK attacca_embedded PkgConfig::ATTACCA_PROGRAMS ${CMAKE_DL_LIBS})
  include(cmake/Programs.cmake)

  add_subdirectory(bench)
  if(ATTACCA_BUILD_TESTS)
    add_subdirectory(tests)
    if(ATTACCA_FUZZ)
      add_subdirectory(fuzz)
    endif()
  endif()
endif()

if(CMAKE_SYSTEM_PROCESSOR STREQUAL "wasm32")
  add_subdirectory(bindings/wasm)
elseif(ATTACCA_BUILD_TESTS)
  add_subdirectory(tests/platform)
endif()

if(ATTACCA_INSTALL)
  include(cmake/Install.cmake)
endif()
