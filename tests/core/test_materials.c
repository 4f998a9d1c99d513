// What an effect says about drawing: materials, flipbooks, and size and rotation on each axis.
#include "core/support.h"

#include <stdio.h>

static fv_world *world_with_one(fv_effect *effect) {
    fv_world *world = new_world();
    assert_true(fv_instance_emit(world, play(world, effect), NULL, 1));
    return world;
}

static fv_frame frame_at(const char *flipbook, double age) {
    fv_world *world = world_with_one(new_emitter("'render': {'flipbook': {%s}}", flipbook));
    step(world, age);
    fv_draw_list *list = new_list();
    assert_true(fv_world_draw(world, NULL, list));
    return *(const fv_frame *)fv_batch_stream(list->batches, FV_STREAM_FRAME);
}

#define GRID "'columns': 4, 'rows': 4"

TEST(a_flipbook_shows_the_frames_that_its_settings_call_for) {
    static const struct {
        const char *flipbook;
        double age;
        int current, next;
        double blend;
    } cases[] = {
        {GRID, 0, 0, 1, 0},
        {GRID, 0.25, 4, 5, 0},
        {GRID ", 'blend': true", 4.25 / 16, 4, 5, 0.25},
        // At the end of its life it shows the last frame, and blends into nothing.
        {GRID ", 'blend': true", 0.999999, 15, 15, 0},
        {GRID ", 'blend': true, 'progress': 1", 0.5, 15, 15, 0},
        {GRID ", 'blend': true, 'cycles': 2", 15.5 / 32, 15, 0, 0.5},
        {GRID ", 'blend': true, 'cycles': 2", 31.5 / 32, 15, 15, 0},
        {GRID ", 'frames': 10", 0.95, 9, 9, 0},
        {GRID ", 'row': 2", 0.3, 9, 10, 0},
        {GRID ", 'row': 3, 'cycles': 2", 0.45, 15, 12, 0},
        {GRID ", 'start': 14", 0.25, 2, 3, 0},
        {GRID ", 'fps': 40", 0.5, 4, 5, 0},
        {GRID ", 'fps': 40, 'cycles': 1", 0.5, 15, 15, 0},
        {GRID ", 'progress': {'curve': [[0, 1], [1, 0]]}", 0.7, 4, 5, 0},
        {"'columns': 256, 'rows': 256", 0.99999, 65535, 65535, 0},
    };
    for (int i = 0; i < COUNT_OF(cases); i++) {
        fv_frame frame = frame_at(cases[i].flipbook, cases[i].age);
        assert_int_equal(frame.current, cases[i].current);
        assert_int_equal(frame.next, cases[i].next);
        assert_near(frame.blend / 65535.0, cases[i].blend, 1e-4);
    }
}

TEST(a_flipbook_at_the_frame_rate_shows_each_frame_once) {
    fv_world *world = world_with_one(new_emitter("'start': {'lifetime': 10}, 'render': "
                                                 "{'flipbook': {'columns': 7, 'fps': 60}}"));
    for (int frame = 0; frame < 500; frame++) {
        assert_near(particles_of(world).at[0].frame, frame % 7, 0);
        step(world, 1 / 60.0);
    }
}

TEST(ranges_pick_rows_and_frames_evenly) {
    fv_world *world = new_world();
    fv_effect *effect = new_emitter("'render': {'flipbook': {'columns': 2, 'rows': 3, 'row': "
                                    "{'min': 0, 'max': 3}, 'progress': {'min': 0, 'max': 1}}}");
    fv_instance_emit(world, play(world, effect), NULL, 6000);
    particles all = particles_of(world);
    int counts[6] = {0};
    for (int i = 0; i < all.count; i++) {
        assert_in_range((int)all.at[i].frame, 0, 5);
        counts[(int)all.at[i].frame]++;
    }
    for (int frame = 0; frame < 6; frame++) {
        assert_near(counts[frame], 1000, 100);
    }
}

TEST(mirrors_are_picked_apart_by_their_chances) {
    fv_world *world = new_world();
    fv_effect *effect = new_emitter("'render': {'mirror_x': 0.5, 'mirror_y': 0.2}");
    fv_instance_emit(world, play(world, effect), NULL, 5000);
    fv_draw_list *list = new_list();
    assert_true(fv_world_draw(world, NULL, list));
    const fv_frame *frames = fv_batch_stream(list->batches, FV_STREAM_FRAME);
    int counts[4] = {0};
    for (int i = 0; i < 5000; i++) {
        counts[frames[i].mirrors & 3]++;
    }
    for (int bits = 0; bits < 4; bits++) {
        assert_near(counts[bits], bits < 2 ? 2000 : 500, 120);
    }
}

