// Stamping decals with the pointer.
#ifndef FAVILLA_CLI_GRAPHICS_STAMP_H
#define FAVILLA_CLI_GRAPHICS_STAMP_H

#include "scene.h"

/// Stamps a decal on the model under a point of the view, if there is one, and prints the timeline
/// entry that would do the same. `right` and `up` are from the view's middle, in heights of it.
/// `kind` is as in scene_stamp.
bool stamp_at(scene *stage, const scene_camera *shot, double right, double up, int kind,
              fv_error *error);

#endif
