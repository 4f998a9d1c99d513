add_library(shading_test_support STATIC memory_files.c)
favilla_configure_test(shading_test_support)
target_link_libraries(shading_test_support PUBLIC core_test_support)

foreach(name glslang parts reader)
    favilla_add_test(shading_${name} SOURCES ${name}_test.c LIBRARIES shading_test_support)
endforeach()
target_compile_definitions(test_shading_glslang PRIVATE GLSLANG="'${GLSLANG}'")
