// Curves, gradients and palettes as the tables that the kernels read.
#ifndef FV_EFFECT_SPLINE_H
#define FV_EFFECT_SPLINE_H

#include "base/memory.h"

#include <favilla/value.h>

/// A table of `size` floats for each row below, one after another, with an entry per segment.
/// Segment i is used where t is greater than its start, up to and with the next one's start.
enum {
    FV_SPLINE_STARTS,
    FV_SPLINE_SCALES, ///< 1 / width.
    FV_SPLINE_TERMS,  ///< Then four rows per channel: the factors of 1, u, u^2 and u^3.
};

/// Floats after a table, so that a whole vector can be read from the start of any row.
#define FV_TABLE_PADDING 32

typedef struct fv_spline {
    const float *rows; ///< A whole vector can be read from the start of any row.
    int size;          ///< A power of two. Unused segments start at infinity.
    bool is_cubic;     ///< False if every segment is straight.
    bool is_whole;     ///< It is one segment from 0 to 1, so a t in that range is u.
    bool is_opaque;    ///< Of a gradient: alpha is 1 throughout.
    double lowest;     ///< Bounds on the first channel.
    double highest;
} fv_spline;

/// One channel. A curve with no keys gives its constant. NULL if memory runs out.
const fv_spline *fv_spline_from_curve(fv_arena *arena, const fv_curve *curve);

/// Four channels, in linear light whatever space the gradient blends in.
const fv_spline *fv_spline_from_gradient(fv_arena *arena, const fv_gradient *gradient);

#endif
