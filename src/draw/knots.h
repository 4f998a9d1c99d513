// Turns one strand's particles into the points that are drawn: draws its tail in, smooths it, and
// measures it for its texture.
#ifndef FV_DRAW_KNOTS_H
#define FV_DRAW_KNOTS_H

#include "particles/pool.h"

/// What the strands of one ribbon share.
typedef struct fv_knot_style {
    fv_ribbon_facing facing;
    int smooth;
    float unit;         ///< The effect's, in the root's.
    float blade;        ///< How far from the path a blade reaches; otherwise 0.
    float longest_tuck; ///< These two bound the end of a life in which the tail is drawn in.
    float tuck_share;
    fv_ribbon_uv uv;
    float repeat;
    float scrolled; ///< Pictures, less the whole ones.
} fv_knot_style;

fv_knot_style fv_knot_style_for(const fv_pool *pool, const fv_pool_context *context);

static inline float fv_knot_distance(const fv_knot *a, const fv_knot *b) {
    float x = a->position[0] - b->position[0];
    float y = a->position[1] - b->position[1];
    float z = a->position[2] - b->position[2];
    return sqrtf(x * x + y * y + z * z);
}

/// `line` runs from the oldest, and `out` has room for `smooth` + 1 knots for each of it. With
/// no smoothing they must be the same. Returns how many were written: none, or at least two.
int fv_lay_strand(const fv_knot_style *style, const fv_knot *line, int count, fv_knot *out);

#endif
