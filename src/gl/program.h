// A pipeline's shaders, compiled and linked, and their inputs.
#ifndef FAVILLA_GL_PROGRAM_H
#define FAVILLA_GL_PROGRAM_H

#include "host_state.h"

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
