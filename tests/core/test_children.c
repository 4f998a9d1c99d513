// Sub emitters, events, lights, and the game's own births and changes.
#include "core/support.h"

static particles particles_named(const fv_world *world, const char *emitter) {
    particles all = particles_of(world);
    int count = 0;
    for (int i = 0; i < all.count; i++) {
        if (strcmp(all.at[i].emitter, emitter) == 0) {
            all.at[count++] = all.at[i];
        }
    }
    return (particles){all.at, count};
}

#define ONE_ROCKET "'loop': false, 'spawn': {'bursts': [{'count': 1}]}"

// The child comes first in the file, so the order of stepping cannot be the file's.
static fv_effect *new_family(const char *parent, const char *link, const char *child) {
    return new_effect("'emitters': [{'name': 'child', %s}, {'name': 'parent', %s, "
                      "'sub_emitters': [{'emitter': 'child', %s}]}]",
                      child, parent, link);
}

TEST(a_child_is_born_at_the_contact_point_for_every_pair_of_spaces) {
    static const char *const spaces[] = {"local", "world", "root"};
    for (int n = 0; n < 9; n++) {
        fv_world *world = new_world();
        fv_effect *effect = new_effect(
            "'emitters': [{'name': 'child', 'space': '%s', 'start': {'speed': 1}},"
            "{'name': 'parent', 'space': '%s', " ONE_ROCKET
            ", 'start': {'speed': 4, 'direction': [1, 0, 0]},"
            "'collision': {'planes': [{'point': [1, 0, 0], 'normal': [-1, 0, 0]}]},"
            "'sub_emitters': [{'on': 'collision', 'emitter': 'child', 'aim': 'normal'}]}]",
            spaces[n / 3], spaces[n % 3]);
        fv_play_def def = fv_default_play_def();
        def.parent = fv_node_create(world, fv_world_root(world),
                                    pose(vec(0, 5, 0), vec(0, 90, 0), vec(2, 2, 2)));
        def.transform = fv_transform_at(10, 0, 0);
        play_with(world, effect, def);
        run(world, 0.5, 10);
        particles children = particles_named(world, "child");
        assert_int_equal(children.count, 1);
        assert_near(children.at[0].age, 0.25, 1e-5);
        assert_near_vector(children.at[0].position, vec(0, 5, -21.5), 1e-4);
        assert_near_vector(children.at[0].velocity, vec(0, 0, 2), 1e-4);
    }
}

TEST(a_child_inherits_colour_size_rotation_and_velocity) {
    fv_world *world = world_playing(
        new_family(ONE_ROCKET ", 'start': {'speed': 6, 'size': 4, 'spin': 30, 'lifetime': 0.5}, "
                              "'size': {'curve': [[0, 1], [1, 0.5]]},"
                              "'color': {'gradient': [[0, '#000'], [1, [1, 0.5, 0, 0]]]}",
                   "'on': 'death', 'count': 3, 'inherit_color': true, 'inherit_size': true, "
                   "'inherit_rotation': true, 'inherit_velocity': 0.5",
                   "'start': {'size': 0.25, 'rotation': 1, 'color': [0.5, 0.5, 0.5]}"));
    step(world, 0.75);
    particles children = particles_of(world);
    assert_int_equal(children.count, 3);
    const fv_particle *child = &children.at[2];
    assert_near_vector(child->position, vec(0, 3.75, 0), 1e-4);
    assert_near_vector(vec(child->color[0], child->color[1], child->color[2]), vec(0.5, 0.25, 0),
                       1e-5);
    assert_near(child->alpha, 1, 0);
    assert_near(child->size[0], 0.5, 1e-5);
    assert_near(child->rotation, 16, 1e-4);
    assert_true(fv_world_bounds(world).max.x > 0.35);
}

