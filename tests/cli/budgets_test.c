// Budgets, viewers and seeks in scenes, as `sim` and `bench` report them.
#include "run.h"

#include <string.h>

static void a_scene_has_no_viewer_unless_it_has_a_budget(void **state) {
    (void)state;
    put_scene(STRINGIZE(
        "camera": {"position": [0, 0, 20]},
        "instances": [{"effect": {"budget": {"thin_distance": 10},
                                  "emitters": [{"spawn": {"rate": 100}}]}}]));
    assert_value(sim("--time 1"), "born", 100);
    const fv_tree *halved = sim("--time 1 --quality 0.5");
    assert_value(halved, "born", 50);
    assert_value(halved, "lost.quality", 50);
    put_scene(STRINGIZE(
        "camera": {"position": [0, 0, 20]}, "budget": {"thin_distance": 10},
        "instances": [{"effect": {"emitters": [{"spawn": {"rate": 100}}]}}]));
    assert_value(sim("--time 1"), "lost.distance", 75);
}

static void a_viewer_that_turns_away_and_back_finds_it_caught_up(void **state) {
    (void)state;
    put_scene(STRINGIZE(
        "budget": {"viewer": "player", "Out_Of_View": "CATCH_UP"},
        "nodes": [{"name": "player", "position": [0, 0, 20]}],
        "instances": [{"effect": {"budget": {"radius": 1}, "emitters": [
            {"spawn": {"rate": 10}, "start": {"lifetime": 100}}]}}],
        "timeline": [{"time": 1, "move": "player", "rotation": [0, 180, 0]},
                     {"time": 3, "move": "player", "rotation": [0, 0, 0]}]));
    const fv_tree *away = sim("--time 3");
    assert_value(away, "asleep", 1);
    assert_value(away, "born", 10);
    assert_value(sim("--time 4"), "born", 40);
}

static void priorities_and_seeks_reach_their_instances(void **state) {
    (void)state;
    put_scene(STRINGIZE(
        "budget": {"particles": 100},
        "instances": [{"effect": {"emitters": [{"spawn": {"rate": 10}}]}},
                      {"name": "b", "priority": 1, "effect": {"emitters": [
                          {"spawn": {"rate": 10}, "start": {"lifetime": 10}}]}}],
        "timeline": [{"time": 1, "seek": "b", "to": 5}]));
    const fv_tree *later = sim("--time 2");
    assert_value(later, "alive", 60);
    assert_value(later, "lost.budget", 20);
}

static void bench_tells_what_each_effect_costs(void **state) {
    (void)state;
    put_scene(STRINGIZE(
        "instances": [{"effect": "dot.json"}, {"effect": "dot.json"},
                      {"effect": {"emitters": [{"spawn": {"rate": 100}}]}}]));
    const outcome *result = run("bench scene.json --quality 0.5");
    assert_contains(result->out, "births, to quality\n");
    assert_contains(result->out, "        2         0         0");
    assert_contains(result->out, "dot.json\n        1        ");
}

static void mistakes_are_named(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"\"budget\": {\"qualty\": 1}, \"nodes\": []", "budget.qualty: unknown field"},
        {"\"budget\": {\"viewer\": \"x\"}, \"nodes\": []", "budget.viewer: no node"},
        {"\"budget\": {\"out_of_view\": \"x\"}, \"nodes\": []", "expected \"simulate\""},
        {"\"instances\": [{\"effect\": \"dot.json\", \"priority\": 0.5}]", "priority: must be a"},
        {"\"instances\": [{\"effect\": \"dot.json\"}], \"timeline\": [{\"seek\": \"instance0\"}]",
         "timeline[0].to"},
    };
    for (int i = 0; i < COUNT_OF(cases); i++) {
        put_scene(cases[i][0]);
        assert_refused("sim scene.json --time 1", 1, cases[i][1]);
    }
    assert_refused("sim scene.json --time 1 --quality 2", 2, "must be from 0 to 1");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(a_scene_has_no_viewer_unless_it_has_a_budget),
        scratch_test(a_viewer_that_turns_away_and_back_finds_it_caught_up),
        scratch_test(priorities_and_seeks_reach_their_instances),
        scratch_test(bench_tells_what_each_effect_costs),
        scratch_test(mistakes_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
