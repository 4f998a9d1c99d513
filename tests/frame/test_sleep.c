// Instances that steps pass over: those out of view, and those with nothing to do.
#include "frame/game.h"

#define FOUNTAIN                                                                                   \
    "'spawn': {'rate': {'min': 40, 'max': 40, 'times': 'p'}}, 'events': {'death': true},"          \
    "'start': {'speed': 10, 'spread': 5, 'size': 0.1}"

static fv_effect *new_fountain(const char *budget) {
    return new_effect("'parameters': {'p': 1}, 'budget': {%s}, 'emitters': [{" FOUNTAIN "}]",
                      budget);
}

static void look_at_it(fv_world *world) {
    look(world, vec(0, 0, 30), vec(0, 0, 0));
}

static void look_away(fv_world *world) {
    look(world, vec(0, 0, 30), vec(0, 0, 31));
}

static fv_instance_info state_of(const fv_world *world, fv_instance instance) {
    fv_instance_info state;
    assert_true(fv_instance_get_info(world, instance, &state));
    return state;
}

static int drawn(const fv_world *world) {
    fv_draw_list *list = new_list();
    assert_true(fv_world_draw(world, NULL, list));
    return list->particle_count;
}

TEST(each_choice_comes_back_as_it_should) {
    static const struct {
        const char *budget;
        bool sleeps;
        double time;
    } cases[] = {{"'radius': 11", false, 4},
                 {"'radius': 11, 'out_of_view': 'pause'", true, 1.5},
                 {"'radius': 11, 'out_of_view': 'catch_up'", true, 4}};
    for (int i = 0; i < COUNT_OF(cases); i++) {
        fv_world *world = new_world();
        fv_instance instance = play(world, new_fountain(cases[i].budget));
        run(world, 1.4, 10);
        look_away(world);
        run(world, 2.5, 10);
        assert_int_equal(state_of(world, instance).asleep, cases[i].sleeps);
        assert_near(state_of(world, instance).time, cases[i].time - 0.1, 1e-9);
        assert_int_equal(drawn(world), cases[i].sleeps ? 0 : 39);
        look_at_it(world);
        step(world, 0.1);
        assert_int_equal(count_events(world, FV_EVENT_DEATH), 4);
        assert_int_equal(drawn(world), 39);

        fv_world *watched = world_playing(new_fountain(""));
        run(watched, cases[i].time, 10);
        assert_same_picture(particles_of(world), particles_of(watched), 1, 1e-4);
    }
}

TEST(with_no_radius_it_is_watched_first_and_wakes_for_its_particles) {
    fv_world *world = new_world();
    fv_budget budget = fv_default_budget();
    budget.out_of_view = FV_OUT_OF_VIEW_CATCH_UP;
    assert_true(fv_world_set_budget(world, &budget));
    fv_effect *effect = new_fountain("");
    set_json(effect, "emitters[0].events.death", "false");
    fv_instance instance = play(world, effect);
    look_away(world);
    run(world, 1.5, 20);
    assert_false(state_of(world, instance).asleep);
    run(world, 1, 20);
    assert_true(state_of(world, instance).asleep);

    // Only the top of the jet is in this view.
    look(world, vec(0, 9, 2), vec(0, 9, 0));
    step(world, 0.05);
    assert_false(state_of(world, instance).asleep);

    // Setting a parameter may change how far it reaches, but not if the value is the same.
    look_away(world);
    step(world, 0.05);
    for (int value = 1; value <= 2; value++) {
        assert_true(fv_instance_set_parameter(world, instance, "p", value));
        step(world, 0.05);
        assert_int_equal(state_of(world, instance).asleep, value == 1);
    }
}

TEST(the_worlds_choice_silences_no_events) {
    fv_world *world = world_playing(new_fountain("'radius': 11"));
    fv_budget budget = fv_default_budget();
    budget.out_of_view = FV_OUT_OF_VIEW_CATCH_UP;
    assert_true(fv_world_set_budget(world, &budget));
    look_away(world);
    run(world, 3, 10);
    assert_int_equal(count_events(world, FV_EVENT_DEATH), 4);
}

TEST(its_light_in_view_keeps_it_awake) {
    for (int range = 5; range <= 50; range += 45) {
        fv_world *world =
            world_playing(new_effect("'budget': {'radius': 1, 'out_of_view': 'pause'},"
                                     "'emitters': [{'spawn': {'rate': 9}, 'light': {'range': %d}}]",
                                     range));
        look_away(world);
        run(world, 0.5, 10);
        assert_int_equal(fv_world_get_cost(world).asleep, range == 5);
    }
}