TEST(a_path_leaves_children_evenly_in_time_or_distance) {
    static const char *const links[] = {"'on': 'path', 'rate': 60",
                                        "'on': 'path', 'per_distance': 6"};
    static const double rates[] = {1, 60, 144};
    for (int n = 0; n < 6; n++) {
        fv_world *world =
            world_playing(new_family(ONE_ROCKET ", 'start': {'speed': 10, 'lifetime': 0.505}",
                                     links[n / 3], "'start': {'lifetime': 9}"));
        run(world, 1, rates[n % 3]);
        particles children = particles_of(world);
        assert_int_equal(children.count, 31);
        for (int i = 0; i < children.count; i++) {
            assert_near(children.at[i].position.y, i / 6.0, 1e-4);
            assert_near(children.at[i].age, 1 - i / 60.0, 1e-5);
        }
    }
}

TEST(a_path_in_a_moving_frame_is_spread_along_that_motion) {
    fv_world *world = new_world();
    fv_instance instance =
        play(world, new_family(ONE_ROCKET, "'on': 'path', 'rate': 8, 'inherit_velocity': 1",
                               "'space': 'root'"));
    step(world, 0);
    fv_instance_set_transform(world, instance, fv_transform_at(4, 0, 0));
    step(world, 0.5);
    particles children = particles_named(world, "child");
    assert_int_equal(children.count, 4);
    for (int i = 0; i < children.count; i++) {
        assert_near_vector(children.at[i].velocity, vec(8, 0, 0), 1e-5);
        assert_near_vector(children.at[i].position, vec(4, 0, 0), 1e-5);
    }
}

static fv_effect *new_fireworks(double prewarm) {
    return new_effect(
        "'emitters': [{'name': 'crackle', 'start': {'lifetime': 0.6, 'speed': {'min': 0, 'max': "
        "1}}},"
        "{'name': 'rocket', 'prewarm': %g, 'spawn': {'rate': 7}, 'shape': {'type': 'cone'},"
        " 'start': {'speed': 5, 'lifetime': {'min': 0.2, 'max': 0.5}}, 'sub_emitters': ["
        " {'on': 'death', 'emitter': 'star', 'count': {'min': 2, 'max': 6}, 'probability': 0.8, "
        "'aim': 'velocity'},"
        " {'on': 'birth', 'emitter': 'crackle', 'count': 0.5}]},"
        "{'name': 'star', 'shape': {'type': 'hemisphere'}, 'start': {'speed': 2, 'lifetime': "
        "{'min': 0.2, 'max': 0.4}},"
        " 'sub_emitters': [{'on': 'death', 'emitter': 'crackle', 'count': 2}]}]",
        prewarm);
}

TEST(three_generations_are_the_same_at_any_frame_rate_and_in_a_prewarm) {
    fv_world *reference = world_playing(new_fireworks(0));
    run(reference, 1.2, 60);
    assert_true(particles_named(reference, "crackle").count > 10);
    const double rates[] = {1 / 1.2, 10, 240};
    for (int i = 0; i < COUNT_OF(rates); i++) {
        fv_world *world = world_playing(new_fireworks(0));
        run(world, 1.2, rates[i]);
        assert_same_picture(particles_of(world), particles_of(reference), 1, 1e-4);
    }
    fv_world *warm = world_playing(new_fireworks(1.2));
    step(warm, 0);
    assert_same_picture(particles_of(warm), particles_of(reference), 1, 1e-4);
}

TEST(an_instance_finishes_when_its_last_child_dies) {
    fv_world *world = new_world();
    fv_play(world, new_family(ONE_ROCKET, "'on': 'death'", "'loop': true"), NULL);
    run(world, 1.9, 10);
    assert_int_equal(fv_world_get_stats(world).instances, 1);
    run(world, 0.2, 10);
    assert_int_equal(fv_world_get_stats(world).instances, 0);
}

TEST(an_emit_sets_off_its_children_at_once) {
    fv_world *world = new_world();
    fv_instance_emit(
        world,
        play(world, new_family("'loop': false", "'on': 'birth', 'count': 5", "'max_particles': 8")),
        NULL, 2);
    assert_int_equal(particles_named(world, "child").count, 8);
    assert_int_equal(fv_world_get_stats(world).dropped, 2);
}

