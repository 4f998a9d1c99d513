// Custom data and palettes, as shaders read them.
#include "stage.h"

#include <stdio.h>

#define SHOW_NUMBER GLSL(void fragment(inout Fragment f) { f.color = vec3(data_x(), 0.0, 1.0); })

// Alpha goes in the place of blue, so that the pixel is opaque.
#define SHOW_COLOR GLSL(void fragment(inout Fragment f) { f.color = data_x().rga; })

#define CROWD 16

static void galaceans_case_is_orange_and_shifted_right(void **state) {
    (void)state;
    use_shader("void vertex(inout Vertex v) { v.position.x += data_OffsetX(); }\n"
               "void fragment(inout Fragment f) { f.color *= data_Tint().rgb; }\n");
    show_particle("'data': {'Tint': [1, 0.3, 0.1], 'OffsetX': 2}, " SHADED);
    assert_pixel(1.1, 0, 1, 0.3, 0.1, 1);
    assert_pixel(2.9, 0, 1, 0.3, 0.1, 1);
    assert_int_equal(rig_lit_pixels(), 4 * 64);
}

static void a_constant_and_a_curve(void **state) {
    (void)state;
    use_shader(SHOW_NUMBER);
    show_particle("'data': {'x': 0.7}, " SHADED);
    assert_pixel(0, 0, 0.7, 0, 1, 1);
    show_particle("'data': {'x': {'curve': [[0, 9], [0.2, 1], [0.4, 3], [1, 0]]}}, " SHADED);
    assert_pixel(0, 0, 1.5, 0, 1, 1);
    // Flat at both ends, it is 3t^2 - 2t^3.
    show_particle("'data': {'x': {'curve': [[0, 0, 0, 0], [1, 1, 0, 0]]}}, " SHADED);
    assert_pixel(0, 0, 0.15625, 0, 1, 1);
}

static void speed_is_measured_at_the_scale_of_birth(void **state) {
    (void)state;
    use_shader(SHOW_NUMBER);
    fv_world *world = new_world();
    fv_instance instance =
        play(world, new_emitter("'space': 'root', 'start': {'speed': 1}, 'data': {'x': {'curve': "
                                "[[0, 0], [4, 1]], 'over': 'speed'}}, " SHADED));
    fv_instance_teleport(world, instance, pose(vec(0, 0, 0), vec(0, 0, 0), vec(2, 2, 2)));
    fv_instance_emit(world, instance, NULL, 1);
    fv_instance_teleport(world, instance, pose(vec(0, 0, 0), vec(0, 0, 0), vec(8, 8, 8)));
    step(world, 0.25);
    show(world);
    assert_pixel(0, 0.5, 0.25, 0, 1, 1);
}

static void a_color_and_a_gradient(void **state) {
    (void)state;
    use_shader(SHOW_COLOR);
    show_particle("'data': {'x': [2, 0.5, 0, 0.25]}, " SHADED);
    assert_pixel(0, 0, 2, 0.5, 0.25, 1);
    show_particle("'data': {'x': {'gradient': [[0, [1, 0, 0, 1]], [0.5, [0, 1, 0, 0]]]}}, " SHADED);
    assert_pixel(0, 0, 0.5, 0.5, 0.5, 1);
}

/// Shows a row of particles, each of which must lie on the line from `low` to `high`, and which
/// must spread along it.
static void check_picks(const char *channel, fv_vec3 low, fv_vec3 high) {
    fv_effect *effect =
        new_emitter(ONE_PARTICLE "'start': {'size': 0.2}, 'data': {'x': %s}, " SHADED, channel);
    fv_world *world = new_world();
    for (int i = 0; i < CROWD; i++) {
        fv_play_def def = fv_default_play_def();
        def.transform.position.x = 0.5 * i - 3.75;
        fv_play(world, effect, &def);
    }
    step(world, 0.25);
    show(world);

    double least = 1;
    double most = 0;
    for (int i = 0; i < CROWD; i++) {
        double share = (rig_pixel(0.5 * i - 3.75, 0).r - low.x) / (high.x - low.x);
        fv_vec3 expected = fv_add(low, scaled(fv_subtract(high, low), share));
        assert_pixel(0.5 * i - 3.75, 0, expected.x, expected.y, expected.z, 1);
        least = fmin(least, share);
        most = fmax(most, share);
    }
    assert_true(least > -0.005 && least < 0.25 && most > 0.75 && most < 1.005);
}

