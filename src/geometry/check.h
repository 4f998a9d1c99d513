// Checks that a caller can make now on what it will pass later.
#ifndef FV_GEOMETRY_CHECK_H
#define FV_GEOMETRY_CHECK_H

#include <favilla/geometry.h>

/// Whether the pose has enough bones and morph weights for the geometry, and sane numbers.
bool fv_mesh_pose_check(const fv_mesh_pose *pose, const fv_geometry *geometry, fv_error *error);

/// At unit length, however short it was. Zero stays zero.
fv_vec3 fv_direction_of(fv_vec3 vector);

bool fv_ray_check(const fv_ray *ray, fv_error *error);

#endif
