// Carrying out the renderer's plan, in GL state that is borrowed from the host.
#ifndef FAVILLA_GL_PASS_H
#define FAVILLA_GL_PASS_H

#include "renderer.h"

typedef enum fv_gl_faces {
    FV_GL_BOTH_FACES,
    FV_GL_ANTICLOCKWISE_FACES, ///< As the root sees them, whatever the camera does.
    FV_GL_CLOCKWISE_FACES,
} fv_gl_faces;

typedef struct fv_gl_pass {
    fv_gl_renderer *renderer;
    fv_gl_draw_state host;

    // What is in force.
    const fv_gl_setup *setup;
    size_t block_start;
    fv_gl_faces faces;

    bool has_backdrop;    ///< The copy holds all that has been drawn, but for distortion.
    bool has_gpu_streams; ///< Those of the batches that are on the GPU have been written.
} fv_gl_pass;

/// Borrows the host's state, and uploads the plan's uniforms and table.
void fv_gl_pass_begin(fv_gl_pass *pass, fv_gl_renderer *renderer);

/// Sets all that a call needs but its vertices.
void fv_gl_pass_use(fv_gl_pass *pass, const fv_gl_call *call, fv_gl_faces faces);

void fv_gl_pass_end(const fv_gl_pass *pass);

/// Binds the buffer and gives it fresh storage for `size` bytes.
void fv_gl_renew_stream(fv_gl_stream *stream, GLenum target, size_t size);

#endif
