// All that GL needs to draw one material.
#ifndef FAVILLA_GL_SETUP_H
#define FAVILLA_GL_SETUP_H

#include "meshes.h"

typedef struct fv_gl_sampled {
    GLuint texture;
    GLuint sampler;
} fv_gl_sampled;

typedef struct fv_gl_setup {
    fv_pipeline pipeline;
    GLuint program;        ///< 0 if the material cannot be drawn.
    GLuint opaque_program; ///< Draws first, and writes depth; or 0.
    unsigned needs;
    fv_gl_sampled textures[1 + FV_MAX_TEXTURES]; ///< The material's, and then the shader's own.
    int texture_count;
    const fv_gl_mesh_buffers *mesh; ///< NULL for a quad or a decal.
    fv_attribute attributes[FV_MAX_ATTRIBUTES];
    int attribute_count;
} fv_gl_setup;

/// Loads and compiles what is missing. False on failure, after which the setup may still have
/// the program of a shader that used to work.
bool fv_gl_set_up(fv_gl_renderer *renderer, const fv_material *material, unsigned flags,
                  fv_gl_setup *setup);

#endif
