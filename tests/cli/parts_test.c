// Parts of the command that its output does not show in full.
#include "common/scratch.h"
#include "scene.h"
#include "scene/script.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static unsigned short random_state[3] = {3, 1, 4};

static const char full_scene[] = STRINGIZE({
    "favilla": 1, "camera": {"position": [0, 1, 5], "height": 4},
    "nodes": [{"name": "n", "rotation": [0, 0, 90]}, {"name": "m", "parent": "a", "scale": 2}],
    "instances": [{"name": "a", "parent": "n", "seed": 1, "palettes": {"p": [[0, "#123"]]},
        "effect": {"palettes": {"p": [[0, "#fff"]]}, "emitters": [
            {"loop": false, "planar": true, "spawn": {"rate": 9}, "start": {"lifetime": 2}}]}}],
    "timeline": [{"time": 0, "move": "a", "position": [1, 0, 0], "over": 3},
        {"time": 1, "set": "a", "space": {"node": "m"}, "path": "emitters[0].size", "value": 2},
        {"time": 1, "emit": "a", "count": 3}, {"time": 2, "destroy": "n"}]});

static scene *load_text(const char *text, size_t size, fv_error *error) {
    return scene_from_tree(fv_json_parse(text, size, "s.json", NULL, error), "s.json", error);
}

static void a_scene_describes_itself_and_starts_afresh(void **state) {
    (void)state;
    fv_error error;
    scene *stage = load_text(full_scene, strlen(full_scene), &error);
    assert_true(scene_get_camera(stage)->is_orthographic && scene_get_camera(stage)->height == 4);
    assert_true(scene_is_planar(stage) && !scene_loops(stage));
    assert_true(scene_duration(stage) == 3 + 1 + 2);

    uint64_t hashes[2] = {0, 1};
    for (int play = 0; play < 2; play++) {
        assert_true(play == 0 ? scene_start(stage, FV_SIMD_BEST, &error)
                              : scene_replay(stage, &error));
        while (!scene_is_finished(stage)) {
            hashes[play] = fv_world_hash(scene_world(stage));
            assert_true(scene_step(stage, 0.25, &error));
        }
        assert_true(scene_time(stage) == 3);
    }
    assert_true(hashes[0] == hashes[1]);
    scene_destroy(stage);
}

static void keep_position(void *user, const fv_particle *particle) {
    fv_vec3 **next = user;
    *(*next)++ = particle->position;
}

static void copies_have_their_own_place_and_seed(void **state) {
    (void)state;
    const char *text =
        STRINGIZE({"favilla": 1, "emitters": [
        {"spawn": {"rate": 1}, "start": {"speed": {"min": 1, "max": 2}}}]});
    fv_error error;
    scene *stage = load_text(text, strlen(text), &error);
    assert_false(scene_start_copies(stage, FV_SIMD_BEST, MAX_SCENE_COPIES + 1, &error));
    assert_true(scene_start_copies(stage, FV_SIMD_BEST, 2, &error));
    assert_true(scene_step(stage, 0.5, &error));
    assert_int_equal(fv_world_get_stats(scene_world(stage)).alive, 2);
    fv_vec3 positions[2];
    fv_vec3 *next = positions;
    fv_world_visit_particles(scene_world(stage), keep_position, &next);
    assert_true(positions[0].x != positions[1].x && positions[0].y != positions[1].y);
    scene_destroy(stage);
}

static void changed_scenes_play_or_are_explained(void **state) {
    (void)state;
    static const char likely[] = "0123456789-amn ";
    int played = 0;
    for (int round = 0; round < 5000; round++) {
        char text[sizeof full_scene];
        memcpy(text, full_scene, sizeof text);
        text[nrand48(random_state) % (sizeof text - 1)] =
            likely[nrand48(random_state) % (sizeof likely - 1)];
        fv_error error;
        scene *stage = load_text(text, sizeof text - 1, &error);
        if (!stage) {
            assert_memory_equal(error.message, "s.json:", strlen("s.json:"));
            continue;
        }
        assert_true(scene_start(stage, FV_SIMD_BEST, &error));
        for (int step = 0; step < 4; step++) {
            assert_true(scene_step(stage, 1, &error));
        }
        scene_destroy(stage);
        played++;
    }
    assert_in_range(played, 100, 2500);
}

