#include "model.h"

#define FOV 60
#define HEIGHT 12

fv_vec3 model_cross(fv_vec3 a, fv_vec3 b) {
    return (fv_vec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

fv_vec3 model_unit(fv_vec3 v) {
    return fv_scale(v, 1 / fv_length(v));
}

fv_vec3 model_vector(const float floats[3]) {
    return (fv_vec3){floats[0], floats[1], floats[2]};
}

fv_camera model_camera(const model_view *view) {
    fv_camera camera = fv_default_camera();
    camera.y_down = view->is_y_down;
    camera.depth_range = view->is_reversed ? FV_DEPTH_ZERO_TO_ONE : FV_DEPTH_MINUS_ONE_TO_ONE;
    fv_camera_look_at(&camera, view->eye, view->target, (fv_vec3){0, 1, 0});
    if (view->is_orthographic) {
        fv_camera_orthographic(&camera, HEIGHT, 2, MODEL_NEAR, MODEL_FAR);
    } else {
        fv_camera_perspective(&camera, FOV, 2, MODEL_NEAR, MODEL_FAR);
    }
    for (int i = 0; i < 16; i += 4) {
        camera.view[i] *= view->is_mirrored ? -1 : 1;
        if (view->is_reversed) {
            camera.projection[i + 2] = camera.projection[i + 3] - camera.projection[i + 2];
        }
    }
    return camera;
}

// The screen's right and up, and the way back to the eye.
static fv_matrix screen_axes(const model_view *view) {
    fv_vec3 back = model_unit(fv_subtract(view->eye, view->target));
    fv_vec3 right = model_unit((fv_vec3){back.z, 0, -back.x});
    return (fv_matrix){.x = fv_scale(right, view->is_mirrored ? -1 : 1),
                       .y = fv_scale(model_cross(back, right), view->is_y_down ? -1 : 1),
                       .z = back};
}

fv_vec3 model_to_eye(const model_view *view, fv_vec3 position) {
    return model_unit(fv_subtract(view->eye, view->is_orthographic ? view->target : position));
}

fv_vec3 model_project(const model_view *view, fv_vec3 position) {
    fv_matrix axes = screen_axes(view);
    fv_vec3 offset = fv_subtract(position, view->eye);
    double distance = -fv_dot(offset, axes.z);
    double height = view->is_orthographic ? HEIGHT : 2 * distance * tan(FOV * M_PI / 360);
    return (fv_vec3){0.5 + fv_dot(offset, axes.x) / (2 * height),
                     0.5 - fv_dot(offset, axes.y) / height, distance};
}

// A quad with this up and front whose picture is not mirrored on screen.
static fv_matrix facing(const model_view *view, fv_vec3 up, fv_vec3 front) {
    double sign = view->is_mirrored == view->is_y_down ? 1 : -1;
    return (fv_matrix){.x = fv_scale(model_cross(up, front), sign), .y = up, .z = front};
}

static fv_vec3 turn(const float quaternion[4], fv_vec3 v) {
    fv_vec3 axis = model_vector(quaternion);
    fv_vec3 inner = fv_add(model_cross(axis, v), fv_scale(v, quaternion[3]));
    return fv_add(v, fv_scale(model_cross(axis, inner), 2));
}

model_vertex model_place(const model_view *view, const fv_material *material,
                         const model_particle *particle, model_vertex own) {
    const fv_sprite *sprite = &particle->sprite;
    fv_vec3 centre = model_vector(sprite->position);
    fv_vec3 to_eye = model_to_eye(view, centre);
    double width = fv_half_to_float(sprite->size[0]);
    fv_vec3 size = {width, fv_half_to_float(sprite->size[1]), width};
    double angle = sprite->rotation * 2 * M_PI / 65536;
    fv_matrix axes = screen_axes(view);

    if (material->type == FV_RENDER_STRETCHED) {
        fv_vec3 across = model_cross(to_eye, model_cross(model_vector(particle->velocity), to_eye));
        axes = fv_length(across) > 0 ? facing(view, model_unit(across), to_eye) : axes;
        axes.z = to_eye;
        size.y += material->stretch * fv_length(across);
        angle = 0;
    } else if (material->type == FV_RENDER_HORIZONTAL) {
        axes = (fv_matrix){.x = {1, 0, 0}, .y = {0, 0, -1}, .z = {0, 1, 0}};
    } else if (material->type == FV_RENDER_VERTICAL) {
        axes = facing(view, (fv_vec3){0, view->is_y_down ? -1 : 1, 0},
                      model_unit((fv_vec3){to_eye.x, 0, to_eye.z}));
    } else if (material->type != FV_RENDER_BILLBOARD) {
        const float *rotation = particle->orientation.rotation;
        axes = (fv_matrix){.x = turn(rotation, (fv_vec3){1, 0, 0}),
                           .y = turn(rotation, (fv_vec3){0, 1, 0}),
                           .z = turn(rotation, (fv_vec3){0, 0, 1})};
        size.z = particle->orientation.depth;
        angle = 0;
    }

    fv_vec3 arm = fv_subtract(own.position, model_vector(material->pivot));
    fv_vec3 local = {arm.x * size.x * cos(angle) - arm.y * size.y * sin(angle),
                     arm.x * size.x * sin(angle) + arm.y * size.y * cos(angle), arm.z * size.z};
    fv_vec3 normal = {own.normal.x / size.x, own.normal.y / size.y, own.normal.z / size.z};
    return (model_vertex){fv_add(centre, fv_matrix_map_point(&axes, local)),
                          model_unit(fv_matrix_map_point(&axes, normal))};
}
