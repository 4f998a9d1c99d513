// What GL says of the framebuffer that the host has bound.
#ifndef FAVILLA_GL_TARGET_H
#define FAVILLA_GL_TARGET_H

#include "host_state.h"

#include <favilla/gl.h>

typedef struct fv_gl_target {
    bool is_srgb;    ///< GL encodes what is written to it.
    bool is_encoded; ///< The shaders have to.
} fv_gl_target;

fv_gl_target fv_gl_query_target(const fv_gl_features *features, fv_gl_encoding output);

/// The arguments of glTexImage2D. All zeroes for an attachment that is not there.
typedef struct fv_gl_format {
    GLint internal;
    GLenum layout;
    GLenum type;
} fv_gl_format;

/// The format of the first draw buffer, which a copy of a multisampled one must match.
fv_gl_format fv_gl_query_color_format(const fv_gl_features *features, fv_gl_target target);

/// Likewise, and every copy must match it.
fv_gl_format fv_gl_query_depth_format(void);

/// The name that glReadBuffer has for the first draw buffer.
GLenum fv_gl_first_color_buffer(const fv_gl_features *features);

/// Sets the view's `viewport` and `depth_to_projected` from GL's state.
void fv_gl_query_view(const fv_gl_features *features, fv_view_uniforms *view);

#endif
