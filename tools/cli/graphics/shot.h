// What follows from a scene's camera: its axes, its reach and its matrices.
#ifndef FAVILLA_CLI_GRAPHICS_SHOT_H
#define FAVILLA_CLI_GRAPHICS_SHOT_H

#include "scene.h"

#define RADIANS_PER_DEGREE 0.017453292519943295

/// From the eye to the target.
double shot_distance(const scene_camera *shot);

/// How tall the view is at the target.
double shot_height(const scene_camera *shot);

/// A camera with a view and no projection, which culls nothing. Draw data is measured from the
/// eye, so that the target gives only a direction.
fv_camera shot_aim(const scene_camera *shot);

/// Clips nothing in the two boxes that is in front of the eye, unless there are solids and it
/// almost touches the eye. `aspect` is width over height.
fv_camera shot_camera(const scene_camera *shot, double aspect, fv_bounds particles,
                      fv_bounds solids);

/// How far a box goes from `origin`, as a dot product with `direction`.
double box_reach(fv_bounds box, fv_vec3 origin, fv_vec3 direction);

/// The camera's turn, with no position: x is right, y is up and z points back from the target to
/// the eye.
fv_matrix shot_axes(const scene_camera *shot);

#endif
