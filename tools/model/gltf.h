// Rewrites a glTF file into one that assimp reads rightly, and keeps what assimp would lose.
//
// assimp matches joints and channels to nodes by name, which in glTF may be missing or repeated,
// so each node is renamed to its index. It stores a skin in the mesh, so each skinned node gets a
// mesh of its own. It needs inverse bind matrices, it forgets how keys are joined, and it turns and
// scales textures wrongly.
#ifndef FAVILLA_MODEL_GLTF_H
#define FAVILLA_MODEL_GLTF_H

#include "sources.h"

#include <jansson.h>

/// The name to give assimp.
#define GLTF_STAND_IN "?model.gltf"

typedef struct gltf_file {
    json_t *root;
    json_t *names;          ///< The nodes' own.
    json_t *interpolations; ///< Of each channel, by "animation/node/path".
    char *text;
    float *identities;
} gltf_file;

/// Takes glTF text or a GLB, and adds the stand-ins for it. Free `file` even on failure.
bool gltf_prepare(gltf_file *file, fv_bytes bytes, model_sources *sources, fv_error *error);

void gltf_free(gltf_file *file);

// In these, `node` is the name that assimp reports.

const char *gltf_node_name(const gltf_file *file, const char *node);

/// Whether the node's rest pose is a matrix, and not a translation, a rotation and a scale.
bool gltf_node_has_matrix(const gltf_file *file, const char *node);

/// "LINEAR", "STEP" or "CUBICSPLINE". `path` is "translation", "rotation", "scale" or "weights".
const char *gltf_interpolation(const gltf_file *file, int animation, const char *node,
                               const char *path);

/// How a material moves the UVs of its base colour: u and v are each a row times (u, v, 1).
/// `material` is the name that assimp reports, which is its index too.
void gltf_uv_transform(const gltf_file *file, const char *material, double rows[2][3]);

#endif
