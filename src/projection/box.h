// A projection's box: checking it, and its place in the root's frame.
#ifndef FV_PROJECTION_BOX_H
#define FV_PROJECTION_BOX_H

#include <favilla/projection.h>

/// The check that fv_cutter_project makes, for a caller that projects later.
bool fv_projection_check(const fv_projection *projection, fv_error *error);

/// Unit axes at the box's centre: x is right, y is up and z points back at the projector.
/// Only for a projection that passed the check.
fv_matrix fv_projection_frame(const fv_projection *projection);

/// A box along the root's axes around the projection's.
fv_bounds fv_projection_bounds(const fv_projection *projection);

#endif
