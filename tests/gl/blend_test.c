// Every blend mode against its formula, and the copy of the backdrop that some of them read.
#include "stage.h"

static double hard_light(double b, double s) {
    return s <= 0.5 ? b * 2 * s : b + (2 * s - 1) - b * (2 * s - 1);
}

static double soft_light(double b, double s) {
    double d = b <= 0.25 ? ((16 * b - 12) * b + 4) * b : sqrt(b);
    return s <= 0.5 ? b - (1 - 2 * s) * b * (1 - b) : b + (2 * s - 1) * (d - b);
}

/// What an opaque source makes of a backdrop, as the W3C's Compositing and Blending defines it.
static double blended(fv_blend blend, double b, double s) {
    switch (blend) {
    case FV_BLEND_ADDITIVE:
        return b + s;
    case FV_BLEND_SUBTRACT:
        return b - s;
    case FV_BLEND_MULTIPLY:
        return b * s;
    case FV_BLEND_SCREEN:
        return b + s - b * s;
    case FV_BLEND_EXCLUSION:
        return b + s - 2 * b * s;
    case FV_BLEND_DARKEN:
        return fmin(b, s);
    case FV_BLEND_LIGHTEN:
        return fmax(b, s);
    case FV_BLEND_OVERLAY:
        return hard_light(s, b);
    case FV_BLEND_HARD_LIGHT:
        return hard_light(b, s);
    case FV_BLEND_SOFT_LIGHT:
        return soft_light(b, s);
    case FV_BLEND_COLOR_DODGE:
        return b == 0 ? 0 : s == 1 ? 1 : fmin(1, b / (1 - s));
    case FV_BLEND_COLOR_BURN:
        return b == 1 ? 1 : s == 0 ? 0 : 1 - fmin(1, (1 - b) / s);
    case FV_BLEND_DIFFERENCE:
        return fabs(b - s);
    default:
        return s;
    }
}

static const char *const names[FV_BLEND_COUNT] = {
    "normal",     "additive",   "subtract",    "premultiplied", "multiply",
    "screen",     "exclusion",  "darken",      "lighten",       "overlay",
    "hard_light", "soft_light", "color_dodge", "color_burn",    "difference",
};

static fv_world *blending_particle(const char *blend, fv_rgba c) {
    return world_at(new_emitter(ONE_PARTICLE "'color': [%g, %g, %g], 'alpha': %g, "
                                             "'render': {'blend': '%s'}",
                                c.r, c.g, c.b, c.a, blend),
                    0.25);
}

static double mixed(fv_blend blend, double b, double s, double alpha) {
    return b + alpha * (blended(blend, b, s) - b);
}

static void each_mode_follows_its_formula_at_any_alpha(void **state) {
    (void)state;
    const fv_rgba backdrops[] = {{0.125, 0.5, 0.75, 1}, {0.875, 0.25, 0.375, 1}, {0, 1, 0.5, 1}};
    const fv_rgba sources[] = {{0.75, 0.25, 0.625, 0.4}, {0.375, 0.875, 0.125, 1}, {1, 0, 1, 0.75}};
    for (int blend = 0; blend < FV_BLEND_COUNT; blend++) {
        for (int i = 0; i < 9; i++) {
            fv_rgba b = backdrops[i / 3];
            fv_rgba s = sources[i % 3];
            rig_clear_with(GL_RGBA16F, GL_DEPTH_COMPONENT24, 0, b);
            show_over(blending_particle(names[blend], s));
            assert_pixel(0, 0, mixed(blend, b.r, s.r, s.a), mixed(blend, b.g, s.g, s.a),
                         mixed(blend, b.b, s.b, s.a), 1);
            assert_pixel(2, 0, b.r, b.g, b.b, 1);
        }
    }
}

static void a_premultiplied_texture_adds_light_where_it_is_clear(void **state) {
    (void)state;
    use_pixels((const uint8_t[]){255, 0, 0, 0, 0, 188, 0, 128}, 2, 1);
    rig_clear(GL_RGBA16F, 0, 0, 1, 1);
    show_over(world_at(new_emitter(ONE_PARTICLE "'alpha': 0.5, 'render': {'texture': 'custom', "
                                                "'blend': 'premultiplied', 'filter': 'nearest'}"),
                       0.25));
    assert_pixel(-0.5, 0, 0.5, 0, 1, 1);
    assert_pixel(0.5, 0, 0, 0.5029 / 2, 1 - 64 / 255.0, 1);
}

static double encode(double light) {
    return light <= 0.0031308 ? 12.92 * light : 1.055 * pow(light, 1 / 2.4) - 0.055;
}

/// Red is painted by a batch before the one that reads the backdrop.
static fv_world *difference_over_red(void) {
    return world_at(new_effect("'emitters': [{" ONE_PARTICLE
                               "'color': [0.75, 0, 0]}, {" ONE_PARTICLE
                               "'color': [0.25, 0.5, 0], 'render': {'blend': 'difference'}}]"),
                    0.25);
}

