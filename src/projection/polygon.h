// Convex pieces of a triangle in box space, and cutting them by a plane.
#ifndef FV_PROJECTION_POLYGON_H
#define FV_PROJECTION_POLYGON_H

#include "base/simd/quad.h"

/// A point this near to a plane counts as on it, so rounding makes no slivers.
#define FV_ON_PLANE 1e-6f

#define FV_MAX_POLYGON_POINTS 16

typedef struct fv_polygon_point {
    quad position;
    quad shares; ///< Of the triangle's corners. On an edge, one is exactly 0.
} fv_polygon_point;

typedef struct fv_polygon {
    int count;
    fv_polygon_point points[FV_MAX_POLYGON_POINTS];
} fv_polygon;

/// Quicker than assigning, which would copy the unused points too.
static inline void fv_copy_polygon(fv_polygon *to, const fv_polygon *from) {
    to->count = from->count;
    for (int i = 0; i < 3; i++) {
        to->points[i] = from->points[i];
    }
    for (int i = 3; i < from->count; i++) {
        to->points[i] = from->points[i];
    }
}

/// The normal in three lanes, and the height of the origin above the plane in the last.
typedef quad fv_plane;

FV_QUAD float fv_height_above(fv_plane plane, quad position) {
    return q_dot(plane, position) + q_lane(plane, 3);
}

/// The same bits whichever end comes first, so the triangles on both sides of an edge agree.
FV_QUAD fv_polygon_point fv_crossing(const fv_polygon_point *a, float height_a,
                                     const fv_polygon_point *b, float height_b) {
    float of_a = height_b / (height_b - height_a);
    float of_b = height_a / (height_a - height_b);
    return (fv_polygon_point){q_add_scaled(q_scale(a->position, of_a), b->position, of_b),
                              q_add_scaled(q_scale(a->shares, of_a), b->shares, of_b)};
}

/// Keeps what is on or above the plane. Nothing is left if that is fewer than three points.
static inline void fv_clip_polygon(const fv_polygon *polygon, fv_plane plane, fv_polygon *kept) {
    const fv_polygon_point *from = &polygon->points[polygon->count - 1];
    float from_height = fv_height_above(plane, from->position);
    int count = 0;
    for (int i = 0; i < polygon->count && count + 2 <= FV_MAX_POLYGON_POINTS; i++) {
        const fv_polygon_point *to = &polygon->points[i];
        float height = fv_height_above(plane, to->position);
        float higher = height > from_height ? height : from_height;
        float lower = height < from_height ? height : from_height;
        if ((higher > FV_ON_PLANE) & (lower < -FV_ON_PLANE)) {
            kept->points[count++] = fv_crossing(from, from_height, to, height);
        }
        kept->points[count] = *to;
        count += height >= -FV_ON_PLANE;
        from = to;
        from_height = height;
    }
    kept->count = count < 3 ? 0 : count;
}

#endif
