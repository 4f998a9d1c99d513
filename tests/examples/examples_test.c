// Runs the examples for SDL2 and for decals alone, and measures what they make.
#include "common/scratch.h"

#include <favilla/math.h>

#include <fcntl.h>
#include <spawn.h>
#include <stb_image.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>

#define MAX_VERTICES 64

// With no display. What it prints goes to the file "output". Returns its exit status.
static int run(char *const arguments[]) {
    char *environment[] = {"SDL_VIDEODRIVER=dummy", "SDL_RENDER_DRIVER=software",
                           "DBUS_SESSION_BUS_ADDRESS=disabled:", NULL};
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, 1, "output", O_WRONLY | O_CREAT | O_TRUNC, 0600);
    posix_spawn_file_actions_adddup2(&actions, 1, 2);
    pid_t child = 0;
    assert_int_equal(posix_spawn(&child, arguments[0], &actions, NULL, arguments, environment), 0);
    posix_spawn_file_actions_destroy(&actions);
    int status = 0;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_true(WIFEXITED(status));
    return WEXITSTATUS(status);
}

// Twice the area, along the normal, of the OBJ face that `text` gives as " 1/1 2/2 3/3".
static fv_vec3 face_normal(char *text, const fv_vec3 *vertices, int count) {
    fv_vec3 corners[3];
    for (int i = 0; i < 3; i++) {
        long number = strtol(text, &text, 10);
        assert_in_range(number, 1, count);
        corners[i] = vertices[number - 1];
        text += strcspn(text, " ");
    }
    return fv_cross(fv_subtract(corners[1], corners[0]), fv_subtract(corners[2], corners[0]));
}

static void the_decal_wraps_over_a_tread_and_the_riser_behind_it(void **state) {
    (void)state;
    assert_int_equal(run((char *[]){PROJECTION, NULL}), 0);
    char *text = get_file("output");
    fv_vec3 vertices[MAX_VERTICES];
    int count = 0;
    fv_vec3 area = {0};
    for (char *line = strtok(text, "\n"); line; line = strtok(NULL, "\n")) {
        if (strncmp(line, "v ", 2) == 0 && count < MAX_VERTICES) {
            char *end = line + 1;
            vertices[count].x = strtod(end, &end);
            vertices[count].y = strtod(end, &end);
            vertices[count++].z = strtod(end, &end);
        } else if (line[0] == 'f') {
            area = fv_add(area, fv_scale(face_normal(line + 1, vertices, count), 0.5));
        }
    }
    free(text);
    // The shot comes down at 45 degrees on the middle of the tread, and the box is 1 by 1. So it
    // covers the whole depth of the tread, and 0.207 of each riser. The lift adds a little.
    assert_near(area.x, 0, 1e-4);
    assert_near(area.y, 1, 0.02);
    assert_near(area.z, sqrt(2) - 1, 0.02);
}

static void assert_pixel(const uint8_t *picture, int x, int y, int red, int green, int blue) {
    const uint8_t *pixel = picture + 3 * (640 * y + x);
    assert_near(pixel[0], red, 2);
    assert_near(pixel[1], green, 2);
    assert_near(pixel[2], blue, 2);
}

static void sdl_draws_each_emitter_in_its_place_colour_and_blend(void **state) {
    (void)state;
    // A picture with two rows of red above two of blue.
    const char two_tone[] = "P6 1 4 255 \xff\0\0\xff\0\0\0\0\xff\0\0\xff";
    put_bytes("two_tone.ppm", two_tone, sizeof two_tone - 1);
    // clang-format off
    put_file("squares.json", STRINGIZE({"favilla": 1, "emitters": [
        {"spawn": {"bursts": [{"count": 1}]}, "shape": {"type": "point", "position": [-1, 2, 0]},
         "start": {"speed": 0, "size": 0.5},
         "render": {"texture": "two_tone.ppm", "filter": "nearest"}},
        {"spawn": {"bursts": [{"count": 2}]}, "shape": {"type": "point", "position": [1, 0, 0]},
         "start": {"speed": 0, "size": 0.5, "color": "#004000"},
         "render": {"blend": "additive"}}]}));
    // clang-format on
    assert_int_equal(run((char *[]){SDL2, "squares.json", "picture.bmp", NULL}), 0);

    int width = 0;
    int height = 0;
    uint8_t *picture = stbi_load("picture.bmp", &width, &height, NULL, 3);
    assert_true(picture && width == 640 && height == 480);
    // A unit is 120 pixels, and (0, 1) is in the middle.
    assert_pixel(picture, 200, 95, 255, 0, 0);
    assert_pixel(picture, 200, 145, 0, 0, 255);
    assert_pixel(picture, 200, 155, 16, 18, 24);
    assert_pixel(picture, 415, 350, 16, 18 + 2 * 0x40, 24);
    assert_pixel(picture, 405, 350, 16, 18, 24);
    stbi_image_free(picture);
}

static void sdl_names_a_missing_file(void **state) {
    (void)state;
    assert_int_equal(run((char *[]){SDL2, "absent.json", "picture.bmp", NULL}), 1);
    char *text = get_file("output");
    assert_contains(text, "absent.json: cannot read");
    free(text);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(the_decal_wraps_over_a_tread_and_the_riser_behind_it),
        scratch_test(sdl_draws_each_emitter_in_its_place_colour_and_blend),
        scratch_test(sdl_names_a_missing_file),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
