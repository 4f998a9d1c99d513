// A pipeline's shaders, compiled and linked, and their inputs.
#ifndef FAVILLA_GL_PROGRAM_H
#define FAVILLA_GL_PROGRAM_H

#include "cache.h"
#include "host_state.h"

/// A program of any kind in a cache, or why it could not be made.
typedef struct fv_gl_cached_program {
    fv_gl_key key;
    GLuint id; ///< 0 if it failed.
    fv_error failure;
} fv_gl_cached_program;

/// Deletes all that a cache of them holds.
void fv_gl_free_programs(fv_gl_cache *programs);

/// Each block and sampler gets its fv_binding. Changes no GL state. Returns 0 on failure.
GLuint fv_gl_program_create(const fv_pipeline *pipeline, const fv_allocator *allocator,
                            fv_error *error);

/// Points an attribute at the bound array buffer, whose elements begin `start` bytes in.
void fv_gl_point_attribute(const fv_attribute *attribute, size_t start);

/// GL takes an offset into a buffer as a pointer.
static inline const void *fv_gl_offset(size_t bytes) {
    return (const void *)bytes; // NOLINT(performance-no-int-to-ptr)
}

#endif
