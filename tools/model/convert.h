// Turns what assimp has read into a model. Messages leave out the file's name.
#ifndef FAVILLA_MODEL_CONVERT_H
#define FAVILLA_MODEL_CONVERT_H

#include "gltf.h"
#include "model.h"
#include "sandbox.h"

#include <assimp/scene.h>

typedef enum model_format {
    FORMAT_GLTF,
    FORMAT_FBX,
    FORMAT_OBJ,
} model_format;

typedef struct conversion {
    const struct aiScene *scene;
    model_format format;
    const gltf_file *gltf; ///< NULL for the other formats.
    const model_sources *sources;
    sandbox *box;
    model *result;
    fv_error *error;

    const struct aiNode **originals; ///< For each of the model's nodes.
    name_list node_names;            ///< assimp's, each with its model_node.
} conversion;

bool convert_scene(conversion *job);

// Its steps, and what they share.

bool convert_materials(conversion *job);
bool convert_meshes(conversion *job);
bool convert_clips(conversion *job);

/// The node that assimp calls `name`, or -1.
int converted_node(const conversion *job, const char *name);

/// Fails unless every number is finite and within FV_MAX_COORDINATE.
bool convert_matrix(const struct aiMatrix4x4 *from, fv_matrix *to);
bool floats_are_valid(const float *numbers, size_t count);

#endif
