// Most of how a particle looks is constant, or straight over its life. Such values need no column
// of their own: they are carried as lines, and worked out where they are used.
#ifndef FV_KERNELS_CPU_LINE_H
#define FV_KERNELS_CPU_LINE_H

#include "kernels/cpu/values.h"

/// The values `base` + `slope` * `input`. Each line has a column for its room: where these
/// functions put it if it cannot stay straight.
typedef struct line {
    const vfloat *input;
    float slope;
    float base;
} line;

FV_KERNEL vfloat line_at(line values, int i) {
    return values.base + values.slope * values.input[i];
}

FV_KERNEL float line_lane(line values, int particle) {
    return values.base + values.slope * ((const float *)values.input)[particle];
}

FV_KERNEL line line_of_column(const vfloat *values) {
    return (line){values, 1, 0};
}

FV_KERNEL line level_line(const tile *t, float value) {
    return (line){t->time, 0, value};
}

FV_KERNEL line scale_line(line values, float factor) {
    return (line){values.input, values.slope * factor, values.base * factor};
}

FV_KERNEL bool is_straight_over_time(const fv_spline *spline) {
    return spline->is_whole && !spline->is_cubic;
}

FV_KERNEL line line_of_spline(const tile *t, const fv_spline *spline, int channel) {
    const float *terms = spline->rows + FV_SPLINE_TERMS + (size_t)channel * 4;
    return (line){t->time, terms[1], terms[0]};
}

FV_KERNEL line line_of_number(const tile *t, const fv_number_op *op, vfloat *room) {
    if (op->mode == FV_NUMBER_CONSTANT && !op->needs_clamp) {
        return level_line(t, op->min);
    }
    if (op->mode == FV_NUMBER_CURVE && !op->needs_clamp && op->input == FV_INPUT_TIME &&
        is_straight_over_time(op->min_curve)) {
        return line_of_spline(t, op->min_curve, 0);
    }
    evaluate_any(t, op, room);
    return line_of_column(room);
}

FV_KERNEL line line_of_start_value(const tile *t, int value, vfloat *room) {
    if (fv_is_stored(t->run->layout, value)) {
        return line_of_column(stored_stream(t, t->run->layout, value));
    }
    return value < FV_START_NUMBER_COUNT ? line_of_number(t, &t->run->emitter->start[value], room)
                                         : level_line(t, usual_start_value(t->run, value));
}

/// Makes a line of each channel.
FV_KERNEL void lines_of_color(const tile *t, const fv_color_op *op, const fv_number_op *numbers,
                              line rgba[4], column rooms[4]) {
    const fv_spline *ramp = ramp_of(t, &op->ends[0]);
    bool is_plain = !op->is_range && !op->is_scaled;
    if (is_plain && !ramp) {
        for (int channel = 0; channel < 4; channel++) {
            rgba[channel] = level_line(t, op->ends[0].constant[channel]);
        }
    } else if (is_plain && numbers[FV_COLOR_AT_MIN].mode == FV_NUMBER_INPUT &&
               numbers[FV_COLOR_AT_MIN].input == FV_INPUT_TIME && is_straight_over_time(ramp)) {
        for (int channel = 0; channel < 4; channel++) {
            rgba[channel] = line_of_spline(t, ramp, channel);
        }
    } else {
        bool has_alpha = evaluate_color(t, op, numbers, rooms);
        for (int channel = 0; channel < 3; channel++) {
            rgba[channel] = line_of_column(rooms[channel]);
        }
        rgba[3] = has_alpha ? line_of_column(rooms[3]) : level_line(t, 1);
    }
}

static void multiply_into(const tile *t, line a, line b, vfloat *out) {
    for (int i = 0; i < t->vectors; i++) {
        out[i] = line_at(a, i) * line_at(b, i);
    }
}

/// Where to put what `values` will be multiplied by. A level line hands its own room on.
FV_KERNEL vfloat *room_for_factor(line values, vfloat *room, vfloat *spare) {
    return values.slope == 0 ? room : spare;
}

/// If `values` is level, the result reads the input of `factors`.
FV_KERNEL line multiply_lines(const tile *t, line values, line factors, vfloat *room) {
    if (factors.slope == 0) {
        return scale_line(values, factors.base);
    }
    if (values.slope == 0) {
        return scale_line(factors, values.base);
    }
    multiply_into(t, values, factors, room);
    return line_of_column(room);
}

FV_KERNEL line times_number(const tile *t, line values, const fv_number_op *op, vfloat *room) {
    column spare;
    line factors = line_of_number(t, op, room_for_factor(values, room, spare));
    return multiply_lines(t, values, factors, room);
}

FV_KERNEL line times_start_value(const tile *t, line values, int value, vfloat *room) {
    column spare;
    line factors = line_of_start_value(t, value, room_for_factor(values, room, spare));
    return multiply_lines(t, values, factors, room);
}

/// `terms` need not outlast the call.
FV_KERNEL line add_lines(const tile *t, line values, line terms, vfloat *room) {
    if (terms.slope == 0) {
        return (line){values.input, values.slope, values.base + terms.base};
    }
    for (int i = 0; i < t->vectors; i++) {
        room[i] = line_at(values, i) + line_at(terms, i);
    }
    return line_of_column(room);
}

/// Writes a line out in its room, for a caller that will change it there.
static vfloat *settle(const tile *t, line *values, vfloat *room) {
    line before = *values;
    for (int i = 0; i < t->vectors; i++) {
        room[i] = line_at(before, i);
    }
    *values = line_of_column(room);
    return room;
}

/// Multiplies each channel by one of `factors`, which need not outlast the call.
FV_KERNEL void multiply_colors(const tile *t, const line factors[4], line rgba[4],
                               column rooms[4]) {
    for (int channel = 0; channel < 4; channel++) {
        if (factors[channel].slope == 0) {
            rgba[channel] = scale_line(rgba[channel], factors[channel].base);
        } else {
            multiply_into(t, rgba[channel], factors[channel], rooms[channel]);
            rgba[channel] = line_of_column(rooms[channel]);
        }
    }
}

#endif
