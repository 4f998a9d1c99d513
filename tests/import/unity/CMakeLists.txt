foreach(topic look materials motion prefabs reading)
    favilla_add_test(unity_${topic} SOURCES test_${topic}.c prefab.c ../support.c
        LIBRARIES favilla_import favilla_json PkgConfig::IMPORT_LIBRARIES m)
endforeach()
