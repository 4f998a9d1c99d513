#include "colors.h"
#include "conversion.h"

#include <math.h>

#define ALPHA 3

void note_shared_pick(conversion *job, const char *setting) {
    builder_note(job->builder,
                 "%s: start and finish share one random pick, since a particle keeps one place "
                 "between two curves",
                 setting);
}

static void convert_size(conversion *job) {
    static const fv_curve_key shrink[] = {{.time = 0, .value = 1}, {.time = 1, .value = 0}};
    const designer_settings *settings = job->settings;
    bool keeps_size = settings->engine == DESIGNER_COCOS2D && settings->end_size.mean == -1;
    varied start = varied_scaled(settings->start_size, job->size_scale);
    varied end = varied_scaled(settings->end_size, keeps_size ? 0 : job->size_scale);
    span ends[2] = {varied_clamped(start, 0, INFINITY), varied_clamped(end, 0, INFINITY)};
    if (varied_is_cut(start, 0, INFINITY) || varied_is_cut(end, 0, INFINITY)) {
        builder_note(job->builder, "particle size: the variance reaches below 0; taken as a "
                                   "narrower range with the same average");
    }
    if (span_varies(ends[0]) && span_varies(ends[1])) {
        note_shared_pick(job, "particle size");
    }
    keeps_size = keeps_size ||
                 (!span_varies(ends[0]) && !span_varies(ends[1]) && ends[0].low == ends[1].low);

    if (!keeps_size && ends[1].high > 0) {
        job->emitter.size = span_ramp(ends[0], ends[1], &job->size_keys);
        return;
    }
    job->emitter.start.size = span_number(ends[0], DESIGNER_PER_PIXEL);
    if (!keeps_size) {
        job->emitter.size = fv_number_curve(shrink, 2);
    }
}

// Both engines turn sprites clockwise, from a start angle to an end angle.
static void convert_rotation(conversion *job) {
    const designer_settings *settings = job->settings;
    varied start = settings->start_rotation;
    varied end = settings->end_rotation;
    job->emitter.start.rotation = span_number(varied_span(varied_scaled(start, -1)), 1);

    varied turn = {start.mean - end.mean, hypot(start.variance, end.variance)};
    double mean_lifetime = (job->lifetime.low + job->lifetime.high) / 2;
    job->emitter.start.spin = span_number(varied_span(turn), 1 / mean_lifetime);
    bool turns = turn.mean != 0 || turn.variance != 0;
    if (turns && (span_varies(job->lifetime) || start.variance != 0)) {
        builder_note(job->builder, "rotationEnd: reached on average only, since a particle's spin "
                                   "does not depend on its own lifetime or start angle");
    }

    if (settings->rotation_is_direction != 0 && settings->emitter_type == DESIGNER_GRAVITY_TYPE) {
        job->emitter.start.rotation = span_number(varied_span(settings->angle), 1);
        if (settings->angle.variance != 0) {
            builder_note(job->builder, "rotationIsDir: sprites take the range of the directions, "
                                       "but each picks its angle apart from its own");
        }
    }
}

// The two ends of the range of colours at birth or at death.
typedef struct color_span {
    fv_rgba low, high;
    int varied_channels; ///< Bit n is set if channel n varies.
    bool is_cut;
} color_span;

static color_span find_color_span(const varied channels[4], bool has_alpha) {
    double low[4] = {[ALPHA] = 1};
    double high[4] = {[ALPHA] = 1};
    color_span colors = {0};
    for (int i = 0; i < (has_alpha ? 4 : 3); i++) {
        span values = varied_clamped(channels[i], 0, 1);
        low[i] = values.low;
        high[i] = values.high;
        colors.varied_channels |= span_varies(values) << i;
        colors.is_cut = colors.is_cut || varied_is_cut(channels[i], 0, 1);
    }
    colors.low = import_hex_color(low);
    colors.high = import_hex_color(high);
    return colors;
}

static bool is_same_color(fv_rgba a, fv_rgba b) {
    return a.r == b.r && a.g == b.g && a.b == b.b && a.a == b.a;
}

// The engines blend colours as they are stored, in sRGB.
static fv_gradient straight_gradient(fv_rgba from, fv_rgba to, fv_gradient_key keys[2]) {
    keys[0] = (fv_gradient_key){0, from};
    keys[1] = (fv_gradient_key){1, to};
    return (fv_gradient){keys, 2, FV_GRADIENT_SRGB};
}

static void convert_color(conversion *job, bool has_alpha) {
    color_span start = find_color_span(job->settings->start_color, has_alpha);
    color_span end = find_color_span(job->settings->end_color, has_alpha);
    if (start.is_cut || end.is_cut) {
        builder_note(job->builder, "color: the variance reaches past 0 or 1; taken as a narrower "
                                   "range with the same average");
    }
    if (start.varied_channels & end.varied_channels) {
        note_shared_pick(job, "color");
    }

    int channels = start.varied_channels | end.varied_channels;
    if (channels == 0 && is_same_color(start.low, end.low)) {
        job->emitter.start.color = fv_color_constant(start.low);
        return;
    }
    fv_color *color = &job->emitter.color;
    color->min.gradient = straight_gradient(start.low, end.low, job->low_colors);
    if (channels != 0) {
        color->is_range = true;
        color->per_channel = true;
        color->max = color->min;
        color->max.gradient = straight_gradient(start.high, end.high, job->high_colors);
    }
}

void convert_look(conversion *job) {
    convert_size(job);
    convert_rotation(job);
    convert_color(job, convert_blend(job));
}
