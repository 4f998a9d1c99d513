#include "texture_png.h"

#include "source_files.h"

#include <stb_image_write.h>
#include <stdlib.h>
#include <string.h>

bool texture_make_square(image *picture, fv_error *error) {
    size_t width = picture->width;
    size_t height = picture->height;
    size_t side = width > height ? width : height;
    unsigned char *square = calloc(side * side, 4);
    if (!square) {
        return import_no_memory(error);
    }
    unsigned char *corner = square + ((side - height) / 2 * side + (side - width) / 2) * 4;
    for (size_t row = 0; row < height; row++) {
        memcpy(corner + row * side * 4, picture->pixels + row * width * 4, width * 4);
    }
    free(picture->pixels);
    *picture = (image){square, (int)side, (int)side};
    return true;
}

// stb hands over the whole file in one call.
static void keep_png(void *user, void *data, int size) {
    import_bytes *png = user;
    *png = (import_bytes){malloc(size), size};
    if (png->data) {
        memcpy(png->data, data, size);
    }
}

bool texture_encode_png(const image *picture, import_bytes *png, fv_error *error) {
    *png = (import_bytes){0};
    stbi_write_png_to_func(keep_png, png, picture->width, picture->height, 4, picture->pixels, 0);
    return png->data ? true : import_no_memory(error);
}

bool builder_add_image(import_builder *builder, const char *wanted_name, const image *pixels,
                       import_picture *picture) {
    import_bytes png;
    *picture = (import_picture){NULL, pixels->width, pixels->height};
    if (texture_encode_png(pixels, &png, NULL)) {
        picture->name = builder_add_texture(builder, wanted_name, png);
    }
    builder->out_of_memory = builder->out_of_memory || !picture->name;
    return picture->name != NULL;
}

static bool read_texture(import_builder *builder, const char *path, import_picture *picture,
                         fv_error *cause) {
    import_bytes file;
    image pixels = {0};
    if (!source_read(path, MAX_IMAGE_BYTES, &file, cause)) {
        return false;
    }
    fv_bytes contents = {file.data, file.size};
    if (!image_decode(contents, &pixels, cause)) {
        free(file.data);
        return false;
    }
    if (image_is_plain_png(contents)) {
        const char *name = builder_add_texture(builder, path, file);
        *picture = (import_picture){name, pixels.width, pixels.height};
    } else {
        free(file.data);
        builder_add_image(builder, path, &pixels, picture);
    }
    free(pixels.pixels);
    return picture->name ? true : import_no_memory(cause);
}

typedef struct loaded_texture {
    import_picture picture;
    fv_error cause; ///< If it has no name.
} loaded_texture;

bool builder_load_texture(import_builder *builder, const char *path, import_picture *picture,
                          fv_error *cause) {
    name_entry *entry = name_list_add(&builder->loaded, path, cause);
    if (!entry || !name_list_add(&builder->result->files, path, cause)) {
        builder->out_of_memory = true;
        return false;
    }
    loaded_texture *loaded = entry->value;
    if (!loaded) {
        loaded = entry->value = builder_allocate(builder, 1, sizeof *loaded);
        if (!loaded) {
            return import_no_memory(cause);
        }
        read_texture(builder, path, &loaded->picture, &loaded->cause);
    }
    *picture = loaded->picture;
    return picture->name || fv_fail(cause, loaded->cause.status, "%s", loaded->cause.message);
}
