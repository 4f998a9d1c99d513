// Curves, colours, rotation, the renderer, trails and custom data.
#include "prefab.h"

#include <math.h>
#include <string.h>

#define CUBE "m_RenderMode: 4, m_Mesh: {fileID: 10202, guid: " BUILT_IN "}"

// A particle lives for 5 s.
static double size_at(const char *curve, double life) {
    char settings[1024];
    snprintf(settings, sizeof settings, "SizeModule: {enabled: 1, curve: %s}", curve);
    return only_particle(import_system(.settings = settings), 5 * life).size[0];
}

static void curves_keep_their_shapes(void **state) {
    (void)state;
    assert_near(size_at(CURVE(2, KEY(0, 0, 0) KEY(1, 1, 0)), 0.25), 2 * 0.15625, 1e-3);
    const char *step = CURVE(1, KEY(0, 1, Infinity) KEY(0.5, 3, 0) KEY(1, 3, 0));
    assert_near(size_at(step, 0.49), 1, 1e-4);
    assert_near(size_at(step, 0.51), 3, 1e-4);
    // With handles at 0.9 and 2 / 3, the curve's middle is at a time of 0.7125.
    assert_near(
        size_at(CURVE(1, "{time: 0, value: 0, weightedMode: 2, outWeight: 0.9}, " KEY(1, 1, 0)),
                0.7133),
        0.5, 0.01);
    assert_near(size_at("{minMaxState: 1, scalar: 1, maxCurve: {m_PostInfinity: 0, m_Curve: [" KEY(
                            0, 0, 2) KEY(0.5, 1, 2) "]}}",
                        0.9),
                0.2, 0.01);
    assert_near(size_at(CURVE(1, KEY(0, 1, -2) KEY(1, -1, -2)), 0.75), 0.5, 1e-3);
}

#define FADE(mode)                                                                                 \
    "{m_Mode: " #mode                                                                              \
    ", m_NumColorKeys: 2, m_NumAlphaKeys: 3, ctime1: 65535, atime1: 13107, atime2: 65535, key0: "  \
    "{r: 1, g: 0, b: 0, a: 0}, key1: {r: 0, g: 0, b: 1, a: 1}, key2: {a: 0}}"

static void gradients_blend_in_srgb_with_their_own_alpha_keys(void **state) {
    (void)state;
    const import_result *result =
        import_system(.settings =
                          "ColorModule: {enabled: 1, gradient: {minMaxState: 1, maxGradient: " FADE(
                              0) "}}");
    fv_particle middle = only_particle(result, 2.5);
    assert_near(middle.color[0], fv_srgb_to_linear(0.5), 2e-3);
    assert_near(middle.alpha, 0.625, 1e-3);
    assert_int_equal(emitter_of(result)->alpha.min.key_count, 3);

    result =
        import_system(.settings =
                          "ColorModule: {enabled: 1, gradient: {minMaxState: 3, maxGradient: " FADE(
                              0) ", minGradient: " FADE(0) "}}");
    assert_near(only_particle(result, 2.5).alpha, 0.625, 4e-3);
    result =
        import_system(.settings =
                          "ColorModule: {enabled: 1, gradient: {minMaxState: 1, maxGradient: " FADE(
                              1) "}}");
    assert_near(only_particle(result, 0.5).color[2], 1, 1e-4);
    assert_near(only_particle(result, 0.5).alpha, 1, 1e-4);
    result =
        import_system(.settings = "InitialModule: {startColor: {minMaxState: 4, maxGradient: " FADE(
                          0) "}}");
    assert_true(emitter_of(result)->start.color.min.has_at);
}

static void a_linear_project_converts_only_if_it_is_asked_to(void **state) {
    (void)state;
    const char *gray = "InitialModule: {startColor: {maxColor: {r: 0.5, g: 0.5, b: 0.5}}}";
    assert_near(only_particle(import_system(.settings = gray), 1).color[0], 0.214, 3e-3);
    put_file("game/ProjectSettings/ProjectSettings.asset",
             "PlayerSettings:\n  m_ActiveColorSpace: 1\n");
    assert_near(only_particle(import_system(.settings = gray), 1).color[0], 0.5, 4e-3);
    assert_near(
        only_particle(import_system(.settings = gray, .renderer = "m_ApplyActiveColorSpace: 1"), 1)
            .color[0],
        0.214, 3e-3);
    assert_int_equal(fv_effect_definition(import_system(.settings = gray)->effect)->blend_space,
                     FV_BLEND_SPACE_LINEAR);
    put_file("game/ProjectSettings/ProjectSettings.asset",
             "PlayerSettings:\n  m_ActiveColorSpace: 0\n");
    assert_int_equal(fv_effect_definition(import_system(.settings = gray)->effect)->blend_space,
                     FV_BLEND_SPACE_SRGB);
}

