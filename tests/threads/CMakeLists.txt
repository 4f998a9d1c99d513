add_library(yard STATIC yard.c)
favilla_configure_test(yard)
target_link_libraries(yard PUBLIC geometry_test_support)

favilla_add_test(workers SOURCES test_workers.c LIBRARIES yard)
set_tests_properties(workers PROPERTIES LABELS threads)
add_dependencies(threaded_tests test_workers)
