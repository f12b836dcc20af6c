# Puts the editor's page and the demo song into the program.

set(web ${PROJECT_SOURCE_DIR}/web)
set(page ${PROJECT_BINARY_DIR}/editor/page)
set(embedded ${PROJECT_BINARY_DIR}/editor/embedded.c)
file(GLOB demo CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/demo/*.msong)
set(page_sources "")

if(ATTACCA_EDITOR_PAGE)
  find_program(ATTACCA_NODE NAMES node nodejs)
  find_program(ATTACCA_NPM npm)
  if(NOT ATTACCA_NODE OR NOT ATTACCA_NPM)
    message(FATAL_ERROR "Attacca needs Node.js and npm to build the editor's page. "
      "Run scripts/setup to install them, or leave the page out with -DATTACCA_EDITOR_PAGE=OFF.")
  endif()
  file(GLOB_RECURSE page_sources CONFIGURE_DEPENDS ${web}/editor/src/*)
  list(APPEND page_sources ${web}/package-lock.json
    ${web}/editor/build.js ${web}/editor/index.html ${web}/editor/icon.svg)
endif()

add_custom_command(OUTPUT ${embedded}
  COMMAND ${CMAKE_COMMAND} -DBUNDLE=${ATTACCA_EDITOR_PAGE} -DNODE=${ATTACCA_NODE} -DNPM=${ATTACCA_NPM}
    -DWEB=${web} -DPAGE=${page} -DDEMO=${demo} -DOUTPUT=${embedded}
    -P ${PROJECT_SOURCE_DIR}/cmake/Embed.cmake
  DEPENDS ${page_sources} ${demo} ${PROJECT_SOURCE_DIR}/cmake/Embed.cmake
  COMMENT "Bundling the editor's page"
  VERBATIM)

# A library of its own, so that nothing else waits for the page.
add_library(attacca_embedded STATIC EXCLUDE_FROM_ALL ${embedded})
attacca_compile_settings(attacca_embedded)
