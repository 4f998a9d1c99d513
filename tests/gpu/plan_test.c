// What the world decides and plans for a GPU. No work is run here.
#include "core/support.h"
#include "gpu/busy.h"

static fv_world *new_gpu_world(size_t max_buffer_size, int least_particles) {
    fv_world *world = new_world();
    assert_true(fv_world_use_gpu(world, &(fv_gpu_def){max_buffer_size, least_particles}));
    return world;
}

static int take_dispatches(fv_world *world) {
    fv_compute_list *list = fv_compute_list_create(NULL);
    assert_true(fv_world_take_compute(world, list));
    int count = list->dispatch_count;
    fv_compute_list_destroy(list);
    return count;
}

TEST(the_game_can_ask_why) {
    static const struct {
        const char *members;
        fv_cpu_reason reason;
    } cases[] = {
        {"'spawn': {'rate': 1000}", FV_CPU_REASON_NONE},
        {"'spawn': {'rate': 999}", FV_CPU_REASON_SMALL},
        {"'runs_on': 'gpu'", FV_CPU_REASON_NONE},
        {"'collision': {'depth': true}", FV_CPU_REASON_NONE},
        {"'runs_on': 'cpu', 'spawn': {'rate': 1e5}", FV_CPU_REASON_ASKED},
        {"'runs_on': 'gpu', 'render': {'type': 'ribbon'}", FV_CPU_REASON_RIBBON},
        {"'runs_on': 'gpu', 'light': {}", FV_CPU_REASON_LIGHTS},
        {"'runs_on': 'gpu', 'events': {'death': true}", FV_CPU_REASON_EVENTS},
        {"'runs_on': 'gpu', 'collision': {'host': true}", FV_CPU_REASON_HOST},
        {"'spawn': {'rate': 1e5}, 'collision': {'receivers': true}", FV_CPU_REASON_MESHES},
        {"'runs_on': 'gpu', 'max_particles': 9, 'collision': {'spheres': [{}], 'life_loss': 1}",
         FV_CPU_REASON_CAP},
    };
    fv_world *world = new_gpu_world(1 << 20, 1000);
    for (int i = 0; i < COUNT_OF(cases); i++) {
        fv_instance instance = play(world, new_emitter("'name': 'e', %s", cases[i].members));
        assert_int_equal(fv_instance_cpu_reason(world, instance, "e"), cases[i].reason);
        assert_int_equal(fv_instance_cpu_reason(world, instance, "f"), FV_CPU_REASON_NO_EMITTER);
    }
}

TEST(a_parent_follows_its_child_to_the_cpu_but_not_the_reverse) {
    fv_world *world = new_gpu_world(1 << 20, 0);
    fv_instance instance = play(
        world,
        new_effect("'emitters': [{'name': 'a', 'sub_emitters': [{'on': 'death', 'emitter': 'b'}]},"
                   "{'name': 'b', 'light': {}, 'sub_emitters': [{'on': 'death', 'emitter': 'c'}]}, "
                   "{'name': 'c'}]"));
    assert_int_equal(fv_instance_cpu_reason(world, instance, "a"), FV_CPU_REASON_CHILD);
    assert_int_equal(fv_instance_cpu_reason(world, instance, "c"), FV_CPU_REASON_NONE);
}

TEST(a_cap_that_collisions_free_is_kept_where_the_parents_are) {
    fv_world *world = new_gpu_world(1 << 20, 0);
    for (int is_on_cpu = 0; is_on_cpu < 2; is_on_cpu++) {
        fv_effect *effect = new_effect(
            "'emitters': [{'runs_on': '%s', 'sub_emitters': [{'on': 'death', 'emitter': 'b'}]},"
            "{'name': 'b', 'max_particles': 9, 'collision': {'spheres': [{}], 'life_loss': 1}}]",
            is_on_cpu ? "cpu" : "gpu");
        assert_int_equal(fv_instance_cpu_reason(world, play(world, effect), "b"),
                         is_on_cpu ? FV_CPU_REASON_CAP : FV_CPU_REASON_NONE);
    }
}

