target_sources(favilla PRIVATE expand.c screen.c triangles.c)

foreach(name scalar sse2 avx2 avx512 neon wasm)
    if(TARGET favilla_kernels_${name})
        target_sources(favilla_kernels_${name} PRIVATE vertices.c)
        target_compile_definitions(favilla_kernels_${name} PRIVATE
                                   FV_VERTEX_KERNEL=fv_write_vertices_${name})
    endif()
endforeach()
