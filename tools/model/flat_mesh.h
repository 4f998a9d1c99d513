// One mesh with no nodes, bones or materials: what a mesh particle is, and what a decal is saved
// as.
#ifndef FAVILLA_MODEL_FLAT_MESH_H
#define FAVILLA_MODEL_FLAT_MESH_H

#include "model.h"

/// The arrays are from malloc, and hold what those of a model_mesh do.
typedef struct flat_mesh {
    float *positions;
    float *normals;  ///< Or NULL.
    float *tangents; ///< Four for each vertex, as in glTF; or NULL.
    float *uvs;
    float *colors; ///< Four for each vertex, or NULL.
    uint32_t *indices;
    int vertex_count;
    int index_count;
} flat_mesh;

/// All the parts, in the rest pose and the model's frame. Free it even on failure.
bool model_flatten(const model *source, flat_mesh *flat, fv_error *error);

/// Adds triangles for the vertices that will be added next. There must be room for them.
void flat_mesh_add_triangles(flat_mesh *flat, const uint32_t *indices, int count, bool reverses);

void flat_mesh_free(flat_mesh *flat);

/// Whether the path ends in .obj, .gltf or .glb.
bool flat_mesh_can_write(const char *path);

/// Replaces that file atomically, and writes no other. The mesh must have all its arrays.
bool flat_mesh_write(const flat_mesh *flat, const char *path, fv_error *error);

/// The text of an OBJ file, from malloc. The mesh needs no tangents, colours or normals. Fails only
/// for memory.
bool flat_mesh_to_obj(const flat_mesh *flat, char **text, size_t *size);

#endif
