// The meshes of mesh particles, in GL's buffers. Failures are kept too.
#ifndef FAVILLA_GL_MESHES_H
#define FAVILLA_GL_MESHES_H

#include "cache.h"
#include "host_state.h"

#include <favilla/gl.h>

typedef struct fv_gl_mesh_buffers {
    GLuint vertices;
    GLuint indices;
    int index_count;
    bool is_closed; ///< Its back faces can never be seen from outside.
} fv_gl_mesh_buffers;

typedef struct fv_gl_meshes {
    fv_gl_mesh_loader loader;
    fv_gl_cache cache; ///< By fv_builtin_mesh, and name.
} fv_gl_meshes;

void fv_gl_meshes_init(fv_gl_meshes *meshes, fv_gl_mesh_loader loader,
                       const fv_allocator *allocator);
void fv_gl_meshes_free(fv_gl_meshes *meshes);

/// NULL on failure.
const fv_gl_mesh_buffers *fv_gl_find_mesh(fv_gl_meshes *meshes, const fv_material *material,
                                          fv_error *error);

/// Points the bound vertex array's mesh locations and indices at it.
void fv_gl_use_mesh(const fv_gl_mesh_buffers *mesh);

void fv_gl_meshes_forget(fv_gl_meshes *meshes, const char *name);

#endif
