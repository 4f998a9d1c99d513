#include "pixels.h"

#include "numbers.h"
#include "placement.h"
#include "ramps.h"

#include <stb_perlin.h>
#include <stdlib.h>
#include <string.h>

#define MAX_PAINTED_SIDE 256

static const struct {
    const char *name;
    int channels;
    bool is_float;
} formats[] = {{"Lum8", 1, false},    {"LumAlpha8", 2, false}, {"RGB8", 3, false},
               {"RGBA8", 4, false},   {"RGFloat", 2, true},    {"RGBFloat", 3, true},
               {"RGBAFloat", 4, true}};

typedef struct stored_image {
    const unsigned char *bytes;
    int width;
    int height;
    int channels;
    bool is_float;
} stored_image;

static stored_image read_image(const gd_object *texture) {
    const gd_value *value = gd_get(gd_resource(texture, "image", "skipped"), "data");
    const gd_object *data = gd_as_object(value);
    const char *format = gd_text(data, "format");
    stored_image stored = {.width = gd_integer(data, "width", 0),
                           .height = gd_integer(data, "height", 0)};
    for (int i = 0; i < COUNT_OF(formats); i++) {
        if (strcmp(format, formats[i].name) == 0) {
            stored.channels = formats[i].channels;
            stored.is_float = formats[i].is_float;
        }
    }
    if (stored.channels == 0 || !image_check_size(stored.width, stored.height, NULL)) {
        return (stored_image){0};
    }
    import_bytes bytes = gd_as_bytes(gd_get(data, "data"));
    size_t needed =
        (size_t)stored.width * stored.height * stored.channels * (stored.is_float ? 4 : 1);
    if (bytes.size < needed) {
        gd_fail(value, FV_ERROR_INVALID, "the image has %zu bytes, and needs %zu", bytes.size,
                needed);
        return (stored_image){0};
    }
    stored.bytes = bytes.data;
    return stored;
}

static double stored_value(const stored_image *stored, size_t index) {
    if (!stored->is_float) {
        return stored->bytes[index] / 255.0;
    }
    float value;
    memcpy(&value, stored->bytes + 4 * index, sizeof value);
    // What lies past the last point of a list is whatever was in memory.
    return fabsf(value) <= GD_MAX_NUMBER ? value : 0;
}

gd_texels gd_read_texels(const gd_object *texture) {
    if (!texture) {
        return (gd_texels){0};
    }
    import_builder *builder = texture->file->project->builder;
    stored_image stored = read_image(texture);
    size_t count = (size_t)stored.width * stored.height;
    double *values = builder_allocate(builder, count * stored.channels, sizeof *values);
    if (!stored.bytes || !values) {
        builder_note(builder, "emission points: not simulated; their texture has no image to read");
        return (gd_texels){0};
    }
    for (size_t i = 0; i < count * stored.channels; i++) {
        values[i] = stored_value(&stored, i);
    }
    return (gd_texels){values, (int)count, stored.channels};
}

fv_rgba gd_texel(gd_texels texels, int index) {
    const double *parts = &texels.values[(size_t)index * texels.channels];
    return (fv_rgba){parts[0], parts[texels.channels > 1], parts[texels.channels > 2 ? 2 : 0],
                     texels.channels > 3 ? parts[3] : 1};
}

// Gives the colour at a place, from 0 to 1 across and down.
typedef fv_rgba painter(const void *recipe, double u, double v);

static bool paint(painter *color_at, const void *recipe, int width, int height, image *picture) {
    *picture = (image){malloc((size_t)width * height * 4), width, height};
    uint8_t *byte = picture->pixels;
    for (int y = 0; byte && y < height; y++) {
        for (int x = 0; x < width; x++) {
            fv_rgba color = color_at(recipe, x / fmax(width - 1, 1), y / fmax(height - 1, 1));
            double parts[] = {color.r, color.g, color.b, color.a};
            for (int i = 0; i < 4; i++) {
                *byte++ = (uint8_t)lround(import_clamp(parts[i], 0, 1) * 255);
            }
        }
    }
    return picture->pixels != NULL;
}

static fv_rgba paint_stored(const void *recipe, double u, double v) {
    const stored_image *stored = recipe;
    size_t pixel =
        lround(v * (stored->height - 1)) * stored->width + lround(u * (stored->width - 1));
    double parts[4] = {0, 0, 0, 1};
    for (int i = 0; i < stored->channels; i++) {
        parts[i] = stored_value(stored, pixel * stored->channels + i);
    }
    if (stored->channels > 2) {
        return (fv_rgba){parts[0], parts[1], parts[2], parts[3]};
    }
    return (fv_rgba){parts[0], parts[0], parts[0], stored->channels == 2 ? parts[1] : 1};
}

enum {
    FILL_LINEAR,
    FILL_RADIAL,
    FILL_SQUARE,
    FILL_CONIC
};

enum {
    REPEAT_NONE,
    REPEAT_AGAIN,
    REPEAT_MIRROR
};

typedef struct gradient_recipe {
    gd_ramp ramp;
    fv_vec3 from;
    fv_vec3 way; ///< To the other end.
    int fill;
    int repeat;
} gradient_recipe;

