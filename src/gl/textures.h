// The textures that have been made or asked for. Failures are kept too, so that a missing file is
// not looked for on every frame.
#ifndef FAVILLA_GL_TEXTURES_H
#define FAVILLA_GL_TEXTURES_H

#include "cache.h"
#include "texture_upload.h"

typedef struct fv_gl_textures {
    fv_gl_texture_loader loader;
    const fv_gl_features *features;
    fv_gl_cache files; ///< By use and name.
    fv_gl_texture builtins[FV_TEXTURE_COUNT];
    GLuint samplers[2][2]; ///< By whether they are nearest, and whether they repeat.
} fv_gl_textures;

void fv_gl_textures_init(fv_gl_textures *textures, fv_gl_texture_loader loader,
                         const fv_gl_features *features, const fv_allocator *allocator);
void fv_gl_textures_free(fv_gl_textures *textures);

/// The file, or the built-in texture if `name` is NULL, with its `id` set. NULL on failure.
const fv_gl_texture *fv_gl_find_texture(fv_gl_textures *textures, const char *name,
                                        fv_builtin_texture builtin, fv_gl_texture_use use,
                                        fv_error *error);

/// The sampler for a texture that was found, or 0 if the texture's own settings serve.
GLuint fv_gl_find_sampler(const fv_gl_textures *textures, const fv_gl_texture *texture,
                          fv_filter filter, bool repeats);

void fv_gl_textures_forget(fv_gl_textures *textures, const char *name);

/// It takes the nearest texel of the first level, and clamps.
static inline GLuint fv_gl_unfiltered_sampler(const fv_gl_textures *textures) {
    return textures->samplers[true][false];
}

#endif
