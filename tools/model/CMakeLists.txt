find_package(PkgConfig REQUIRED)
pkg_check_modules(MODEL_LIBRARIES REQUIRED IMPORTED_TARGET GLOBAL assimp jansson)

add_library(favilla_model STATIC
    clips.c convert.c gltf.c load.c materials.c meshes.c pose.c sandbox.c sources.c)
favilla_configure(favilla_model)
target_include_directories(favilla_model PUBLIC .)
target_compile_definitions(favilla_model PRIVATE _DEFAULT_SOURCE _XOPEN_SOURCE=700
    $<$<BOOL:${FAVILLA_SANITIZE}>:SANITIZED>)
target_link_libraries(favilla_model PUBLIC favilla
    PRIVATE favilla_json favilla_tools_common PkgConfig::MODEL_LIBRARIES m)
