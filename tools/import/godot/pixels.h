// Pictures that a scene holds, or gives the recipe for.
#ifndef FAVILLA_IMPORT_GODOT_PIXELS_H
#define FAVILLA_IMPORT_GODOT_PIXELS_H

#include "image_file.h"
#include "project.h"

typedef struct gd_texels {
    const double *values; ///< In the builder's memory.
    int count;
    int channels; ///< Grey; red and green; RGB; or RGBA.
} gd_texels;

/// Of an ImageTexture, row by row. None if `texture` is NULL, or is in a format that is not read.
gd_texels gd_read_texels(const gd_object *texture);

fv_rgba gd_texel(gd_texels texels, int index);

/// Makes the picture of an image, gradient or noise texture. The caller frees its
/// pixels. A large recipe is painted smaller, so `size` is what Godot's would be. False for any
/// other texture.
bool gd_paint_texture(const gd_object *texture, image *picture, fv_vec3 *size);

#endif
