if(NOT FAVILLA_TOOLS)
    return()
endif()

foreach(topic command corpus emission look motion names projects reading textures)
    favilla_add_test(import_${topic} SOURCES test_${topic}.c support.c
        LIBRARIES favilla_import favilla_json PkgConfig::IMPORT_LIBRARIES PkgConfig::DECODERS m)
endforeach()

target_compile_definitions(test_import_command PRIVATE FAVILLA_PROGRAM="$<TARGET_FILE:favilla_cli>")
add_dependencies(test_import_command favilla_cli)
set_tests_properties(import_corpus import_projects PROPERTIES SKIP_RETURN_CODE 77)
add_subdirectory(godot)
add_subdirectory(unity)
