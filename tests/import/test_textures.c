// Embedded and external textures.
#include "support.h"

#include <image_file.h>
#include <nettle/base64.h>
#include <plist/plist.h>
#include <stb_image.h>
#include <stb_image_write.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <tiffio.h>
#include <unistd.h>
#include <webp/encode.h>
#include <zlib.h>

// Two by two, top row first. The last pixel is too faint to survive being premultiplied.
static const unsigned char picture[16] = {255, 0, 0,   255, 0,   255, 0,  51,
                                          0,   0, 255, 255, 200, 100, 50, 2};

typedef enum packing {
    PLAIN,
    ZLIB,
    GZIP
} packing;

static void write_png(const char *path, int width, int height) {
    unsigned char *pixels = calloc((size_t)width * height + 4, 4);
    memcpy(pixels, picture, sizeof picture);
    assert_true(stbi_write_png(path, width, height, 4, pixels, 0));
    free(pixels);
}

static void write_tiff(const char *path, const unsigned char pixels[16], uint16_t alpha,
                       int orientation) {
    TIFF *tiff = TIFFOpen(path, "wb");
    TIFFSetField(tiff, TIFFTAG_IMAGEWIDTH, 2);
    TIFFSetField(tiff, TIFFTAG_IMAGELENGTH, 2);
    TIFFSetField(tiff, TIFFTAG_SAMPLESPERPIXEL, 4);
    TIFFSetField(tiff, TIFFTAG_BITSPERSAMPLE, 8);
    TIFFSetField(tiff, TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_RGB);
    TIFFSetField(tiff, TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG);
    TIFFSetField(tiff, TIFFTAG_EXTRASAMPLES, 1, &alpha);
    TIFFSetField(tiff, TIFFTAG_ORIENTATION, orientation);
    unsigned char strip[16];
    memcpy(strip, pixels, sizeof strip);
    assert_int_equal(TIFFWriteEncodedStrip(tiff, 0, strip, sizeof strip), sizeof strip);
    TIFFClose(tiff);
}

// Takes over `bytes`.
static unsigned char *pack(unsigned char *bytes, size_t *size, packing way) {
    if (way == PLAIN) {
        return bytes;
    }
    z_stream stream = {.next_in = bytes, .avail_in = (uInt)*size};
    deflateInit2(&stream, Z_BEST_SPEED, Z_DEFLATED, way == GZIP ? 31 : 15, 8, Z_RLE);
    stream.avail_out = (uInt)deflateBound(&stream, *size);
    unsigned char *packed = stream.next_out = malloc(stream.avail_out);
    assert_int_equal(deflate(&stream, Z_FINISH), Z_STREAM_END);
    *size = stream.total_out;
    deflateEnd(&stream);
    free(bytes);
    return packed;
}

// Moves the file "image" into a particle file, less its last `cut` bytes once packed.
static void embed(const char *path, packing way, size_t cut) {
    size_t size;
    unsigned char *bytes = (unsigned char *)get_bytes("image", &size);
    remove("image");
    bytes = pack(bytes, &size, way);
    size -= cut;

    const char *start = strstr(path, ".pex") ? BASIC "texture.name=dot.png texture.data="
                                             : BASIC "textureFileName=dot.png textureImageData=";
    size_t room = strlen(start) + BASE64_ENCODE_RAW_LENGTH(size) + 1;
    char *settings = calloc(room, 1);
    base64_encode_raw(settings + snprintf(settings, room, "%s", start), size, bytes);
    write_settings(path, settings);
    free(settings);
    free(bytes);
}

static void assert_texture(const import_result *result, const char *name, int side,
                           const unsigned char *expected) {
    assert_string_equal(emitter_of(result)->render.texture, name);
    const import_asset *texture = import_find_asset(result, name);
    assert_non_null(texture);
    assert_memory_equal(texture->bytes, "\x89PNG", 4);
    int width, height;
    unsigned char *pixels =
        stbi_load_from_memory(texture->bytes, (int)texture->size, &width, &height, NULL, 4);
    assert_non_null(pixels);
    assert_int_equal(width, side);
    assert_int_equal(height, side);
    assert_memory_equal(pixels, expected, (size_t)side * side * 4);
    free(pixels);
}

static void assert_imports_picture(const char *path, const char *name,
                                   const unsigned char *pixels) {
    import_result result = import_ok(path);
    assert_texture(&result, name, 2, pixels);
    assert_int_equal(result.note_count, 0);
    import_result_free(&result);
}

static void assert_stand_in(const char *path, const char *note) {
    import_result result = import_ok(path);
    assert_string_equal(emitter_of(&result)->render.texture, "builtin:soft");
    assert_int_equal(result.asset_count, 0);
    if (!has_note(&result, note)) {
        fail_msg("no note \"%s\", but \"%s\"", note, result.notes[0]);
    }
    import_result_free(&result);
}