TEST(auto_takes_no_risk_with_its_children) {
    static const struct {
        const char *parent;
        const char *trigger;
        const char *child;
        fv_cpu_reason reason;
    } cases[] = {
        {"'spheres': [{}]", "'collision'", "", FV_CPU_REASON_UNBOUNDED},
        {"'spheres': [{}], 'life_loss': 1", "'collision'", "", FV_CPU_REASON_NONE},
        {"'depth': true", "'collision'", "", FV_CPU_REASON_NONE},
        {"", "'path', 'per_distance': 2", "", FV_CPU_REASON_UNBOUNDED},
        {"", "'path', 'rate': 2", "", FV_CPU_REASON_NONE},
        {"", "'death'", "'receivers': true", FV_CPU_REASON_CHILD},
    };
    fv_world *world = new_gpu_world(1 << 20, 100);
    for (int i = 0; i < COUNT_OF(cases); i++) {
        fv_effect *effect = new_effect(
            "'emitters': [{'name': 'a', 'spawn': {'rate': 1000}, 'collision': {%s},"
            "'sub_emitters': [{'emitter': 'b', 'on': %s}]}, {'name': 'b', 'collision': {%s}}]",
            cases[i].parent, cases[i].trigger, cases[i].child);
        assert_int_equal(fv_instance_cpu_reason(world, play(world, effect), "a"), cases[i].reason);
    }
}

TEST(what_is_played_before_the_first_save_is_restored_too) {
    fv_world *world = new_gpu_world(1 << 20, 100);
    play(world, new_emitter("'spawn': {'rate': 1000}"));
    fv_snapshot *snapshot = fv_snapshot_create(NULL);
    for (int frame = 0; frame < 3; frame++) {
        assert_true(fv_world_save(world, snapshot));
        step(world, 0.1);
    }
    assert_true(fv_world_restore(world, snapshot));
    assert_int_equal(alive(world), 200);
    fv_snapshot_destroy(snapshot);
}

// A host culls by the bounds, and the world picks the fields that a pool can feel by them.
TEST(bounds_follow_particles_that_fields_blow_away) {
    fv_effect *dust = new_emitter("'field_response': 1, 'spawn': {'rate': 100},"
                                  "'start': {'speed': 0, 'lifetime': 2}");
    fv_effect *winds = new_effect(
        "'emitters': [{'field': true, 'forces': [{'type': 'acceleration', 'vector': [20, 0, 0]}]},"
        "{'field': true, 'forces': [{'type': 'acceleration', 'vector': [0, 90, 0],"
        "'center': [25, 0, 0], 'zone': {'type': 'sphere', 'radius': 8}}]}]");
    fv_bounds bounds[2];
    fv_world *worlds[] = {new_world(), new_gpu_world(1 << 20, 0)};
    for (int i = 0; i < 2; i++) {
        fv_instance instance = play(worlds[i], dust);
        play(worlds[i], winds);
        run(worlds[i], 2, 30);
        bounds[i] = fv_instance_bounds(worlds[i], instance);
    }
    assert_true(bounds[0].max.x > 35 && bounds[0].max.y > 5);
    assert_true(bounds[1].max.x >= bounds[0].max.x && bounds[1].max.y >= bounds[0].max.y);
    assert_true(bounds[1].max.y > 90 * 2 * 2 / 2.0); // The far field has been found too.
}

TEST(a_mesh_that_arrives_sends_its_hitters_to_the_cpu) {
    fv_world *world = new_gpu_world(1 << 20, 0);
    fv_instance instance = play(
        world, new_emitter("'name': 'e', 'spawn': {'rate': 60}, 'collision': {'receivers': true}"));
    step(world, 0.1);
    assert_int_equal(alive(world), 0);
    fv_receiver_def def = fv_default_receiver_def();
    def.geometry = fv_geometry_from_mesh(
        &(fv_mesh_def){.vertex_count = 3, .positions.data = (float[]){0, 0, 0, 1, 0, 0, 0, 0, 1}},
        NULL);
    fv_receiver_create(world, &def);
    fv_geometry_release(def.geometry);
    step(world, 0.1);
    assert_int_equal(fv_instance_cpu_reason(world, instance, "e"), FV_CPU_REASON_MESHES);
    assert_int_equal(alive(world), 6);
}

