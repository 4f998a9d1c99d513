// `favilla view` on a virtual X server, whose screen is a file that the test can read.
#include "display.h"
#include "model/sample_models.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#define SIDE 64 ///< Of the screen and the window.

static pid_t server;
static pid_t viewer;

static void wait_for_text(const char *path, const char *text) {
    int ticks = 0;
    while (!strstr(read_file(path, NULL), text)) {
        tick(&ticks, text, "view.err");
    }
}

static bool middle_is(const char *bgr) {
    return memcmp(screen_pixel(SIDE / 2, SIDE / 2), bgr, 3) == 0;
}

static void wait_for_color(const char *bgr, const char *name) {
    int ticks = 0;
    while (!middle_is(bgr)) {
        tick(&ticks, name, "view.err");
    }
}

static void start_viewer(void) {
    server = start_display(SIDE, SIDE);
    viewer = start_program(
        "view", (char *[]){FAVILLA, "view", "in.json", "--size", "64x64", "--raw", NULL});
}

static int stop_and_close(void **state) {
    stop_program(viewer);
    stop_program(server);
    viewer = server = 0;
    return leave_scratch(state);
}

static void write_effect(const char *palette) {
    char text[512];
    snprintf(text, sizeof text,
             "{'favilla': 1, 'palettes': {'main': '%s'}, 'emitters': [{'loop': false, "
             "'duration': 0.1, 'spawn': {'bursts': [{'time': 0, 'count': 1}]}, "
             "'start': {'lifetime': 0.3}, 'color': {'palette': 'main'}}]}",
             palette);
    write_json("in.json", text);
}

static void with_no_display_it_says_so(void **state) {
    (void)state;
    write_json("in.json", "{'favilla': 1, 'emitters': [{}]}");
    pid_t program = start_program("view", (char *[]){FAVILLA, "view", "in.json", NULL});
    assert_int_equal(wait_for_program(program), 1);
    assert_non_null(strstr(read_file("view.err", NULL), "cannot open a window"));
}

static void it_reloads_replays_and_outlives_a_bad_edit(void **state) {
    (void)state;
    write_json("first.json", "{'favilla': 1, 'palette': [[0, '#ff0000']]}");
    write_effect("first.json");
    start_viewer();
    wait_for_color("\x00\x00\xff", "red");

    write_json("first.json", "{'favilla': 1, 'palette': [[0, '#00ff00']]}");
    wait_for_color("\x00\xff\x00", "green");

    write_effect("second.json");
    wait_for_text("view.err", "second.json");
    wait_for_color("\x00\x00\x00", "the end of the effect");
    wait_for_color("\x00\xff\x00", "the last good version replay");

    write_json("second.json", "{'favilla': 1, 'palette': [[0, '#0000ff']]}");
    wait_for_color("\xff\x00\x00", "blue");
    const char *errors = read_file("view.err", NULL);
    assert_ptr_equal(strchr(errors, '\n'), errors + strlen(errors) - 1);
}

static void a_broken_shader_leaves_the_last_good_one(void **state) {
    (void)state;
    write_json("in.json", "{'favilla': 1, 'emitters': [{'spawn': {'rate': 5}, 'prewarm': 1, "
                          "'render': {'shader': 'paint.glsl'}}]}");
    write_json("paint.glsl", "#include 'tint.glsl'\n"
                             "void fragment(inout Fragment f) { f.color = tint; }\n");
    put_file("tint.glsl", "const vec3 tint = vec3(1, 0, 0);\n");
    start_viewer();
    wait_for_color("\x00\x00\xff", "red");

    put_file("tint.glsl", "\nconst vec3 tint = green;\n");
    wait_for_text("view.err", "tint.glsl:2");
    nanosleep(&(struct timespec){.tv_nsec = 200000000}, NULL); // For some frames to be shown.
    wait_for_color("\x00\x00\xff", "red still");

    put_file("tint.glsl", "const vec3 tint = vec3(0, 1, 0);\n");
    wait_for_color("\x00\xff\x00", "green");
}

static void a_click_stamps_a_decal_that_stays(void **state) {
    (void)state;
    put_square("wall.obj");
    write_json("in.json", "{'favilla': 1, 'camera': {'position': [0, 0, 4]}, "
                          "'models': [{'file': 'wall.obj'}], "
                          "'decals': {'dot': {'size': 1.2, 'color': '#00ff00'}}, "
                          "'timeline': [{'decal': 'a', 'color': '#0000ff'}]}");
    start_viewer();
    wait_for_color("\xff\x00\x00", "the timeline's decal");
    send_input((char *[]){"mousemove", "38", "26", "click", "1", NULL});
    wait_for_color("\x00\xff\x00", "the stamp");
    // Six pixels of 64, in a view that is 2 * 4 * tan(25 degrees) units tall.
    wait_for_text("view.out", "\"position\": [0.349731, 0.349731, 0]");

    nanosleep(&(struct timespec){.tv_nsec = 700000000}, NULL); // Longer than a replay waits.
    assert_true(middle_is("\x00\xff\x00"));
}

#define view_test(test) cmocka_unit_test_setup_teardown(test, workshop_open, stop_and_close)

int main(void) {
    const struct CMUnitTest tests[] = {
        view_test(with_no_display_it_says_so),
        view_test(it_reloads_replays_and_outlives_a_bad_edit),
        view_test(a_broken_shader_leaves_the_last_good_one),
        view_test(a_click_stamps_a_decal_that_stays),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
