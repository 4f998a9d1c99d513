// Four floats that hold one point or direction, for work that goes vertex by vertex. GCC and Clang
// keep a quad in one register. FV_PLAIN_QUADS, or another compiler, gives the same bits in plain C.
#ifndef FV_BASE_SIMD_QUAD_H
#define FV_BASE_SIMD_QUAD_H

#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#if defined(__GNUC__) && !defined(FV_PLAIN_QUADS)
#include "base/simd/quad_vector.h"
#else
#include "base/simd/quad_plain.h"
#endif

FV_QUAD quad q_splat(float value) {
    return q_make(value, value, value, value);
}

FV_QUAD quad q_zero(void) {
    return q_splat(0);
}

FV_QUAD quad q_load(const float *four) {
    quad q;
    memcpy(&q, four, sizeof q);
    return q;
}

/// Three floats and a zero. It reads four bytes more, which must be there.
FV_QUAD quad q_load3(const void *three) {
    quad q;
    memcpy(&q, three, sizeof q);
    return q_xyz(q);
}

FV_QUAD void q_store(float *four, quad q) {
    memcpy(four, &q, sizeof q);
}

FV_QUAD void q_store3(float *three, quad q) {
    memcpy(three, &q, 2 * sizeof(float));
    three[2] = q_lane(q, 2);
}

FV_QUAD quad q_scale(quad q, float factor) {
    return q_mul(q, q_splat(factor));
}

FV_QUAD quad q_add_scaled(quad sum, quad q, float factor) {
    return q_add(sum, q_scale(q, factor));
}

/// In the first lane. The dot product is of three lanes, like all that follows.
FV_QUAD quad q_dot_first(quad a, quad b) {
    quad products = q_mul(a, b);
    return q_add(q_add(products, q_spread(products, 1)), q_spread(products, 2));
}

FV_QUAD float q_dot(quad a, quad b) {
    return q_lane(q_dot_first(a, b), 0);
}

FV_QUAD quad q_cross(quad a, quad b) {
    return q_yzx(q_sub(q_mul(a, q_yzx(b)), q_mul(q_yzx(a), b)));
}

/// `fallback` if the direction is too short to tell. The limit keeps clear of denormal numbers.
FV_QUAD quad q_normalize_or(quad q, quad fallback) {
    float squared = q_dot(q, q);
    return squared > 1e-30f ? q_scale(q, 1 / sqrtf(squared)) : fallback;
}

FV_QUAD bool q_same(quad a, quad b) {
    return ((q_less_bits(a, b) | q_less_bits(b, a)) & 7U) == 0;
}

/// The three in the shares that the lanes of `shares` give.
FV_QUAD quad q_mix(quad a, quad b, quad c, quad shares) {
    quad sum = q_add(q_mul(a, q_spread(shares, 0)), q_mul(b, q_spread(shares, 1)));
    return q_add(sum, q_mul(c, q_spread(shares, 2)));
}

/// An affine transform, as columns.
typedef struct qmatrix {
    quad x, y, z, position;
} qmatrix;

FV_QUAD quad q_map_vector(const qmatrix *m, quad v) {
    return q_mix(m->x, m->y, m->z, v);
}

FV_QUAD quad q_map_point(const qmatrix *m, quad point) {
    return q_add(q_map_vector(m, point), m->position);
}

/// The half size of a box along the axes around one that is mapped.
FV_QUAD quad q_map_extent(const qmatrix *m, quad extent) {
    return q_mix(q_abs(m->x), q_abs(m->y), q_abs(m->z), extent);
}

FV_QUAD qmatrix q_add_matrix(const qmatrix *sum, const qmatrix *m, float factor) {
    return (qmatrix){q_add_scaled(sum->x, m->x, factor), q_add_scaled(sum->y, m->y, factor),
                     q_add_scaled(sum->z, m->z, factor),
                     q_add_scaled(sum->position, m->position, factor)};
}

FV_QUAD float q_determinant(const qmatrix *m) {
    return q_dot(m->x, q_cross(m->y, m->z));
}

/// Of all four columns and lanes.
FV_QUAD qmatrix q_transpose(const qmatrix *m) {
    quad low_xz = q_zip_low(m->x, m->z);
    quad low_yw = q_zip_low(m->y, m->position);
    quad high_xz = q_zip_high(m->x, m->z);
    quad high_yw = q_zip_high(m->y, m->position);
    return (qmatrix){q_zip_low(low_xz, low_yw), q_zip_high(low_xz, low_yw),
                     q_zip_low(high_xz, high_yw), q_zip_high(high_xz, high_yw)};
}

/// The sums of the first three lanes of each of four quads.
FV_QUAD quad q_sums(quad a, quad b, quad c, quad d) {
    qmatrix lanes = q_transpose(&(qmatrix){a, b, c, d});
    return q_add(q_add(lanes.x, lanes.y), lanes.z);
}

/// The cofactors times `factor`. With one over the determinant, that is the matrix for normals.
FV_QUAD qmatrix q_cofactors(const qmatrix *m, float factor) {
    return (qmatrix){q_scale(q_cross(m->y, m->z), factor), q_scale(q_cross(m->z, m->x), factor),
                     q_scale(q_cross(m->x, m->y), factor), q_zero()};
}

#endif
