pkg_check_modules(STB REQUIRED IMPORTED_TARGET stb)
favilla_add_test(small_examples SOURCES examples_test.c LIBRARIES PkgConfig::STB m)
add_dependencies(test_small_examples example_projection example_sdl2)
target_compile_definitions(test_small_examples PRIVATE
    PROJECTION="$<TARGET_FILE:example_projection>" SDL2="$<TARGET_FILE:example_sdl2>")

# `make slow` runs this, since it needs LÖVE, which cannot load a sanitized library.
add_test(NAME love_module
    COMMAND sh ${CMAKE_CURRENT_SOURCE_DIR}/love/run.sh ${PROJECT_BINARY_DIR}/examples/love)
set_tests_properties(love_module PROPERTIES LABELS slow TIMEOUT 300)
