// Playing, stopping and editing live instances.
#include "core/support.h"

static const char one_shot[] =
    "'loop': false, 'duration': 0.1, 'spawn': {'bursts': [{'count': 5}]}";

// Runs at 60 frames a second, and returns how many events there were. `last` gets the last.
static int events_in(fv_world *world, double seconds, fv_event *last) {
    int count = 0;
    for (long left = lround(seconds * 60); left > 0; left--) {
        step(world, 1.0 / 60);
        fv_events events = fv_world_events(world);
        for (int i = 0; i < events.count; i++, count++) {
            *last = events.items[i];
        }
    }
    return count;
}

static fv_instance_info state_of(const fv_world *world, fv_instance instance) {
    fv_instance_info result;
    assert_true(fv_instance_get_info(world, instance, &result));
    return result;
}

TEST(fire_and_forget_sends_one_event_and_frees_the_instance) {
    fv_world *world = new_world();
    fv_play_def def = fv_default_play_def();
    def.user_data = &def;
    fv_instance instance = fv_play(world, new_emitter("%s", one_shot), &def);
    fv_event event = {0};
    assert_int_equal(events_in(world, 3, &event), 1);
    assert_int_equal(event.type, FV_EVENT_FINISHED);
    assert_near(event.time, 1, 1e-9);
    assert_ptr_equal(event.user_data, &def);
    assert_memory_equal(&event.instance, &instance, sizeof instance);
    assert_false(fv_instance_is_valid(world, instance));
    assert_int_equal(fv_world_get_stats(world).instances, 0);
}

TEST(a_delayed_emitter_keeps_its_instance_from_finishing) {
    fv_world *world =
        world_playing(new_effect("'emitters': [{%s}, {%s, 'delay': 2}]", one_shot, one_shot));
    fv_event event = {0};
    assert_int_equal(events_in(world, 5, &event), 1);
    assert_near(event.time, 3, 1e-9);
}

TEST(a_kept_instance_can_be_played_again) {
    fv_world *world = new_world();
    fv_instance instance = play(world, new_emitter("%s", one_shot));
    fv_event event = {0};
    assert_int_equal(events_in(world, 2, &event), 1);
    assert_true(state_of(world, instance).finished);
    assert_true(fv_instance_play(world, instance));
    assert_true(state_of(world, instance).emitting);
    assert_int_equal(events_in(world, 2, &event), 1);
    assert_near(event.time, 3, 1e-9);
    assert_int_equal(born(world), 10);
}

TEST(stop_lets_the_living_carry_on_and_nothing_catches_up) {
    fv_world *world = new_world();
    fv_instance instance = play(world, new_emitter("'spawn': {'rate': 10}"));
    run(world, 0.5, 60);
    assert_true(fv_instance_stop(world, instance));
    assert_int_equal(state_of(world, instance).alive, 5);
    fv_event event = {0};
    assert_int_equal(events_in(world, 5, &event), 1);
    assert_near(event.time, 1.4, 1e-9);
    fv_instance_play(world, instance);
    run(world, 0.5, 60);
    assert_int_equal(born(world), 10);
}

TEST(stop_and_clear_removes_the_particles_at_once) {
    fv_world *world = new_world();
    fv_instance instance = play(world, new_emitter("'spawn': {'rate': 10}"));
    run(world, 0.5, 60);
    assert_true(fv_instance_stop_and_clear(world, instance));
    assert_int_equal(alive(world), 0);
    fv_event event = {0};
    assert_int_equal(events_in(world, 1, &event), 1);
    assert_int_equal(born(world), 5);
}

TEST(pause_and_time_scale_change_only_that_instances_time) {
    fv_effect *effect = new_emitter("'spawn': {'rate': 10}, 'start': {'speed': 1, 'lifetime': 9}");
    fv_world *plain = world_playing(effect);
    run(plain, 2, 60);

    fv_world *world = new_world();
    fv_instance instance = play(world, effect);
    assert_true(fv_instance_set_time_scale(world, instance, 0.25));
    run(world, 2, 60);
    assert_true(fv_instance_set_paused(world, instance, true));
    uint64_t hash = fv_world_hash(world);
    run(world, 3, 60);
    assert_int_equal(fv_world_hash(world), hash);
    fv_instance_set_paused(world, instance, false);
    fv_instance_set_time_scale(world, instance, 3);
    run(world, 0.5, 60);
    assert_same_picture(particles_of(world), particles_of(plain), 1, 1e-5);
    assert_near(state_of(world, instance).time, 2, 1e-9);
    assert_false(fv_instance_set_time_scale(world, instance, -1));
    assert_false(fv_instance_set_time_scale(world, instance, NAN));
}

