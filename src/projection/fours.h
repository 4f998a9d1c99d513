// Four vectors at once, one in each lane, for the stages that do the same sums for many items.
#ifndef FV_PROJECTION_FOURS_H
#define FV_PROJECTION_FOURS_H

#include "base/simd/quad.h"

typedef struct fv_fours {
    quad x, y, z;
} fv_fours;

/// The last lanes of the four go to `rest`.
FV_QUAD fv_fours fours_and_rest(quad a, quad b, quad c, quad d, quad *rest) {
    qmatrix lanes = q_transpose(&(qmatrix){a, b, c, d});
    *rest = lanes.position;
    return (fv_fours){lanes.x, lanes.y, lanes.z};
}

FV_QUAD fv_fours fours_of(quad a, quad b, quad c, quad d) {
    quad unused;
    return fours_and_rest(a, b, c, d, &unused);
}

FV_QUAD fv_fours fours_from(const quad each[4]) {
    return fours_of(each[0], each[1], each[2], each[3]);
}

/// Back to a quad for each, with `rest` in the last lanes.
FV_QUAD void fours_split(fv_fours v, quad rest, quad each[4]) {
    qmatrix lanes = q_transpose(&(qmatrix){v.x, v.y, v.z, rest});
    each[0] = lanes.x;
    each[1] = lanes.y;
    each[2] = lanes.z;
    each[3] = lanes.position;
}

FV_QUAD fv_fours fours_add(fv_fours a, fv_fours b) {
    return (fv_fours){q_add(a.x, b.x), q_add(a.y, b.y), q_add(a.z, b.z)};
}

FV_QUAD fv_fours fours_sub(fv_fours a, fv_fours b) {
    return (fv_fours){q_sub(a.x, b.x), q_sub(a.y, b.y), q_sub(a.z, b.z)};
}

FV_QUAD fv_fours fours_scale(fv_fours v, quad factors) {
    return (fv_fours){q_mul(v.x, factors), q_mul(v.y, factors), q_mul(v.z, factors)};
}

FV_QUAD quad fours_dot(fv_fours a, fv_fours b) {
    return q_add(q_add(q_mul(a.x, b.x), q_mul(a.y, b.y)), q_mul(a.z, b.z));
}

FV_QUAD fv_fours fours_cross(fv_fours a, fv_fours b) {
    return (fv_fours){q_sub(q_mul(a.y, b.z), q_mul(a.z, b.y)),
                      q_sub(q_mul(a.z, b.x), q_mul(a.x, b.z)),
                      q_sub(q_mul(a.x, b.y), q_mul(a.y, b.x))};
}

/// -1 where a lane is negative, and otherwise 1.
FV_QUAD quad fv_signs(quad q) {
    return q_sub(q_splat(1), q_scale(q_one_if_less(q, q_zero()), 2));
}

/// Four matrices, as columns.
typedef struct fv_four_matrices {
    fv_fours x, y, z;
} fv_four_matrices;

FV_QUAD fv_fours fours_map(const fv_four_matrices *m, fv_fours v) {
    return fours_add(fours_add(fours_scale(m->x, v.x), fours_scale(m->y, v.y)),
                     fours_scale(m->z, v.z));
}

FV_QUAD fv_fours fours_map_transposed(const fv_four_matrices *m, fv_fours v) {
    return (fv_fours){fours_dot(m->x, v), fours_dot(m->y, v), fours_dot(m->z, v)};
}

/// The transposed inverses, times the determinants.
FV_QUAD fv_four_matrices fours_cofactors(const fv_four_matrices *m) {
    return (fv_four_matrices){fours_cross(m->y, m->z), fours_cross(m->z, m->x),
                              fours_cross(m->x, m->y)};
}

#endif
