// A mesh that Unity saved as YAML, in an .asset file or inside a scene.
#ifndef FAVILLA_IMPORT_UNITY_MESH_ASSET_H
#define FAVILLA_IMPORT_UNITY_MESH_ASSET_H

#include "flat_mesh.h"
#include "tree.h"

/// Gives it in our axes. Free the mesh even on failure.
bool unity_decode_mesh(import_builder *builder, const unity_node *settings, flat_mesh *flat,
                       fv_error *cause);

#endif
