// The forces that push, carry and brake particles, each against its formula.
#include "core/support.h"

// One particle of an emitter with these forces and start values, after that long.
static fv_particle after(const char *forces, const char *start, double seconds, double fps) {
    fv_world *world = new_world();
    fv_effect *effect =
        new_emitter("'forces': [%s], 'start': {'lifetime': 100, %s}", forces, start);
    assert_true(fv_instance_emit(world, play(world, effect), NULL, 1));
    run(world, seconds, fps);
    return particles_of(world).at[0];
}

#define GRAVITY "{'type': 'acceleration', 'vector': [0, -10, 0]}"

static const double rates[] = {10, 60, 240};

TEST(a_velocity_over_life_moves_particles_and_is_not_kept) {
    const char *forces = "{'type': 'acceleration', 'as': 'velocity', 'vector': [2, 0, 0], "
                         "'strength': {'curve': [[0, 3], [0.01, 0]]}}";
    for (int i = 0; i < COUNT_OF(rates); i++) {
        assert_near_vector(after(forces, "'speed': 1", 0.5, rates[i]).velocity, vec(3, 1, 0), 0.06);
        fv_particle p = after(forces, "'speed': 1", 2, rates[i]);
        assert_near_vector(p.position, vec(3, 2, 0), 1e-3);
        assert_near_vector(p.velocity, vec(0, 1, 0), 1e-6);
    }
}

TEST(a_radial_velocity_stops_at_the_centre) {
    const char *forces =
        "{'type': 'radial', 'as': 'velocity', 'strength': -2, 'center': [3, 4, 0]}";
    assert_near_vector(after(forces, "'speed': 0", 1, 60).position, vec(1.2, 1.6, 0), 1e-5);
    assert_near_vector(after(forces, "'speed': 0", 3, 60).position, vec(3, 4, 0), 1e-4);
}

TEST(a_radial_force_with_an_axis_pushes_from_that_line) {
    const char *forces =
        "{'type': 'radial', 'strength': 2, 'center': [-1, 50, 0], 'axis': [0, 1, 0]}";
    assert_near_vector(after(forces, "'speed': 0", 1, 60).position, vec(1, 0, 0), 1e-5);
}

TEST(an_orbit_can_leave_the_velocity_alone) {
    const char *forces = "{'type': 'orbit', 'speed': 90, 'turns_velocity': false}";
    // dz/dt = 1 + i w z in the plane, which gives (e^(i w t) - 1) / (i w).
    fv_particle p = after(forces, "'speed': 1, 'direction': [1, 0, 0]", 1, 240);
    assert_near_vector(p.position, vec(2 / PI, 0, -2 / PI), 5e-3);
}

TEST(thrust_follows_the_velocity_and_does_nothing_at_rest) {
    const char *forces = "{'type': 'thrust', 'strength': 4}";
    assert_near_vector(after(forces, "'speed': 1, 'direction': [0.6, 0.8, 0]", 1, 60).position,
                       vec(1.8, 2.4, 0), 1e-4);
    assert_near_vector(after(forces, "'speed': 0", 1, 60).position, vec(0, 0, 0), 0);
}

TEST(drag_tends_to_the_wind_and_can_follow_the_size) {
    const char *wind = "{'type': 'drag', 'rate': 2, 'wind': [5, 0, 0]}";
    assert_near(after(wind, "'speed': 0", 1, 1).velocity.x, 5 * (1 - exp(-2)), 1e-5);
    const char *sized = "{'type': 'drag', 'rate': 0.1, 'by_size': true}";
    assert_near(after(sized, "'speed': 1, 'size': 4", 1, 60).velocity.y, exp(-0.4 * PI), 1e-5);
}

