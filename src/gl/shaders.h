// Shader files and the programs made from them. Failures are kept too, so that nothing is read or
// compiled on every frame.
#ifndef FAVILLA_GL_SHADERS_H
#define FAVILLA_GL_SHADERS_H

#include "cache.h"
#include "program.h"

/// One reading of a file.
typedef struct fv_gl_shader_version {
    fv_shader *shader;
    fv_gl_cache programs; ///< By fv_pipeline_program_key.
    bool has_compiled;
    bool has_failed;
} fv_gl_shader_version;

typedef struct fv_gl_shaders {
    fv_file_reader reader;
    fv_gl_cache files;
    fv_gl_shader_version builtin;
} fv_gl_shaders;

void fv_gl_shaders_init(fv_gl_shaders *shaders, fv_file_reader reader,
                        const fv_allocator *allocator);
void fv_gl_shaders_free(fv_gl_shaders *shaders);

/// Sets the pipeline's `shader`, and `*program`. False on failure, and then `*program` is from
/// the last reading that worked, or 0.
bool fv_gl_find_program(fv_gl_shaders *shaders, fv_pipeline *pipeline, GLuint *program,
                        fv_error *error);

void fv_gl_shaders_forget(fv_gl_shaders *shaders, const char *name);

#endif
