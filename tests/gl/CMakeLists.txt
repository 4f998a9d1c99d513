add_library(gl_test_rig STATIC rig.c stage.c)
favilla_configure_test(gl_test_rig)
target_link_libraries(gl_test_rig PUBLIC shading_test_support decal_test_support favilla_gl
                      favilla_cli_headless)

# Each of these runs on the oldest OpenGL and OpenGL ES that we support. Mesa gives its newest
# version unless told otherwise, and would then accept calls that those do not have.
foreach(name blend channels decals host_state pixels ribbons shaders shapes surface textures)
    favilla_add_test(gl_${name} SOURCES ${name}_test.c LIBRARIES gl_test_rig)
    add_test(NAME gl_${name}_gles30 COMMAND test_gl_${name})
    set_tests_properties(gl_${name} PROPERTIES ENVIRONMENT
        "MESA_GL_VERSION_OVERRIDE=3.3;MESA_GLSL_VERSION_OVERRIDE=330")
    set_tests_properties(gl_${name}_gles30 PROPERTIES TIMEOUT 300 ENVIRONMENT
        "FAVILLA_TEST_GLES=1;MESA_GLES_VERSION_OVERRIDE=3.0")
endforeach()

# A newer context has more state to keep.
add_test(NAME gl_host_state_newest COMMAND test_gl_host_state)

add_library(gl_test_workshop STATIC display.c workshop.c)
favilla_configure_test(gl_test_workshop)
target_link_libraries(gl_test_workshop PUBLIC test_common)

pkg_check_modules(WEBP_DEMUX REQUIRED IMPORTED_TARGET libwebpdemux)
favilla_add_test(render SOURCES render_test.c pictures.c
                 LIBRARIES PkgConfig::IMAGES PkgConfig::WEBP_DEMUX)
favilla_add_test(render_scenes SOURCES render_scenes_test.c pictures.c
                 LIBRARIES test_models PkgConfig::IMAGES m)
favilla_add_test(view SOURCES view_test.c LIBRARIES test_models)
foreach(test test_render test_render_scenes test_view)
    add_dependencies(${test} favilla_cli)
    target_link_libraries(${test} PRIVATE gl_test_workshop)
    target_compile_definitions(${test} PRIVATE FAVILLA="$<TARGET_FILE:favilla_cli>")
endforeach()
