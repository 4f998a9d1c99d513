// Writing pictures as PNG and animated WebP. Pictures come as GL reads them, with the bottom row
// first. Files are replaced atomically.
#ifndef FAVILLA_CLI_GRAPHICS_ENCODE_H
#define FAVILLA_CLI_GRAPHICS_ENCODE_H

#include "image_file.h"

#define MAX_WEBP_SIDE 16383

bool png_write(const char *path, const image *picture, fv_error *error);

/// An animated WebP that loops.
typedef struct animation {
    struct WebPAnimEncoder *encoder;
    const char *path;
    double fps;
    bool lossless;
    int frames; ///< Added so far.
} animation;

/// Fill in `path`, `fps` and `lossless`, and leave the rest zero.
bool animation_add(animation *movie, const image *frame, fv_error *error);

/// Needs at least one frame.
bool animation_write(animation *movie, fv_error *error);

void animation_free(animation *movie);

#endif
