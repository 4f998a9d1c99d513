#include "display.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define PATIENCE_TICKS 6000 ///< Of 20 ms. Only a failing test waits this long.

static int screen_width;
static int screen_height;

pid_t start_display(int width, int height) {
    screen_width = width;
    screen_height = height;
    char size[32];
    snprintf(size, sizeof size, "%dx%dx24", width, height);
    pid_t server =
        start_program("server", (char *[]){"Xvfb", "-displayfd", "1", "-nolisten", "tcp",
                                           "-noreset", "-screen", "0", size, "-fbdir", ".", NULL});
    int ticks = 0;
    while (!strchr(read_file("server.out", NULL), '\n')) {
        tick(&ticks, "the server start", "server.err");
    }
    char display[32];
    snprintf(display, sizeof display, ":%ld", strtol(read_file("server.out", NULL), NULL, 10));
    setenv("DISPLAY", display, 1);
    return server;
}

// The screen's file ends with its pixels, of four bytes each.
const uint8_t *screen_pixel(int x, int y) {
    size_t size = 0;
    const char *screen = read_file("Xvfb_screen0", &size);
    size_t from_end = 4 * (size_t)(screen_width * (screen_height - y) - x);
    assert_true(size > from_end);
    return (const uint8_t *)screen + size - from_end;
}

void send_input(char *const *arguments) {
    char *command[32] = {"xdotool"};
    for (int i = 0; arguments[i]; i++) {
        assert_true(i + 2 < COUNT_OF(command));
        command[i + 1] = arguments[i];
    }
    assert_int_equal(wait_for_program(start_program("input", command)), 0);
}

void tick(int *ticks, const char *waiting_for, const char *log) {
    if (++*ticks > PATIENCE_TICKS) {
        fail_msg("never saw %s; %s has \"%s\"", waiting_for, log, read_file(log, NULL));
    }
    nanosleep(&(struct timespec){.tv_nsec = 20000000}, NULL);
}

void stop_program(pid_t program) {
    if (program > 0 && kill(program, SIGTERM) == 0) {
        wait_for_program(program);
    }
}