static void two_constants_and_two_curves(void **state) {
    (void)state;
    use_shader(SHOW_NUMBER);
    check_picks("{'min': 0.2, 'max': 0.9}", vec(0.2, 0, 1), vec(0.9, 0, 1));
    check_picks("{'min': {'curve': [[0, 0], [1, 1]]}, 'max': {'curve': [[0, 1], [1, 0]]}}",
                vec(0.25, 0, 1), vec(0.75, 0, 1));
}

static void two_colors_and_two_gradients(void **state) {
    (void)state;
    use_shader(SHOW_COLOR);
    check_picks("{'min': [1, 0, 0, 1], 'max': [0, 0.5, 0, 0]}", vec(1, 0, 1), vec(0, 0.5, 0));
    check_picks("{'min': {'gradient': [[0, [0, 0, 0]], [1, [1, 0, 0]]]},"
                " 'max': {'gradient': [[0, [1, 1, 0, 0]], [1, [1, 0, 0, 1]]]}}",
                vec(0.25, 0, 1), vec(1, 0.75, 0.25));
}

static void set_data(fv_world *world, fv_effect *effect, const char *json) {
    set_json(effect, "emitters[0].data", json);
    step(world, 0);
    show(world);
}

static void edits_show_in_the_next_frame_with_no_compiling(void **state) {
    (void)state;
    use_shader(GLSL(
        void fragment(inout Fragment f) { f.color = vec3(data_x(), length(data_tint()), 1.0); }));
    fv_effect *effect = new_emitter(ONE_PARTICLE "'data': {'tint': [0, 3, 0, 0]}, " SHADED);
    fv_world *world = world_at(effect, 0.25);
    show(world);
    assert_pixel(0, 0, 0, 3, 1, 1);

    int links = links_so_far();
    set_data(world, effect, "{'tint': [0, 3, 0, 0], 'x': 0.5}");
    assert_pixel(0, 0, 0.5, 3, 1, 1);
    set_data(world, effect, "{'x': {'curve': [[0, 0], [1, 8]]}, 'tint': [0, 0.6, 0.8, 0]}");
    assert_pixel(0, 0, 2, 1, 1, 1);
    set_data(world, effect, "{'other': 7, 'x': 0.125}");
    assert_pixel(0, 0, 0.125, 0, 1, 1);
    assert_true(fv_effect_remove_data(effect, "emitter0", "x", NULL));
    step(world, 0);
    show(world);
    assert_pixel(0, 0, 0, 0, 1, 1);
    assert_int_equal(links_so_far(), links);
}

static void a_channel_can_change_its_kind(void **state) {
    (void)state;
    use_shader(GLSL(void fragment(inout Fragment f) { f.color = vec3(data_x()); }));
    fv_effect *effect = new_emitter(ONE_PARTICLE "'data': {'x': 0.5}, " SHADED);
    fv_world *world = world_at(effect, 0.25);
    show(world);
    assert_pixel(0, 0, 0.5, 0.5, 0.5, 1);
    set_data(world, effect, "{'x': [1, 0, 0]}");
    assert_pixel(0, 0, RED);
}

static void a_missing_channel_reads_zero_however_it_is_used(void **state) {
    (void)state;
    use_shader("vec4 data_declared();\n"
               "#define GLOW data_in_macro().b\n"
               "vec4 pass(float k, vec4 c) { return c * k; }\n"
               "vec4 give() { return data_returned(); }\n"
               "void fragment(inout Fragment f) {\n"
               "    vec4 a = data_assigned();\n"
               "    vec4 b = mix(a, data_mixed(), data_share());\n"
               "    b += pass(data_first(), data_second()) + give();\n"
               "    b *= data_gain() > 0.5 ? 2.0 : data_gain();\n"
               "    f.texel += data_gain();\n"
               "    f.color = data_Tint().rgb + data_indexed(0.5)[1] + b.rgb + GLOW +\n"
               "              dot(data_declared(), vec4(1)) + palette_none(0.5) + vec3(0, 1, 0);\n"
               "}\n");
    show_particle(SHADED);
    assert_pixel(0, 0, GREEN);
}

static void any_name_is_good(void **state) {
    (void)state;
    use_shader(GLSL(void fragment(inout Fragment f) {
        f.color = vec3(data___proto__() + data_9lives(), data_COLOR() - data_color(),
                       data_VOL() * data_toString() + data__());
    }));
    show_particle("'data': {'__proto__': 1, '9lives': 2, 'COLOR': 9, 'color': 4, 'VOL': 2,"
                  " 'toString': 3, '_': 1}, " SHADED);
    assert_pixel(0, 0, 3, 5, 7, 1);
}

