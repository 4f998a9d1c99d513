// The picture that a bake makes: frames in a grid, in sRGB.
#ifndef FAVILLA_CLI_BAKE_SHEET_H
#define FAVILLA_CLI_BAKE_SHEET_H

#include "image_file.h"
#include "studio.h"

typedef enum sheet_alpha {
    SHEET_STRAIGHT, ///< Alpha is rounded to the nearest, and edges keep their full colour.
    SHEET_GLOWING, ///< Straight, with alpha rounded up and colour dimmed to keep faint light exact.
    SHEET_PREMULTIPLIED,
} sheet_alpha;

typedef struct sheet {
    int columns;
    int rows;
    int frame_width;
    int frame_height;
    sheet_alpha alpha;
    image picture; ///< Bottom row first. The owner frees its pixels.
} sheet;

/// Makes a clear picture for the grid.
bool sheet_allocate(sheet *page, fv_error *error);

/// Frames are counted along the rows from the top left.
void sheet_put(const sheet *page, int frame, const layer_pixel *pixels);

/// Gives each clear pixel the colour of the nearest that is not, so that filtering with straight
/// alpha draws no dark fringe.
bool sheet_spread_colors(const sheet *page, fv_error *error);

#endif
