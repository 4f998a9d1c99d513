foreach(name cases model)
    favilla_add_test(expand_${name} SOURCES ${name}_test.c model.c trial.c)
endforeach()