static void curves_and_palettes_can_be_read_anywhere(void **state) {
    (void)state;
    use_shader(GLSL(
        void vertex(inout Vertex v) {
            v.emission = data_x(1.0) * palette_p(1.0).g;
        } void fragment(inout Fragment f) { f.color = palette_p(f.uv.y) * data_x(f.uv.x); }));
    fv_effect *effect = new_effect(
        "'palettes': {'unused': [[0, '#123']], 'p': [[0, [1, 0, 0]], [1, [0, 0.5, 0]]]}, "
        "'emitters': [{" ONE_PARTICLE "'data': {'x': {'curve': [[0, 0], [1, 4]]}}, " SHADED "}]");
    show(world_at(effect, 0.25));
    // This pixel's centre is 9/32 across and 23/32 down.
    assert_pixel(-0.4, -0.4, 2 * (9 / 32.0) * (9 / 8.0), 2 * (23 / 64.0) * (9 / 8.0), 0, 1);
}

static void instances_and_particles_differ_within_one_batch(void **state) {
    (void)state;
    use_shader(GLSL(
        void vertex(inout Vertex v) {
            v.position.y += data_lift();
        } void fragment(inout Fragment f) { f.color = data_tint().rgb * data_gain(); }));
    fv_effect *effect =
        new_emitter("'data': {'gain': {'value': 1, 'times': 'p'},"
                    " 'lift': {'value': 0, 'per_particle': true},"
                    " 'tint': {'value': [1, 1, 1], 'per_particle': true}}, " SHADED);
    fv_world *world = new_world();
    fv_instance plain = play_at(world, effect, -2, 0, 0);
    fv_instance own = play_at(world, effect, 0, 0, 0);
    fv_instance written = play_at(world, effect, 2, 0, 0);
    assert_true(fv_instance_set_parameter(world, plain, "p", 0.5));
    assert_true(fv_instance_set_data_color(world, own, NULL, "tint", (fv_rgba){RED}));
    assert_true(fv_instance_set_data(world, own, NULL, "lift", -2));
    assert_true(fv_instance_set_data_color(world, written, NULL, "tint", (fv_rgba){BLUE}));
    const float tints[] = {GREEN, FV_NO_VALUE, FV_NO_VALUE, FV_NO_VALUE, FV_NO_VALUE};
    const fv_particle_data data[] = {{"lift", 1, (const float[]){2, -2}}, {"tint", 4, tints}};
    assert_true(fv_instance_emit(world, plain, NULL, 1) && fv_instance_emit(world, own, NULL, 1));
    assert_true(fv_instance_emit_with_data(world, written, "emitter0", 2, data, 2, NULL));
    step(world, 0.25);

    fv_draw_list *list = new_list();
    assert_true(fv_gl_draw_world(rig.renderer, world, &rig.camera, list));
    assert_int_equal(list->batch_count, 1);
    assert_pixel(-2, 0, 0.5, 0.5, 0.5, 1);
    assert_pixel(0, -2, RED);
    assert_pixel(2, 2, GREEN);
    assert_pixel(2, -2, BLUE);
}

static void more_channels_than_varyings_all_arrive(void **state) {
    (void)state;
    char shader[2048] = "varying vec4 a, b, c, d;\n"
                        "void vertex(inout Vertex v) { a = b = c = d = vec4(0.25); }\n"
                        "void fragment(inout Fragment f) { f.color = (a + b + c + d).rgb";
    char members[2048] = "'data': {";
    for (int i = 1; i <= 6; i++) {
        sprintf(shader + strlen(shader), " + data_c%d().rgb * data_n%d()", i, i);
        sprintf(members + strlen(members), "'c%d': [%d, 1, 0], 'n%d': %d, ", i, i, i, i);
    }
    sprintf(shader + strlen(shader), "; f.color.b += data_last(); }");
    use_shader(shader);
    fv_effect *effect =
        new_emitter("%s 'last': {'value': 0, 'per_particle': true}}, " SHADED, members);
    fv_world *world = new_world();
    fv_particle_data last = {"last", 1, (const float[]){5}};
    assert_true(
        fv_instance_emit_with_data(world, play(world, effect), "emitter0", 1, &last, 1, NULL));
    step(world, 0.25);
    show(world);
    assert_pixel(0, 0, 1 + 91, 1 + 21, 1 + 5, 1);
}

