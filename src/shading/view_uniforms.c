// A camera and its lights, as the shaders see them. The view may scale and mirror.
#include <favilla/shading.h>

#include "base/matrix.h"
#include "space/camera.h"

static fv_vec3 view_row(const float *view, int row) {
    return (fv_vec3){view[row], view[4 + row], view[8 + row]};
}

static void store(float *result, fv_vec3 vector, double factor) {
    result[0] = (float)(vector.x * factor);
    result[1] = (float)(vector.y * factor);
    result[2] = (float)(vector.z * factor);
}

static void store_direction(float *result, fv_vec3 vector, double sign) {
    store(result, vector, sign / fv_length(vector));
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
    fv_viewpoint point = fv_camera_viewpoint(camera);
    return area * point.handedness * point.y_sign < 0;
}

/// Inverts the projection's z. The divisor is positive in front of the eye, and distance grows
/// the way that the depth test takes it to.
static void set_distance_terms(fv_view_uniforms *result, const fv_camera *camera) {
    double scale = fv_length(view_row(camera->view, 2));
    double unit = scale > 0 ? 1 / scale : 1; // The root's length of a unit along the view's z.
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

/// Bright enough that a lit white surface facing the camera is nearly white.
static fv_lighting default_lighting(const fv_viewpoint *point, const fv_camera *camera) {
    fv_vec3 back = fv_normalize(view_row(camera->view, 2));
    fv_vec3 across = fv_add(fv_scale(point->up, 0.6), fv_scale(point->right, -0.3));
    fv_light key = {.direction = fv_scale(fv_add(fv_scale(back, 0.75), across), -1),
                    .color = {0.75, 0.75, 0.75}};
    return (fv_lighting){.ambient = {0.3, 0.3, 0.3}, .lights = {key}, .light_count = 1};
}

fv_view_uniforms fv_camera_uniforms(const fv_camera *camera) {
    fv_viewpoint point = fv_camera_viewpoint(camera);
    fv_view_uniforms result = {.y_sign = (float)point.y_sign,
                               .eye = {[3] = point.is_perspective},
                               .has_depth = 1,
                               .handedness = (float)point.handedness};
    store(result.right, point.right, 1);
    store(result.up, point.up, 1);
    store(result.eye, point.eye, 1);
    for (int i = 0; i < 16; i++) {
        result.view_projection[i] = (float)fv_camera_clip_entry(camera, i % 4, i / 4);
    }
    fv_view_height height = fv_camera_height(camera);
    store(result.height_terms, height.slope, 1);
    result.height_terms[3] = (float)height.offset;
    set_distance_terms(&result, camera);
    fv_lighting lighting = default_lighting(&point, camera);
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
