// The renderer's insides.
//
// A draw has two halves. Planning asks the host's hooks for what is missing, in the host's own GL
// state, and lists the calls to make. The pass then borrows that state and makes them.
#ifndef FAVILLA_GL_RENDERER_H
#define FAVILLA_GL_RENDERER_H

#include "compute.h"
#include "copy.h"
#include "meshes.h"
#include "plan.h"
#include "shaders.h"
#include "textures.h"

/// A buffer that is filled afresh for each draw.
typedef struct fv_gl_stream {
    GLuint id;
    size_t capacity; ///< Bytes.
} fv_gl_stream;

/// What the host has set.
typedef struct fv_gl_settings {
    bool has_lighting;
    fv_lighting lighting;
    GLuint depth_texture;
    double time;
    fv_gl_cache uniforms; ///< Of fv_gl_setting.
    fv_gl_cache textures; ///< Likewise.
} fv_gl_settings;

typedef struct fv_gl_setting {
    fv_gl_key key;
    float numbers[16];
    int count;
    GLuint texture;
} fv_gl_setting;

struct fv_gl_renderer {
    fv_allocator allocator;
    fv_gl_encoding output;
    fv_gl_features features;
    fv_gl_settings settings;

    fv_gl_textures textures;
    fv_gl_meshes meshes;
    fv_gl_shaders shaders;
    fv_gl_cache decals; ///< The buffers of each decal batch, by its id.

    fv_gl_plan plan;
    GLuint vertex_array;       ///< For all particles.
    uint32_t used_locations;   ///< The attributes that are on in it.
    uint32_t vertex_locations; ///< Those of them that advance with each vertex.
    fv_gl_stream records;
    fv_gl_stream uniforms;
    GLuint table_texture;
    fv_gl_copy backdrop;
    fv_gl_copy depth;
    fv_gl_compute compute;
    fv_error error;
};

/// Sets up the cache of decals' buffers.
void fv_gl_decals_init(fv_gl_renderer *renderer);

#endif
