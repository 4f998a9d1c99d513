// What scenes and their timelines do, as `sim` reports it.
#include "run.h"

#include <math.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static void entries_apply_before_the_first_step_at_or_after_their_time(void **state) {
    (void)state;
    put_scene(STRINGIZE(
        "instances": [{"name": "a", "effect": "dot.json"}],
        "timeline": [{"time": 1000, "emit": "a", "count": 100}, {"time": 0.505, "emit": "a"},
                     {"time": 0.5, "emit": "a", "count": 10}]));
    assert_value(sim("--time 0.5"), "born", 0);
    assert_value(sim("--time 0.5167"), "born", 10);
    assert_value(sim("--time 0.5333"), "born", 11);
    // No number of ticks or binary fraction is an 11th of a second.
    assert_value(sim("--time 1000 --fps 11"), "born", 11);
    assert_value(sim("--time 1000.09 --fps 11"), "born", 111);
}

static void entries_at_one_time_apply_as_listed(void **state) {
    (void)state;
    put_scene(
        STRINGIZE(
        "Instances": [{"Name": "a", "effect": "dot.json", "space": "ROOT"}],
        "timeline": [{"time": 0, "EMIT": "a"}, {"time": 0, "move": "a", "position": [1, 2, 3]},
                     {"time": 0, "emit": "a", "emitter": "dots"}]));
    const fv_tree *now = sim("--time 0.1");
    assert_position(now, 0, 0, 0, 0);
    assert_position(now, 1, 1, 2, 3);
}

static void a_move_streaks_unless_it_teleports(void **state) {
    (void)state;
    put_scene(STRINGIZE(
        "instances": [{"name": "a", "effect": "trail.json"}, {"name": "b", "effect": "trail.json"},
                      {"name": "c", "effect": "trail.json"}],
        "timeline": [{"time": 0, "move": "a", "position": [10, 0, 0]},
                     {"time": 0, "move": "b", "position": [10, 0, 0], "teleport": true},
                     {"time": 0, "move": "c", "position": [10, 0, 0], "over": 2}]));
    const fv_tree *now = sim("--time 1 --fps 1");
    assert_position(now, 3, 3, 0, 0);
    assert_position(now, 13, 10, 0, 0);
    assert_position(now, 23, 1.5, 0, 0);
    assert_position(sim("--time 1 --fps 1000"), 23, 1.5, 0, 0);
}

static void prewarm_happens_at_the_first_pose(void **state) {
    (void)state;
    put_scene(STRINGIZE(
        "instances": [{"name": "a", "position": [5, 0, 0], "effect": {"emitters": [
            {"space": "root", "prewarm": 1, "spawn": {"rate": 2}, "start": {"lifetime": 9}}]}}],
        "timeline": [{"time": 0, "move": "a", "position": [9, 0, 0]}]));
    const fv_tree *now = sim("--time 1 --fps 1");
    assert_position(now, 0, 5, 0, 0);
    assert_position(now, 1, 5, 0, 0);
    assert_position(now, 3, 7, 0, 0);
}

static void moves_of_different_channels_overlap(void **state) {
    (void)state;
    put_scene(STRINGIZE(
        "nodes": [{"name": "arm"}],
        "instances": [{"name": "a", "effect": "dot.json", "parent": "arm", "position": [1, 0, 0]}],
        "timeline": [{"time": 0, "emit": "a"},
                     {"time": 0, "move": "arm", "rotation": [0, 0, 720], "over": 8},
                     {"time": 0, "move": "arm", "position": [0, 0, 8], "over": 8},
                     {"time": 1, "move": "arm", "scale": 3, "over": 2},
                     {"time": 2.5, "move": "arm", "position": [0, 0, 0], "over": 1}]));
    assert_position(sim("--time 1"), 0, 0, 1, 1);
    assert_position(sim("--time 2"), 0, -2, 0, 2);
    assert_position(sim("--time 3"), 0, 0, -3, 1.25);
    assert_position(sim("--time 5 --fps 1"), 0, 0, 3, 0);
}

static void things_may_refer_to_those_listed_later(void **state) {
    (void)state;
    put_scene(STRINGIZE(
        "nodes": [{"name": "tip", "parent": "b", "position": [1, 0, 0]},
                  {"name": "base", "parent": "root", "rotation": [0, 0, 90], "scale": [2, 1, 1]}],
        "instances": [
            {"name": "a", "parent": "tip", "effect": "dot.json"},
            {"name": "c", "effect": {"emitters": [{"space": {"node": "b"}}]}},
            {"name": "b", "parent": "base", "position": [1, 0, 0], "effect": "dot.json",
             "space": {"node": "tip"}}],
        "timeline": [{"time": 0, "emit": "a"}, {"time": 0, "emit": "c"},
                     {"time": 0.1, "move": "b", "position": [1, 0, 7]}]));
    const fv_tree *now = sim("--time 0.5");
    assert_position(now, 0, 0, 0, 7); // Its instance is the further from the camera.
    assert_position(now, 1, 0, 4, 7);
}

