set(libraries favilla_import favilla_json PkgConfig::IMPORT_LIBRARIES m)

foreach(topic look motion reading)
    favilla_add_test(godot_${topic} SOURCES test_${topic}.c scenes.c ../support.c
        LIBRARIES ${libraries})
endforeach()

# `make godot` runs this, since it needs Godot.
add_executable(test_godot_judge test_judge.c cases.c ../support.c)
favilla_configure_test(test_godot_judge)
target_link_libraries(test_godot_judge PRIVATE ${libraries} test_common)