static double fill_offset(const gradient_recipe *recipe, fv_vec3 place) {
    fv_vec3 way = recipe->way;
    switch (recipe->fill) {
    case FILL_RADIAL:
        return fv_length(place) / fv_length(way);
    case FILL_SQUARE:
        return fmax(fabs(place.x), fabs(place.y)) / fmax(fabs(way.x), fabs(way.y));
    case FILL_CONIC:
        return fmod(atan2(fv_cross(way, place).z, fv_dot(way, place)) / (2 * IMPORT_PI) + 1, 1);
    default:
        return fv_dot(place, way) / fv_dot(way, way);
    }
}

static fv_rgba paint_gradient(const void *user, double u, double v) {
    const gradient_recipe *recipe = user;
    fv_vec3 place = fv_subtract((fv_vec3){u, v, 0}, recipe->from);
    double offset = fv_length(recipe->way) > 1e-6 ? fill_offset(recipe, place) : 0;
    if (recipe->repeat == REPEAT_AGAIN) {
        offset -= floor(offset);
    } else if (recipe->repeat == REPEAT_MIRROR) {
        offset = 1 - fabs(fmod(fabs(offset), 2) - 1);
    }
    return gd_ramp_at(recipe->ramp, import_clamp(offset, 0, 1));
}

typedef struct noise_recipe {
    gd_ramp ramp;
    fv_vec3 cells; ///< Across the picture.
    int octaves;
    bool is_inverted;
} noise_recipe;

static fv_rgba paint_noise(const void *user, double u, double v) {
    const noise_recipe *recipe = user;
    double noise = stb_perlin_fbm_noise3((float)(u * recipe->cells.x), (float)(v * recipe->cells.y),
                                         0.5F, 2, 0.5F, recipe->octaves);
    double grey = 0.5 + (recipe->is_inverted ? -0.6 : 0.6) * noise;
    bool has_ramp = recipe->ramp.gradient.key_count > 0;
    return has_ramp ? gd_ramp_at(recipe->ramp, grey) : (fv_rgba){grey, grey, grey, 1};
}

static fv_vec3 read_size(const gd_object *texture, int width, int height) {
    return (fv_vec3){fmax(gd_integer(texture, "width", width), 1),
                     fmax(gd_integer(texture, "height", height), 1), 1};
}

static bool paint_small(painter *color_at, const void *recipe, fv_vec3 size, image *picture) {
    return paint(color_at, recipe, (int)fmin(size.x, MAX_PAINTED_SIDE),
                 (int)fmin(size.y, MAX_PAINTED_SIDE), picture);
}

static bool paint_gradient_texture(const gd_object *texture, image *picture, fv_vec3 *size) {
    bool is_2d = gd_is(texture, "GradientTexture2D");
    *size = is_2d ? read_size(texture, 64, 64)
                  : read_size(texture, gd_is(texture, "GradientTexture") ? 2048 : 256, 1);
    gradient_recipe recipe = {.ramp = gd_read_ramp(texture),
                              .from = gd_vector(texture, "fill_from", (fv_vec3){0}),
                              .fill = gd_integer(texture, "fill", FILL_LINEAR),
                              .repeat = gd_integer(texture, "repeat", REPEAT_NONE)};
    recipe.way = fv_subtract(gd_vector(texture, "fill_to", (fv_vec3){1, 0, 0}), recipe.from);
    return paint_small(paint_gradient, &recipe, *size, picture);
}

static bool paint_noise_texture(const gd_object *texture, image *picture, fv_vec3 *size) {
    const gd_object *noise = gd_resource(texture, "noise", "skipped");
    bool is_old = gd_is(noise, "OpenSimplexNoise");
    double frequency =
        is_old ? 1 / fmax(gd_number(noise, "period", 64), 0.1) : gd_share(noise, "frequency", 0.01);
    int octaves =
        is_old ? gd_integer(noise, "octaves", 3) : gd_integer(noise, "fractal_octaves", 5);
    *size = read_size(texture, 512, 512);
    noise_recipe recipe = {gd_read_ramp(gd_resource(texture, "color_ramp", "skipped")),
                           fv_scale(*size, fmin(frequency, 1000 / fmax(size->x, size->y))),
                           (int)import_clamp(octaves, 1, 6), gd_bool(texture, "invert", false)};
    builder_note(texture->file->project->builder,
                 "%s: painted with Perlin noise of that size, which has another pattern",
                 texture->type);
    return paint_small(paint_noise, &recipe, *size, picture);
}

bool gd_paint_texture(const gd_object *texture, image *picture, fv_vec3 *size) {
    if (gd_is(texture, "GradientTexture GradientTexture1D GradientTexture2D")) {
        return paint_gradient_texture(texture, picture, size);
    }
    if (gd_is(texture, "NoiseTexture NoiseTexture2D")) {
        return paint_noise_texture(texture, picture, size);
    }
    stored_image stored = gd_is(texture, "ImageTexture") ? read_image(texture) : (stored_image){0};
    *size = (fv_vec3){stored.width, stored.height, 1};
    return stored.bytes && paint(paint_stored, &stored, stored.width, stored.height, picture);
}
