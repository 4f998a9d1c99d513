// What favilla_gl draws: blending, framebuffer formats, depth, and the three kinds of quad.
// The screen has 8 pixels to a unit, so a square unit covers 64 of them.
#include "stage.h"

#define EGL_NO_X11
#include <epoxy/egl.h>

static quad colored_quad(float red, float green, float blue, float alpha, fv_blend blend) {
    return (quad){.size = {2, 2},
                  .color = {red, green, blue},
                  .alpha = alpha,
                  .emission = 1,
                  .material.blend = blend};
}

/// Upright, it is red at the top left, green at the top right and blue at the bottom left.
static quad marked_quad(fv_render_type type) {
    quad shape = plain_quad();
    shape.material = (fv_material){.type = type, .texture = "corners", .stretch = 0.5F};
    return shape;
}

static void assert_upright(void) {
    assert_pixel(-0.8, 0.8, RED);
    assert_pixel(0.8, 0.8, GREEN);
    assert_pixel(-0.8, -0.8, BLUE);
    assert_int_equal(rig_lit_pixels(), 4 * 64);
}

static void look_from(double x, double y, double z, fv_vec3 up) {
    fv_camera_look_at(&rig.camera, (fv_vec3){x, y, z}, (fv_vec3){0, 0, 0}, up);
}

// Colour.

static void normal_blend_covers_by_alpha(void **state) {
    (void)state;
    rig_clear(GL_RGBA16F, 0.2F, 0.4F, 0.8F, 0.5F);
    rig_draw(colored_quad(1, 0.5F, 0, 0.25F, FV_BLEND_NORMAL));
    assert_pixel(0, 0, 0.25 + 0.15, 0.125 + 0.3, 0.6, 0.25 + 0.375);
    assert_pixel(2, 0, 0.2, 0.4, 0.8, 0.5);
}

static void additive_blend_adds_light_and_keeps_alpha(void **state) {
    (void)state;
    rig_clear(GL_RGBA16F, 0.2F, 0.4F, 0.8F, 0.5F);
    rig_draw(colored_quad(1, 0.5F, 0, 0.25F, FV_BLEND_ADDITIVE));
    assert_pixel(0, 0, 0.45, 0.525, 0.8, 0.5);
}

static void batches_are_drawn_in_order(void **state) {
    (void)state;
    quad layers[] = {colored_quad(1, 0, 0, 1, FV_BLEND_NORMAL),
                     colored_quad(0, 1, 0, 1, FV_BLEND_ADDITIVE),
                     colored_quad(0, 0, 1, 0.5F, FV_BLEND_NORMAL)};
    layers[0].position[2] = 1; // Nearest, but it writes no depth.
    assert_true(rig_try_draw(layers, 3));
    assert_pixel(0, 0, 0.5, 0.5, 0.5, 1);
}

static void emission_loses_nothing_of_a_dark_color(void **state) {
    (void)state;
    quad shape = colored_quad(0.0002F, 0.001F, 0.05F, 0.5F, FV_BLEND_NORMAL);
    shape.emission = 2000;
    rig_draw(shape);
    assert_pixel(0, 0, 0.2, 1, 50, 0.5);
}

static void the_brightest_particle_stays_finite(void **state) {
    (void)state;
    quad shape = colored_quad(60000, 0, 0, 1, FV_BLEND_NORMAL);
    shape.emission = 60000;
    rig_draw(shape);
    assert_pixel(0, 0, 65504, 0, 0, 1);
}

static void an_srgb_framebuffer_blends_in_linear_light(void **state) {
    (void)state;
    rig_clear(GL_SRGB8_ALPHA8, 0, 0, 0, 1);
    rig_draw(colored_quad(1, 0.5F, 0, 0.5F, FV_BLEND_NORMAL));
    assert_bytes(0, 0, 188, 137, 0, 255);
}

static void a_plain_framebuffer_blends_encoded_values(void **state) {
    (void)state;
    rig_clear(GL_RGBA8, 0, 0, 1, 1);
    rig_draw(colored_quad(1, 0.5F, 0, 0.5F, FV_BLEND_NORMAL));
    assert_bytes(0, 0, 127.5, 94, 127.5, 255);
}

typedef enum window_kind {
    PLAIN_WINDOW, ///< Desktop Mesa makes it sRGB all the same.
    SRGB_WINDOW,
    TEN_BIT_WINDOW, ///< It cannot be sRGB.
} window_kind;