static void a_shared_gradient_becomes_a_palette(void **state) {
    (void)state;
    const char *settings =
        "ColorModule: {enabled: 1, gradient: {minMaxState: 1, maxGradient: " FADE(0) "}}";
    const import_result *result =
        import_systems((test_system[]){{10, .settings = settings}, {20, .settings = settings}}, 2);
    assert_int_equal(fv_effect_definition(result->effect)->palette_count, 1);
    assert_string_equal(emitter_named(result, "fx 2")->color.min.palette, "main");
}

static void values_by_speed_read_their_range(void **state) {
    (void)state;
    fv_particle particle = only_particle(
        import_system(.settings =
                          "SizeModule: {enabled: 1, curve: 3}, SizeBySpeedModule: "
                          "{enabled: 1, range: {x: 4, y: 8}, curve: " CURVE(
                              1, KEY(0, 0, 1)
                                     KEY(1, 1, 1)) "}, ColorBySpeedModule: {enabled: 1, range: {x: "
                                                   "0, y: 10}, gradient: {minMaxState: 1, "
                                                   "maxGradient: " FADE(
                                                       0) "}}, "
                                                          "RotationBySpeedModule: "
                                                          "{enabled: 1, range: {x: "
                                                          "0, y: 10}, "
                                                          "curve: " CURVE(2, KEY(0, 0, 1)
                                                                                 KEY(1, 1, 1)) "}"),
        1);
    assert_near(particle.size[1], 0.75, 1e-3);
    assert_near(particle.alpha, 0.625, 1e-3);
    assert_near(particle.color[2], fv_srgb_to_linear(0.5), 2e-3);
    assert_near(particle.rotation, -57.296, 0.05);
}

static fv_vec3 turned(const import_result *result, fv_vec3 vector) {
    const float *q = only_particle(result, 1).orientation;
    fv_transform turn = fv_transform_at(0, 0, 0);
    turn.rotation = (fv_quat){q[0], q[1], q[2], q[3]};
    fv_matrix matrix = fv_matrix_from_transform(turn);
    return fv_matrix_map_point(&matrix, vector);
}

static void billboards_turn_clockwise_and_meshes_as_transforms(void **state) {
    (void)state;
    const char *settings =
        "InitialModule: {startRotation: 0.5}, RotationModule: {enabled: 1, curve: 1}";
    assert_near(only_particle(import_system(.settings = settings), 1).rotation, -85.944, 0.01);

    // In Unity, z takes +x to +y, and x then takes that to +z. The Transform's y takes it on to +x.
    settings = "InitialModule: {rotation3D: 1, startRotation: 1.5708, startRotationX: 1.5708}";
    assert_vector(
        turned(import_system(.settings = settings, .renderer = CUBE ", m_RenderAlignment: 1"),
               (fv_vec3){1, 0, 0}),
        0, 0, -1, 1e-3);
    const import_result *result =
        import_system(.settings = settings, .renderer = CUBE ", m_RenderAlignment: 2",
                      .transform = "m_LocalRotation: {y: 0.7071068, w: 0.7071068}");
    assert_vector(turned(result, (fv_vec3){1, 0, 0}), 1, 0, 0, 1e-3);
    result = import_system(.settings =
                               "InitialModule: {startSpeed: 0}, VelocityModule: {enabled: 1, x: 1}",
                           .renderer = CUBE ", m_RenderAlignment: 4");
    assert_vector(turned(result, (fv_vec3){0, 0, -1}), 1, 0, 0, 1e-3);
}

