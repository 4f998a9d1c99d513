// Models in scenes, the files that scenes need, and what scenes set for drawing.
#include "model/sample_models.h"
#include "run.h"

#include <math.h>
#include <stdio.h>
#include <unistd.h>

// clang-format off
static void joints_carry_instances_and_are_frames(void **state) {
    (void)state;
    put_arm("arm.gltf");
    put_scene(STRINGIZE(
        "instances": [
            {"name": "held", "effect": "dot.json", "parent": "a/b/hand", "position": [1, 0, 0],
             "sort_layer": 2},
            {"name": "led", "effect": "dot.json", "follow": "a/b/hand", "space": "world",
             "sort_layer": 3},
            {"name": "framed", "effect": {"emitters":
                [{"space": {"node": "a/b/elbow"}, "start": {"lifetime": 9}}]}},
            {"name": "edited", "effect": "dot.json", "position": [10, 3, 0], "sort_layer": 1}],
        "models": [{"name": "a/b", "file": "arm.gltf", "animation": 0, "position": [10, 0, 0]}],
        "timeline": [{"set": "edited", "path": "emitters[0].space", "value": {"node": "a/b/hand"}},
                     {"emit": "held"}, {"emit": "led"}, {"emit": "framed"}, {"emit": "edited"}]));
    const fv_tree *now = sim("--time 1");
    assert_position(now, 0, 0, 1, -1);
    assert_position(now, 1, 10, 1, 2);
    assert_position(now, 2, 11, 1, 1);
    assert_position(now, 3, 10, 2, 0);
}

static void a_model_rests_moves_changes_its_clip_and_goes(void **state) {
    (void)state;
    put_arm("arm.gltf");
    put_scene(STRINGIZE(
        "models": [{"name": "arm", "file": "arm.gltf"}],
        "instances": [{"name": "held", "effect": "dot.json", "parent": "arm/hand"}],
        "timeline": [{"emit": "held"}, {"move": "arm", "position": [4, 0, 0], "over": 1},
                     {"time": 2, "set": "arm", "animation": "bend"},
                     {"time": 2.5, "destroy": "arm"}]));
    assert_position(sim("--time 0.5"), 0, 2, 2, 0);
    assert_position(sim("--time 2.5"), 0, 4, 1 + sqrt(0.5), sqrt(0.5));
    assert_position(sim("--time 9"), 0, 4, 1 + sqrt(0.5), sqrt(0.5));
}

static void bench_replays_an_effect_beside_a_model_that_never_rests(void **state) {
    (void)state;
    put_arm("arm.gltf");
    put_scene(STRINGIZE(
        "models": [{"file": "arm.gltf", "animation": 0}],
        "instances": [{"effect": {"emitters": [{"loop": false, "start": {"lifetime": 0.5},
                                                "spawn": {"bursts": [{"count": 600}]}}]}}]));
    // They are alive for 29 of the 60 frames of each play.
    assert_contains(run("bench scene.json")->out, "live             290\n");
}

static void particles_are_born_on_mesh_files_and_on_models(void **state) {
    (void)state;
    put_file("tile.obj", "v 1 0 0\nv 0 2 0\nv 0 0 3\nf 1 2 3\n");
    put_file("on.json", STRINGIZE({"favilla": 1, "emitters": [{"start": {"lifetime": 9},
        "shape": {"type": "mesh", "mesh": "tile.obj", "vertices": true, "sweep": "in_order"}}]}));
    put_scene(STRINGIZE(
        "instances": [
            {"name": "meshed", "effect": "on.json", "position": [10, 0, 0]},
            {"name": "burning", "surface": "hero", "sort_layer": 1, "effect": {"emitters":
                [{"shape": {"type": "receiver", "vertices": true, "sweep": "in_order"}}]}}],
        "models": [{"name": "hero", "file": "tile.obj", "position": [0, 5, 0]}],
        "timeline": [{"emit": "meshed", "count": 2}, {"emit": "burning"},
                     {"set": "burning", "surface": null}, {"emit": "burning"}]));
    const fv_tree *now = sim("--time 0.1");
    assert_position(now, 0, 11, 0, 0);
    assert_position(now, 1, 10, 2, 0);
    assert_position(now, 2, 1, 5, 0);
    assert_position(now, 3, 0, 0, 0);
    assert_contains(run("check on.json --deps")->out, "tile.obj");
    put_scene(STRINGIZE("instances": [{"name": "a", "effect": "dot.json", "surface": "a"}]));
    assert_refused("check scene.json", 1, "instances[0].surface: \"a\" is not a model");
    unlink("tile.obj");
    assert_refused("sim on.json --time 1", 1, "on.json: shape.mesh: ");
}

