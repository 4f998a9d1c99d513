// Seeking an instance gives what playing gives.
#include "frame/game.h"

#define DT (1.0 / 30)

static void seek(fv_world *world, fv_instance instance, double time) {
    assert_true(fv_instance_seek(world, instance, time, DT));
}

static fv_instance play_posed(fv_world *world, fv_effect *effect, fv_transform transform) {
    fv_play_def def = fv_default_play_def();
    def.transform = transform;
    def.seed = 5;
    def.keep = true;
    return play_with(world, effect, def);
}

TEST(random_effects_have_the_same_bits_either_way) {
    enum {
        FRAMES = 24
    };
    int with_particles = 0;
    for (uint64_t seed = 0; seed < 40; seed++) {
        dice d = {seed};
        fv_effect *effect =
            own_effect(roll_effect(&d, seed % 4 ? ANY_EFFECT : RIBBON_EFFECT, NULL, NULL), NULL);
        fv_transform transform = roll_pose(&d);
        fv_world *played = new_world();
        play_posed(played, effect, transform);
        uint64_t hashes[FRAMES + 1];
        for (int frame = 1; frame <= FRAMES; frame++) {
            step(played, DT);
            hashes[frame] = fv_world_hash(played);
        }
        fv_world *world = new_world();
        fv_instance instance = play_posed(world, effect, transform);
        for (int jump = 0; jump < 4; jump++) {
            int frame = roll_int(&d, 1, FRAMES - 1);
            seek(world, instance, frame * DT);
            assert_int_equal(fv_world_hash(world), hashes[frame]);
            step(world, DT);
            assert_int_equal(fv_world_hash(world), hashes[frame + 1]);
        }
        with_particles += alive(world) > 0;
        clean_up(NULL);
    }
    assert_true(with_particles > 30);
}

TEST(a_second_play_comes_back_as_it_was) {
    fv_world *world = new_world();
    fv_instance instance = play(
        world, new_emitter("'loop': false, 'random_delay': 0.2, 'spawn': {'rate': 30, 'bursts':"
                           "[{'count': {'min': 1, 'max': 99}}]}, 'shape': {'type': 'sphere'}"));
    run(world, 3, 30);
    assert_true(fv_instance_play(world, instance));
    run(world, 0.5, 30);
    uint64_t hash = fv_world_hash(world);
    run(world, 3, 30);
    assert_int_equal(alive(world), 0);
    seek(world, instance, 0.5);
    assert_int_equal(fv_world_hash(world), hash);
}

TEST(its_own_fields_and_those_that_loop_act_on_the_way) {
    const char *push = "'field': true, 'forces': [{'type': 'acceleration', 'vector': [1, 0, 0]}]";
    fv_effect *effect = new_effect("'emitters': [{'spawn': {'rate': 9}, 'field_response': 1},"
                                   "{%s, 'loop': false, 'delay': 0.2, 'duration': 0.25}]",
                                   push);
    fv_world *worlds[2] = {new_world(), new_world()};
    fv_instance instance = {0};
    for (int i = 0; i < 2; i++) {
        play(worlds[i], new_emitter("%s", push));
        instance = play(worlds[i], effect);
    }
    run(worlds[0], 0.9, 30);
    play(worlds[1], new_emitter("%s, 'loop': false", push)); // It was not there all that while.
    seek(worlds[1], instance, 0.9);
    assert_int_equal(fv_world_hash(worlds[1]), fv_world_hash(worlds[0]));
    assert_near(particles_of(worlds[1]).at[0].velocity.x, 1.15, 1e-5);
}

