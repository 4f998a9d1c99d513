// The parts of an emitter on the GPU. Each emitter here packs in several, to save compiling.
#include "gpu/twins.h"

#define CLOSE 5e-4
#define GRAVITY "{'type': 'acceleration', 'vector': [0, -10, 0]}"

static void play_moving(twins pair, int steps) {
    for (int i = 0; i < steps; i++) {
        FOR_BOTH(pair) {
            assert_true(fv_instance_set_transform(
                world, pair.instance,
                pose(vec(0.05 * i, 0, 0), vec(0, 2 * i, i), vec(1.5, 1.5, 1.5))));
        }
        run_twins(pair, 1 / 40.0, 40);
    }
}

TEST(every_shape) {
    static const char *const shapes[] = {
        "{'type': 'line', 'length': 2, 'sweep': 'ping_pong', 'steps': 5, 'jitter': 0.2}",
        "{'type': 'circle', 'height': 1, 'taper': 0.5, 'thickness': 0.3, 'arc': 200, "
        "'sweep_offset': 0.2}",
        "{'type': 'box', 'size': [1, 2, 3], 'surface': true, 'outward': 0.5, 'rotation': [10, 20, "
        "30]}",
        "{'type': 'hemisphere', 'offset': 0.3, 'scale': [1, 2, 1]}",
        "{'type': 'torus', 'tube_radius': 0.2, 'sweep': 'even'}",
        "{'type': 'points', 'points': [[0, 0, 0], [1, 2, 3], [4, 0, 1]]}",
        "{'type': 'mesh', 'mesh': 'builtin:sphere'}",
    };
    for (int i = 0; i < COUNT_OF(shapes); i++) {
        twins pair = new_twins(new_emitter(
            "'space': 'world', 'planar': %s, 'shape': %s,"
            "'spawn': {'rate': {'curve': [[0, 100], [1, 400]]}, 'bursts': [{'count': 30}]},"
            "'start': {'speed': 2, 'spread': 20, 'random_direction': 0.1, 'inherit_velocity': 0.5}",
            i == 3 ? "true" : "false", shapes[i]));
        play_moving(pair, 8);
        assert_twins(pair, CLOSE);
    }
}

TEST(every_mode_of_value_and_every_stream) {
    fv_effect *effect = new_effect(
        "'parameters': {'p': 1.5}, 'palettes': {'main': [[0, '#fff2b0'], [0.4, '#ff5a00'], [1, "
        "'#302828']]},"
        "'emitters': [{'name': 'e', 'space': 'world', 'spawn': {'rate': 200},"
        "  'start': {'speed': {'min': 1, 'max': 3, 'times': 'p'}, 'flip': 0.5, 'spin': 90, "
        "'spin_x': 40,"
        "            'size': {'curve': [[0, 0.2], [1, 0.6]]}, 'scale': {'y': {'min': 1, 'max': 2}},"
        "            'color': {'min': '#ff8000', 'max': '#0080ff80'}},"
        "  'forces': [" GRAVITY "], 'hue': 40, 'color': {'palette': 'main'},"
        "  'size': {'min': {'curve': [[0, 1, 0, 2], [1, 0, 0, 0]]}, 'max': {'curve': [[0, 2], [1, "
        "1]]}},"
        "  'emission': {'curve': [[0, 1], [8, 3]], 'over': 'speed'},"
        "  'data': {'a': {'min': 0, 'max': 5}, 'b': {'gradient': [[0, '#f00'], [1, '#00f0']]}, "
        "'c': 2},"
        "  'render': {'type': 'mesh', 'mesh': 'builtin:cube', 'align': true,"
        "             'tilt': [20, 0, 50], 'mirror_x': 0.5, 'mirror_y': 0.3, 'offset': 0.2,"
        "             'texture': 'corners', 'near_fade': {'min': 3.5, 'max': 5.5}, "
        "             'screen_size': {'min': 0.08, 'max': 0.15},"
        "             'flipbook': {'columns': 4, 'rows': 2, 'blend': true}}}]");
    twins pair = new_twins(effect);
    fv_gradient_key key = {.color = {0, 1, 0.5, 1}};
    fv_palette *own = fv_palette_create(&(fv_gradient){.keys = &key, .key_count = 1}, NULL, NULL);
    play_moving(pair, 20);
    assert_twins(pair, CLOSE);
    FOR_BOTH(pair) {
        assert_true(fv_instance_set_palette(world, pair.instance, "main", own));
        assert_true(fv_instance_set_data(world, pair.instance, "e", "c", 7));
    }
    fv_palette_release(own);
    assert_twins(pair, CLOSE);
    assert_same_pixels(pair);
}

