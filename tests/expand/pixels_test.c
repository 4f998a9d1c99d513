// Real effects, drawn by favilla_gl and by filling in their expanded triangles.
#include "common/scratch.h"
#include "headless.h"
#include "model.h"

#include <epoxy/gl.h>
#include <favilla/favilla.h>
#include <favilla/gl.h>

#include <stdio.h>
#include <string.h>

#define WIDTH 192
#define HEIGHT 96
#define ROOM 8192
#define TEXELS 8

typedef struct flat_vertex {
    float position[2];
    float uv[2];
    float color[4];
} flat_vertex;

static uint8_t texels[TEXELS][TEXELS][4];
static float drawn[HEIGHT][WIDTH][4];
static double filled[HEIGHT][WIDTH][3];

// No two are alike, so any turn or flip shows.
static bool load_texture(void *user, const char *name, fv_gl_texture *texture, fv_error *error) {
    (void)user;
    (void)name;
    (void)error;
    for (int y = 0; y < TEXELS; y++) {
        for (int x = 0; x < TEXELS; x++) {
            memcpy(texels[y][x], (uint8_t[]){80 + 25 * x, 80 + 25 * y, 255, 255}, 4);
        }
    }
    *texture = (fv_gl_texture){.pixels = texels[0][0], .width = TEXELS, .height = TEXELS};
    return true;
}

static int open_context(void **state) {
    GLuint framebuffer = 0;
    GLuint color = 0;
    assert_true(headless_open(false, NULL));
    glGenFramebuffers(1, &framebuffer);
    glGenRenderbuffers(1, &color);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glBindRenderbuffer(GL_RENDERBUFFER, color);
    glRenderbufferStorage(GL_RENDERBUFFER, GL_RGBA32F, WIDTH, HEIGHT);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, color);
    glViewport(0, 0, WIDTH, HEIGHT);
    *state = fv_gl_renderer_create(&(fv_gl_renderer_def){.textures = {.load = load_texture}}, NULL);
    return *state == NULL;
}

static int close_context(void **state) {
    fv_gl_renderer_destroy(*state);
    headless_close();
    return 0;
}

static double twice_area(const float a[2], const float b[2], double x, double y) {
    return (b[0] - a[0]) * (y - a[1]) - (b[1] - a[1]) * (x - a[0]);
}

// Adds the triangle's light to one pixel, if it covers the pixel's middle.
static void fill_pixel(const flat_vertex corners[3], int x, int y, bool is_textured) {
    double whole = twice_area(corners[0].position, corners[1].position, corners[2].position[0],
                              corners[2].position[1]);
    double uv[2] = {0, 0};
    for (int i = 0; i < 3; i++) {
        const flat_vertex *next = &corners[(i + 1) % 3];
        const flat_vertex *last = &corners[(i + 2) % 3];
        double share = twice_area(next->position, last->position, x + 0.5, y + 0.5) / whole;
        if (!(share > 0)) {
            return;
        }
        uv[0] += share * corners[i].uv[0];
        uv[1] += share * corners[i].uv[1];
    }
    const uint8_t *texel = texels[(int)(uv[1] * TEXELS) % TEXELS][(int)(uv[0] * TEXELS) % TEXELS];
    for (int c = 0; c < 3; c++) {
        filled[y][x][c] +=
            corners[0].color[c] * (is_textured ? fv_srgb_to_linear(texel[c] / 255.0) : 1);
    }
}

static void fill_batch(const fv_draw_list *list) {
    static flat_vertex vertices[ROOM];
    fv_expander_def def = {
        .pixels = true, .flat = true, .premultiplied = true, .indices = FV_INDEX_NONE};
    fv_expander *expander = fv_expander_create(&def, NULL);
    fv_expand_source source = {.list = list, .batch = list->batches, .count = ROOM};
    fv_expand_target target = {.positions = {vertices->position, sizeof *vertices},
                               .uvs = {vertices->uv, sizeof *vertices},
                               .colors = {vertices->color, sizeof *vertices},
                               .vertex_capacity = ROOM,
                               .viewport = {0, 0, WIDTH, HEIGHT}};
    fv_expand_counts done;
    assert_true(fv_expand(expander, &source, &target, &done, NULL));
    fv_expander_destroy(expander);
    memset(filled, 0, sizeof filled);
    for (size_t first = 0; first < done.vertices; first += 3) {
        for (int pixel = 0; pixel < WIDTH * HEIGHT; pixel++) {
            fill_pixel(vertices + first, pixel % WIDTH, pixel / WIDTH,
                       list->batches->material.texture);
        }
    }
}

