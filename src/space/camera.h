// What draw lists, viewers and shaders ask of a camera.
#ifndef FV_SPACE_CAMERA_H
#define FV_SPACE_CAMERA_H

#include "kernels/kernels.h"

#include <favilla/camera.h>

/// A point is in view if, for each plane, dot(normal, point - origin) + offset is not negative.
typedef struct fv_frustum {
    fv_vec3 origin;
    struct {
        fv_vec3 normal;
        double offset;
    } planes[6];
} fv_frustum;

bool fv_camera_check(const fv_camera *camera, fv_error *error);

/// One number of projection * view.
double fv_camera_clip_entry(const fv_camera *camera, int row, int column);

fv_frustum fv_camera_frustum(const fv_camera *camera);

/// It can be true for a box that is just out of view, but never false for one that is in it.
bool fv_frustum_sees(const fv_frustum *frustum, fv_bounds bounds);

/// How far in front of the camera a point of the root's frame is.
double fv_camera_depth(const fv_camera *camera, fv_vec3 point);

/// The view's height at a point is dot(slope, point - origin) + offset.
typedef struct fv_view_height {
    fv_vec3 slope;
    double offset;
} fv_view_height;

fv_view_height fv_camera_height(const fv_camera *camera);

/// Bounds of the emitter's particles, grown by what its least size on screen may add to them.
fv_bounds fv_bounds_as_seen(const fv_camera *camera, const fv_compiled_emitter *emitter,
                            fv_bounds bounds);

fv_viewpoint fv_camera_viewpoint(const fv_camera *camera);

#endif