TEST(quadratic_drag_has_its_known_solutions) {
    for (int i = 0; i < COUNT_OF(rates); i++) {
        fv_particle p =
            after("{'type': 'quadratic_drag', 'rate': 0.5}", "'speed': 10", 1, rates[i]);
        assert_near(p.velocity.y, 10 / 6.0, 2e-3);
        assert_near(p.position.y, 2 * log(6), 2e-3);
        p = after("{'type': 'quadratic_drag', 'rate': 0.4}, " GRAVITY, "'speed': 0", 1, rates[i]);
        assert_near(p.velocity.y, -5 * tanh(2), 5e-3);
    }
}

TEST(friction_stops_a_particle_and_holds_it_against_a_weaker_pull) {
    for (int i = 0; i < COUNT_OF(rates); i++) {
        assert_near(
            after("{'type': 'friction', 'strength': 4}", "'speed': 6", 1, rates[i]).velocity.y, 2,
            1e-4);
        fv_particle p =
            after("{'type': 'friction', 'strength': 14}, " GRAVITY, "'speed': 12", 2, rates[i]);
        assert_near(p.position.y, 3, 2e-3);
        assert_near(p.velocity.y, 0, 1e-6);
    }
}

TEST(a_limit_holds_the_speed_at_once_or_with_ease) {
    for (int i = 0; i < COUNT_OF(rates); i++) {
        fv_particle p =
            after("{'type': 'limit', 'max_speed': 2}, " GRAVITY, "'speed': -9", 1, rates[i]);
        assert_near_vector(p.position, vec(0, -2, 0), 1e-4);
        p = after("{'type': 'limit', 'max_speed': 2, 'ease': 0.5}", "'speed': 10", 1, rates[i]);
        assert_near(p.velocity.y, 2 + 8 * exp(-2), 1e-3);
        p = after("{'type': 'limit', 'max_speed': 1, 'axis': [1, 0, 0]}",
                  "'speed': 5, 'direction': [-3, 4, 0]", 1, rates[i]);
        assert_near_vector(p.velocity, vec(-1, 4, 0), 1e-5);
    }
}

TEST(a_zone_confines_a_force_and_can_fade_it) {
    const char *box = "{'type': 'acceleration', 'vector': [0, 0, 1], 'center': [0, 3, 0], "
                      "'zone': {'type': 'box', 'size': [1, 2, 50]}}";
    assert_near(after(box, "'speed': 1", 1.9, 60).velocity.z, 0, 0);
    assert_near(after(box, "'speed': 1", 5, 60).velocity.z, 2, 1e-4);
    // An attractor that fades to its edge is a well of depth strength * radius / 2.
    const char *well =
        "{'type': 'radial', 'strength': -4, 'zone': {'type': 'sphere', 'radius': 2, 'fade': 1}}";
    assert_near(after(well, "'speed': 3", 5, 60).velocity.y, 1, 0.01);
}

TEST(a_vector_field_blends_its_samples_and_turns_with_its_instance) {
    fv_world *world = new_world();
    fv_effect *effect =
        new_emitter("'shape': {'type': 'box', 'size': [2, 4, 6]}, 'forces': [{'type': "
                    "'vector_field', 'as': 'velocity',"
                    "'zone': {'type': 'box', 'size': [2, 4, 6]}, 'samples': [3, 2, 1], 'vectors':"
                    "[[1, 0, 0], [0, 0, 0], [1, 0, 0], [1, 0, 8], [0, 0, 8], [1, 0, 8]]}]");
    fv_instance instance = play(world, effect);
    fv_instance_set_transform(world, instance, pose(vec(0, 0, 0), vec(0, 90, 0), vec(1, 1, 1)));
    fv_instance_emit(world, instance, NULL, 200);
    particles all = particles_of(world);
    for (const fv_particle *p = all.at; p < all.at + all.count; p++) {
        assert_near_vector(p->velocity, vec(2 * (p->position.y + 2), 0, -fabs(p->position.z)),
                           1e-4);
    }
}

