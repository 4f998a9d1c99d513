# Clang for WebAssembly with SIMD, on Debian's wasi-libc.
set(CMAKE_SYSTEM_NAME WASI)
set(CMAKE_SYSTEM_PROCESSOR wasm32)
set(CMAKE_C_COMPILER clang)
set(CMAKE_C_COMPILER_TARGET wasm32-wasi)
set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
list(APPEND CMAKE_MODULE_PATH ${CMAKE_CURRENT_LIST_DIR})

# Every engine that has SIMD has the other three as well.
set(CMAKE_C_FLAGS_INIT "-Qunused-arguments -nostdlibinc -isystem /usr/include/wasm32-wasi \
-msimd128 -mbulk-memory -msign-ext -mnontrapping-fptoint")
