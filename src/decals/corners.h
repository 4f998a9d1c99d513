// What a vertex shader needs to keep a decal exactly on a skinned surface.
#ifndef FV_DECALS_CORNERS_H
#define FV_DECALS_CORNERS_H

#include <favilla/decal_list.h>

/// Writes one for each vertex. The decal was cut from this geometry, which has bones, and the pose
/// has been checked. Only its morph weights matter.
void fv_find_corners(const fv_decal_mesh *decal, const fv_geometry *geometry,
                     const fv_mesh_pose *pose, fv_decal_corners *corners);

#endif
