# Each fuzz_NAME.c is a libFuzzer target. Its first inputs are written by the program seed_NAME.c,
# which may use the tests' helpers. scripts/fuzz builds and runs them.
if(NOT CMAKE_C_COMPILER_ID MATCHES "Clang")
  message(FATAL_ERROR "ATTACCA_FUZZ needs Clang; scripts/fuzz sets it up")
endif()

# Tracing every comparison would slow the signal loops several times over, so only readers get it.
get_property(targets DIRECTORY ${PROJECT_SOURCE_DIR} PROPERTY BUILDSYSTEM_TARGETS)
list(FILTER targets INCLUDE REGEX "^attacca_objects_")
foreach(target IN LISTS targets)
  target_compile_options(${target} PRIVATE -fsanitize=fuzzer-no-link)
endforeach()
file(GLOB_RECURSE kernels
  ${PROJECT_SOURCE_DIR}/src/*_scalar.c ${PROJECT_SOURCE_DIR}/src/*_simd128.c
  ${PROJECT_SOURCE_DIR}/src/*_avx2.c ${PROJECT_SOURCE_DIR}/src/base/*.c)
set_property(SOURCE ${kernels} DIRECTORY ${PROJECT_SOURCE_DIR}
  APPEND PROPERTY COMPILE_OPTIONS -fno-sanitize-coverage=trace-cmp)

add_library(attacca_fuzz_stage STATIC stage.c)
attacca_compile_settings(attacca_fuzz_stage)
target_compile_definitions(attacca_fuzz_stage PUBLIC ATC_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(attacca_fuzz_stage PUBLIC attacca_floor_studio)

file(GLOB programs CONFIGURE_DEPENDS fuzz_*.c seed_*.c)
foreach(program IN LISTS programs)
  cmake_path(GET program STEM name)
  if(name MATCHES "^fuzz_")
    attacca_executable(${name} ${program} attacca_fuzz_stage)
    target_link_options(${name} PRIVATE -fsanitize=fuzzer)
  else()
    attacca_executable(${name} ${program} attacca_fuzz_stage attacca_test_support)
  endif()
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
endforeach()

target_sources(fuzz_plugin PRIVATE plugin_state.c)
target_compile_options(fuzz_plugin PRIVATE ${ATTACCA_PLUGIN_HEADERS} -fms-extensions)
target_link_libraries(fuzz_plugin PRIVATE attacca_floor_programs)
target_link_libraries(fuzz_keys PRIVATE attacca_floor_programs)
