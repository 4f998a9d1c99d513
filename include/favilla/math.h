// Vectors and transforms. Doubles keep positions exact in large worlds.
#ifndef FAVILLA_MATH_H
#define FAVILLA_MATH_H

#include <favilla/base.h>

#include <math.h>

FV_BEGIN_DECLS

typedef struct fv_vec3 {
    double x, y, z;
} fv_vec3;

/// A rotation. It need not have unit length, but must not be all zeroes.
typedef struct fv_quat {
    double x, y, z, w;
} fv_quat;

/// Scales, then rotates, then moves. A negative scale mirrors.
typedef struct fv_transform {
    fv_vec3 position;
    fv_quat rotation;
    fv_vec3 scale;
} fv_transform;

/// Any affine transform: where the three axes and the origin end up.
typedef struct fv_matrix {
    fv_vec3 x, y, z;
    fv_vec3 position;
} fv_matrix;

/// A box along the axes. It is empty if `min.x` is greater than `max.x`.
typedef struct fv_bounds {
    fv_vec3 min, max;
} fv_bounds;

static inline fv_vec3 fv_add(fv_vec3 a, fv_vec3 b) {
    fv_vec3 sum = {a.x + b.x, a.y + b.y, a.z + b.z};
    return sum;
}

static inline fv_vec3 fv_subtract(fv_vec3 a, fv_vec3 b) {
    fv_vec3 difference = {a.x - b.x, a.y - b.y, a.z - b.z};
    return difference;
}

static inline fv_vec3 fv_scale(fv_vec3 v, double factor) {
    fv_vec3 scaled = {v.x * factor, v.y * factor, v.z * factor};
    return scaled;
}

static inline double fv_dot(fv_vec3 a, fv_vec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline double fv_length(fv_vec3 v) {
    return sqrt(fv_dot(v, v));
}

static inline fv_vec3 fv_cross(fv_vec3 a, fv_vec3 b) {
    fv_vec3 product = {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
    return product;
}

/// Zero stays zero.
static inline fv_vec3 fv_normalize(fv_vec3 v) {
    double length = fv_length(v);
    return fv_scale(v, length > 0 ? 1 / length : 0);
}

/// Three floats: x, y and z.
static inline fv_vec3 fv_vec3_from_floats(const float floats[3]) {
    fv_vec3 v = {floats[0], floats[1], floats[2]};
    return v;
}

static inline void fv_vec3_to_floats(fv_vec3 v, float floats[3]) {
    floats[0] = (float)v.x;
    floats[1] = (float)v.y;
    floats[2] = (float)v.z;
}

static inline fv_matrix fv_matrix_identity(void) {
    fv_matrix identity = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {0, 0, 0}};
    return identity;
}

/// A transform that only moves.
FV_API fv_transform fv_transform_at(double x, double y, double z);

/// Turns about x, then y, then z (Rz * Ry * Rx), by degrees.
FV_API fv_quat fv_quat_from_euler(fv_vec3 degrees);

/// The shortest turn from one direction to another, such as from an effect's +y to the normal of a
/// hit. They may have any length. If either is zero there is no turn.
FV_API fv_quat fv_quat_between(fv_vec3 from, fv_vec3 to);

FV_API fv_matrix fv_matrix_from_transform(fv_transform transform);

/// Writes a 4 by 4 matrix column by column, as GLSL and a receiver's bones have it.
FV_API void fv_matrix_to_floats(const fv_matrix *matrix, float floats[16]);

/// Reads one in that order, and ignores its bottom row.
FV_API fv_matrix fv_matrix_from_floats(const float floats[16]);

/// Applies `inner`, then `outer`.
FV_API fv_matrix fv_matrix_multiply(const fv_matrix *outer, const fv_matrix *inner);

FV_API fv_vec3 fv_matrix_map_point(const fv_matrix *matrix, fv_vec3 point);

/// The same without the matrix's position, for a direction or a velocity.
FV_API fv_vec3 fv_matrix_map_vector(const fv_matrix *matrix, fv_vec3 vector);

FV_API fv_bounds fv_bounds_empty(void);

FV_API bool fv_bounds_is_empty(fv_bounds bounds);

/// The smallest box that holds both.
FV_API fv_bounds fv_bounds_union(fv_bounds a, fv_bounds b);

FV_END_DECLS

#endif
