#include "rig.h"

#include "headless.h"

#include <stdlib.h>

#define MAX_QUADS 4

test_rig rig;

static GLuint color_buffer;
static GLuint depth_buffer;
static GLuint resolved_framebuffer; ///< For reading a multisampled one.
static GLuint resolved_buffer;
static int sample_count;
static GLenum color_format;

static bool load_texture(void *user, const char *name, fv_gl_texture *texture, fv_error *error) {
    (void)user;
    rig_texture *known = strcmp(name, rig.corners.name) == 0 ? &rig.corners : &rig.custom;
    if (strncmp(name, known->name, strlen(known->name)) != 0) {
        rig.failed_loads++;
        return fv_fail(error, FV_ERROR_FILE, "not in the pak");
    }
    known->loads++;
    *texture = known->texture;
    return true;
}

static void release_texture(void *user, const fv_gl_texture *texture) {
    (void)user;
    (texture->pixels == rig.corners.texture.pixels ? &rig.corners : &rig.custom)->releases++;
}

static bool load_mesh(void *user, const char *name, fv_gl_mesh *mesh, fv_error *error) {
    (void)user;
    (void)name;
    rig.mesh_loads++;
    *mesh = rig.mesh;
    return mesh->mesh.positions || fv_fail(error, FV_ERROR_FILE, "not in the pak");
}

static void *allocate(void *user, size_t size) {
    (void)user;
    if (rig.allocations_until_failure-- == 0) {
        return NULL;
    }
    rig.allocations++;
    rig.bytes_held += size;
    rig.largest_allocation = size > rig.largest_allocation ? size : rig.largest_allocation;
    return malloc(size);
}

static void release(void *user, void *memory, size_t size) {
    (void)user;
    rig.bytes_held -= size;
    free(memory);
}

static GLuint attach_buffer(GLenum attachment, GLenum format) {
    GLuint buffer = 0;
    glGenRenderbuffers(1, &buffer);
    glBindRenderbuffer(GL_RENDERBUFFER, buffer);
    glRenderbufferStorage(GL_RENDERBUFFER, format, RIG_PIXELS, RIG_PIXELS);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, buffer);
    return buffer;
}

int rig_open(void **state) {
    (void)state;
    fv_error error;
    rig.allocations_until_failure = -1;
    rig.def = (fv_gl_renderer_def){.textures = {load_texture, release_texture, NULL},
                                   .meshes = {load_mesh, NULL, NULL},
                                   .shaders = memory_reader,
                                   .allocator = {allocate, release, NULL}};
    if (headless_open(getenv("FAVILLA_TEST_GLES") != NULL, &error)) {
        rig.renderer = fv_gl_renderer_create(&rig.def, &error);
    }
    if (!rig.renderer) {
        print_error("%s\n", error.message);
        return -1;
    }
    print_message("%s\n", (const char *)glGetString(GL_VERSION));

    glGenFramebuffers(1, &resolved_framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, resolved_framebuffer);
    resolved_buffer = attach_buffer(GL_COLOR_ATTACHMENT0, GL_RGBA8);

    GLuint framebuffer = 0;
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    depth_buffer = attach_buffer(GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT24);
    color_buffer = attach_buffer(GL_COLOR_ATTACHMENT0, GL_RGBA8);
    glViewport(0, 0, RIG_PIXELS, RIG_PIXELS);
    return 0;
}

int rig_close(void **state) {
    (void)state;
    if (rig.renderer) {
        fv_gl_renderer_destroy(rig.renderer);
        headless_close();
    }
    return 0;
}

int rig_reset(void **state) {
    (void)state;
    static const uint8_t corners[] = {255, 0, 0,   255, 0,   255, 0,   255,
                                      0,   0, 255, 255, 128, 128, 128, 255};
    fv_gl_forget_texture(rig.renderer, NULL);
    rig.corners = (rig_texture){"corners", {.pixels = corners, .width = 2, .height = 2}, 0, 0};
    rig.custom = (rig_texture){.name = "custom"};
    fv_gl_forget_mesh(rig.renderer, NULL);
    fv_gl_set_lighting(rig.renderer, NULL);
    rig.mesh = (fv_gl_mesh){0};
    rig.mesh_loads = rig.failed_loads = 0;

    rig.camera = fv_default_camera();
    fv_camera_look_at(&rig.camera, (fv_vec3){0, 0, 5}, (fv_vec3){0, 0, 0}, (fv_vec3){0, 1, 0});
    fv_camera_orthographic(&rig.camera, RIG_UNITS, 1, 0, 10);
    rig_clear(GL_RGBA16F, 0, 0, 0, 0);
    return 0;
}

int rig_check(void **state) {
    clean_up(state);
    clear_memory_files();
    assert_int_equal(glGetError(), GL_NO_ERROR);
    return 0;
}

static void renew_buffer(GLuint buffer, GLenum format, int samples) {
    glBindRenderbuffer(GL_RENDERBUFFER, buffer);
    glRenderbufferStorageMultisample(GL_RENDERBUFFER, samples, format, RIG_PIXELS, RIG_PIXELS);
}

void rig_clear_with(GLenum format, GLenum depth_format, int samples, fv_rgba color) {
    color_format = format;
    sample_count = samples;
    renew_buffer(resolved_buffer, format, 0);
    renew_buffer(color_buffer, format, samples);
    renew_buffer(depth_buffer, depth_format, samples);
    glClearBufferfv(
        GL_COLOR, 0,
        (const GLfloat[]){(float)color.r, (float)color.g, (float)color.b, (float)color.a});
    glClearBufferfv(GL_DEPTH, 0, (const GLfloat[]){1});
}

