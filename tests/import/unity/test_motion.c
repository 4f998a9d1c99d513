// Births and motion. Unity's +z is our -z.
#include "prefab.h"

#include <math.h>

#define STILL "InitialModule: {startSpeed: 0}"
#define POINTING_UP "m_LocalRotation: {x: -0.7071068, y: 0, z: 0, w: 0.7071068}"

static fv_vec3 position_at(const char *settings, double seconds) {
    return only_particle(import_system(.settings = settings), seconds).position;
}

static void a_new_system_is_a_plain_cone(void **state) {
    (void)state;
    const import_result *result =
        import_system(.transform = POINTING_UP ", m_LocalPosition: {x: 7, y: 8, z: 9}",
                      .settings =
                          "looping: 1, EmissionModule: {enabled: 1, rateOverTime: 10}, "
                          "ShapeModule: {enabled: 1, type: 4, angle: 25, radius: {value: 1}}");
    char *json = fv_effect_to_json(result->effect, NULL);
    assert_contains(json, "\"duration\": 5,\n      \"spawn\": { \"rate\": 10 },\n"
                          "      \"shape\": { \"type\": \"cone\" },\n"
                          "      \"start\": { \"lifetime\": 5, \"speed\": 5 },\n"
                          "      \"render\": { \"texture\": \"builtin:soft\" }\n");
    fv_json_free(json);
    assert_int_equal(result->note_count, 0);
}

static void the_hierarchy_places_and_scales(void **state) {
    (void)state;
    // A quarter turn about y takes Unity's +z to its +x, and its +x to its -z.
    static const double expected[][2] = {{10, 2}, {5, 1}, {5, 1}};
    for (int mode = 0; mode < 3; mode++) {
        char settings[64];
        snprintf(settings, sizeof settings, "scalingMode: %d", mode);
        test_system systems[] = {
            {10, "top", .settings = "EmissionModule: {enabled: 0}", .renderer = "m_Enabled: 0",
             .transform =
                 "m_LocalRotation: {y: 0.7071068, w: 0.7071068}, m_LocalScale: {x: 2, y: 2, z: 2}"},
            {20, "inner", .transform = "m_Father: {fileID: 11}, m_LocalPosition: {x: 1}",
             .settings = settings},
        };
        fv_particle particle = only_particle(import_systems(systems, 2), 1);
        assert_vector(particle.position, expected[mode][0], 0, 2, 1e-3);
        assert_near(particle.size[0], expected[mode][1], 1e-4);
    }
}

static fv_bounds bounds_of_births(const char *shape) {
    char settings[512];
    snprintf(settings, sizeof settings, "%s, ShapeModule: {enabled: 1, %s}", STILL ", " BURST(1000),
             shape);
    const seen_particles *seen = play_for(import_system(.settings = settings), 0.02);
    fv_bounds bounds = fv_bounds_empty();
    for (int i = 0; i < seen->count; i++) {
        bounds =
            fv_bounds_union(bounds, (fv_bounds){seen->items[i].position, seen->items[i].position});
    }
    return bounds;
}

static void shapes_fill_what_unitys_do(void **state) {
    (void)state;
    static const struct {
        const char *shape;
        fv_bounds bounds;
    } cases[] = {
        {"type: 1, radius: 2", {{-2, -2, -2}, {2, 2, 2}}},
        {"type: 2, radiusThickness: 0", {{-1, -1, -1}, {1, 1, 0}}},
        {"type: 5, m_Scale: {x: 1, y: 2, z: 4}", {{-0.5, -1, -2}, {0.5, 1, 2}}},
        {"type: 5, boxX: 1, boxY: 2, boxZ: 4", {{-0.5, -1, -2}, {0.5, 1, 2}}},
        {"type: 5, m_Scale: {x: 4, y: 2, z: 0}, m_Rotation: {x: 90, z: 90}",
         {{-1, 0, -2}, {1, 0, 2}}},
        {"type: 8, angle: 0, length: 3", {{-1, -1, -3}, {1, 1, 0}}},
        {"type: 10, arc: {value: 90}, radiusThickness: 0", {{0, 0, 0}, {1, 1, 0}}},
        {"type: 10, arc: {value: 180, mode: 3}, radiusThickness: 0", {{-1, 0, 0}, {1, 1, 0}}},
        {"type: 12, radius: {value: 2}, m_Position: {z: 1}", {{-2, 0, -1}, {2, 0, -1}}},
        {"type: 17, donutRadius: 0.5, radiusThickness: 0", {{-1.5, -1.5, -0.5}, {1.5, 1.5, 0.5}}},
        {"type: 18, m_Scale: {x: 2, y: 4, z: 9}", {{-1, -2, 0}, {1, 2, 0}}},
        {"type: 6, m_Mesh: {fileID: 10206, guid: " BUILT_IN "}", {{-0.5, -1, -0.5}, {0.5, 1, 0.5}}},
    };
    for (int i = 0; i < COUNT_OF(cases); i++) {
        fv_bounds bounds = bounds_of_births(cases[i].shape);
        if (fv_length(fv_subtract(bounds.min, cases[i].bounds.min)) +
                fv_length(fv_subtract(bounds.max, cases[i].bounds.max)) >
            0.1) {
            fail_msg("%s fills another box", cases[i].shape);
        }
    }
}

