#include "sheet.h"

#include "failure.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

bool sheet_allocate(sheet *page, fv_error *error) {
    image *picture = &page->picture;
    picture->width = page->columns * page->frame_width;
    picture->height = page->rows * page->frame_height;
    picture->pixels = calloc((size_t)picture->width * picture->height, 4);
    return picture->pixels || fail_memory(error);
}

static void encode_pixel(sheet_alpha form, layer_pixel pixel, uint8_t bytes[4]) {
    double alpha = fmin(pixel.alpha, 1);
    if (form == SHEET_GLOWING) {
        alpha = ceil(255 * (alpha - FAINTEST_ALPHA)) / 255;
    }
    bytes[3] = (uint8_t)lround(255 * alpha);
    double divisor = form == SHEET_PREMULTIPLIED ? 1 : alpha;
    bool shows = form == SHEET_PREMULTIPLIED || bytes[3] > 0;
    for (int i = 0; i < 3; i++) {
        double color = shows ? fmin(pixel.light[i] / divisor, 1) : 0;
        bytes[i] = (uint8_t)lround(255 * fv_linear_to_srgb(color));
    }
}

void sheet_put(const sheet *page, int frame, const layer_pixel *pixels) {
    size_t left = (size_t)(frame % page->columns) * page->frame_width;
    size_t bottom = (size_t)(page->rows - 1 - frame / page->columns) * page->frame_height;
    for (int y = 0; y < page->frame_height; y++) {
        uint8_t *row = page->picture.pixels + 4 * ((bottom + y) * page->picture.width + left);
        for (int x = 0; x < page->frame_width; x++) {
            encode_pixel(page->alpha, *pixels++, row + 4 * x);
        }
    }
}

static void take_if_nearer(uint8_t *pixels, uint16_t *distances, size_t to, size_t from) {
    if (distances[from] + 1 < distances[to]) {
        distances[to] = (uint16_t)(distances[from] + 1);
        memcpy(pixels + 4 * to, pixels + 4 * from, 3);
    }
}

// A sweep each way finds every distance, counted along rows and columns.
bool sheet_spread_colors(const sheet *page, fv_error *error) {
    uint8_t *pixels = page->picture.pixels;
    size_t width = (size_t)page->picture.width;
    size_t count = width * page->picture.height;
    uint16_t *distances = calloc(count, sizeof *distances);
    if (!distances) {
        return fail_memory(error);
    }
    for (size_t i = 0; i < count; i++) {
        distances[i] = pixels[4 * i + 3] > 0 ? 0 : UINT16_MAX;
        take_if_nearer(pixels, distances, i, i % width > 0 ? i - 1 : i);
        take_if_nearer(pixels, distances, i, i >= width ? i - width : i);
    }
    for (size_t i = count; i-- > 0;) {
        take_if_nearer(pixels, distances, i, (i + 1) % width > 0 ? i + 1 : i);
        take_if_nearer(pixels, distances, i, i + width < count ? i + width : i);
    }
    free(distances);
    return true;
}
