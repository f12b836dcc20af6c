# Each tests/FOLDER/test_NAME.c is the program and the test FOLDER_NAME, linked with every floor
# and with the C files here that are not tests. attacca_tests builds them all.
attacca_find(TESTING cmocka vorbisfile)
attacca_find(FLUIDSYNTH fluidsynth)
if(NOT ATTACCA_TESTING_FOUND OR NOT ATTACCA_FLUIDSYNTH_FOUND)
  message(STATUS "The tests are left out: `scripts/setup test` installs what they need")
  return()
endif()

file(GLOB helpers CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */*.c)
list(FILTER helpers EXCLUDE REGEX "/test_[^/]*$|/fluid_peer|^install/|^platform/")
add_library(attacca_test_support STATIC ${helpers})
attacca_compile_settings(attacca_test_support)
target_include_directories(attacca_test_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_definitions(attacca_test_support PUBLIC
  ATC_SOURCE_DIR="${PROJECT_SOURCE_DIR}" ATC_BUILD_DIR="${PROJECT_BINARY_DIR}")
target_link_libraries(attacca_test_support PUBLIC attacca_floor_programs PkgConfig::ATTACCA_TESTING)

add_custom_target(attacca_tests)
file(GLOB programs CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */test_*.c)
foreach(program IN LISTS programs)
  string(REGEX REPLACE "(.*)/test_(.*)\\.c" "\\1_\\2" name ${program})
  attacca_executable(${name} ${program} attacca_test_support)
  add_dependencies(${name} attacca)
  if(name MATCHES "^examples_")
    add_dependencies(${name} attacca_examples)
  endif()
  if(name MATCHES "plugin")
    add_dependencies(${name} attacca_test_plugins)
  endif()
  add_dependencies(attacca_tests ${name})
  add_test(NAME ${name} COMMAND ${name})
  set_tests_properties(${name} PROPERTIES TIMEOUT 300)
endforeach()

# Never built: it gives the linter the flags for the fuzz targets and their seed writers.
file(GLOB fuzzing CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/fuzz/*.c)
add_library(attacca_fuzz_sources OBJECT EXCLUDE_FROM_ALL ${fuzzing})
attacca_compile_settings(attacca_fuzz_sources)
target_compile_options(attacca_fuzz_sources PRIVATE ${ATTACCA_PLUGIN_HEADERS} -fms-extensions)
target_link_libraries(attacca_fuzz_sources PRIVATE attacca_test_support)

target_sources(sampler_fluidsynth PRIVATE sampler/fluid_peer.c)
# Not its pkg-config target, whose flags would lower _XOPEN_SOURCE.
target_include_directories(sampler_fluidsynth SYSTEM PRIVATE ${ATTACCA_FLUIDSYNTH_INCLUDEDIR})
target_link_libraries(sampler_fluidsynth PRIVATE ${ATTACCA_FLUIDSYNTH_LINK_LIBRARIES})
# A sanitizer cannot see how OpenMP's threads wait for each other.
set_tests_properties(sampler_fluidsynth PROPERTIES ENVIRONMENT OMP_NUM_THREADS=1)

add_subdirectory(plugin/fixtures)

# The editor's page in Chromium. Under sanitizers, tests/editor drives the server instead.
if(ATTACCA_EDITOR_PAGE AND NOT ATTACCA_SANITIZE)
  file(GLOB scripts CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/web/editor/tests/*.test.js)
  foreach(script IN LISTS scripts)
    cmake_path(GET script STEM name)
    add_test(NAME page_${name} COMMAND ${ATTACCA_NODE} ${script})
    set_tests_properties(page_${name} PROPERTIES
      TIMEOUT 400 COST 30 ENVIRONMENT ATTACCA_BUILD=${PROJECT_BINARY_DIR})
  endforeach()
endif()

# `make soak` runs it at length.
file(GLOB soak CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/soak/*.c)
attacca_executable(soak "${soak}" attacca_test_support)
add_dependencies(attacca_tests soak)
add_test(NAME soak COMMAND soak --hours 0.05 --live 0)
