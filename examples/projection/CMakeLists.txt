favilla_add_example(projection SOURCES main.c LIBRARIES favilla::favilla)
