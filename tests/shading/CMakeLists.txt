add_library(shading_test_support STATIC memory_files.c)
favilla_configure_test(shading_test_support)
target_link_libraries(shading_test_support PUBLIC core_test_support)

foreach(name parts)
    favilla_add_test(shading_${name} SOURCES ${name}_test.c LIBRARIES shading_test_support)
endforeach()