TEST(the_way_there_leaves_no_trace_and_the_end_is_reported_once) {
    fv_world *world = new_world();
    add_sheet(world, 2);
    fv_instance other = play(world, new_emitter("'spawn': {'rate': 10}"));
    fv_effect *effect = new_effect(
        "'decals': {'splat': {}}, 'emitters': [{'loop': false, 'space': 'world', 'spawn': {'rate':"
        "10}, 'start': {'speed': 2, 'direction': [0, 0, -1]}, 'events': {'birth': true},"
        "'collision': {'receivers': true, 'decal': 'splat'}}]");
    fv_instance instance = play_posed(world, effect, fv_transform_at(9, 0, 0.5));
    assert_true(fv_instance_set_transform(world, instance, fv_transform_at(0, 0, 0.5)));
    assert_true(fv_instance_set_paused(world, instance, true));
    seek(world, instance, 0.95);
    step(world, 0);
    assert_int_equal(fv_world_events(world).count + stats_of(world).decals, 0);
    particles all = particles_of(world);
    assert_int_equal(all.count, 10);
    assert_near_vector(all.at[0].position, vec(0, 0, 0.7), 5e-3);
    assert_near(all.at[0].age, 0.95, 1e-6);
    fv_instance_info now;
    assert_true(fv_instance_get_info(world, other, &now) && now.time == 0);

    seek(world, instance, 1e6);
    assert_true(fv_instance_get_info(world, instance, &now) && now.paused);
    assert_near(now.time, 1e6, 1e-6);
    for (int i = 0; i < 2; i++) {
        step(world, 0);
        assert_int_equal(count_events(world, FV_EVENT_FINISHED), i == 0);
    }
}

TEST(a_long_way_gives_the_same_bits_too) {
    enum {
        FRAMES = 5000
    };
    fv_effect *effect = new_effect(
        "'emitters': [{'spawn': {'rate': 3}, 'start': {'speed': 2, 'lifetime': 0.4}, 'forces':"
        "[{'type': 'turbulence', 'strength': 9}], 'sub_emitters': [{'on': 'path', 'emitter': 'b',"
        "'per_distance': 4}]}, {'name': 'b', 'shape': {'type': 'sphere'}}]");
    fv_world *played = world_playing(effect);
    for (int frame = 0; frame < FRAMES; frame++) {
        step(played, DT);
    }
    fv_world *world = new_world();
    seek(world, play(world, effect), FRAMES * DT);
    assert_true(alive(world) > 0);
    assert_int_equal(fv_world_hash(world), fv_world_hash(played));
}

// The lift has either just been moved, or has always been there.
static uint64_t hash_of_seek_onto_lift(double start_height) {
    fv_world *world = new_world();
    fv_node lift = fv_node_create(world, fv_world_root(world), fv_transform_at(0, 0, start_height));
    add_sheet_on(world, (sheet){.cells = 2}, lift);
    fv_effect *effect =
        new_emitter("'space': 'world', 'spawn': {'rate': 10}, 'start': {'speed': 2, 'direction':"
                    "[0, 0, -1]}, 'collision': {'receivers': true}");
    step(world, DT);
    assert_true(fv_node_set_transform(world, lift, fv_transform_at(0, 0, 0)));
    step(world, DT);
    seek(world, play_posed(world, effect, fv_transform_at(0, 0, 0.5)), 0.9);
    assert_true(particles_of(world).at[0].velocity.z > 0);
    return fv_world_hash(world);
}

TEST(a_receiver_that_has_just_moved_stands_still_on_the_way) {
    assert_int_equal(hash_of_seek_onto_lift(-0.2), hash_of_seek_onto_lift(0));
}

TEST(too_far_is_refused_and_longer_steps_get_there) {
    fv_world *world = new_world();
    fv_instance instance = play(world, new_emitter("'spawn': {'rate': 10}"));
    assert_false(fv_instance_seek(world, instance, 1e7 - 0.05, DT));
    assert_contains(fv_world_error(world)->message, "longer dt");
    assert_int_equal(born(world), 0);
    assert_true(fv_instance_seek(world, instance, 1e7 - 2, 1e7));
    seek(world, instance, 1e7 - 0.05);
    assert_int_equal(alive(world), 10);
    assert_int_equal(particles_of(world).at[9].id, 99999999);
    assert_false(fv_instance_seek(world, instance, 9e6, DT)); // That is from the start again.
    assert_false(fv_instance_seek(world, instance, -1, DT));
    assert_false(fv_instance_seek(world, instance, NAN, DT));
    assert_false(fv_instance_seek(world, instance, 1, 0));
    assert_contains(fv_world_error(world)->message, "dt must be");
    assert_int_equal(alive(world), 10);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ENTRY(random_effects_have_the_same_bits_either_way),
        ENTRY(a_second_play_comes_back_as_it_was),
        ENTRY(its_own_fields_and_those_that_loop_act_on_the_way),
        ENTRY(the_way_there_leaves_no_trace_and_the_end_is_reported_once),
        ENTRY(a_long_way_gives_the_same_bits_too),
        ENTRY(a_receiver_that_has_just_moved_stands_still_on_the_way),
        ENTRY(too_far_is_refused_and_longer_steps_get_there),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
