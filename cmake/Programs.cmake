# The attacca program and the examples.

# A C file of ours that becomes a program, linked with the remaining arguments.
function(attacca_executable name source)
  add_executable(${name} ${source})
  attacca_compile_settings(${name})
  target_link_libraries(${name} PRIVATE ${ARGN})
  # Loading SDL2 and its many libraries would slow down every program that never calls it.
  target_link_options(${name} PRIVATE $<$<PLATFORM_ID:Linux>:LINKER:--as-needed>)
endfunction()

file(GLOB main CONFIGURE_DEPENDS src/cli/main.c)
if(main)
  attacca_executable(attacca $<TARGET_OBJECTS:attacca_objects_programs> attacca_floor_programs)
  add_dependencies(attacca_product attacca)
endif()

add_custom_target(attacca_examples)
file(GLOB examples CONFIGURE_DEPENDS examples/*.c)
foreach(example IN LISTS examples)
  cmake_path(GET example STEM name)
  attacca_executable(${name} ${example} attacca::attacca_static PkgConfig::ATTACCA_PROGRAMS)
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY examples)
  add_dependencies(attacca_examples ${name})
endforeach()

file(GLOB drum_machine CONFIGURE_DEPENDS examples/drum_machine/*.c)
attacca_executable(drum_machine "${drum_machine}"
  attacca::attacca_static PkgConfig::ATTACCA_PROGRAMS PkgConfig::ATTACCA_FILES)
set_target_properties(drum_machine PROPERTIES RUNTIME_OUTPUT_DIRECTORY examples)
add_dependencies(attacca_examples drum_machine)
