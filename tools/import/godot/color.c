// Colour, alpha and emission.
#include "colors.h"
#include "conversion.h"

#define HUE_PIECES_TO_TURN 24

static const fv_rgba white = {1, 1, 1, 1};

// A colour that reaches the material, as the sRGB that shows.
static fv_rgba as_shown(const gd_conversion *job, fv_rgba color) {
    if (!job->surface.takes_linear) {
        return color;
    }
    return (fv_rgba){fv_linear_to_srgb(fmax(color.r, 0)), fv_linear_to_srgb(fmax(color.g, 0)),
                     fv_linear_to_srgb(fmax(color.b, 0)), color.a};
}

static fv_rgba finish(const gd_conversion *job, fv_rgba color) {
    return import_srgb(color.r, color.g, color.b, job->surface.ignores_alpha ? 1 : color.a);
}

fv_color_source gd_convert_ramp(gd_conversion *job, fv_gradient ramp, fv_rgba tint) {
    fv_gradient_key *keys = builder_copy(job->builder, ramp.keys, ramp.key_count, sizeof *keys);
    if (!keys || ramp.key_count == 0) {
        return (fv_color_source){.constant = finish(job, tint)};
    }
    for (int i = 0; i < ramp.key_count; i++) {
        keys[i].color = finish(job, gd_multiply(as_shown(job, keys[i].color), tint));
    }
    bool is_linear = job->surface.takes_linear && ramp.blend == FV_GRADIENT_SRGB;
    fv_gradient_blend blend = is_linear ? FV_GRADIENT_LINEAR : ramp.blend;
    return import_gradient(job->builder, (fv_gradient){keys, ramp.key_count, blend});
}

// Godot turns about the luma axis with its matrix transposed, so that even white takes on colours.
static fv_rgba turn_hue(fv_rgba color, double turns) {
    double c = cos(turns * 2 * IMPORT_PI);
    double s = sin(turns * 2 * IMPORT_PI);
    double sum = color.r + color.g + color.b;
    return (fv_rgba){0.299 * sum * (1 - c) + color.r * c +
                         (0.168 * color.r - 0.328 * color.g + 1.25 * color.b) * s,
                     0.587 * sum * (1 - c) + color.g * c +
                         (0.33 * color.r + 0.035 * color.g - 1.05 * color.b) * s,
                     0.114 * sum * (1 - c) + color.b * c +
                         (-0.497 * color.r + 0.292 * color.g - 0.203 * color.b) * s,
                     color.a};
}

// The colours that a range of hues makes of one, as a ramp to pick from.
static fv_gradient list_hues(gd_conversion *job, fv_rgba color, fv_number degrees) {
    double low = degrees.min.constant / 360;
    double width = degrees.is_range ? fmin(degrees.max.constant / 360 - low, 1) : 0;
    int pieces = (int)fmax(ceil(width * HUE_PIECES_TO_TURN), 1);
    fv_gradient_key *keys = builder_allocate(job->builder, pieces + 1, sizeof *keys);
    double brightest = fmax(fmax(color.r, color.g), fmax(color.b, 1));
    for (int i = 0; keys && i <= pieces; i++) {
        fv_rgba hue = turn_hue(color, low + width * i / pieces);
        keys[i].time = (double)i / pieces;
        keys[i].color = (fv_rgba){fmin(hue.r, brightest), fmin(hue.g, brightest),
                                  fmin(hue.b, brightest), hue.a};
    }
    return (fv_gradient){keys, keys ? pieces + 1 : 0, FV_GRADIENT_SRGB};
}

static fv_number read_hue(gd_conversion *job) {
    fv_number degrees = gd_parameter(job, "hue_variation", 360);
    bool needs_curve = job->is_cpu && !job->is_godot_3;
    return needs_curve && !gd_parameter_curve(job, "hue_variation") ? fv_number_constant(0)
                                                                    : degrees;
}

static void convert_start_color(gd_conversion *job, fv_rgba color, fv_gradient picks) {
    fv_number hue = read_hue(job);
    bool is_plain = job->ramp.gradient.key_count == 0 && picks.key_count == 0;
    if (!import_is_constant(hue, 0) && is_plain && import_is_steady(hue)) {
        picks = list_hues(job, color, hue);
        color = white;
    } else if (!import_is_constant(hue, 0)) {
        job->emitter.hue = hue;
        builder_note(job->builder, "hue_variation: turns the hue alone, where Godot's also tints "
                                   "white and grey");
    }
    // The GPU's `color` is declared as sRGB. Nothing else is decoded on its way to the material.
    color = job->is_cpu ? as_shown(job, color) : color;
    fv_color_source *start = &job->emitter.start.color.min;
    *start = gd_convert_ramp(job, picks, gd_multiply(color, job->surface.tint));
    start->has_at = start->gradient.key_count > 0;
    start->at = fv_number_range(0, 1);
}

void gd_convert_color(gd_conversion *job) {
    import_builder *builder = job->builder;
    const gd_object *process = job->process;
    fv_rgba color = gd_color(process, "color");
    gd_ramp ramp = gd_read_ramp(gd_resource(process, "color_ramp", "skipped"));
    gd_ramp picks = gd_read_ramp(gd_resource(process, "color_initial_ramp", "skipped"));
    fv_number alpha = {.min = gd_read_curve(gd_parameter_curve(job, "alpha"), 'x', 1)};
    fv_number emission = {.min = gd_read_curve(gd_parameter_curve(job, "emission"), 'x', 0)};
    if (job->surface.ignores_color) {
        read_hue(job);
        job->emitter.start.color = fv_color_constant(finish(job, job->surface.tint));
        job->emitter.shape.color_count = 0;
        if (ramp.gradient.keys || picks.gradient.keys || alpha.min.keys || emission.min.keys ||
            gd_get(process, "color")) {
            builder_note(builder, "color: left out, as Godot's material ignores it without "
                                  "vertex_color_use_as_albedo");
        }
        return;
    }
    if (job->surface.ignores_alpha && alpha.min.keys) {
        builder_note(builder, "alpha_curve: left out, as Godot's material has no transparency");
    } else {
        job->emitter.alpha = gd_not_negative(builder, alpha);
    }
    job->ramp = ramp;
    job->emitter.emission = gd_not_negative(builder, import_scaled(builder, emission, 1, 1));
    job->emitter.color.min = gd_convert_ramp(job, ramp.gradient, white);
    convert_start_color(job, color, picks.gradient);
}