TEST(follow_carries_a_trail_with_a_share_of_the_instances_motion) {
    fv_world *world = new_world();
    fv_instance instance = play(
        world, new_emitter("'space': 'root', 'forces': [{'type': 'follow', 'strength': 0.25}]"));
    fv_instance_emit(world, instance, NULL, 1);
    step(world, 0);
    fv_instance_set_transform(world, instance, fv_transform_at(8, 0, 0));
    step(world, 0.5);
    assert_near_vector(particles_of(world).at[0].position, vec(2, 0, 0), 1e-6);
    assert_near_vector(particles_of(world).at[0].velocity, vec(4, 0, 0), 1e-6);
}

// Samples the flow at these places, as the velocities of newborns.
static particles flow_at(const char *settings, const fv_vec3 *places, int count, double time) {
    fv_world *world = new_world();
    fv_instance instance = play(
        world, new_emitter("'name': 'e', 'forces': [{'type': 'turbulence', 'as': 'velocity', %s}]",
                           settings));
    step(world, time);
    assert_true(fv_instance_emit_at(world, instance, "e",
                                    &(fv_emit_def){.count = count, .positions = places}, NULL));
    return particles_of(world);
}

TEST(turbulence_has_its_strength_on_each_axis_and_no_drift) {
    enum {
        COUNT = 20000
    };
    static fv_vec3 places[COUNT];
    dice d = {1};
    for (int i = 0; i < COUNT; i++) {
        places[i] = roll_vector(&d, -40, 40);
    }
    const char *settings[] = {"'strength': 3", "'strength': 3, 'octaves': 4, 'frequency': 0.7"};
    for (int n = 0; n < COUNT_OF(settings); n++) {
        particles all = flow_at(settings[n], places, COUNT, 0);
        fv_vec3 mean = {0};
        fv_vec3 squares = {0};
        for (int i = 0; i < COUNT; i++) {
            fv_vec3 v = all.at[i].velocity;
            mean = fv_add(mean, fv_scale(v, 1.0 / COUNT));
            squares = fv_add(squares, fv_scale(vec(v.x * v.x, v.y * v.y, v.z * v.z), 1.0 / COUNT));
        }
        assert_near_vector(mean, vec(0, 0, 0), 0.06);
        assert_near_vector(squares, vec(3, 3, 3), 0.15);
    }
}

TEST(turbulence_neither_gathers_nor_scatters) {
    const double h = 1.0 / 512;
    dice d = {2};
    double divergence = 0;
    double shear = 0;
    for (int round = 0; round < 200; round++) {
        fv_vec3 at = roll_vector(&d, -3, 3);
        fv_vec3 places[] = {fv_add(at, vec(h, 0, 0)), fv_add(at, vec(-h, 0, 0)),
                            fv_add(at, vec(0, h, 0)), fv_add(at, vec(0, -h, 0)),
                            fv_add(at, vec(0, 0, h)), fv_add(at, vec(0, 0, -h))};
        const fv_particle *p = flow_at("'octaves': 2", places, 6, 0).at;
        double along_x = p[0].velocity.x - p[1].velocity.x;
        divergence +=
            fabs(along_x + p[2].velocity.y - p[3].velocity.y + p[4].velocity.z - p[5].velocity.z);
        shear += fabs(along_x);
    }
    assert_true(divergence < 0.01 * shear);
}

TEST(turbulence_scrolls_and_stays_as_fine_after_two_weeks) {
    const double weeks = 14 * 86400;
    const char *settings = "'scroll': [0, 2, 0], 'weights': [1, 0, 1]";
    fv_vec3 places[] = {{0.25, 0, 0}, {0.25, 1, 0}};
    fv_vec3 now = flow_at(settings, places, 2, weeks).at[0].velocity;
    assert_near_vector(flow_at(settings, places, 2, weeks + 0.5).at[1].velocity, now, 1e-4);
    assert_true(length_of(now) > 0.01);
    assert_near(now.y, 0, 0);
}

