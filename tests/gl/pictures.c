#include "pictures.h"

#include <stb_image.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

uint8_t pixels[HEIGHT][WIDTH][4];

void load_picture(int status) {
    assert_string_equal(read_file("render.err", NULL), "");
    assert_int_equal(status, 0);
    int width = 0;
    int height = 0;
    uint8_t *loaded = stbi_load("out.png", &width, &height, NULL, 4);
    assert_true(loaded && width == WIDTH && height == HEIGHT);
    memcpy(pixels, loaded, sizeof pixels);
    stbi_image_free(loaded);
}

void write_effect(const char *emitters) {
    char text[2048];
    snprintf(text, sizeof text, "{'favilla': 1, 'emitters': [%s]}", emitters);
    write_json("in.json", text);
}

void write_scene(const char *emitters) {
    char text[2048];
    snprintf(text, sizeof text,
             "{'favilla': 1, %s, 'instances': [{'effect': {'favilla': 1, 'emitters': [%s]}}]}",
             CAMERA, emitters);
    write_json("in.json", text);
}

void assert_color(int x, int y, uint32_t expected) {
    const uint8_t *pixel = pixels[y][x];
    for (int i = 0; i < 4; i++) {
        if (abs(pixel[i] - (int)(expected >> (24 - 8 * i) & 255)) > 1) {
            fail_msg("(%d, %d) is %02x%02x%02x%02x, not %08x", x, y, pixel[0], pixel[1], pixel[2],
                     pixel[3], expected);
        }
    }
}

extent red_extent(void) {
    extent box = {WIDTH, -1, HEIGHT, -1, 0};
    for (int y = 0; y < HEIGHT; y++) {
        for (int x = 0; x < WIDTH; x++) {
            if (pixels[y][x][0] > 0) {
                box.left = x < box.left ? x : box.left;
                box.right = x > box.right ? x : box.right;
                box.top = y < box.top ? y : box.top;
                box.bottom = y;
                box.count++;
            }
        }
    }
    return box;
}

void assert_well_framed(void) {
    extent box = red_extent();
    assert_in_range(box.top, 1, HEIGHT / 5);
    assert_in_range(box.bottom, HEIGHT * 4 / 5, HEIGHT - 2);
    assert_in_range(box.left + box.right, WIDTH - 10, WIDTH + 10);
}

void assert_refused(int status, const char *cause) {
    const char *message = read_file("render.err", NULL);
    if (!strstr(message, cause)) {
        fail_msg("\"%s\" is not in \"%s\"", cause, message);
    }
    assert_int_equal(status, 1);
}
