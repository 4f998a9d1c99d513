// `favilla view` on a virtual X server, whose screen is a file that the test can read.
#include "model/sample_models.h"
#include "workshop.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#define PATIENCE_TICKS 1500 ///< Of 20 ms. Only a failing test waits this long.
#define SIDE 64             ///< Of the screen and the window.

static pid_t server;
static pid_t viewer;

static void tick(int *ticks, const char *waiting_for) {
    if (++*ticks > PATIENCE_TICKS) {
        fail_msg("never saw %s; stderr has \"%s\"", waiting_for, read_file("view.err", NULL));
    }
    nanosleep(&(struct timespec){.tv_nsec = 20000000}, NULL);
}

static void wait_for_text(const char *path, const char *text) {
    int ticks = 0;
    while (!strstr(read_file(path, NULL), text)) {
        tick(&ticks, text);
    }
}

/// The screen's file ends with its pixels: blue, green, red and a spare byte.
static bool middle_is(const char *bgr) {
    size_t size = 0;
    const char *screen = read_file("Xvfb_screen0", &size);
    size_t from_end = 4 * (SIDE * SIDE / 2 - SIDE / 2);
    return size > from_end && memcmp(screen + size - from_end, bgr, 3) == 0;
}

static void wait_for_color(const char *bgr, const char *name) {
    int ticks = 0;
    while (!middle_is(bgr)) {
        tick(&ticks, name);
    }
}

static void start_viewer(void) {
    server = start_program("server", (char *[]){"Xvfb", "-displayfd", "1", "-nolisten", "tcp",
                                                "-screen", "0", "64x64x24", "-fbdir", ".", NULL});
    wait_for_text("server.out", "\n");
    char display[32];
    snprintf(display, sizeof display, ":%ld", strtol(read_file("server.out", NULL), NULL, 10));
    setenv("DISPLAY", display, 1);
    viewer = start_program(
        "view", (char *[]){FAVILLA, "view", "in.json", "--size", "64x64", "--raw", NULL});
}

static void stop(pid_t program) {
    if (program > 0 && kill(program, SIGTERM) == 0) {
        wait_for_program(program);
    }
}

static int stop_and_close(void **state) {
    stop(viewer);
    stop(server);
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
    char *click[] = {"xdotool", "mousemove", "38", "26", "click", "1", NULL};
    assert_int_equal(wait_for_program(start_program("click", click)), 0);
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
