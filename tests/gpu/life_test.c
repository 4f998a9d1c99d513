// What can happen to an emitter on the GPU. Mesa is slow to compile, so these share few programs:
// they differ only in numbers.
#include "gpu/twins.h"

#include <stdlib.h>

#define CLOSE 2e-4

static fv_effect *new_fountain(const char *members) {
    return new_emitter("%s, 'name': 'e', 'shape': {'type': 'cone', 'angle': 25, 'radius': 0.1},"
                       "'start': {'lifetime': {'min': 0.3, 'max': 0.6}, 'size': 0.3,"
                       "          'speed': {'min': 4, 'max': 6}, 'color': '#cb70ff'},"
                       "'forces': [{'type': 'acceleration', 'vector': [0, -9.81, 0]},"
                       "           {'type': 'drag', 'rate': 0.5}],"
                       "'alpha': {'curve': [[0, 1], [1, 0]]}",
                       members);
}

TEST(a_fountain_keeps_its_order_over_several_tiles) {
    twins pair = new_twins(
        new_fountain("'spawn': {'rate': 21000, 'bursts': [{'time': 0.3, 'count': 900}]}"));
    run_twins(pair, 0.7, 30);
    assert_twins(pair, CLOSE);

    fv_draw_list *lists[] = {new_list(), new_list()};
    for (int i = 0; i < 2; i++) {
        assert_true(fv_world_draw(pair.worlds[i], &rig.camera, lists[i]));
    }
    const fv_batch *batch = &lists[1]->batches[0];
    char *streams = test_malloc(lists[1]->compute->scratch_size);
    assert_true(batch->is_on_gpu && fv_gl_write_streams(rig.renderer, lists[1]->compute, streams));
    const uint32_t *command = (const uint32_t *)(streams + batch->command_offset);
    const fv_sprite *actual = (const fv_sprite *)(streams + batch->offsets[FV_STREAM_SPRITE]);
    const fv_sprite *expected = lists[0]->batches[0].sprites;
    assert_int_equal(command[1], lists[0]->particle_count);
    assert_in_range(batch->count, command[1], 1.6 * command[1]);
    for (uint32_t i = 0; i < command[1]; i++) {
        assert_near(actual[i].position[0], expected[i].position[0], CLOSE);
        assert_near(actual[i].life, expected[i].life, 1);
        assert_near(actual[i].color[1], expected[i].color[1], 1); // Converted from sRGB once.
    }
    test_free(streams);
}

TEST(steps_emits_and_a_prewarm_can_wait_for_one_submit) {
    twins pair = new_twins(new_fountain("'spawn': {'rate': 300}, 'prewarm': 2"));
    FOR_BOTH(pair) {
        for (int i = 0; i < 4; i++) {
            assert_true(fv_instance_emit(world, pair.instance, NULL, 7));
            step(world, 0.02 * i);
        }
        assert_true(fv_instance_emit(world, pair.instance, NULL, 200));
    }
    submit(pair);
    assert_twins(pair, CLOSE);
}

TEST(instances_come_and_go_and_pause) {
    fv_effect *effect = new_fountain("'spawn': {'rate': 100}");
    twins pair = new_twins(NULL);
    fv_instance instances[40];
    for (int i = 0; i < COUNT_OF(instances); i++) {
        FOR_BOTH(pair) {
            instances[i] = fv_play(world, effect, NULL);
            assert_true(i % 5 != 2 || fv_instance_destroy(world, instances[i - 2]));
            assert_true(i % 5 != 3 || fv_instance_set_paused(world, instances[i - 2], true));
            assert_true(i % 5 != 4 || fv_instance_set_time_scale(world, instances[i - 2], 0.3));
        }
        run_twins(pair, 0.02, 50);
    }
    assert_twins(pair, CLOSE);
}

TEST(a_cap_lets_in_the_same_births) {
    twins pair = new_twins(new_fountain("'spawn': {'rate': 1000}, 'max_particles': 150"));
    run_twins(pair, 1.5, 20);
    assert_twins(pair, CLOSE);
    assert_int_equal(fv_world_get_stats(pair.worlds[1]).dropped,
                     fv_world_get_stats(pair.worlds[0]).dropped);
}

