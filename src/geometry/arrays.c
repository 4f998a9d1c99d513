#include "geometry/arrays.h"

bool fv_array_open(fv_array *array, int width, const char *name, fv_error *error) {
    if (!array->data) {
        return fv_fail(error, FV_ERROR_INVALID, "%s: the array is missing", name);
    }
    if ((unsigned)array->type > FV_ARRAY_UINT32) {
        return fv_fail(error, FV_ERROR_INVALID, "%s: %d is not a type of number", name,
                       (int)array->type);
    }
    size_t size = (size_t)width * fv_number_size(array->type);
    if (array->stride == 0) {
        array->stride = size;
    }
    if (array->stride < size) {
        return fv_fail(error, FV_ERROR_INVALID,
                       "%s: the stride is %d bytes, but each element takes %d", name,
                       (int)array->stride, (int)size);
    }
    return true;
}

bool fv_array_open_vectors(fv_array *array, const char *name, fv_error *error) {
    if (array->type != FV_ARRAY_FLOAT) {
        return fv_fail(error, FV_ERROR_INVALID, "%s: the type must be FV_ARRAY_FLOAT", name);
    }
    return fv_array_open(array, 3, name, error);
}

bool fv_array_check_vectors(fv_array *array, int count, const char *name, fv_error *error) {
    if (count > 0 && !fv_array_open_vectors(array, name, error)) {
        return false;
    }
    for (int vertex = 0; vertex < count; vertex++) {
        if (!fv_is_sane_vector(fv_array_vector(*array, (size_t)vertex))) {
            return fv_fail(error, FV_ERROR_INVALID,
                           "%s: vertex %d has a number that is NaN or past 1e9", name, vertex);
        }
    }
    return true;
}

void fv_array_copy_vectors(fv_array array, int count, float *packed) {
    for (size_t vertex = 0; vertex < (size_t)count; vertex++) {
        memcpy(packed + vertex * 3, fv_array_element(array, vertex), 3 * sizeof(float));
    }
}
