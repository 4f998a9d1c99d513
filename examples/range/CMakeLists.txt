pkg_check_modules(RANGE_NEEDS REQUIRED IMPORTED_TARGET epoxy glfw3 stb)

# All but main.c, so that tests can play the game too.
add_library(example_range_parts STATIC assets.c cart.c figure.c game.c gun.c mesh.c opengl.c
            player.c renderer.c scene.c terrain.c window.c yard.c)
favilla_configure(example_range_parts)
target_include_directories(example_range_parts PUBLIC .)
target_compile_definitions(example_range_parts PRIVATE SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(example_range_parts PUBLIC favilla::gl favilla::json favilla_model
                      PkgConfig::RANGE_NEEDS m)

favilla_add_example(range SOURCES main.c LIBRARIES example_range_parts)
