#include "shot.h"

#define NEAREST 1e-12
#define FARTHEST 1e30

// With the eye among the solids, the near plane is at the lesser of these.
#define NEAR_SHARE_OF_REACH 0.001   // Of the way to the furthest model.
#define NEAR_SHARE_OF_DISTANCE 0.02 // Of the way to the target.

double shot_distance(const scene_camera *shot) {
    return fv_length(fv_subtract(shot->position, shot->target));
}

double shot_height(const scene_camera *shot) {
    if (shot->is_orthographic) {
        return shot->height;
    }
    return 2 * shot_distance(shot) * tan(shot->fov / 2 * RADIANS_PER_DEGREE);
}

fv_camera shot_aim(const scene_camera *shot) {
    fv_camera camera = fv_default_camera();
    camera.origin = shot->position;
    fv_camera_look_at(&camera, shot->position, shot->target, (fv_vec3){0, 1, 0});
    return camera;
}

/// Nothing in the box is further than this from the eye.
static double reach_of(const scene_camera *shot, fv_bounds bounds) {
    if (fv_bounds_is_empty(bounds)) {
        return 0;
    }
    return fv_length(fv_subtract(bounds.min, shot->position)) +
           fv_length(fv_subtract(bounds.max, bounds.min));
}

/// How far in front of the eye the nearest corner of the box is.
static double least_depth(const scene_camera *shot, fv_bounds bounds) {
    return -box_reach(bounds, shot->position, shot_axes(shot).z);
}

// Only solids write depth. Without them the plane need only stay out of the way. With them it
// goes as far out as it can, since the precision of depth depends on it.
static double near_plane_for(const scene_camera *shot, fv_bounds bounds, fv_bounds solids) {
    if (fv_bounds_is_empty(solids)) {
        return NEAREST;
    }
    double closest = fmin(NEAR_SHARE_OF_REACH * reach_of(shot, solids),
                          NEAR_SHARE_OF_DISTANCE * shot_distance(shot));
    return fmax(fmax(least_depth(shot, bounds) / 2, closest), NEAREST);
}

fv_camera shot_camera(const scene_camera *shot, double aspect, fv_bounds particles,
                      fv_bounds solids) {
    fv_camera camera = shot_aim(shot);
    fv_bounds bounds = fv_bounds_union(particles, solids);
    if (shot->is_orthographic) {
        // With no far plane, floats could not tell what is behind the eye from what is before it.
        double far_plane = fmin(2 * reach_of(shot, bounds) + shot->height, FARTHEST);
        fv_camera_orthographic(&camera, shot->height, aspect, 0, far_plane);
    } else {
        double near_plane = near_plane_for(shot, bounds, solids);
        fv_camera_perspective(&camera, shot->fov, aspect, near_plane, INFINITY);
    }
    return camera;
}

double box_reach(fv_bounds box, fv_vec3 origin, fv_vec3 direction) {
    fv_vec3 corner = {direction.x > 0 ? box.max.x : box.min.x,
                      direction.y > 0 ? box.max.y : box.min.y,
                      direction.z > 0 ? box.max.z : box.min.z};
    return fv_dot(fv_subtract(corner, origin), direction);
}

fv_matrix shot_axes(const scene_camera *shot) {
    fv_camera camera = shot_aim(shot);
    const float *view = camera.view;
    return (fv_matrix){
        .x = {view[0], view[4], view[8]},
        .y = {view[1], view[5], view[9]},
        .z = {view[2], view[6], view[10]},
    };
}
