find_package(PkgConfig REQUIRED)
pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET GLOBAL jansson)

add_executable(favilla_reference reference.c)
favilla_configure(favilla_reference)
target_link_libraries(favilla_reference PRIVATE favilla)

add_executable(favilla_json_schema json_schema.c)
favilla_configure(favilla_json_schema)
target_link_libraries(favilla_json_schema PRIVATE favilla PkgConfig::JANSSON)
