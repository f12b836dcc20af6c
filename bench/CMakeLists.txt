# Each bench_NAME.c is a program, linked with the other C files here. None is built by default:
# attacca_benchmarks builds them all.
attacca_find(PEERS openal vorbisfile)
attacca_find(FLUIDSYNTH fluidsynth)
if(NOT ATTACCA_PEERS_FOUND OR NOT ATTACCA_FLUIDSYNTH_FOUND)
  message(STATUS "The benchmarks are left out: `scripts/setup bench` installs what they need")
  return()
endif()

set(libraries attacca_floor_studio PkgConfig::ATTACCA_PEERS)
file(GLOB helpers CONFIGURE_DEPENDS *.c)
list(FILTER helpers EXCLUDE REGEX "/bench_[^/]*$")
if(helpers)
  add_library(attacca_bench_support STATIC EXCLUDE_FROM_ALL ${helpers})
  attacca_compile_settings(attacca_bench_support)
  target_link_libraries(attacca_bench_support PUBLIC ${libraries})
  set(libraries attacca_bench_support)
endif()

add_custom_target(attacca_benchmarks)
file(GLOB programs CONFIGURE_DEPENDS bench_*.c)
foreach(program IN LISTS programs)
  cmake_path(GET program STEM name)
  attacca_executable(${name} ${program} ${libraries})
  set_target_properties(${name} PROPERTIES EXCLUDE_FROM_ALL ON)
  add_dependencies(attacca_benchmarks ${name})
endforeach()

target_sources(bench_sampler PRIVATE ../tests/sampler/score.c ../tests/sampler/fluid_peer.c)
target_include_directories(bench_sampler PRIVATE ../tests)
# Not its pkg-config target, whose flags would lower _XOPEN_SOURCE.
target_include_directories(bench_sampler SYSTEM PRIVATE ${ATTACCA_FLUIDSYNTH_INCLUDEDIR})
target_link_libraries(bench_sampler PRIVATE ${ATTACCA_FLUIDSYNTH_LINK_LIBRARIES})

target_link_libraries(bench_plugin PRIVATE attacca_floor_programs)
target_compile_definitions(bench_plugin PRIVATE ATTACCA_PROGRAM="$<TARGET_FILE:attacca>")
add_dependencies(bench_plugin attacca)
