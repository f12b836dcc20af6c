# The libraries that games link.
if(ATTACCA_INSTALL)
  include(GNUInstallDirs)
endif()

# Rises only if a released program would stop working, which we promise it will not.
set(ATTACCA_SOVERSION 0)

# Everything that gets installed.
add_custom_target(attacca_product)

# Defines attacca::<name> (shared) and attacca::<name>_static from the objects of some FLOORS.
# PACKAGES is the attacca_require() group that they need.
function(attacca_library name)
  cmake_parse_arguments(PARSE_ARGV 1 LIBRARY "" "FILE;DESCRIPTION;PACKAGES" "FLOORS")
  set(objects "")
  foreach(floor IN LISTS LIBRARY_FLOORS)
    if(TARGET attacca_objects_${floor})
      list(APPEND objects $<TARGET_OBJECTS:attacca_objects_${floor}>)
    endif()
  endforeach()

  set(shared ${LIBRARY_FILE}-shared)
  set(static ${LIBRARY_FILE}-static)
  if(NOT has_shared_libraries)
    add_library(${static} STATIC EXCLUDE_FROM_ALL ${objects})
    add_library(attacca::${name}_static ALIAS ${static})
    target_link_libraries(${static} PRIVATE ${ATTACCA_SYSTEM_LIBRARIES})
    return()
  endif()
  add_library(${shared} SHARED ${objects})
  add_library(${static} STATIC ${objects})
  add_library(attacca::${name} ALIAS ${shared})
  add_library(attacca::${name}_static ALIAS ${static})
  set_target_properties(${shared} PROPERTIES EXPORT_NAME ${name}
    VERSION ${PROJECT_VERSION} SOVERSION ${ATTACCA_SOVERSION})
  set_target_properties(${static} PROPERTIES EXPORT_NAME ${name}_static)
  if(MINGW) # one DLL to ship, under the name that Windows programs look for
    set_target_properties(${shared} PROPERTIES PREFIX "")
    target_link_options(${shared} PRIVATE -static-libgcc)
  endif()

  foreach(target ${shared} ${static})
    attacca_compile_settings(${target})
    add_dependencies(attacca_product ${target})
    set_target_properties(${target} PROPERTIES OUTPUT_NAME ${LIBRARY_FILE})
    target_include_directories(${target} INTERFACE
      $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
      $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
    target_link_libraries(${target} PRIVATE ${ATTACCA_SYSTEM_LIBRARIES})
    if(LIBRARY_PACKAGES)
      target_link_libraries(${target} PRIVATE PkgConfig::ATTACCA_${LIBRARY_PACKAGES})
    endif()
    # A parent project builds just the library that it links.
    if(NOT PROJECT_IS_TOP_LEVEL AND NOT ATTACCA_INSTALL)
      set_target_properties(${target} PROPERTIES EXCLUDE_FROM_ALL ON)
    endif()
  endforeach()

  if(ATTACCA_INSTALL)
    attacca_install_library(${LIBRARY_FILE} "${LIBRARY_DESCRIPTION}"
      ${ATTACCA_${LIBRARY_PACKAGES}_LDFLAGS})
  endif()
endfunction()

# Each target has an export file of its own, so that a game needs only the packages of the one that
# it links. The remaining arguments are the linker flags of its packages.
function(attacca_install_library file description)
  foreach(target ${file}-shared ${file}-static)
    install(TARGETS ${target} EXPORT ${target})
    install(EXPORT ${target} NAMESPACE attacca:: FILE ${target}-target.cmake
      DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/attacca)
  endforeach()

  # Relative paths let the installed tree move.
  cmake_path(RELATIVE_PATH CMAKE_INSTALL_FULL_INCLUDEDIR
    BASE_DIRECTORY ${CMAKE_INSTALL_FULL_LIBDIR} OUTPUT_VARIABLE libdir_to_includedir)
  # Not Requires.private: that would ask for every codec behind libsndfile, shared or not.
  list(APPEND ARGN -lm)
  list(JOIN ARGN " " private_libraries)
  if(ATTACCA_THREADS)
    string(APPEND private_libraries " -pthread")
  endif()
  configure_file(${PROJECT_SOURCE_DIR}/cmake/library.pc.in ${file}.pc @ONLY)
  install(FILES ${PROJECT_BINARY_DIR}/${file}.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endfunction()
