// favilla bake, judged by the pixels of its sheets.
#include "run.h"

#include "image_file.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct baked {
    image picture;
    fv_tree *facts;
    int frames;
    int width;
    int height;
} baked;

static void put_emitters(const char *emitters) {
    char text[2048];
    snprintf(text, sizeof text, "{\"favilla\": 1, \"emitters\": [%s]}", emitters);
    put_file("fx.json", text);
}

/// Shows fx.json face on, 4 units tall.
static void put_staged(void) {
    put_file("staged.json",
             STRINGIZE({
        "favilla": 1, "instances": [{"effect": "fx.json"}],
        "camera": {"position": [0, 0, 9], "target": [0, 0, 0], "height": 4}}));
}

static void run_well(const char *arguments) {
    const outcome *result = run(arguments);
    assert_string_equal(result->err, "");
    assert_int_equal(result->status, 0);
}

static image load_png(const char *path) {
    size_t size = 0;
    char *bytes = get_bytes(path, &size);
    image picture = {0};
    assert_true(image_decode((fv_bytes){bytes, size}, &picture, NULL));
    free(bytes);
    return picture;
}

static baked bake(const char *arguments) {
    char line[256];
    snprintf(line, sizeof line, "bake -o fx.png %s", arguments);
    run_well(line);
    baked sheet = {.picture = load_png("fx.png"),
                   .facts = fv_json_load("fx.sheet.json", NULL, NULL)};
    sheet.frames = (int)at(sheet.facts, "frames")->number;
    sheet.width = (int)at(sheet.facts, "frame_width")->number;
    sheet.height = (int)at(sheet.facts, "frame_height")->number;
    assert_int_equal(sheet.picture.width, sheet.width * at(sheet.facts, "columns")->number);
    assert_int_equal(sheet.picture.height, sheet.height * at(sheet.facts, "rows")->number);
    return sheet;
}

static void release(baked *sheet) {
    free(sheet->picture.pixels);
    fv_json_free(sheet->facts);
}

static const uint8_t *pixel_of(const baked *sheet, int frame, int x, int y) {
    div_t cell = div(frame, sheet->picture.width / sheet->width);
    size_t row = (size_t)cell.quot * sheet->height + y;
    return sheet->picture.pixels + 4 * (row * sheet->picture.width + cell.rem * sheet->width + x);
}

/// One channel of a pixel that is laid over a linear grey, in linear light.
static double over(const uint8_t *pixel, int channel, double grey) {
    double alpha = pixel[3] / 255.0;
    return fv_srgb_to_linear(pixel[channel] / 255.0) * alpha + grey * (1 - alpha);
}

static void covering_particles_keep_their_colour_and_alpha(void **state) {
    (void)state;
    put_emitters(STRINGIZE({
        "loop": false, "spawn": {"bursts": [{"count": 1}]}, "color": "#ff8020",
        "alpha": {"curve": [[0, 1], [1, 0]]}, "start": {"size": 2, "rotation": 30}}));
    put_staged();
    baked sheet = bake("staged.json --grid 3x2 --frames 5 --size 24x16 --start 0.25 --time 0.75");
    assert_true(sheet.frames == 5 && sheet.width == 24 && sheet.height == 16);
    assert_value(sheet.facts, "fps", 10);
    assert_value(sheet.facts, "size.0", 6);
    for (int frame = 0; frame < 6; frame++) {
        double alpha = frame < 5 ? 0.75 - 0.1 * frame : 0;
        assert_near(pixel_of(&sheet, frame, 12, 8)[3], 255 * alpha, 0.7);
        assert_int_equal(pixel_of(&sheet, frame, 0, 0)[3], 0);
    }

    // Edges and clear pixels too, or filtering would draw a dark fringe.
    for (int i = 0; i < sheet.picture.width * sheet.picture.height; i++) {
        const uint8_t *pixel = sheet.picture.pixels + 4 * i;
        assert_true(pixel[0] >= 254 && abs(pixel[1] - 0x80) <= 1 && abs(pixel[2] - 0x20) <= 1);
    }
    release(&sheet);
}

