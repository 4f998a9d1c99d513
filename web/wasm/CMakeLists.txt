# The core as one WebAssembly module. `make web` configures this with toolchain.cmake.
cmake_minimum_required(VERSION 3.21)
project(favilla_wasm LANGUAGES C)

set(CMAKE_EXPORT_COMPILE_COMMANDS ON) # For `make lint`.
add_subdirectory(../.. core)

add_executable(favilla_wasm blocks.c hooks.c sample.c)
favilla_configure(favilla_wasm)
target_include_directories(favilla_wasm PRIVATE ../../src)
target_link_libraries(favilla_wasm PRIVATE favilla)

set(targets favilla favilla_kernels_wasm favilla_wasm)
set_target_properties(${targets} PROPERTIES POSITION_INDEPENDENT_CODE OFF)
# Only the kernels gain enough from -O2 to pay for its size.
target_compile_options(favilla PRIVATE -Oz)
target_compile_options(favilla_wasm PRIVATE -Oz)
target_compile_options(favilla_kernels_wasm PRIVATE -O2)

# scripts/bindings.js lists the functions that the package calls, and only those are linked.
set(exports ${PROJECT_SOURCE_DIR}/../src/generated/exports.txt)
set_target_properties(favilla_wasm PROPERTIES
    OUTPUT_NAME favilla.wasm
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_SOURCE_DIR}/../dist
    LINK_DEPENDS ${exports})
# With the stack first, an overflow traps instead of running into the data. JavaScript sees
# addresses as signed, so memory ends at 2 GiB.
target_link_options(favilla_wasm PRIVATE -mexec-model=reactor @${exports}
    LINKER:--stack-first,-z,stack-size=1048576,--max-memory=2147483648
    LINKER:--strip-all,--compress-relocations)
