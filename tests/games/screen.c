#include "screen.h"

#include <epoxy/gl.h>
#include <stdlib.h>

#define CLEAR_DIFFERENCE 30 ///< In red, green and blue together.

static pid_t server;
static pid_t program;

int open_screen(void **state) {
    int failed = workshop_open(state);
    server = start_display(WIDTH * 4 / 3 + 1, HEIGHT * 4 / 3);
    return failed;
}

int close_screen(void **state) {
    stop_program(program);
    stop_program(server);
    return leave_scratch(state);
}

void take_picture(picture *taken) {
    glReadPixels(0, 0, WIDTH, HEIGHT, GL_RGBA, GL_UNSIGNED_BYTE, taken->pixels);
    assert_int_equal(glGetError(), GL_NO_ERROR);
}

change compare_pictures(const picture *before, const picture *after) {
    change sum = {0};
    for (int y = 0; y < HEIGHT; y++) {
        for (int x = 0; x < WIDTH; x++) {
            int difference = 0;
            int rise = 0;
            for (int channel = 0; channel < 3; channel++) {
                int step = after->pixels[y][x][channel] - before->pixels[y][x][channel];
                difference += abs(step);
                rise += step;
            }
            if (difference > CLEAR_DIFFERENCE) {
                sum.count++;
                sum.x += x + 0.5 - WIDTH / 2.0;
                sum.y += y + 0.5 - HEIGHT / 2.0;
                sum.brightening += rise / 3.0;
            }
        }
    }
    double count = sum.count > 0 ? sum.count : 1;
    return (change){sum.count, sum.x / count, sum.y / count, sum.brightening / count};
}

void assert_program_runs(bool (*is_drawn)(void)) {
    assert_false(is_drawn());
    program = start_program("game", (char *[]){PROGRAM, NULL});
    int ticks = 0;
    while (!is_drawn()) {
        tick(&ticks, "the game's first frame", "game.err");
    }
    send_input((char *[]){"key", "Escape", NULL});
    int status = wait_for_program(program);
    program = 0;
    if (status != 0) {
        fail_msg("the game ended with %d: %s", status, read_file("game.err", NULL));
    }
}
