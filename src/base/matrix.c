#include "base/matrix.h"

fv_transform fv_transform_at(double x, double y, double z) {
    return (fv_transform){{x, y, z}, {0, 0, 0, 1}, {1, 1, 1}};
}

fv_quat fv_quat_from_euler(fv_vec3 degrees) {
    double sx = fv_sin_degrees(degrees.x / 2);
    double cx = fv_cos_degrees(degrees.x / 2);
    double sy = fv_sin_degrees(degrees.y / 2);
    double cy = fv_cos_degrees(degrees.y / 2);
    double sz = fv_sin_degrees(degrees.z / 2);
    double cz = fv_cos_degrees(degrees.z / 2);
    return (fv_quat){sx * cy * cz - cx * sy * sz, cx * sy * cz + sx * cy * sz,
                     cx * cy * sz - sx * sy * cz, cx * cy * cz + sx * sy * sz};
}

static fv_vec3 perpendicular_to(fv_vec3 v) {
    return fabs(v.x) > fabs(v.z) ? (fv_vec3){-v.y, v.x, 0} : (fv_vec3){0, -v.z, v.y};
}

fv_quat fv_quat_between(fv_vec3 from, fv_vec3 to) {
    from = fv_normalize(from);
    to = fv_normalize(to);
    if (fv_length(from) == 0 || fv_length(to) == 0) {
        return (fv_quat){0, 0, 0, 1};
    }
    // A quaternion holds half of its angle. Opposite directions have no one halfway point.
    fv_vec3 sum = fv_add(from, to);
    fv_vec3 halfway = fv_normalize(fv_length(sum) > 1e-8 ? sum : perpendicular_to(from));
    fv_vec3 axis = fv_cross(from, halfway);
    return (fv_quat){axis.x, axis.y, axis.z, fv_dot(from, halfway)};
}

fv_matrix fv_matrix_from_transform(fv_transform transform) {
    fv_quat q = transform.rotation;
    double squared = q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w;
    double k = squared > 0 ? 2 / squared : (double)NAN;
    fv_vec3 x = {1 - k * (q.y * q.y + q.z * q.z), k * (q.x * q.y + q.z * q.w),
                 k * (q.x * q.z - q.y * q.w)};
    fv_vec3 y = {k * (q.x * q.y - q.z * q.w), 1 - k * (q.x * q.x + q.z * q.z),
                 k * (q.y * q.z + q.x * q.w)};
    fv_vec3 z = {k * (q.x * q.z + q.y * q.w), k * (q.y * q.z - q.x * q.w),
                 1 - k * (q.x * q.x + q.y * q.y)};
    return (fv_matrix){fv_scale(x, transform.scale.x), fv_scale(y, transform.scale.y),
                       fv_scale(z, transform.scale.z), transform.position};
}

void fv_matrix_to_floats(const fv_matrix *matrix, float floats[16]) {
    const fv_vec3 columns[4] = {matrix->x, matrix->y, matrix->z, matrix->position};
    for (int i = 0; i < 4; i++) {
        floats[4 * i] = (float)columns[i].x;
        floats[4 * i + 1] = (float)columns[i].y;
        floats[4 * i + 2] = (float)columns[i].z;
        floats[4 * i + 3] = i == 3 ? 1 : 0;
    }
}

fv_matrix fv_matrix_from_floats(const float floats[16]) {
    return (fv_matrix){fv_vec3_from_floats(floats), fv_vec3_from_floats(floats + 4),
                       fv_vec3_from_floats(floats + 8), fv_vec3_from_floats(floats + 12)};
}

fv_vec3 fv_matrix_map_vector(const fv_matrix *matrix, fv_vec3 vector) {
    return fv_map_vector(matrix, vector);
}

fv_vec3 fv_matrix_map_point(const fv_matrix *matrix, fv_vec3 point) {
    return fv_map_point(matrix, point);
}

fv_matrix fv_matrix_multiply(const fv_matrix *outer, const fv_matrix *inner) {
    return (fv_matrix){fv_map_vector(outer, inner->x), fv_map_vector(outer, inner->y),
                       fv_map_vector(outer, inner->z), fv_map_point(outer, inner->position)};
}

bool fv_matrix_has_inverse(const fv_matrix *m) {
    double longest = fv_longest_axis(m);
    return longest > 1e-12 && fabs(fv_determinant(m)) > 1e-13 * longest * longest * longest;
}