TEST(every_force_and_a_field) {
    twins pair = new_twins(new_effect(
        "'emitters': [{'space': 'world', 'spawn': {'rate': 200}, 'shape': {'type': 'sphere'},"
        "  'start': {'speed': 2, 'spin': 50}, 'spin': {'curve': [[0, 1], [1, 0]]}, "
        "'field_response': 0.5,"
        "  'forces': [" GRAVITY ", {'type': 'limit', 'max_speed': 3, 'ease': 0.2},"
        "    {'type': 'radial', 'strength': {'curve': [[0, 1], [5, 4]], 'over': 'speed'}},"
        "    {'type': 'tangential', 'strength': 2, 'zone': {'type': 'sphere', 'radius': 2, 'fade': "
        "0.5}},"
        "    {'type': 'orbit', 'speed': 90}, {'type': 'thrust', 'strength': 1},"
        "    {'type': 'turbulence', 'strength': 2, 'octaves': 2, 'scroll': [0, 1, 0]},"
        "    {'type': 'vector_field', 'samples': [2, 1, 1], 'vectors': [[1, 0, 0], [0, 3, 0]],"
        "     'zone': {'type': 'box', 'size': [6, 6, 6], 'fade': 0.5}},"
        "    {'type': 'follow', 'strength': 0.3}, {'type': 'friction', 'strength': 0.5},"
        "    {'type': 'drag', 'rate': 0.5, 'wind': [1, 0, 0], 'by_size': true},"
        "    {'type': 'quadratic_drag', 'rate': 0.1}]}]"));
    fv_effect *wind = new_emitter("'runs_on': 'cpu', 'field': true, 'forces': [{'type': 'radial',"
                                  "'strength': 8, 'center': [0, -3, 0]}]");
    FOR_BOTH(pair) {
        play(world, wind);
    }
    play_moving(pair, 16);
    assert_twins(pair, 4 * CLOSE);
}

static fv_effect *new_debris(const char *box_size) {
    return new_effect(
        "'emitters': [{'space': 'world', 'loop': false, 'spawn': {'bursts': [{'count': 300}]},"
        "  'shape': {'type': 'box', 'size': [4, 1, 4]}, 'start': {'lifetime': 3},"
        "  'forces': [" GRAVITY "],"
        "  'collision': {'planes': [{'point': [0, -2, 0], 'normal': [0, 1, 0]}],"
        "    'spheres': [{'center': [1, -2, 1]}],"
        "    'boxes': [{'center': [-1, -2, -1], 'size': %s, 'rotation': [0, 30, 0]}],"
        "    'radius': 0.05, 'friction': 0.2, 'life_loss': 0.3},"
        "  'sub_emitters': [{'on': 'collision', 'emitter': 'splash', 'count': 2, 'aim': 'normal'}]"
        " }, {'name': 'splash', 'start': {'speed': 1}}]",
        box_size);
}

TEST(colliders_and_children_of_collisions) {
    twins pair = new_twins(new_debris("[1, 1, 1]"));
    run_twins(pair, 0.8, 50);
    assert_most_twins(pair, 4 * CLOSE, 20);
}

// The program of the test before, with other numbers.
TEST(a_box_that_moves_kicks_and_carries) {
    twins pair = new_twins(new_debris("[4, 0.5, 4]"));
    run_twins(pair, 0.3, 50);
    for (int i = 1; i <= 20; i++) {
        FOR_BOTH(pair) {
            assert_true(fv_instance_set_transform(
                world, pair.instance,
                pose(vec(0.04 * i, 0.06 * i, 0), vec(0, 3 * i, 0), vec(1, 1, 1))));
        }
        run_twins(pair, 1 / 50.0, 50);
    }
    assert_most_twins(pair, 4 * CLOSE, 20);
}

TEST(generations_of_children_in_other_spaces) {
    twins pair = new_twins(new_effect(
        "'emitters': [{'prewarm': 0.3, 'spawn': {'rate': 23}, 'start': {'speed': 3, 'size': 0.5,"
        "    'lifetime': {'min': 0.2, 'max': 0.3}, 'color': {'min': '#f00', 'max': '#00f'}},"
        "  'sub_emitters': [{'on': 'death', 'emitter': 'star', 'count': {'min': 3, 'max': 9},"
        "     'inherit_color': true, 'inherit_size': true, 'inherit_velocity': 0.5, 'aim': "
        "'velocity'},"
        "    {'on': 'birth', 'emitter': 'dust', 'probability': 0.5}]},"
        " {'name': 'star', 'space': 'world', 'shape': {'type': 'circle', 'sweep': 'even'},"
        "  'start': {'speed': 1, 'lifetime': 0.3},"
        "  'sub_emitters': [{'on': 'path', 'emitter': 'dust', 'rate': 7.3}]},"
        " {'name': 'dust', 'space': 'world', 'start': {'lifetime': 0.2}}]"));
    play_moving(pair, 20);
    FOR_BOTH(pair) {
        assert_true(fv_instance_emit(world, pair.instance, NULL, 5));
    }
    submit(pair);
    assert_twins(pair, 4 * CLOSE);
}

// Such substeps follow a swing so coarsely that where it ends shows how many there were.
TEST(a_very_long_step_takes_the_same_substeps) {
    twins pair = new_twins(
        new_emitter("'loop': false, 'spawn': {'bursts': [{'count': 20}]}, 'start': {'lifetime': "
                    "3000, 'speed': 0},"
                    "'forces': [{'type': 'radial', 'strength': -1e-4, 'center': [3, 0, 0]}]"));
    run_twins(pair, 0.1, 10);
    run_twins(pair, 2000, 1 / 2000.0);
    assert_twins(pair, 0.01);
}

