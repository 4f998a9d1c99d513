// Ribbons on screen. A square unit covers 64 pixels.
#include "stage.h"

// Each of these points is given as x and y.
static void add_strand(fv_world *world, fv_instance instance, const double (*points)[2],
                       int count) {
    fv_vec3 positions[8];
    for (int i = 0; i < count; i++) {
        positions[i] = vec(points[i][0], points[i][1], 0);
    }
    fv_emit_def def = {.count = count, .positions = positions};
    assert_true(fv_instance_emit_at(world, instance, "r", &def, NULL));
}

// One quad, 2 wide, with its head at x = -2 and its tail at x = 2.
static fv_world *show_bar(const char *members, const char *render) {
    fv_world *world = new_world();
    fv_effect *effect =
        new_emitter("'name': 'r', 'size': 2, %s 'render': {'type': 'ribbon', %s}", members, render);
    add_strand(world, play(world, effect), (const double[][2]){{2, 0}, {-2, 0}}, 2);
    show(world);
    return world;
}

static void corners_are_covered_once_and_strands_stay_apart(void **state) {
    (void)state;
    fv_world *world = new_world();
    fv_instance instance =
        play(world, new_emitter("'name': 'r', 'alpha': 0.5, 'render': {'type': 'ribbon'}"));
    add_strand(world, instance, (const double[][2]){{-3, -2}, {0, -2}, {0, 1}}, 3);
    add_strand(world, instance, (const double[][2]){{3, 3}, {3, 1}}, 2);
    show(world);
    assert_int_equal(rig_lit_pixels(), 8 * 64);
    for (int i = -3; i <= 4; i++) {
        assert_pixel((i - 0.5) / 8, -2 - (i - 0.5) / 8, 0.5, 0.5, 0.5, 0.5);
    }
}

static void the_texture_runs_from_the_head_and_repeats(void **state) {
    (void)state;
    show_bar("", "'texture': 'corners', 'filter': 'nearest'");
    assert_pixel(-1.5, 0.5, RED);
    assert_pixel(1.5, 0.5, GREEN);
    assert_pixel(-1.5, -0.5, BLUE);
    show_bar("", "'texture': 'corners', 'filter': 'nearest', 'uv': 'distance', 'repeat': 0.5");
    assert_pixel(-0.5, 0.5, GREEN);
    assert_pixel(0.5, 0.5, RED);
    show_bar("",
             "'texture': 'corners', 'filter': 'nearest', 'repeat': 2, 'region': [0, 0, 0.5, 1]");
    assert_pixel(1.5, 0.5, RED);
    assert_pixel(1.5, -0.5, BLUE);
    show_bar("", "'texture': 'corners', 'flipbook': {'columns': 2, 'rows': 2, 'start': 2}");
    assert_pixel(1.5, 0.5, BLUE);
}

static void a_narrowing_quad_does_not_kink_its_texture(void **state) {
    (void)state;
    use_shader(GLSL(void fragment(inout Fragment f) { f.color = vec3(f.uv, f.along); }));
    show_bar("", "'shader': 's.glsl', 'along': {'size': {'curve': [[0, 2], [1, 0]]}}");
    // At x, the top edge is at y = 1 - x / 2.
    assert_pixel(0.0625, 0.0625, 0.515625, 0.5 - 0.0625 / 1.9375, 0.515625, 1);
    assert_pixel(-0.9375, -0.6875, 0.265625, 0.5 + 0.6875 / 2.9375, 0.265625, 1);
}

static void colour_life_and_channels_change_across_a_quad(void **state) {
    (void)state;
    use_shader(
        GLSL(void fragment(inout Fragment f) { f.color = vec3(f.color.r, f.age, data_heat()); }));
    fv_world *world = new_world();
    fv_instance instance =
        play(world, new_emitter(
                        "'name': 'r', 'start': {'lifetime': 8}, 'data': {'heat': {'curve': [[0, "
                        "7], [1, 0]]}}, 'color': {'gradient': [[0, [0, 0, 0]], [1, [3.5, 0, 0]]]}, "
                        "'render': {'type': 'ribbon', 'shader': 's.glsl'}"));
    add_strand(world, instance, (const double[][2]){{2, 0}}, 1);
    step(world, 1);
    add_strand(world, instance, (const double[][2]){{-2, 0}}, 1);
    show(world);
    // The last eighth of a life is kept for the tail, so these curves run over 7 seconds.
    double age = (2 + 0.5625) / 4;
    assert_pixel(0.5625, 0.0625, age / 2, age, 7 - age, 1);
}

static void one_that_faces_the_camera_is_lit_as_a_tube(void **state) {
    (void)state;
    use_shader(GLSL(void fragment(inout Fragment f) { f.color = f.normal + 1.0; }));
    show_bar("", "'shader': 's.glsl'");
    assert_pixel(1.0625, 0.5625, 1, 1.5625, 1 + sqrt(1 - 0.5625 * 0.5625), 1);
    show_bar("", "'shader': 's.glsl', 'facing': 'blade', 'axis': [0, 1, 1]");
    assert_pixel(1.0625, 0.3125, 1, 1 - sqrt(0.5), 1 + sqrt(0.5), 1);
}

// They use the same attribute locations in different ways.
static void ribbons_and_meshes_take_turns(void **state) {
    (void)state;
    fv_world *ribbon = show_bar("'color': '#00ff00',", "'blend': 'normal'");
    show_particle("'color': '#ff0000', 'render': {'type': 'mesh'}");
    assert_int_equal(rig_lit_pixels(), 4 * 64);
    show(ribbon);
    assert_int_equal(rig_lit_pixels(), 8 * 64);
    assert_pixel(-1.9, 0.9, GREEN);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(corners_are_covered_once_and_strands_stay_apart),
        RIG_TEST(the_texture_runs_from_the_head_and_repeats),
        RIG_TEST(a_narrowing_quad_does_not_kink_its_texture),
        RIG_TEST(colour_life_and_channels_change_across_a_quad),
        RIG_TEST(one_that_faces_the_camera_is_lit_as_a_tube),
        RIG_TEST(ribbons_and_meshes_take_turns),
    };
    return cmocka_run_group_tests(tests, rig_open, rig_close);
}
