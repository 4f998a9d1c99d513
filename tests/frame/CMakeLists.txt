add_library(frame_test_support STATIC game.c)
favilla_configure_test(frame_test_support)
target_link_libraries(frame_test_support PUBLIC decal_test_support)

foreach(name budgets library seeking sleep snapshots)
    favilla_add_test(${name} SOURCES test_${name}.c LIBRARIES frame_test_support)
endforeach()

set_tests_properties(sleep PROPERTIES LABELS threads)
add_dependencies(threaded_tests test_sleep)
