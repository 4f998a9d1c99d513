// Bytes that grow at the end, and keep their memory when they are emptied.
#ifndef FAVILLA_GL_ARRAY_H
#define FAVILLA_GL_ARRAY_H

#include <favilla/base.h>

/// All zeroes is empty.
typedef struct fv_gl_array {
    void *data;
    size_t size;
    size_t capacity;
} fv_gl_array;

/// Adds `size` zeroed bytes and returns them, or NULL if there is no memory. The rest may move.
void *fv_gl_array_add(fv_gl_array *array, const fv_allocator *allocator, size_t size);

void fv_gl_array_free(fv_gl_array *array, const fv_allocator *allocator);

/// Reports that memory ran out, and returns false.
bool fv_gl_fail_memory(fv_error *error);

#endif
