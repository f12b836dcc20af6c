# Compiler settings for every C file of ours.
function(attacca_compile_settings target)
  set_target_properties(${target} PROPERTIES
    C_STANDARD 11 C_STANDARD_REQUIRED ON C_EXTENSIONS OFF
    C_VISIBILITY_PRESET hidden POSITION_INDEPENDENT_CODE ON)
  target_include_directories(${target} PRIVATE
    ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src)
  target_compile_definitions(${target} PRIVATE _XOPEN_SOURCE=700 _FILE_OFFSET_BITS=64)
  # Fused multiply-adds would make the output depend on the processor.
  target_compile_options(${target} PRIVATE -ffp-contract=off -fno-math-errno
    -Wall -Wextra -Wpedantic -Wconversion -Wshadow -Wstrict-prototypes -Wmissing-prototypes
    -Wformat=2 -Wundef -Wvla -Wcast-qual $<$<BOOL:${ATTACCA_WERROR}>:-Werror>)
  if(ATTACCA_SANITIZE)
    target_compile_options(${target} PRIVATE
      -fsanitize=${ATTACCA_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
    target_link_options(${target} PUBLIC -fsanitize=${ATTACCA_SANITIZE})
  endif()
endfunction()

# A floor is the sources of some folders under src/, linked against the floors below it.
function(attacca_floor name)
  cmake_parse_arguments(FLOOR "" "" "FOLDERS;LINK" ${ARGN})
  list(TRANSFORM FLOOR_FOLDERS REPLACE ".+" "${PROJECT_SOURCE_DIR}/src/\\0/*.c")
  file(GLOB sources CONFIGURE_DEPENDS ${FLOOR_FOLDERS})
  foreach(source IN LISTS sources)
    if(source MATCHES "_avx2\\.c$" AND CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
      set_source_files_properties(${source} PROPERTIES COMPILE_OPTIONS "-mavx2;-mbmi;-mbmi2")
    elseif(source MATCHES "_scalar\\.c$")
      set_source_files_properties(${source} PROPERTIES
        COMPILE_OPTIONS "-fno-tree-vectorize;-fno-tree-slp-vectorize")
    endif()
  endforeach()
  if(sources)
    add_library(attacca_floor_${name} STATIC ${sources})
    attacca_compile_settings(attacca_floor_${name})
    target_link_libraries(attacca_floor_${name} PUBLIC ${FLOOR_LINK})
  else()
    add_library(attacca_floor_${name} INTERFACE)
    target_link_libraries(attacca_floor_${name} INTERFACE ${FLOOR_LINK})
  endif()
endfunction()
