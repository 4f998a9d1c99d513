// The meshes that mesh particles are drawn with: the built-in ones, or yours.
#ifndef FAVILLA_MESH_H
#define FAVILLA_MESH_H

#include <favilla/material.h>

FV_BEGIN_DECLS

/// Triangles in tightly packed arrays, which stay their owner's. A particle of size 1 shows the
/// mesh as it is.
typedef struct fv_particle_mesh {
    const float *positions; ///< x, y and z for each vertex.
    const float *normals;   ///< Likewise, of unit length; or NULL.
    const float *uvs;       ///< u and v, from the texture's top left; or NULL.
    int vertex_count;
    const uint32_t *indices; ///< Three for each triangle, anticlockwise as seen from outside.
    int index_count;
} fv_particle_mesh;

/// Fails unless it has whole triangles, whose indices are in range, and finite positions.
FV_API bool fv_particle_mesh_check(const fv_particle_mesh *mesh, fv_error *error);

/// Whether it has no open edges, with vertices at one position taken as one. Cull the back faces
/// of such a mesh, or where it is not opaque they may be drawn over its front.
FV_API bool fv_particle_mesh_is_closed(const fv_particle_mesh *mesh);

/// Room for any built-in mesh.
#define FV_BUILTIN_MESH_VERTICES 231
#define FV_BUILTIN_MESH_INDICES 1080

typedef struct fv_builtin_mesh_storage {
    float positions[FV_BUILTIN_MESH_VERTICES * 3];
    float normals[FV_BUILTIN_MESH_VERTICES * 3];
    float uvs[FV_BUILTIN_MESH_VERTICES * 2];
    uint32_t indices[FV_BUILTIN_MESH_INDICES];
} fv_builtin_mesh_storage;

/// Builds a mesh in `storage`, which the result points into. It has normals and UVs, and the same
/// bits on every platform. FV_MESH_NONE is the quad: top left, bottom left, top right and bottom
/// right. An unknown mesh has no vertices.
FV_API fv_particle_mesh fv_builtin_mesh_build(fv_builtin_mesh mesh,
                                              fv_builtin_mesh_storage *storage);

FV_END_DECLS

#endif
