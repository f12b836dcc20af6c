# Headers, the program and the CMake package. Libraries.cmake installs the libraries.
include(CMakePackageConfigHelpers)

install(DIRECTORY include/attacca TYPE INCLUDE)
install(FILES LICENSE TYPE DOC)
if(TARGET attacca)
  install(TARGETS attacca)
endif()

configure_file(cmake/attacca-config.cmake.in package/attacca-config.cmake @ONLY)
write_basic_package_version_file(package/attacca-config-version.cmake
  COMPATIBILITY AnyNewerVersion)
install(DIRECTORY ${PROJECT_BINARY_DIR}/package/ DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/attacca)
