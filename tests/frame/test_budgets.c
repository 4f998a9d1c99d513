// Thinning by quality, distance and the budget, and the counts of what that leaves out.
#include "frame/game.h"

static void set_budget(fv_world *world, int particle_count, double quality) {
    fv_budget budget = fv_default_budget();
    budget.particles = particle_count > 0 ? particle_count : budget.particles;
    budget.quality = quality;
    assert_true(fv_world_set_budget(world, &budget));
}

static int alive_in(const fv_world *world, const char *emitter) {
    particles all = particles_of(world);
    int count = 0;
    for (int i = 0; i < all.count; i++) {
        count += strcmp(all.at[i].emitter, emitter) == 0;
    }
    return count;
}

static int alive_of(const fv_world *world, fv_instance instance) {
    fv_instance_info state;
    assert_true(fv_instance_get_info(world, instance, &state));
    return state.alive;
}

static double lost(const fv_world *world, fv_loss cause) {
    return (double)fv_world_get_cost(world).lost[cause];
}

TEST(quality_thins_the_many_and_spares_the_few) {
    fv_world *world = world_playing(new_effect(
        "'emitters': [{'name': 'smoke', 'spawn': {'rate': 1000}},"
        "{'name': 'sparks', 'spawn': {'bursts': [{'count': 200}, {'time': 0.5, 'count': 1}]}},"
        "{'name': 'flash', 'spawn': {'bursts': [{'count': 1}]}},"
        "{'name': 'glow', 'spawn': {'rate': 2}}, {'name': 'flames', 'spawn': {'rate': 30}},"
        "{'name': 'fog', 'spawn': {'rate': 30}, 'budget': {'keep': 0}},"
        "{'name': 'core', 'spawn': {'rate': 100}, 'budget': {'keep': 50}},"
        "{'name': 'whole', 'spawn': {'rate': 100}, 'budget': {'thin': false}},"
        "{'name': 'extra', 'spawn': {'rate': 100}, 'budget': {'min_quality': 0.5}},"
        "{'name': 'told', 'spawn': {'rate': 100}, 'events': {'death': true}},"
        "{'name': 'trail', 'spawn': {'rate': 100}, 'render': {'type': 'ribbon'}}]"));
    set_budget(world, 0, 0.1);
    step(world, 0.999);
    static const struct {
        const char *name;
        int count;
    } expected[] = {{"smoke", 100}, {"sparks", 21}, {"flash", 1},  {"glow", 2},
                    {"flames", 10}, {"fog", 3},     {"core", 50},  {"whole", 100},
                    {"extra", 0},   {"told", 100},  {"trail", 100}};
    for (int i = 0; i < COUNT_OF(expected); i++) {
        assert_int_equal(alive_in(world, expected[i].name), expected[i].count);
    }
    assert_int_equal(born(world), 100 + 21 + 1 + 2 + 10 + 3 + 50 + 300);
    assert_near(lost(world, FV_LOSS_QUALITY), 900 + 180 + 20 + 27 + 50 + 100, 1);
    assert_near(lost(world, FV_LOSS_DISTANCE) + lost(world, FV_LOSS_BUDGET), 0, 0);
}

TEST(a_change_of_quality_removes_nothing_and_can_be_undone) {
    fv_world *world = new_world();
    fv_effect *effect = new_emitter("'spawn': {'rate': 1000}");
    fv_instance first = play(world, effect);
    fv_instance second = play(world, effect);
    run(world, 2, 20);
    set_budget(world, 0, 0.2);
    for (int frame = 1; frame <= 20; frame++) {
        step(world, 0.05);
        assert_near(alive_of(world, first), 1000 - 40 * frame, 1);
    }
    particles all = particles_of(world);
    assert_near(all.at[10].age - all.at[11].age, 0.005, 1e-6);

    // The second has finished when the quality comes back.
    assert_true(fv_instance_stop_and_clear(world, second));
    step(world, 0.05);
    set_budget(world, 0, 1);
    step(world, 0.05);
    assert_true(fv_instance_play(world, second));
    run(world, 1, 20);
    assert_near(alive(world), 2000, 2);
}