static void every_packing_gives_the_picture(void **state) {
    (void)state;
    for (int way = PLAIN; way <= GZIP; way++) {
        write_png("image", 2, 2);
        embed(PEX, (packing)way, 0);
        assert_imports_picture(PEX, "dot.png", picture);

        write_tiff("image", picture, EXTRASAMPLE_UNASSALPHA, ORIENTATION_TOPLEFT);
        embed(PLIST, (packing)way, 0);
        assert_imports_picture(PLIST, "dot.png", picture);
    }
}

static void a_tiff_comes_out_upright_and_not_premultiplied(void **state) {
    (void)state;
    const unsigned char stored[16] = {0, 0, 255, 255, 0, 0, 0, 0, 255, 0, 0, 255, 0, 51, 17, 51};
    const unsigned char shown[16] = {255, 0, 0, 255, 0, 255, 85, 51, 0, 0, 255, 255, 0, 0, 0, 0};
    write_tiff("image", stored, EXTRASAMPLE_ASSOCALPHA, ORIENTATION_BOTLEFT);
    embed(PLIST, GZIP, 0);
    assert_imports_picture(PLIST, "dot.png", shown);
}

static void a_binary_plist_may_hold_the_image_as_data(void **state) {
    (void)state;
    write_png("image", 2, 2);
    size_t size;
    char *png = get_bytes("image", &size);
    plist_t list = plist_new_dict();
    plist_dict_set_item(list, "maxParticles", plist_new_uint(5));
    plist_dict_set_item(list, "particleLifespan", plist_new_real(1));
    plist_dict_set_item(list, "textureImageData", plist_new_data(png, size));
    char *file = NULL;
    uint32_t file_size = 0;
    plist_to_bin(list, &file, &file_size);
    put_bytes(PLIST, file, file_size);
    assert_imports_picture(PLIST, "texture.png", picture);
    free(file);
    plist_free(list);
    free(png);
}