static void particles_come_in_the_cameras_order(void **state) {
    (void)state;
    put_scene(STRINGIZE(
        "camera": {"position": [0, 0, -9], "target": [0, 0, 0]},
        "instances": [
            {"name": "unseen", "effect": {"emitters": [{"render": {"type": "none"}}]}},
            {"name": "top", "effect": "dot.json", "position": [0, 0, 9], "sort_layer": 1},
            {"name": "near", "effect": "dot.json", "position": [1000, 0, 1]},
            {"name": "far", "position": [0, 0, 2], "effect": {"emitters":
                [{"space": "root", "render": {"sort": "depth"}}]}}],
        "timeline": [{"emit": "unseen"}, {"emit": "top"}, {"emit": "near"}, {"emit": "far"},
                     {"move": "far", "position": [0, 0, 3]}, {"emit": "far"},
                     {"time": 0.5, "set": "top", "sort_layer": -1}]));
    const char *const names[] = {"far", "far", "near", "top", "unseen"};
    const fv_tree *particles = at(sim("--time 0.5"), "particles");
    for (int i = 0; i < COUNT_OF(names); i++) {
        assert_string_equal(at(&particles->items[i], "instance")->string, names[i]);
    }
    assert_value(particles, "0.id", 1);
    assert_string_equal(at(sim("--time 0.6"), "particles.0.instance")->string, "top");
}

static void instances_have_their_own_data(void **state) {
    (void)state;
    put_file("data.json", STRINGIZE({"favilla": 1, "emitters": [{"start": {"lifetime": 4},
        "data": {"heat": {"curve": [[0, 0], [1, 8]]}, "Tint": [1, 0.5, 0]}}]}));
    put_scene(STRINGIZE(
        "instances": [{"name": "a", "effect": "data.json"},
                      {"name": "b", "effect": "data.json", "data": {"heat": 7, "Tint": "#00f"}}],
        "timeline": [{"emit": "a"}, {"emit": "b"}, {"time": 1, "set": "b", "data": {"heat": null}}]));
    const fv_tree *now = sim("--time 1");
    assert_value(now, "particles.0.data.heat", 2);
    assert_value(now, "particles.0.data.Tint.1", 0.5);
    assert_value(now, "particles.1.data.heat", 7);
    assert_value(now, "particles.1.data.Tint.2", 1);
    assert_value(sim("--time 2"), "particles.1.data.heat", 4);
}