static void the_renderer_gives_the_type_and_its_sizes(void **state) {
    (void)state;
    const import_result *result = import_system(
            .renderer =
                "m_RenderMode: 1, m_LengthScale: 3, m_VelocityScale: 0.1, m_Flip: {x: 0.5}");
    const fv_render_def *render = &emitter_of(result)->render;
    assert_true(render->type == FV_RENDER_STRETCHED && render->stretch == 0.1 &&
                render->mirror_y == 0.5);
    assert_vector(render->pivot, 0, 0.5, 0, 0);
    assert_near(only_particle(result, 1).size[1], 3, 1e-5);

    result = import_system(
            .renderer =
                "m_RenderMode: 2, m_Pivot: {y: 0.5}, m_SortMode: 2, m_MinParticleSize: 0.01");
    render = &emitter_of(result)->render;
    assert_true(render->type == FV_RENDER_HORIZONTAL && render->sort == FV_SORT_NEWEST_FIRST &&
                render->screen_size.min == 0.01);
    assert_vector(render->pivot, 0, -0.5, 0, 0);
    assert_near(only_particle(result, 1).size[0], sqrt(0.5), 1e-4);

    result =
        import_system(.settings =
                          "InitialModule: {size3D: 1, startSize: 2, startSizeY: 3, startSizeZ: 4}",
                      .renderer = "m_RenderMode: 4, m_Mesh: {fileID: 10206, guid: " BUILT_IN "}");
    assert_memory_equal(only_particle(result, 1).size, ((float[]){2, 6, 4}), sizeof(float[3]));
}

static void emitters_come_in_the_order_of_drawing(void **state) {
    (void)state;
    const import_result *result =
        import_systems((test_system[]){{10, "last", .renderer = "m_SortingOrder: 1"},
                                       {20, "middle", .renderer = "m_SortingFudge: -5"},
                                       {30, .name = "first"}},
                       3);
    assert_string_equal(emitter_of(result)[0].name, "first");
    assert_string_equal(emitter_of(result)[1].name, "middle");
}

static void trails_follow_each_particle_and_die_with_it(void **state) {
    (void)state;
    const import_result *result = import_system(
            .settings =
                "InitialModule: {startLifetime: 2, startSize: 3}, TrailModule: {enabled: 1, "
                "lifetime: 0.25, dieWithParticles: 1, sizeAffectsWidth: 1, widthOverTrail: 0.1}");
    const fv_emitter_def *trails = emitter_named(result, "fx trails");
    assert_true(trails == emitter_of(result) && trails->render.type == FV_RENDER_RIBBON);
    assert_true(trails->render.along.size.min.constant == 0.1);
    const seen_particles *seen = play_for(result, 1);
    assert_in_range(seen->count, 15, 17);
    assert_near(seen->items[0].position.z, -2.5, 0.2);
    assert_near(seen->items[0].size[0], 3, 1e-4);
    assert_int_equal(play_for(result, 2.05)->count, 0);

    result = import_system(.settings = "TrailModule: {enabled: 1, mode: 1}",
                           .renderer = "m_RenderMode: 5");
    assert_int_equal(fv_effect_definition(result->effect)->emitter_count, 1);
    assert_int_equal(emitter_named(result, "fx")->render.type, FV_RENDER_RIBBON);
}

static void custom_data_and_lights_are_kept(void **state) {
    (void)state;
    FILE *file = start_asset(PREFAB, NULL);
    add_system(file,
               (test_system){
                   .settings =
                       "CustomDataModule: {enabled: 1, mode0: 1, vectorComponentCount0: 3, "
                       "vector0_0: 7, vectorLabel0_0: Burn (edge), vectorLabel0_1: Burn - edge!, "
                       "mode1: 2, color1: {maxColor: {r: 4, g: 0, b: 0}}}, LightsModule: {enabled: "
                       "1, ratio: 0.5, light: {fileID: 5}, rangeCurve: 2, maxLights: 3}"});
    add_object(file, 108, 5, "m_Range: 4, m_Intensity: 6");
    fclose(file);
    const fv_emitter_def *emitter = emitter_of(import_kept(PREFAB));
    assert_int_equal(emitter->data_count, 4);
    assert_string_equal(emitter->data[0].name, "custom1_Burn_edge_");
    assert_string_equal(emitter->data[2].name, "custom1_Z");
    assert_true(emitter->data[0].number.min.constant == 7 &&
                emitter->data[3].color.min.constant.r == 4);
    assert_true(emitter->light.share == 0.5 && emitter->light.most == 3);
    assert_true(emitter->light.range.min.constant == 8 &&
                emitter->light.intensity.min.constant == 6);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(curves_keep_their_shapes),
        scratch_test(gradients_blend_in_srgb_with_their_own_alpha_keys),
        scratch_test(a_linear_project_converts_only_if_it_is_asked_to),
        scratch_test(a_shared_gradient_becomes_a_palette),
        scratch_test(values_by_speed_read_their_range),
        scratch_test(billboards_turn_clockwise_and_meshes_as_transforms),
        scratch_test(the_renderer_gives_the_type_and_its_sizes),
        scratch_test(emitters_come_in_the_order_of_drawing),
        scratch_test(trails_follow_each_particle_and_die_with_it),
        scratch_test(custom_data_and_lights_are_kept),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
