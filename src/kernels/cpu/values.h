// Evaluates numbers and colours over a tile.
#ifndef FV_KERNELS_CPU_VALUES_H
#define FV_KERNELS_CPU_VALUES_H

#include "kernels/cpu/tile.h"

FV_KERNEL void run_spline_shaped(const tile *t, vtable table, bool is_cubic, int channels,
                                 const vfloat *input, column *restrict out) {
    int vectors = t->vectors;
    for (int i = 0; i < vectors; i++) {
        vspot spot = v_spline_find(table, input[i]);
        for (int channel = 0; channel < channels; channel++) {
            out[channel][i] = v_spline_value(table, is_cubic, spot, channel);
        }
    }
}

FV_KERNEL void run_spline_sized(const tile *t, const fv_spline *spline, int size, int channels,
                                const vfloat *input, column *out) {
    vtable table = {spline->rows, size};
    if (spline->is_cubic) {
        run_spline_shaped(t, table, true, channels, input, out);
    } else {
        run_spline_shaped(t, table, false, channels, input, out);
    }
}

// A size that the compiler knows unrolls the search and keeps the tables in registers.
FV_KERNEL void run_spline(const tile *t, const fv_spline *spline, int channels, const vfloat *input,
                          column *out) {
    switch (spline->size) {
    case 1:
        run_spline_sized(t, spline, 1, channels, input, out);
        break;
    case 2:
        run_spline_sized(t, spline, 2, channels, input, out);
        break;
    case 4:
        run_spline_sized(t, spline, 4, channels, input, out);
        break;
    case 8:
        run_spline_sized(t, spline, 8, channels, input, out);
        break;
    case 16:
        run_spline_sized(t, spline, 16, channels, input, out);
        break;
    default:
        run_spline_sized(t, spline, spline->size, channels, input, out);
        break;
    }
}

static void run_curve(const tile *t, const fv_spline *spline, const vfloat *input, vfloat *out) {
    run_spline(t, spline, 1, input, (column *)out);
}

// Returns whether it wrote alpha, which is otherwise 1.
static bool run_gradient(const tile *t, const fv_spline *spline, const vfloat *input,
                         column rgba[4]) {
    if (spline->is_opaque) {
        run_spline(t, spline, 3, input, rgba);
    } else {
        run_spline(t, spline, 4, input, rgba);
    }
    return !spline->is_opaque;
}

/// Moves each value in some columns the same random share of the way to its `max`.
FV_KERNEL void pick_between(const tile *t, uint32_t purpose, int count, column *max,
                            column *values) {
    const vfloat *ids = stream(t, FV_ID);
    uint salt = t->run->seed + purpose;
    for (int i = 0; i < t->vectors; i++) {
        vfloat pick = v_random(v_bits(ids[i]), salt);
        for (int n = 0; n < count; n++) {
            values[n][i] = v_lerp(values[n][i], max[n][i], pick);
        }
    }
}

FV_KERNEL const vfloat *input_of(const tile *t, const fv_number_op *op, vfloat *spare) {
    if (op->input == FV_INPUT_TIME) {
        return t->time;
    }
    if (op->input == FV_INPUT_SPEED) {
        return t->speed;
    }
    fill(t, (float)t->run->parameters[op->input], spare);
    return spare;
}

static void pick_between_curves(const tile *t, const fv_number_op *op, const vfloat *input,
                                vfloat *values) {
    column max;
    run_curve(t, op->max_curve, input, max);
    pick_between(t, op->purpose, 1, &max, (column *)values);
}

static void evaluate_curves(const tile *t, const fv_number_op *op, vfloat *out) {
    column spare;
    const vfloat *input = input_of(t, op, spare);
    if (op->mode == FV_NUMBER_INPUT) {
        copy(t, input, out);
        return;
    }
    run_curve(t, op->min_curve, input, out);
    if (op->mode == FV_NUMBER_CURVES) {
        pick_between_curves(t, op, input, out);
    }
}