fv_matrix fv_matrix_inverse(const fv_matrix *m) {
    double factor = 1 / fv_determinant(m);
    fv_vec3 a = fv_scale(fv_cross(m->y, m->z), factor);
    fv_vec3 b = fv_scale(fv_cross(m->z, m->x), factor);
    fv_vec3 c = fv_scale(fv_cross(m->x, m->y), factor);
    fv_matrix inverse = {{a.x, b.x, c.x}, {a.y, b.y, c.y}, {a.z, b.z, c.z}, {0, 0, 0}};
    inverse.position = fv_scale(fv_map_vector(&inverse, m->position), -1);
    return inverse;
}

fv_matrix fv_matrix_relative(const fv_matrix *frame, const fv_matrix *pose) {
    fv_matrix nearby = *pose;
    nearby.position = fv_subtract(pose->position, frame->position);
    if (fv_only_moves(frame)) {
        return nearby;
    }
    fv_matrix inverse = fv_matrix_inverse(frame);
    inverse.position = (fv_vec3){0, 0, 0};
    return fv_matrix_multiply(&inverse, &nearby);
}

bool fv_matrix_is_valid(const fv_matrix *m) {
    return fv_is_sane_point(m->x) && fv_is_sane_point(m->y) && fv_is_sane_point(m->z) &&
           fv_is_sane_point(m->position);
}

fv_quat fv_matrix_rotation(const fv_matrix *m) {
    fv_vec3 x = fv_normalize(m->x);
    fv_vec3 y = fv_normalize(fv_flatten(m->y, x));
    fv_vec3 z = fv_cross(x, y);

    // Each case is the same rotation at another length. The one chosen is far from zero.
    if (x.x + y.y + z.z > 0) {
        return (fv_quat){y.z - z.y, z.x - x.z, x.y - y.x, 1 + x.x + y.y + z.z};
    }
    if (x.x >= y.y && x.x >= z.z) {
        return (fv_quat){1 + x.x - y.y - z.z, y.x + x.y, z.x + x.z, y.z - z.y};
    }
    if (y.y >= z.z) {
        return (fv_quat){y.x + x.y, 1 - x.x + y.y - z.z, z.y + y.z, z.x - x.z};
    }
    return (fv_quat){z.x + x.z, z.y + y.z, 1 - x.x - y.y + z.z, x.y - y.x};
}

fv_bounds fv_bounds_empty(void) {
    return (fv_bounds){{HUGE_VAL, HUGE_VAL, HUGE_VAL}, {-HUGE_VAL, -HUGE_VAL, -HUGE_VAL}};
}

bool fv_bounds_is_empty(fv_bounds bounds) {
    return bounds.min.x > bounds.max.x;
}

fv_bounds fv_bounds_union(fv_bounds a, fv_bounds b) {
    return (fv_bounds){
        {fv_min(a.min.x, b.min.x), fv_min(a.min.y, b.min.y), fv_min(a.min.z, b.min.z)},
        {fv_max(a.max.x, b.max.x), fv_max(a.max.y, b.max.y), fv_max(a.max.z, b.max.z)}};
}

fv_bounds fv_map_bounds(const fv_matrix *m, fv_bounds bounds) {
    fv_matrix reach = {fv_absolute(m->x), fv_absolute(m->y), fv_absolute(m->z), {0, 0, 0}};
    fv_vec3 middle = fv_map_point(m, fv_scale(fv_add(bounds.min, bounds.max), 0.5));
    fv_vec3 extent = fv_map_vector(&reach, fv_scale(fv_subtract(bounds.max, bounds.min), 0.5));
    return (fv_bounds){fv_subtract(middle, extent), fv_add(middle, extent)};
}

bool fv_find_motion(const fv_matrix *from, const fv_matrix *to, fv_matrix *motion) {
    bool has_same_axes = fv_same_axes(from, to);
    if ((has_same_axes && fv_same_vector(from->position, to->position)) ||
        !fv_matrix_has_inverse(from)) {
        return false;
    }
    *motion = fv_matrix_identity();
    if (!has_same_axes) {
        fv_matrix inverse = fv_matrix_inverse(from);
        *motion = fv_matrix_multiply(to, &inverse);
    }
    motion->position = fv_subtract(to->position, fv_map_vector(motion, from->position));
    return true;
}