static void a_parent_may_start_at_a_scale_of_zero(void **state) {
    (void)state;
    put_scene(STRINGIZE(
        "nodes": [{"name": "n", "scale": 0}],
        "instances": [{"name": "a", "effect": "dot.json", "parent": "n", "position": [1, 0, 0]}],
        "timeline": [{"time": 1, "move": "n", "scale": 2}, {"time": 1, "emit": "a"}]));
    assert_position(sim("--time 2"), 0, 2, 0, 0);
}

static void a_follower_leaves_its_trail_in_its_parent(void **state) {
    (void)state;
    put_scene(STRINGIZE(
        "nodes": [{"name": "level"}, {"name": "ship"}],
        "instances": [{"name": "a", "effect": "trail.json", "parent": "level", "follow": "ship",
                       "position": [0, 1, 0]}],
        "timeline": [{"time": 0, "move": "ship", "position": [20, 0, 0], "over": 2},
                     {"time": 1, "set": "a", "follow": null},
                     {"time": 2, "move": "level", "position": [0, 0, 5]}]));
    const fv_tree *now = sim("--time 3");
    assert_position(now, 5, 5, 1, 5);
    assert_position(now, 15, 10, 1, 5);
}

static void changing_the_tree_moves_nothing_on_screen(void **state) {
    (void)state;
    put_scene(STRINGIZE(
        "nodes": [{"name": "cart", "position": [5, 0, 0], "rotation": [0, 0, 90], "scale": 2},
                  {"name": "arm", "parent": "cart"}, {"name": "far", "position": [0, 0, 100]}],
        "instances": [{"name": "a", "effect": "dot.json", "parent": "arm", "position": [1, 0, 0]}],
        "timeline": [{"time": 0, "emit": "a"},
                     {"time": 0, "move": "arm", "position": [4, 0, 0], "over": 4},
                     {"time": 1, "destroy": "cart"},
                     {"time": 5, "set": "arm", "parent": "far"},
                     {"time": 6, "move": "arm", "position": [0, 0, 0]},
                     {"time": 7, "set": "a", "space": "root"},
                     {"time": 7, "move": "far", "position": [9, 9, 9]}]));
    assert_position(sim("--time 2"), 0, 5, 6, 0);
    assert_position(sim("--time 6"), 0, 5, 10, 0);
    assert_position(sim("--time 7"), 0, 0, 2, 100);
    assert_position(sim("--time 8"), 0, 0, 2, 100);
}

static void playback_follows_the_timeline(void **state) {
    (void)state;
    put_scene(STRINGIZE(
        "instances": [{"name": "a", "effect": "trail.json", "stopped": true}],
        "timeline": [{"time": 1, "play": "a"}, {"time": 2, "stop": "a"}, {"time": 3, "play": "a"},
                     {"time": 4, "pause": "a"}, {"time": 5, "play": "a"},
                     {"time": 6, "set": "a", "time_scale": 2},
                     {"time": 7, "stop": "a", "clear": true},
                     {"time": 8, "emit": "a"}, {"time": 9, "destroy": "a"}]));
    const char *const times[] = {"--time 1", "--time 3", "--time 5", "--time 6",
                                 "--time 7", "--time 8", "--time 9", "--time 10"};
    const int alive[] = {0, 10, 20, 30, 50, 0, 1, 0};
    for (int i = 0; i < COUNT_OF(times); i++) {
        assert_value(sim(times[i]), "alive", alive[i]);
    }
    assert_value(sim("--time 5"), "particles.0.age", 3);
    assert_int_equal(at(sim("--time 10"), "events")->count, 1);
}

static void a_set_changes_one_instance(void **state) {
    (void)state;
    put_file("blue.json", STRINGIZE({"favilla": 1, "palette": [[0, "#00f"]]}));
    put_scene(STRINGIZE(
        "instances": [{"name": "a", "effect": "dot.json", "palettes": {"main": "blue.json"}},
                      {"name": "b", "effect": "dot.json", "parameters": {"big": 3}}],
        "timeline": [{"time": 0, "set": "b", "path": "emitters[0].start.lifetime", "value": 7},
                     {"time": 0, "emit": "a"}, {"time": 0, "emit": "b"},
                     {"time": 1, "set": "a", "palettes": {"main": null}},
                     {"time": 1, "set": "b", "palettes": {"main": [[0, "#0f0"]]}}]));
    const fv_tree *now = sim("--time 1");
    assert_value(now, "particles.0.lifetime", 100);
    assert_value(now, "particles.0.size.0", 1);
    assert_value(now, "particles.0.color.2", 1);
    assert_value(now, "particles.1.lifetime", 7);
    assert_value(now, "particles.1.size.0", 3);
    assert_value(now, "particles.1.color.0", 1);
    now = sim("--time 2");
    assert_value(now, "particles.0.color.0", 1);
    assert_value(now, "particles.1.color.1", 1);
}