TEST(children_are_thinned_once) {
    fv_world *world = world_playing(new_effect(
        "'emitters': [{'name': 'rain', 'spawn': {'rate': 400}, 'start': {'lifetime': 0.25},"
        "'sub_emitters': [{'on': 'death', 'emitter': 'splash', 'count': 3}]},"
        "{'name': 'rocket', 'duration': 9, 'spawn': {'bursts': [{'count': 2}]}, 'start':"
        "{'lifetime': 0.5}, 'sub_emitters': [{'on': 'death', 'emitter': 'star', 'count': 200},"
        "{'on': 'death', 'emitter': 'flash'}, {'on': 'path', 'emitter': 'smoke', 'rate': 200}]},"
        "{'name': 'splash'}, {'name': 'star'}, {'name': 'flash'}, {'name': 'smoke'}]"));
    set_budget(world, 0, 0.25);
    run(world, 0.75, 20);
    assert_near(alive_in(world, "splash"), 0.25 * 200 * 3, 3);
    assert_int_equal(alive_in(world, "star"), 100);
    assert_int_equal(alive_in(world, "flash"), 2);
    assert_near(alive_in(world, "smoke"), 50, 3);
}

TEST(distance_thins_by_its_square_and_then_fades_out) {
    static const struct {
        double distance, scale, count;
    } cases[] = {{5, 1, 1000},   {20, 1, 250}, {40, 2, 250}, {50, 1, 40},
                 {87.5, 1, 6.5}, {99.9, 1, 4}, {101, 1, 0}};
    fv_effect *effect = new_effect("'budget': {'thin_distance': 10, 'cull_distance': 100},"
                                   "'emitters': [{'spawn': {'rate': 1000}}]");
    for (int i = 0; i < COUNT_OF(cases); i++) {
        fv_world *world = new_world();
        double scale = cases[i].scale;
        fv_instance_teleport(world, play(world, effect),
                             pose(vec(1e7, 0, 0), vec(0, 0, 0), vec(scale, scale, scale)));
        fv_camera cameras[2] = {fv_default_camera(), viewer_at(vec(0, 0, 0), vec(1, 0, 0))};
        cameras[0].origin = vec(1e7, 0, 0);
        fv_camera_look_at(&cameras[0], vec(1e7, 0, cases[i].distance), vec(0, 0, 0), vec(0, 1, 0));
        fv_camera_perspective(&cameras[0], 60, 1, 0.1, 1000);
        assert_true(fv_world_set_viewers(world, cameras, 2));
        run(world, 1, 10);
        assert_near((double)born(world), cases[i].count, 0.51);
        assert_int_equal(fv_world_get_cost(world).asleep, cases[i].count == 0);
        assert_near(lost(world, FV_LOSS_DISTANCE), cases[i].count ? 1000 - cases[i].count : 0, 1);
    }
}

TEST(what_lasts_is_thinned_by_quality_alone) {
    fv_world *world = world_playing(new_effect(
        "'budget': {'cull_distance': 10}, 'emitters': [{'duration': 60, 'spawn': {'bursts':"
        "[{'count': 100}]}, 'start': {'lifetime': 60}}]"));
    set_budget(world, 1, 0.5);
    look(world, vec(0, 0, 500), vec(0, 0, 0));
    step(world, 0.1);
    assert_int_equal(alive(world), 50);
}

TEST(the_worlds_distances_serve_effects_that_have_none) {
    fv_world *world = world_playing(new_emitter("'spawn': {'rate': 1000}"));
    fv_budget budget = fv_default_budget();
    budget.thin_distance = 5;
    budget.distance_scale = 2;
    budget.quality = 0.5;
    assert_true(fv_world_set_budget(world, &budget));
    look(world, vec(0, 0, 20), vec(0, 0, 0));
    run(world, 1, 10);
    assert_int_equal(born(world), 125);
    assert_near(lost(world, FV_LOSS_QUALITY), 500, 0);
    assert_near(lost(world, FV_LOSS_DISTANCE), 375, 0);

    fv_camera flat = viewer_at(vec(0, 0, 20), vec(0, 0, 0));
    fv_camera_orthographic(&flat, 10, 1, 0, 100);
    assert_true(fv_world_set_viewers(world, &flat, 1));
    run(world, 1, 10);
    assert_int_equal(born(world), 625);
}