static EGLSurface make_surface(EGLDisplay display, window_kind kind) {
    EGLint bits = kind == TEN_BIT_WINDOW ? 10 : 0;
    EGLint alpha_bits = kind == TEN_BIT_WINDOW ? 2 : 8;
    EGLint color_space = kind == SRGB_WINDOW ? EGL_GL_COLORSPACE_SRGB : EGL_GL_COLORSPACE_LINEAR;
    const EGLint wanted[] = {EGL_SURFACE_TYPE, EGL_PBUFFER_BIT,
                             EGL_RED_SIZE,     bits,
                             EGL_ALPHA_SIZE,   alpha_bits,
                             EGL_DEPTH_SIZE,   24,
                             EGL_STENCIL_SIZE, kind == SRGB_WINDOW ? 8 : 0,
                             EGL_NONE};
    const EGLint shape[] = {EGL_WIDTH,         RIG_PIXELS,  EGL_HEIGHT, RIG_PIXELS,
                            EGL_GL_COLORSPACE, color_space, EGL_NONE};
    EGLConfig config = NULL;
    EGLint count = 0;
    assert_true(eglChooseConfig(display, wanted, &config, 1, &count) && count == 1);
    return eglCreatePbufferSurface(display, config, shape);
}

/// Opaque colour must come out right in any window. `half_of_white` shows where it is blended.
static void check_window(window_kind kind, bool switch_on, double half_of_white) {
    EGLDisplay display = eglGetCurrentDisplay();
    EGLContext context = eglGetCurrentContext();
    GLint framebuffer = 0;
    glGetIntegerv(GL_FRAMEBUFFER_BINDING, &framebuffer);
    rig_clear(GL_RGBA8, 0, 0, 0, 0); // So that pixels are read as bytes.

    EGLSurface surface = make_surface(display, kind);
    assert_true(eglMakeCurrent(display, surface, surface, context));
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    // A context that began with no surface has no buffer chosen.
    glDrawBuffers(1, (const GLenum[]){epoxy_is_desktop_gl() ? GL_BACK_LEFT : GL_BACK});
    glReadBuffer(GL_BACK);
    if (epoxy_is_desktop_gl()) {
        (switch_on ? glEnable : glDisable)(GL_FRAMEBUFFER_SRGB);
    }
    glClearBufferfv(GL_DEPTH, 0, (const GLfloat[]){1});
    rig_draw(colored_quad(0.25F, 0, 0, 1, FV_BLEND_NORMAL));
    rig_draw(colored_quad(0, 1, 0, 0.5F, FV_BLEND_ADDITIVE));
    assert_bytes(0, 0, 137, half_of_white, 0, 255);

    // Its colour and depth can be copied: the far plane is 5 away, which halves this blue.
    show_over(world_at(
        new_emitter(ONE_PARTICLE "'color': '#00f', 'render': {'blend': 'lighten', 'soft': 10}"),
        0.25));
    assert_bytes(0, 0, 137, half_of_white, half_of_white, 255);

    glBindFramebuffer(GL_FRAMEBUFFER, (GLuint)framebuffer);
    eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context);
    eglDestroySurface(display, surface);
}

static void a_windows_own_framebuffer_is_recognised(void **state) {
    (void)state;
    check_window(PLAIN_WINDOW, false, 127.5);
    check_window(TEN_BIT_WINDOW, true, 127.5);
    check_window(SRGB_WINDOW, false, epoxy_is_desktop_gl() ? 127.5 : 188);
    check_window(SRGB_WINDOW, true, 188);
}

static PFNGLGETFRAMEBUFFERATTACHMENTPARAMETERIVPROC true_report;

static void GLAPIENTRY deny_srgb(GLenum target, GLenum attachment, GLenum name, GLint *value) {
    true_report(target, attachment, name, value);
    if (name == GL_FRAMEBUFFER_ATTACHMENT_COLOR_ENCODING) {
        *value = GL_LINEAR;
    }
}

static void an_srgb_window_that_the_driver_denies_keeps_its_colors(void **state) {
    (void)state;
    rig_draw(plain_quad()); // libepoxy sets its pointer on the first call.
    true_report = glGetFramebufferAttachmentParameteriv;
    glGetFramebufferAttachmentParameteriv = deny_srgb;
    check_window(SRGB_WINDOW, true, 127.5);

    fv_gl_renderer *usual = rig.renderer;
    rig.renderer =
        fv_gl_renderer_create(&(fv_gl_renderer_def){.output = FV_GL_ENCODING_LINEAR}, NULL);
    check_window(SRGB_WINDOW, true, 188);
    fv_gl_renderer_destroy(rig.renderer);
    rig.renderer = usual;
    glGetFramebufferAttachmentParameteriv = true_report;
}

