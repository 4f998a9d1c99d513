#include "texture_upload.h"

#include "mipmaps.h"

#define BUILTIN_FLOATS ((size_t)4 * FV_BUILTIN_TEXTURE_SIZE * FV_BUILTIN_TEXTURE_SIZE)

static GLuint bind_new_texture(void) {
    GLuint id = 0;
    glGenTextures(1, &id);
    glBindTexture(GL_TEXTURE_2D, id);
    return id;
}

GLuint fv_gl_upload_builtin(fv_builtin_texture texture, const fv_gl_features *features,
                            const fv_allocator *allocator) {
    size_t bytes =
        sizeof(float) * (BUILTIN_FLOATS + fv_gl_mipmaps_scratch(FV_BUILTIN_TEXTURE_SIZE));
    float *pixels = fv_allocate(allocator, bytes);
    if (!pixels) {
        return 0;
    }
    fv_builtin_texture_pixels(texture, pixels);

    fv_gl_upload_state host = fv_gl_borrow_for_upload(features);
    GLuint id = bind_new_texture();
    int size = texture == FV_TEXTURE_NONE ? 1 : FV_BUILTIN_TEXTURE_SIZE;
    fv_gl_mipmaps mipmaps = fv_gl_mipmaps_begin(size, size, pixels + BUILTIN_FLOATS);
    for (int y = 0; y < size; y++) {
        fv_gl_mipmaps_add_row(&mipmaps, pixels + 4 * size * y);
    }
    fv_gl_give_back_upload(features, &host);
    fv_release(allocator, pixels, bytes);
    return id;
}

static const uint8_t *row_of(const fv_gl_texture *source, int y) {
    int row = source->bottom_up ? source->height - 1 - y : y;
    return source->pixels + 4 * (size_t)source->width * (size_t)row;
}

static void upload_color(const fv_gl_texture *source, fv_gl_texture_use use, float *row,
                         float *scratch) {
    fv_gl_mipmaps mipmaps = fv_gl_mipmaps_begin(source->width, source->height, scratch);
    for (int y = 0; y < source->height; y++) {
        (use == FV_GL_USE_COLOR ? fv_premultiply_srgb : fv_decode_srgb)(row_of(source, y), row,
                                                                        (size_t)source->width);
        fv_gl_mipmaps_add_row(&mipmaps, row);
    }
}

static void upload_data(const fv_gl_texture *source) {
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, source->width, source->height, 0, GL_RGBA,
                 GL_UNSIGNED_BYTE, NULL);
    for (int y = 0; y < source->height; y++) {
        glTexSubImage2D(GL_TEXTURE_2D, 0, 0, y, source->width, 1, GL_RGBA, GL_UNSIGNED_BYTE,
                        row_of(source, y));
    }
    glGenerateMipmap(GL_TEXTURE_2D);
}

GLuint fv_gl_upload_pixels(const fv_gl_texture *source, fv_gl_texture_use use,
                           const fv_gl_features *features, const fv_allocator *allocator,
                           fv_error *error) {
    int width = source->width;
    int height = source->height;
    int limit = features->max_texture_size;
    if (width < 1 || height < 1 || width > limit || height > limit) {
        fv_fail(error, width < 1 || height < 1 ? FV_ERROR_INVALID : FV_ERROR_LIMIT,
                "the texture is %d by %d pixels; this graphics driver takes 1 to %d a side", width,
                height, limit);
        return 0;
    }
    size_t row_floats = 4 * (size_t)width;
    size_t bytes = sizeof(float) * (row_floats + fv_gl_mipmaps_scratch(width));
    float *row = fv_allocate(allocator, bytes);
    if (!row) {
        fv_fail(error, FV_ERROR_MEMORY, "out of memory for the texture");
        return 0;
    }

    fv_gl_upload_state host = fv_gl_borrow_for_upload(features);
    GLuint id = bind_new_texture();
    if (use == FV_GL_USE_DATA) {
        upload_data(source);
    } else {
        upload_color(source, use, row, row + row_floats);
    }
    fv_gl_give_back_upload(features, &host);
    fv_release(allocator, row, bytes);
    return id;
}
