// `favilla render`, run as a user runs it, with no display.
#include "pictures.h"

#include <stb_image.h>
#include <stb_image_write.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <webp/demux.h>
#include <webp/encode.h>

static void raw_blends_in_linear_light_and_nothing_more(void **state) {
    (void)state;
    write_scene("{" ONE ", 'shape': {'position': [1, 1, 0]}, 'color': [1, 0, 0, 0.5]},"
                "{" ONE ", 'color': '#cb70ff'}");
    char *apis[] = {NULL, "--gles"};
    for (int i = 0; i < 2; i++) {
        PAINT("--time", "0.5", "--raw", "--background", "#0000ff", apis[i]);
        assert_color(64, 16, 0xbc00bcff);
        assert_color(48, 32, 0xcb70ffff);
        assert_color(64, 48, 0x0000ffff);
        assert_int_equal(red_extent().count, 2 * 16 * 16);
    }
}

static void a_time_is_rounded_to_whole_steps_as_sim_rounds_it(void **state) {
    (void)state;
    write_scene("{" ONE ", 'start': {'speed': 60, 'direction': [1, 0, 0]}}");
    PAINT("--time", "0.02", "--raw");
    assert_int_equal(red_extent().left, 40 + 16);
    PAINT("--time", "0.03", "--raw");
    assert_int_equal(red_extent().left, 40 + 32);
    PAINT("--time", "0.025", "--fps", "120", "--raw");
    assert_int_equal(red_extent().left, 40 + 24);
}

static void edges_are_smooth_unless_raw(void **state) {
    (void)state;
    // Half a pixel to the right, and too dim to glow.
    write_scene("{" ONE ", 'color': '#800000', 'shape': {'position': [0.03125, 0, 0]}}");
    char *apis[] = {NULL, "--gles"};
    for (int i = 0; i < 2; i++) {
        PAINT("--time", "0.5", "--background", "#000000", apis[i]);
        assert_color(40, 32, 0x5c0000ff);
        assert_color(56, 32, 0x5c0000ff);
    }
    PAINT("--time", "0.5", "--raw");
    assert_int_equal(red_extent().count, 16 * 16);
}

/// A square of `size` at `z`, before an eye at the origin that looks at `target_z`.
static int pixels_seen(const char *lens, double target_z, double z, double size) {
    char text[1024];
    snprintf(text, sizeof text,
             "{'favilla': 1, 'camera': {'position': [0, 0, 0], 'target': [0, 0, %g], %s},"
             "'instances': [{'position': [0, 0, %g], 'effect': {'favilla': 1, 'emitters': [{" ONE
             ", 'start': {'size': %g}}]}}]}",
             target_z, lens, z, size);
    write_json("in.json", text);
    PAINT("--time", "0.5", "--raw");
    return red_extent().count;
}

static void all_that_is_before_the_eye_is_drawn_wherever_the_target_is(void **state) {
    (void)state;
    assert_int_equal(pixels_seen("'fov': 90", -1e8, -0.001, 0.0005), 16 * 16);
    assert_int_equal(pixels_seen("'fov': 90", -0.001, -1e5, 5e4), 16 * 16);
    assert_int_equal(pixels_seen("'fov': 90", -1e8, 0.001, 0.0005), 0);
    assert_int_equal(pixels_seen("'height': 4", -0.001, -1e7, 1), 16 * 16);
    assert_int_equal(pixels_seen("'height': 4", -1e8, -0.01, 1), 16 * 16);
    assert_int_equal(pixels_seen("'height': 4", -1e8, 0.01, 1), 0);
}

static void a_floor_that_runs_under_the_eye_fills_the_lower_half(void **state) {
    (void)state;
    write_json("in.json", "{'favilla': 1, 'camera': {'position': [0, 1, 0], 'target': [0, 1, -1]},"
                          "'instances': [{'effect': {'favilla': 1, 'emitters': [{" ONE
                          ", 'start': {'size': 1000}, 'render': {'type': 'horizontal'}}]}}]}");
    PAINT("--time", "0.5", "--raw");
    assert_int_equal(red_extent().top, HEIGHT / 2);
    assert_int_equal(red_extent().count, WIDTH * HEIGHT / 2);
}

