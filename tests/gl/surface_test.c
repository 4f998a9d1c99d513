// Sheets, filters, erosion, palettes, lights and soft edges.
#include "stage.h"

#define CORNERS_BOOK "'texture': 'corners', 'flipbook': {'columns': 2, 'rows': 2"

static void a_flipbook_shows_one_whole_frame(void **state) {
    (void)state;
    fv_effect *effect = new_emitter(ONE_PARTICLE "'render': {" CORNERS_BOOK "}}");
    const fv_rgba frames[] = {{RED}, {GREEN}, {BLUE}};
    for (int i = 0; i < 3; i++) {
        show(world_at(effect, 0.25 * i + 0.2));
        check_pixel(-0.95, 0.95, frames[i], 0.004, __FILE__, __LINE__);
        check_pixel(0.95, -0.95, frames[i], 0.004, __FILE__, __LINE__);
    }
}

static void a_picture_can_be_mirrored_either_way(void **state) {
    (void)state;
    show(
        world_at(new_emitter(ONE_PARTICLE "'render': {'texture': 'corners', 'mirror_x': 1}"), 0.1));
    check_pixel(-0.95, 0.95, (fv_rgba){GREEN}, 0.004, __FILE__, __LINE__);
    show(
        world_at(new_emitter(ONE_PARTICLE "'render': {'texture': 'corners', 'mirror_y': 1}"), 0.1));
    check_pixel(-0.95, 0.95, (fv_rgba){BLUE}, 0.004, __FILE__, __LINE__);
}

static void frames_blend_by_their_alphas(void **state) {
    (void)state;
    // The green of the clear frame must not show.
    use_pixels((const uint8_t[]){255, 0, 0, 255, 0, 0, 255, 255, 0, 255, 0, 0}, 3, 1);
    fv_effect *effect =
        new_emitter(ONE_PARTICLE "'render': {'texture': 'custom', "
                                 "'flipbook': {'columns': 3, 'fps': 2, 'blend': true}}");
    show(world_at(effect, 0.125));
    assert_pixel(0, 0, 0.75, 0, 0.25, 1);
    show(world_at(effect, 0.75));
    assert_pixel(0, 0, 0, 0, 0.5, 0.5);
}

static void a_region_never_shows_its_neighbours(void **state) {
    (void)state;
    static uint8_t pixels[100][120][4];
    for (int i = 0; i < 100 * 120; i++) {
        int x = i % 120;
        int y = i / 120;
        bool is_inside = x >= 27 && x < 78 && y >= 13 && y < 50;
        memcpy(pixels[y][x], (const uint8_t[]){is_inside ? 0 : 255, is_inside ? 255 : 0, 0, 255},
               4);
    }
    for (int is_bottom_up = 0; is_bottom_up < 2; is_bottom_up++) {
        use_pixels(pixels[0][0], 120, 100);
        rig.custom.texture.bottom_up = is_bottom_up;
        for (int side = 2; side <= 128; side *= 2) {
            show(world_at(new_emitter(ONE_PARTICLE "'start': {'size': %g}, 'render': {'texture': "
                                                   "'custom', 'region': [0.225, %g, 0.425, 0.37]}",
                                      side / 16.0, is_bottom_up ? 0.5 : 0.13),
                          0.25));
            double edge = fmin(side / 16.0, 4) - 1 / 16.0;
            assert_pixel(-edge, edge, GREEN);
            assert_pixel(edge, -edge, GREEN);
        }
    }
}

static void nearest_keeps_texels_square(void **state) {
    (void)state;
    show_particle("'render': {'texture': 'corners', 'filter': 'nearest'}");
    assert_pixel(-0.05, 0.05, RED);
    assert_pixel(0.05, 0.05, GREEN);
    show_particle("'render': {'texture': 'corners'}");
    assert_true(rig_pixel(-0.05, 0.05).g > 0.2);
}

/// White, with alphas of 0.2, 0.4, 0.6 and 1 from left to right.
static void use_steps(void) {
    static const uint8_t steps[] = {255, 255, 255, 51,  255, 255, 255, 102,
                                    255, 255, 255, 153, 255, 255, 255, 255};
    use_pixels(steps, 4, 1);
}

