add_library(yard STATIC yard.c)
favilla_configure_test(yard)
target_link_libraries(yard PUBLIC geometry_test_support)

favilla_add_test(workers SOURCES test_workers.c LIBRARIES yard)
target_compile_definitions(test_workers PRIVATE UNDER_TSAN=$<BOOL:${FAVILLA_TSAN}>)
set_tests_properties(workers PROPERTIES LABELS threads)
add_dependencies(threaded_tests test_workers)

# scripts/cross-check.sh builds these for itself. Here they get the usual warnings and lint.
add_library(library_hashes OBJECT print_library_hashes.c write_library.c)
favilla_configure_test(library_hashes)