static void a_transparent_background_gives_straight_alpha(void **state) {
    (void)state;
    write_scene("{" ONE ", 'color': '#ff800080'}");
    PAINT("--time", "0.5", "--raw", "--background", "#00000000");
    assert_color(48, 32, 0xff800080);
    assert_color(0, 0, 0);
}

static void bright_light_glows_and_burns_to_white(void **state) {
    (void)state;
    write_scene("{" ONE
                ", 'shape': {'position': [-2, 0, 0]}, 'color': '#ff5a00', 'emission': 100}");
    char *apis[] = {NULL, "--gles"};
    for (int i = 0; i < 2; i++) {
        PAINT("--time", "0.5", "--background", "#000000", apis[i]);
        assert_true(pixels[32][16][2] > 240);
        const uint8_t *glow = pixels[32][34];
        assert_true(glow[0] > 40 && glow[0] > 2 * glow[2]);
    }
}

static void dim_light_and_the_background_are_left_alone(void **state) {
    (void)state;
    write_scene("{" ONE ", 'color': '#804020'}");
    PAINT("--time", "0.5", "--background", "#ffeedd");
    assert_color(48, 32, 0x804020ff);
    assert_color(60, 32, 0xffeeddff);
}

static void the_floor_has_a_grid_unless_the_effect_is_planar(void **state) {
    (void)state;
    write_effect("{" ONE ", 'color': '#0000ff', 'start': {'size': 0.5}},"
                 "{" ONE ", 'color': '#0000ff', 'shape': {'position': [0, 3, 0]}}");
    PAINT("--background", "#000000");
    assert_true(red_extent().count > 100);
    write_effect("{" ONE ", 'planar': true, 'color': '#0000ff'}");
    PAINT("--background", "#000000");
    assert_int_equal(red_extent().count, 0);
}

static void the_view_frames_any_size_in_any_place(void **state) {
    (void)state;
    write_effect("{" ONE ", 'shape': {'position': [50, -20, 7]}, 'start': {'size': 0.01}}");
    PAINT("--raw");
    assert_well_framed();
    write_effect("{'planar': true, 'spawn': {'rate': 3000}, 'start': {'size': 20},"
                 "'shape': {'type': 'circle', 'radius': 300}}");
    PAINT("--raw");
    assert_well_framed();
    write_json("in.json", "{'favilla': 1, 'instances': [{'position': [1e6, 0, -1e6],"
                          "'effect': {'favilla': 1, 'emitters': [{" ONE "}]}}]}");
    PAINT("--raw");
    assert_well_framed();
}

static void stray_sparks_do_not_shrink_the_subject(void **state) {
    (void)state;
    write_effect("{'spawn': {'rate': 500}, 'shape': {'type': 'sphere'}, 'start': {'size': 0.3}},"
                 "{'spawn': {'rate': 6}, 'start': {'speed': 100, 'size': 0.05}}");
    PAINT("--raw", "--time", "1");
    assert_well_framed();
}

static void specks_that_travel_far_are_seen_close_up(void **state) {
    (void)state;
    write_effect("{'planar': true, 'spawn': {'rate': 2000}, 'start': {'speed': 1000, 'size': 0.1, "
                 "'spread': 0.1}}");
    PAINT("--raw");
    assert_true(red_extent().count >= 3);
}

static void a_close_up_goes_where_the_particles_are_thickest(void **state) {
    (void)state;
    write_effect("{'planar': true, 'loop': false, 'spawn': {'bursts': [{'count': 100}]},"
                 "'shape': {'type': 'circle', 'radius': 5000}},"
                 "{'planar': true, 'loop': false, 'spawn': {'bursts': [{'count': 30}]},"
                 "'shape': {'type': 'circle', 'radius': 20, 'position': [0, 4000, 0]}}");
    PAINT("--raw");
    assert_true(red_extent().count >= 25);
}

