#include "space/camera.h"

#include "base/matrix.h"

#include <string.h>

fv_camera fv_default_camera(void) {
    fv_camera camera = {.layer_mask = UINT32_MAX};
    for (int i = 0; i < 16; i += 5) {
        camera.view[i] = camera.projection[i] = 1;
    }
    return camera;
}

static void set_view_row(fv_camera *camera, int row, fv_vec3 axis, fv_vec3 eye) {
    camera->view[row] = (float)axis.x;
    camera->view[4 + row] = (float)axis.y;
    camera->view[8 + row] = (float)axis.z;
    camera->view[12 + row] = (float)-fv_dot(axis, fv_subtract(eye, camera->origin));
}

void fv_camera_look_at(fv_camera *camera, fv_vec3 eye, fv_vec3 target, fv_vec3 up) {
    fv_vec3 back =
        fv_same_vector(eye, target) ? (fv_vec3){0, 0, 1} : fv_normalize(fv_subtract(eye, target));
    fv_vec3 right = fv_cross(fv_normalize(up), back);
    if (fv_length(right) < 1e-9) {
        right = fv_cross(fabs(back.z) < 0.5 ? (fv_vec3){0, 0, -1} : (fv_vec3){0, 1, 0}, back);
    }
    right = fv_normalize(right);
    memset(camera->view, 0, sizeof camera->view);
    set_view_row(camera, 0, right, eye);
    set_view_row(camera, 1, fv_cross(back, right), eye);
    set_view_row(camera, 2, back, eye);
    camera->view[15] = 1;
}

// Starts a projection that scales the view's y by `zoom`. Returns the near plane's depth.
static double begin_projection(fv_camera *camera, double zoom, double aspect) {
    memset(camera->projection, 0, sizeof camera->projection);
    camera->projection[0] = (float)(zoom / aspect);
    camera->projection[5] = (float)(camera->y_down ? -zoom : zoom);
    camera->cull = true;
    return camera->depth_range == FV_DEPTH_ZERO_TO_ONE ? 0 : -1;
}

void fv_camera_perspective(fv_camera *camera, double fov, double aspect, double near_plane,
                           double far_plane) {
    double nearest =
        begin_projection(camera, fv_cos_degrees(fov / 2) / fv_sin_degrees(fov / 2), aspect);
    // Written so that the far plane may be infinite.
    double reach = (1 - nearest) / (1 - near_plane / far_plane);
    camera->projection[10] = (float)(-nearest - reach);
    camera->projection[11] = -1;
    camera->projection[14] = (float)(-reach * near_plane);
}

void fv_camera_orthographic(fv_camera *camera, double height, double aspect, double near_plane,
                            double far_plane) {
    double nearest = begin_projection(camera, 2 / height, aspect);
    double per_unit = (1 - nearest) / (far_plane - near_plane);
    camera->projection[10] = (float)-per_unit;
    camera->projection[14] = (float)(nearest - per_unit * near_plane);
    camera->projection[15] = 1;
}

bool fv_camera_check(const fv_camera *camera, fv_error *error) {
    double sum = camera->origin.x + camera->origin.y + camera->origin.z;
    for (int i = 0; i < 16; i++) {
        sum += (double)camera->view[i] + (double)camera->projection[i];
    }
    return isfinite(sum) || fv_fail(error, FV_ERROR_INVALID, "the camera has a NaN or an infinity");
}

double fv_camera_clip_entry(const fv_camera *camera, int row, int column) {
    double sum = 0;
    for (int i = 0; i < 4; i++) {
        sum += (double)camera->projection[i * 4 + row] * camera->view[column * 4 + i];
    }
    return sum;
}

