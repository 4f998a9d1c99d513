// The command line, and what sim, check and bench print.
#include "run.h"

#include <favilla/world.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void put_effect(const char *path, const char *emitters) {
    char text[1024];
    snprintf(text, sizeof text, "{\"favilla\": 1, \"emitters\": [%s]}", emitters);
    put_file(path, text);
}

static void wrong_usage_exits_with_2(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"", "a command is needed"},
        {"simulate a.json", "unknown command \"simulate\""},
        {"sim --time 1", "a file is needed"},
        {"sim a.json", "--time is needed"},
        {"sim a.json b.json --time 1", "takes one file"},
        {"sim a.json --time", "--time needs a value"},
        {"sim a.json --time 1,5", "decimal point"},
        {"sim a.json --time nan", "not a number"},
        {"sim a.json --time -1", "--time: must be from 0"},
        {"sim a.json --time 1 --fps 0", "--fps: must be from"},
        {"sim a.json --time 1e7 --fps 1000", "limit of 100000000 steps"},
        {"sim a.json --time 1 --evry", "unknown option --evry"},
        {"sim a.json --time 1 -x", "unknown option -x"},
        {"sim a.json --time 1 --every=2", "--every takes no value"},
        {"sim a.json --time 1 --raw", "--raw is not for this command"},
        {"sim a.json --time 1 --simd mmx", "must be scalar"},
        {"render a.json", "-o is needed"},
        {"render a.json -o a.png --size 800", "like 800x600"},
        {"render a.json -o a.png --size 0x600", "like 800x600"},
        {"render a.json -o a.png --background #12", "--background"},
        {"bench a.json --instances 1.5", "whole number"},
    };
    for (int i = 0; i < COUNT_OF(cases); i++) {
        assert_refused(cases[i][0], 2, cases[i][1]);
    }
}

static void errors_exit_with_1(void **state) {
    (void)state;
    put_effect("a.json", "{}");
    put_file("lava.json", STRINGIZE({"favilla": 1, "palette": [[0, "#f80"]]}));
    assert_refused("sim none.json --time 1", 1, "none.json: cannot read");
    assert_refused("sim lava.json --time 1", 1, "lava.json: this is a palette");
    assert_refused("sim a.json --time 1 --threads 65", 2, "64");
    assert_refused("bench a.json", 1, "nothing to measure");
    assert_int_equal(run("sim a.json --time=1 --threads 2")->status, 0);

    const char *const printing[] = {"sim a.json --time 1", "sim a.json --time 99 --every", "-h"};
    for (int i = 0; i < COUNT_OF(printing); i++) {
        const outcome *result = run_into("/dev/full", printing[i]);
        assert_contains(result->err, "cannot write to standard output: No space");
        assert_int_equal(result->status, 1);
    }
}

static void every_command_has_help(void **state) {
    (void)state;
    static const char *const names[] = {"view", "render", "bake",   "shaders",
                                        "sim",  "check",  "import", "bench"};
    for (int i = 0; i < COUNT_OF(names); i++) {
        char text[64];
        assert_contains(run("--help")->out, names[i]);
        snprintf(text, sizeof text, "%s --help", names[i]);
        const outcome *result = run(text);
        snprintf(text, sizeof text, "Usage: favilla %s FILE", names[i]);
        assert_contains(result->out, text);
        assert_int_equal(result->status, 0);
    }
    assert_string_equal(run("--version")->out, "favilla " FV_VERSION "\n");
}

static void builtin_effects_are_found_from_any_folder(void **state) {
    (void)state;
    double born = at(run("sim " SOURCE_DIR "/effects/hit.json --time 1")->json, "born")->number;
    assert_true(born > 0);
    assert_value(run("sim builtin:hit --time 1")->json, "born", born);
    assert_value(run("sim builtin:hit.json --time 1")->json, "born", born);
    assert_int_equal(run("check builtin:scenes/rain builtin:palettes/lava")->status, 0);
    assert_refused("check builtin:hit builtin:campfier", 1,
                   "builtin:campfier: no such effect; there are blood, ");
    assert_refused("sim hit --time 1", 1, "hit: cannot read");
}