static void shapes_send_particles_the_same_way(void **state) {
    (void)state;
    assert_vector(position_at("ShapeModule: {enabled: 0}", 1), 0, 0, -5, 1e-3);
    assert_vector(position_at("ShapeModule: {enabled: 1, type: 12, radius: 0}", 1), 0, 5, 0, 1e-3);
    assert_vector(
        position_at("ShapeModule: {enabled: 1, type: 4, radius: 0, angle: 0, m_Rotation: {x: 90}}",
                    1),
        0, -5, 0, 1e-3);
}

static void emission_has_its_times_and_counts(void **state) {
    (void)state;
    const import_result *result =
        import_system(.settings =
                          "lengthInSec: 2, startDelay: 0.5, EmissionModule: {enabled: 1, "
                          "rateOverTime: 10, m_Bursts: [ {time: 1, countCurve: 100, cycleCount: 3, "
                          "repeatInterval: 0.25}, {time: 2, countCurve: 7}]}");
    assert_int_equal(play_for(result, 0.4)->count, 0);
    assert_int_equal(play_for(result, 1.65)->count, 12 + 100);
    assert_int_equal(play_for(result, 4)->count, 20 + 300);

    result =
        import_system(.settings =
                          "looping: 1, prewarm: 1, lengthInSec: 2, startDelay: 9, InitialModule: "
                          "{maxNumParticles: 30}, EmissionModule: {enabled: 1, rateOverTime: 10}");
    assert_int_equal(play_for(result, 0.05)->count, 21);
    assert_int_equal(play_for(result, 2)->count, 30);
}

static void unity_5_has_the_same_meaning(void **state) {
    (void)state;
    const import_result *result = import_system(
            .settings = "serializedVersion: 4, moveWithTransform: 0, speed: 2, InitialModule: "
                        "{gravityModifier: 0.5, startColor: {maxColor: {rgba: 4278190335}}, "
                        "startSize: {scalar: 4, minMaxState: 3, minCurve: {m_Curve: [{value: "
                        "0.25}]}, maxCurve: {m_Curve: [{value: 0.5}]}}}, EmissionModule: {enabled: "
                        "1, m_Type: 1, rate: 3, m_BurstCount: 1, cnt0: 5, cntmax0: 8, cnt1: 30}");
    assert_int_equal(emitter_of(result)->space.type, FV_SPACE_ROOT);
    static const struct {
        const char *path;
        double value;
    } cases[] = {{"start.size.min", 1},
                 {"start.size.max", 2},
                 {"spawn.per_distance", 3},
                 {"spawn.rate", 0},
                 {"spawn.bursts[0].count.max", 8},
                 {"forces[0].vector[1]", -19.62},
                 {"start.lifetime", 2.5}};
    for (int i = 0; i < COUNT_OF(cases); i++) {
        char path[64];
        snprintf(path, sizeof path, "emitters[0].%s", cases[i].path);
        assert_near(number_at(result->effect, path), cases[i].value, 1e-6);
    }
    assert_int_equal(emitter_of(result)->spawn.burst_count, 1);
    assert_memory_equal(
        only_particle(
            import_system(.settings =
                              "InitialModule: {startColor: {maxColor: {rgba: 4278190335}}}"),
            1)
            .color,
        ((float[]){1, 0, 0}), sizeof(float[3]));
    assert_int_equal(emitter_of(import_system(.settings = "moveWithTransform: 0"))->space.type,
                     FV_SPACE_LOCAL);
}