static void external_textures_are_found(void **state) {
    (void)state;
    assert_int_equal(mkdir("effects", 0777), 0);
    assert_int_equal(mkdir("effects/art", 0777), 0);
    write_png("effects/dot.png", 2, 2);
    write_tiff("effects/art/\xc3\xa9toile.tiff", picture, EXTRASAMPLE_UNASSALPHA,
               ORIENTATION_TOPLEFT);
    static const char *const cases[][2] = {
        {BASIC "textureFileName=dot.png", "dot.png"},
        {BASIC "textureFileName=Dot.PNG", "Dot.png"},
        {BASIC "textureFileName=C:\\Users\\art\\dot.png", "dot.png"},
        {BASIC "textureFileName=/Users/art/dot.png", "dot.png"},
        {BASIC "textureFileName=Art\\\xc3\xa9toile.tiff", "\xc3\xa9toile.png"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof cases[0]; i++) {
        write_settings("effects/a.plist", cases[i][0]);
        assert_imports_picture("effects/a.plist", cases[i][1], picture);
    }
    write_png("outside.png", 2, 2);
    write_settings("effects/a.plist", BASIC "textureFileName=..\\Outside.png");
    assert_imports_picture("effects/a.plist", "Outside.png", picture);
    put_file("outside.png", "a secret");
    assert_stand_in("effects/a.plist", "skipped; it is not a PNG");
    assert_true(remove("outside.png") == 0 && mkfifo("outside.png", 0666) == 0);
    assert_stand_in("effects/a.plist", "not a plain file");
}

static void the_embedded_image_wins_over_a_namesake(void **state) {
    (void)state;
    write_png("image", 2, 2);
    embed(PLIST, GZIP, 0);
    write_png("dot.png", 3, 3);
    import_result result = import_ok(PLIST);
    assert_texture(&result, "dot.png", 2, picture);
    assert_true(has_note(&result, "the file beside this one is skipped"));
    import_result_free(&result);
}

static void starling_keeps_the_shape_of_a_picture(void **state) {
    (void)state;
    write_png("tall.png", 1, 3);
    import_result result = import_settings(
        PEX, BASIC "texture.name=tall.png startParticleSize=10 finishParticleSize=10");
    unsigned char square[3][3][4] = {0};
    for (int row = 0; row < 3; row++) {
        memcpy(square[row][1], picture + row * 4, 4);
    }
    assert_texture(&result, "tall.png", 3, (const unsigned char *)square);
    assert_near(play_for(&result, 0.1)->items[0].size[1], 0.3, 1e-4);
    import_result_free(&result);
}

static void a_damaged_image_gets_a_stand_in_and_a_note(void **state) {
    (void)state;
    write_settings(PLIST, BASIC "textureImageData=not*base64");
    assert_stand_in(PLIST, "embedded texture: skipped; its base64 text is damaged");
    write_settings(PLIST, BASIC "textureImageData=aGVsbG8=");
    assert_stand_in(PLIST, "it is not a PNG, TIFF");
    write_tiff("image", picture, EXTRASAMPLE_UNASSALPHA, ORIENTATION_TOPLEFT);
    embed(PLIST, PLAIN, 100);
    assert_stand_in(PLIST, "the TIFF image is damaged");
    write_png("image", 2, 2);
    embed(PLIST, PLAIN, 30);
    assert_stand_in(PLIST, "the image is damaged");
    write_png("image", 2, 2);
    embed(PLIST, GZIP, 9);
    assert_stand_in(PLIST, "its compressed data is damaged (it ends early)");

    write_png("dot.png", 2, 2);
    import_result result = import_ok(PLIST);
    assert_texture(&result, "dot.png", 2, picture);
    import_result_free(&result);
}

static void a_png_may_not_hold_far_more_than_its_pixels(void **state) {
    (void)state;
    const size_t low_byte_of_height = 23;
    write_png("image", 200, 200);
    size_t size;
    char *png = get_bytes("image", &size);
    png[low_byte_of_height] = 1;
    put_bytes("image", png, size);
    free(png);
    embed(PLIST, PLAIN, 0);
    assert_stand_in(PLIST, "the image is damaged");
}

static void an_xcode_png_becomes_a_plain_one(void **state) {
    (void)state;
    // One premultiplied BGRA pixel, in a stored block with no zlib header. Checksums are not read.
    static const char png[] = "\x89PNG\r\n\x1a\n"
                              "\0\0\0\4CgBI\x50\0\x20\2...."
                              "\0\0\0\rIHDR\0\0\0\1\0\0\0\1\x08\6\0\0\0...."
                              "\0\0\0\x0cIDAT\1\5\0\xfa\xff\0\x11\0\x33\x33\0\0...."
                              "\0\0\0\0IEND....";
    put_bytes("dot.png", png, sizeof png - 1);
    import_result result = import_settings(PLIST, BASIC "textureFileName=dot.png");
    assert_texture(&result, "dot.png", 1, (const unsigned char[]){255, 0, 85, 51});
    assert_memory_equal(result.assets[0].bytes + 12, "IHDR", 4);
    import_result_free(&result);
}

static void limits_are_refused(void **state) {
    (void)state;
    write_png("image", MAX_IMAGE_SIDE + 1, 1);
    embed(PLIST, GZIP, 0);
    assert_refused(PLIST, FV_ERROR_LIMIT, "embedded texture: the image is 8193 by 1 pixels");

    put_file("image", "");
    assert_int_equal(truncate("image", IMPORT_MAX_UNPACKED_BYTES + 1), 0);
    embed(PLIST, GZIP, 0);
    assert_refused(PLIST, FV_ERROR_LIMIT, "inflates to more than the limit of 80 MiB");
}

static void webp_and_a_top_down_bmp_are_read(void **state) {
    (void)state;
    uint8_t *webp = NULL;
    size_t size = WebPEncodeLosslessRGBA(picture, 2, 2, 8, &webp);
    put_bytes("dot.webp", webp, size);
    WebPFree(webp);
    write_settings(PLIST, BASIC "textureFileName=dot.webp");
    assert_imports_picture(PLIST, "dot.png", picture);

    // A negative height says that the rows, which stb writes from the bottom, are from the top.
    const size_t height_at = 22;
    assert_true(stbi_write_bmp("dot.bmp", 2, 2, 4, picture));
    char *bmp = get_bytes("dot.bmp", &size);
    memcpy(bmp + height_at, (const unsigned char[]){0xfe, 0xff, 0xff, 0xff}, 4);
    put_bytes("dot.bmp", bmp, size);
    free(bmp);
    unsigned char flipped[16];
    memcpy(flipped, picture + 8, 8);
    memcpy(flipped + 8, picture, 8);
    write_settings(PLIST, BASIC "textureFileName=dot.bmp");
    assert_imports_picture(PLIST, "dot.png", flipped);
}

static void an_image_that_is_cut_short_is_not_copied(void **state) {
    (void)state;
    assert_true(stbi_write_tga("dot.tga", 2, 2, 4, picture));
    struct stat status;
    assert_true(stat("dot.tga", &status) == 0 && truncate("dot.tga", status.st_size - 1) == 0);
    write_settings(PLIST, BASIC "textureFileName=dot.tga");
    assert_stand_in(PLIST, "the image is damaged or cut short");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(every_packing_gives_the_picture),
        scratch_test(a_tiff_comes_out_upright_and_not_premultiplied),
        scratch_test(a_binary_plist_may_hold_the_image_as_data),
        scratch_test(external_textures_are_found),
        scratch_test(the_embedded_image_wins_over_a_namesake),
        scratch_test(starling_keeps_the_shape_of_a_picture),
        scratch_test(a_damaged_image_gets_a_stand_in_and_a_note),
        scratch_test(a_png_may_not_hold_far_more_than_its_pixels),
        scratch_test(an_xcode_png_becomes_a_plain_one),
        scratch_test(limits_are_refused),
        scratch_test(webp_and_a_top_down_bmp_are_read),
        scratch_test(an_image_that_is_cut_short_is_not_copied),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