static void light_takes_the_least_alpha_that_holds_it(void **state) {
    (void)state;
    put_emitters(STRINGIZE({
        "loop": false, "spawn": {"bursts": [{"count": 1}]}, "color": [0.4, 0.1, 0],
        "emission": {"curve": [[0, 1], [0.5, 0.004]]}, "start": {"size": 2},
        "render": {"blend": "additive"}}));
    put_staged();
    baked sheet = bake("staged.json --frames 2 --size 16x16 --start 0.001 --time 1.2");
    assert_string_equal(at(sheet.facts, "render.blend")->string, "additive");
    const uint8_t *bright = pixel_of(&sheet, 0, 8, 8);
    assert_near(bright[3], 0.4 * 255, 1);
    assert_near(over(bright, 0, 0), 0.4, 0.003);
    assert_near(over(bright, 1, 0), 0.1, 0.002);
    assert_near(over(pixel_of(&sheet, 1, 8, 8), 0, 0), 0.0016, 0.00005);
    release(&sheet);
}

#define SMOKE                                                                                      \
    STRINGIZE({"loop": false, "spawn": {"bursts": [{"count": 12}]}, "shape": {"type": "sphere"},   \
               "color": "#8090a0", "start": {"size": 1.5}, "render": {"texture": "builtin:soft"}})
#define GLOW                                                                                       \
    STRINGIZE({"loop": false, "spawn": {"bursts": [{"count": 4}]}, "shape": {"type": "sphere"},    \
               "color": [0.5, 0.1, 0], "start": {"size": 1.5},                                     \
               "render": {"texture": "builtin:soft", "blend": "additive"}})

/// The mean difference from a render of the staged scene, in steps of an 8-bit value.
static double distance_from_render(const baked *sheet, int background) {
    char line[256];
    snprintf(line, sizeof line,
             "render staged.json -o r.png --raw --time 0.5 --size 64x64 --background %06x",
             background * 0x10101);
    run_well(line);
    image render = load_png("r.png");
    bool is_straight = strcmp(at(sheet->facts, "render.blend")->string, "normal") == 0;
    double grey = fv_srgb_to_linear(background / 255.0);
    double sum = 0;
    for (int i = 0; i < 64 * 64 * 3; i++) {
        const uint8_t *pixel = pixel_of(sheet, 0, i / 3 % 64, i / 3 / 64);
        double light =
            is_straight ? over(pixel, i % 3, grey)
                        : fv_srgb_to_linear(pixel[i % 3] / 255.0) + grey * (1 - pixel[3] / 255.0);
        int rendered = render.pixels[i / 3 * 4 + i % 3];
        sum += fabs(255 * fv_linear_to_srgb(fmin(light, 1)) - rendered);
    }
    free(render.pixels);
    return sum / (64 * 64 * 3);
}

static void a_sheet_over_a_background_matches_the_render(void **state) {
    (void)state;
    static const struct {
        const char *emitters;
        const char *option;
        int lightest; ///< Straight alpha cannot hold a glow that hides nothing.
    } cases[] = {
        {SMOKE, "", 254},
        {SMOKE "," GLOW, "", 0},
        {SMOKE "," GLOW, " --premultiplied", 254},
    };
    put_staged();
    for (int i = 0; i < COUNT_OF(cases); i++) {
        char line[128];
        snprintf(line, sizeof line, "staged.json --frames 1 --size 64x64 --start 0.5 --time 1%s",
                 cases[i].option);
        put_emitters(cases[i].emitters);
        baked sheet = bake(line);
        for (int background = 0; background <= cases[i].lightest; background += 127) {
            assert_near(distance_from_render(&sheet, background), 0, 0.5);
        }
        release(&sheet);
    }
}

static void the_render_block_plays_it_back_in_place(void **state) {
    (void)state;
    put_emitters(STRINGIZE({
        "loop": false, "planar": true, "spawn": {"bursts": [{"count": 9}]},
        "shape": {"type": "cone", "angle": 30, "position": [0.5, -1, 0]}, "color": "#40c0ff",
        "start": {"size": 0.7, "speed": 2}, "render": {"texture": "builtin:soft"}}));
    put_staged();
    const char *render = "render staged.json -o r.png --raw --time 0.5 --size 64x64";
    run_well(render);
    image original = load_png("r.png");
    baked sheet = bake("fx.json --frames 8 --size 96x128 --start 0 --time 1");

    char *block = fv_json_write(at(sheet.facts, "render"), NULL, NULL);
    char emitter[1024];
    snprintf(emitter, sizeof emitter,
             "{\"spawn\": {\"bursts\": [{\"count\": 1}]}, \"scale\": [%f, %f, 1], \"render\": %s}",
             at(sheet.facts, "size.0")->number, at(sheet.facts, "size.1")->number, block);
    put_emitters(emitter);
    run_well(render);
    image played = load_png("r.png");
    double light = 0;
    double difference = 0;
    for (int i = 2; i < 64 * 64 * 4; i += 4) {
        light += original.pixels[i];
        difference += abs(original.pixels[i] - played.pixels[i]);
    }
    assert_true(light > 10000);
    assert_near(difference / light, 0, 0.06);
    fv_json_free(block);
    free(original.pixels);
    free(played.pixels);
    release(&sheet);
}

