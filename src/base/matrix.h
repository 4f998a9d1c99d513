// The vector and matrix arithmetic that the library keeps to itself.
#ifndef FV_BASE_MATRIX_H
#define FV_BASE_MATRIX_H

#include "base/real.h"

#include <favilla/math.h>

#include <math.h>

/// What is left of `v` without its part along a unit `normal`.
static inline fv_vec3 fv_flatten(fv_vec3 v, fv_vec3 normal) {
    return fv_subtract(v, fv_scale(normal, fv_dot(v, normal)));
}

static inline fv_vec3 fv_absolute(fv_vec3 v) {
    return (fv_vec3){fabs(v.x), fabs(v.y), fabs(v.z)};
}

/// Whether each number is within FV_MAX_COORDINATE, which NaN is not.
static inline bool fv_is_sane_point(fv_vec3 point) {
    return fabs(point.x) <= FV_MAX_COORDINATE && fabs(point.y) <= FV_MAX_COORDINATE &&
           fabs(point.z) <= FV_MAX_COORDINATE;
}

static inline bool fv_same_vector(fv_vec3 a, fv_vec3 b) {
    return a.x == b.x && a.y == b.y && a.z == b.z;
}

static inline fv_vec3 fv_map_vector(const fv_matrix *m, fv_vec3 v) {
    return fv_add(fv_add(fv_scale(m->x, v.x), fv_scale(m->y, v.y)), fv_scale(m->z, v.z));
}

static inline fv_vec3 fv_map_point(const fv_matrix *m, fv_vec3 point) {
    return fv_add(fv_map_vector(m, point), m->position);
}

static inline bool fv_same_axes(const fv_matrix *a, const fv_matrix *b) {
    return fv_same_vector(a->x, b->x) && fv_same_vector(a->y, b->y) && fv_same_vector(a->z, b->z);
}

static inline bool fv_only_moves(const fv_matrix *m) {
    fv_matrix identity = fv_matrix_identity();
    return fv_same_axes(m, &identity);
}

/// Negative for a matrix that mirrors.
static inline double fv_determinant(const fv_matrix *m) {
    return fv_dot(m->x, fv_cross(m->y, m->z));
}

static inline double fv_longest_axis(const fv_matrix *m) {
    return sqrt(fv_max(fv_dot(m->x, m->x), fv_max(fv_dot(m->y, m->y), fv_dot(m->z, m->z))));
}

/// The opposite rotation, at the same length.
static inline fv_quat fv_quat_reverse(fv_quat q) {
    return (fv_quat){-q.x, -q.y, -q.z, q.w};
}

/// Turns by `inner`, then by `outer`.
static inline fv_quat fv_quat_multiply(fv_quat outer, fv_quat inner) {
    fv_vec3 a = {outer.x, outer.y, outer.z};
    fv_vec3 b = {inner.x, inner.y, inner.z};
    fv_vec3 v = fv_add(fv_add(fv_scale(b, outer.w), fv_scale(a, inner.w)), fv_cross(a, b));
    return (fv_quat){v.x, v.y, v.z, outer.w * inner.w - fv_dot(a, b)};
}

/// False for a matrix that is flat, or so small or so nearly flat that floats could not use its
/// inverse.
bool fv_matrix_has_inverse(const fv_matrix *m);

/// Only for a matrix that has one.
fv_matrix fv_matrix_inverse(const fv_matrix *m);

/// `pose` as seen from `frame`, which must have an inverse. It loses no precision when both are
/// far from the origin.
fv_matrix fv_matrix_relative(const fv_matrix *frame, const fv_matrix *pose);

/// The map that takes each point of a body from where one pose has it to where another does.
/// False, with nothing written, if they are the same or the first has no inverse.
bool fv_find_motion(const fv_matrix *from, const fv_matrix *to, fv_matrix *motion);

/// Whether every number is finite and within FV_MAX_COORDINATE.
bool fv_matrix_is_valid(const fv_matrix *m);

/// The rotation that is left when scale, shear and mirroring are taken out of a matrix with an
/// inverse.
fv_quat fv_matrix_rotation(const fv_matrix *m);

/// A box around the box when it is mapped.
fv_bounds fv_map_bounds(const fv_matrix *m, fv_bounds bounds);

static inline fv_bounds fv_grow_bounds(fv_bounds bounds, double margin) {
    fv_vec3 all_round = {margin, margin, margin};
    return (fv_bounds){fv_subtract(bounds.min, all_round), fv_add(bounds.max, all_round)};
}

#endif