// A pixel's middle that is almost on an edge can fall either way.
static void assert_same_picture(void) {
    int lit = 0;
    int different = 0;
    for (int pixel = 0; pixel < WIDTH * HEIGHT; pixel++) {
        const float *theirs = drawn[pixel / WIDTH][pixel % WIDTH];
        const double *ours = filled[pixel / WIDTH][pixel % WIDTH];
        lit += theirs[2] > 0;
        different +=
            fabs(theirs[0] - ours[0]) + fabs(theirs[1] - ours[1]) + fabs(theirs[2] - ours[2]) >
            0.01;
    }
    assert_in_range(lit, 300, WIDTH * HEIGHT);
    assert_in_range(different, 0, lit / 100);
}

static void compare(fv_gl_renderer *renderer, const char *type, const model_view *view,
                    const char *limits) {
    // Flat triangles are not corrected for perspective, so only their outlines can match in it.
    static const char textured[] =
        STRINGIZE(, "texture": "a.png", "filter": "nearest", "region": [0.25, 0, 0.75, 1],
                  "mirror_x": 0.5, "mirror_y": 0.5,
                  "flipbook": {"columns": 3, "rows": 2, "blend": true});
    char text[1024];
    int length = snprintf(
        text, sizeof text,
        STRINGIZE({"favilla": 1, "emitters": [{
            "spawn": {"rate": 14}, "shape": {"type": "sphere", "radius": 2}, "alpha": 0.5,
            "emission": 2, "color": {"min": "#f88", "max": "#8ff"},
            "start": {"speed": 2, "size": 1.5, "scale": [1, 1.5, 0.7], "spin": 200, "spin_x": 90},
            "render": {"type": "%s", "blend": "additive", "pivot": [0.2, -0.3, 0.1], "offset": 0.5,
                       "snap": %s %s %s}}]}),
                                     type,
                                     view->is_y_down && strcmp(type, "mesh") != 0 ? "true"
                                                                                  : "false",
                                     view->is_orthographic ? textured : "", limits);
    fv_error error = {0};
    fv_effect *effect = fv_effect_parse(text, (size_t)length, NULL, NULL, &error);
    assert_string_equal(error.message, "");
    fv_world *world = fv_world_create(NULL, NULL);
    fv_draw_list *list = fv_draw_list_create(NULL);
    fv_camera camera = model_camera(view);
    fv_play(world, effect, NULL);
    assert_true(fv_world_step(world, 0.9) && fv_world_draw(world, &camera, list));

    glClear(GL_COLOR_BUFFER_BIT);
    assert_true(fv_gl_draw(renderer, list));
    glReadPixels(0, 0, WIDTH, HEIGHT, GL_RGBA, GL_FLOAT, drawn);
    fill_batch(list);
    assert_same_picture();
    fv_draw_list_destroy(list);
    fv_world_destroy(world);
    fv_effect_release(effect);
}

static void both_draw_the_same_pixels(void **state) {
    static const char *const types[] = {"billboard", "stretched", "horizontal",
                                        "vertical",  "free",      "mesh"};
    for (int i = 0; i < 8 * COUNT_OF(types); i++) {
        model_view view = {
            .eye = {4, 6, 7}, .is_orthographic = i & 1, .is_mirrored = i & 2, .is_y_down = i & 4};
        compare(*state, types[i / 8], &view, "");
        if (i % 8 < 2) {
            compare(*state, types[i / 8], &view,
                    STRINGIZE(, "near_fade": {"min": 9, "max": 11}, "screen_size": {"min": 0.3, "max": 0.4}));
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(both_draw_the_same_pixels)};
    return cmocka_run_group_tests(tests, open_context, close_context);
}
