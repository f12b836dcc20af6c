# Each tests/FOLDER/test_NAME.c is the program and the test FOLDER_NAME. It is linked with the
# other C files of its folder and with tests/support.
pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)
pkg_check_modules(VORBIS_ORACLE REQUIRED IMPORTED_TARGET vorbisfile vorbisenc vorbis ogg)

file(GLOB helpers CONFIGURE_DEPENDS */*.c)
list(FILTER helpers EXCLUDE REGEX "/test_[^/]*$")
add_library(attacca_test_support STATIC ${helpers})
attacca_compile_settings(attacca_test_support)
target_include_directories(attacca_test_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_definitions(attacca_test_support PUBLIC
  ATC_SOURCE_DIR="${PROJECT_SOURCE_DIR}" ATC_BUILD_DIR="${PROJECT_BINARY_DIR}")
target_link_libraries(attacca_test_support PUBLIC
  attacca_floor_files PkgConfig::CMOCKA PkgConfig::VORBIS_ORACLE)

file(GLOB programs CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */test_*.c)
foreach(program IN LISTS programs)
  string(REGEX REPLACE "(.*)/test_(.*)\\.c" "\\1_\\2" name ${program})
  add_executable(${name} ${program})
  attacca_compile_settings(${name})
  target_link_libraries(${name} PRIVATE attacca_test_support)
  add_test(NAME ${name} COMMAND ${name})
  set_tests_properties(${name} PROPERTIES TIMEOUT 300)
endforeach()