TEST(emit_works_at_once_by_name_and_while_stopped) {
    fv_world *world = new_world();
    fv_play_def def = fv_default_play_def();
    def.stopped = true;
    fv_instance instance = play_with(
        world,
        new_effect("'emitters': [{'name': 'sparks', 'spawn': {'rate': 99}}, {'name': 'smoke'}]"),
        def);
    fv_event event = {0};
    assert_int_equal(events_in(world, 1, &event), 0);
    assert_true(fv_instance_emit(world, instance, "smoke", 2));
    assert_true(fv_instance_emit(world, instance, NULL, 1));
    particles all = particles_of(world);
    assert_int_equal(all.count, 4);
    assert_string_equal(all.at[0].emitter, "sparks");
    assert_near(all.at[3].age, 0, 0);
    assert_int_equal(events_in(world, 2, &event), 1);

    assert_false(fv_instance_emit(world, instance, "smok", 1));
    assert_contains(fv_world_error(world)->message, "did you mean \"smoke\"?");
    assert_false(fv_instance_emit(world, instance, NULL, -1));
}

TEST(a_stale_id_is_harmless) {
    fv_world *world = new_world();
    fv_effect *effect = new_emitter("'spawn': {'rate': 10}");
    fv_instance gone = play(world, effect);
    assert_true(fv_instance_destroy(world, gone));
    fv_instance heir = play(world, effect);
    assert_int_equal(heir.index, gone.index);
    const fv_instance ids[] = {gone, {0, 0}, {99, 1}};
    for (int i = 0; i < COUNT_OF(ids); i++) {
        assert_false(fv_instance_stop(world, ids[i]));
        assert_int_equal(fv_world_error(world)->status, FV_ERROR_NOT_FOUND);
        assert_false(fv_instance_destroy(world, ids[i]));
        assert_false(fv_instance_emit(world, ids[i], NULL, 1));
        assert_false(fv_instance_set_transform(world, ids[i], fv_transform_at(1, 0, 0)));
        assert_false(fv_instance_set_effect(world, ids[i], effect));
        assert_true(fv_bounds_is_empty(fv_instance_bounds(world, ids[i])));
    }
    assert_true(state_of(world, heir).emitting);
}

TEST(a_definition_that_was_not_initialised_is_refused) {
    fv_world *world = new_world();
    assert_false(
        fv_instance_is_valid(world, fv_play(world, new_emitter("%s", ""), &(fv_play_def){0})));
    assert_contains(fv_world_error(world)->message, "fv_default_play_def");
    assert_false(fv_instance_is_valid(world, fv_play(world, NULL, NULL)));
    fv_error error;
    assert_null(fv_world_create(&(fv_world_def){0}, &error));
    assert_contains(error.message, "fv_default_world_def");
}

TEST(an_instance_keeps_its_effect_alive) {
    fv_world *world = new_world();
    fv_effect *effect = try_effect(NULL, "'emitters': [{'spawn': {'rate': 10}}]");
    fv_play(world, effect, NULL);
    fv_effect_release(effect);
    run(world, 0.5, 60);
    assert_string_equal(particles_of(world).at[4].emitter, "emitter0");
}

TEST(a_loop_that_is_turned_off_ends_its_cycle_and_finishes_once) {
    fv_effect *effect = new_emitter("'spawn': {'rate': 10}");
    fv_world *world = world_playing(effect);
    run(world, 2.5, 60);
    assert_true(fv_effect_set_bool(effect, "emitters[0].loop", false, NULL));
    fv_event event = {0};
    assert_int_equal(events_in(world, 5, &event), 1);
    assert_int_equal(born(world), 30);
    assert_near(event.time, 3.9, 1e-9);
}