static void the_host_can_say_what_its_framebuffer_holds(void **state) {
    (void)state;
    const struct {
        fv_gl_encoding output;
        GLenum format;
        int byte;
    } cases[] = {{FV_GL_ENCODING_LINEAR, GL_RGBA8, 64},
                 {FV_GL_ENCODING_SRGB, GL_RGBA16F, 137},
                 {FV_GL_ENCODING_SRGB, GL_SRGB8_ALPHA8, 137}};
    fv_gl_renderer *usual = rig.renderer;
    for (int i = 0; i < 3; i++) {
        rig.renderer =
            fv_gl_renderer_create(&(fv_gl_renderer_def){.output = cases[i].output}, NULL);
        rig_clear(cases[i].format, 0, 0, 0, 0);
        rig_draw(colored_quad(0.25F, 0, 0, 1, FV_BLEND_NORMAL));
        fv_gl_renderer_destroy(rig.renderer);
        rig.renderer = usual;
        assert_bytes(0, 0, cases[i].byte, 0, 0, 255);
    }
}

// Depth.

/// The host's surface lies at `depth`. A red quad at z = 2 is before it, a green one at -2 behind.
static void assert_hidden_behind(float depth) {
    glClearBufferfv(GL_DEPTH, 0, &depth);
    quad pair[] = {colored_quad(1, 0, 0, 1, FV_BLEND_ADDITIVE),
                   colored_quad(0, 1, 0, 1, FV_BLEND_ADDITIVE)};
    pair[0].position[2] = 2;
    pair[1].position[2] = -2;
    assert_true(rig_try_draw(pair, 2));
    assert_pixel(0, 0, 1, 0, 0, 0);
}

static void the_hosts_depth_hides_particles(void **state) {
    (void)state;
    assert_hidden_behind(0.5F);
}

static void reversed_depth_is_recognised(void **state) {
    (void)state;
    // Depth is 1 / distance, which GL stores as 0.5 + 0.5 / distance: 0.6 at z = 0.
    fv_camera_perspective(&rig.camera, 90, 1, 1, 10);
    rig.camera.depth_range = FV_DEPTH_ZERO_TO_ONE;
    rig.camera.projection[10] = 0;
    rig.camera.projection[14] = 1;
    assert_hidden_behind(0.6F);
}

static void the_default_camera_draws_over_a_cleared_depth_buffer(void **state) {
    (void)state;
    rig.camera = fv_default_camera();
    rig_draw(plain_quad());
    assert_int_equal(rig_lit_pixels(), RIG_PIXELS * RIG_PIXELS);
}

// Billboards.

static void size_is_the_full_width_and_height(void **state) {
    (void)state;
    rig_draw((quad){{1, -2, 0}, {3, 1}, {1, 1, 1}, .alpha = 1, .emission = 1});
    assert_int_equal(rig_lit_pixels(), 3 * 64);
    assert_pixel(-0.45, -2.45, WHITE);
    assert_pixel(2.45, -1.55, WHITE);
}

static void a_billboard_faces_any_camera(void **state) {
    (void)state;
    look_from(3, 2, -3, (fv_vec3){0.3, 1, 0});
    rig_draw(marked_quad(FV_RENDER_BILLBOARD));
    assert_upright();
}

static void perspective_shrinks_with_distance(void **state) {
    (void)state;
    // At 90 degrees the view is 16 units tall at a distance of 8.
    fv_camera_perspective(&rig.camera, 90, 1, 1, 10);
    quad shape = plain_quad();
    shape.position[2] = -3;
    rig_draw(shape);
    assert_int_equal(rig_lit_pixels(), 64);
}

static void a_view_that_scales_zooms_sprites(void **state) {
    (void)state;
    rig.camera.view[0] = rig.camera.view[5] = 2;
    rig_draw(plain_quad());
    assert_int_equal(rig_lit_pixels(), 16 * 64);
}

/// Whatever the camera, a sprite is upright, and a quarter turn takes its top to the left.
static void assert_screen_sense(fv_render_type type) {
    quad shape = marked_quad(type);
    rig_draw(shape);
    assert_upright();

    rig_clear(GL_RGBA16F, 0, 0, 0, 0);
    shape.rotation = 90;
    shape.size[1] = 4;
    rig_draw(shape);
    assert_pixel(-1.8, -0.8, RED);
    assert_pixel(-1.8, 0.8, GREEN);
    assert_int_equal(rig_lit_pixels(), 8 * 64);
}

static void point_y_down(void) {
    rig.camera.y_down = true;
    rig.camera.projection[5] = -rig.camera.projection[5];
}