TEST(a_chain_of_bursts_stops_at_the_worlds_limit) {
    fv_world_def def = fv_default_world_def();
    def.max_particles = 50000;
    fv_world *world = new_world_with(&def);
    play(world, new_effect("'emitters': [{'name': 'c'}, {'name': 'b', 'sub_emitters': [{'on': "
                           "'birth', 'emitter': 'c', 'count': 1e6}]},"
                           "{'name': 'a', 'spawn': {'rate': 1000}, 'sub_emitters': [{'on': "
                           "'birth', 'emitter': 'b', 'count': 1e6}]}]"));
    step(world, 0.5);
    assert_int_equal(alive(world), 50000);
    assert_true(fv_world_get_stats(world).dropped > 1e10);
}

TEST(wrong_sub_emitters_are_refused_with_the_cause) {
    static const char *const cases[][2] = {
        {"'emitters': [{'name': 'a', 'sub_emitters': [{'on': 'death', 'emitter': 'a'}]}]",
         "emitters[0].sub_emitters[0].emitter: \"a\" would give birth to itself"},
        {"'emitters': [{'name': 'a', 'sub_emitters': [{'on': 'death', 'emitter': 'b'}]}, {'name': "
         "'b', 'sub_emitters': [{'on': 'birth', 'emitter': 'a'}]}]",
         "would give birth to itself"},
        {"'emitters': [{'name': 'sparks'}, {'sub_emitters': [{'on': 'death', 'emitter': "
         "'spark'}]}]",
         "did you mean \"sparks\"?"},
        {"'emitters': [{'name': 'a'}, {'sub_emitters': [{'on': 'path', 'emitter': 'a'}]}]",
         "needs a \"rate\" or a \"per_distance\""},
        {"'emitters': [{'name': 'a'}, {'sub_emitters': [{'on': 'death', 'emitter': 'a', 'rate': "
         "1}]}]",
         "on \"death\" has no such field"},
    };
    for (int i = 0; i < COUNT_OF(cases); i++) {
        fv_error error;
        assert_null(try_effect(&error, cases[i][0]));
        assert_contains(error.message, cases[i][1]);
    }
}

TEST(events_have_their_own_times_and_places_and_a_fixed_order) {
    fv_effect *effect = new_emitter("'loop': false, 'prewarm': 0.3, 'spawn': {'rate': 4}, 'start': "
                                    "{'speed': 2, 'lifetime': 0.4},"
                                    "'events': {'birth': true, 'death': true}");
    fv_world *world = new_world();
    fv_instance slow = play(world, effect);
    fv_instance_set_time_scale(world, slow, 0.5);
    fv_instance_set_transform(world, slow, fv_transform_at(3, 0, 0));
    step(world, 1);
    fv_events events = fv_world_events(world);
    const fv_event_type types[] = {FV_EVENT_DEATH, FV_EVENT_BIRTH, FV_EVENT_DEATH, FV_EVENT_BIRTH};
    const double times[] = {0.2, 0.4, 0.7, 0.9};
    const uint32_t ids[] = {0, 2, 1, 3};
    assert_int_equal(events.count, 4);
    for (int i = 0; i < events.count; i++) {
        assert_int_equal(events.items[i].type, types[i]);
        assert_int_equal(events.items[i].particle, ids[i]);
        assert_near(events.items[i].time, times[i], 1e-5);
        assert_near_vector(events.items[i].position,
                           vec(3, types[i] == FV_EVENT_DEATH ? 0.8 : 0, 0), 1e-5);
        assert_near_vector(events.items[i].velocity, vec(0, 2, 0), 1e-6);
    }
}

TEST(every_birth_and_death_is_told_once_and_in_order) {
    fv_effect *effect =
        new_effect("'emitters': [{'loop': false, 'spawn': {'rate': 900}, 'start': {'lifetime': "
                   "{'min': 0, 'max': 0.3}},"
                   "'events': {'birth': true, 'death': true}}, {'events': {'death': true}, 'loop': "
                   "false, 'spawn': {'bursts': [{'count': 200}]}}]");
    fv_world *world = new_world();
    fv_instance_emit(world, fv_play(world, effect, NULL), "emitter0", 5);
    fv_play(world, effect, NULL);
    dice d = {6};
    int counts[FV_EVENT_COLLISION] = {0};
    while (fv_world_get_stats(world).instances > 0) {
        step(world, roll(&d, 0, 0.4));
        fv_events events = fv_world_events(world);
        for (const fv_event *e = events.items; e < events.items + events.count; e++) {
            counts[e->type]++;
            assert_true(e == events.items || e[-1].time < e->time || e->type == FV_EVENT_FINISHED ||
                        (e[-1].time == e->time && e[-1].instance.index <= e->instance.index));
        }
    }
    assert_int_equal(counts[FV_EVENT_BIRTH], 1805);
    assert_int_equal(counts[FV_EVENT_DEATH], 2205);
    assert_int_equal(counts[FV_EVENT_FINISHED], 2);
}

