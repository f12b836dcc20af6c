# Other people's libraries. Our variables and targets have a prefix, since a parent project may
# look for the same packages.

set(ATTACCA_SYSTEM_LIBRARIES m)
if(WIN32)
  set(ATTACCA_SYSTEM_LIBRARIES "")
elseif(ATTACCA_THREADS)
  find_package(Threads REQUIRED)
  list(APPEND ATTACCA_SYSTEM_LIBRARIES Threads::Threads)
endif()

# Looks for pkg-config modules. If all are there, sets ATTACCA_<group>_FOUND and defines the target
# PkgConfig::ATTACCA_<group>.
macro(attacca_find group)
  set(ATTACCA_${group}_MODULES ${ARGN})
  find_package(PkgConfig QUIET)
  if(PKG_CONFIG_FOUND)
    pkg_check_modules(ATTACCA_${group} QUIET IMPORTED_TARGET ${ARGN})
  endif()
endmacro()

macro(attacca_require group)
  attacca_find(${group} ${ARGN})
  if(NOT ATTACCA_${group}_FOUND)
    list(JOIN ATTACCA_${group}_MODULES ", " modules)
    message(FATAL_ERROR "Attacca needs pkg-config and these libraries: ${modules}. "
      "Run scripts/setup to install them, or leave out what needs them with "
      "-DATTACCA_BUILD_PROGRAM=OFF or -DATTACCA_RUNTIME_ONLY=ON.")
  endif()
endmacro()