static void paths_in_a_set_are_relative_to_the_scene(void **state) {
    (void)state;
    put_file("fx/p.json", STRINGIZE({"favilla": 1, "palette": [[0, "#f00"]]}));
    put_file("p.json", STRINGIZE({"favilla": 1, "palette": [[0, "#00f"]]}));
    put_file("fx/a.json",
             STRINGIZE({
        "favilla": 1, "palettes": {"m": "p.json", "n": "p.json"},
        "emitters": [{"color": {"palette": "m"}}, {"color": {"palette": "n"}}]}));
    put_scene(STRINGIZE(
        "instances": [{"name": "a", "effect": "fx/a.json"}],
        "timeline": [{"emit": "a"}, {"set": "a", "path": "palettes.m", "value": "p.json"}]));
    const fv_tree *now = sim("--time 0.5");
    assert_value(now, "particles.0.color.2", 1);
    assert_value(now, "particles.1.color.0", 1);
    assert_string_equal(run("check scene.json --deps")->out, "fx/a.json\nfx/p.json\np.json\n");
}

static void the_seed_is_the_place_in_the_list(void **state) {
    (void)state;
    put_file("a.json", STRINGIZE({
        "favilla": 1, "emitters": [{"spawn": {"rate": 1}, "shape": {"type": "line"}}]}));
    double bare = at(run("sim a.json --time 0.5")->json, "particles.0.position.0")->number;
    put_scene(
        STRINGIZE(
        "nodes": [{"name": "n"}],
        "instances": [{"effect": "a.json"}, {"effect": "a.json"}, {"effect": "a.json", "seed": 1}]));
    const fv_tree *now = sim("--time 0.5");
    double second = at(now, "particles.1.position.0")->number;
    assert_true(at(now, "particles.0.position.0")->number == bare);
    assert_true(second != bare);
    assert_true(at(now, "particles.2.position.0")->number == second);
    assert_string_equal(at(now, "particles.2.instance")->string, "instance2");
}

static void positions_stay_exact_a_million_units_out(void **state) {
    (void)state;
    put_scene(STRINGIZE("instances": [{"position": [0, 1e6, 0], "effect": {"emitters": [
        {"space": "root", "spawn": {"rate": 1}, "start": {"speed": 0.001}}]}}]));
    assert_true(fabs(at(sim("--time 0.5"), "particles.0.position.1")->number - 1000000.0005) <
                1e-7);
}

static void a_teleport_leaves_other_moves_their_streaks(void **state) {
    (void)state;
    static const char *const flights[] = {"\"over\": 1", "\"over\": 0"};
    static const char *const jumps[] = {
        "\"move\": \"a\", \"rotation\": [90, 0, 0], \"over\": 1",
        "\"move\": \"a\", \"scale\": 2",
        "\"move\": \"b\", \"position\": [0, 0, 5], \"over\": 1",
        "\"move\": \"b\", \"position\": [0, 0, 5]",
    };
    for (int i = 0; i < 2 * COUNT_OF(jumps); i++) {
        char members[512];
        snprintf(members, sizeof members,
                 STRINGIZE(
            "instances": [{"name": "a", "effect": "trail.json", "parent": "b", "space": "root"},
                          {"name": "b", "effect": "dot.json"}],
            "timeline": [{"move": "a", "position": [10, 0, 0], %s}, {%s, "teleport": true}]),
                                                         flights[i % 2], jumps[i / 2]);
        put_scene(members);
        double z = strstr(jumps[i / 2], "position") ? 5 : 0;
        const fv_tree *now = sim("--time 1 --fps 1");
        assert_position(now, 3, 3, 0, z);
    }
}

static void a_teleport_jumps_while_another_channel_runs(void **state) {
    (void)state;
    put_scene(
        STRINGIZE(
        "instances": [{"name": "a", "effect": "trail.json"}],
        "timeline": [{"move": "a", "rotation": [0, 0, 90], "over": 2},
                     {"move": "a", "position": [10, 0, 0], "over": 2, "teleport": true}]));
    const fv_tree *now = sim("--time 2 --fps 1");
    assert_position(now, 3, 5, 0, 0);
    assert_position(now, 13, 10, 0, 0);
}