static void forces_follow_their_formulas(void **state) {
    (void)state;
    static const struct {
        const char *settings;
        fv_vec3 after_a_second;
    } cases[] = {
        {"InitialModule: {startSpeed: 0, gravityModifier: 2}", {0, -9.81, 0}},
        {STILL ", VelocityModule: {enabled: 1, x: 1, z: " CURVE(4, KEY(0, 0, 1) KEY(1, 1, 1)) "}",
         {1, 0, -0.4}},
        {STILL ", ForceModule: {enabled: 1, y: 2, z: 4}", {0, 1, -2}},
        {"VelocityModule: {enabled: 1, x: 2, speedModifier: 0.5}", {1, 0, -2.5}},
        {"VelocityModule: {enabled: 1, speedModifier: " CURVE(1, KEY(0, 1, -1) KEY(1, 0, -1)) "}",
         {0, 0, -4.5}},
        // From Unity's +x, a quarter turn about y ends at its -z, and one about z at its +y.
        {STILL ", VelocityModule: {enabled: 1, orbitalY: 1.5708, orbitalOffsetX: -1}", {-1, 0, 1}},
        {STILL ", VelocityModule: {enabled: 1, orbitalZ: 1.5708, orbitalOffsetX: -1}", {-1, 1, 0}},
        {STILL ", VelocityModule: {enabled: 1, radial: 3, orbitalOffsetY: 1}", {0, -3, 0}},
        {"ClampVelocityModule: {enabled: 1, magnitude: 2, dampen: 1}", {0, 0, -2}},
        // 5 * (1 - 0.9^30) / (-30 ln 0.9)
        {"ClampVelocityModule: {enabled: 1, magnitude: 0, dampen: 0.1}", {0, 0, -1.5148}},
        {"ClampVelocityModule: {enabled: 1, separateAxis: 1, x: 9, y: 9, z: 1, dampen: 1}",
         {0, 0, -1}},
        {"ClampVelocityModule: {enabled: 1, drag: 2}", {0, 0, -4}},
        // ln(1 + 5 k) / k, with k = pi / 4
        {"ClampVelocityModule: {enabled: 1, drag: 1, multiplyDragByParticleSize: 1, "
         "multiplyDragByParticleVelocity: 1}",
         {0, 0, -2.0305}},
    };
    for (int i = 0; i < COUNT_OF(cases); i++) {
        fv_vec3 position = position_at(cases[i].settings, 1);
        if (fv_length(fv_subtract(position, cases[i].after_a_second)) >
            0.01 * fv_length(position)) {
            fail_msg("%s ends at %g, %g, %g", cases[i].settings, position.x, position.y,
                     position.z);
        }
    }
}

static void a_module_is_local_unless_it_says_otherwise(void **state) {
    (void)state;
    const import_result *result =
        import_system(.transform = POINTING_UP,
                      .settings = STILL ", VelocityModule: {enabled: 1, z: 1}, ForceModule: "
                                        "{enabled: 1, z: 4, inWorldSpace: 1}");
    assert_vector(only_particle(result, 1).position, 0, 1, -2, 1e-3);
}

#define BUSY                                                                                       \
    "InitialModule: {gravityModifier: 0, startSpeed: 3}, VelocityModule: {enabled: 1, x: 1, "      \
    "orbitalY: 1, radial: 0.5}, ForceModule: {enabled: 1, y: 2}, NoiseModule: {enabled: 1, "       \
    "strength: 1, damping: 1, scrollSpeed: 0.3}, ClampVelocityModule: {enabled: 1, magnitude: 1, " \
    "dampen: 0.05, drag: 0.3, multiplyDragByParticleVelocity: 1}"

static void speed_and_scale_change_nothing_else(void **state) {
    (void)state;
    fv_vec3 plain = position_at(BUSY, 2);
    assert_true(fv_length(plain) > 1);
    assert_vector(position_at("simulationSpeed: 2, " BUSY, 1), plain.x, plain.y, plain.z, 0.03);
    const import_result *large =
        import_system(.transform = "m_LocalScale: {x: 4, y: 4, z: 4}", .settings = BUSY);
    assert_vector(fv_scale(only_particle(large, 2).position, 0.25), plain.x, plain.y, plain.z,
                  0.01);
}

static void an_effect_that_must_move_to_show_says_so(void **state) {
    (void)state;
    const test_system systems[] = {
        {10, "dust", .settings = "EmissionModule: {enabled: 1, rateOverDistance: 3}"},
        {20, .name = "flash"}};
    assert_true(has_note(import_systems(systems, 1), "until the instance moves"));
    assert_false(has_note(import_systems(systems, 2), "until the instance moves"));
}