static void the_default_time_finds_a_brief_or_late_effect(void **state) {
    (void)state;
    const char *emitters[] = {
        "{" ONE ", 'delay': 1.3, 'start': {'lifetime': 0.1}}",
        "{" ONE ", 'duration': 20, 'start': {'lifetime': 0.03}}",
        "{" ONE ", 'delay': 300, 'start': {'lifetime': 0.03}}",
        "{" ONE ", 'delay': 2, 'start': {'lifetime': 0.002}}",
        "{'duration': 5, 'spawn': {'bursts': [{'count': 1}]}, 'start': {'lifetime': 0.04}}",
        "{'spawn': {'rate': 0.02}}",
        "{" ONE ", 'color': '#0000'}, {" ONE ", 'delay': 17.01, 'start': {'lifetime': 0.02}}",
    };
    for (size_t i = 0; i < sizeof emitters / sizeof *emitters; i++) {
        write_scene(emitters[i]);
        PAINT("--raw");
        assert_int_equal(red_extent().count, 16 * 16);
    }
    write_scene("{" ONE ", 'delay': 100000}");
    assert_refused(RENDER("in.json", "-o", "out.png"), "steps are more than the limit");
}

static WebPAnimDecoder *open_animation(void) {
    WebPData data = {0};
    data.bytes = (const uint8_t *)read_file("out.webp", &data.size);
    WebPAnimDecoder *decoder = WebPAnimDecoderNew(&data, NULL);
    assert_non_null(decoder);
    return decoder;
}

/// Reads a frame into `pixels`, and returns the millisecond at which it ends.
static int load_frame(WebPAnimDecoder *decoder) {
    uint8_t *decoded = NULL;
    int end_time = 0;
    assert_true(WebPAnimDecoderGetNext(decoder, &decoded, &end_time));
    memcpy(pixels, decoded, sizeof pixels);
    return end_time;
}

static void an_animation_is_upright_and_starts_with_the_first_birth(void **state) {
    (void)state;
    write_scene("{" ONE ", 'delay': 300, 'shape': {'position': [0, 1, 0]}}");
    assert_int_equal(RENDER("in.json", "-o", "out.webp", "--size", "96x64", "--raw"), 0);
    WebPAnimDecoder *decoder = open_animation();
    load_frame(decoder);
    assert_int_equal(red_extent().top, 8);
    WebPAnimDecoderDelete(decoder);
}

static void a_faint_light_leaves_no_smear_in_later_frames(void **state) {
    (void)state;
    write_scene("{" ONE ", 'color': '#020202', 'start': {'size': 3, 'lifetime': 0.15}},"
                "{" ONE
                ", 'color': '#008000', 'delay': 0.15, 'shape': {'position': [-2.5, 0, 0]}}");
    assert_int_equal(RENDER("in.json", "-o", "out.webp", "--size", "96x64", "--background", "black",
                            "--time", "0.2", "--fps", "10"),
                     0);
    WebPAnimDecoder *decoder = open_animation();
    load_frame(decoder);
    assert_color(56, 32, 0x020202ff);
    load_frame(decoder);
    assert_color(56, 32, 0x000000ff);
    WebPAnimDecoderDelete(decoder);
}

static void png_and_webp_textures_are_drawn_upright(void **state) {
    (void)state;
    const uint8_t red_over_green[] = {255, 0, 0, 255, 0, 255, 0, 255};
    assert_true(stbi_write_png("t.png", 1, 2, 4, red_over_green, 0));
    uint8_t *webp = NULL;
    size_t size = WebPEncodeLosslessRGBA(red_over_green, 1, 2, 4, &webp);
    FILE *file = fopen("t.webp", "wb");
    assert_true(file && fwrite(webp, 1, size, file) == size && fclose(file) == 0);
    WebPFree(webp);

    write_scene("{" ONE ", 'render': {'texture': 't.png'}},"
                "{" ONE ", 'render': {'texture': 't.webp'}, 'shape': {'position': [2, 0, 0]}}");
    PAINT("--raw", "--time", "0.5");
    for (int x = 48; x <= 80; x += 32) {
        assert_color(x, 25, 0xff0000ff);
        assert_color(x, 38, 0x00ff00ff);
    }
}