TEST(the_game_gives_births_their_places_and_looks_in_any_space) {
    fv_world *world = new_world();
    fv_instance instance =
        play(world, new_emitter("'name': 'e', 'start': {'speed': 1, 'size': 0.5, 'color': [1, 0.5, "
                                "1]}, 'render': {'type': 'free'}"));
    fv_instance_set_transform(world, instance, pose(vec(5, 5, 5), vec(0, 0, 0), vec(2, 2, 2)));
    fv_instance_emit(world, instance, NULL, 1);
    fv_emit_def def = {.count = 2,
                       .positions = (fv_vec3[]){{1, 2, 3}, {-4, 0, 0}},
                       .directions = (fv_vec3[]){{0, 0, 0}, {0, -9, 0}},
                       .velocities = (fv_vec3[]){{7, 0, 0}, {0, 0, 0}},
                       .colors = (fv_rgba[]){{0, 1, 0, 0.5}, {1, 1, 1, 1}},
                       .sizes = (float[]){3, 1}};
    fv_id_range ids;
    assert_true(fv_instance_emit_at(world, instance, "e", &def, &ids));
    assert_true(ids.first == 1 && ids.count == 2);
    const fv_particle *p = particles_of(world).at;
    assert_near(p[0].color[0], 1, 0);
    assert_near_vector(p[1].position, vec(1, 2, 3), 1e-6);
    assert_near_vector(p[1].velocity, vec(7, 2, 0), 1e-6);
    assert_near_vector(vec(p[1].color[0], p[1].color[1], p[1].alpha), vec(0, 0.5, 0.5), 0);
    assert_near(p[1].size[0], 3, 0);
    assert_near_vector(p[2].velocity, vec(0, -2, 0), 1e-6);
    assert_near(quaternion_gap(p[2].orientation, (float[]){0, 0, 1, 0}), 0, 1e-6);

    def.velocities = (fv_vec3[]){{0, 0, 0}, {0, NAN, 0}};
    assert_false(fv_instance_emit_at(world, instance, "e", &def, NULL));
    assert_contains(fv_world_error(world)->message, "velocities[1] is NaN");
    assert_int_equal(alive(world), 3);
}

TEST(births_a_world_apart_in_one_emit_each_keep_their_precision) {
    fv_world *world = new_world();
    fv_instance instance = play(world, new_emitter("'name': 'e', 'start': {'speed': 0.1}"));
    fv_vec3 places[] = {{0, 0, 0}, {0, 1e6 + 0.001, 0}, {0, 0.002, 0}};
    fv_emit_def def = {.count = COUNT_OF(places), .positions = places};
    assert_true(fv_instance_emit_at(world, instance, "e", &def, NULL));
    run(world, 0.5, 60);
    for (int i = 0; i < COUNT_OF(places); i++) {
        assert_near(particles_of(world).at[i].position.y, places[i].y + 0.05, 1e-6);
    }
}

static void meddle(void *user, const fv_particle_span *span) {
    *(int *)user += span->count;
    for (int i = 0; i < span->count; i++) {
        span->lifetimes[i] = span->ids[i] % 2 ? 0 : span->ages[i] + 5;
        span->positions[0][i] = (float)(span->ids[i] - span->origin.x);
        span->positions[1][i] = NAN;
        span->velocities[2][i] = 3;
    }
}

