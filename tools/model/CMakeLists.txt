find_package(PkgConfig REQUIRED)
pkg_check_modules(MODEL_LIBRARIES REQUIRED IMPORTED_TARGET GLOBAL assimp jansson nettle)

add_library(favilla_model STATIC
    clips.c convert.c flatten.c geometry.c gltf.c load.c materials.c meshes.c obj.c pose.c
    sandbox.c sources.c write.c)
favilla_configure(favilla_model)
target_include_directories(favilla_model PUBLIC .)
target_compile_definitions(favilla_model PRIVATE _DEFAULT_SOURCE _XOPEN_SOURCE=700
    $<$<BOOL:${FAVILLA_SANITIZE}>:SANITIZED>)
target_link_libraries(favilla_model PUBLIC favilla favilla_tools_common
    PRIVATE favilla_json PkgConfig::MODEL_LIBRARIES m)