TEST(a_cap_holds_after_an_hour_asleep) {
    static const struct {
        int cap, alive;
        double dropped, slack;
    } cases[] = {{1000, 100, 0, 0}, {25, 25, 270000, 25}};
    for (int i = 0; i < COUNT_OF(cases); i++) {
        fv_world *world =
            world_playing(new_effect("'budget': {'radius': 1, 'out_of_view': 'catch_up'},"
                                     "'emitters': [{'max_particles': %d, 'spawn': {'rate': 100}}]",
                                     cases[i].cap));
        look_away(world);
        step(world, 3600);
        look_at_it(world);
        step(world, 0.005);
        assert_int_equal(alive(world), cases[i].alive);
        // How the births that nobody saw divide is reckoned, to within one filling of the cap.
        assert_near((double)fv_world_get_stats(world).dropped, cases[i].dropped, cases[i].slack);
        assert_int_equal(born(world) + fv_world_get_stats(world).dropped, 360001);
    }
}

TEST(sleepers_give_up_their_room_once_their_particles_would_be_dead) {
    fv_world *world = new_world();
    fv_instance sleeper = play(
        world, new_effect("'parameters': {'p': 1}, 'budget': {'radius': 1, 'out_of_view':"
                          "'catch_up'}, 'emitters': [{'spawn': {'rate': 90}}, {'spawn':"
                          "{'rate': 10}, 'start': {'lifetime': {'value': 4, 'times': 'p'}}}]"));
    run(world, 1, 10);
    assert_int_equal(alive(world), 89 + 10);
    assert_true(fv_instance_set_parameter(world, sleeper, "p", 0.1)); // Not for the living.
    look_away(world);
    run(world, 2, 10);
    assert_int_equal(alive(world), 10);
    run(world, 4, 10);
    assert_int_equal(alive(world), 0);
    look_at_it(world);
    step(world, 0.1);
    assert_int_equal(alive(world), 89 + 3); // The oldest of each has just died.
}

TEST(a_trail_in_view_keeps_it_awake) {
    fv_world *world = new_world();
    fv_instance instance =
        play(world, new_effect("'budget': {'radius': 1, 'out_of_view': 'pause'},"
                               "'emitters': [{'space': 'world', 'spawn': {'rate': 20}}]"));
    look_at_it(world);
    run(world, 1, 10);
    assert_true(fv_instance_teleport(world, instance, fv_transform_at(500, 0, 0)));
    run(world, 0.5, 10);
    assert_false(state_of(world, instance).asleep);
    run(world, 2, 10);
    assert_true(state_of(world, instance).asleep);
    assert_true(fv_world_set_viewers(world, NULL, 0));
    step(world, 0);
    assert_int_equal(drawn(world), 19);
}

TEST(what_ends_or_acts_on_others_never_sleeps) {
    const char *budget = "'budget': {'radius': 1, 'out_of_view': 'pause'}";
    fv_world *world = new_world();
    look_away(world);
    fv_play(world, new_effect("%s, 'emitters': [{'loop': false, 'spawn': {'rate': 9}}]", budget),
            NULL);
    play(world, new_effect("%s, 'emitters': [{'field': true}]", budget));
    fv_instance stopped =
        fv_play(world, new_effect("%s, 'emitters': [{'spawn': {'rate': 9}}]", budget), NULL);
    step(world, 0.1);
    assert_int_equal(fv_world_get_cost(world).asleep, 1);
    assert_true(fv_instance_stop(world, stopped));
    run(world, 2.1, 10);
    assert_int_equal(fv_world_get_stats(world).instances, 1);
}

TEST(what_is_emitted_into_a_sleeper_lives_and_dies) {
    fv_world *world = new_world();
    fv_effect *effect = new_fountain("'radius': 11, 'out_of_view': 'catch_up'");
    fv_instance instance = play(world, effect);
    look_away(world);
    run(world, 3, 10);
    assert_int_equal(born(world), 0);
    fv_id_range ids;
    assert_true(fv_instance_emit_with_data(world, instance, "emitter0", 500, NULL, 0, &ids));
    assert_true(ids.first == 120 && ids.count == 500);
    run(world, 1.5, 10);
    assert_true(state_of(world, instance).asleep);
    assert_int_equal(alive(world), 39);
}

TEST(far_away_it_fades_and_only_then_sleeps) {
    fv_world *world = new_world();
    fv_instance instance =
        play(world,
             new_effect("'budget': {'cull_distance': 50}, 'emitters': [{'spawn': {'rate': 40}}]"));
    run(world, 1, 10);
    look(world, vec(0, 0, 60), vec(0, 0, 0));
    run(world, 0.5, 10);
    assert_int_equal(drawn(world), 19);
    run(world, 2, 10);
    assert_true(state_of(world, instance).asleep);
    look_at_it(world);
    step(world, 0.1);
    assert_near(drawn(world), 40, 1);
    assert_near(state_of(world, instance).time, 3.6, 1e-9);
}