TEST(the_game_changes_the_living_in_the_roots_axes) {
    fv_world *world = new_world();
    fv_instance instance = play(world, new_emitter("'name': 'e'"));
    fv_instance_set_transform(world, instance, pose(vec(7, 8, 0), vec(10, 20, 30), vec(1, 2, 3)));
    fv_instance_emit(world, instance, NULL, 300);
    step(world, 0.5);
    int seen = 0;
    assert_true(fv_instance_edit_particles(world, instance, "e", meddle, &seen));
    assert_int_equal(seen, 300);
    assert_true(fv_world_bounds(world).max.x > 299);
    step(world, 2);
    particles all = particles_of(world);
    assert_int_equal(all.count, 150);
    for (int i = 0; i < all.count; i++) {
        assert_near_vector(all.at[i].position, vec(2 * i, 8, 6), 1e-3);
        assert_near(all.at[i].lifetime, 5.5, 1e-6);
    }
}

TEST(a_light_has_its_particles_colour_and_brightness) {
    fv_world *world = new_world();
    fv_instance instance = play(
        world,
        new_emitter(
            "'color': [1, 0.5, 0], 'alpha': 0.5, 'emission': 4, 'start': {'speed': 2, 'size': 3}, "
            "'render': {'type': 'none'},"
            "'light': {'intensity': 3, 'by_size': true, 'range': {'curve': [[0, 4], [1, 0]]}}"));
    fv_instance_emit(world, instance, NULL, 1);
    step(world, 0.5);
    fv_particle_light light;
    assert_int_equal(fv_world_get_lights(world, NULL, &light, 1), 1);
    assert_near_vector(light.position, vec(0, 1, 0), 1e-6);
    assert_near_vector(vec(light.color[1], light.intensity, light.range), vec(0.5, 6, 6), 1e-5);

    // It counts while it is out of view and its light is not.
    fv_camera camera = fv_default_camera();
    fv_camera_orthographic(&camera, 2, 1, -1, 1);
    for (int x = 6; x <= 8; x += 2) {
        fv_instance_set_transform(world, instance, fv_transform_at(x, 0, 0));
        assert_int_equal(fv_world_get_lights(world, &camera, NULL, 0), x == 6);
    }
}

TEST(lights_keep_to_their_share_and_the_strongest_are_listed) {
    fv_world *world = new_world();
    fv_instance_emit(
        world,
        play(world,
             new_emitter("'light': {'share': 0.25, 'most': 9999, 'range': {'min': 0, 'max': 1}}")),
        NULL, 4000);
    static fv_particle_light lights[2000];
    int count = fv_world_get_lights(world, NULL, lights, 2000);
    assert_near(count, 1000, 100);
    fv_particle_light best[10];
    assert_int_equal(fv_world_get_lights(world, NULL, best, 10), count);
    for (int n = 0; n < 10; n++) {
        int stronger = 0;
        for (int i = 0; i < count; i++) {
            stronger += lights[i].range > best[n].range;
        }
        assert_true(stronger < 10);
    }
    fv_instance_emit(world, play(world, new_emitter("'light': {'most': 3}")), NULL, 50);
    assert_int_equal(fv_world_get_lights(world, NULL, NULL, 0), count + 3);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ENTRY(a_child_is_born_at_the_contact_point_for_every_pair_of_spaces),
        ENTRY(a_child_inherits_colour_size_rotation_and_velocity),
        ENTRY(a_path_leaves_children_evenly_in_time_or_distance),
        ENTRY(a_path_in_a_moving_frame_is_spread_along_that_motion),
        ENTRY(three_generations_are_the_same_at_any_frame_rate_and_in_a_prewarm),
        ENTRY(an_instance_finishes_when_its_last_child_dies),
        ENTRY(an_emit_sets_off_its_children_at_once),
        ENTRY(a_chain_of_bursts_stops_at_the_worlds_limit),
        ENTRY(wrong_sub_emitters_are_refused_with_the_cause),
        ENTRY(events_have_their_own_times_and_places_and_a_fixed_order),
        ENTRY(every_birth_and_death_is_told_once_and_in_order),
        ENTRY(the_game_gives_births_their_places_and_looks_in_any_space),
        ENTRY(births_a_world_apart_in_one_emit_each_keep_their_precision),
        ENTRY(the_game_changes_the_living_in_the_roots_axes),
        ENTRY(a_light_has_its_particles_colour_and_brightness),
        ENTRY(lights_keep_to_their_share_and_the_strongest_are_listed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
