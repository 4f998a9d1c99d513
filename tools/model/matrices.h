// The arithmetic that posing and drawing models need beyond <favilla/math.h>.
#ifndef FAVILLA_MODEL_MATRICES_H
#define FAVILLA_MODEL_MATRICES_H

#include <favilla/math.h>

static inline bool matrix_mirrors(const fv_matrix *m) {
    return fv_dot(fv_cross(m->x, m->y), m->z) < 0;
}

/// Maps a surface's normal, which stays on the same side of it. The result has unit length.
static inline fv_vec3 matrix_map_normal(const fv_matrix *m, fv_vec3 normal) {
    fv_matrix cofactors = {
        .x = fv_cross(m->y, m->z), .y = fv_cross(m->z, m->x), .z = fv_cross(m->x, m->y)};
    return fv_normalize(
        fv_scale(fv_matrix_map_vector(&cofactors, normal), matrix_mirrors(m) ? -1 : 1));
}

#endif