// Drops 400 particles over a square 4 units wide, from a height of 1.5.
static fv_effect *new_rain(const char *collision) {
    return new_emitter("'loop': false, 'spawn': {'bursts': [{'count': 400}]}, 'forces': [" GRAVITY
                       "],"
                       "'shape': {'type': 'box', 'size': [4, 0, 4], 'position': [0, 1.5, 0]},"
                       "'start': {'lifetime': 9}, 'collision': {%s, 'bounce': 0.2, 'friction': 2}",
                       collision);
}

TEST(particles_rest_on_a_heightfield_and_fall_through_its_holes) {
    float heights[7 * 7];
    uint8_t holes[6 * 6] = {[2 * 6 + 2] = 1};
    for (int i = 0; i < COUNT_OF(heights); i++) {
        heights[i] = 0.05f * (float)(i * i % 7);
    }
    fv_heightfield_def ground = {7,
                                 7,
                                 {.data = heights},
                                 {holes, 0, FV_ARRAY_UINT8},
                                 {1, 1, 1},
                                 .diagonal = FV_DIAGONAL_ALTERNATING};
    fv_receiver_def def = fv_default_receiver_def();
    def.geometry = fv_geometry_from_heightfield(&ground, NULL);
    twins pair = new_twins(new_rain("'receivers': true"));
    FOR_BOTH(pair) {
        def.node = fv_node_create(world, fv_world_root(world),
                                  pose(vec(-3, 0, -3), vec(0, 0, 0), vec(1, 1, 1)));
        assert_true(fv_receiver_is_valid(world, fv_receiver_create(world, &def)));
    }
    fv_geometry_release(def.geometry);
    run_twins(pair, 1.5, 30);
    assert_most_twins(pair, 0.02, 20);
    particles all = gpu_particles(pair);
    int fallen = 0;
    for (int i = 0; i < all.count; i++) {
        fallen += all.at[i].position.y < -1;
    }
    assert_in_range(fallen, 12, 40); // The hole is a sixteenth of the square.

    // It becomes a lift that also goes sideways.
    for (int i = 1; i <= 15; i++) {
        FOR_BOTH(pair) {
            assert_true(fv_node_set_transform(
                world, def.node,
                pose(vec(-3 + 0.02 * i, 0.08 * i, -3), vec(0, 0, 0), vec(1, 1, 1))));
        }
        run_twins(pair, 1 / 30.0, 30);
    }
    assert_most_twins(pair, 0.02, 20);
}

TEST(particles_rest_on_what_the_depth_buffer_shows) {
    enum {
        SIDE = 64
    };
    fv_camera camera = fv_default_camera();
    fv_camera_look_at(&camera, vec(0, 6, 0), vec(0, 0, 0), vec(0, 0, -1));
    fv_camera_perspective(&camera, 60, 1, 1, 20);
    // A floor at y = 0 fills the left half of the view. The right shows the sky.
    static float depths[SIDE * SIDE];
    for (int i = 0; i < COUNT_OF(depths); i++) {
        depths[i] = i % SIDE < SIDE / 2 ? (1 - 1 / 6.0f) / (1 - 1 / 20.0f) : 1;
    }
    GLuint texture = 0;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_DEPTH_COMPONENT32F, SIDE, SIDE, 0, GL_DEPTH_COMPONENT,
                 GL_FLOAT, depths);
    twins pair = new_twins(new_rain("'depth': true"));
    fv_gl_set_collision_depth(rig.renderer, texture);
    assert_true(fv_world_set_depth_camera(pair.worlds[1], &camera));
    run_twins(pair, 1.5, 30);

    particles all = gpu_particles(pair);
    assert_int_equal(all.count, 400);
    for (int i = 0; i < all.count; i++) {
        fv_vec3 at = all.at[i].position;
        assert_true(fabs(at.x) < 0.01 || (at.x < 0 ? fabs(at.y) < 0.01 : at.y < -5));
    }
    fv_gl_set_collision_depth(rig.renderer, 0);
    glDeleteTextures(1, &texture);
}

int main(int count, char **arguments) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(every_shape),
        RIG_TEST(every_mode_of_value_and_every_stream),
        RIG_TEST(every_force_and_a_field),
        RIG_TEST(colliders_and_children_of_collisions),
        RIG_TEST(a_box_that_moves_kicks_and_carries),
        RIG_TEST(generations_of_children_in_other_spaces),
        RIG_TEST(a_very_long_step_takes_the_same_substeps),
        RIG_TEST(particles_rest_on_a_heightfield_and_fall_through_its_holes),
        RIG_TEST(particles_rest_on_what_the_depth_buffer_shows),
    };
    cmocka_set_test_filter(count > 1 ? arguments[1] : NULL);
    return cmocka_run_group_tests(tests, rig_open, rig_close);
}