/// The columns and rows in which any of the frames shows something.
static fv_bounds shown_box(const baked *sheet, int first, int end) {
    fv_bounds box = fv_bounds_empty();
    int count = sheet->width * sheet->height;
    for (int i = first * count; i < end * count; i++) {
        div_t place = div(i % count, sheet->width);
        if (pixel_of(sheet, i / count, place.rem, place.quot)[3] > 0) {
            box = fv_bounds_union(
                box, (fv_bounds){{place.rem, place.quot, 0}, {place.rem, place.quot, 0}});
        }
    }
    return box;
}

static void the_frame_holds_all_of_it_and_little_else(void **state) {
    (void)state;
    put_emitters(STRINGIZE(
        {"loop": false, "delay": 3, "duration": 5, "spawn": {"bursts": [{"count": 20}]},
         "shape": {"type": "sphere", "radius": 0.1, "position": [500, 0, 0]},
         "start": {"lifetime": 0.5, "speed": 3, "size": 0.5}, "render": {"texture": "builtin:soft"}},
        {"loop": false, "delay": 3, "spawn": {"bursts": [{"count": 1}]},
         "shape": {"position": [500, 0, 0]}, "start": {"lifetime": 0.5, "speed": 20, "size": 0.2}},
        {"loop": false, "delay": 3, "spawn": {"bursts": [{"count": 1}]}, "alpha": 0,
         "shape": {"position": [500, 0, 0]}, "start": {"lifetime": 0.5, "size": 40}}));
    baked sheet = bake("fx.json --frames 9");
    assert_near(at(sheet.facts, "start")->number, 3, 0.01);
    assert_near(at(sheet.facts, "duration")->number, 0.5, 0.01);
    assert_false(at(sheet.facts, "loop")->boolean);
    assert_true(sheet.width == 128 && sheet.height == 256);
    assert_false(fv_bounds_is_empty(shown_box(&sheet, 0, 1)));
    assert_false(fv_bounds_is_empty(shown_box(&sheet, 8, 9)));

    fv_bounds box = shown_box(&sheet, 0, 9);
    assert_true(box.min.x > 0 && box.max.x < 127 && box.min.y > 0 && box.max.y < 255);
    assert_true(box.max.y - box.min.y > 0.9 * 256);
    // The lone spark is at the top of the last frame.
    assert_true(shown_box(&sheet, 8, 9).min.y < 16);
    release(&sheet);
}

static void the_frame_follows_a_shader_past_the_bounds(void **state) {
    (void)state;
    put_file("far.glsl", "void vertex(inout Vertex v) { v.position.x += 6.0 * v.uv.x; }");
    put_emitters(STRINGIZE({
        "loop": false, "spawn": {"bursts": [{"count": 1}]}, "color": [1, 0.25, 0],
        "render": {"shader": "far.glsl", "blend": "multiply"}}));
    baked sheet = bake("fx.json --frames 1 --size 64x64");
    fv_bounds box = shown_box(&sheet, 0, 1);
    assert_true(box.min.x > 0 && box.max.x < 63 && box.max.x - box.min.x > 56);
    assert_near(at(sheet.facts, "size.0")->number, 7.6, 0.3);

    // It tints white as the particle does.
    assert_string_equal(at(sheet.facts, "render.blend")->string, "multiply");
    assert_near(over(pixel_of(&sheet, 0, 32, 32), 0, 1), 1, 0.01);
    assert_near(over(pixel_of(&sheet, 0, 32, 32), 1, 1), 0.25, 0.01);
    release(&sheet);
}

static double change_between(const baked *sheet, int frame, int other) {
    double sum = 0;
    for (int i = 0; i < sheet->width * sheet->height; i++) {
        div_t place = div(i, sheet->width);
        sum += abs(pixel_of(sheet, frame, place.rem, place.quot)[3] -
                   pixel_of(sheet, other, place.rem, place.quot)[3]);
    }
    return sum;
}

