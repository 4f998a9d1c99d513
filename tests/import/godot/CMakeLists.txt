set(libraries favilla_import favilla_json PkgConfig::IMPORT_LIBRARIES m)

foreach(topic corpus look motion reading)
    favilla_add_test(godot_${topic} SOURCES test_${topic}.c scenes.c ../support.c
        LIBRARIES ${libraries})
endforeach()
set_tests_properties(godot_corpus PROPERTIES SKIP_RETURN_CODE 77)

favilla_add_test(godot_judge SOURCES test_judge.c cases.c ../support.c LIBRARIES ${libraries})
set_tests_properties(godot_judge PROPERTIES LABELS slow TIMEOUT 900)
