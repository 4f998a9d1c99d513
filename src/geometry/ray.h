// Ray casts for callers that have checked their rays and their pose.
#ifndef FV_GEOMETRY_RAY_H
#define FV_GEOMETRY_RAY_H

#include <favilla/geometry.h>

/// Rays go through an index together, up to this many.
#define FV_RAY_PACKET 128

/// As fv_geometry_cast_rays for one packet, on a geometry that is prepared. Distances are in
/// lengths of each ray's direction. Of a miss, only `found` is written.
void fv_cast_packet(const fv_geometry *geometry, const fv_mesh_pose *pose, const fv_ray *rays,
                    int count, fv_ray_hit *hits);

#endif