static void a_texture_that_is_cut_short_is_refused(void **state) {
    (void)state;
    const uint8_t colors[] = {255, 0, 0, 255, 0, 255, 0, 255};
    write_scene("{" ONE ", 'render': {'texture': 't.tga'}}");
    assert_true(stbi_write_tga("t.tga", 1, 2, 4, colors));
    PAINT("--raw", "--time", "0.5");
    assert_color(48, 25, 0xff0000ff);

    struct stat status;
    assert_true(stat("t.tga", &status) == 0 && truncate("t.tga", status.st_size - 1) == 0);
    assert_refused(RENDER("in.json", "-o", "out.png", "--size", "8x8"),
                   "t.tga: the image is damaged");
}

static void an_animation_has_each_frame_at_its_time(void **state) {
    (void)state;
    write_scene("{" ONE ", 'start': {'speed': 5, 'direction': [1, 0, 0]}}");
    assert_int_equal(RENDER("in.json", "-o", "out.webp", "--size", "96x64", "--raw", "--time",
                            "0.4", "--fps", "10"),
                     0);
    WebPAnimDecoder *decoder = open_animation();
    for (int frame = 1; frame <= 4; frame++) {
        assert_int_equal(load_frame(decoder), 100 * frame);
        assert_int_equal(red_extent().left, 40 + 8 * frame);
    }
    assert_false(WebPAnimDecoderHasMoreFrames(decoder));
    WebPAnimDecoderDelete(decoder);
}

static void failures_name_the_cause_and_keep_the_old_picture(void **state) {
    (void)state;
    write_json("out.png", "old");
    write_scene("{" ONE ", 'delay': 5, 'render': {'texture': 'lost.png'}}");
    assert_refused(RENDER("in.json", "-o", "out.png", "--time", "1"), "lost.png");
    assert_refused(RENDER("in.json", "-o", "out.png"), "in.json: texture lost.png: ");
    write_json("lost.png", "not a picture");
    assert_refused(RENDER("in.json", "-o", "out.png", "--size", "8x8"), "not a PNG");

    write_scene("{" ONE "}");
    assert_int_equal(RENDER("in.json", "-o", "out.jpg"), 2);
    assert_non_null(strstr(read_file("render.err", NULL), ".png or .webp"));
    assert_refused(RENDER("in.json", "-o", "out.png", "--size", "16000x16000"), "limit");
    assert_refused(RENDER("in.json", "-o", "out.png", "--time", "1000000"), "steps");
    assert_refused(RENDER("in.json", "-o", "out.webp", "--time", "1000"), "30000 frames");
    // The output is checked before the input is even read.
    assert_refused(RENDER("none.json", "-o", "no/out.webp"), "no/out.webp: cannot write in its");
    assert_refused(RENDER("none.json", "-o", "in.json/out.png"), "in.json/out.png: cannot write");
    assert_int_equal(mkdir("folder.png", 0777), 0);
    assert_refused(RENDER("none.json", "-o", "folder.png"), "folder.png: is a folder");
    assert_string_equal(read_file("out.png", NULL), "old");
}

static void a_driver_that_cannot_keep_its_cache_stays_quiet(void **state) {
    (void)state;
    write_scene("{" ONE "}");
    char *arguments[] = {"env",     "MESA_SHADER_CACHE_DIR=in.json/cache",
                         FAVILLA,   "render",
                         "in.json", "-o",
                         "out.png", "--size",
                         "96x64",   NULL};
    load_picture(wait_for_program(start_program("render", arguments)));
}

