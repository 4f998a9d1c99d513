add_library(decal_test_support STATIC support.c consumer.c)
favilla_configure_test(decal_test_support)
target_link_libraries(decal_test_support PUBLIC core_test_support)

foreach(name collision contacts decal_kinds decal_limits decal_list decal_memory decal_model
        decal_queue moving_surfaces receivers tasks)
    favilla_add_test(${name} SOURCES test_${name}.c LIBRARIES decal_test_support)
endforeach()

# These start threads, so they also run under ThreadSanitizer.
set_tests_properties(decal_memory decal_queue tasks PROPERTIES LABELS threads)
add_custom_target(threaded_tests DEPENDS test_decal_memory test_decal_queue test_tasks)