TEST(a_thousand_instances_take_as_few_dispatches_as_one) {
    fv_effect *effect = new_emitter("'spawn': {'rate': 100}");
    fv_world *world = new_gpu_world(1 << 27, 0);
    for (int i = 0; i < 1000; i++) {
        assert_true(fv_instance_emit(world, play(world, effect), NULL, 3));
    }
    step(world, 0.1);
    assert_int_equal(take_dispatches(world), 3);
    assert_int_equal(take_dispatches(world), 0);
    fv_draw_list *list = new_list();
    assert_true(fv_world_draw(world, NULL, list));
    assert_int_equal(list->batch_count, 1);
    assert_int_equal(list->compute->dispatch_count, 2);
}

TEST(millions_of_births_take_a_few_words) {
    fv_world *world = new_gpu_world(1 << 30, 0);
    play(world, new_emitter("'spawn': {'rate': 8e6}"));
    step(world, 1 / 60.0);
    fv_compute_list *list = fv_compute_list_create(NULL);
    assert_true(fv_world_take_compute(world, list));
    assert_int_equal(born(world), 133334);
    assert_in_range(list->words_size, 1, 4096);
    fv_compute_list_destroy(list);
}

TEST(the_largest_buffer_takes_dispatches_that_every_device_allows) {
    fv_world *world = new_gpu_world(INT32_MAX, 0);
    play(world, new_emitter("'spawn': {'rate': 5e7}"));
    step(world, 0.9);
    fv_compute_list *list = fv_compute_list_create(NULL);
    assert_true(fv_world_take_compute(world, list));
    const fv_dispatch *work = &list->dispatches[1];
    assert_int_equal(work->program.kernel, FV_KERNEL_STEP);
    assert_in_range(work->groups[0], 1, 65535);
    assert_int_equal(work->groups[1], 2);
    assert_in_range(2 * work->groups[0] * 512, 45000000, 45002000);
    assert_in_range(list->state_size, 45000000 * (size_t)40, INT32_MAX);
    fv_compute_list_destroy(list);
}

TEST(a_burst_finishes_on_time) {
    fv_world *world = new_gpu_world(1 << 20, 0);
    play(world, new_emitter("'loop': false, 'duration': 0.05, 'start': {'lifetime': 0.1}, 'spawn': "
                            "{'bursts': [{'count': 50}]}"));
    for (int i = 1; i <= 6; i++) {
        step(world, 1 / 60.0);
        assert_int_equal(fv_world_events(world).count, i == 6);
    }
}

TEST(past_the_devices_limit_births_are_dropped_with_a_clear_error) {
    fv_world *world = new_gpu_world(1 << 20, 0);
    play(world, new_emitter("'name': 'flood', 'spawn': {'rate': 1e6}"));
    assert_false(fv_world_step(world, 0.5));
    assert_int_equal(fv_world_error(world)->status, FV_ERROR_LIMIT);
    assert_contains(fv_world_error(world)->message, "\"flood\"");
    assert_in_range(born(world), 24000, 26200);
    assert_int_equal(born(world) + fv_world_get_stats(world).dropped, 500000);
    fv_compute_list *list = fv_compute_list_create(NULL);
    assert_true(fv_world_take_compute(world, list));
    assert_in_range(list->state_size, 1 << 19, 1 << 20);
    fv_compute_list_destroy(list);
}

TEST(work_that_is_never_taken_does_not_pile_up) {
    fv_world *world = new_gpu_world(1 << 20, 0);
    play(world, new_emitter("'spawn': {'rate': 10}"));
    int steps = 0;
    while (steps < 20000 && fv_world_step(world, 0.01)) {
        steps++;
    }
    assert_contains(fv_world_error(world)->message, "fv_gl_simulate");
    step(world, 0.01);
}

TEST(a_restore_clears_the_gpus_particles_and_goes_on) {
    fv_world *world = new_gpu_world(1 << 20, 100);
    fv_effect *large = new_emitter("'name': 'e', 'spawn': {'rate': 1000}");
    fv_instance instance =
        play(world, new_emitter("'name': 'e', 'runs_on': 'gpu', 'spawn': {'rate': 100}"));
    fv_snapshot *snapshot = fv_snapshot_create(NULL);
    step(world, 0.5);
    assert_true(fv_world_save(world, snapshot));
    assert_int_equal(fv_instance_cpu_reason(world, play(world, large), "e"),
                     FV_CPU_REASON_SNAPSHOTS);
    step(world, 0.2);
    assert_true(fv_world_restore(world, snapshot));
    assert_int_equal(fv_world_get_gpu_stats(world).most_alive, 0);
    assert_int_equal(fv_instance_cpu_reason(world, instance, "e"), FV_CPU_REASON_NONE);
    step(world, 0.1);
    assert_int_equal(fv_world_get_gpu_stats(world).most_alive, 10);

    fv_world *plain = new_world();
    assert_true(fv_world_restore(plain, snapshot));
    step(plain, 0.1);
    assert_int_equal(alive(plain), 10);
    fv_snapshot_destroy(snapshot);
}

