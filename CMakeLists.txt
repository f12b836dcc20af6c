cmake_minimum_required(VERSION 3.20)
project(attacca VERSION 0.1.0 DESCRIPTION "Adaptive music for games" LANGUAGES C)

option(ATTACCA_BUILD_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(ATTACCA_WERROR "Treat warnings as errors" OFF)
set(ATTACCA_SANITIZE "" CACHE STRING "Sanitizers, such as address,undefined or thread")

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(JSON_C REQUIRED IMPORTED_TARGET json-c)
pkg_check_modules(SNDFILE REQUIRED IMPORTED_TARGET sndfile)

include(cmake/Floors.cmake)

attacca_floor(ground FOLDERS base time dsp LINK Threads::Threads m)
attacca_floor(runtime FOLDERS plan director stream vorbis pack player LINK attacca_floor_ground)
attacca_floor(files FOLDERS formats audiofile
  LINK attacca_floor_runtime PkgConfig::JSON_C PkgConfig::SNDFILE)

if(ATTACCA_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
