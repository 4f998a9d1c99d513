foreach(name bake budgets commands gpu library scenes scene_errors shaders)
    favilla_add_test(cli_${name} SOURCES ${name}_test.c run.c
                     LIBRARIES favilla_json favilla_tools_common m)
    add_dependencies(test_cli_${name} favilla_cli)
    target_compile_definitions(test_cli_${name} PRIVATE FAVILLA="$<TARGET_FILE:favilla_cli>")
endforeach()

target_compile_definitions(test_cli_shaders PRIVATE GLSLANG="${GLSLANG}")

foreach(name decal_command decals models)
    favilla_add_test(cli_${name} SOURCES ${name}_test.c run.c LIBRARIES favilla_model test_models m)
    add_dependencies(test_cli_${name} favilla_cli)
    target_compile_definitions(test_cli_${name} PRIVATE FAVILLA="$<TARGET_FILE:favilla_cli>")
endforeach()

favilla_add_test(cli_parts SOURCES parts_test.c LIBRARIES favilla_cli_scene)