static void sim_reports_every_field(void **state) {
    (void)state;
    put_effect("a\"b.json",
               STRINGIZE({
        "name": "x\\y", "spawn": {"bursts": [{"count": 1}]}, "alpha": 0.25, "emission": 3,
        "start": {"lifetime": 2, "speed": 4, "size": 0.5, "rotation": 12, "color": [1, 0.5, 0]}}));
    const fv_tree *now = run("sim a\"b.json --time 0.504")->json;
    assert_true(at(now, "time")->number == 0.5);
    assert_value(now, "born", 1);
    assert_value(now, "alive", 1);
    assert_int_equal(strlen(at(now, "hash")->string), 16);
    assert_true(at(now, "bounds.0.1")->number <= 1.75 && at(now, "bounds.1.1")->number >= 2.25);
    assert_int_equal(at(now, "decals")->type, FV_TREE_LIST);
    assert_int_equal(at(now, "events")->count, 0);
    assert_null(fv_tree_member(now, "dropped"));

    assert_position(now, 0, 0, 2, 0);
    const fv_tree *particle = at(now, "particles.0");
    assert_string_equal(at(particle, "instance")->string, "a\"b");
    assert_string_equal(at(particle, "emitter")->string, "x\\y");
    assert_value(particle, "id", 0);
    assert_value(particle, "age", 0.5);
    assert_value(particle, "lifetime", 2);
    assert_value(particle, "velocity.1", 4);
    assert_value(particle, "size.1", 0.5);
    assert_value(particle, "rotation", 12);
    assert_value(particle, "color.1", 0.5);
    assert_value(particle, "alpha", 0.25);
    assert_value(particle, "emission", 3);
    assert_int_equal(at(particle, "data")->type, FV_TREE_OBJECT);
}

static void events_are_printed_once(void **state) {
    (void)state;
    put_effect("scene.json",
               STRINGIZE({"loop": false, "duration": 0.1,
                                        "spawn": {"bursts": [{"count": 1}]}}));
    const fv_tree *end = sim("--time 3 --summary");
    assert_int_equal(at(end, "events")->count, 1);
    assert_value(end, "events.0.time", 1);
    assert_string_equal(at(end, "events.0.type")->string, "finished");
    assert_string_equal(at(end, "events.0.instance")->string, "scene");
    assert_int_equal(at(end, "bounds")->type, FV_TREE_NULL);
    assert_true(!fv_tree_member(end, "particles") && !fv_tree_member(end, "decals"));

    const char *line = run("sim scene.json --time 2 --fps 2 --every")->out;
    for (int step = 1; step <= 4; step++) {
        size_t length = strcspn(line, "\n");
        fv_tree *now = fv_json_parse(line, length, NULL, NULL, NULL);
        assert_value(now, "time", step / 2.0);
        assert_int_equal(at(now, "events")->count, step == 2);
        fv_json_free(now);
        line += length + 1;
    }
    assert_string_equal(line, "");
}

static void prewarm_and_dropped_births_show(void **state) {
    (void)state;
    put_effect("scene.json",
               STRINGIZE({"prewarm": 0.5, "max_particles": 3, "spawn": {"rate": 10}}));
    const fv_tree *start = sim("--time 0");
    assert_int_equal(at(start, "particles")->count, 3);
    assert_value(start, "dropped", 2);
}

static void counts_do_not_depend_on_the_frame_rate(void **state) {
    (void)state;
    put_effect(
        "scene.json",
        STRINGIZE({
        "delay": 0.25, "spawn": {"rate": 7, "bursts": [{"time": 0.99, "count": 10}]}}));
    const char *const rates[] = {"--time 5 --fps 10", "--time 5", "--time 5 --fps 1000",
                                 "--time 5 --fps 0.2"};
    for (int i = 0; i < COUNT_OF(rates); i++) {
        const fv_tree *now = sim(rates[i]);
        assert_value(now, "born", ceil(4.75 * 7) + 4 * 10);
        assert_value(now, "alive", 7 + 10);
    }
}

static void every_instruction_set_gives_the_same_text(void **state) {
    (void)state;
    put_effect("a.json", STRINGIZE({
        "spawn": {"rate": 50}, "shape": {"type": "sphere"}, "start": {"speed": 1}}));
    char *expected = strdup(run("sim a.json --time 1")->out);
    for (fv_simd simd = FV_SIMD_SCALAR; simd < FV_SIMD_COUNT; simd++) {
        char arguments[64];
        snprintf(arguments, sizeof arguments, "sim a.json --time 1 --simd %s", fv_simd_name(simd));
        if (fv_simd_is_available(simd)) {
            assert_string_equal(run(arguments)->out, expected);
        } else {
            assert_refused(arguments, 1, "not available");
        }
    }
    free(expected);
}

