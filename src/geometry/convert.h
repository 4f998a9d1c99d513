// Between the doubles of the root's frame and the floats of a geometry's own.
#ifndef FV_GEOMETRY_CONVERT_H
#define FV_GEOMETRY_CONVERT_H

#include "base/matrix.h"
#include "base/simd/quad.h"

static inline fv_vec3 fv_vec3_from_quad(quad q) {
    return (fv_vec3){q_lane(q, 0), q_lane(q, 1), q_lane(q, 2)};
}

/// Clamped to well within what a float holds.
static inline quad fv_quad_from_vec3(fv_vec3 v) {
    return q_make((float)fv_clamp(v.x, -1e30, 1e30), (float)fv_clamp(v.y, -1e30, 1e30),
                  (float)fv_clamp(v.z, -1e30, 1e30), 0);
}

/// The matrix, followed by a uniform scale.
static inline qmatrix fv_qmatrix_from(const fv_matrix *m, double scale) {
    return (qmatrix){
        fv_quad_from_vec3(fv_scale(m->x, scale)), fv_quad_from_vec3(fv_scale(m->y, scale)),
        fv_quad_from_vec3(fv_scale(m->z, scale)), fv_quad_from_vec3(fv_scale(m->position, scale))};
}

#endif