TEST(each_axis_has_its_own_size_and_the_living_keep_their_start) {
    fv_effect *effect = new_emitter("'start': {'size': 2, 'scale': [1, 3]}, "
                                    "'scale': {'z': {'curve': [[0, 0], [1, 1]]}, 'x': 0.5}");
    fv_world *world = world_with_one(effect);
    set_json(effect, "emitters[0].start.scale", "[1, 1, 1]");
    step(world, 0.25);
    assert_memory_equal(particles_of(world).at[0].size, ((float[]){1, 6, 0.5f}), 12);
    set_json(effect, "emitters[0].scale", "{}");
    step(world, 0);
    assert_memory_equal(particles_of(world).at[0].size, ((float[]){2, 6, 2}), 12);
}

static void assert_turned(const fv_world *world, int particle, fv_vec3 degrees) {
    fv_quat q = fv_quat_from_euler(degrees);
    float expected[] = {(float)q.x, (float)q.y, (float)q.z, (float)q.w};
    assert_near(quaternion_gap(particles_of(world).at[particle].orientation, expected), 0, 1e-5);
}

TEST(a_mesh_turns_about_x_then_y_then_z) {
    fv_world *world = world_with_one(
        new_emitter("'render': {'type': 'mesh'}, 'start': {'rotation_x': 10, 'rotation_y': 20, "
                    "'rotation': 30, 'spin_x': 40, 'spin_y': -800, 'spin': 120}"));
    step(world, 0.5);
    assert_turned(world, 0, vec(30, -380, 90));
}

TEST(a_mesh_can_turn_about_z_first) {
    // Quarter turns take x to y, then z, then x; y to -x and z; and z to -y. So does one about x.
    fv_world *world = world_with_one(
        new_emitter("'render': {'type': 'mesh', 'rotation_order': 'zxy'},"
                    "'start': {'rotation_x': 90, 'rotation_y': 90, 'rotation': 90}"));
    assert_turned(world, 0, vec(90, 0, 0));
    world = world_with_one(new_emitter("'render': {'type': 'mesh', 'rotation_order': 'zxy'},"
                                       "'start': {'rotation_x': 20, 'rotation_y': 50}"));
    assert_turned(world, 0, vec(20, 50, 0));
}

TEST(a_tilt_comes_after_the_particles_own_turn) {
    fv_world *world = world_with_one(
        new_emitter("'render': {'type': 'free', 'tilt': [0, 20, 30]}, 'start': {'spin_x': 80}"));
    step(world, 0.5);
    assert_turned(world, 0, vec(40, 20, 30));
}

TEST(a_free_quad_keeps_the_turn_of_its_birth_outside_local_space) {
    fv_world *world = new_world();
    fv_instance instance = play(
        world, new_emitter("'space': 'world', 'spawn': {'rate': 2}, 'render': {'type': 'free'},"
                           "'start': {'lifetime': 9, 'rotation_x': 15}"));
    step(world, 0);
    fv_instance_set_transform(world, instance, pose(vec(0, 0, 0), vec(0, 80, 0), vec(1, 1, 1)));
    step(world, 1);
    assert_turned(world, 0, vec(15, 0, 0));
    assert_turned(world, 1, vec(15, 40, 0));

    // In local space it goes with the instance from where it is.
    assert_true(fv_instance_set_space(world, instance, &(fv_space){.type = FV_SPACE_LOCAL}));
    assert_turned(world, 1, vec(15, 40, 0));
    fv_instance_set_transform(world, instance, pose(vec(0, 0, 0), vec(0, 90, 0), vec(2, 1, 3)));
    assert_turned(world, 1, vec(15, 50, 0));
}

TEST(the_living_can_become_meshes) {
    fv_effect *effect = new_emitter("'start': {'rotation_y': 25}");
    fv_world *world = world_with_one(effect);
    assert_turned(world, 0, vec(0, 0, 0));
    set_json(effect, "emitters[0].render.type", "'mesh'");
    step(world, 0);
    assert_turned(world, 0, vec(0, 25, 0));
}