// In clip space each plane is w + x, w - x, w + y and so on, or z alone where depth starts at 0.
fv_frustum fv_camera_frustum(const fv_camera *camera) {
    enum {
        NEAREST = 4
    };
    fv_frustum frustum = {.origin = camera->origin};
    for (int plane = 0; plane < 6; plane++) {
        double sign = plane % 2 == 0 ? 1 : -1;
        double w = plane == NEAREST && camera->depth_range == FV_DEPTH_ZERO_TO_ONE ? 0 : 1;
        double parts[4];
        for (int column = 0; column < 4; column++) {
            parts[column] = w * fv_camera_clip_entry(camera, 3, column) +
                            sign * fv_camera_clip_entry(camera, plane / 2, column);
        }
        frustum.planes[plane].normal = (fv_vec3){parts[0], parts[1], parts[2]};
        frustum.planes[plane].offset = parts[3];
    }
    return frustum;
}

bool fv_frustum_sees(const fv_frustum *frustum, fv_bounds bounds) {
    fv_vec3 middle = fv_subtract(fv_scale(fv_add(bounds.min, bounds.max), 0.5), frustum->origin);
    fv_vec3 extent = fv_scale(fv_subtract(bounds.max, bounds.min), 0.5);
    for (int plane = 0; plane < 6; plane++) {
        fv_vec3 normal = frustum->planes[plane].normal;
        double reach = fv_dot(fv_absolute(normal), extent);
        if (fv_dot(normal, middle) + frustum->planes[plane].offset + reach < 0) {
            return false;
        }
    }
    return true;
}

double fv_camera_depth(const fv_camera *camera, fv_vec3 point) {
    const float *view = camera->view;
    return -(fv_dot((fv_vec3){view[2], view[6], view[10]}, fv_subtract(point, camera->origin)) +
             view[14]);
}

fv_view_height fv_camera_height(const fv_camera *camera) {
    // How far a unit along the view's y goes in clip space, even if the screen is turned.
    const float *view = camera->view;
    double zoom = fv_length((fv_vec3){camera->projection[4], camera->projection[5], 0}) *
                  fv_length((fv_vec3){view[1], view[5], view[9]});
    double factor = zoom > 0 ? 2 / zoom : 0;
    fv_vec3 slope = {fv_camera_clip_entry(camera, 3, 0), fv_camera_clip_entry(camera, 3, 1),
                     fv_camera_clip_entry(camera, 3, 2)};
    return (fv_view_height){fv_scale(slope, factor), fv_camera_clip_entry(camera, 3, 3) * factor};
}

fv_bounds fv_bounds_as_seen(const fv_camera *camera, const fv_compiled_emitter *emitter,
                            fv_bounds bounds) {
    fv_view_height height = fv_camera_height(camera);
    fv_vec3 middle = fv_subtract(fv_scale(fv_add(bounds.min, bounds.max), 0.5), camera->origin);
    fv_vec3 extent = fv_scale(fv_subtract(bounds.max, bounds.min), 0.5);
    double tallest =
        fv_dot(height.slope, middle) + fv_dot(fv_absolute(height.slope), extent) + height.offset;
    // A ribbon's mitre can be twice its width.
    double reach = fv_length(emitter->corner) * (fv_is_ribbon(emitter) ? 2 : 1);
    return fv_grow_bounds(bounds, emitter->material.screen_size[0] * fv_max(tallest, 0) * reach);
}

fv_viewpoint fv_camera_viewpoint(const fv_camera *camera) {
    fv_matrix view = fv_matrix_from_floats(camera->view);
    double y_sign = camera->y_down ? -1 : 1;
    fv_viewpoint point = {.eye = {0, 0, 1},
                          .right = {1, 0, 0},
                          .up = {0, y_sign, 0},
                          .y_sign = y_sign,
                          .handedness = y_sign};
    if (fv_matrix_has_inverse(&view)) {
        fv_matrix inverse = fv_matrix_inverse(&view);
        point.right = fv_normalize(inverse.x);
        point.up = fv_scale(fv_normalize(inverse.y), y_sign);
        point.handedness = fv_determinant(&view) < 0 ? -y_sign : y_sign;
        point.is_perspective = camera->projection[11] != 0;
        point.eye = point.is_perspective ? inverse.position : fv_normalize(inverse.z);
    }
    return point;
}
