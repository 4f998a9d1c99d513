pkg_check_modules(SDL2_EXAMPLE REQUIRED IMPORTED_TARGET sdl2>=2.0.18 stb)
favilla_add_example(sdl2 SOURCES main.c LIBRARIES favilla::json PkgConfig::SDL2_EXAMPLE)
