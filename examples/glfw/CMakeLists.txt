pkg_check_modules(BRICKS_NEEDS REQUIRED IMPORTED_TARGET epoxy glfw3)

# All but main.c, so that tests can play the game too.
add_library(example_glfw_parts STATIC draw.c game.c)
favilla_configure(example_glfw_parts)
target_include_directories(example_glfw_parts PUBLIC .)
target_compile_definitions(example_glfw_parts PRIVATE SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(example_glfw_parts PUBLIC favilla::json PkgConfig::BRICKS_NEEDS m)

favilla_add_example(glfw SOURCES main.c LIBRARIES example_glfw_parts)
