// A camera and its lights, as the shaders see them. The view may scale and mirror.
#include <favilla/shading.h>

#include "base/matrix.h"
#include "world/camera.h"

static fv_vec3 view_row(const float *view, int row) {
    return (fv_vec3){view[row], view[4 + row], view[8 + row]};
}

static double view_determinant(const float *view) {
    return fv_dot(view_row(view, 0), fv_cross(view_row(view, 1), view_row(view, 2)));
}

static void store(float *result, fv_vec3 vector, double factor) {
    result[0] = (float)(vector.x * factor);
    result[1] = (float)(vector.y * factor);
    result[2] = (float)(vector.z * factor);
}

static void store_direction(float *result, fv_vec3 vector, double sign) {
    store(result, vector, sign / fv_length(vector));
}

/// Sets right, up and eye. Returns the length in the root of a unit along the view's z.
static double set_axes(fv_view_uniforms *result, const fv_camera *camera) {
    const float *view = camera->view;
    // The axes of the view's inverse, times its determinant.
    fv_matrix inverse = {
        .x = fv_cross(view_row(view, 1), view_row(view, 2)),
        .y = fv_cross(view_row(view, 2), view_row(view, 0)),
        .z = fv_cross(view_row(view, 0), view_row(view, 1)),
    };
    double determinant = view_determinant(view);
    if (determinant == 0) {
        return 1;
    }

    double sign = determinant < 0 ? -1 : 1;
    store_direction(result->right, inverse.x, sign);
    store_direction(result->up, inverse.y, sign * result->y_sign);
    if (camera->projection[11] == 0) {
        store_direction(result->eye, inverse.z, sign);
    } else {
        fv_vec3 translation = {view[12], view[13], view[14]};
        store(result->eye, fv_map_vector(&inverse, translation), -1 / determinant);
        result->eye[3] = 1;
    }
    return 1 / fv_length(view_row(view, 2));
}

static bool depth_grows_toward_eye(const float *projection) {
    return projection[10] * projection[15] > projection[14] * projection[11];
}

bool fv_camera_has_reversed_depth(const fv_camera *camera) {
    // The identity matrix, and 2D projections like it, grow that way too without meaning to.
    bool is_perspective = camera->projection[11] != 0;
    return depth_grows_toward_eye(camera->projection) &&
           (is_perspective || camera->depth_range == FV_DEPTH_ZERO_TO_ONE);
}

bool fv_camera_is_mirrored(const fv_camera *camera) {
    const float *projection = camera->projection;
    double area = (double)projection[0] * projection[5] - (double)projection[1] * projection[4];
    return area * view_determinant(camera->view) < 0;
}

/// Inverts the projection's z. The divisor is positive in front of the eye, and distance grows
/// the way that the depth test takes it to.
static void set_distance_terms(fv_view_uniforms *result, const fv_camera *camera, double unit) {
    const float *projection = camera->projection;
    double sign = depth_grows_toward_eye(projection) ? 1 : -1;
    bool is_backward = sign > 0 && !fv_camera_has_reversed_depth(camera);
    double factor = is_backward ? -unit : sign * unit;
    result->distance_terms[0] = (float)(-projection[15] * factor);
    result->distance_terms[1] = (float)(projection[14] * factor);
    result->distance_terms[2] = (float)(-projection[11] * sign);
    result->distance_terms[3] = (float)(projection[10] * sign);

    bool is_centred = camera->depth_range == FV_DEPTH_MINUS_ONE_TO_ONE;
    result->depth_to_projected[0] = is_centred ? 2 : 1;
    result->depth_to_projected[1] = is_centred ? -1 : 0;
}

static fv_vec3 vector_of(const float *numbers) {
    return (fv_vec3){numbers[0], numbers[1], numbers[2]};
}

/// Bright enough that a lit white surface facing the camera is nearly white.
static fv_lighting default_lighting(const fv_view_uniforms *view, const fv_camera *camera) {
    fv_vec3 back = fv_normalize(view_row(camera->view, 2));
    fv_vec3 across =
        fv_add(fv_scale(vector_of(view->up), 0.6), fv_scale(vector_of(view->right), -0.3));
    fv_light key = {.direction = fv_scale(fv_add(fv_scale(back, 0.75), across), -1),
                    .color = {0.75, 0.75, 0.75}};
    return (fv_lighting){.ambient = {0.3, 0.3, 0.3}, .lights = {key}, .light_count = 1};
}

fv_view_uniforms fv_camera_uniforms(const fv_camera *camera) {
    float y_sign = camera->y_down ? -1 : 1;
    fv_view_uniforms result = {.right = {1, 0, 0},
                               .up = {0, y_sign, 0},
                               .y_sign = y_sign,
                               .eye = {0, 0, 1, 0},
                               .has_depth = 1};
    for (int i = 0; i < 16; i++) {
        result.view_projection[i] = (float)fv_camera_clip_entry(camera, i % 4, i / 4);
    }
    set_distance_terms(&result, camera, set_axes(&result, camera));
    fv_lighting lighting = default_lighting(&result, camera);
    fv_view_set_lighting(&result, camera, &lighting);
    return result;
}

static bool store_light(float row[8], const fv_light *light, fv_vec3 origin) {
    bool is_point = light->type == FV_LIGHT_POINT;
    if (!(is_point ? light->range > 0 : fv_length(light->direction) > 0)) {
        return false;
    }
    if (is_point) {
        store(row, fv_subtract(light->position, origin), 1);
    } else {
        store_direction(row, light->direction, -1);
    }
    row[3] = is_point;
    store(row + 4, (fv_vec3){light->color[0], light->color[1], light->color[2]}, 1);
    row[7] = is_point ? (float)fv_min(1 / (light->range * light->range), 1e30) : 0;
    return true;
}

void fv_view_set_lighting(fv_view_uniforms *view, const fv_camera *camera,
                          const fv_lighting *lighting) {
    const double *ambient = lighting->ambient;
    store(view->ambient, (fv_vec3){ambient[0], ambient[1], ambient[2]}, 1);
    view->light_count = 0;
    for (int i = 0; i < lighting->light_count && i < FV_MAX_LIGHTS; i++) {
        view->light_count +=
            store_light(view->lights[view->light_count], &lighting->lights[i], camera->origin);
    }
}
