# The VST3 and CLAP headers, and the settings of the files that need them.
find_path(ATTACCA_DPF_DIR distrho/src/travesty/base.h PATH_SUFFIXES share/dpf dpf
  PATHS ${CMAKE_SYSTEM_PREFIX_PATH} DOC "The DISTRHO Plugin Framework's sources")
if(NOT ATTACCA_DPF_DIR)
  message(FATAL_ERROR "The program needs the VST3 and CLAP headers of DPF. Run scripts/setup to "
    "install dpf-source, or set ATTACCA_DPF_DIR to a copy of the framework.")
endif()
set(ATTACCA_PLUGIN_HEADERS -isystem${ATTACCA_DPF_DIR}/distrho/src)

file(GLOB hosting CONFIGURE_DEPENDS src/plughost/clap*.c src/plughost/vst3*.c)
set_source_files_properties(${hosting} PROPERTIES
  COMPILE_OPTIONS "${ATTACCA_PLUGIN_HEADERS};-fms-extensions")
set_source_files_properties(src/plugin/wire.c src/plugin/child.c PROPERTIES
  COMPILE_DEFINITIONS _GNU_SOURCE)
