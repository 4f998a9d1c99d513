find_package(PkgConfig REQUIRED)
pkg_check_modules(EPOXY REQUIRED IMPORTED_TARGET GLOBAL epoxy)

add_library(favilla_gl array.c cache.c compute.c compute_programs.c copy.c decals.c draw.c host_state.c meshes.c mipmaps.c
    pass.c plan.c program.c renderer.c settings.c setup.c shaders.c target.c texture_upload.c
    textures.c)
add_library(favilla::gl ALIAS favilla_gl)
favilla_configure(favilla_gl)
target_link_libraries(favilla_gl PUBLIC favilla PRIVATE PkgConfig::EPOXY)