static void erosion_eats_the_faintest_first(void **state) {
    (void)state;
    use_steps();
    const char *members = ONE_PARTICLE
        "'alpha': %g, 'render': {'texture': 'custom', 'filter': 'nearest', 'erosion': 0.2}";
    // The edge then runs from 0.3 to 0.5.
    show(world_at(new_emitter(members, 0.7 / 1.2), 0.25));
    assert_pixel(-0.75, 0, NOTHING);
    assert_pixel(-0.25, 0, 0.2, 0.2, 0.2, 0.2);
    assert_pixel(0.25, 0, 0.6, 0.6, 0.6, 0.6);

    show(world_at(new_emitter(members, 1.0), 0.25));
    assert_pixel(-0.75, 0, 0.2, 0.2, 0.2, 0.2);
    show(world_at(new_emitter(members, 0.0), 0.25));
    assert_int_equal(rig_lit_pixels(), 0);
}

static void a_palette_colors_the_texture_for_each_instance(void **state) {
    (void)state;
    use_steps();
    fv_effect *effect =
        new_effect("'palettes': {'unused': [[0, '#123']], 'p': [[0, [1, 0, 0]], [1, [0, 1, 0]]]}, "
                   "'emitters': [{" ONE_PARTICLE
                   "'render': {'texture': 'custom', 'filter': 'nearest', 'palette': 'p'}}]");
    const char *json = "{\"favilla\": 1, \"palette\": [[0, [0, 0, 1]], [1, [0, 0, 0]]]}";
    fv_palette *water = fv_palette_parse(json, strlen(json), NULL, NULL, NULL);
    fv_world *world = new_world();
    play_at(world, effect, 0, 2, 0);
    assert_true(fv_instance_set_palette(world, play_at(world, effect, 0, -2, 0), "p", water));
    fv_palette_release(water);
    step(world, 0.25);
    show(world);
    assert_pixel(0.75, 2, RED);
    assert_pixel(-0.25, 2, 0.4 * 0.4, 0.6 * 0.4, 0, 0.4);
    assert_pixel(-0.25, -2, 0, 0, 0.4 * 0.4, 0.4);
}

// Lights.

static void a_flat_quad_is_lit_by_the_cosine(void **state) {
    (void)state;
    rig.camera.origin = vec(1000, 0, 0);
    fv_camera_look_at(&rig.camera, vec(0, 0, 5), vec(0, 0, 0), vec(0, 1, 0));
    fv_lighting lighting = {
        .ambient = {0.125, 0, 0},
        .lights = {{.direction = {0, -4, -3}, .color = {1, 0, 0}},
                   {.direction = {0, 0, 1}, .color = {9, 9, 9}},
                   {.type = FV_LIGHT_POINT,
                    .position = {0.0625, 0.0625, 2},
                    .range = 4,
                    .color = {0, 2, 0}},
                   {.type = FV_LIGHT_POINT, .position = {0, 0, 2}, .range = 1, .color = {0, 0, 2}}},
        .light_count = 4,
    };
    fv_gl_set_lighting(rig.renderer, &lighting);
    for (int turn = 0; turn <= 180; turn += 180) {
        show(world_at(new_emitter(ONE_PARTICLE "'start': {'rotation_y': %d}, 'color': [1, 0.5, 1], "
                                               "'render': {'type': 'free', 'lit': true}",
                                  turn),
                      0.25));
        assert_pixel(0.0625, 0.0625, 0.125 + 0.6, 0.75 * 0.75, 0, 1);
    }
    show_particle("'render': {'type': 'free'}");
    assert_pixel(0, 0, WHITE);
}

static void a_billboard_is_lit_as_a_ball(void **state) {
    (void)state;
    fv_lighting lighting = {.lights = {{.direction = {0, -1, 0}, .color = {1.5, 1.5, 1.5}}},
                            .light_count = 1};
    fv_gl_set_lighting(rig.renderer, &lighting);
    // The normal's y is the height on the ball, however the sprite is turned.
    show_particle("'start': {'rotation': 50}, 'render': {'lit': true}");
    assert_pixel(0.0625, 0.5625, 1.0625, 1.0625, 1.0625, 1);
    assert_pixel(0.3125, -0.3125, 0.1875, 0.1875, 0.1875, 1);
    assert_pixel(0.0625, -0.8125, 0, 0, 0, 1);
}

static void with_no_lights_set_it_is_shaded_and_bright(void **state) {
    (void)state;
    show_particle("'render': {'type': 'mesh', 'mesh': 'builtin:sphere', 'lit': true}");
    assert_in_range(100 * rig_pixel(-0.3, 0.6).r, 95, 106);
    assert_in_range(100 * rig_pixel(0.4, -0.8).r, 25, 40);
}

// Soft particles.