static void the_projects_gravity_is_used(void **state) {
    (void)state;
    FILE *file = start_asset("game/ProjectSettings/DynamicsManager.asset", NULL);
    add_object(file, 55, 1, "m_Gravity: {x: 0, y: 0, z: 4}");
    fclose(file);
    assert_vector(position_at("InitialModule: {startSpeed: 0, gravityModifier: 1}", 1), 0, 0, -2,
                  1e-3);
}

static void particles_bounce_off_a_plane(void **state) {
    (void)state;
    FILE *file = start_asset(PREFAB, NULL);
    add_system(file, (test_system){.settings = "CollisionModule: {enabled: 1, m_Planes: [{fileID: "
                                               "5}], m_Bounce: 0.5, radiusScale: 1}"});
    add_object(file, 4, 5, "m_Father: {fileID: 11}, m_LocalPosition: {z: 5.5}, " POINTING_UP);
    fclose(file);
    assert_vector(only_particle(import_kept(PREFAB), 2).position, 0, 0, -2.5, 0.01);
    const import_result *result =
        import_system(.settings = "CollisionModule: {enabled: 1, type: 1, collidesWith: {m_Bits: "
                                  "4294967294}, minKillSpeed: 1}");
    assert_true(emitter_of(result)->collision.receivers &&
                emitter_of(result)->collision.mask == -2);
    assert_true(has_note(result, "fx: Collision, Kill Speed: not simulated"));
}

static void children_take_their_own_emission(void **state) {
    (void)state;
    test_system systems[] = {
        {10, "rocket",
         .settings = "InitialModule: {startLifetime: 2}, SubModule: {enabled: 1, subEmitters: [ "
                     "{emitter: {fileID: 22}, type: 0}, {emitter: {fileID: 32}, type: 2, "
                     "properties: 2}, {emitter: {fileID: 12}}]}"},
        {20, "smoke", .transform = "m_Father: {fileID: 11}",
         .settings = STILL ", lengthInSec: 1, EmissionModule: {enabled: 1, rateOverTime: 20}"},
        {30, "star", .transform = "m_Father: {fileID: 11}, m_LocalPosition: {x: 50}",
         .settings = BURST(3)},
    };
    const import_result *result = import_systems(systems, 3);
    assert_true(has_note(result, "rocket: a Sub Emitter: not simulated; it leads back"));
    // The smoke's own duration ends it halfway.
    assert_in_range(play_for(result, 1.9)->count, 1 + 20, 1 + 21);
    const seen_particles *seen = play_for(result, 3);
    int stars = 0;
    for (int i = 0; i < seen->count; i++) {
        if (seen->items[i].position.z < -6) {
            assert_vector(seen->items[i].position, 0, 0, -15, 0.01);
            stars++;
        }
    }
    assert_int_equal(stars, 3);
}

static void what_a_script_would_switch_on_is_kept(void **state) {
    (void)state;
    test_system systems[] = {{10, "on", .object = "m_IsActive: 1"},
                             {20, "off", .object = "m_IsActive: 0"}};
    const import_result *result = import_systems(systems, 2);
    assert_int_equal(play_for(result, 1)->count, 1);
    assert_true(fv_effect_set_number(result->effect, "parameters.switched_off", 1, NULL));
    assert_int_equal(play_for(result, 1)->count, 2);
    result = import_systems(&systems[1], 1);
    assert_int_equal(play_for(result, 1)->count, 1);
    assert_true(has_note(result, "off: GameObject: it is inactive"));
    result = import_system(.settings = "EmissionModule: {enabled: 1}");
    assert_true(play_for(result, 1)->count > 0 && has_note(result, "given a burst"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(a_new_system_is_a_plain_cone),
        scratch_test(the_hierarchy_places_and_scales),
        scratch_test(shapes_fill_what_unitys_do),
        scratch_test(shapes_send_particles_the_same_way),
        scratch_test(emission_has_its_times_and_counts),
        scratch_test(unity_5_has_the_same_meaning),
        scratch_test(forces_follow_their_formulas),
        scratch_test(a_module_is_local_unless_it_says_otherwise),
        scratch_test(speed_and_scale_change_nothing_else),
        scratch_test(an_effect_that_must_move_to_show_says_so),
        scratch_test(the_projects_gravity_is_used),
        scratch_test(particles_bounce_off_a_plane),
        scratch_test(children_take_their_own_emission),
        scratch_test(what_a_script_would_switch_on_is_kept),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
