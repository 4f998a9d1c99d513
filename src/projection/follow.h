// Carrying a decal's vertex to another shape of its triangle.
#ifndef FV_PROJECTION_FOLLOW_H
#define FV_PROJECTION_FOLLOW_H

#include "geometry/poser.h"

#include <favilla/projection.h>

/// Moves a vertex that was cut from a morphed shape, and its source, to the bind shape.
void fv_move_to_bind_shape(const fv_surface *surface, fv_decal_vertex *vertex,
                           fv_decal_source *source);

/// Writes a normal and a tangent at unit length and right angles, whatever they are given.
static inline void fv_set_directions(fv_decal_vertex *vertex, quad normal, quad tangent) {
    normal = q_normalize_or(normal, q_make(0, 0, 1, 0));
    tangent = q_add_scaled(tangent, normal, -q_dot(tangent, normal));
    if (!(q_dot(tangent, tangent) > 1e-12f)) {
        bool is_along_x = fabsf(q_lane(normal, 0)) > 0.5f;
        tangent = q_cross(q_make(!is_along_x, is_along_x, 0, 0), normal);
    }
    q_store3(vertex->normal, normal);
    q_store3(vertex->tangent, q_normalize_or(tangent, q_make(1, 0, 0, 0)));
}

#endif
