// Numbers and colours as the kernels evaluate them.
#ifndef FV_EFFECT_VALUE_OPS_H
#define FV_EFFECT_VALUE_OPS_H

#include "base/real.h"
#include "effect/spline.h"

#include <stdbool.h>
#include <stdint.h>

typedef enum fv_number_mode {
    FV_NUMBER_CONSTANT,
    FV_NUMBER_RANGE,
    FV_NUMBER_CURVE,
    FV_NUMBER_CURVES,
    FV_NUMBER_INPUT, ///< The input itself: where a ramp with no "at" is read.
} fv_number_mode;

/// What a curve reads. Values from 0 up are parameters.
enum {
    FV_INPUT_TIME = -1,
    FV_INPUT_SPEED = -2
};

enum {
    FV_NO_PARAMETER = -1,
    FV_NO_PALETTE = -1
};

typedef struct fv_number_op {
    fv_number_mode mode;
    float min; ///< The constant, or one end of the range.
    float max;
    uint32_t purpose; ///< Tells its random numbers from those of every other field.
    int times;        ///< A parameter, or FV_NO_PARAMETER.
    bool needs_clamp; ///< A parameter or an overshoot could take it out of its field's range.
    int input;
    const fv_spline *min_curve;
    const fv_spline *max_curve;
    float floor; ///< The field's range.
    float ceiling;
    double lowest; ///< Bounds on its values, before `times`.
    double highest;
} fv_number_op;

/// One end of a colour range: a palette, or else a gradient, or else the constant.
typedef struct fv_color_end {
    int palette; ///< A slot, or FV_NO_PALETTE.
    const fv_spline *gradient;
    float constant[4];
} fv_color_end;

/// The numbers that a colour is looked up from.
enum {
    FV_COLOR_AT_MIN,
    FV_COLOR_AT_MAX,
    FV_COLOR_SCALE,
    FV_COLOR_NUMBER_COUNT
};

typedef struct fv_color_op {
    bool is_white; ///< Multiplying by it changes nothing.
    bool is_range;
    bool per_channel;
    bool is_scaled;
    uint32_t purpose;
    fv_color_end ends[2];
} fv_color_op;

/// Whether the number is this constant for every particle.
static inline bool fv_number_is(const fv_number_op *op, float value) {
    return op->mode == FV_NUMBER_CONSTANT && op->min == value && op->times == FV_NO_PARAMETER;
}

/// Whether the number depends on nothing but a particle's id.
static inline bool fv_number_is_pure(const fv_number_op *op) {
    return op->mode <= FV_NUMBER_RANGE && op->times == FV_NO_PARAMETER;
}

static inline bool fv_number_reads(const fv_number_op *op, int input) {
    return op->mode >= FV_NUMBER_CURVE && op->input == input;
}

/// What the number is multiplied by.
static inline double fv_number_factor(const fv_number_op *op, const double *parameters) {
    return op->times == FV_NO_PARAMETER ? 1 : parameters[op->times];
}

/// A bound on how far from zero a number gets.
static inline double fv_number_largest(const fv_number_op *op, const double *parameters) {
    double factor = fv_number_factor(op, parameters);
    return fv_min(fv_max(op->highest, -op->lowest) * fv_max(factor, -factor), op->ceiling);
}

/// The same, for the largest of three.
double fv_largest_axis(const fv_number_op axes[3], const double *parameters);

#endif
