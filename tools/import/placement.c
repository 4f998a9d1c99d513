#include "placement.h"

#include "numbers.h"

fv_matrix placement_identity(void) {
    return (fv_matrix){.x = {1, 0, 0}, .y = {0, 1, 0}, .z = {0, 0, 1}};
}

fv_vec3 placement_map_vector(const fv_matrix *matrix, fv_vec3 vector) {
    return fv_add(fv_add(fv_scale(matrix->x, vector.x), fv_scale(matrix->y, vector.y)),
                  fv_scale(matrix->z, vector.z));
}

fv_matrix placement_multiply(const fv_matrix *outer, const fv_matrix *inner) {
    return (fv_matrix){placement_map_vector(outer, inner->x), placement_map_vector(outer, inner->y),
                       placement_map_vector(outer, inner->z),
                       fv_matrix_map_point(outer, inner->position)};
}

fv_vec3 placement_unit(fv_vec3 vector, fv_vec3 fallback) {
    double length = fv_length(vector);
    return length > 1e-9 ? fv_scale(vector, 1 / length) : fallback;
}

static fv_vec3 any_perpendicular(fv_vec3 direction) {
    fv_vec3 other = fabs(direction.z) < 0.9 ? (fv_vec3){0, 0, 1} : (fv_vec3){0, -1, 0};
    return placement_unit(fv_cross(other, direction), other);
}

fv_matrix placement_turn(fv_vec3 from, fv_vec3 to) {
    fv_transform turn = fv_transform_at(0, 0, 0);
    turn.rotation = fv_quat_between(from, to);
    return fv_matrix_from_transform(turn);
}

// Thousandths of a degree hide the noise of 32-bit floats.
static double tidy_angle(double radians) {
    double degrees = round(radians * IMPORT_DEGREES * 1000) / 1000;
    return import_tidy(degrees == -180 ? 180 : degrees);
}

placement placement_split(const fv_matrix *matrix) {
    fv_vec3 across = placement_unit(fv_cross(matrix->y, matrix->z), (fv_vec3){1, 0, 0});
    fv_vec3 x = placement_unit(matrix->x, across);
    fv_vec3 upright = fv_subtract(matrix->y, fv_scale(x, fv_dot(x, matrix->y)));
    fv_vec3 y =
        placement_unit(upright, placement_unit(fv_cross(matrix->z, x), any_perpendicular(x)));
    fv_vec3 z = fv_cross(x, y);
    fv_vec3 scale = {fv_length(matrix->x), fv_length(matrix->y), fv_length(matrix->z)};
    // Mirroring y leaves a transform of the xy plane with a turn about z alone.
    if (fv_dot(z, matrix->z) < 0) {
        y = fv_scale(y, -1);
        z = fv_scale(z, -1);
        scale.y = -scale.y;
    }
    double level = hypot(x.x, x.y);
    bool is_locked = level < 1e-5;
    fv_vec3 rotation = {tidy_angle(is_locked ? atan2(-z.y, y.y) : atan2(y.z, z.z)),
                        tidy_angle(atan2(-x.z, level)),
                        is_locked ? 0 : tidy_angle(atan2(x.y, x.x))};
    return (placement){import_vector(matrix->position), rotation, import_vector(scale)};
}