// The CPU's particles stand in for the GPU's, which the world must reckon with unseen.
TEST(random_effects_stay_within_what_is_reckoned) {
    for (uint64_t seed = 0; seed < 60; seed++) {
        dice d = {seed};
        fv_error error;
        fv_effect *effect = own_effect(roll_effect(&d, ANY_EFFECT, NULL, &error), &error);
        fv_world *worlds[] = {new_world(), new_gpu_world(1 << 30, 0)};
        fv_instance instance = play(worlds[0], effect);
        play(worlds[1], effect);
        for (int i = 0; i < 20; i++) {
            fv_transform place = roll_pose(&d);
            double dt = roll(&d, 0, 0.1);
            for (int n = 0; n < 2; n++) {
                assert_true(fv_instance_set_transform(worlds[n], instance, place));
                assert_true(i % 7 != 0 || fv_instance_emit(worlds[n], instance, NULL, 3));
                step(worlds[n], dt);
            }
            take_dispatches(worlds[1]);
            assert_true(alive(worlds[0]) <=
                        alive(worlds[1]) + fv_world_get_gpu_stats(worlds[1]).most_alive);
        }
        clean_up(NULL);
    }
}

static void play_on_gpu(fv_world *world, fv_effect *effect, const fv_allocator *allocator) {
    fv_compute_list *work = fv_compute_list_create(allocator);
    fv_draw_list *list = fv_draw_list_create(allocator);
    fv_world_use_gpu(world, &(fv_gpu_def){1 << 24, 0});
    fv_instance instance = fv_play(world, effect, NULL);
    for (int i = 0; work && list && i < 4; i++) {
        fv_instance_emit(world, instance, NULL, 2);
        fv_world_step(world, 0.2);
        fv_instance_set_space(world, instance, &(fv_space){.type = i % 2});
        fv_world_take_compute(world, work);
        fv_world_draw(world, NULL, list);
        fv_world_inspect_gpu(world, false, work);
    }
    fv_draw_list_destroy(list);
    fv_compute_list_destroy(work);
}

TEST(any_allocation_may_fail) {
    fv_effect *effect = new_effect(BUSY_EMITTERS);
    for (long failing = 1, count = 1; failing <= count; failing++) {
        ledger books = {.fail_at = failing};
        fv_world_def def = fv_default_world_def();
        def.allocator = allocator_of(&books);
        fv_world *world = fv_world_create(&def, NULL);
        if (world) {
            play_on_gpu(world, effect, &def.allocator);
        }
        fv_world_destroy(world);
        assert_int_equal(books.bytes, 0);
        count = books.allocations + !world;
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ENTRY(the_game_can_ask_why),
        ENTRY(a_parent_follows_its_child_to_the_cpu_but_not_the_reverse),
        ENTRY(a_cap_that_collisions_free_is_kept_where_the_parents_are),
        ENTRY(auto_takes_no_risk_with_its_children),
        ENTRY(what_is_played_before_the_first_save_is_restored_too),
        ENTRY(bounds_follow_particles_that_fields_blow_away),
        ENTRY(a_mesh_that_arrives_sends_its_hitters_to_the_cpu),
        ENTRY(a_thousand_instances_take_as_few_dispatches_as_one),
        ENTRY(millions_of_births_take_a_few_words),
        ENTRY(the_largest_buffer_takes_dispatches_that_every_device_allows),
        ENTRY(a_burst_finishes_on_time),
        ENTRY(past_the_devices_limit_births_are_dropped_with_a_clear_error),
        ENTRY(work_that_is_never_taken_does_not_pile_up),
        ENTRY(a_restore_clears_the_gpus_particles_and_goes_on),
        ENTRY(random_effects_stay_within_what_is_reckoned),
        ENTRY(any_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