TEST(the_budget_goes_to_the_highest_priority_first_and_holds_steady) {
    fv_world *world = new_world();
    fv_effect *smoke = new_emitter("'spawn': {'rate': {'min': 500, 'max': 500, 'times': 'p'}},"
                                   "'start': {'lifetime': {'min': 0.5, 'max': 1.5}}");
    fv_instance low = play(world, smoke);
    fv_instance middle[2] = {play(world, smoke), play(world, smoke)};
    fv_instance high = play(world, smoke);
    assert_true(fv_instance_set_priority(world, low, -1) &&
                fv_instance_set_priority(world, high, 1));
    set_budget(world, 1000, 1);
    run(world, 1.5, 20);
    for (int frame = 0; frame < 40; frame++) {
        step(world, 0.05);
        assert_near(alive(world), 1000, 50); // Random lifetimes give a deviation of 13.
    }
    assert_near(alive_of(world, high), 500, 36);
    assert_near(alive_of(world, middle[0]), 250, 26);
    assert_int_equal(alive_of(world, low), 0);
    assert_near(lost(world, FV_LOSS_BUDGET), 3.5 * 1000, 2);

    assert_true(fv_instance_set_parameter(world, high, "p", 0) &&
                fv_instance_destroy(world, middle[1]));
    run(world, 1.6, 20);
    double lost_in_all = lost(world, FV_LOSS_BUDGET);
    run(world, 2, 20);
    assert_near(alive_of(world, low), 500, 36);
    assert_near(lost(world, FV_LOSS_BUDGET), lost_in_all, 0);
}

TEST(bursts_in_one_frame_share_the_budget_and_keep_their_flashes) {
    fv_world *world = new_world();
    fv_effect *blast = new_effect(
        "'emitters': [{'name': 'flash', 'loop': false, 'spawn': {'bursts': [{'count': 1}]}},"
        "{'name': 'sparks', 'loop': false, 'spawn': {'bursts': [{'count': 500}]}}]");
    set_budget(world, 2000, 1);
    for (int i = 0; i < 100; i++) {
        fv_play(world, blast, NULL);
    }
    step(world, 0.1);
    assert_int_equal(alive_in(world, "flash"), 100);
    assert_int_equal(alive(world), 2000);

    // What matters more does not wait for those to die.
    fv_instance plain = play(world, blast);
    fv_instance urgent = play(world, blast);
    assert_true(fv_instance_set_priority(world, urgent, 1));
    step(world, 0.1);
    assert_int_equal(alive_of(world, urgent), 501);
    assert_int_equal(alive_of(world, plain), 0);
}

TEST(trails_leave_their_parents_a_fair_part_of_the_budget) {
    fv_world *world = world_playing(
        new_effect("'emitters': [{'name': 'star', 'spawn': {'rate': 100}, 'start': {'speed': 1},"
                   "'sub_emitters': [{'on': 'path', 'emitter': 'trail', 'rate': 50}]},"
                   "{'name': 'trail', 'start': {'lifetime': 0.2}, 'render': {'type': 'ribbon'}}]"));
    set_budget(world, 550, 1); // Half of 100 stars with 10 points each.
    run(world, 2, 20);
    assert_near(alive_in(world, "star"), 50, 1);
    assert_near(alive(world), 550, 55);
}

static double count_calls(void *calls) {
    return ++*(double *)calls;
}

