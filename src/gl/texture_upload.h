// Making mipmapped GL textures with the top row first. The host's state is kept.
#ifndef FAVILLA_GL_TEXTURE_UPLOAD_H
#define FAVILLA_GL_TEXTURE_UPLOAD_H

#include "host_state.h"

#include <favilla/gl.h>

typedef enum fv_gl_texture_use {
    FV_GL_USE_COLOR,         ///< Decoded from sRGB and multiplied by alpha.
    FV_GL_USE_PREMULTIPLIED, ///< Only decoded.
    FV_GL_USE_DATA,          ///< As it is, for a shader's own sampler.
} fv_gl_texture_use;

/// Returns 0 if there is no memory.
GLuint fv_gl_upload_builtin(fv_builtin_texture texture, const fv_gl_features *features,
                            const fv_allocator *allocator);

/// Copies a host's pixels. Returns 0 on failure.
GLuint fv_gl_upload_pixels(const fv_gl_texture *source, fv_gl_texture_use use,
                           const fv_gl_features *features, const fv_allocator *allocator,
                           fv_error *error);

#endif
