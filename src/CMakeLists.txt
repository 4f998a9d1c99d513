add_library(favilla STATIC kernels/choose.c)
favilla_configure(favilla)
favilla_give_headers(favilla)
target_include_directories(favilla PRIVATE .)
if(NOT WASI)
    find_package(Threads REQUIRED)
    target_sources(favilla PRIVATE base/thread_pool.c)
    target_link_libraries(favilla PRIVATE Threads::Threads)
endif()

# Compiles the one kernel source for an instruction set. Any further arguments are its flags.
function(favilla_add_kernels name)
    string(TOUPPER ${name} upper)
    set(target favilla_kernels_${name})
    add_library(${target} OBJECT ${PROJECT_SOURCE_DIR}/src/kernels/cpu/kernels.c)
    favilla_configure(${target})
    target_include_directories(${target} PRIVATE
        ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src)
    target_compile_definitions(${target} PRIVATE
        FV_LANES_${upper} FV_KERNELS_NAME=fv_kernels_${name} FV_KERNELS_SIMD=FV_SIMD_${upper})
    target_compile_options(${target} PRIVATE ${ARGN})
    if(FAVILLA_SANITIZE OR FAVILLA_COVERAGE)
        target_compile_definitions(${target} PRIVATE FV_INSTRUMENTED)
    endif()
    # On Windows, GCC moves wide vectors to and from the stack as if it had aligned that for them.
    if(MINGW AND CMAKE_C_COMPILER_ID STREQUAL GNU)
        target_compile_options(${target} PRIVATE -Wa,-muse-unaligned-vector-move)
    endif()
    set(kernel_objects ${kernel_objects} $<TARGET_OBJECTS:${target}> PARENT_SCOPE)
endfunction()

set(kernel_objects "")

# The compiler knows what it builds for, also when that is not this machine.
include(CheckSymbolExists)
check_symbol_exists(__x86_64__ "" FAVILLA_FOR_X86_64)
check_symbol_exists(__aarch64__ "" FAVILLA_FOR_AARCH64)
check_symbol_exists(__wasm_simd128__ "" FAVILLA_FOR_WASM_SIMD)

# GCC 12 vectorises the scalar spline search wrongly: it takes a true comparison for an index of -1.
if(NOT FAVILLA_FOR_WASM_SIMD)
    # Clang warns of & between masks, which here are bools.
    favilla_add_kernels(scalar $<$<C_COMPILER_ID:GNU>:-fno-tree-vectorize>
        $<$<C_COMPILER_ID:Clang,AppleClang>:-Wno-bitwise-instead-of-logical>)
endif()
if(FAVILLA_FOR_X86_64 AND NOT MSVC)
    favilla_add_kernels(sse2)
    favilla_add_kernels(avx2 -mavx2 -mpopcnt)
    favilla_add_kernels(avx512 -mavx512f -mavx512dq -mpopcnt)
    target_compile_definitions(favilla PRIVATE FV_HAS_X86_KERNELS)
elseif(FAVILLA_FOR_AARCH64 AND NOT MSVC)
    favilla_add_kernels(neon)
    target_compile_definitions(favilla PRIVATE FV_HAS_NEON_KERNELS)
elseif(FAVILLA_FOR_WASM_SIMD)
    favilla_add_kernels(wasm)
    target_compile_definitions(favilla PRIVATE FV_HAS_WASM_KERNELS)
endif()
target_sources(favilla PRIVATE ${kernel_objects})

add_subdirectory(base)
add_subdirectory(effect)
add_subdirectory(space)
add_subdirectory(particles)
add_subdirectory(world)
add_subdirectory(draw)
add_subdirectory(decals)
add_subdirectory(geometry)
add_subdirectory(projection)
add_subdirectory(shading)
add_subdirectory(compute)
add_subdirectory(expand)
add_subdirectory(snapshot)

file(GLOB headers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/include/favilla/*.h)
list(FILTER headers EXCLUDE REGEX "/(json|gl)[.]h$")
favilla_publish(favilla NAME favilla DESCRIPTION "${PROJECT_DESCRIPTION}"
    HEADERS ${headers} OBJECTS ${kernel_objects})