TEST(an_edit_leaves_the_living_their_start_values) {
    fv_effect *effect = new_emitter(
        "'spawn': {'rate': 9000}, 'start': {'lifetime': {'min': 1, 'max': 2}, 'size': {'min': 1, "
        "'max': 2}, "
        "'rotation': 5, 'spin': {'min': 0, 'max': 9}, 'color': {'min': '#f00', 'max': '#00f8'}}");
    fv_world *world = world_playing(effect);
    run(world, 1.2, 60);
    uint64_t hash = fv_world_hash(world);
    static const char *const starts[] = {
        "{'lifetime': 0.5, 'size': 7, 'color': {'gradient': [[0, '#fff'], [1, '#000']]}}",
        "{'size': {'value': 3, 'times': 'p'}}",
        "{'lifetime': 0.1, 'size': 7, 'color': '#0f0'}",
    };
    for (int i = 0; i < COUNT_OF(starts); i++) {
        set_json(effect, "emitters[0].start", starts[i]);
        step(world, 0);
        assert_int_equal(fv_world_hash(world), hash);
    }
    run(world, 0.5, 60);
    particles all = particles_of(world);
    assert_true(all.at[0].lifetime > 1 && all.at[0].size[0] < 2 && all.at[0].color[1] == 0);
    fv_particle newest = all.at[all.count - 1];
    assert_true(newest.lifetime == 0.1f && newest.size[0] == 7 && newest.color[1] == 1);
}

TEST(an_edit_changes_forces_and_looks_for_the_living) {
    fv_effect *effect = new_emitter("'spawn': {'rate': 0.1}, 'start': {'lifetime': 9}");
    fv_world *world = world_playing(effect);
    step(world, 1);
    set_json(effect, "emitters[0].forces[0]", "{'type': 'acceleration', 'vector': [2, 0, 0]}");
    set_json(effect, "emitters[0].emission", "4");
    step(world, 1);
    assert_near(particles_of(world).at[0].position.x, 1, 1e-6);
    assert_near(particles_of(world).at[0].emission, 4, 0);
}

TEST(live_instances_follow_emitters_and_parameters_by_name) {
    fv_effect *effect = new_effect(
        "'parameters': {'a': 1, 'b': 2}, 'emitters': [{'name': 'old', 'spawn': {'rate': 10}}, "
        "{'name': 'kept', 'spawn': {'rate': 20}}]");
    fv_world *world = new_world();
    fv_instance instance = play(world, effect);
    fv_instance_set_parameter(world, instance, "b", 7);
    run(world, 0.5, 60);
    fv_effect_assign(effect, new_effect("'parameters': {'b': 0, 'a': 5}, 'emitters': [{'name': "
                                        "'kept'}, {'name': 'new', 'spawn': {'rate': 10}}]"));
    run(world, 0.2, 60);
    particles all = particles_of(world);
    assert_int_equal(all.count, 12);
    assert_string_equal(all.at[9].emitter, "kept");
    assert_string_equal(all.at[10].emitter, "new");
    double value = 0;
    assert_true(fv_instance_get_parameter(world, instance, "a", &value) && value == 5);
    assert_true(fv_instance_get_parameter(world, instance, "b", &value) && value == 7);
}

TEST(one_instance_is_edited_through_a_clone_and_keeps_its_place_in_the_order) {
    fv_effect *first = new_emitter("'spawn': {'rate': 1}");
    fv_world *world = new_world();
    fv_instance edited = play(world, first);
    play(world, new_emitter("'spawn': {'rate': 1}, 'emission': 2"));
    step(world, 0.1);
    fv_error error;
    fv_effect *clone = own_effect(fv_effect_clone(first, &error), &error);
    set_json(clone, "emitters[0].emission", "9");
    assert_true(fv_instance_set_effect(world, edited, clone));
    play(world, first);
    step(world, 0.1);
    particles all = particles_of(world);
    assert_true(all.at[0].emission == 9 && all.at[1].emission == 2 && all.at[2].emission == 1);
}