TEST(finished_paused_and_empty_instances_are_passed_over) {
    fv_world *world = new_world();
    fv_instance finished = play(world, new_emitter("'loop': false, 'duration': 0.1"));
    fv_instance paused = play(world, new_fountain(""));
    fv_instance dry = play(world, new_fountain(""));
    play(world, new_emitter("'duration': 9, 'spawn': {'bursts': [{'time': 2, 'count': 7}]}"));
    play(world, new_emitter("'delay': 2, 'spawn': {'rate': 10}"));
    assert_true(fv_instance_set_parameter(world, dry, "p", 0));
    run(world, 0.5, 10);
    assert_true(fv_instance_set_paused(world, paused, true));
    step(world, 0.1);
    assert_true(fv_instance_set_transform(world, finished, fv_transform_at(1, 0, 0)));
    assert_int_equal(fv_world_get_cost(world).idle, 5);
    run(world, 1.4, 10);
    assert_int_equal(drawn(world), 20);
    assert_near(state_of(world, finished).time, 2, 1e-9);
    step(world, 0.1);
    assert_int_equal(drawn(world), 20 + 7 + 1);
}

TEST(passing_over_changes_nothing_in_random_games) {
    int idle = 0;
    for (uint64_t seed = 0; seed < 12; seed++) {
        assets all = make_assets(seed);
        game games[2] = {{.assets = &all, .dice = {seed}},
                         {.assets = &all, .is_restless = true, .dice = {seed}}};
        fv_world *worlds[2] = {new_world(), new_world()};
        for (int frame = 1; frame <= 100; frame++) {
            play_frame(&games[0], worlds[0]);
            play_frame(&games[1], worlds[1]);
            idle += fv_world_get_cost(worlds[0]).idle;
            assert_int_equal(born(worlds[0]), born(worlds[1]));
            if (frame % 20 == 0) {
                assert_int_equal(drawn(worlds[0]), drawn(worlds[1]));
                assert_same_picture(particles_of(worlds[0]), particles_of(worlds[1]), 1, 1e-3);
            }
        }
        free_assets(&all);
        clean_up(NULL);
    }
    assert_true(idle > 200);
}

// A crowd, large enough for workers, that the viewer turns round in. Halfway it is saved, and it
// ends by going back to that and playing the second half again.
static uint64_t hash_crowd(fv_tasks tasks, bool goes_back) {
    fv_world_def def = fv_default_world_def();
    def.tasks = tasks;
    fv_world *world = new_world_with(&def);
    fv_budget budget = fv_default_budget();
    budget.particles = 1500;
    budget.thin_distance = 30;
    assert_true(fv_world_set_budget(world, &budget));
    fv_effect *effects[] = {
        new_effect(
            "'budget': {'radius': 2, 'out_of_view': 'catch_up'}, 'emitters': [{'spawn': {'rate':"
            "30}, 'sub_emitters': [{'on': 'birth', 'emitter': 'b'}]}, {'name': 'b'}]"),
        new_emitter("'max_particles': 3, 'spawn': {'bursts': [{'time': 0.5, 'count': 9}]}")};
    for (int i = 0; i < 800; i++) {
        fv_instance_teleport(world, fv_play(world, effects[i % 2], NULL),
                             fv_transform_at(i * cos(i) / 8, 0, i * sin(i) / 8));
    }
    fv_snapshot *snapshot = fv_snapshot_create(NULL);
    for (int turn = 0; turn < (goes_back ? 18 : 12); turn++) {
        int frame = turn < 12 ? turn : turn - 6;
        assert_true(turn != 6 || fv_world_save(world, snapshot));
        assert_true(turn != 12 || fv_world_restore(world, snapshot));
        look(world, vec(0, 0, 0), vec(cos(0.3 * frame), 0, sin(0.3 * frame)));
        step(world, 0.1);
    }
    fv_snapshot_destroy(snapshot);
    fv_cost cost = fv_world_get_cost(world);
    assert_true(cost.asleep > 200 && cost.lost[FV_LOSS_BUDGET] > 0);
    return hash_bytes(fv_world_hash(world), cost.lost, sizeof cost.lost);
}

TEST(workers_change_no_bit_of_it) {
    fv_thread_pool *pool = fv_thread_pool_create(3, NULL, NULL);
    assert_int_equal(hash_crowd(fv_thread_pool_tasks(pool), true),
                     hash_crowd((fv_tasks){0}, false));
    clean_up(NULL);
    fv_thread_pool_destroy(pool);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ENTRY(each_choice_comes_back_as_it_should),
        ENTRY(with_no_radius_it_is_watched_first_and_wakes_for_its_particles),
        ENTRY(the_worlds_choice_silences_no_events),
        ENTRY(its_light_in_view_keeps_it_awake),
        ENTRY(a_cap_holds_after_an_hour_asleep),
        ENTRY(sleepers_give_up_their_room_once_their_particles_would_be_dead),
        ENTRY(a_trail_in_view_keeps_it_awake),
        ENTRY(what_ends_or_acts_on_others_never_sleeps),
        ENTRY(what_is_emitted_into_a_sleeper_lives_and_dies),
        ENTRY(far_away_it_fades_and_only_then_sleeps),
        ENTRY(finished_paused_and_empty_instances_are_passed_over),
        ENTRY(passing_over_changes_nothing_in_random_games),
        ENTRY(workers_change_no_bit_of_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