// Random effects, against the values that the CPU puts in the draw list.

#define FIRST_CHECKED 64

/// Puts the nth particle of a batch in column n, with a row of the screen for each channel.
static const char probe[] =
    "flat varying vec4 early;\n"
    "void vertex_main() {\n"
    "    vec2 corner = vec2(gl_VertexID >> 1, gl_VertexID & 1);\n"
    "    gl_Position = vec4((float(gl_InstanceID) + corner.x) / 32.0 - 1.0,\n"
    "                       corner.y / 8.0 - 1.0, 0.0, 1.0);\n"
    "    early = vec4(data_a());\n"
    "}\n"
    "void fragment_main() {\n"
    "    vec4 rows[3] = vec4[](early, vec4(data_b()), vec4(data_c()));\n"
    "    fv_output = rows[min(int(gl_FragCoord.y), 2)];\n"
    "}\n";

static int compare_batch(fv_draw_list *list, fv_batch batch) {
    batch.count = batch.count < FIRST_CHECKED ? batch.count : FIRST_CHECKED;
    fv_draw_list one = *list;
    one.batches = &batch;
    one.batch_count = 1;
    rig_clear(GL_RGBA16F, 0, 0, 0, 0);
    if (!fv_gl_draw(rig.renderer, &one)) {
        fail_msg("%s", gl_message());
    }

    const char *data = fv_batch_stream(&batch, FV_STREAM_DATA);
    for (int i = 0; i < batch.count; i++) {
        for (int row = 0; row < batch.material.channel_count; row++) {
            const fv_channel *channel = &batch.material.channels[row];
            const float *values = (const float *)(data + i * batch.strides[FV_STREAM_DATA]);
            const float *v = values + channel->data_offset;
            fv_rgba expected = channel->components == 4 ? (fv_rgba){v[0], v[1], v[2], v[3]}
                                                        : (fv_rgba){v[0], v[0], v[0], v[0]};
            check_pixel((i + 0.5) / 8 - 4, (row + 0.5) / 8 - 4, expected, 0.004, __FILE__,
                        __LINE__);
        }
    }
    return batch.count * batch.material.channel_count;
}

static void random_channels_agree_with_the_cpu(void **state) {
    (void)state;
    use_shader(probe);
    int compared = 0;
    for (uint64_t seed = 1; seed <= 60; seed++) {
        dice d = {seed};
        fv_error error;
        fv_effect *effect = own_effect(roll_effect(&d, ANY_EFFECT, NULL, &error), &error);
        set_json(effect, "emitters[0].render", "{'shader': 's.glsl'}");
        set_json(effect, "emitters[1].render", "{'shader': 's.glsl'}");
        fv_world *world = new_world();
        for (int i = 0; i < 3; i++) {
            fv_play_def def = fv_default_play_def();
            def.transform = roll_pose(&d);
            fv_instance instance = fv_play(world, effect, &def);
            assert_true(fv_instance_set_parameter(world, instance, "p", roll(&d, 0, 1.5)));
        }
        run(world, 0.4, 10);

        fv_draw_list *list = new_list();
        list->wanted_streams = 1U << FV_STREAM_DATA;
        assert_true(fv_world_draw(world, NULL, list));
        for (int b = 0; b < list->batch_count; b++) {
            compared += compare_batch(list, list->batches[b]);
        }
    }
    assert_true(compared > 2000);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(galaceans_case_is_orange_and_shifted_right),
        RIG_TEST(a_constant_and_a_curve),
        RIG_TEST(speed_is_measured_at_the_scale_of_birth),
        RIG_TEST(a_color_and_a_gradient),
        RIG_TEST(two_constants_and_two_curves),
        RIG_TEST(two_colors_and_two_gradients),
        RIG_TEST(edits_show_in_the_next_frame_with_no_compiling),
        RIG_TEST(a_channel_can_change_its_kind),
        RIG_TEST(a_missing_channel_reads_zero_however_it_is_used),
        RIG_TEST(any_name_is_good),
        RIG_TEST(curves_and_palettes_can_be_read_anywhere),
        RIG_TEST(instances_and_particles_differ_within_one_batch),
        RIG_TEST(more_channels_than_varyings_all_arrive),
        RIG_TEST(random_channels_agree_with_the_cpu),
    };
    return cmocka_run_group_tests(tests, rig_open, rig_close);
}
