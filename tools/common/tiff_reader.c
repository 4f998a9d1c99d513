#include "tiff_reader.h"

#include "failure.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <tiffio.h>

// libtiff reads memory only through callbacks.
typedef struct tiff_source {
    fv_bytes file;
    toff_t position;
} tiff_source;

static tmsize_t source_take(thandle_t handle, void *buffer, tmsize_t wanted) {
    tiff_source *source = handle;
    if (source->position >= source->file.size || wanted <= 0) {
        return 0;
    }
    size_t left = source->file.size - source->position;
    size_t count = (size_t)wanted < left ? (size_t)wanted : left;
    memcpy(buffer, (const char *)source->file.data + source->position, count);
    source->position += count;
    return (tmsize_t)count;
}

static tmsize_t source_refuse_write(thandle_t handle, void *buffer, tmsize_t size) {
    (void)handle;
    (void)buffer;
    (void)size;
    return -1;
}

static toff_t source_seek(thandle_t handle, toff_t offset, int origin) {
    tiff_source *source = handle;
    if (origin == SEEK_SET) {
        source->position = offset;
    } else {
        source->position = offset + (origin == SEEK_CUR ? source->position : source->file.size);
    }
    return source->position;
}

static int source_close(thandle_t handle) {
    (void)handle;
    return 0;
}

static toff_t source_size(thandle_t handle) {
    return ((tiff_source *)handle)->file.size;
}

bool tiff_recognizes(fv_bytes file) {
    return file.size >= 4 &&
           (memcmp(file.data, "MM\0*", 4) == 0 || memcmp(file.data, "II*\0", 4) == 0);
}

// Returns whether the file's colours are multiplied by alpha. If they are not, libtiff would
// multiply them and lose those of faint pixels, so it is told that they already are.
static bool keep_stored_colors(TIFF *tiff) {
    uint16_t count = 0;
    uint16_t *kinds = NULL;
    if (!TIFFGetField(tiff, TIFFTAG_EXTRASAMPLES, &count, &kinds) || count == 0) {
        return false;
    }
    if (kinds[0] != EXTRASAMPLE_UNASSALPHA) {
        return kinds[0] == EXTRASAMPLE_ASSOCALPHA;
    }
    uint16_t associated = EXTRASAMPLE_ASSOCALPHA;
    return count != 1 || !TIFFSetField(tiff, TIFFTAG_EXTRASAMPLES, 1, &associated);
}

static unsigned char divide_by_alpha(uint32_t value, uint32_t alpha) {
    if (alpha == 0) {
        return 0;
    }
    return value >= alpha ? 255 : (unsigned char)((value * 255 + alpha / 2) / alpha);
}

// Turns libtiff's packed pixels into bytes, in place.
static void unpack_pixels(uint32_t *pixels, size_t count, bool is_premultiplied) {
    for (size_t i = 0; i < count; i++) {
        uint32_t packed = pixels[i];
        uint32_t divisor = is_premultiplied ? TIFFGetA(packed) : 255;
        unsigned char *bytes = (unsigned char *)&pixels[i];
        bytes[0] = divide_by_alpha(TIFFGetR(packed), divisor);
        bytes[1] = divide_by_alpha(TIFFGetG(packed), divisor);
        bytes[2] = divide_by_alpha(TIFFGetB(packed), divisor);
        bytes[3] = TIFFGetA(packed);
    }
}

static bool damaged(fv_error *error) {
    return fv_fail(error, FV_ERROR_INVALID, "the TIFF image is damaged");
}

static bool read_pixels(TIFF *tiff, image *result, fv_error *error) {
    uint32_t width = 0;
    uint32_t height = 0;
    TIFFGetField(tiff, TIFFTAG_IMAGEWIDTH, &width);
    TIFFGetField(tiff, TIFFTAG_IMAGELENGTH, &height);
    if (!image_check_size(width, height, error)) {
        return false;
    }
    uint64_t block_size = TIFFIsTiled(tiff) ? TIFFTileSize64(tiff) : TIFFStripSize64(tiff);
    if (block_size > MAX_IMAGE_BYTES) {
        return fv_fail(error, FV_ERROR_LIMIT, "the image unpacks to more than the limit of %d MiB",
                       MAX_IMAGE_BYTES >> 20);
    }

    size_t count = (size_t)width * height;
    uint32_t *pixels = calloc(count, sizeof *pixels);
    if (!pixels) {
        return fail_memory(error);
    }
    bool is_premultiplied = keep_stored_colors(tiff);
    if (!TIFFReadRGBAImageOriented(tiff, width, height, pixels, ORIENTATION_TOPLEFT, true)) {
        free(pixels);
        return damaged(error);
    }
    unpack_pixels(pixels, count, is_premultiplied);
    *result = (image){(unsigned char *)pixels, (int)width, (int)height};
    return true;
}

bool tiff_decode(fv_bytes file, image *result, fv_error *error) {
    // Its own handlers print to stderr.
    TIFFSetErrorHandler(NULL);
    TIFFSetWarningHandler(NULL);
    tiff_source source = {.file = file};
    TIFF *tiff = TIFFClientOpen("texture", "rm", &source, source_take, source_refuse_write,
                                source_seek, source_close, source_size, NULL, NULL);
    if (!tiff) {
        return damaged(error);
    }
    bool ok = read_pixels(tiff, result, error);
    TIFFClose(tiff);
    return ok;
}
