# Headers, the program and the CMake package. Libraries.cmake installs the libraries.
include(CMakePackageConfigHelpers)

install(DIRECTORY include/attacca TYPE INCLUDE)
install(FILES LICENSE README.md TYPE DOC)

# Installs what the program prints for the remaining arguments.
function(attacca_install_printed path)
  set(made ${PROJECT_BINARY_DIR}/share/${path})
  cmake_path(GET path PARENT_PATH folder)
  file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/${folder})
  add_custom_command(OUTPUT ${made} COMMAND attacca ${ARGN} > ${made} DEPENDS attacca)
  target_sources(attacca_product PRIVATE ${made})
  install(FILES ${made} DESTINATION ${CMAKE_INSTALL_DATAROOTDIR}/${folder})
endfunction()

if(TARGET attacca)
  install(TARGETS attacca)
  install(DIRECTORY docs examples TYPE DOC)
  attacca_install_printed(man/man1/attacca.1 manual)
  attacca_install_printed(bash-completion/completions/attacca completion --shell bash)
  attacca_install_printed(zsh/vendor-completions/_attacca completion --shell zsh)
  attacca_install_printed(fish/vendor_completions.d/attacca.fish completion --shell fish)
  add_custom_target(attacca_all ALL DEPENDS attacca_product)
endif()

configure_file(cmake/attacca-config.cmake.in package/attacca-config.cmake @ONLY)
write_basic_package_version_file(package/attacca-config-version.cmake
  COMPATIBILITY AnyNewerVersion)
install(DIRECTORY ${PROJECT_BINARY_DIR}/package/ DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/attacca)

if(PROJECT_IS_TOP_LEVEL AND TARGET attacca)
  set(CPACK_GENERATOR DEB)
  set(CPACK_STRIP_FILES ON)
  set(CPACK_PACKAGE_CONTACT "The Attacca authors")
  set(CPACK_PACKAGE_DESCRIPTION "The attacca program, which imports, edits, plays, checks, bakes
and packs music, and the libraries and headers with which a game plays it.")
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SECTION sound)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
  set(CPACK_DEBIAN_PACKAGE_RECOMMENDS fluidr3mono-gm-soundfont)
  include(CPack)
endif()