TEST(a_trail_far_from_the_origin_follows_its_instance) {
    twins pair =
        new_twins(new_fountain("'space': 'world', 'spawn': {'rate': 50, 'per_distance': 20}"));
    for (int i = 0; i < 30; i++) {
        fv_transform place =
            pose(vec(1e6 + 3 * i, 0, 0), vec(0, 0, 9 * i), vec(1 + i / 10.0, 1, 1));
        FOR_BOTH(pair) {
            assert_true((i == 0 ? fv_instance_teleport
                                : fv_instance_set_transform)(world, pair.instance, place));
        }
        run_twins(pair, 1 / 30.0, 30);
    }
    assert_twins(pair, CLOSE);
}

TEST(a_change_of_space_moves_nothing) {
    twins pair = new_twins(new_fountain("'spawn': {'rate': 200}"));
    FOR_BOTH(pair) {
        assert_true(fv_instance_teleport(world, pair.instance,
                                         pose(vec(1, 2, 3), vec(20, 0, 50), vec(2, 1, 3))));
    }
    run_twins(pair, 0.3, 30);
    FOR_BOTH(pair) {
        assert_true(
            fv_instance_set_space(world, pair.instance, &(fv_space){.type = FV_SPACE_ROOT}));
    }
    submit(pair);
    assert_twins(pair, CLOSE);
    run_twins(pair, 0.1, 30);
    assert_twins(pair, CLOSE);
}

TEST(the_living_keep_their_start_values_through_an_edit) {
    fv_effect *effect = new_fountain("'spawn': {'rate': 200}");
    twins pair = new_twins(effect);
    run_twins(pair, 0.3, 30);
    set_json(effect, "emitters[0].start.lifetime", "{'min': 2, 'max': 3}");
    set_json(effect, "emitters[0].start.color", "'#20ff40'");
    set_json(effect, "emitters[0].start.size", "0.7");
    run_twins(pair, 0.2, 30);
    assert_twins(pair, CLOSE);
}

TEST(the_game_can_place_births) {
    twins pair = new_twins(new_fountain("'space': 'world', 'spawn': {'rate': 50}"));
    fv_emit_def def = {2,
                       (fv_vec3[]){{1, 2, 3}, {-40, 0, 0}},
                       (fv_vec3[]){{1, 0, 0}, {0, 0, 0}},
                       (fv_vec3[]){{0, 0, 2}, {1, 1, 1}},
                       (fv_rgba[]){{RED}, {BLUE}},
                       (float[]){2, 3},
                       (float[]){10, 20}};
    run_twins(pair, 0.1, 30);
    FOR_BOTH(pair) {
        assert_true(fv_instance_emit_at(world, pair.instance, "e", &def, NULL));
    }
    run_twins(pair, 0.1, 30);
    assert_twins(pair, CLOSE);
}

TEST(clearing_and_seeking_start_afresh) {
    twins pair = new_twins(new_fountain("'spawn': {'rate': 200}"));
    run_twins(pair, 0.3, 30);
    FOR_BOTH(pair) {
        assert_true(fv_instance_stop_and_clear(world, pair.instance));
        assert_true(fv_instance_emit(world, pair.instance, NULL, 5));
    }
    submit(pair);
    assert_int_equal(gpu_particles(pair).count, 5);
    FOR_BOTH(pair) {
        assert_true(fv_instance_seek(world, pair.instance, 0.2, 0.05));
    }
    submit(pair);
    assert_twins(pair, CLOSE);
}

TEST(each_view_sorts_for_itself) {
    fv_effect *effect = new_fountain("'spawn': {'rate': 1500}, 'render': {'sort': 'depth'}");
    twins pair = new_twins(effect);
    FOR_BOTH(pair) {
        assert_true(fv_instance_teleport(world, play(world, effect),
                                         pose(vec(1, -2, 1), vec(0, 70, 0), vec(1, 1, 1))));
    }
    run_twins(pair, 0.5, 20);
    for (int side = -1; side <= 1; side += 2) {
        fv_camera_look_at(&rig.camera, vec(0, 0, 5 * side), vec(0, 0, 0), vec(0, 1, 0));
        fv_draw_list *list = new_list();
        assert_true(fv_world_draw(pair.worlds[1], &rig.camera, list));
        assert_int_equal(list->batch_count, 1);
        char *streams = test_malloc(list->compute->scratch_size);
        assert_true(fv_gl_write_streams(rig.renderer, list->compute, streams));
        const fv_sprite *sprites = (const fv_sprite *)(streams + list->batches->offsets[0]);
        int count = (int)((const uint32_t *)(streams + list->batches->command_offset))[1];
        assert_int_equal(count, alive(pair.worlds[0]));
        for (int i = 1; i < count; i++) {
            assert_true(sprites[i].span > sprites[i - 1].span ||
                        (sprites[i].position[2] - sprites[i - 1].position[2]) * side > -1e-5);
        }
        test_free(streams);
        assert_same_pixels(pair);
    }
}

