#include "conversion.h"

#include <stdio.h>
#include <string.h>

static const gd_value *get_part(const gd_conversion *job, const char *name, const char *part) {
    char key[64];
    snprintf(key, sizeof key, "%s%s", name, part);
    return gd_get(job->process, key);
}

// The factor that Godot 3's randomness can bring a value down to.
static double least_factor(const gd_conversion *job, const char *name) {
    bool can_reverse = strcmp(name, "angular_velocity") == 0 || strcmp(name, "hue_variation") == 0;
    return 1 - gd_as_number(get_part(job, name, "_random"), 0) * (can_reverse ? 2 : 1);
}

gd_span gd_read_span(const gd_conversion *job, const char *name, double fallback) {
    if (job->is_godot_3) {
        double value = gd_number(job->process, name, fallback);
        double factor = least_factor(job, name);
        // The randomness of a scale pulls it toward 1, and that of the rest toward 0.
        return (gd_span){value * factor + (gd_starts_with(name, "scale") ? 1 - factor : 0), value};
    }
    const gd_value *min = get_part(job, name, "_min");
    const gd_value *max = get_part(job, name, "_max");
    gd_span span = {gd_as_number(min, fallback), gd_as_number(max, fallback)};
    if (span.low <= span.high) {
        return span;
    }
    // The end that is set last drags the other along.
    bool is_min_last = !max || (min && min->file == max->file && min->text > max->text);
    return is_min_last ? (gd_span){span.low, span.low} : (gd_span){span.high, span.high};
}

const gd_object *gd_parameter_curve(const gd_conversion *job, const char *name) {
    return gd_resource(job->process, builder_format(job->builder, "%s_curve", name), "skipped");
}

fv_number gd_parameter(const gd_conversion *job, const char *name, double scale) {
    gd_span span = gd_read_span(job, name, 0);
    fv_curve curve = gd_read_curve(gd_parameter_curve(job, name), 'x', job->is_godot_3 ? 0 : 1);
    fv_number number = {.is_range = true};
    if (job->is_godot_3) {
        number.min = import_curve(job->builder, curve, least_factor(job, name), span.low);
        number.max = import_curve(job->builder, curve, 1, span.high);
    } else {
        number.min = import_curve(job->builder, curve, span.low, 0);
        number.max = import_curve(job->builder, curve, span.high, 0);
    }
    return import_scaled(job->builder, number, scale, 0);
}

bool gd_flag(const gd_conversion *job, const char *name) {
    return gd_as_bool(get_part(job, job->is_godot_3 ? "flag_" : "particle_flag_", name), false);
}

fv_number gd_not_negative(import_builder *builder, fv_number number) {
    return import_scaled(builder, import_clamped(builder, number, 0, INFINITY), 1, 0);
}

typedef struct running_total {
    fv_curve start;
    fv_curve rate;
} running_total;

// Godot multiplies the present rate by the whole age. It does not add the rates up.
static double total_at(const void *user, double time) {
    const running_total *total = user;
    return import_curve_at(total->start, time) + time * import_curve_at(total->rate, time);
}

fv_number gd_add_up(import_builder *builder, fv_number start, fv_number rate) {
    running_total low = {start.min, rate.min};
    running_total high = {import_upper(start), import_upper(rate)};
    return import_between(import_fit(builder, total_at, &low),
                          import_fit(builder, total_at, &high));
}
