#include "image_file.h"

#include "failure.h"
#include "tiff_reader.h"

#include <inttypes.h>
#include <stb_image.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <webp/decode.h>

#define PNG_SIGNATURE_SIZE 8
#define PNG_CHUNK_FRAME_SIZE 12 // Length, type and checksum.

static bool fail_damaged(fv_error *error) {
    return fv_fail(error, FV_ERROR_INVALID, "the image is damaged or cut short");
}

bool image_check_size(int64_t width, int64_t height, fv_error *error) {
    if (width > MAX_IMAGE_SIDE || height > MAX_IMAGE_SIDE) {
        return fv_fail(error, FV_ERROR_LIMIT,
                       "the image is %" PRId64 " by %" PRId64 " pixels; the limit is %d a side",
                       width, height, MAX_IMAGE_SIDE);
    }
    return (width > 0 && height > 0) || fail_damaged(error);
}

bool image_is_plain_png(fv_bytes file) {
    // Xcode's kind has a chunk of its own before the header.
    static const char start[] = "\x89PNG\r\n\x1a\n\0\0\0\rIHDR";
    return file.size >= sizeof start && memcmp(file.data, start, sizeof start - 1) == 0;
}

static bool decode_webp(fv_bytes file, image *result, fv_error *error) {
    if (!image_check_size(result->width, result->height, error)) {
        return false;
    }
    int row_bytes = 4 * result->width;
    size_t size = (size_t)row_bytes * result->height;
    uint8_t *pixels = malloc(size);
    if (!pixels) {
        return fail_memory(error);
    }
    if (!WebPDecodeRGBAInto(file.data, file.size, pixels, size, row_bytes)) {
        free(pixels);
        return fv_fail(error, FV_ERROR_INVALID, "the image is damaged, cut short or animated");
    }
    result->pixels = pixels;
    return true;
}

// Copies the contents of a PNG's image chunks one after another, and returns their size.
static size_t gather_png_data(fv_bytes file, char *data) {
    size_t size = 0;
    for (size_t at = PNG_SIGNATURE_SIZE; at + PNG_CHUNK_FRAME_SIZE <= file.size;) {
        const unsigned char *chunk = (const unsigned char *)file.data + at;
        size_t length = (size_t)chunk[0] << 24 | chunk[1] << 16 | chunk[2] << 8 | chunk[3];
        if (length > file.size - at - PNG_CHUNK_FRAME_SIZE) {
            break;
        }
        if (memcmp(chunk + 4, "IDAT", 4) == 0) {
            memcpy(data + size, chunk + 8, length);
            size += length;
        }
        at += length + PNG_CHUNK_FRAME_SIZE;
    }
    return size;
}

// stb inflates all of a PNG's data, however few pixels it claims, so try that in a fixed space.
static bool check_png_data(fv_bytes file, const image *claimed, fv_error *error) {
    // Eight bytes a pixel at most, a filter byte for each row of each pass, and room for padding.
    int room = (claimed->width * 8 + 8) * claimed->height + 4096;
    char *data = malloc(file.size + room);
    if (!data) {
        return fail_memory(error);
    }
    int size = (int)gather_png_data(file, data);
    int inflated = image_is_plain_png(file)
                       ? stbi_zlib_decode_buffer(data + size, room, data, size)
                       : stbi_zlib_decode_noheader_buffer(data + size, room, data, size);
    free(data);
    return inflated >= 0 || fail_damaged(error);
}

// stb decodes a TGA or BMP that is cut short as if the rest were there. Given a stream, it leaves
// off where the image ends, so zeroes after the file show whether it read too far.
static bool load_with_stb(fv_bytes file, image *result, fv_error *error) {
    size_t padded_size = file.size + 256;
    uint8_t *padded = calloc(padded_size, 1);
    FILE *stream =
        padded ? fmemopen(memcpy(padded, file.data, file.size), padded_size, "rb") : NULL;
    if (!stream) {
        free(padded);
        return fail_memory(error);
    }
    // PNG files out of an iOS application are stored as premultiplied BGRA.
    stbi_convert_iphone_png_to_rgb(true);
    stbi_set_unpremultiply_on_load(true);
    uint8_t *pixels = stbi_load_from_file(stream, &result->width, &result->height, NULL, 4);
    bool is_whole = pixels && ftell(stream) <= (long)file.size;
    fclose(stream);
    free(padded);
    if (!is_whole) {
        free(pixels);
        return fail_damaged(error);
    }
    result->pixels = pixels;
    return true;
}

static bool decode_with_stb(fv_bytes file, image *result, fv_error *error) {
    if (!stbi_info_from_memory(file.data, (int)file.size, &result->width, &result->height, NULL)) {
        return fv_fail(error, FV_ERROR_INVALID,
                       "it is not a PNG, TIFF, JPEG, WebP, TGA, BMP, GIF or PSD image");
    }
    bool is_png = memcmp(file.data, "\x89PNG", 4) == 0;
    // A BMP that is stored top row first reports a negative height.
    return image_check_size(result->width, llabs(result->height), error) &&
           (!is_png || check_png_data(file, result, error)) && load_with_stb(file, result, error);
}

bool image_decode(fv_bytes file, image *result, fv_error *error) {
    *result = (image){0};
    if (tiff_recognizes(file)) {
        return tiff_decode(file, result, error);
    }
    if (WebPGetInfo(file.data, file.size, &result->width, &result->height)) {
        return decode_webp(file, result, error);
    }
    return decode_with_stb(file, result, error);
}
