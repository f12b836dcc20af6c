get_property(has_shared_libraries GLOBAL PROPERTY TARGET_SUPPORTS_SHARED_LIBS)

# Compiler settings for every C file of ours.
function(attacca_compile_settings target)
  set_target_properties(${target} PROPERTIES
    C_STANDARD 11 C_STANDARD_REQUIRED ON C_EXTENSIONS OFF
    C_VISIBILITY_PRESET hidden POSITION_INDEPENDENT_CODE ${has_shared_libraries})
  target_include_directories(${target} PRIVATE
    ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src)
  target_compile_definitions(${target} PRIVATE _XOPEN_SOURCE=700 _FILE_OFFSET_BITS=64
    $<$<NOT:$<BOOL:${ATTACCA_THREADS}>>:ATC_NO_THREADS>)
  # Fused multiply-adds would make the output depend on the processor.
  target_compile_options(${target} PRIVATE -ffp-contract=off -fno-math-errno
    -Wall -Wextra -Wpedantic -Wconversion -Wshadow -Wstrict-prototypes -Wmissing-prototypes
    -Wformat=2 -Wundef -Wvla -Wcast-qual $<$<BOOL:${ATTACCA_WERROR}>:-Werror>)
  if(MINGW) # its isfinite() sets this warning off
    target_compile_options(${target} PRIVATE -Wno-float-conversion)
  endif()
  if(ATTACCA_SANITIZE)
    target_compile_definitions(${target} PRIVATE ATC_SANITIZED)
    target_compile_options(${target} PRIVATE
      -fsanitize=${ATTACCA_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
    target_link_options(${target} PUBLIC -fsanitize=${ATTACCA_SANITIZE})
  endif()
endfunction()

set(ATTACCA_AVX2_FLAGS -mavx2 -mbmi -mbmi2)
if(MINGW AND CMAKE_C_COMPILER_ID STREQUAL "GNU") # it cannot align the stack for 256-bit spills
  list(APPEND ATTACCA_AVX2_FLAGS -Wa,-muse-unaligned-vector-move)
endif()

# Links every floor by itself against those below, and so fails on a call upward.
add_custom_target(attacca_check_floors)

# A floor is the sources of some folders under src/, standing ON another floor. They are compiled
# once, as attacca_objects_<name>; the archive attacca_floor_<name> adds everything beneath them.
function(attacca_floor name)
  cmake_parse_arguments(PARSE_ARGV 1 FLOOR "" "ON" "FOLDERS;LINK")
  set(beneath ${FLOOR_LINK})
  if(FLOOR_ON)
    list(PREPEND beneath attacca_floor_${FLOOR_ON})
  endif()

  set(sources "")
  foreach(folder IN LISTS FLOOR_FOLDERS)
    file(GLOB found CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/${folder}/*.c)
    list(APPEND sources ${found})
  endforeach()
  if(NOT sources)
    add_library(attacca_floor_${name} INTERFACE)
    target_link_libraries(attacca_floor_${name} INTERFACE ${beneath})
    return()
  endif()

  foreach(source IN LISTS sources)
    if(source MATCHES "_avx2\\.c$" AND CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
      set_source_files_properties(${source} PROPERTIES COMPILE_OPTIONS "${ATTACCA_AVX2_FLAGS}")
    elseif(source MATCHES "_simd128\\.c$" AND CMAKE_SYSTEM_PROCESSOR STREQUAL "wasm32")
      set_source_files_properties(${source} PROPERTIES COMPILE_OPTIONS -O2)
    elseif(source MATCHES "_scalar\\.c$")
      set_source_files_properties(${source} PROPERTIES
        COMPILE_OPTIONS "-fno-tree-vectorize;-fno-tree-slp-vectorize")
    endif()
  endforeach()

  add_library(attacca_objects_${name} OBJECT EXCLUDE_FROM_ALL ${sources})
  attacca_compile_settings(attacca_objects_${name})
  target_compile_definitions(attacca_objects_${name} PRIVATE ATC_EXPORTS)
  target_link_libraries(attacca_objects_${name} PRIVATE ${beneath})
  set(objects $<TARGET_OBJECTS:attacca_objects_${name}>)

  add_library(attacca_floor_${name} STATIC EXCLUDE_FROM_ALL ${objects})
  attacca_compile_settings(attacca_floor_${name})
  target_link_libraries(attacca_floor_${name} PUBLIC ${beneath})

  if(NOT has_shared_libraries)
    return()
  endif()
  add_library(attacca_check_${name} MODULE EXCLUDE_FROM_ALL ${objects})
  attacca_compile_settings(attacca_check_${name})
  target_link_libraries(attacca_check_${name} PRIVATE ${beneath})
  target_link_options(attacca_check_${name} PRIVATE LINKER:--no-undefined)
  add_dependencies(attacca_check_floors attacca_check_${name})

  set_target_properties(attacca_floor_${name} attacca_check_${name} PROPERTIES
    ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/floors
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/floors)
endfunction()
