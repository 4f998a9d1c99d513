#include "numbers.h"

#include <stdio.h>
#include <stdlib.h>

#define FIT_STEPS 200
#define FIT_TOLERANCE 0.005

double import_tidy(double value) {
    // This also turns -0, and what is left of cos(90), into a plain 0.
    if (fabs(value) < 1e-6) {
        return 0;
    }
    char digits[32];
    snprintf(digits, sizeof digits, "%.5g", value);
    return strtod(digits, NULL);
}

double import_units(double pixels) {
    return import_tidy(pixels / IMPORT_PIXELS_PER_UNIT);
}

fv_number import_constant(double value) {
    return fv_number_constant(import_tidy(value));
}

fv_number import_range(double one, double other) {
    return import_between((fv_curve){.constant = import_tidy(fmin(one, other))},
                          (fv_curve){.constant = import_tidy(fmax(one, other))});
}

static bool is_same_key(fv_curve_key a, fv_curve_key b) {
    return a.time == b.time && a.value == b.value && a.has_slopes == b.has_slopes &&
           a.slope_in == b.slope_in && a.slope_out == b.slope_out;
}

fv_number import_between(fv_curve min, fv_curve max) {
    bool is_same = min.key_count == max.key_count && min.constant == max.constant;
    for (int i = 0; is_same && i < min.key_count; i++) {
        is_same = is_same_key(min.keys[i], max.keys[i]);
    }
    return is_same ? (fv_number){.min = min} : (fv_number){min, max, .is_range = true};
}

bool import_is_constant(fv_number number, double value) {
    return !number.is_range && number.min.key_count == 0 && number.min.constant == value;
}

fv_vec3 import_vector(fv_vec3 vector) {
    return (fv_vec3){import_tidy(vector.x), import_tidy(vector.y), import_tidy(vector.z)};
}

static double chord_slope(const fv_curve_key *from) {
    double width = from[1].time - from->time;
    return width > 0 ? (from[1].value - from->value) / width : 0;
}

// Whether a slope at one end of the piece that starts at `from` shows as a bend.
static bool bends(const fv_curve_key *from, double slope) {
    double bulge = fabs(slope - chord_slope(from)) * (from[1].time - from->time);
    return bulge > 1e-3 * fmax(fabs(from->value), fabs(from[1].value));
}

fv_curve import_curve(import_builder *builder, fv_curve curve, double scale, double offset) {
    int count = curve.key_count;
    double first = count > 0 ? curve.keys[0].value : curve.constant;
    fv_curve flat = {.constant = import_tidy(first * scale + offset)};
    fv_curve_key *keys = count > 1 ? builder_allocate(builder, count, sizeof *keys) : NULL;
    bool is_flat = true;
    for (int i = 0; keys && i < count; i++) {
        const fv_curve_key *key = &curve.keys[i];
        keys[i].time = import_tidy(key->time);
        keys[i].value = import_tidy(key->value * scale + offset);
        keys[i].has_slopes = key->has_slopes && scale != 0 &&
                             ((i > 0 && bends(key - 1, key->slope_in)) ||
                              (i + 1 < count && bends(key, key->slope_out)));
        if (keys[i].has_slopes) {
            keys[i].slope_in = i > 0 ? import_tidy(key->slope_in * scale) : 0;
            keys[i].slope_out = i + 1 < count ? import_tidy(key->slope_out * scale) : 0;
        }
        is_flat = is_flat && !keys[i].has_slopes && keys[i].value == flat.constant;
    }
    return is_flat ? flat : (fv_curve){.keys = keys, .key_count = count};
}

fv_number import_scaled(import_builder *builder, fv_number number, double scale, double offset) {
    fv_curve min = import_curve(builder, number.min, scale, offset);
    fv_curve max = number.is_range ? import_curve(builder, number.max, scale, offset) : min;
    bool are_constants = min.key_count == 0 && max.key_count == 0;
    fv_number scaled =
        are_constants ? import_range(min.constant, max.constant) : import_between(min, max);
    scaled.over = number.over;
    scaled.times = number.times;
    return scaled;
}