static void evaluate_range(const tile *t, const fv_number_op *op, vfloat *restrict out) {
    const vfloat *ids = stream(t, FV_ID);
    uint salt = t->run->seed + op->purpose;
    float min = op->min;
    float span = op->max - op->min;
    for (int i = 0; i < t->vectors; i++) {
        out[i] = min + v_random_up_to(v_bits(ids[i]), salt, span);
    }
}

static void scale_and_clamp(const tile *t, const fv_number_op *op, vfloat *restrict values) {
    float factor = (float)fv_number_factor(op, t->run->parameters);
    for (int i = 0; i < t->vectors; i++) {
        values[i] = v_clamp(values[i] * factor, op->floor, op->ceiling);
    }
}

FV_KERNEL void evaluate(const tile *t, const fv_number_op *op, vfloat *out) {
    if (op->mode == FV_NUMBER_CONSTANT) {
        fill(t, op->min, out);
    } else if (op->mode == FV_NUMBER_RANGE) {
        evaluate_range(t, op, out);
    } else {
        evaluate_curves(t, op, out);
    }
    if (op->needs_clamp) {
        scale_and_clamp(t, op, out);
    }
}

/// The same, for callers that have dealt with constants, and so gain nothing from inlining it.
static void evaluate_any(const tile *t, const fv_number_op *op, vfloat *out) {
    evaluate(t, op, out);
}

/// The number's values: in `spare`, unless the tile has them already.
FV_KERNEL const vfloat *values_of(const tile *t, const fv_number_op *op, vfloat *spare) {
    if (op->mode == FV_NUMBER_INPUT) {
        return input_of(t, op, spare);
    }
    evaluate(t, op, spare);
    return spare;
}

FV_KERNEL void multiply_by_number(const tile *t, const fv_number_op *op, vfloat *values) {
    if (!fv_number_is(op, 1)) {
        column factors;
        evaluate(t, op, factors);
        multiply(t, factors, values);
    }
}

/// What a start value that is not a number of the emitter's is, for a particle that has none.
FV_KERNEL float usual_start_value(const fv_run *run, int value) {
    if (value == FV_START_SCALE) {
        return run->start_scale;
    }
    if (value < FV_START_TURN) {
        return COLOR_NOT_FIXED;
    }
    if (value < FV_START_WRITTEN) {
        return value == FV_START_TURN + 3 ? 1 : 0;
    }
    return FV_NO_VALUE;
}

/// A start value: its stream if it is stored, or else worked out again in `spare`.
FV_KERNEL const vfloat *start_values(const tile *t, int value, vfloat *spare) {
    const fv_layout *layout = t->run->layout;
    if (fv_is_stored(layout, value)) {
        return stored_stream(t, layout, value);
    }
    if (value < FV_START_NUMBER_COUNT) {
        evaluate(t, &t->run->emitter->start[value], spare);
    } else {
        fill(t, usual_start_value(t->run, value), spare);
    }
    return spare;
}

/// Age over lifetime, from 0 to 1.
FV_KERNEL void find_life_fractions(const tile *t, const vfloat *ages, const vfloat *lifetimes,
                                   vfloat *fractions) {
    for (int i = 0; i < t->vectors; i++) {
        fractions[i] = v_min(ages[i] / lifetimes[i], v_splat(1.0f));
    }
}

// One of a colour's numbers. The start colour has none here, as its own are start values.
static const vfloat *color_number(const tile *t, const fv_number_op *numbers, int number,
                                  vfloat *spare) {
    return numbers ? values_of(t, &numbers[number], spare)
                   : start_values(t, FV_START_COLOR + number, spare);
}

/// NULL for a constant.
FV_KERNEL const fv_spline *ramp_of(const tile *t, const fv_color_end *end) {
    return end->palette == FV_NO_PALETTE ? end->gradient : t->run->palettes[end->palette];
}

