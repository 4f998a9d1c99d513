#include "colors.h"

#include "numbers.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

fv_rgba import_hex_color(const double channels[4]) {
    char hex[sizeof "#rrggbbaa"] = "#";
    for (int i = 0; i < 4; i++) {
        snprintf(hex + 1 + 2 * i, 3, "%02x", (unsigned char)lround(channels[i] * 255));
    }
    fv_rgba color;
    fv_rgba_from_hex(hex, &color);
    return color;
}

fv_rgba import_srgb(double red, double green, double blue, double alpha) {
    double channels[4] = {fmax(red, 0), fmax(green, 0), fmax(blue, 0), import_clamp(alpha, 0, 1)};
    if (fmax(red, fmax(green, blue)) < 1 + 0.5 / 255) {
        return import_hex_color(channels);
    }
    for (int i = 0; i < 3; i++) {
        channels[i] = import_tidy(fmin(fv_srgb_to_linear(channels[i]), FV_MAX_NUMBER));
    }
    return (fv_rgba){channels[0], channels[1], channels[2], import_tidy(channels[3])};
}

fv_rgba import_linear(fv_rgba color) {
    return import_srgb(fv_linear_to_srgb(fmax(color.r, 0)), fv_linear_to_srgb(fmax(color.g, 0)),
                       fv_linear_to_srgb(fmax(color.b, 0)), color.a);
}

static bool is_same_rgb(fv_rgba a, fv_rgba b) {
    return a.r == b.r && a.g == b.g && a.b == b.b;
}

static bool has_one_rgb(fv_gradient gradient) {
    for (int i = 1; i < gradient.key_count; i++) {
        if (!is_same_rgb(gradient.keys[0].color, gradient.keys[i].color)) {
            return false;
        }
    }
    return true;
}

fv_color_source import_gradient(import_builder *builder, fv_gradient gradient) {
    fv_gradient_key *keys = builder_copy(builder, gradient.keys, gradient.key_count, sizeof *keys);
    if (!keys || gradient.key_count == 0) {
        return (fv_color_source){.constant = {1, 1, 1, 1}};
    }
    bool has_one_alpha = true;
    for (int i = 0; i < gradient.key_count; i++) {
        keys[i].time = import_tidy(keys[i].time);
        has_one_alpha = has_one_alpha && keys[i].color.a == keys[0].color.a;
    }
    gradient.keys = keys;
    if (has_one_rgb(gradient)) {
        gradient.blend = FV_GRADIENT_LINEAR;
        if (has_one_alpha) {
            return (fv_color_source){.constant = keys[0].color};
        }
    }
    return (fv_color_source){.constant = {1, 1, 1, 1}, .gradient = gradient};
}

// Whether its colour is a gradient over life with more to it than a fade.
static bool has_ramp(const fv_emitter_def *emitter) {
    const fv_color *color = &emitter->color;
    return !color->is_range && !color->over && !color->min.has_at && !emitter->alpha.over &&
           !has_one_rgb(color->min.gradient);
}

static bool is_same_ramp(fv_gradient a, fv_gradient b) {
    bool is_same = a.key_count == b.key_count && a.blend == b.blend;
    for (int i = 0; is_same && i < a.key_count; i++) {
        is_same = a.keys[i].time == b.keys[i].time && is_same_rgb(a.keys[i].color, b.keys[i].color);
    }
    return is_same;
}

static void use_palette(import_builder *builder, fv_emitter_def *emitter, const char *palette) {
    fv_gradient ramp = emitter->color.min.gradient;
    fv_curve_key *keys = builder_allocate(builder, ramp.key_count, sizeof *keys);
    if (!keys) {
        return;
    }
    for (int i = 0; i < ramp.key_count; i++) {
        keys[i].time = ramp.keys[i].time;
        keys[i].value = round(ramp.keys[i].color.a * 1000) / 1000;
    }
    fv_curve fade =
        import_curve(builder, (fv_curve){.keys = keys, .key_count = ramp.key_count}, 1, 0);
    emitter->alpha.min = import_product(builder, emitter->alpha.min, fade);
    if (emitter->alpha.is_range) {
        emitter->alpha.max = import_product(builder, emitter->alpha.max, fade);
    }
    emitter->color.min = fv_color_palette(palette).min;
}

static bool is_palette_name_taken(const fv_effect_def *def, const char *name) {
    for (int i = 0; i < def->palette_count; i++) {
        if (strcmp(def->palettes[i].name, name) == 0) {
            return true;
        }
    }
    return false;
}

// Shaders read a palette by its name, so that is an identifier.
static const char *name_palette(import_builder *builder, const fv_effect_def *def,
                                const char *wanted) {
    char name[64];
    int length = 0;
    for (; wanted && *wanted && length < 40; wanted++) {
        if (isalnum((unsigned char)*wanted)) {
            name[length++] = *wanted;
        } else if (length > 0 && name[length - 1] != '_') {
            name[length++] = '_';
        }
    }
    length -= length > 0 && name[length - 1] == '_';
    length += snprintf(name + length, sizeof name - length, "%s", length > 0 ? "" : "main");
    for (int number = 2; is_palette_name_taken(def, name); number++) {
        snprintf(name + length, sizeof name - length, "_%d", number);
    }
    return builder_format(builder, "%s", name);
}

static fv_gradient make_opaque(import_builder *builder, fv_gradient ramp) {
    fv_gradient_key *keys = builder_copy(builder, ramp.keys, ramp.key_count, sizeof *keys);
    for (int i = 0; keys && i < ramp.key_count; i++) {
        keys[i].color.a = 1;
    }
    ramp.keys = keys;
    return ramp;
}

static int count_users(const fv_emitter_def *emitters, int count, fv_gradient ramp) {
    int users = 0;
    for (int i = 0; i < count; i++) {
        users += has_ramp(&emitters[i]) && is_same_ramp(emitters[i].color.min.gradient, ramp);
    }
    return users;
}

fv_effect_def builder_share_ramps(import_builder *builder, fv_emitter_def *emitters, int count,
                                  const char *const *names) {
    fv_palette_def *palettes = builder_allocate(builder, FV_MAX_PALETTES, sizeof *palettes);
    fv_effect_def def = {.palettes = palettes, .emitters = emitters, .emitter_count = count};
    for (int first = 0; palettes && first < count && def.palette_count < FV_MAX_PALETTES; first++) {
        fv_gradient ramp = emitters[first].color.min.gradient;
        if (!has_ramp(&emitters[first]) || count_users(emitters, count, ramp) < 2) {
            continue;
        }
        const char *name = name_palette(builder, &def, names ? names[first] : NULL);
        palettes[def.palette_count++] = (fv_palette_def){name, NULL, make_opaque(builder, ramp)};
        for (int i = first; i < count; i++) {
            if (count_users(&emitters[i], 1, ramp) == 1) {
                use_palette(builder, &emitters[i], name);
            }
        }
    }
    return def;
}
