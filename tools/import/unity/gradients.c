#include "colors.h"
#include "values.h"

#include <stdio.h>
#include <stdlib.h>

#define MOST_KEYS 8       // Of colour, and as many of alpha.
#define LAST_TIME 65535.0 // Times are 16 bits.
#define TIME_STEPS 1000.0 // The editor shows tenths of a percent.

enum {
    MODE_COLOR,
    MODE_GRADIENT,
    MODE_TWO_COLORS,
    MODE_TWO_GRADIENTS,
    MODE_RANDOM_COLOR
};

enum {
    GRADIENT_BLEND,
    GRADIENT_FIXED,
    GRADIENT_PERCEPTUAL
};

/// A gradient's colour keys, or its alpha keys.
typedef struct track {
    fv_gradient_key keys[MOST_KEYS];
    int count;
    bool is_fixed; ///< Each key's value holds from the key before it.
} track;

fv_rgba unity_rgba(const unity_node *node, fv_rgba fallback) {
    if (unity_get(node, "rgba")) {
        unsigned long bits = strtoul(unity_text(node, "rgba"), NULL, 10);
        return (fv_rgba){(bits & 255) / 255.0, (bits >> 8 & 255) / 255.0,
                         (bits >> 16 & 255) / 255.0, (bits >> 24 & 255) / 255.0};
    }
    return (fv_rgba){unity_number(node, "r", fallback.r), unity_number(node, "g", fallback.g),
                     unity_number(node, "b", fallback.b), unity_number(node, "a", fallback.a)};
}

static fv_rgba shade(fv_rgba color, unity_shading shading) {
    if (shading.drops_rgb) {
        color = (fv_rgba){1, 1, 1, color.a};
    } else if (!shading.is_linear) {
        color = (fv_rgba){fv_srgb_to_linear(fmax(color.r, 0)), fv_srgb_to_linear(fmax(color.g, 0)),
                          fv_srgb_to_linear(fmax(color.b, 0)), color.a};
    }
    fv_rgba tint = shading.tint;
    return import_linear((fv_rgba){color.r * tint.r, color.g * tint.g, color.b * tint.b,
                                   (shading.drops_alpha ? 1 : color.a) * tint.a});
}

static track read_track(const unity_node *gradient, const char *count_key, const char *time_key) {
    track result = {.is_fixed = unity_int(gradient, "m_Mode", 0) == GRADIENT_FIXED};
    result.count = (int)import_clamp(unity_number(gradient, count_key, 2), 1, MOST_KEYS);
    double time = 0;
    for (int i = 0; i < result.count; i++) {
        char key[32];
        snprintf(key, sizeof key, "%s%d", time_key, i);
        time =
            fmax(time, round(unity_number(gradient, key, 0) / LAST_TIME * TIME_STEPS) / TIME_STEPS);
        snprintf(key, sizeof key, "key%d", i);
        result.keys[i] = (fv_gradient_key){time, unity_rgba(unity_get(gradient, key), UNITY_WHITE)};
    }
    return result;
}

// Where it steps, `is_after` says which side is meant.
static fv_rgba track_at(const track *self, double time, bool is_after) {
    const fv_gradient_key *to = self->keys;
    while (to < &self->keys[self->count - 1] && (is_after ? to->time <= time : to->time < time)) {
        to++;
    }
    if (to == self->keys || self->is_fixed || time >= to->time) {
        return to->color;
    }
    fv_rgba a = to[-1].color;
    fv_rgba b = to->color;
    double share = (time - to[-1].time) / (to->time - to[-1].time);
    return (fv_rgba){a.r + (b.r - a.r) * share, a.g + (b.g - a.g) * share,
                     a.b + (b.b - a.b) * share, a.a + (b.a - a.a) * share};
}

static double next_time(const track *self, double after) {
    for (int i = 0; i < self->count; i++) {
        if (self->keys[i].time > after) {
            return self->keys[i].time;
        }
    }
    return INFINITY;
}

static bool is_same_color(fv_rgba a, fv_rgba b) {
    return a.r == b.r && a.g == b.g && a.b == b.b && a.a == b.a;
}

