// A box along the axes, in floats.
#ifndef FV_GEOMETRY_FLOAT_BOX_H
#define FV_GEOMETRY_FLOAT_BOX_H

#include "base/simd/quad.h"

typedef struct fv_box {
    quad min, max;
} fv_box;

static inline fv_box fv_empty_box(void) {
    return (fv_box){q_splat(INFINITY), q_splat(-INFINITY)};
}

static inline fv_box fv_box_with(fv_box box, quad point) {
    return (fv_box){q_min(box.min, point), q_max(box.max, point)};
}

static inline fv_box fv_box_union(fv_box a, fv_box b) {
    return (fv_box){q_min(a.min, b.min), q_max(a.max, b.max)};
}

static inline bool fv_boxes_overlap(fv_box a, fv_box b) {
    return ((q_less_bits(a.max, b.min) | q_less_bits(b.max, a.min)) & 7U) == 0;
}

#endif
