# The examples that open a GLFW window. Each test plays a script with the game's own code, and
# then starts the whole program.
foreach(name glfw range)
    favilla_add_test(example_${name} SOURCES ${name}_test.c screen.c keep_drivers.c
                     LIBRARIES example_${name}_parts gl_test_workshop favilla_gl)
    add_dependencies(test_example_${name} example_${name})
    target_compile_definitions(test_example_${name} PRIVATE
        PROGRAM="$<TARGET_FILE:example_${name}>")
    if(FAVILLA_SANITIZE)
        target_sources(example_${name} PRIVATE keep_drivers.c)
    endif()
endforeach()
