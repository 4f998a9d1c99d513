// Vertical and free quads, meshes, pivots and snapping. A square unit covers 64 pixels.
#include "stage.h"

static void look_from(double x, double y, double z) {
    fv_camera_look_at(&rig.camera, vec(x, y, z), vec(0, 0, 0), vec(0, 1, 0));
}

static void a_vertical_quad_turns_only_about_y(void **state) {
    (void)state;
    look_from(-3, 0, 4);
    show_particle("'render': {'type': 'vertical', 'texture': 'corners'}");
    assert_pixel(-0.8, 0.8, RED);
    assert_int_equal(rig_lit_pixels(), 4 * 64);

    // From 60 degrees up, it is half as tall.
    look_from(2, 2 * sqrt(3), 0);
    show_particle("'render': {'type': 'vertical'}");
    assert_pixel(0.9, 0.4, WHITE);
    assert_int_equal(rig_lit_pixels(), 2 * 64);
}

static void a_quad_centred_behind_the_eye_is_not_mirrored(void **state) {
    (void)state;
    // The eye is above it and looks up, so only its top is in view.
    fv_camera_look_at(&rig.camera, vec(0, 2, 1), vec(0, 3, 0), vec(0, 1, 0));
    fv_camera_perspective(&rig.camera, 90, 1, 0.1, 100);
    show_particle("'start': {'size': 10}, "
                  "'render': {'type': 'vertical', 'texture': 'corners', 'filter': 'nearest'}");
    assert_pixel(-1, 0, RED);
    assert_pixel(1, 0, GREEN);
}

static void a_free_quad_turns_about_each_axis(void **state) {
    (void)state;
    show_particle("'start': {'rotation_y': 60}, 'render': {'type': 'free'}");
    assert_pixel(0.4, 0.9, WHITE);
    assert_int_equal(rig_lit_pixels(), 2 * 64);

    show_particle("'start': {'rotation_x': 180, 'rotation': 90, 'scale': [1, 2, 1]}, "
                  "'render': {'type': 'free', 'texture': 'corners'}");
    assert_pixel(1.8, -0.8, RED);
    assert_pixel(1.8, 0.8, GREEN);
}

static void the_pivot_sits_on_the_particle(void **state) {
    (void)state;
    show_particle("'render': {'pivot': [0, -0.5, 0]}");
    assert_pixel(0.9, 1.9, WHITE);
    assert_pixel(0, -0.1, NOTHING);
    show_particle("'start': {'rotation': 90}, 'render': {'pivot': [0, -0.5, 0]}");
    assert_pixel(-1.9, 0.9, WHITE);
    assert_pixel(0.1, 0, NOTHING);
}

static void a_snapped_quad_shows_its_texels_unmixed(void **state) {
    (void)state;
    fv_effect *effect = new_emitter(ONE_PARTICLE "'start': {'size': 0.125}, "
                                                 "'render': {'texture': 'corners', 'snap': true}");
    fv_world *world = new_world();
    play_at(world, effect, 1 + 0.3 / 8, -0.7 / 8, 0);
    step(world, 0.25);
    show(world);
    assert_pixel(1 - 0.5 / 8, -0.5 / 8, RED);
    assert_pixel(1 + 0.5 / 8, -0.5 / 8, GREEN);
    assert_pixel(1 - 0.5 / 8, -1.5 / 8, BLUE);
    assert_int_equal(rig_lit_pixels(), 4);
}

#define SHOW_NORMAL GLSL(void fragment(inout Fragment f) { f.color = f.normal + 1.0; })

static void a_closed_mesh_shows_only_its_front(void **state) {
    (void)state;
    use_shader(SHOW_NORMAL);
    for (int i = 0; i < 3; i++) {
        show_particle("'alpha': 0.5, 'render': {'type': 'mesh', 'shader': 's.glsl'}");
        assert_pixel(0.5, 0.2, 0.5, 0.5, 1, 0.5);
        assert_int_equal(rig_lit_pixels(), 4 * 64);
        // Neither a mirrored view nor a flipped projection turns it inside out.
        *(i == 0 ? &rig.camera.view[0] : &rig.camera.projection[5]) *= -1;
    }
}

/// A red cube, and then in the same batch a green one behind it and to its right.
static void show_two_cubes(const char *members) {
    fv_world *world = new_world();
    fv_instance cubes =
        play(world, new_emitter("'space': 'root', 'size': 2, 'color': {'gradient': [[0.3, '#0f0'], "
                                "[0.3, '#f00']]}, %s",
                                members));
    fv_instance_emit(world, cubes, NULL, 1);
    step(world, 0.25);
    fv_instance_teleport(world, cubes, pose(vec(1, 0, -3), vec(0, 0, 0), vec(1, 1, 1)));
    fv_instance_emit(world, cubes, NULL, 1);
    step(world, 0.25);
    show(world);
}