static void rotation_is_anticlockwise(void **state) {
    (void)state;
    assert_screen_sense(FV_RENDER_BILLBOARD);
}

static void sprites_stay_upright_with_y_down(void **state) {
    (void)state;
    point_y_down();
    assert_screen_sense(FV_RENDER_BILLBOARD);

    quad shape = plain_quad();
    shape.position[1] = 3;
    rig_draw(shape);
    assert_pixel(0, -3, WHITE);
}

static void sprites_stay_upright_in_a_mirrored_view(void **state) {
    (void)state;
    rig.camera.view[0] = -1;
    assert_screen_sense(FV_RENDER_BILLBOARD);
}

// Stretched and horizontal quads.

/// A quad that moves right on screen at 4 units a second is 2 + 0.5 * 4 long, with its top first.
static void assert_stretched_right(float x, float y, float z) {
    quad shape = marked_quad(FV_RENDER_STRETCHED);
    shape.rotation = 30;
    shape.velocity[0] = x;
    shape.velocity[1] = y;
    shape.velocity[2] = z;
    rig_clear(GL_RGBA16F, 0, 0, 0, 0);
    rig_draw(shape);
    assert_pixel(1.8, 0.8, RED);
    assert_pixel(1.8, -0.8, GREEN);
    assert_int_equal(rig_lit_pixels(), 8 * 64);
}

static void stretch_follows_the_speed_across_the_view(void **state) {
    (void)state;
    assert_stretched_right(4, 0, 0);
    assert_stretched_right(4, 0, 30);
}

static void stretched_textures_are_never_mirrored(void **state) {
    (void)state;
    point_y_down();
    assert_stretched_right(4, 0, 0);
    rig.camera.view[0] = -1;
    assert_stretched_right(-4, 0, 0);
}

static void a_tiny_velocity_still_gives_a_heading(void **state) {
    (void)state;
    quad shape = marked_quad(FV_RENDER_STRETCHED);
    shape.velocity[1] = -1e-25F;
    rig_draw(shape);
    assert_pixel(0.8, -0.8, RED);
}

static void no_heading_on_screen_gives_an_upright_quad(void **state) {
    (void)state;
    const float speeds[] = {0, 7, -7, 1e30F};
    for (int i = 0; i < 4; i++) {
        quad shape = marked_quad(FV_RENDER_STRETCHED);
        shape.velocity[2] = speeds[i];
        rig_clear(GL_RGBA16F, 0, 0, 0, 0);
        rig_draw(shape);
        assert_upright();
    }
}

static void the_line_of_sight_runs_to_a_perspective_eye(void **state) {
    (void)state;
    // Off to the side and heading straight for the eye, so it is not stretched.
    fv_camera_perspective(&rig.camera, 90, 1, 1, 10);
    quad shape = {{2, 0, 1}, {2, 2}, {1, 1, 1}, .alpha = 1, .emission = 1, .velocity = {-8, 0, 16}};
    shape.material = (fv_material){.type = FV_RENDER_STRETCHED, .stretch = 1};
    rig_draw(shape);
    assert_int_equal(rig_lit_pixels(), 4 * 64);
}

static void a_horizontal_quad_lies_on_the_floor(void **state) {
    (void)state;
    rig_draw(marked_quad(FV_RENDER_HORIZONTAL));
    assert_int_equal(rig_lit_pixels(), 0);

    look_from(0, 5, 0, (fv_vec3){0, 0, -1});
    assert_screen_sense(FV_RENDER_HORIZONTAL);

    rig_clear(GL_RGBA16F, 0, 0, 0, 0);
    look_from(0, -5, 0, (fv_vec3){0, 0, -1});
    rig_draw(marked_quad(FV_RENDER_HORIZONTAL));
    assert_pixel(0.8, 0.8, RED);
}

// From an effect to the screen.

static fv_emitter_def one_particle(void) {
    static fv_burst_def burst;
    burst = fv_default_burst_def();
    fv_emitter_def emitter = fv_default_emitter_def();
    emitter.spawn.bursts = &burst;
    emitter.spawn.burst_count = 1;
    emitter.start.size = fv_number_constant(2);
    return emitter;
}

static void draw_emitter(const fv_emitter_def *emitter, double time, bool is_direct) {
    fv_effect_def def = {.emitters = emitter, .emitter_count = 1};
    fv_effect *effect = fv_effect_create(&def, NULL, NULL);
    fv_world *world = fv_world_create(NULL, NULL);
    fv_draw_list *list = fv_draw_list_create(NULL);
    assert_true(fv_instance_is_valid(world, fv_play(world, effect, NULL)));
    assert_true(fv_world_step(world, time));
    if (is_direct) {
        assert_true(fv_gl_draw_world(rig.renderer, world, &rig.camera, list));
        assert_false(fv_gl_draw(rig.renderer, list)); // Its data went to GL.
    } else {
        assert_true(fv_world_draw(world, &rig.camera, list));
        assert_true(fv_gl_draw(rig.renderer, list));
    }
    fv_draw_list_destroy(list);
    fv_world_destroy(world);
    fv_effect_release(effect);
}

