# attacca_demo writes a short adaptive piece, its manifest and a script into the build's demo/.
add_executable(attacca_demo_generator EXCLUDE_FROM_ALL generate.c hall.c score.c voices.c)
attacca_compile_settings(attacca_demo_generator)
target_link_libraries(attacca_demo_generator PRIVATE attacca_floor_studio)

configure_file(demo.mmusic demo.mmusic COPYONLY)
configure_file(demo.script demo.script COPYONLY)

add_custom_command(OUTPUT stems/done
  COMMAND ${CMAKE_COMMAND} -E make_directory stems
  COMMAND attacca_demo_generator stems
  COMMAND ${CMAKE_COMMAND} -E touch stems/done
  DEPENDS attacca_demo_generator
  COMMENT "Synthesizing the demo's stems")
add_custom_target(attacca_demo DEPENDS stems/done)
