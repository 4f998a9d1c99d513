// What the renderer's tests share: a context, a small framebuffer, and draw lists made by hand.
// Setting FAVILLA_TEST_GLES makes the context OpenGL ES.
#ifndef FAVILLA_TESTS_GL_RIG_H
#define FAVILLA_TESTS_GL_RIG_H

#include "core/support.h"
#include "shading/memory_files.h"

#include <epoxy/gl.h>
#include <favilla/gl.h>

#define RIG_PIXELS 64 ///< The framebuffer's width and height.
#define RIG_UNITS 8   ///< How much of the world the default camera shows each way.

#define RED 1, 0, 0, 1
#define GREEN 0, 1, 0, 1
#define BLUE 0, 0, 1, 1
#define WHITE 1, 1, 1, 1
#define NOTHING 0, 0, 0, 0

typedef struct quad {
    float position[3];
    float size[2];
    float color[3];
    float alpha;
    float emission;
    double rotation; ///< Degrees.
    float velocity[3];
    fv_material material;
} quad;

/// A texture that the rig's loader can give, and how often it has.
typedef struct rig_texture {
    const char *name;
    fv_gl_texture texture;
    int loads;
    int releases;
} rig_texture;

typedef struct test_rig {
    fv_gl_renderer *renderer;
    fv_gl_renderer_def def; ///< What the renderer was made from.
    fv_camera camera;       ///< Orthographic, at z = 5, looking along -z.
    /// "corners" is 2 by 2: red and green above blue and #808080. "custom" is the test's to fill.
    rig_texture corners;
    rig_texture custom;
    fv_gl_mesh mesh; ///< What the loader gives for any name, if it has positions.
    int mesh_loads;
    int failed_loads;
    int allocations;
    size_t bytes_held;
    size_t largest_allocation;
    int allocations_until_failure; ///< Negative for never.
} test_rig;

extern test_rig rig;

int rig_open(void **state);
int rig_close(void **state);

/// Before each test: a half-float framebuffer of clear black, and the default camera.
int rig_reset(void **state);

/// After each test: frees what it made, and fails it if GL has recorded an error.
int rig_check(void **state);

#define RIG_TEST(function) cmocka_unit_test_setup_teardown(function, rig_reset, rig_check)

/// Gives the framebuffer this format and colour, and a depth of 1.
void rig_clear(GLenum format, float red, float green, float blue, float alpha);

/// The same with a depth buffer of that format, and with `samples` to a pixel if that is above 0.
void rig_clear_with(GLenum format, GLenum depth_format, int samples, fv_rgba color);

/// White, opaque and 2 units square, at the origin.
quad plain_quad(void);

/// Draws up to four quads, each as a batch of its own.
bool rig_try_draw(const quad *quads, int count);

void rig_draw(quad shape);

/// The stored value of the pixel at (x, y), in units right and up from the middle of the screen.
fv_rgba rig_pixel(double x, double y);

/// How many pixels are not black.
int rig_lit_pixels(void);

void check_pixel(double x, double y, fv_rgba expected, double tolerance, const char *file,
                 int line);

/// Within the rounding of half floats.
#define assert_pixel(x, y, ...) check_pixel(x, y, (fv_rgba){__VA_ARGS__}, 0.004, __FILE__, __LINE__)

/// For 8-bit framebuffers, within one step.
#define assert_bytes(x, y, r, g, b, a)                                                             \
    check_pixel(x, y, (fv_rgba){(r) / 255.0, (g) / 255.0, (b) / 255.0, (a) / 255.0}, 1.01 / 255,   \
                __FILE__, __LINE__)

#endif
