target_sources(favilla_cli PRIVATE bake_command.c metadata.c moments.c outline.c sheet.c studio.c)
target_link_libraries(favilla_cli PRIVATE favilla_cli_headless)