static void a_play_leaves_the_instance_playing(void **state) {
    (void)state;
    put_scene(STRINGIZE(
        "instances": [{"name": "a", "effect": "trail.json"}, {"name": "b", "effect": "trail.json"},
                      {"name": "c", "effect": "trail.json", "stopped": true}],
        "timeline": [{"pause": "a"}, {"stop": "a"}, {"stop": "b"}, {"pause": "b"}, {"pause": "c"},
                     {"time": 1, "play": "a"}, {"time": 1, "play": "b"}, {"time": 1, "play": "c"}]));
    assert_value(sim("--time 2"), "born", 30);

    // A burst that is paused in flight goes on. Once it is over, it starts again.
    put_scene(STRINGIZE(
        "instances": [{"name": "a", "effect": {"emitters": [{"loop": false, "duration": 0.1,
            "spawn": {"bursts": [{"count": 5}]}, "start": {"lifetime": 2}}]}}],
        "timeline": [{"time": 1, "pause": "a"}, {"time": 2, "play": "a"},
                     {"time": 5, "pause": "a"}, {"time": 6, "play": "a"}]));
    assert_value(sim("--time 2.5"), "born", 5);
    assert_value(sim("--time 6.5"), "born", 10);
}

static void a_new_parent_is_checked_at_the_scale_that_it_has_by_then(void **state) {
    (void)state;
    static const struct {
        int from;
        int to;
        double time;
        int status;
    } cases[] = {{0, 1, 0, 1}, {0, 1, 1, 0}, {1, 0, 1, 0}, {1, 0, 3, 1}, {1, -1, 1, 1}};
    for (int i = 0; i < COUNT_OF(cases); i++) {
        char members[512];
        snprintf(members, sizeof members,
                 STRINGIZE(
            "nodes": [{"name": "top", "scale": %d}, {"name": "arm", "parent": "top"},
                      {"name": "hand", "parent": "a"}, {"name": "n"}],
            "instances": [{"name": "a", "effect": "dot.json", "follow": "arm"}],
            "timeline": [{"move": "top", "scale": %d, "over": 2},
                         {"time": %g, "set": "n", "parent": "hand"}]),
                                                  cases[i].from, cases[i].to, cases[i].time);
        put_scene(members);
        assert_int_equal(run("check scene.json")->status, cases[i].status);
    }
    // The end of a ride puts an instance back in its parent.
    put_scene(STRINGIZE(
        "nodes": [{"name": "top", "scale": 0}, {"name": "ship"}],
        "instances": [{"name": "a", "effect": "dot.json", "parent": "top", "follow": "ship"}],
        "timeline": [{"move": "top", "scale": 1, "over": 2}, {"time": 1, "set": "a", "follow": null}]));
    assert_value(sim("--time 2"), "time", 2);
}

static void paths_start_at_the_file_that_a_link_leads_to(void **state) {
    (void)state;
    put_file("lib/p.json", STRINGIZE({"favilla": 1, "palette": [[0, "#f00"]]}));
    put_file("lib/a.json",
             STRINGIZE({"favilla": 1, "palettes": {"m": "p.json"}, "emitters": [{}]}));
    put_file("level/real.json",
             STRINGIZE({
        "favilla": 1, "instances": [{"name": "a", "effect": "a.json"}],
        "timeline": [{"set": "a", "path": "emitters[0].size", "value": 2}]}));
    assert_int_equal(symlink("../lib/a.json", "level/a.json"), 0);
    assert_int_equal(symlink("level/real.json", "scene.json"), 0);
    assert_string_equal(run("check scene.json --deps")->out, "level/a.json\nlevel/../lib/p.json\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(entries_apply_before_the_first_step_at_or_after_their_time),
        scratch_test(entries_at_one_time_apply_as_listed),
        scratch_test(a_move_streaks_unless_it_teleports),
        scratch_test(prewarm_happens_at_the_first_pose),
        scratch_test(moves_of_different_channels_overlap),
        scratch_test(things_may_refer_to_those_listed_later),
        scratch_test(a_parent_may_start_at_a_scale_of_zero),
        scratch_test(a_follower_leaves_its_trail_in_its_parent),
        scratch_test(changing_the_tree_moves_nothing_on_screen),
        scratch_test(playback_follows_the_timeline),
        scratch_test(a_set_changes_one_instance),
        scratch_test(paths_in_a_set_are_relative_to_the_scene),
        scratch_test(the_seed_is_the_place_in_the_list),
        scratch_test(positions_stay_exact_a_million_units_out),
        scratch_test(a_teleport_leaves_other_moves_their_streaks),
        scratch_test(a_teleport_jumps_while_another_channel_runs),
        scratch_test(a_play_leaves_the_instance_playing),
        scratch_test(a_new_parent_is_checked_at_the_scale_that_it_has_by_then),
        scratch_test(paths_start_at_the_file_that_a_link_leads_to),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
