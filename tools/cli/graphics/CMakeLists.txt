include(${PROJECT_SOURCE_DIR}/cmake/Embed.cmake)

find_package(PkgConfig REQUIRED)
pkg_check_modules(EPOXY REQUIRED IMPORTED_TARGET GLOBAL epoxy)
pkg_check_modules(GLFW REQUIRED IMPORTED_TARGET GLOBAL glfw3)
pkg_check_modules(IMAGES REQUIRED IMPORTED_TARGET GLOBAL stb libwebp libwebpmux)

# An OpenGL context with no display, which the renderer's tests use too.
add_library(favilla_cli_headless STATIC headless.c)
favilla_configure(favilla_cli_headless)
target_compile_definitions(favilla_cli_headless PRIVATE _XOPEN_SOURCE=700)
target_include_directories(favilla_cli_headless PUBLIC .)
target_link_libraries(favilla_cli_headless PUBLIC favilla PkgConfig::EPOXY)

add_library(favilla_cli_graphics STATIC bloom.c encode.c framing.c gpu.c lighting.c model_painter.c
            multisample.c orbit.c picture.c playback.c progress.c render.c screen_pass.c shot.c
            stamp.c survey.c view.c)
favilla_configure(favilla_cli_graphics)
favilla_embed(favilla_cli_graphics glsl/bloom_down.glsl glsl/bloom_up.glsl glsl/common.glsl
              glsl/compose.glsl glsl/ground.glsl glsl/model_fragment.glsl glsl/model_vertex.glsl
              glsl/prime.glsl glsl/screen_vertex.glsl
              ${PROJECT_SOURCE_DIR}/src/shading/glsl/srgb.glsl)
target_compile_definitions(favilla_cli_graphics PRIVATE _XOPEN_SOURCE=700)
target_include_directories(favilla_cli_graphics PRIVATE ..)
target_link_libraries(favilla_cli_graphics PUBLIC favilla PRIVATE favilla_gl favilla_cli_files
                      favilla_cli_headless favilla_cli_scene PkgConfig::GLFW PkgConfig::IMAGES m)