/// The greatest change from one frame to the next, the last to the first included, over the mean.
static double worst_jump(const char *arguments) {
    baked sheet = bake(arguments);
    double worst = 0;
    double sum = 0;
    for (int frame = 0; frame < sheet.frames; frame++) {
        double change = change_between(&sheet, frame, (frame + 1) % sheet.frames);
        worst = fmax(worst, change);
        sum += change;
    }
    release(&sheet);
    return worst / ((sum - worst) / (sheet.frames - 1));
}

static void a_loop_has_no_seam(void **state) {
    (void)state;
    put_emitters(STRINGIZE({
        "spawn": {"rate": 15}, "shape": {"type": "sphere", "radius": 1.5},
        "start": {"lifetime": 2, "speed": 0.1}, "alpha": {"curve": [[0, 0], [0.5, 1], [1, 0]]},
        "render": {"texture": "builtin:soft"}}));
    put_staged();
    assert_true(worst_jump("staged.json --frames 32 --size 32x32 --start 3 --time 5") > 5);
    assert_true(worst_jump("staged.json --frames 32 --size 32x32 --start 3 --time 5 --loop") < 1.6);
    assert_true(worst_jump("staged.json --frames 32 --size 32x32") < 1.6);

    fv_tree *facts = fv_json_load("fx.sheet.json", NULL, NULL);
    assert_true(at(facts, "loop")->boolean);
    assert_value(facts, "render.flipbook.fps", 16);
    fv_json_free(facts);
}

static void trails_are_baked_for_as_long_as_they_last(void **state) {
    (void)state;
    put_emitters(
        "{\"loop\": false, \"spawn\": {\"bursts\": [{\"count\": 1}]}, \"start\": {\"speed\": 3},"
        "\"sub_emitters\": [{\"on\": \"path\", \"emitter\": \"t\", \"rate\": 20}],"
        "\"render\": {\"type\": \"none\"}}, {\"name\": \"t\", \"render\": {\"type\": \"ribbon\"}}");
    run_well("bake fx.json -o fx.png --frames 4 --size 32x32");
    fv_tree *facts = fv_json_load("fx.sheet.json", NULL, NULL);
    assert_false(at(facts, "loop")->boolean);
    fv_json_free(facts);
}

static void bad_requests_write_nothing(void **state) {
    (void)state;
    put_emitters("{}");
    assert_refused("bake fx.json -o a.jpg", 2, "must end in .png");
    assert_refused("bake fx.json -o a.png --grid 2x2 --frames 5", 2, "do not fit");
    assert_refused("bake fx.json -o a.png --grid 99x99", 2, "limit of 4096");
    assert_refused("bake fx.json -o a.png --start 2 --time 1", 2, "must be after 2 s");
    assert_refused("bake fx.json -o a.png --size 2048x2048", 1, "lower --size or --frames");
    assert_refused("bake fx.json -o a.png --start 1e5 --time 2e5", 1, "steps are more");
    assert_refused("bake fx.json -o no/a.png", 1, "cannot write in its folder");
    assert_refused("bake fx.json -o a.png", 1, "no particles to bake");
    put_emitters(STRINGIZE({"spawn": {"rate": 1}, "alpha": 0}));
    assert_refused("bake fx.json -o a.png --frames 1", 1, "nothing to see");
    assert_true(access("a.png", F_OK) != 0 && access("a.sheet.json", F_OK) != 0);

    put_file("a.png", "the artist's texture");
    put_emitters(STRINGIZE({"spawn": {"rate": 1}, "render": {"texture": "a.png"}}));
    assert_refused("bake fx.json -o ./a.png", 1, "would replace it");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(covering_particles_keep_their_colour_and_alpha),
        scratch_test(light_takes_the_least_alpha_that_holds_it),
        scratch_test(a_sheet_over_a_background_matches_the_render),
        scratch_test(the_render_block_plays_it_back_in_place),
        scratch_test(the_frame_holds_all_of_it_and_little_else),
        scratch_test(the_frame_follows_a_shader_past_the_bounds),
        scratch_test(a_loop_has_no_seam),
        scratch_test(trails_are_baked_for_as_long_as_they_last),
        scratch_test(bad_requests_write_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