void rig_clear(GLenum format, float red, float green, float blue, float alpha) {
    rig_clear_with(format, GL_DEPTH_COMPONENT24, 0, (fv_rgba){red, green, blue, alpha});
}

quad plain_quad(void) {
    return (quad){.size = {2, 2}, .color = {1, 1, 1}, .alpha = 1, .emission = 1};
}

/// For zero and positive normal numbers.
static fv_half to_half(float value) {
    int exponent = 0;
    double fraction = frexpf(value, &exponent);
    return value == 0 ? 0 : (fv_half)((exponent + 14) * 1024L + lround(fraction * 2048) - 1024);
}

static fv_sprite to_sprite(const quad *shape) {
    return (fv_sprite){
        .position = {shape->position[0], shape->position[1], shape->position[2]},
        .size = {to_half(shape->size[0]), to_half(shape->size[1])},
        .color = {to_half(shape->color[0]), to_half(shape->color[1]), to_half(shape->color[2])},
        .alpha = to_half(shape->alpha),
        .emission = to_half(shape->emission),
        .rotation = (uint16_t)lround(shape->rotation / 360 * 65536),
    };
}

bool rig_try_draw(const quad *quads, int count) {
    struct {
        fv_sprite sprite;
        float velocity[8];
    } data[MAX_QUADS] = {0};
    fv_batch *batches = test_calloc(MAX_QUADS, sizeof *batches);
    for (int i = 0; i < count; i++) {
        data[i].sprite = to_sprite(&quads[i]);
        memcpy(data[i].velocity, quads[i].velocity, sizeof quads[i].velocity);
        bool is_stretched = quads[i].material.type == FV_RENDER_STRETCHED;
        batches[i] = (fv_batch){
            .material = quads[i].material,
            .count = 1,
            .streams = 1U << FV_STREAM_SPRITE | (unsigned)is_stretched << FV_STREAM_VELOCITY,
            .offsets = {i * sizeof data[0], i * sizeof data[0] + sizeof(fv_sprite)},
        };
    }
    fv_draw_list list = {.camera = rig.camera,
                         .batches = batches,
                         .batch_count = count,
                         .particle_count = count,
                         .data = data,
                         .data_size = sizeof data};
    bool drawn = fv_gl_draw(rig.renderer, &list);
    test_free(batches);
    return drawn;
}

void rig_draw(quad shape) {
    if (!rig_try_draw(&shape, 1)) {
        fail_msg("%s", fv_gl_error(rig.renderer)->message);
    }
}

static fv_rgba read_sample(int column, int row) {
    if (color_format == GL_RGBA16F || color_format == GL_R11F_G11F_B10F) {
        GLfloat value[4];
        glReadPixels(column, row, 1, 1, GL_RGBA, GL_FLOAT, value);
        return (fv_rgba){value[0], value[1], value[2], value[3]};
    }
    GLubyte value[4];
    glReadPixels(column, row, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, value);
    return (fv_rgba){value[0] / 255.0, value[1] / 255.0, value[2] / 255.0, value[3] / 255.0};
}

static fv_rgba read_pixel(int column, int row) {
    if (sample_count == 0) {
        return read_sample(column, row);
    }
    GLint framebuffer = 0;
    glGetIntegerv(GL_FRAMEBUFFER_BINDING, &framebuffer);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, resolved_framebuffer);
    glBlitFramebuffer(0, 0, RIG_PIXELS, RIG_PIXELS, 0, 0, RIG_PIXELS, RIG_PIXELS,
                      GL_COLOR_BUFFER_BIT, GL_NEAREST);
    glBindFramebuffer(GL_FRAMEBUFFER, resolved_framebuffer);
    fv_rgba pixel = read_sample(column, row);
    glBindFramebuffer(GL_FRAMEBUFFER, (GLuint)framebuffer);
    return pixel;
}

fv_rgba rig_pixel(double x, double y) {
    return read_pixel((int)((x / RIG_UNITS + 0.5) * RIG_PIXELS),
                      (int)((y / RIG_UNITS + 0.5) * RIG_PIXELS));
}

int rig_lit_pixels(void) {
    int count = 0;
    for (int i = 0; i < RIG_PIXELS * RIG_PIXELS; i++) {
        fv_rgba pixel = read_pixel(i % RIG_PIXELS, i / RIG_PIXELS);
        assert_true(isfinite(pixel.r + pixel.g + pixel.b + pixel.a));
        count += pixel.r + pixel.g + pixel.b > 0;
    }
    return count;
}

static bool is_near(double actual, double expected, double tolerance) {
    return fabs(actual - expected) <= tolerance * fmax(expected, 1);
}

void check_pixel(double x, double y, fv_rgba expected, double tolerance, const char *file,
                 int line) {
    fv_rgba got = rig_pixel(x, y);
    if (!is_near(got.r, expected.r, tolerance) || !is_near(got.g, expected.g, tolerance) ||
        !is_near(got.b, expected.b, tolerance) || !is_near(got.a, expected.a, tolerance)) {
        fail_msg("%s:%d: the pixel at (%g, %g) is (%g, %g, %g, %g), not (%g, %g, %g, %g)", file,
                 line, x, y, got.r, got.g, got.b, got.a, expected.r, expected.g, expected.b,
                 expected.a);
    }
}