static void meshes_hide_each_other_where_they_are_opaque(void **state) {
    (void)state;
    show_two_cubes("'render': {'type': 'mesh'}");
    assert_pixel(0.5, 0, RED);
    assert_pixel(1.5, 0, GREEN);

    show_two_cubes("'alpha': 0.5, 'render': {'type': 'mesh'}");
    assert_pixel(0.5, 0, 0.25, 0.5, 0, 0.75);
    show_two_cubes("'render': {'type': 'mesh', 'blend': 'additive'}");
    assert_pixel(0.5, 0, 1, 1, 0, 0);

    // The red one has a hole above and a pane of glass below.
    use_shader(GLSL(void fragment(inout Fragment f) {
        f.alpha = f.color.r < 0.5 || abs(f.position.y) < 0.25 ? 1.0
                  : f.position.y > 0.0                        ? 0.0
                                                              : 0.5;
    }));
    show_two_cubes("'render': {'type': 'mesh', 'shader': 's.glsl', 'sort': 'newest_first'}");
    assert_pixel(0.5, 0.5, GREEN);
    assert_pixel(0.5, 0, RED);
    assert_pixel(0.5, -0.5, 0.5, 0.5, 0, 1);
}

static void every_built_in_mesh_is_one_layer_thick(void **state) {
    (void)state;
    const char *const names[] = {"cube", "sphere", "cylinder", "cone", "shard"};
    for (int i = 0; i < COUNT_OF(names); i++) {
        show(world_at(
            new_emitter(ONE_PARTICLE
                        "'start': {'rotation_x': 30, 'rotation_y': 20}, "
                        "'render': {'type': 'mesh', 'mesh': 'builtin:%s', 'blend': 'additive'}",
                        names[i]),
            0.25));
        assert_pixel(0.1, -0.1, 1, 1, 1, 0);
    }
}

static void normals_stay_square_to_a_stretched_mesh(void **state) {
    (void)state;
    // A slope of z = -x, made twice as wide, has the normal (1, 0, 2).
    const float positions[] = {-1, -1, 1, 1, -1, -1, 0, 1, 0};
    const float normals[] = {0.7071F, 0, 0.7071F, 0.7071F, 0, 0.7071F, 0.7071F, 0, 0.7071F};
    const uint32_t orders[2][3] = {{0, 1, 2}, {2, 1, 0}};
    use_shader(SHOW_NORMAL);
    // It is open, so it shows from either side; and with no normals it is flat.
    for (int i = 0; i < 4; i++) {
        rig.mesh.mesh =
            (fv_particle_mesh){positions, i < 2 ? normals : NULL, NULL, 3, orders[i % 2], 3};
        fv_gl_forget_mesh(rig.renderer, "slope.obj");
        show_particle("'scale': [1, 0.5, 0.5], "
                      "'render': {'type': 'mesh', 'mesh': 'slope.obj', 'shader': 's.glsl'}");
        assert_pixel(0, -0.5, 1 + 1 / sqrt(5), 1, 1 + 2 / sqrt(5), 1);
    }
}

static void a_mesh_file_has_its_colors_and_uvs(void **state) {
    (void)state;
    const float positions[] = {-1, -1, 0, 1, -1, 0, 0, 1, 0};
    const float uvs[] = {1.25F, 0.25F, 1.25F, 0.25F, 1.25F, 0.25F};
    const float colors[] = {0.5F, 1, 1, 0.5F, 0.5F, 1, 1, 0.5F, 0.5F, 1, 1, 0.5F};
    rig.mesh =
        (fv_gl_mesh){{positions, NULL, uvs, 3, (const uint32_t[]){0, 1, 2}, 3}, colors, NULL};
    for (int frame = 0; frame < 2; frame++) {
        show_particle("'render': {'type': 'mesh', 'mesh': 'leaf.obj', 'texture': 'corners'}");
    }
    assert_pixel(1.5, -1.8, 0.25, 0, 0, 0.5);
    assert_int_equal(rig.mesh_loads, 1);
}

static void a_bad_mesh_is_named_and_the_rest_is_drawn(void **state) {
    (void)state;
    fv_world *world = world_at(
        new_effect("'emitters': [{" ONE_PARTICLE
                   "'render': {'type': 'mesh', 'mesh': 'm.obj'}}, {" ONE_PARTICLE "'alpha': 0.5}]"),
        0.25);
    assert_false(try_show_over(world));
    assert_string_equal(gl_message(), "m.obj: not in the pak");
    assert_pixel(0, 0, 0.5, 0.5, 0.5, 0.5);

    const float positions[9] = {0};
    rig.mesh.mesh = (fv_particle_mesh){positions, NULL, NULL, 3, (const uint32_t[]){0, 1, 3}, 3};
    fv_gl_forget_mesh(rig.renderer, NULL);
    assert_false(try_show_over(world));
    assert_string_equal(gl_message(), "m.obj: index 2 is 3, but there are 3 vertices");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(a_vertical_quad_turns_only_about_y),
        RIG_TEST(a_quad_centred_behind_the_eye_is_not_mirrored),
        RIG_TEST(a_free_quad_turns_about_each_axis),
        RIG_TEST(the_pivot_sits_on_the_particle),
        RIG_TEST(a_snapped_quad_shows_its_texels_unmixed),
        RIG_TEST(a_closed_mesh_shows_only_its_front),
        RIG_TEST(meshes_hide_each_other_where_they_are_opaque),
        RIG_TEST(every_built_in_mesh_is_one_layer_thick),
        RIG_TEST(normals_stay_square_to_a_stretched_mesh),
        RIG_TEST(a_mesh_file_has_its_colors_and_uvs),
        RIG_TEST(a_bad_mesh_is_named_and_the_rest_is_drawn),
    };
    return cmocka_run_group_tests(tests, rig_open, rig_close);
}
