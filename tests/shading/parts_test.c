// The parts of drawing that need no graphics API.
#include <favilla/favilla.h>

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

#define SIZE FV_BUILTIN_TEXTURE_SIZE

static float pixels[SIZE][SIZE][4];

static void shader_text_is_cut_as_snprintf_cuts_it(void **state) {
    (void)state;
    static char text[65536];
    fv_material material = {.type = FV_RENDER_STRETCHED};
    fv_pipeline pipeline = {.material = &material};
    size_t length = fv_shader_source(&pipeline, FV_GLSL_300_ES, FV_STAGE_VERTEX, NULL, 0);
    assert_int_equal(fv_shader_source(&pipeline, FV_GLSL_300_ES, FV_STAGE_VERTEX, text, 16),
                     length);
    assert_string_equal(text, "#version 300 es");
    fv_shader_source(&pipeline, FV_GLSL_300_ES, FV_STAGE_VERTEX, text, sizeof text);
    assert_int_equal(strlen(text), length);

    material.type = (fv_render_type)99;
    assert_int_equal(fv_shader_source(&pipeline, FV_GLSL_330, FV_STAGE_VERTEX, text, 16), 0);
    assert_string_equal(text, "");
}

static void sprite_textures_are_in_range_and_clear_at_the_border(void **state) {
    (void)state;
    for (int texture = FV_TEXTURE_SOFT; texture < FV_TEXTURE_COUNT; texture++) {
        if (texture == FV_TEXTURE_NOISE || texture == FV_TEXTURE_BEAM) {
            continue;
        }
        assert_true(fv_builtin_texture_pixels(texture, pixels[0][0]));
        float most = 0;
        for (int i = 0; i < SIZE * SIZE; i++) {
            const float *pixel = pixels[i / SIZE][i % SIZE];
            assert_true(pixel[0] >= 0 && pixel[0] <= pixel[3] && pixel[3] <= 1);
            most = fmaxf(most, pixel[3]);
        }
        assert_true(most > 0.9F);
        for (int i = 0; i < SIZE; i++) {
            assert_true(pixels[0][i][3] == 0 && pixels[SIZE - 1][i][3] == 0);
            assert_true(pixels[i][0][3] == 0 && pixels[i][SIZE - 1][3] == 0);
        }
    }
    assert_false(fv_builtin_texture_pixels(FV_TEXTURE_COUNT, pixels[0][0]));
}

static void bytes_are_the_same_picture_as_a_png_holds_it(void **state) {
    (void)state;
    static uint8_t bytes[SIZE * SIZE * 4];
    static float decoded[SIZE * SIZE * 4];
    float *floats = pixels[0][0];
    assert_true(fv_builtin_texture_pixels(FV_TEXTURE_SMOKE, floats));
    assert_true(fv_builtin_texture_bytes(FV_TEXTURE_SMOKE, bytes));
    fv_premultiply_srgb(bytes, decoded, SIZE * SIZE);
    for (int i = 0; i < SIZE * SIZE * 4; i++) {
        assert_true(fabsf(decoded[i] - floats[i]) < 2.0F / 255);
    }
    // Clear pixels have a colour, or filtering would darken the edges.
    assert_memory_equal(bytes, ((uint8_t[]){255, 255, 255, 0}), 4);
    assert_false(fv_builtin_texture_bytes(FV_TEXTURE_COUNT, bytes));
}

static void the_beam_is_the_same_all_along_and_clear_at_its_edges(void **state) {
    (void)state;
    assert_true(fv_builtin_texture_pixels(FV_TEXTURE_BEAM, pixels[0][0]));
    for (int i = 0; i < SIZE * SIZE; i++) {
        assert_true(pixels[i / SIZE][i % SIZE][3] == pixels[i / SIZE][0][3]);
    }
    assert_true(pixels[0][0][3] == 0 && pixels[SIZE - 1][0][3] == 0);
    assert_true(pixels[SIZE / 2][0][3] > 0.99F);
}

