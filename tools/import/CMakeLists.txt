find_package(PkgConfig REQUIRED)
pkg_check_modules(IMPORT_LIBRARIES REQUIRED IMPORTED_TARGET GLOBAL
    expat libplist-2.0 libxxhash nettle stb yaml-0.1 zlib)

add_library(favilla_import STATIC
    builder.c
    colors.c
    embedded.c
    folder_walk.c
    import.c
    meshes.c
    numbers.c
    placement.c
    source_files.c
    texture_png.c
    xml_reader.c
    godot/animation.c
    godot/array_mesh.c
    godot/births.c
    godot/children.c
    godot/color.c
    godot/frames.c
    godot/godot.c
    godot/heading.c
    godot/look.c
    godot/materials.c
    godot/mesh.c
    godot/motion.c
    godot/node.c
    godot/obstacles.c
    godot/parameters.c
    godot/pixels.c
    godot/project.c
    godot/ramps.c
    godot/refills.c
    godot/shader.c
    godot/shape.c
    godot/text.c
    godot/texture.c
    godot/tree.c
    godot/unread.c
    godot/values.c
    designer/blend.c
    designer/designer.c
    designer/emission.c
    designer/look.c
    designer/motion.c
    designer/orbit.c
    designer/pex.c
    designer/plist_binary.c
    designer/plist_xml.c
    designer/settings.c
    designer/texture.c
    designer/variance.c
    unity/arithmetic.c
    unity/children.c
    unity/collision.c
    unity/curves.c
    unity/custom_data.c
    unity/emission.c
    unity/file.c
    unity/gradients.c
    unity/hierarchy.c
    unity/look.c
    unity/material.c
    unity/mesh.c
    unity/mesh_asset.c
    unity/motion.c
    unity/prefab.c
    unity/project.c
    unity/renderer.c
    unity/rotation.c
    unity/shader.c
    unity/shape.c
    unity/sheet.c
    unity/surface.c
    unity/switches.c
    unity/system.c
    unity/texture.c
    unity/trails.c
    unity/tree.c
    unity/unity.c
    unity/yaml_reader.c)
favilla_configure(favilla_import)
target_include_directories(favilla_import PUBLIC .)
target_compile_definitions(favilla_import PRIVATE _XOPEN_SOURCE=700)
target_link_libraries(favilla_import PUBLIC favilla favilla_model favilla_tools_common
    PRIVATE favilla_json PkgConfig::IMPORT_LIBRARIES m)
