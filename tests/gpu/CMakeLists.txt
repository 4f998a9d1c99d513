favilla_add_test(gpu_plan SOURCES plan_test.c LIBRARIES core_test_support)
favilla_add_test(gpu_source SOURCES source_test.c LIBRARIES core_test_support)
target_compile_definitions(test_gpu_source PRIVATE GLSLANG="'${GLSLANG}'")

# These run on the oldest OpenGL and OpenGL ES that have compute shaders, or on the last without.
favilla_add_test(gpu_life SOURCES life_test.c twins.c LIBRARIES gl_test_rig)
favilla_add_test(gpu_features SOURCES features_test.c twins.c LIBRARIES gl_test_rig)
add_test(NAME gpu_no_compute COMMAND test_gpu_life)
set_tests_properties(gpu_life PROPERTIES ENVIRONMENT
    "FAVILLA_TEST_GLES=1;MESA_GLES_VERSION_OVERRIDE=3.1")
set_tests_properties(gpu_features PROPERTIES LABELS slow ENVIRONMENT
    "MESA_GL_VERSION_OVERRIDE=4.3;MESA_GLSL_VERSION_OVERRIDE=430")
set_tests_properties(gpu_no_compute PROPERTIES ENVIRONMENT
    "FAVILLA_TEST_NO_COMPUTE=1;MESA_GL_VERSION_OVERRIDE=4.2;MESA_GLSL_VERSION_OVERRIDE=420")

# The software driver takes a second to compile each emitter, so the library runs in parallel parts.
# Two of them use OpenGL ES.
add_executable(test_gpu_library library_test.c twins.c)
favilla_configure_test(test_gpu_library)
target_link_libraries(test_gpu_library PRIVATE gl_test_rig test_common)
foreach(letters a-c d-h i-r)
    add_test(NAME gpu_library_${letters} COMMAND test_gpu_library "[${letters}]*")
endforeach()
add_test(NAME gpu_library_rest COMMAND test_gpu_library "[!a-r]*")
set_tests_properties(gpu_library_a-c gpu_library_d-h gpu_library_i-r gpu_library_rest
    PROPERTIES LABELS slow TIMEOUT 900)
set_tests_properties(gpu_library_d-h gpu_library_rest PROPERTIES ENVIRONMENT
    "FAVILLA_TEST_GLES=1;MESA_GLES_VERSION_OVERRIDE=3.1")
