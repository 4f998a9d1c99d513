function(favilla_configure_tool target)
    favilla_configure(${target})
    target_compile_definitions(${target} PRIVATE _XOPEN_SOURCE=700)
    target_include_directories(${target} PUBLIC ${PROJECT_SOURCE_DIR}/tools/cli)
endfunction()

find_package(PkgConfig REQUIRED)
pkg_check_modules(CLI_JANSSON REQUIRED IMPORTED_TARGET GLOBAL jansson)

add_library(favilla_cli_files STATIC files.c json_text.c)
favilla_configure_tool(favilla_cli_files)
target_link_libraries(favilla_cli_files PUBLIC favilla_json favilla_tools_common
                      PkgConfig::CLI_JANSSON)

add_library(favilla_cli_scene STATIC
    material_list.c measure.c shader_notes.c
    scene/budget.c scene/decals.c scene/edit.c scene/fields.c scene/models.c scene/motion.c
    scene/needs.c scene/order.c scene/play.c scene/read.c scene/read_decals.c scene/read_models.c
    scene/read_settings.c scene/read_timeline.c scene/rehearsal.c scene/scene.c scene/script.c
    scene/shape_meshes.c scene/stage.c)
favilla_configure_tool(favilla_cli_scene)
target_link_libraries(favilla_cli_scene PUBLIC
    favilla_cli_files favilla_json favilla_import favilla_model m)

add_subdirectory(graphics)

add_executable(favilla_cli
    bench_command.c gpu_bench.c check_command.c check_shaders.c cost_report.c shader_manifest.c
    shaders_command.c decal_command.c help.c import_command.c import_names.c import_output.c
    builtin_effects.c main.c option_values.c options.c sim/decals.c sim/particles.c sim/print.c
    sim_command.c)
favilla_configure_tool(favilla_cli)
target_link_libraries(favilla_cli PRIVATE favilla_cli_graphics favilla_cli_scene favilla_gl
                      PkgConfig::EPOXY)
set_target_properties(favilla_cli PROPERTIES
    OUTPUT_NAME favilla RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

# The command finds the built-in effects from its own folder.
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/effects ${PROJECT_BINARY_DIR}/favilla-effects SYMBOLIC)
cmake_path(RELATIVE_PATH FAVILLA_INSTALL_FULL_EFFECTSDIR BASE_DIRECTORY ${CMAKE_INSTALL_FULL_BINDIR}
    OUTPUT_VARIABLE installed_effects)
set_source_files_properties(builtin_effects.c PROPERTIES COMPILE_DEFINITIONS
    "EFFECTS_WHEN_BUILT=\"favilla-effects\";EFFECTS_WHEN_INSTALLED=\"${installed_effects}\"")
if(FAVILLA_INSTALL)
    install(TARGETS favilla_cli)
endif()

add_subdirectory(bake)