static void deps_lists_all_that_drawing_needs(void **state) {
    (void)state;
    put_arm("art/arm.gltf");
    put_file("fx/chip.obj", "mtllib chip.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    put_file("fx/chip.mtl", "newmtl plain\n");
    put_file("fx/glow.glsl", "#include \"lib/wave.glsl\"\n");
    put_file("fx/lib/wave.glsl", "void fragment(inout Fragment f) {}\n");
    put_file("fx/chips.json", STRINGIZE({"favilla": 1, "emitters": [
        {"render": {"type": "mesh", "mesh": "chip.obj", "shader": "glow.glsl"}}]}));
    // An edit keeps the effect's own paths.
    put_scene(STRINGIZE(
        "models": [{"file": "art/arm.gltf"}], "instances": [{"name": "a", "effect": "fx/chips.json"}],
        "timeline": [{"set": "a", "path": "emitters[0].size", "value": 2}]));
    const outcome *result = run("check scene.json --deps");
    assert_string_equal(result->err, "");
    assert_string_equal(result->out, "art/arm.gltf\nart/arm.gltf.bin\nfx/chips.json\nfx/chip.obj\n"
                                     "fx/chip.mtl\nfx/glow.glsl\nfx/lib/wave.glsl\n");

    unlink("fx/lib/wave.glsl");
    assert_refused("check scene.json", 1, "wave.glsl");
    unlink("fx/chip.obj");
    assert_refused("check scene.json", 1, "scene.json: mesh fx/chip.obj");
    assert_value(sim("--time 1"), "born", 0);
}

static void check_misses_no_texture(void **state) {
    (void)state;
    put_file("wall.obj", "mtllib wall.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nusemtl a\nf 1 2 3\n");
    put_scene(STRINGIZE("models": [{"file": "wall.obj"}]));
    assert_refused("check scene.json", 1, "scene.json: materials wall.mtl");
    put_file("wall.mtl", "newmtl a\nmap_Kd brick.png\n");
    assert_refused("check scene.json", 1, "scene.json: texture brick.png");
    put_scene(STRINGIZE("nodes": [], "decals": {"a": {"render": {"texture": "hole.png"}}}));
    assert_refused("check scene.json", 1, "scene.json: texture hole.png");
}

static void mistakes_name_their_place(void **state) {
    (void)state;
    static const char *const mistakes[][2] = {
        {STRINGIZE({"decal": "a", "on": ["arm", "x"]}), "on[1]: no node, model or instance is named"},
        {STRINGIZE({"decal": "a", "on": "dot"}), "on: \"dot\" is not a model"},
        {STRINGIZE({"decal": "a", "on": []}), "on: names no model"},
        {STRINGIZE({"decal": "a", "size": [1, 0, 1]}), "size[1]: must be at least"},
        {STRINGIZE({"decal": "a", "size": []}), "size: must have 1 to 3 numbers"},
        {STRINGIZE({"decal": "a", "direction": [0, 0, 0]}), "direction: must not be zero"},
        {STRINGIZE({"decal": "a", "kind": "splat"}), "kind: neither the scene nor its effects"},
        {STRINGIZE({"decal": "a", "color": "red"}), "color: must be \"#rrggbb\""},
        {STRINGIZE({"decal": "a", "ofset": 1}), "ofset: unknown field; did you mean \"offset\""},
        {STRINGIZE({"destroy": "a"}, {"time": 1, "decal": "a"}), "destroy: there is no decal named"},
        {STRINGIZE({"time": 1, "decal": "a", "on": "arm"}, {"destroy": "arm"}),
         "on: \"arm\" has been destroyed by then"},
        {STRINGIZE({"destroy": "arm", "over": 1}), "over: only a decal can fade out"},
        {STRINGIZE({"wipe": "dot"}), "wipe: \"dot\" is an instance, not a model"},
        {STRINGIZE({"stop": "arm"}), "stop: \"arm\" is a model, not an instance"},
        {STRINGIZE({"move": "arm/hand", "scale": 2}), "move: \"arm/hand\" is a joint"},
        {STRINGIZE({"set": "dot", "parent": "arm/foot"}),
         "parent: the model \"arm\" has no joint named \"foot\""},
        {STRINGIZE({"set": "arm", "parent": "arm/hand"}), "parent: "},
        {STRINGIZE({"set": "arm", "animation": 1}),
         "animation: arm.gltf has no animation \"1\"; it has 0 (\"bend\")"},
        {STRINGIZE({"set": "dot", "animation": 0}), "animation: \"dot\" is an instance"},
        {STRINGIZE({"set": "dot", "data": {"heat": 1}}), "data: "},
        {STRINGIZE({"set": "dot", "sort_layer": 0.5}), "sort_layer: must be a whole number"},
    };
    // clang-format on
    put_arm("arm.gltf");
    for (int i = 0; i < COUNT_OF(mistakes); i++) {
        char text[1024];
        snprintf(text, sizeof text,
                 "\"models\": [{\"name\": \"arm\", \"file\": \"arm.gltf\"}], \"instances\": "
                 "[{\"name\": \"dot\", \"effect\": \"dot.json\"}], \"timeline\": [%s]",
                 mistakes[i][0]);
        put_scene(text);
        snprintf(text, sizeof text, "scene.json: timeline[0].%s", mistakes[i][1]);
        assert_refused("check scene.json", 1, text);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(joints_carry_instances_and_are_frames),
        scratch_test(a_model_rests_moves_changes_its_clip_and_goes),
        scratch_test(bench_replays_an_effect_beside_a_model_that_never_rests),
        scratch_test(particles_are_born_on_mesh_files_and_on_models),
        scratch_test(particles_come_in_the_cameras_order),
        scratch_test(instances_have_their_own_data),
        scratch_test(deps_lists_all_that_drawing_needs),
        scratch_test(check_misses_no_texture),
        scratch_test(mistakes_name_their_place),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
