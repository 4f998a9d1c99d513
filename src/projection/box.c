#include "projection/box.h"

#include "base/error.h"
#include "base/matrix.h"
#include "geometry/check.h"

#define LEAST_SIZE 1e-9

fv_projection fv_default_projection(void) {
    return (fv_projection){
        .direction = {0, 0, -1},
        .up = {0, 1, 0},
        .size = {1, 1, 1},
        .lift = 0.005,
        .max_angle = 80,
        .fade_angle = 65,
        .uv_max = {1, 1},
        .color = {1, 1, 1, 1},
        .max_influences = FV_MAX_INFLUENCES,
    };
}

static bool require(bool holds, const char *problem, fv_error *error) {
    return holds || fv_fail(error, FV_ERROR_INVALID, "the decal's %s", problem);
}

static bool is_size(double size) {
    return size >= LEAST_SIZE && size <= FV_MAX_NUMBER;
}

static bool are_sane(const float *numbers, int count) {
    for (int i = 0; i < count; i++) {
        if (!(fabsf(numbers[i]) <= FV_MAX_NUMBER)) {
            return false;
        }
    }
    return true;
}

bool fv_projection_check(const fv_projection *projection, fv_error *error) {
    const fv_projection *p = projection;
    if (!fv_is_given(p, "projection", error)) {
        return false;
    }
    return require(fv_is_sane_point(p->position), "position is NaN or past 1e15", error) &&
           require(fv_is_sane_point(p->direction), "direction is NaN or past 1e15", error) &&
           require(!fv_same_vector(p->direction, (fv_vec3){0, 0, 0}), "direction is zero", error) &&
           require(fv_is_sane_point(p->up), "up is NaN or past 1e15", error) &&
           require(is_size(p->size.x) && is_size(p->size.y) && is_size(p->size.z),
                   "size must be from 1e-9 to 1e9 in width, height and depth", error) &&
           require(fabs(p->lift) <= FV_MAX_NUMBER, "lift is NaN or past 1e9", error) &&
           require(p->max_angle > 0 && p->max_angle <= 90,
                   "max_angle must be above 0 and at most 90", error) &&
           require(p->fade_angle >= 0, "fade_angle must be 0 or more", error) &&
           require(are_sane(p->uv_min, 2) && are_sane(p->uv_max, 2),
                   "uv_min or uv_max is NaN or past 1e9", error) &&
           require(are_sane(p->color, 4), "color is NaN or past 1e9", error) &&
           require(p->max_influences >= 1 && p->max_influences <= FV_MAX_INFLUENCES,
                   "max_influences must be from 1 to 8", error);
}

fv_matrix fv_projection_frame(const fv_projection *projection) {
    fv_vec3 back = fv_scale(fv_direction_of(projection->direction), -1);
    fv_vec3 ups[3] = {fv_direction_of(projection->up), {0, 1, 0}, {0, 0, -1}};
    fv_vec3 right = {0, 0, 0};
    for (int i = 0; i < 3 && fv_length(right) < 1e-6; i++) {
        right = fv_cross(ups[i], back);
    }
    right = fv_normalize(right);
    return (fv_matrix){right, fv_cross(back, right), back, projection->position};
}

fv_bounds fv_projection_bounds(const fv_projection *projection) {
    fv_matrix frame = fv_projection_frame(projection);
    fv_bounds box = {fv_scale(projection->size, -0.5), fv_scale(projection->size, 0.5)};
    return fv_map_bounds(&frame, box);
}
