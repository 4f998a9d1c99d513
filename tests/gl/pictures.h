// Running `favilla render`, and looking at its picture.
#ifndef FAVILLA_TESTS_GL_PICTURES_H
#define FAVILLA_TESTS_GL_PICTURES_H

#include "workshop.h"

#define WIDTH 96
#define HEIGHT 64

/// Looks along -z at 4 units, so a unit is 16 pixels.
#define CAMERA "'camera': {'position': [0, 0, 5], 'target': [0, 0, 0], 'height': 4}"
#define ONE "'loop': false, 'spawn': {'bursts': [{'time': 0, 'count': 1}]}"

extern uint8_t pixels[HEIGHT][WIDTH][4];

/// Runs `favilla render` with these arguments, and returns its exit status.
#define RENDER(...)                                                                                \
    wait_for_program(start_program("render", (char *[]){FAVILLA, "render", __VA_ARGS__, NULL}))

/// Renders in.json into `pixels`.
#define PAINT(...) load_picture(RENDER("in.json", "-o", "out.png", "--size", "96x64", __VA_ARGS__))

void load_picture(int status);

/// These write in.json. The scene has CAMERA.
void write_effect(const char *emitters);
void write_scene(const char *emitters);

/// `expected` is 0xrrggbbaa.
void assert_color(int x, int y, uint32_t expected);

/// The box around the pixels that have any red, and how many there are.
typedef struct extent {
    int left, right, top, bottom, count;
} extent;

extent red_extent(void);

void assert_well_framed(void);

void assert_refused(int status, const char *cause);

#endif