// Returns whether it wrote alpha, which is otherwise 1.
static bool evaluate_color_end(const tile *t, const fv_color_op *op, const fv_number_op *numbers,
                               int which, column rgba[4]) {
    const fv_color_end *end = &op->ends[which];
    const fv_spline *ramp = ramp_of(t, end);
    if (ramp) {
        column spare;
        return run_gradient(t, ramp, color_number(t, numbers, FV_COLOR_AT_MIN + which, spare),
                            rgba);
    }
    bool has_alpha = end->constant[3] != 1;
    for (int channel = 0; channel < (has_alpha ? 4 : 3); channel++) {
        fill(t, end->constant[channel], rgba[channel]);
    }
    return has_alpha;
}

FV_KERNEL void complete_alpha(const tile *t, bool has_alpha, column rgba[4]) {
    if (!has_alpha) {
        fill(t, 1, rgba[3]);
    }
}

static void pick_channel(const tile *t, uint32_t purpose, uint channel, const vfloat *max,
                         vfloat *values) {
    const vfloat *ids = stream(t, FV_ID);
    uint salt = t->run->seed + purpose;
    for (int i = 0; i < t->vectors; i++) {
        values[i] =
            v_pick_channel(values[i], max[i], v_random_nth(v_bits(ids[i]), salt, channel + 1));
    }
}

static void pick_color(const tile *t, const fv_color_op *op, const fv_number_op *numbers,
                       column rgba[4]) {
    column max[4];
    complete_alpha(t, evaluate_color_end(t, op, numbers, 1, max), max);
    if (!op->per_channel) {
        pick_between(t, op->purpose, 4, max, rgba);
        return;
    }
    for (uint channel = 0; channel < 3; channel++) {
        pick_channel(t, op->purpose, channel, max[channel], rgba[channel]);
    }
    pick_between(t, op->purpose, 1, &max[3], &rgba[3]);
}

/// `numbers` is NULL for the start colour. A channel can come out a little below zero.
/// Returns whether it wrote alpha, which is otherwise 1.
FV_KERNEL bool evaluate_color(const tile *t, const fv_color_op *op, const fv_number_op *numbers,
                              column rgba[4]) {
    bool has_alpha = evaluate_color_end(t, op, numbers, 0, rgba);
    if (op->is_range) {
        complete_alpha(t, has_alpha, rgba);
        pick_color(t, op, numbers, rgba);
    }
    if (op->is_scaled) {
        column spare;
        const vfloat *factors = color_number(t, numbers, FV_COLOR_SCALE, spare);
        for (int channel = 0; channel < 3; channel++) {
            multiply(t, factors, rgba[channel]);
        }
    }
    return has_alpha || op->is_range;
}

/// The start colour that each particle was born with. No channel is negative.
static void evaluate_start_color(const tile *t, column rgba[4]) {
    complete_alpha(t, evaluate_color(t, &t->run->emitter->start_color, NULL, rgba), rgba);
    vfloat zero = v_splat(0.0f);
    for (int channel = 0; channel < 4; channel++) {
        vfloat *values = rgba[channel];
        for (int i = 0; i < t->vectors; i++) {
            values[i] = v_max(values[i], zero);
        }
        if (fv_is_stored(t->run->layout, FV_START_RGBA)) {
            const vfloat *fixed = stored_stream(t, t->run->layout, FV_START_RGBA + channel);
            for (int i = 0; i < t->vectors; i++) {
                values[i] = v_select(v_less(fixed[i], zero), values[i], fixed[i]);
            }
        }
    }
}

static float sample(const fv_run *run, const fv_number_op *op, uint32_t id, float time) {
    vfloat streams[FV_BASE_STREAMS];
    streams[FV_ID] = v_from_bits(v_splat_uint(id));
    vfloat times = v_splat(time);
    tile one = {run, (float *)streams, FV_LANES, 1, 1, &times, NULL};
    column values;
    evaluate(&one, op, values);
    return lowest_lane(values[0]);
}

#endif
