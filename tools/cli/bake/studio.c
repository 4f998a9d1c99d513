#include "studio.h"

#include "failure.h"

#include <stdlib.h>
#include <string.h>

/// Stands in for white where the true cover is wanted, since light over it is seldom clipped.
#define DIM_GREY 0.0625F

bool studio_open(studio *room, const scene *stage, fv_error *error) {
    for (int step = 0; step <= STUDIO_CURVE_STEPS + 1; step++) {
        room->linear[step] = (float)fv_srgb_to_linear((double)step / STUDIO_CURVE_STEPS);
    }
    room->artist = painter_create(error);
    if (room->artist) {
        painter_set_scene(room->artist, stage);
    }
    return room->artist != NULL;
}

static void free_pixels(studio *room) {
    free(room->over_black);
    free(room->over_white);
    free(room->pixels);
}

bool studio_resize(studio *room, int width, int height, int samples, fv_error *error) {
    free_pixels(room);
    room->width = width;
    room->height = height;
    room->samples = samples;
    size_t count = (size_t)width * height;
    room->over_black = calloc(count * samples * samples, 4 * sizeof(float));
    room->over_white = calloc(count * samples * samples, 4 * sizeof(float));
    room->pixels = calloc(count, sizeof *room->pixels);
    if (!room->over_black || !room->over_white || !room->pixels) {
        return fail_memory(error);
    }
    return target_resize(&room->target, GL_RGBA32F, width * samples, height * samples, error);
}

static bool draw_over(studio *room, const scene_camera *shot, float grey, float *result,
                      fv_error *error) {
    picture_style style = {.background = {grey, grey, grey, 1}, .raw = true};
    if (!painter_draw(room->artist, shot, &style, &room->target, error)) {
        return false;
    }
    glReadPixels(0, 0, room->target.width, room->target.height, GL_RGBA, GL_FLOAT, result);
    GLenum failure = glGetError();
    return failure == GL_NO_ERROR ||
           fv_fail(error, FV_ERROR_GRAPHICS, "the graphics driver failed (GL error 0x%x)", failure);
}

static float larger(float a, float b) {
    return a > b ? a : b;
}

static float decode(const studio *room, float encoded) {
    float place = (encoded < 1 ? larger(encoded, 0) : 1) * STUDIO_CURVE_STEPS;
    const float *ends = room->linear + (int)place;
    return ends[0] + (ends[1] - ends[0]) * (place - (float)(int)place);
}

static bool only_brightens(const studio *room) {
    return room->blend == FV_BLEND_ADDITIVE || room->blend == FV_BLEND_SCREEN;
}

static layer_pixel read_premultiplied(const studio *room, size_t sample) {
    layer_pixel pixel = {0};
    float through = 0;
    for (int i = 0; i < 3; i++) {
        pixel.light[i] = decode(room, room->over_black[4 * sample + i]);
        through = larger(through, decode(room, room->over_white[4 * sample + i]) - pixel.light[i]);
    }
    pixel.alpha = larger(1 - through / DIM_GREY, 0);
    return pixel;
}

static layer_pixel read_sample(const studio *room, size_t sample) {
    if (room->blend == FV_BLEND_PREMULTIPLIED) {
        return read_premultiplied(room, sample);
    }
    layer_pixel pixel = {0};
    float white[3];
    for (int i = 0; i < 3; i++) {
        pixel.light[i] = decode(room, room->over_black[4 * sample + i]);
        white[i] = only_brightens(room) ? 1 : decode(room, room->over_white[4 * sample + i]);
        pixel.alpha = larger(pixel.alpha, pixel.light[i] + (1 - white[i]));
    }
    // A tint shows only over white.
    for (int i = 0; i < 3 && room->blend == FV_BLEND_MULTIPLY; i++) {
        pixel.light[i] = larger(white[i] - (1 - pixel.alpha), 0);
    }
    return pixel;
}

static void average_samples(studio *room) {
    memset(room->pixels, 0, (size_t)room->width * room->height * sizeof *room->pixels);
    float share = 1.0F / (float)(room->samples * room->samples);
    for (int y = 0; y < room->target.height; y++) {
        layer_pixel *row = room->pixels + (size_t)(y / room->samples) * room->width;
        for (int x = 0; x < room->target.width; x++) {
            layer_pixel sample = read_sample(room, (size_t)y * room->target.width + x);
            layer_pixel *sum = &row[x / room->samples];
            for (int i = 0; i < 3; i++) {
                sum->light[i] += sample.light[i] * share;
            }
            sum->alpha += sample.alpha * share;
        }
    }
}

bool studio_draw(studio *room, const scene_camera *shot, fv_error *error) {
    float white = room->blend == FV_BLEND_PREMULTIPLIED ? DIM_GREY : 1;
    if (!draw_over(room, shot, 0, room->over_black, error) ||
        (!only_brightens(room) && !draw_over(room, shot, white, room->over_white, error))) {
        return false;
    }
    average_samples(room);
    return true;
}

void studio_close(studio *room) {
    free_pixels(room);
    target_free(&room->target);
    painter_destroy(room->artist);
}