static void one_palette_swap_turns_lava_into_water(void **state) {
    (void)state;
    char path[] = SOURCE_DIR "/effects/scenes/hit_lava_and_water.json";
    load_picture(RENDER(path, "-o", "out.png", "--size", "96x64", "--raw"));
    long red_over_blue[2] = {0, 0};
    for (int i = 0; i < WIDTH * HEIGHT; i++) {
        const uint8_t *pixel = pixels[i / WIDTH][i % WIDTH];
        red_over_blue[i % WIDTH / (WIDTH / 2)] += pixel[0] - pixel[2];
    }
    assert_true(red_over_blue[0] > 10000 && red_over_blue[1] < -10000);
}

static void a_channel_that_the_shader_cannot_find_gets_a_note(void **state) {
    (void)state;
    write_scene("{" ONE ", 'data': {'Heat': 1}, 'render': {'shader': 'a.glsl'}}");
    write_json("a.glsl", "void fragment(inout Fragment f) { f.alpha = data_heat() + data_wet(); }");
    assert_int_equal(RENDER("in.json", "-o", "out.png", "--size", "8x8"), 0);
    const char *notes = read_file("render.err", NULL);
    assert_non_null(strstr(notes, "no channel \"heat\", so it reads zero; did you mean \"Heat\"?"));
    assert_non_null(strstr(notes, "no channel \"wet\", so it reads zero\n"));
}

static void a_tall_mesh_on_its_pivot_is_framed_as_it_stands(void **state) {
    (void)state;
    write_effect(
        "{" ONE
        ", 'start': {'scale': [1, 10, 1]}, 'render': {'type': 'mesh', 'pivot': [0, -0.5, 0]}}");
    PAINT("--raw");
    assert_well_framed();
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(raw_blends_in_linear_light_and_nothing_more),
        cmocka_unit_test(a_time_is_rounded_to_whole_steps_as_sim_rounds_it),
        cmocka_unit_test(edges_are_smooth_unless_raw),
        cmocka_unit_test(all_that_is_before_the_eye_is_drawn_wherever_the_target_is),
        cmocka_unit_test(a_floor_that_runs_under_the_eye_fills_the_lower_half),
        cmocka_unit_test(a_transparent_background_gives_straight_alpha),
        cmocka_unit_test(bright_light_glows_and_burns_to_white),
        cmocka_unit_test(dim_light_and_the_background_are_left_alone),
        cmocka_unit_test(the_floor_has_a_grid_unless_the_effect_is_planar),
        cmocka_unit_test(the_view_frames_any_size_in_any_place),
        cmocka_unit_test(stray_sparks_do_not_shrink_the_subject),
        cmocka_unit_test(specks_that_travel_far_are_seen_close_up),
        cmocka_unit_test(a_close_up_goes_where_the_particles_are_thickest),
        cmocka_unit_test(the_default_time_finds_a_brief_or_late_effect),
        cmocka_unit_test(an_animation_is_upright_and_starts_with_the_first_birth),
        cmocka_unit_test(a_faint_light_leaves_no_smear_in_later_frames),
        cmocka_unit_test(png_and_webp_textures_are_drawn_upright),
        cmocka_unit_test(a_texture_that_is_cut_short_is_refused),
        cmocka_unit_test(an_animation_has_each_frame_at_its_time),
        cmocka_unit_test(failures_name_the_cause_and_keep_the_old_picture),
        cmocka_unit_test(a_driver_that_cannot_keep_its_cache_stays_quiet),
        cmocka_unit_test(one_palette_swap_turns_lava_into_water),
        cmocka_unit_test(a_channel_that_the_shader_cannot_find_gets_a_note),
        cmocka_unit_test(a_tall_mesh_on_its_pivot_is_framed_as_it_stands),
    };
    return cmocka_run_group_tests(tests, workshop_open, leave_scratch);
}
