// The arithmetic that posing and drawing models need beyond <favilla/math.h>.
#ifndef FAVILLA_MODEL_MATRICES_H
#define FAVILLA_MODEL_MATRICES_H

#include <favilla/math.h>

static inline fv_vec3 vector_from_floats(const float *numbers) {
    return (fv_vec3){numbers[0], numbers[1], numbers[2]};
}

static inline void vector_to_floats(fv_vec3 vector, float *numbers) {
    numbers[0] = (float)vector.x;
    numbers[1] = (float)vector.y;
    numbers[2] = (float)vector.z;
}

static inline fv_matrix matrix_identity(void) {
    return (fv_matrix){.x = {1, 0, 0}, .y = {0, 1, 0}, .z = {0, 0, 1}};
}

/// Sixteen numbers, column by column.
static inline fv_matrix matrix_from_floats(const float *numbers) {
    return (fv_matrix){vector_from_floats(numbers), vector_from_floats(numbers + 4),
                       vector_from_floats(numbers + 8), vector_from_floats(numbers + 12)};
}

static inline fv_vec3 matrix_map_vector(const fv_matrix *m, fv_vec3 v) {
    return fv_add(fv_add(fv_scale(m->x, v.x), fv_scale(m->y, v.y)), fv_scale(m->z, v.z));
}

/// Applies `inner`, then `outer`.
static inline fv_matrix matrix_product(const fv_matrix *outer, const fv_matrix *inner) {
    return (fv_matrix){matrix_map_vector(outer, inner->x), matrix_map_vector(outer, inner->y),
                       matrix_map_vector(outer, inner->z),
                       fv_matrix_map_point(outer, inner->position)};
}

static inline bool matrix_mirrors(const fv_matrix *m) {
    return fv_dot(fv_cross(m->x, m->y), m->z) < 0;
}

/// Maps a surface's normal, which stays on the same side of it. The result has unit length.
static inline fv_vec3 matrix_map_normal(const fv_matrix *m, fv_vec3 normal) {
    fv_matrix cofactors = {
        .x = fv_cross(m->y, m->z), .y = fv_cross(m->z, m->x), .z = fv_cross(m->x, m->y)};
    return fv_normalize(
        fv_scale(matrix_map_vector(&cofactors, normal), matrix_mirrors(m) ? -1 : 1));
}

#endif
