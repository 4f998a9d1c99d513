// A texture that holds a copy of the host's colour or depth, texel for pixel.
#ifndef FAVILLA_GL_COPY_H
#define FAVILLA_GL_COPY_H

#include "target.h"

/// All zeroes has no texture yet.
typedef struct fv_gl_copy {
    GLuint framebuffer;
    GLuint texture;
    GLint format;
    int width;
    int height;
} fv_gl_copy;

/// Copies what lies in the viewport of the bound framebuffer, resolving its samples. It needs the
/// state of fv_gl_borrow_for_draw, and keeps it. False if there is nothing to copy.
bool fv_gl_copy_take(fv_gl_copy *copy, const fv_gl_features *features, fv_gl_format format);

void fv_gl_copy_free(fv_gl_copy *copy);

#endif