TEST(an_instance_that_starts_stopped_waits_to_be_played_or_stopped) {
    fv_world *world = new_world();
    fv_play_def def = fv_default_play_def();
    def.stopped = true;
    fv_instance played = fv_play(world, new_emitter("%s", one_shot), &def);
    fv_instance unused = fv_play(world, new_emitter("%s", one_shot), &def);
    run(world, 1, 60);
    assert_true(fv_instance_play(world, played) && fv_instance_stop(world, unused));
    run(world, 2, 60);
    assert_int_equal(born(world), 5);
    assert_int_equal(fv_world_get_stats(world).instances, 0);
}

TEST(playing_again_starts_the_cycle_and_does_not_prewarm_on_top_of_the_living) {
    fv_world *world = new_world();
    fv_instance instance =
        play(world, new_effect("'emitters': [{'name': 'cycle', 'start': {'size': {'curve': [[0, "
                               "1], [1, 9]]}}}, {'prewarm': 5, 'spawn': {'rate': 20}}]"));
    step(world, 0.5);
    fv_instance_play(world, instance);
    fv_instance_emit(world, instance, "cycle", 1);
    step(world, 0);
    assert_int_equal(alive(world), 20);
    assert_near(particles_of(world).at[0].size[0], 1, 0);
}

TEST(an_edit_of_the_delay_reaches_an_instance_that_waits) {
    fv_effect *effect = new_emitter("'delay': 100, 'spawn': {'rate': 10}");
    fv_world *world = world_playing(effect);
    step(world, 1);
    set_json(effect, "emitters[0].delay", "1.5");
    step(world, 1);
    assert_int_equal(born(world), 5);
}

TEST(instances_keep_the_order_of_playing_through_random_changes) {
    enum {
        EFFECTS = 40,
        PLACES = 100
    };
    fv_effect *effects[EFFECTS];
    fv_instance instances[PLACES] = {{0}};
    for (int i = 0; i < EFFECTS; i++) {
        effects[i] = new_emitter("'emission': %d", i);
    }
    dice d = {9};
    fv_world *world = new_world();
    for (int round = 0; round < 3000; round++) {
        fv_instance *instance = &instances[roll_below(&d, PLACES)];
        fv_effect *effect = effects[roll_below(&d, EFFECTS)];
        if (!fv_instance_is_valid(world, *instance)) {
            *instance = play(world, effect);
            fv_instance_set_transform(world, *instance, fv_transform_at(round, 0, 0));
            fv_instance_emit(world, *instance, NULL, 1);
        } else {
            assert_true(round % 2 ? fv_instance_destroy(world, *instance)
                                  : fv_instance_set_effect(world, *instance, effect));
        }
    }
    particles all = particles_of(world);
    assert_int_equal(all.count, fv_world_get_stats(world).instances);
    for (int i = 1; i < all.count; i++) {
        assert_true(all.at[i - 1].position.x < all.at[i].position.x);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ENTRY(fire_and_forget_sends_one_event_and_frees_the_instance),
        ENTRY(a_delayed_emitter_keeps_its_instance_from_finishing),
        ENTRY(a_kept_instance_can_be_played_again),
        ENTRY(stop_lets_the_living_carry_on_and_nothing_catches_up),
        ENTRY(stop_and_clear_removes_the_particles_at_once),
        ENTRY(pause_and_time_scale_change_only_that_instances_time),
        ENTRY(emit_works_at_once_by_name_and_while_stopped),
        ENTRY(a_stale_id_is_harmless),
        ENTRY(a_definition_that_was_not_initialised_is_refused),
        ENTRY(an_instance_keeps_its_effect_alive),
        ENTRY(a_loop_that_is_turned_off_ends_its_cycle_and_finishes_once),
        ENTRY(an_edit_leaves_the_living_their_start_values),
        ENTRY(an_edit_changes_forces_and_looks_for_the_living),
        ENTRY(live_instances_follow_emitters_and_parameters_by_name),
        ENTRY(one_instance_is_edited_through_a_clone_and_keeps_its_place_in_the_order),
        ENTRY(an_instance_that_starts_stopped_waits_to_be_played_or_stopped),
        ENTRY(playing_again_starts_the_cycle_and_does_not_prewarm_on_top_of_the_living),
        ENTRY(an_edit_of_the_delay_reaches_an_instance_that_waits),
        ENTRY(instances_keep_the_order_of_playing_through_random_changes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
