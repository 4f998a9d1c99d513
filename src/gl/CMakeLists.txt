find_package(PkgConfig REQUIRED)
pkg_check_modules(FAVILLA_EPOXY REQUIRED IMPORTED_TARGET GLOBAL epoxy)

add_library(favilla_gl STATIC
    array.c cache.c compute.c compute_programs.c copy.c decals.c draw.c host_state.c meshes.c
    mipmaps.c pass.c plan.c program.c renderer.c settings.c setup.c shaders.c target.c
    texture_upload.c textures.c)
favilla_configure(favilla_gl)
target_link_libraries(favilla_gl PUBLIC favilla PRIVATE PkgConfig::FAVILLA_EPOXY)

favilla_publish(favilla_gl NAME gl DESCRIPTION "Draws Favilla effects with OpenGL"
    HEADERS ${PROJECT_SOURCE_DIR}/include/favilla/gl.h
    REQUIRES epoxy)