TEST(a_list_outlasts_its_instance_and_the_hosts_state_is_kept) {
    fv_effect *effect = new_fountain("'spawn': {'rate': 500}");
    twins pair = new_twins(effect);
    GLuint own = 0;
    glGenBuffers(1, &own);
    glBindBuffer(GL_DRAW_INDIRECT_BUFFER, own);
    glBufferData(GL_DRAW_INDIRECT_BUFFER, 1024, NULL, GL_STATIC_DRAW);
    glBindBufferRange(GL_SHADER_STORAGE_BUFFER, 2, own, 256, 512);
    run_twins(pair, 0.3, 30);
    fv_draw_list *list = new_list();
    assert_true(fv_world_draw(pair.worlds[1], &rig.camera, list) && fv_gl_draw(rig.renderer, list));
    assert_true(rig_lit_pixels() > 0);

    // Another instance takes over the slot.
    assert_true(fv_instance_destroy(pair.worlds[1], pair.instance));
    play(pair.worlds[1], effect);
    run_twins(pair, 0.1, 30);
    rig_clear(GL_RGBA16F, 0, 0, 0, 0);
    assert_true(fv_gl_draw(rig.renderer, list));
    assert_int_equal(rig_lit_pixels(), 0);

    GLint bound[3];
    GLint64 start = 0;
    glGetIntegerv(GL_DRAW_INDIRECT_BUFFER_BINDING, &bound[0]);
    glGetIntegerv(GL_SHADER_STORAGE_BUFFER_BINDING, &bound[1]);
    glGetIntegeri_v(GL_SHADER_STORAGE_BUFFER_BINDING, 2, &bound[2]);
    glGetInteger64i_v(GL_SHADER_STORAGE_BUFFER_START, 2, &start);
    assert_true(bound[0] == (GLint)own && bound[1] == (GLint)own && bound[2] == (GLint)own);
    assert_int_equal(start, 256);
    glDeleteBuffers(1, &own);
}

TEST(a_context_with_no_compute_runs_it_on_the_cpu) {
    fv_world *world = new_world();
    assert_true(fv_gl_use_gpu(rig.renderer, world, NULL));
    fv_instance instance = play(world, new_fountain("'runs_on': 'gpu', 'spawn': {'rate': 500}"));
    run(world, 0.2, 30);
    assert_int_equal(fv_instance_cpu_reason(world, instance, "e"), FV_CPU_REASON_NO_COMPUTE);
    assert_true(fv_gl_simulate(rig.renderer, world));
    assert_true(fv_gl_draw_world(rig.renderer, world, &rig.camera, new_list()));
    assert_true(rig_lit_pixels() > 0);
}

int main(void) {
    const struct CMUnitTest old[] = {RIG_TEST(a_context_with_no_compute_runs_it_on_the_cpu)};
    const struct CMUnitTest tests[] = {
        RIG_TEST(a_fountain_keeps_its_order_over_several_tiles),
        RIG_TEST(steps_emits_and_a_prewarm_can_wait_for_one_submit),
        RIG_TEST(instances_come_and_go_and_pause),
        RIG_TEST(a_cap_lets_in_the_same_births),
        RIG_TEST(a_trail_far_from_the_origin_follows_its_instance),
        RIG_TEST(a_change_of_space_moves_nothing),
        RIG_TEST(the_living_keep_their_start_values_through_an_edit),
        RIG_TEST(the_game_can_place_births),
        RIG_TEST(clearing_and_seeking_start_afresh),
        RIG_TEST(each_view_sorts_for_itself),
        RIG_TEST(a_list_outlasts_its_instance_and_the_hosts_state_is_kept),
    };
    return getenv("FAVILLA_TEST_NO_COMPUTE") ? cmocka_run_group_tests(old, rig_open, rig_close)
                                             : cmocka_run_group_tests(tests, rig_open, rig_close);
}