// One list of keys, at the times of both tracks.
static int merge_tracks(const unity_node *gradient, unity_shading shading,
                        fv_gradient_key keys[4 * MOST_KEYS]) {
    track colors = read_track(gradient, "m_NumColorKeys", "ctime");
    track alphas = read_track(gradient, "m_NumAlphaKeys", "atime");
    const track *first = shading.drops_rgb ? &alphas : &colors;
    const track *second = shading.drops_alpha ? &colors : &alphas;
    int count = 0;
    double time = fmin(next_time(first, -1), next_time(second, -1));
    while (isfinite(time)) {
        for (int side = 0; side < 2; side++) {
            fv_rgba color = track_at(&colors, time, side == 1);
            color.a = track_at(&alphas, time, side == 1).a;
            keys[count] = (fv_gradient_key){time, shade(color, shading)};
            count += side == 0 || !is_same_color(keys[count].color, keys[count - 1].color);
        }
        time = fmin(next_time(first, time), next_time(second, time));
    }
    return count;
}

static fv_color_source read_gradient(import_builder *builder, const unity_node *gradient,
                                     unity_shading shading) {
    fv_gradient_key keys[4 * MOST_KEYS];
    int mode = unity_int(gradient, "m_Mode", GRADIENT_BLEND);
    fv_gradient_blend blend = mode == GRADIENT_PERCEPTUAL                   ? FV_GRADIENT_OKLAB
                              : mode == GRADIENT_FIXED || shading.is_linear ? FV_GRADIENT_LINEAR
                                                                            : FV_GRADIENT_SRGB;
    return import_gradient(builder,
                           (fv_gradient){keys, merge_tracks(gradient, shading, keys), blend});
}

static fv_number read_alpha(import_builder *builder, const unity_node *gradient) {
    fv_gradient_key merged[4 * MOST_KEYS];
    fv_curve_key keys[4 * MOST_KEYS];
    int count =
        merge_tracks(gradient, (unity_shading){.drops_rgb = true, .tint = UNITY_WHITE}, merged);
    for (int i = 0; i < count; i++) {
        keys[i] =
            (fv_curve_key){.time = merged[i].time, .value = round(merged[i].color.a * 1e3) / 1e3};
    }
    return (fv_number){.min = import_curve(builder, (fv_curve){0, keys, count}, 1, 0)};
}

static fv_color_source read_constant(const unity_node *node, const char *key,
                                     unity_shading shading) {
    return (fv_color_source){.constant =
                                 shade(unity_rgba(unity_get(node, key), UNITY_WHITE), shading)};
}

fv_color unity_color(import_builder *builder, const unity_node *node, unity_shading shading,
                     fv_number *alpha) {
    const unity_node *max = unity_get(node, "maxGradient");
    int mode = unity_int(node, "minMaxState", MODE_COLOR);
    fv_color color = fv_color_constant(UNITY_WHITE);
    if (mode == MODE_GRADIENT && alpha && !shading.drops_alpha) {
        *alpha = read_alpha(builder, max);
        shading.drops_alpha = true;
    }
    if (mode == MODE_GRADIENT || mode == MODE_RANDOM_COLOR) {
        color.min = read_gradient(builder, max, shading);
        color.min.has_at = mode == MODE_RANDOM_COLOR && color.min.gradient.key_count > 0;
        color.min.at = fv_number_range(0, 1);
    } else if (mode == MODE_TWO_GRADIENTS) {
        color.min = read_gradient(builder, unity_get(node, "minGradient"), shading);
        color.max = read_gradient(builder, max, shading);
    } else {
        color.min = read_constant(node, mode == MODE_TWO_COLORS ? "minColor" : "maxColor", shading);
        color.max = read_constant(node, "maxColor", shading);
    }
    color.is_range = (mode == MODE_TWO_COLORS || mode == MODE_TWO_GRADIENTS) &&
                     (color.min.gradient.key_count + color.max.gradient.key_count > 0 ||
                      !is_same_color(color.min.constant, color.max.constant));
    return color;
}