double import_curve_at(fv_curve curve, double time) {
    if (curve.key_count == 0) {
        return curve.constant;
    }
    const fv_curve_key *from = curve.keys;
    const fv_curve_key *last = &curve.keys[curve.key_count - 1];
    if (time <= from->time || time > last->time) {
        return time <= from->time ? from->value : last->value;
    }
    while (from[1].time < time) {
        from++;
    }
    double width = from[1].time - from->time;
    double chord = chord_slope(from);
    double leaving = from->has_slopes ? from->slope_out - chord : 0;
    double arriving = from[1].has_slopes ? from[1].slope_in - chord : 0;
    double along = (time - from->time) / width;
    double bulge = along * (1 - along) * (leaving * (1 - along) - arriving * along);
    return from->value + (chord * along + bulge) * width;
}

static bool is_straight(const double *samples, int from, int to, double tolerance) {
    for (int i = from + 1; i < to; i++) {
        double line = samples[from] + (samples[to] - samples[from]) * (i - from) / (to - from);
        if (fabs(samples[i] - line) > tolerance) {
            return false;
        }
    }
    return true;
}

fv_curve import_fit(import_builder *builder, import_function *function, const void *user) {
    double samples[FIT_STEPS + 1];
    double lowest = INFINITY;
    double highest = -INFINITY;
    for (int i = 0; i <= FIT_STEPS; i++) {
        samples[i] = function(user, (double)i / FIT_STEPS);
        lowest = fmin(lowest, samples[i]);
        highest = fmax(highest, samples[i]);
    }
    double tolerance = FIT_TOLERANCE * (highest - lowest) + 1e-9;
    fv_curve_key keys[FIT_STEPS + 1] = {{.value = samples[0]}};
    int count = 1;
    for (int from = 0, to = 1; to <= FIT_STEPS; to++) {
        if (to == FIT_STEPS || !is_straight(samples, from, to + 1, tolerance)) {
            keys[count++] = (fv_curve_key){.time = (double)to / FIT_STEPS, .value = samples[to]};
            from = to;
        }
    }
    return import_curve(builder, (fv_curve){.keys = keys, .key_count = count}, 1, 0);
}

static double multiply_pair(const void *user, double time) {
    const fv_curve *pair = user;
    return import_curve_at(pair[0], time) * import_curve_at(pair[1], time);
}

fv_curve import_product(import_builder *builder, fv_curve one, fv_curve other) {
    if (one.key_count == 0) {
        return import_curve(builder, other, one.constant, 0);
    }
    if (other.key_count == 0) {
        return import_curve(builder, one, other.constant, 0);
    }
    return import_fit(builder, multiply_pair, (fv_curve[]){one, other});
}

typedef struct clamping {
    fv_curve curve;
    double lowest, highest;
} clamping;

static double clamp_curve(const void *user, double time) {
    const clamping *job = user;
    return import_clamp(import_curve_at(job->curve, time), job->lowest, job->highest);
}

fv_curve import_clamped_curve(import_builder *builder, fv_curve curve, double lowest,
                              double highest) {
    // Only keys are checked against a field's range. What bulges past it between them is held.
    bool passes = curve.key_count == 0 && (curve.constant < lowest || curve.constant > highest);
    for (int i = 0; i < curve.key_count; i++) {
        passes = passes || curve.keys[i].value < lowest || curve.keys[i].value > highest;
    }
    return passes ? import_fit(builder, clamp_curve, &(clamping){curve, lowest, highest}) : curve;
}

fv_curve import_upper(fv_number number) {
    return number.is_range ? number.max : number.min;
}

bool import_is_steady(fv_number number) {
    return number.min.key_count == 0 && import_upper(number).key_count == 0;
}

fv_number import_clamped(import_builder *builder, fv_number number, double lowest, double highest) {
    fv_number held =
        import_between(import_clamped_curve(builder, number.min, lowest, highest),
                       import_clamped_curve(builder, import_upper(number), lowest, highest));
    held.over = number.over;
    return held;
}

fv_curve import_retimed(import_builder *builder, fv_curve curve, double scale, double offset) {
    fv_curve_key *keys = builder_copy(builder, curve.keys, curve.key_count, sizeof *keys);
    for (int i = 0; keys && i < curve.key_count; i++) {
        keys[i].time = keys[i].time * scale + offset;
        keys[i].slope_in /= scale;
        keys[i].slope_out /= scale;
    }
    curve.keys = keys ? keys : curve.keys;
    return import_curve(builder, curve, 1, 0);
}
