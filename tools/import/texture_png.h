// Other engines' textures as PNG files.
#ifndef FAVILLA_IMPORT_TEXTURE_PNG_H
#define FAVILLA_IMPORT_TEXTURE_PNG_H

#include "builder.h"
#include "image_file.h"

/// Centres the picture on the smallest transparent square that holds it.
bool texture_make_square(image *picture, fv_error *error);

bool texture_encode_png(const image *picture, import_bytes *png, fv_error *error);

/// One of the result's textures.
typedef struct import_picture {
    const char *name; ///< For `render.texture`.
    int width;
    int height;
} import_picture;

/// Adds a picture that was made or changed here. It stays the caller's. Fails only for memory.
bool builder_add_image(import_builder *builder, const char *wanted_name, const image *pixels,
                       import_picture *picture);

/// Adds the image file at `path`, which is read only once, and lists it among the result's files.
/// On failure `cause` says why, and the import can go on.
bool builder_load_texture(import_builder *builder, const char *path, import_picture *picture,
                          fv_error *cause);

#endif
