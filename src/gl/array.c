#include "array.h"

#include <string.h>

void *fv_gl_array_add(fv_gl_array *array, const fv_allocator *allocator, size_t size) {
    size_t used = array->size;
    if (size > array->capacity - used) {
        size_t capacity = 2 * (used + size);
        void *data = fv_allocate(allocator, capacity);
        if (!data) {
            return NULL;
        }
        if (used > 0) {
            memcpy(data, array->data, used);
        }
        fv_gl_array_free(array, allocator);
        *array = (fv_gl_array){.data = data, .capacity = capacity};
    }
    array->size = used + size;
    return memset((char *)array->data + used, 0, size);
}

void fv_gl_array_free(fv_gl_array *array, const fv_allocator *allocator) {
    fv_release(allocator, array->data, array->capacity);
    *array = (fv_gl_array){0};
}

bool fv_gl_fail_memory(fv_error *error) {
    return fv_fail(error, FV_ERROR_MEMORY, "out of memory");
}
