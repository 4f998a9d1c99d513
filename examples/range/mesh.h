// Triangles in OpenGL's buffers.
#ifndef RANGE_MESH_H
#define RANGE_MESH_H

#include <epoxy/gl.h>
#include <favilla/favilla.h>

typedef struct mesh {
    GLuint array;
    GLuint positions;
    GLuint normals;
    GLuint indices;
    int vertex_count;
    int index_count;
} mesh;

/// Takes packed floats for positions and normals, and 32-bit indices.
mesh mesh_create(const fv_mesh_def *triangles);
void mesh_destroy(mesh *self);

/// Three floats of each for every vertex.
void mesh_set_vertices(const mesh *self, const float *positions, const float *normals);

void mesh_draw(const mesh *self);

#endif
