// What the tests of the games share: a small screen, and pictures of it.
#ifndef FAVILLA_TESTS_GAMES_SCREEN_H
#define FAVILLA_TESTS_GAMES_SCREEN_H

#include "gl/display.h"

#define WIDTH 160 ///< Of the window that scripts are played in.
#define HEIGHT 120

#define TEST(name) static void name(void **state __attribute__((unused)))
#define GAME_TEST(name) cmocka_unit_test_setup_teardown(name, start_game, end_game)

/// A group's setup and teardown, for a screen that is a third larger than that window.
int open_screen(void **state);
int close_screen(void **state);

typedef struct picture {
    uint8_t pixels[HEIGHT][WIDTH][4]; ///< The bottom row first.
} picture;

/// What has been drawn into the current context's window. Fails the test after a GL error.
void take_picture(picture *taken);

typedef struct change {
    int count; ///< Of pixels that differ clearly.
    double x;  ///< Their middle, in pixels from the middle of the picture. y is up.
    double y;
    double brightening; ///< Their mean rise, in levels of 255.
} change;

change compare_pictures(const picture *before, const picture *after);

/// Starts PROGRAM and waits until `is_drawn`. Escape must then end it, with nothing to complain of.
void assert_program_runs(bool (*is_drawn)(void));

#endif