static void every_kind_of_framebuffer_can_be_the_backdrop(void **state) {
    (void)state;
    fv_world *world = difference_over_red();
    fv_rgba black = {0, 0, 0, 1};
    for (int samples = 0; samples <= 4; samples += 4) {
        rig_clear_with(GL_RGBA16F, GL_DEPTH_COMPONENT24, samples, black);
        show_over(world);
        assert_pixel(0, 0, 0.5, 0.5, 0, 1);

        rig_clear_with(GL_R11F_G11F_B10F, GL_DEPTH_COMPONENT24, samples, black);
        show_over(world);
        assert_pixel(0, 0, 0.5, 0.5, 0, 1);

        rig_clear_with(GL_SRGB8_ALPHA8, GL_DEPTH_COMPONENT24, samples, black);
        show_over(world);
        assert_bytes(0, 0, 255 * encode(0.5), 255 * encode(0.5), 0, 255);

        // A plain format blends encoded values, in this mode as in the others.
        for (int has_alpha = 0; has_alpha < 2; has_alpha++) {
            rig_clear_with(has_alpha ? GL_RGBA8 : GL_RGB8, GL_DEPTH_COMPONENT24, samples, black);
            show_over(world);
            assert_bytes(0, 0, 255 * (encode(0.75) - encode(0.25)), 255 * encode(0.5), 0, 255);
        }
    }
}

static void the_backdrop_is_found_in_any_viewport_and_scissor(void **state) {
    (void)state;
    glViewport(32, 16, 32, 32);
    glScissor(48, 0, 16, 64);
    glEnable(GL_SCISSOR_TEST);
    show_over(difference_over_red());
    assert_true(glIsEnabled(GL_SCISSOR_TEST));
    glDisable(GL_SCISSOR_TEST);
    glViewport(0, 0, RIG_PIXELS, RIG_PIXELS);
    assert_pixel(2.2, 0.2, 0.5, 0.5, 0, 1);
    assert_int_equal(rig_lit_pixels(), 32);
}

static PFNGLBLITFRAMEBUFFERPROC true_blit;
static int blits;

static void GLAPIENTRY count_blit(GLint x0, GLint y0, GLint x1, GLint y1, GLint to_x0, GLint to_y0,
                                  GLint to_x1, GLint to_y1, GLbitfield mask, GLenum filter) {
    blits++;
    true_blit(x0, y0, x1, y1, to_x0, to_y0, to_x1, to_y1, mask, filter);
}

static int copies_for(const char *first, const char *second) {
    fv_world *world = world_at(new_effect("'emitters': [{" ONE_PARTICLE
                                          "'render': {%s}}, {" ONE_PARTICLE "'render': {%s}}]",
                                          first, second),
                               0.25);
    blits = 0;
    true_blit = glBlitFramebuffer;
    glBlitFramebuffer = count_blit;
    show(world);
    glBlitFramebuffer = true_blit;
    return blits;
}

static void copies_are_taken_only_as_needed(void **state) {
    (void)state;
    show(difference_over_red()); // libepoxy sets its pointer on the first call.
    assert_int_equal(copies_for("'blend': 'multiply'", "'blend': 'exclusion'"), 0);
    assert_int_equal(copies_for("'distortion': 0.1", "'distortion': 0.2"), 1);
    assert_int_equal(copies_for("'blend': 'darken'", "'distortion': 0.2"), 2);
    assert_int_equal(copies_for("'soft': 1", "'soft': 2"), 1);
}

// Distortion.

/// Red is x / 8 + 0.5 and green is y / 8 + 0.5, so a pixel says where it came from.
static void paint_map(void) {
    put_memory_file("map.glsl", GLSL(void fragment(inout Fragment f) {
                        f.color = vec3(f.position.xy / 8.0 + 0.5, 0.0);
                    }));
    show_particle("'start': {'size': 4}, 'render': {'shader': 'map.glsl'}");
}

#define assert_shows(x, y, from_x, from_y)                                                         \
    assert_pixel(x, y, (from_x) / 8 + 0.5, (from_y) / 8 + 0.5, 0, 1)

static void distortion_looks_toward_the_middle(void **state) {
    (void)state;
    // Size 4 and half covered, so each point looks 0.25 * 0.5 * 4 / 2 of the way in.
    const char *haze = ONE_PARTICLE
        "'alpha': 0.5, 'render': {'distortion': 0.25}, 'start': {'size': 2, 'rotation': %d}";
    for (int rotation = 0; rotation <= 70; rotation += 70) {
        paint_map();
        show_over(world_at(new_emitter(haze, rotation), 0.25));
        assert_shows(1.0625, -0.5625, 0.75 * 1.0625, 0.75 * -0.5625);
        assert_shows(3.0625, 0.0625, 3.0625, 0.0625);
    }
}

static void a_hook_can_steer_and_tint_distortion(void **state) {
    (void)state;
    paint_map();
    use_shader(GLSL(void fragment(inout Fragment f) { f.displacement = vec2(0.0, 1.0); }));
    show_over(
        world_at(new_emitter(ONE_PARTICLE "'color': [0.5, 1, 1], "
                                          "'render': {'distortion': 0.5, 'shader': 's.glsl'}"),
                 0.25));
    assert_pixel(0.0625, 0.0625, 0.5 * (0.0625 / 8 + 0.5), (0.0625 - 1) / 8 + 0.5, 0, 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(each_mode_follows_its_formula_at_any_alpha),
        RIG_TEST(a_premultiplied_texture_adds_light_where_it_is_clear),
        RIG_TEST(every_kind_of_framebuffer_can_be_the_backdrop),
        RIG_TEST(the_backdrop_is_found_in_any_viewport_and_scissor),
        RIG_TEST(copies_are_taken_only_as_needed),
        RIG_TEST(distortion_looks_toward_the_middle),
        RIG_TEST(a_hook_can_steer_and_tint_distortion),
    };
    return cmocka_run_group_tests(tests, rig_open, rig_close);
}