static void a_hex_color_is_converted_exactly_once(void **state) {
    (void)state;
    fv_rgba color;
    assert_true(fv_rgba_from_hex("#cb70ff", &color));
    fv_emitter_def emitter = one_particle();
    emitter.start.color = fv_color_constant(color);
    for (int is_direct = 0; is_direct < 2; is_direct++) {
        rig_clear(GL_RGBA8, 0, 0, 0, 0);
        draw_emitter(&emitter, 0.1, is_direct);
        assert_bytes(0, 0, 0xcb, 0x70, 0xff, 255);
        rig_clear(GL_SRGB8_ALPHA8, 0, 0, 0, 0);
        draw_emitter(&emitter, 0.1, is_direct);
        assert_bytes(0, 0, 0xcb, 0x70, 0xff, 255);
        rig_clear(GL_RGBA16F, 0, 0, 0, 0);
        draw_emitter(&emitter, 0.1, is_direct);
        assert_pixel(0, 0, 0.5972, 0.1620, 1, 1);
    }
}

static void a_stretched_particle_at_rest_is_drawn(void **state) {
    (void)state;
    fv_force_def push = fv_default_force_def(FV_FORCE_RADIAL); // Its direction is 0 / 0 too.
    fv_emitter_def emitter = one_particle();
    emitter.forces = &push;
    emitter.force_count = 1;
    emitter.render.type = FV_RENDER_STRETCHED;
    draw_emitter(&emitter, 0.1, false);
    assert_int_equal(rig_lit_pixels(), 4 * 64);
}

static void a_moving_particle_is_stretched(void **state) {
    (void)state;
    fv_emitter_def emitter = one_particle();
    emitter.start.speed = fv_number_constant(2);
    emitter.render.type = FV_RENDER_STRETCHED;
    emitter.render.stretch = 1;
    draw_emitter(&emitter, 0.5, true);
    assert_int_equal(rig_lit_pixels(), 8 * 64);
    assert_pixel(0, 2.9, WHITE);
    assert_pixel(0, -1.1, NOTHING);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(normal_blend_covers_by_alpha),
        RIG_TEST(additive_blend_adds_light_and_keeps_alpha),
        RIG_TEST(batches_are_drawn_in_order),
        RIG_TEST(emission_loses_nothing_of_a_dark_color),
        RIG_TEST(the_brightest_particle_stays_finite),
        RIG_TEST(an_srgb_framebuffer_blends_in_linear_light),
        RIG_TEST(a_plain_framebuffer_blends_encoded_values),
        RIG_TEST(a_windows_own_framebuffer_is_recognised),
        RIG_TEST(an_srgb_window_that_the_driver_denies_keeps_its_colors),
        RIG_TEST(the_host_can_say_what_its_framebuffer_holds),
        RIG_TEST(the_hosts_depth_hides_particles),
        RIG_TEST(reversed_depth_is_recognised),
        RIG_TEST(the_default_camera_draws_over_a_cleared_depth_buffer),
        RIG_TEST(size_is_the_full_width_and_height),
        RIG_TEST(a_billboard_faces_any_camera),
        RIG_TEST(perspective_shrinks_with_distance),
        RIG_TEST(a_view_that_scales_zooms_sprites),
        RIG_TEST(rotation_is_anticlockwise),
        RIG_TEST(sprites_stay_upright_with_y_down),
        RIG_TEST(sprites_stay_upright_in_a_mirrored_view),
        RIG_TEST(stretch_follows_the_speed_across_the_view),
        RIG_TEST(stretched_textures_are_never_mirrored),
        RIG_TEST(a_tiny_velocity_still_gives_a_heading),
        RIG_TEST(no_heading_on_screen_gives_an_upright_quad),
        RIG_TEST(the_line_of_sight_runs_to_a_perspective_eye),
        RIG_TEST(a_horizontal_quad_lies_on_the_floor),
        RIG_TEST(a_hex_color_is_converted_exactly_once),
        RIG_TEST(a_stretched_particle_at_rest_is_drawn),
        RIG_TEST(a_moving_particle_is_stretched),
    };
    return cmocka_run_group_tests(tests, rig_open, rig_close);
}
