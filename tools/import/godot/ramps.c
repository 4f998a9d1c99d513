#include "ramps.h"

#include <string.h>

#define MAX_POINTS 1000    // Cubic and stepped gradients take four keys to each.
#define NUMBERS_TO_POINT 6 // x, y, two slopes and two modes.
#define CUBIC_PIECES 4

enum {
    RAMP_LINEAR,
    RAMP_CONSTANT,
    RAMP_CUBIC
};

static int count_points(const gd_value *value, int numbers, int numbers_to_point) {
    if (numbers % numbers_to_point != 0) {
        gd_fail(value, FV_ERROR_INVALID,
                "expected %d numbers to each point, and there are %d in all", numbers_to_point,
                numbers);
    } else if (numbers / numbers_to_point > MAX_POINTS) {
        gd_fail(value, FV_ERROR_LIMIT, "it has over %d points", MAX_POINTS);
    } else {
        return numbers / numbers_to_point;
    }
    return 0;
}

fv_curve gd_read_curve(const gd_object *resource, char axis, double fallback) {
    if (gd_is(resource, "CurveTexture CurveXYZTexture")) {
        char key[] = {'c', 'u', 'r', 'v', 'e', gd_is(resource, "CurveTexture") ? 0 : '_', axis, 0};
        resource = gd_resource(resource, key, "skipped");
    }
    if (!gd_is(resource, "Curve")) {
        return (fv_curve){.constant = fallback};
    }
    const gd_value *data = gd_get(resource, "_data");
    int count;
    const double *numbers = gd_numbers(data, &count);
    count = count_points(data, count, NUMBERS_TO_POINT);
    fv_curve_key *keys = builder_allocate(resource->file->project->builder, count, sizeof *keys);
    for (int i = 0; keys && i < count; i++, numbers += NUMBERS_TO_POINT) {
        double time = i > 0 ? fmax(numbers[0], keys[i - 1].time) : numbers[0];
        keys[i] = (fv_curve_key){time, numbers[1], true, numbers[2], numbers[3]};
    }
    return keys && count > 0 ? (fv_curve){.keys = keys, .key_count = count}
                             : (fv_curve){.constant = fallback};
}

static fv_rgba weigh(const fv_gradient_key *const keys[4], const double weights[4]) {
    fv_rgba sum = {0};
    for (int i = 0; i < 4; i++) {
        sum.r += keys[i]->color.r * weights[i];
        sum.g += keys[i]->color.g * weights[i];
        sum.b += keys[i]->color.b * weights[i];
        sum.a += keys[i]->color.a * weights[i];
    }
    return sum;
}

// Catmull-Rom, `q` of the way from stop `i` to the next.
static fv_gradient_key cubic_key(fv_gradient stops, int i, double q) {
    const fv_gradient_key *from = &stops.keys[i];
    const fv_gradient_key *near[4] = {from - (i > 0), from, from + 1,
                                      from + 1 + (i + 2 < stops.key_count)};
    double weights[4] = {q * (q * (2 - q) - 1) / 2, (q * q * (3 * q - 5) + 2) / 2,
                         q * (q * (4 - 3 * q) + 1) / 2, q * q * (q - 1) / 2};
    return (fv_gradient_key){from->time + (from[1].time - from->time) * q, weigh(near, weights)};
}

static fv_gradient straighten(import_builder *builder, fv_gradient stops, int mode) {
    fv_gradient_key *keys = builder_allocate(builder, stops.key_count * CUBIC_PIECES, sizeof *keys);
    int count = 0;
    for (int i = 0; keys && i < stops.key_count; i++) {
        keys[count++] = stops.keys[i];
        bool has_next = i + 1 < stops.key_count;
        if (has_next && mode == RAMP_CONSTANT) {
            keys[count++] = (fv_gradient_key){stops.keys[i + 1].time, stops.keys[i].color};
        }
        for (int piece = 1; has_next && mode == RAMP_CUBIC && piece < CUBIC_PIECES; piece++) {
            keys[count++] = cubic_key(stops, i, (double)piece / CUBIC_PIECES);
        }
    }
    return (fv_gradient){keys, count, stops.blend};
}

// Stops may be saved in any order.
static void insert_stop(fv_gradient_key *keys, int count, fv_gradient_key stop) {
    for (; count > 0 && keys[count - 1].time > stop.time; count--) {
        keys[count] = keys[count - 1];
    }
    keys[count] = stop;
}

static fv_gradient read_stops(const gd_object *resource, double brightest) {
    static const double default_offsets[] = {0, 1};
    static const double default_colors[] = {0, 0, 0, 1, 1, 1, 1, 1};
    static const fv_gradient_blend blends[] = {FV_GRADIENT_SRGB, FV_GRADIENT_LINEAR,
                                               FV_GRADIENT_OKLAB};
    const gd_value *given_offsets = gd_get(resource, "offsets");
    const gd_value *given_colors = gd_get(resource, "colors");
    int offset_count = 2;
    int numbers = 8;
    const double *offsets =
        given_offsets ? gd_numbers(given_offsets, &offset_count) : default_offsets;
    const double *colors = given_colors ? gd_numbers(given_colors, &numbers) : default_colors;
    int count = count_points(given_colors, numbers, 4);
    fv_gradient_key *keys =
        builder_allocate(resource->file->project->builder, count + 1, sizeof *keys);
    if (!keys) {
        return (fv_gradient){0};
    }
    keys[0].color.a = 1;
    for (int i = 0; i < count; i++, colors += 4) {
        fv_rgba color = {fmin(colors[0], brightest), fmin(colors[1], brightest),
                         fmin(colors[2], brightest), colors[3]};
        insert_stop(keys, i, (fv_gradient_key){i < offset_count ? offsets[i] : 0, color});
    }
    unsigned space = gd_integer(resource, "interpolation_color_space", 0);
    return (fv_gradient){keys, count > 0 ? count : 1, blends[space < 3 ? space : 0]};
}

gd_ramp gd_read_ramp(const gd_object *resource) {
    gd_ramp ramp = {.name = resource ? resource->name : NULL};
    double brightest = INFINITY;
    if (gd_is(resource, "GradientTexture GradientTexture1D GradientTexture2D")) {
        brightest = gd_bool(resource, "use_hdr", false) ? INFINITY : 1;
        resource = gd_resource(resource, "gradient", "skipped");
    }
    if (resource && gd_is(resource, "Gradient")) {
        ramp.name = ramp.name ? ramp.name : resource->name;
        ramp.gradient =
            straighten(resource->file->project->builder, read_stops(resource, brightest),
                       gd_integer(resource, "interpolation_mode", RAMP_LINEAR));
    }
    return ramp;
}

fv_rgba gd_ramp_at(gd_ramp ramp, double time) {
    if (ramp.gradient.key_count == 0) {
        return (fv_rgba){1, 1, 1, 1};
    }
    const fv_gradient_key *from = ramp.gradient.keys;
    const fv_gradient_key *last = from + ramp.gradient.key_count - 1;
    if (time <= from->time || time >= last->time) {
        return time <= from->time ? from->color : last->color;
    }
    while (from[1].time < time) {
        from++;
    }
    double along = (time - from->time) / (from[1].time - from->time);
    return weigh((const fv_gradient_key *[]){from, from + 1, from, from},
                 (double[]){1 - along, along, 0, 0});
}

fv_rgba gd_multiply(fv_rgba a, fv_rgba b) {
    return (fv_rgba){a.r * b.r, a.g * b.g, a.b * b.b, a.a * b.a};
}
