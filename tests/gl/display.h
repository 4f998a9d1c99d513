// A virtual X server, whose screen is a file in the scratch folder, and the programs on it.
#ifndef FAVILLA_TESTS_GL_DISPLAY_H
#define FAVILLA_TESTS_GL_DISPLAY_H

#include "workshop.h"

/// Starts the server and sets DISPLAY.
pid_t start_display(int width, int height);

/// A pixel's blue, green and red, counted from the top left. It lasts until the next read_file.
const uint8_t *screen_pixel(int x, int y);

/// Runs xdotool with these arguments, which end with NULL.
void send_input(char *const *arguments);

/// Sleeps for a moment. After many it fails the test, and prints the file `log`.
void tick(int *ticks, const char *waiting_for, const char *log);

/// 0 is ignored.
void stop_program(pid_t program);

#endif