static void any_effect_file_plays_bare(void **state) {
    (void)state;
    const char *emitter = STRINGIZE({"space": {"node": "ship"}, "spawn": {"rate": 2}});
    put_effect("root.json", emitter);
    put_effect("caf\xe9.json", emitter);
    assert_string_equal(at(run("sim root.json --time 1")->json, "particles.0.instance")->string,
                        "root");
    assert_string_equal(at(run("sim caf\xe9.json --time 1")->json, "particles.0.instance")->string,
                        "effect");
}

static void check_goes_through_every_file(void **state) {
    (void)state;
    // A Targa image of one grey pixel.
    static const unsigned char pixel[] = {0, 0, 3, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 1, 0, 8, 0, 99};
    put_file("fx/lava.json", STRINGIZE({"favilla": 1, "palette": [[0, "#f80"]]}));
    put_file("fx/a.json",
             STRINGIZE({
        "favilla": 1, "palettes": {"m": "lava.json"},
        "emitters": [{"render": {"texture": "a.tga"}}, {"render": {"texture": "builtin:soft"}}]}));
    put_scene(STRINGIZE("instances": [{"effect": "fx/a.json"}, {"effect": "fx\\a.json"}]));
    assert_refused("check scene.json", 1, "scene.json: texture fx/a.tga: cannot read");
    put_file("fx/a.tga", "not a picture");
    assert_refused("check fx/a.json", 1, "fx/a.tga");
    put_bytes("fx/a.tga", pixel, sizeof pixel);
    assert_string_equal(run("check scene.json --deps")->out, "fx/a.json\nfx/lava.json\nfx/a.tga\n");

    put_file("bad.json", STRINGIZE({"favilla": 1, "palette": [[0, "#f8"]]}));
    const outcome *result = run("check bad.json fx/lava.json none.json scene.json");
    assert_int_equal(result->status, 1);
    assert_string_equal(result->out, "fx/lava.json: ok\nscene.json: ok\n");
    assert_contains(result->err, "bad.json: palette[0]");
    assert_contains(result->err, "\nnone.json: ");
}

static void bench_finds_the_steady_state(void **state) {
    (void)state;
    put_effect("a.json", STRINGIZE({"delay": 1, "spawn": {"rate": 60}, "start": {"lifetime": 30}}));
    const fv_tree *cost = run("bench a.json --instances 3 --simd scalar --json")->json;
    assert_float_equal(at(cost, "live")->number, 3 * 1800, 3);
    assert_true(at(cost, "ns_per_particle")->number > 0);
    assert_value(cost, "instances", 3);
    assert_string_equal(at(cost, "simd")->string, "scalar");

    // They are alive for 29 of the 60 frames of each play.
    put_effect("a.json", STRINGIZE({
        "loop": false, "spawn": {"bursts": [{"count": 600}]}, "start": {"lifetime": 0.5}}));
    assert_contains(run("bench a.json")->out, "live             290\n");
}

static void sim_prints_floats_that_read_back(void **state) {
    (void)state;
    put_effect("scene.json", STRINGIZE({
        "spawn": {"rate": 1}, "start": {"size": 0.123456789, "rotation": -0.0}}));
    assert_true((float)at(sim("--time 0.5"), "particles.0.size.0")->number == 0.123456789F);
    assert_contains(run("sim scene.json --time 0.5")->out, "\"rotation\": 0, ");
}

static void a_render_spares_the_texture_that_it_draws_with(void **state) {
    (void)state;
    put_file("smoke.png", "the artist's texture");
    put_effect("smoke.json", STRINGIZE({"spawn": {"rate": 1}, "render": {"texture": "smoke.png"}}));
    assert_refused("render smoke.json -o ./smoke.png", 1, "smoke.png: is an input");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(wrong_usage_exits_with_2),
        scratch_test(errors_exit_with_1),
        scratch_test(every_command_has_help),
        scratch_test(builtin_effects_are_found_from_any_folder),
        scratch_test(sim_reports_every_field),
        scratch_test(events_are_printed_once),
        scratch_test(prewarm_and_dropped_births_show),
        scratch_test(counts_do_not_depend_on_the_frame_rate),
        scratch_test(every_instruction_set_gives_the_same_text),
        scratch_test(any_effect_file_plays_bare),
        scratch_test(check_goes_through_every_file),
        scratch_test(bench_finds_the_steady_state),
        scratch_test(sim_prints_floats_that_read_back),
        scratch_test(a_render_spares_the_texture_that_it_draws_with),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
