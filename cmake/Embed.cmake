# A script: bundles the page if BUNDLE is on, and writes it and DEMO to OUTPUT as C arrays.

file(REMOVE_RECURSE ${PAGE})
if(BUNDLE)
  # Build folders share the packages.
  file(LOCK ${WEB}/.packages.lock)
  if(${WEB}/package-lock.json IS_NEWER_THAN ${WEB}/node_modules/.package-lock.json)
    execute_process(COMMAND ${NPM} ci --ignore-scripts --no-audit --no-fund --loglevel=error
      WORKING_DIRECTORY ${WEB} COMMAND_ERROR_IS_FATAL ANY)
  endif()
  execute_process(COMMAND ${NODE} editor/build.js ${PAGE}
    WORKING_DIRECTORY ${WEB} COMMAND_ERROR_IS_FATAL ANY)
endif()

function(embed list_name)
  set(entries "")
  foreach(path IN LISTS ARGN)
    cmake_path(GET path FILENAME name)
    string(MAKE_C_IDENTIFIER "file_${name}" array)
    file(READ ${path} digits HEX)
    string(REGEX REPLACE "(..)" "0x\\1," bytes "${digits}")
    file(APPEND ${OUTPUT}.part "static const unsigned char ${array}[] = {${bytes}0};\n")
    string(APPEND entries "    {\"${name}\", ${array}, sizeof ${array} - 1},\n")
  endforeach()
  file(APPEND ${OUTPUT}.part "const atc_embedded_file ${list_name}[] = {\n${entries}    {0},\n};\n")
endfunction()

file(GLOB bundle ${PAGE}/*)
file(WRITE ${OUTPUT}.part "#include \"editor/embedded.h\"\n")
embed(atc_embedded_page ${bundle})
embed(atc_embedded_demo ${DEMO})
file(RENAME ${OUTPUT}.part ${OUTPUT})
