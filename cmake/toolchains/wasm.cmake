# WebAssembly with SIMD, from Debian's clang and wasi-libc.
set(CMAKE_SYSTEM_NAME Generic)
set(CMAKE_SYSTEM_PROCESSOR wasm32)
set(CMAKE_C_COMPILER clang)
set(CMAKE_C_COMPILER_TARGET wasm32-wasi)
set(CMAKE_C_FLAGS_INIT
  "-msimd128 -mbulk-memory -ftls-model=local-exec -nostdlibinc -isystem /usr/include/wasm32-wasi")
set(ATTACCA_THREADS OFF CACHE BOOL "")
set(ATTACCA_INSTALL OFF CACHE BOOL "")
set(CMAKE_C_FLAGS_RELEASE "-Oz -DNDEBUG" CACHE STRING "") # but for the kernels
set(CMAKE_EXE_LINKER_FLAGS_INIT -Qunused-arguments)