/// Any change to a painter changes this hash. A change of compiler or CPU must not.
static void textures_have_the_same_bits_everywhere(void **state) {
    (void)state;
    static uint32_t words[SIZE * SIZE * 4];
    uint64_t hash = 0xcbf29ce484222325U;
    for (int texture = 0; texture < FV_TEXTURE_COUNT; texture++) {
        assert_true(fv_builtin_texture_pixels(texture, pixels[0][0]));
        memcpy(words, pixels, sizeof words);
        for (int i = 0; i < SIZE * SIZE * 4; i++) {
            hash = (hash ^ words[i]) * 0x100000001b3U;
        }
    }
    assert_int_equal(hash, 0xe39581fc3b671dc1U);
}

/// The mean change from one row to another, and from one column to another.
static double change_between(int first, int second) {
    double sum = 0;
    for (int i = 0; i < SIZE; i++) {
        sum += fabsf(pixels[first][i][3] - pixels[second][i][3]) +
               fabsf(pixels[i][first][3] - pixels[i][second][3]);
    }
    return sum / (2 * SIZE);
}

static void noise_tiles_without_a_seam(void **state) {
    (void)state;
    assert_true(fv_builtin_texture_pixels(FV_TEXTURE_NOISE, pixels[0][0]));
    double usual = change_between(100, 101);
    assert_true(change_between(SIZE - 1, 0) < 1.5 * usual);
    assert_true(change_between(100, 150) > 4 * usual);
}

static double decode(double byte) {
    double encoded = byte / 255;
    return encoded <= 0.04045 ? encoded / 12.92 : pow((encoded + 0.055) / 1.055, 2.4);
}

static void premultiplying_keeps_every_value_at_every_alpha(void **state) {
    (void)state;
    static uint8_t all[256][256][4];
    static float results[256][256][4];
    for (int i = 0; i < 256 * 256; i++) {
        memset(all[i / 256][i % 256], i % 256, 3);
        all[i / 256][i % 256][3] = (uint8_t)(i / 256);
    }
    fv_premultiply_srgb(all[0][0], results[0][0], 256 * 256);
    for (int alpha = 0; alpha < 256; alpha++) {
        for (int value = 0; value < 256; value++) {
            const float *result = results[alpha][value];
            double light = decode(value) * alpha / 255;
            assert_true(fabs(result[2] - light) <= 1e-6 * light);
            assert_true(fabs(result[3] - alpha / 255.0) < 1e-7);
        }
    }
}

static void the_eye_is_measured_from_the_cameras_origin(void **state) {
    (void)state;
    fv_camera camera = fv_default_camera();
    camera.origin = (fv_vec3){1e6, 0, 0};
    fv_camera_look_at(&camera, (fv_vec3){1e6 + 3, 2, 0}, (fv_vec3){1e6, 2, 0}, (fv_vec3){0, 1, 0});
    fv_camera_perspective(&camera, 60, 1, 0.1, 100);
    fv_view_uniforms view = fv_camera_uniforms(&camera);
    const float eye[] = {3, 2, 0, 1};
    for (int i = 0; i < 4; i++) {
        assert_true(fabsf(view.eye[i] - eye[i]) < 1e-5F);
    }
    assert_true(view.right[2] < -0.9999F && view.up[1] > 0.9999F);
}

static void a_flat_view_gives_finite_uniforms(void **state) {
    (void)state;
    fv_camera camera = fv_default_camera();
    camera.view[10] = 0;
    fv_view_uniforms view = fv_camera_uniforms(&camera);
    assert_true(view.right[0] == 1 && view.up[1] == 1 && view.eye[2] == 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(shader_text_is_cut_as_snprintf_cuts_it),
        cmocka_unit_test(sprite_textures_are_in_range_and_clear_at_the_border),
        cmocka_unit_test(bytes_are_the_same_picture_as_a_png_holds_it),
        cmocka_unit_test(the_beam_is_the_same_all_along_and_clear_at_its_edges),
        cmocka_unit_test(textures_have_the_same_bits_everywhere),
        cmocka_unit_test(noise_tiles_without_a_seam),
        cmocka_unit_test(premultiplying_keeps_every_value_at_every_alpha),
        cmocka_unit_test(the_eye_is_measured_from_the_cameras_origin),
        cmocka_unit_test(a_flat_view_gives_finite_uniforms),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
