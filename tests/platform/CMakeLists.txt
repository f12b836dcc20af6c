# The test that needs no other library, and so is also built by cross compilers.
add_executable(platform_pinned pinned.c)
attacca_compile_settings(platform_pinned)
target_link_libraries(platform_pinned PRIVATE attacca::sequencing)
if(TARGET attacca_tests)
  add_dependencies(attacca_tests platform_pinned)
endif()
# Windows looks for a DLL beside the program.
set_target_properties(platform_pinned PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
configure_file(../stored/music.mpack "thème 音楽.mpack" COPYONLY)
add_test(NAME platform_pinned COMMAND platform_pinned ${CMAKE_CURRENT_BINARY_DIR}
  WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}/tests/stored)
set_tests_properties(platform_pinned PROPERTIES TIMEOUT 300)