TEST(spin_over_life_is_integrated_and_rotation_is_added) {
    for (int i = 0; i < COUNT_OF(rates); i++) {
        fv_world *world = new_world();
        fv_effect *effect =
            new_emitter("'start': {'spin': 100, 'rotation': 5, 'lifetime': 2}, 'rotation': 7,"
                        "'spin': {'curve': [[0, 2], [0.5, 0]]}");
        fv_instance_emit(world, play(world, effect), NULL, 1);
        run(world, 1.5, rates[i]);
        assert_near(particles_of(world).at[0].rotation, 112, 0.02);
    }
}

TEST(some_particles_turn_the_other_way) {
    fv_world *world = new_world();
    fv_instance_emit(
        world, play(world, new_emitter("'start': {'rotation': 10, 'spin': 20, 'flip': 0.25}")),
        NULL, 4000);
    step(world, 0.5);
    particles all = particles_of(world);
    int flipped = 0;
    for (int i = 0; i < all.count; i++) {
        assert_near(fabsf(all.at[i].rotation), 20, 1e-4);
        flipped += all.at[i].rotation < 0;
    }
    assert_near(flipped, 1000, 100);
}

TEST(hue_turns_red_to_green_and_leaves_grey) {
    fv_world *world = new_world();
    fv_instance_emit(world, play(world, new_emitter("'color': [1, 0.25, 0.25], 'hue': 120")), NULL,
                     1);
    const float *color = particles_of(world).at[0].color;
    assert_near_vector(vec(color[0], color[1], color[2]), vec(0.25, 1, 0.25), 1e-6);
}

#define STOPPING "'forces': [{'type': 'friction', 'strength': 9}], "

static const fv_batch *batch_of(const fv_world *world) {
    fv_draw_list *list = new_list();
    assert_true(fv_world_draw(world, NULL, list));
    return list->batches;
}

TEST(an_aligned_particle_keeps_its_heading_at_rest_and_follows_a_tiny_velocity) {
    const char *types[] = {"'type': 'stretched'", "'align': true", "'type': 'mesh', 'align': true"};
    const char *motions[] = {STOPPING "'start': {'speed': 3, ", "'start': {'speed': 1e-5, "};
    for (int n = 0; n < 6; n++) {
        fv_world *world = new_world();
        fv_effect *effect = new_emitter("%s'direction': [-1, -1, 0]}, 'render': {%s}",
                                        motions[n / 3], types[n % 3]);
        fv_instance_emit(world, play(world, effect), NULL, 1);
        run(world, 0.9, 60);
        const fv_batch *batch = batch_of(world);
        const float *v = fv_batch_stream(batch, FV_STREAM_VELOCITY);
        const fv_orientation *turn = fv_batch_stream(batch, FV_STREAM_ORIENTATION);
        double degrees = batch->sprites[0].rotation * 360.0 / 65536;
        degrees = v ? atan2f(-v[0], v[1]) * 180 / PI : degrees;
        degrees = turn ? atan2f(turn->rotation[2], turn->rotation[3]) * 360 / PI : degrees;
        assert_near(degrees, 135, 0.01);
    }
}

TEST(a_random_delay_is_drawn_for_each_play) {
    fv_effect *effect = new_emitter(
        "'delay': 1, 'random_delay': 2, 'spawn': {'rate': 0.01}, 'start': {'lifetime': 9}");
    fv_world *world = new_world();
    for (int i = 0; i < 1000; i++) {
        fv_play(world, effect, NULL);
    }
    for (int second = 1; second <= 3; second++) {
        step(world, 1);
        assert_near(alive(world), 500 * (second - 1), second == 2 ? 50 : 0);
    }
}

