add_library(stress_test_support STATIC caps.c repeat.c ../shading/memory_files.c)
favilla_configure_test(stress_test_support)
target_link_libraries(stress_test_support PUBLIC frame_test_support)
target_compile_definitions(stress_test_support PRIVATE UNDER_ASAN=$<BOOL:${FAVILLA_SANITIZE}>)

foreach(name allocations large_limits limits refusals soak)
    favilla_add_test(${name} SOURCES test_${name}.c LIBRARIES stress_test_support)
endforeach()
set_tests_properties(large_limits soak PROPERTIES LABELS slow)

if(FAVILLA_TOOLS)
    favilla_add_test(tool_limits SOURCES test_tool_limits.c
        LIBRARIES stress_test_support favilla_import)
    set_tests_properties(tool_limits PROPERTIES LABELS slow)
endif()