static void a_scene_has_a_limit(void **state) {
    (void)state;
    FILE *file = fopen("crowd.json", "w");
    fputs("{\"favilla\": 1, \"nodes\": [{}", file);
    for (int i = 0; i < 16384; i++) {
        fputs(", {}", file);
    }
    fputs("]}", file);
    fclose(file);
    fv_error error;
    assert_null(scene_load("crowd.json", &error));
    assert_int_equal(error.status, FV_ERROR_LIMIT);
}

static void instances_share_the_files_that_they_name(void **state) {
    (void)state;
    put_file("p.json", STRINGIZE({"favilla": 1, "palette": [[0, "#f00"]]}));
    put_file("a.json", STRINGIZE({"favilla": 1, "palettes": {"m": "p.json"}, "emitters": [{}]}));
    put_file("s.json",
             STRINGIZE({
        "favilla": 1, "instances": [{"effect": "a.json", "palettes": {"m": "p.json"}},
                                    {"effect": "a.json", "palettes": {"m": "p.json"}}]}));
    fv_error error;
    scene_script script = {.path = strdup("s.json"), .tree = fv_json_load("s.json", NULL, NULL)};
    assert_true(script_read(&script, &error));
    const scene_thing *things = script.things;
    assert_ptr_equal(things[0].effect, things[1].effect);
    assert_ptr_equal(things[0].settings.palettes->palette, things[1].settings.palettes->palette);
    script_free(&script);
}

static void copies_of_a_wide_scene_do_not_overlap(void **state) {
    (void)state;
    const char *text = STRINGIZE({"favilla": 1, "emitters": [
        {"spawn": {"rate": 1}, "start": {"speed": 100, "direction": [1, 0, 0]}}]});
    fv_error error;
    scene *stage = load_text(text, strlen(text), &error);
    assert_true(scene_start_copies(stage, FV_SIMD_BEST, 2, &error));
    assert_true(scene_step(stage, 0.5, &error));
    fv_vec3 positions[2];
    fv_vec3 *next = positions;
    fv_world_visit_particles(scene_world(stage), keep_position, &next);
    assert_in_range(positions[1].x - positions[0].x, 100, 150);
    scene_destroy(stage);
}

static void a_scene_lasts_as_long_as_a_launch_asks(void **state) {
    (void)state;
    const char *text =
        STRINGIZE({"favilla": 1, "decals": {"wet": {"lifetime": 1}}, "timeline": [
        {"time": 1, "decal": "a", "kind": "wet", "position": [0, 0, 0], "lifetime": 5}]});
    fv_error error;
    scene *stage = load_text(text, strlen(text), &error);
    assert_non_null(stage);
    assert_float_equal(scene_duration(stage), 1 + 5, 1e-6);
    scene_destroy(stage);
}

static void an_unnamed_child_ends_with_its_parent(void **state) {
    (void)state;
    const char *text =
        STRINGIZE({"favilla": 1, "emitters": [
        {"loop": false, "spawn": {"rate": 1},
         "sub_emitters": [{"on": "death", "emitter": "emitter1"}]},
        {"loop": true}]});
    fv_error error;
    scene *stage = load_text(text, strlen(text), &error);
    assert_non_null(stage);
    assert_false(scene_loops(stage));
    scene_destroy(stage);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_scene_describes_itself_and_starts_afresh),
        cmocka_unit_test(copies_have_their_own_place_and_seed),
        cmocka_unit_test(changed_scenes_play_or_are_explained),
        scratch_test(a_scene_has_a_limit),
        scratch_test(instances_share_the_files_that_they_name),
        cmocka_unit_test(copies_of_a_wide_scene_do_not_overlap),
        cmocka_unit_test(a_scene_lasts_as_long_as_a_launch_asks),
        cmocka_unit_test(an_unnamed_child_ends_with_its_parent),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