/// The scene is a wall at z = -1, which is 6 from the eye. GL stores half of z plus a half.
static float wall_depth(void) {
    const float *p = rig.camera.projection;
    return 0.5F + 0.5F * (p[10] * -6 + p[14]) / (p[11] * -6 + p[15]);
}

static fv_world *soft_particle(void) {
    return world_at(new_emitter(ONE_PARTICLE "'render': {'soft': 4}"), 0.25);
}

static void assert_quarter_faded(void) {
    const GLenum formats[] = {GL_DEPTH_COMPONENT24, GL_DEPTH24_STENCIL8, GL_DEPTH_COMPONENT32F,
                              GL_DEPTH_COMPONENT16};
    for (int i = 0; i < COUNT_OF(formats); i++) {
        rig_clear_with(GL_RGBA16F, formats[i], i == 1 ? 4 : 0, (fv_rgba){NOTHING});
        glClearBufferfv(GL_DEPTH, 0, (const GLfloat[]){wall_depth()});
        show_over(soft_particle());
        assert_pixel(0, 0, 0.25, 0.25, 0.25, 0.25);
    }
}

static void soft_particles_fade_by_distance_under_any_projection(void **state) {
    (void)state;
    assert_quarter_faded();
    fv_camera_perspective(&rig.camera, 60, 1, 1, 100);
    assert_quarter_faded();
    // Reversed, with the far plane at infinity.
    rig.camera.depth_range = FV_DEPTH_ZERO_TO_ONE;
    rig.camera.projection[10] = 0;
    rig.camera.projection[14] = 1;
    assert_quarter_faded();

    rig_clear(GL_RGBA16F, NOTHING);
    glClearBufferfv(GL_DEPTH, 0, (const GLfloat[]){0});
    show_over(soft_particle());
    assert_pixel(0, 0, WHITE);
}

static void the_hosts_depth_texture_is_read_and_the_distance_scales(void **state) {
    (void)state;
    static float depths[RIG_PIXELS][RIG_PIXELS];
    for (int i = 0; i < RIG_PIXELS * RIG_PIXELS; i++) {
        depths[i / RIG_PIXELS][i % RIG_PIXELS] =
            i % RIG_PIXELS < RIG_PIXELS / 2 ? wall_depth() : 0.1F;
    }
    GLuint id = 0;
    glGenTextures(1, &id);
    glBindTexture(GL_TEXTURE_2D, id);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_DEPTH_COMPONENT32F, RIG_PIXELS, RIG_PIXELS, 0,
                 GL_DEPTH_COMPONENT, GL_FLOAT, depths);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);

    fv_world *world = new_world();
    fv_play_def def = fv_default_play_def();
    def.transform.scale = vec(0.5, 0.5, 0.5);
    play_with(world, new_emitter(ONE_PARTICLE "'render': {'soft': 4}"), def);
    step(world, 0.25);
    fv_gl_set_depth_texture(rig.renderer, id);
    show(world);
    fv_gl_set_depth_texture(rig.renderer, 0);
    glDeleteTextures(1, &id);
    assert_pixel(-0.2, 0, 0.5, 0.5, 0.5, 0.5);
    assert_pixel(0.2, 0, NOTHING);
}

static void with_no_depth_nothing_fades(void **state) {
    (void)state;
    GLint buffer = 0;
    glGetFramebufferAttachmentParameteriv(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT,
                                          GL_FRAMEBUFFER_ATTACHMENT_OBJECT_NAME, &buffer);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_RENDERBUFFER, 0);
    show_over(soft_particle());
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_RENDERBUFFER, (GLuint)buffer);
    assert_pixel(0, 0, WHITE);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(a_flipbook_shows_one_whole_frame),
        RIG_TEST(a_picture_can_be_mirrored_either_way),
        RIG_TEST(frames_blend_by_their_alphas),
        RIG_TEST(a_region_never_shows_its_neighbours),
        RIG_TEST(nearest_keeps_texels_square),
        RIG_TEST(erosion_eats_the_faintest_first),
        RIG_TEST(a_palette_colors_the_texture_for_each_instance),
        RIG_TEST(a_flat_quad_is_lit_by_the_cosine),
        RIG_TEST(a_billboard_is_lit_as_a_ball),
        RIG_TEST(with_no_lights_set_it_is_shaded_and_bright),
        RIG_TEST(soft_particles_fade_by_distance_under_any_projection),
        RIG_TEST(the_hosts_depth_texture_is_read_and_the_distance_scales),
        RIG_TEST(with_no_depth_nothing_fades),
    };
    return cmocka_run_group_tests(tests, rig_open, rig_close);
}
