foreach(name cases model)
    favilla_add_test(expand_${name} SOURCES ${name}_test.c model.c trial.c)
endforeach()
favilla_add_test(expand_pixels SOURCES pixels_test.c model.c
                 LIBRARIES favilla_gl favilla_cli_headless)
favilla_add_test(expand_ribbons SOURCES ribbons_test.c LIBRARIES core_test_support)
favilla_add_test(expand_view SOURCES view_test.c LIBRARIES core_test_support)