TEST(the_largest_forces_together_leave_every_number_finite) {
    fv_world *world = world_playing(new_effect(
        "'emitters': [{'name': 'child', 'forces': [{'type': 'quadratic_drag'}]},"
        "{'spawn': {'rate': 5}, 'events': {'death': true}, 'render': {'align': true}, 'forces': ["
        "{'type': 'turbulence', 'strength': 1e9, 'weights': [1e9, 1e9, 1e9]},"
        "{'type': 'quadratic_drag', 'rate': 1e9, 'wind': [1e9, 0, 0]},"
        "{'type': 'orbit', 'speed': 1e9}], 'start': {'size': 1e9},"
        "'sub_emitters': [{'on': 'death', 'emitter': 'child', 'inherit_velocity': 1e9}]}]"));
    for (int n = 0; n < 8; n++) {
        step(world, 0.3);
        particles all = particles_of(world);
        for (const fv_particle *p = all.at; p < all.at + all.count; p++) {
            assert_true(isfinite(length_of(p->position) + length_of(p->velocity) + p->rotation));
        }
        fv_events events = fv_world_events(world);
        for (const fv_event *e = events.items; e < events.items + events.count; e++) {
            assert_true(isfinite(length_of(e->position) + length_of(e->velocity)));
        }
    }
}

TEST(wrong_forces_are_refused_with_the_cause) {
    static const char *const cases[][2] = {
        {"'emitters': [{'forces': [{'type': 'vector_field'}]}]",
         "needs a \"zone\" of type \"box\""},
        {"'emitters': [{'forces': [{'type': 'vector_field', 'zone': {'type': 'box'}, 'samples': "
         "[2, 2, 2], 'vectors': [[0, 0, 0]]}]}]",
         "has 8 samples but 1 vectors"},
        {"'emitters': [{'field': true, 'forces': [{'type': 'drag', 'rate': {'curve': [[0, 1]], "
         "'over': 'speed'}}]}]",
         "cannot be \"over\" their speed"},
        {"'emitters': [{'forces': [{'type': 'drag', 'as': 'velocity'}]}]", "has no such field"},
        {"'emitters': [{'forces': [{'type': 'turbulence', 'octaves': 9}]}]", "must be at most 8"},
    };
    for (int i = 0; i < COUNT_OF(cases); i++) {
        fv_error error;
        assert_null(try_effect(&error, cases[i][0]));
        assert_contains(error.message, cases[i][1]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ENTRY(a_velocity_over_life_moves_particles_and_is_not_kept),
        ENTRY(a_radial_velocity_stops_at_the_centre),
        ENTRY(a_radial_force_with_an_axis_pushes_from_that_line),
        ENTRY(an_orbit_can_leave_the_velocity_alone),
        ENTRY(thrust_follows_the_velocity_and_does_nothing_at_rest),
        ENTRY(drag_tends_to_the_wind_and_can_follow_the_size),
        ENTRY(quadratic_drag_has_its_known_solutions),
        ENTRY(friction_stops_a_particle_and_holds_it_against_a_weaker_pull),
        ENTRY(a_limit_holds_the_speed_at_once_or_with_ease),
        ENTRY(a_zone_confines_a_force_and_can_fade_it),
        ENTRY(a_vector_field_blends_its_samples_and_turns_with_its_instance),
        ENTRY(follow_carries_a_trail_with_a_share_of_the_instances_motion),
        ENTRY(turbulence_has_its_strength_on_each_axis_and_no_drift),
        ENTRY(turbulence_neither_gathers_nor_scatters),
        ENTRY(turbulence_scrolls_and_stays_as_fine_after_two_weeks),
        ENTRY(spin_over_life_is_integrated_and_rotation_is_added),
        ENTRY(some_particles_turn_the_other_way),
        ENTRY(hue_turns_red_to_green_and_leaves_grey),
        ENTRY(an_aligned_particle_keeps_its_heading_at_rest_and_follows_a_tiny_velocity),
        ENTRY(a_random_delay_is_drawn_for_each_play),
        ENTRY(the_largest_forces_together_leave_every_number_finite),
        ENTRY(wrong_forces_are_refused_with_the_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