TEST(costs_are_told_by_effect_and_losses_by_cause) {
    fv_world_def def = fv_default_world_def();
    def.max_particles = 150;
    fv_world *world = new_world_with(&def);
    fv_effect *capped = new_emitter("'max_particles': 10, 'spawn': {'rate': 100}");
    fv_effect *large =
        new_emitter("'loop': false, 'spawn': {'bursts': [{'time': 0.3, 'count': 200}]}");
    fv_instance first = play(world, capped);
    fv_instance burst = play(world, large);
    play(world, capped);
    assert_true(fv_instance_emit(world, first, NULL, 15));
    double calls = 0;
    fv_world_set_timer(world, count_calls, &calls);
    run(world, 0.5, 10);
    fv_cost costs[3];
    assert_int_equal(fv_world_get_effect_costs(world, costs, 1), 1);
    assert_int_equal(fv_world_get_effect_costs(world, costs, 3), 2);
    assert_true(costs[0].effect == capped && costs[1].effect == large);
    assert_true(costs[0].instances == 2 && costs[0].alive == 20 && costs[1].alive == 130);
    assert_true(costs[0].seconds >= 2 && costs[1].seconds >= 1);
    assert_in_range(costs[1].bytes, 130 * 36, 130 * 200);
    assert_int_equal(costs[0].lost[FV_LOSS_EMITTER_LIMIT], 5 + 50 + 40);
    assert_int_equal(costs[1].lost[FV_LOSS_WORLD_LIMIT], 70);

    assert_true(fv_instance_destroy(world, burst));
    assert_near(lost(world, FV_LOSS_WORLD_LIMIT), 70, 0);
    assert_int_equal(fv_world_get_stats(world).dropped, 95 + 70);
    assert_string_equal(fv_loss_name(FV_LOSS_WORLD_LIMIT), "world_limit");
    assert_null(fv_loss_name(FV_LOSS_COUNT));
}

TEST(wrong_settings_are_refused_and_change_nothing) {
    fv_world *world = new_world();
    fv_budget budget = fv_default_budget();
    budget.quality = NAN;
    assert_false(fv_world_set_budget(world, &budget));
    assert_contains(fv_world_error(world)->message, "quality must be from 0 to 1");
    assert_false(fv_world_set_budget(world, &(fv_budget){0}) || fv_world_set_budget(world, NULL));
    assert_true(fv_world_get_budget(world).quality == 1);
    fv_camera camera = fv_default_camera();
    camera.view[3] = NAN;
    assert_false(fv_world_set_viewers(world, &camera, 1) || fv_world_set_viewers(world, NULL, 1) ||
                 fv_world_set_viewers(world, &camera, FV_MAX_VIEWERS + 1));
    assert_false(fv_instance_set_priority(world, play(world, new_emitter("'loop': true")), 17));
}

TEST(a_game_with_a_budget_survives_each_failed_allocation) {
    assets all = make_assets(3);
    fv_budget budget = fv_default_budget();
    budget.quality = 0.5;
    long failures = 0;
    for (bool has_failed = true; has_failed; failures++) {
        ledger books = {0};
        fv_world_def def = fv_default_world_def();
        def.allocator = allocator_of(&books);
        fv_world *world = fv_world_create(&def, NULL);
        assert_true(fv_world_set_budget(world, &budget));
        books.fail_at = books.allocations + failures + 1;
        game g = {.assets = &all, .dice = {5}};
        for (int frame = 0; frame < 10; frame++) {
            play_frame(&g, world);
        }
        assert_int_equal(fv_world_get_cost(world).alive, alive(world));
        has_failed = books.allocations >= books.fail_at;
        fv_world_destroy(world);
        assert_int_equal(books.bytes, 0);
    }
    assert_true(failures > 30);
    free_assets(&all);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ENTRY(quality_thins_the_many_and_spares_the_few),
        ENTRY(a_change_of_quality_removes_nothing_and_can_be_undone),
        ENTRY(children_are_thinned_once),
        ENTRY(distance_thins_by_its_square_and_then_fades_out),
        ENTRY(what_lasts_is_thinned_by_quality_alone),
        ENTRY(the_worlds_distances_serve_effects_that_have_none),
        ENTRY(the_budget_goes_to_the_highest_priority_first_and_holds_steady),
        ENTRY(bursts_in_one_frame_share_the_budget_and_keep_their_flashes),
        ENTRY(trails_leave_their_parents_a_fair_part_of_the_budget),
        ENTRY(costs_are_told_by_effect_and_losses_by_cause),
        ENTRY(a_game_with_a_budget_survives_each_failed_allocation),
        ENTRY(wrong_settings_are_refused_and_change_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
