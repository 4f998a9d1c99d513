// Reading the host's strided arrays.
#ifndef FV_GEOMETRY_ARRAYS_H
#define FV_GEOMETRY_ARRAYS_H

#include "base/simd/quad.h"

#include <favilla/geometry.h>

static inline size_t fv_number_size(fv_array_type type) {
    return type == FV_ARRAY_UINT8 ? 1 : type == FV_ARRAY_UINT16 ? 2 : 4;
}

/// Checks that the array is there, with a known type and room for `width` numbers in each element,
/// and fills in a stride of 0.
bool fv_array_open(fv_array *array, int width, const char *name, fv_error *error);

/// The same for three floats.
bool fv_array_open_vectors(fv_array *array, const char *name, fv_error *error);

/// Opens an array of vectors, and checks that all are within FV_MAX_NUMBER.
bool fv_array_check_vectors(fv_array *array, int count, const char *name, fv_error *error);

/// Packs an open array of vectors.
void fv_array_copy_vectors(fv_array array, int count, float *packed);

static inline const char *fv_array_element(fv_array array, size_t element) {
    return (const char *)array.data + element * array.stride;
}

static inline quad fv_array_vector(fv_array array, size_t element) {
    float v[3];
    memcpy(v, fv_array_element(array, element), sizeof v);
    return q_make(v[0], v[1], v[2], 0);
}

/// For an array of an integer type.
static inline uint32_t fv_array_integer(fv_array array, size_t element, int part) {
    const char *at = fv_array_element(array, element) + (size_t)part * fv_number_size(array.type);
    if (array.type == FV_ARRAY_UINT8) {
        return (unsigned char)*at;
    }
    if (array.type == FV_ARRAY_UINT16) {
        uint16_t narrow;
        memcpy(&narrow, at, sizeof narrow);
        return narrow;
    }
    uint32_t wide;
    memcpy(&wide, at, sizeof wide);
    return wide;
}

/// For an array of any type.
static inline double fv_array_number(fv_array array, size_t element, int part) {
    if (array.type != FV_ARRAY_FLOAT) {
        return fv_array_integer(array, element, part);
    }
    float number;
    memcpy(&number, fv_array_element(array, element) + (size_t)part * sizeof number, sizeof number);
    return number;
}

/// Whether the first three lanes are within FV_MAX_NUMBER, which NaN is not.
static inline bool fv_is_sane_vector(quad v) {
    return (q_less_bits(q_abs(v), q_splat((float)FV_MAX_NUMBER * 1.0000002f)) & 7U) == 7U;
}

#endif