TEST(a_material_has_its_files_resolved_and_asks_for_its_streams) {
    const char *text =
        "{\"favilla\": 1, \"palettes\": {\"a\": [[0, \"#000\"]], \"b\": [[0, \"#fff\"]]},"
        "\"emitters\": [{\"render\": {\"type\": \"mesh\", \"mesh\": \"m.glb\", \"blend\": "
        "\"Hard-Light\", \"shader\": \"../s.glsl\", \"palette\": \"b\", \"region\": [0.5, 0, 0.5, "
        "1],"
        "\"textures\": {\"mask\": \"k.png\", \"Mask\": \"BUILTIN:noise\"},"
        "\"uniforms\": {\"glow\": \"#f00\", \"wind\": [1, 2], \"k\": 3}}}],"
        "\"decals\": {\"splat\": {\"render\": {\"texture\": \"t.png\"}}}}";
    fv_error error;
    fv_effect *effect =
        own_effect(fv_effect_parse(text, strlen(text), "fx/e.json", NULL, &error), &error);
    const fv_material *material = fv_effect_material(effect, 0);
    assert_string_equal(material->mesh, "fx/m.glb");
    assert_contains(material->shader, "s.glsl");
    assert_int_equal(material->blend, FV_BLEND_HARD_LIGHT);
    assert_string_equal(material->palette_names[material->palette], "b");
    assert_memory_equal(material->region, ((float[]){0.5f, 0, 0.5f, 1}), 16);
    assert_string_equal(material->textures[0].texture, "fx/k.png");
    assert_int_equal(material->textures[1].builtin, FV_TEXTURE_NOISE);
    assert_memory_equal(material->uniforms[0].values, ((double[]){1, 0, 0, 1}), 32);
    assert_int_equal(material->uniforms[1].count, 2);
    assert_int_equal(material->streams, 1U << FV_STREAM_SPRITE | 1U << FV_STREAM_VELOCITY |
                                            1U << FV_STREAM_ID | 1U << FV_STREAM_ORIENTATION);

    assert_int_equal(fv_effect_material_count(effect), 2);
    assert_int_equal(fv_effect_material(effect, 1)->type, FV_RENDER_DECAL);
    assert_string_equal(fv_effect_material(effect, 1)->texture, "fx/t.png");
    assert_null(fv_effect_material(effect, 2));
}

TEST(settings_that_cannot_be_drawn_are_refused_with_the_cause) {
    static const char *const cases[][2] = {
        {"'flipbook': {'columns': 2, 'frames': 3}", "frames: is 3, but the grid has only 2"},
        {"'flipbook': {'rows': 2, 'row': 2}", "row: is past the last of 2 rows"},
        {"'flipbook': {'fps': 2, 'progress': 0}", "cannot have both"},
        {"'flipbook': {'columns': 0}", "must be at least 1"},
        {"'region': [0.5, 0.5, 1, 1]", "x, y, width and height"},
        {"'region': [0, 0, 32, 32]", "region[2]: must be at most 1"},
        {"'region': [0, 0]", "must have 4 items"},
        {"'palette': 'lava'", "render.palette: the effect has no palette"},
        {"'mesh': 'a.glb'", "has no such field"},
        {"'type': 'mesh', 'mesh': 'builtin:cub'", "did you mean \"builtin:cube\"?"},
        {"'type': 'decal'", "unknown keyword"},
        {"'shader': 'builtin:x'", "none is built in"},
        {"'uniforms': {'a': {'min': 1, 'max': 2}}", "belongs in \"data\""},
        {"'textures': {'a.b': 'a.png'}", "only ASCII letters"},
    };
    for (int i = 0; i < COUNT_OF(cases); i++) {
        char members[200];
        fv_error error;
        snprintf(members, sizeof members, "'emitters': [{'render': {%s}}]", cases[i][0]);
        assert_null(try_effect(&error, members));
        assert_contains(error.message, cases[i][1]);
    }
}

TEST(additive_has_its_other_names) {
    const char *const names[] = {"add", "Lighter"};
    for (int i = 0; i < COUNT_OF(names); i++) {
        fv_effect *effect = new_emitter("'render': {'blend': '%s'}", names[i]);
        assert_int_equal(fv_effect_material(effect, 0)->blend, FV_BLEND_ADDITIVE);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ENTRY(additive_has_its_other_names),
        ENTRY(a_flipbook_shows_the_frames_that_its_settings_call_for),
        ENTRY(a_flipbook_at_the_frame_rate_shows_each_frame_once),
        ENTRY(ranges_pick_rows_and_frames_evenly),
        ENTRY(each_axis_has_its_own_size_and_the_living_keep_their_start),
        ENTRY(a_mesh_turns_about_x_then_y_then_z),
        ENTRY(a_mesh_can_turn_about_z_first),
        ENTRY(mirrors_are_picked_apart_by_their_chances),
        ENTRY(a_tilt_comes_after_the_particles_own_turn),
        ENTRY(a_free_quad_keeps_the_turn_of_its_birth_outside_local_space),
        ENTRY(the_living_can_become_meshes),
        ENTRY(a_material_has_its_files_resolved_and_asks_for_its_streams),
        ENTRY(settings_that_cannot_be_drawn_are_refused_with_the_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
