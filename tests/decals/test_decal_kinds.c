// Materials, and what a kind of decal decides.
#include "decals/support.h"

static fv_decal_def decal_of(fv_world *world, fv_effect *effect, const char *kind) {
    fv_decal_def def = fv_default_decal_def();
    def.material =
        fv_decal_material_create(world, &(fv_decal_material_def){.effect = effect, .kind = kind});
    assert_true(fv_decal_material_is_valid(world, def.material));
    return def;
}

TEST(a_kind_gives_the_size_and_the_values_over_life) {
    fv_world *world = new_world();
    add_sheet(world, 2);
    fv_effect *effect = new_effect(
        "'emitters': [], 'decals': {'burn': {'size': 0.4, 'lifetime': 2, 'color': [1, 0.5, 0],"
        "'alpha': {'curve': [[0, 1], [1, 0]]}, 'emission': {'curve': [[0, 9], [1, 1]]},"
        "'data': {'heat': {'curve': [[0, 0], [1, 8]]}}}}");
    step(world, 5);
    fv_decal_def def = decal_of(world, effect, NULL);
    def.projection.color[1] = 0.5f;
    fv_decal decal = stamp(world, def);
    def.lifetime = 1;
    fv_decal brief = stamp(world, def);
    assert_near(posed_area(world, decal).z, 0.16, 1e-6);
    run(world, 0.5, 60);
    assert_near(info_of(world, decal).age, 0.5, 1e-9);
    assert_near(info_of(world, decal).alpha, 0.75, 1e-3);
    assert_near(info_of(world, brief).alpha, 0.5, 1e-3);

    fv_decal_list *list = fv_decal_list_create(NULL);
    list->wanted_streams = 1U << FV_STREAM_DATA;
    assert_true(fv_world_draw_decals(world, NULL, list));
    const fv_decal_batch *batch = &list->batches[0];
    const float *heat = fv_batch_stream(&batch->looks, FV_STREAM_DATA);
    assert_string_equal(batch->looks.emitter, "burn");
    assert_near(heat[0], 2, 1e-4);
    assert_near(heat[1], 4, 1e-4);
    float colors[128][4];
    assert_true(batch->vertex_count <= COUNT_OF(colors));
    fv_decal_batch_colors(batch, colors);
    assert_near(colors[0][0], 7, 0.01);
    assert_near(colors[0][1], 7 * 0.25, 0.01);
    assert_near(colors[batch->vertex_count - 1][3], 0.5, 1e-3);
    fv_decal_list_destroy(list);

    run(world, 1.5 - 1.0 / 60, 60);
    assert_int_equal(fv_decal_get_state(world, decal), FV_DECAL_COMPLETED);
    step(world, 1.0 / 60);
    assert_int_equal(stats_of(world).batches, 0);
}

TEST(an_infinite_lifetime_outlasts_the_kinds) {
    fv_world *world = new_world();
    add_sheet(world, 1);
    fv_effect *effect = new_effect("'emitters': [], 'decals': {'burn': {'lifetime': 1, 'alpha': "
                                   "{'curve': [[0, 0.5], [1, 0]]}}}");
    fv_decal_def def = decal_at(0, 0, 1);
    def.material = fv_decal_material_create(world, &(fv_decal_material_def){.effect = effect});
    def.lifetime = INFINITY;
    fv_decal decal = stamp(world, def);
    step(world, 100);
    assert_near(info_of(world, decal).alpha, 0.5, 1e-3);
}

TEST(a_kind_turns_the_picture_anticlockwise) {
    fv_world *world = new_world();
    add_sheet(world, 1);
    fv_effect *effect =
        new_effect("'emitters': [], 'decals': {'arrow': {'size': 1, 'rotation': 90}}");
    fv_decal decal = stamp(world, decal_of(world, effect, "arrow"));
    fv_posed_vertex vertices[16];
    uint32_t indices[48];
    assert_in_range(info_of(world, decal).vertex_count, 4, COUNT_OF(vertices));
    assert_true(fv_decal_read(world, decal, vertices, indices, NULL));
    for (int i = 0; i < info_of(world, decal).vertex_count; i++) {
        assert_near(vertices[i].uv[0], 0.5 + vertices[i].position.y, 1e-5);
        assert_near(vertices[i].uv[1], 0.5 - vertices[i].position.x, 1e-5);
    }
}

TEST(random_sizes_differ_from_decal_to_decal_and_repeat_from_run_to_run) {
    fv_effect *effect =
        new_effect("'emitters': [], 'decals': {'splat': {'size': {'min': 0.1, 'max': 1}}}");
    double areas[2][2];
    for (int attempt = 0; attempt < 2; attempt++) {
        fv_world *world = new_world();
        add_sheet(world, 1);
        fv_decal_def def = decal_of(world, effect, "splat");
        areas[attempt][0] = posed_area(world, stamp(world, def)).z;
        areas[attempt][1] = posed_area(world, stamp(world, def)).z;
    }
    assert_true(areas[0][0] != areas[0][1]);
    assert_memory_equal(areas[0], areas[1], sizeof areas[0]);
}

TEST(edits_reach_live_decals) {
    fv_world *world = new_world();
    add_sheet(world, 1);
    fv_effect *effect =
        new_effect("'emitters': [], 'decals': {'a': {'size': 1}, 'b': {'size': 1}}");
    fv_decal_def def = decal_of(world, effect, "b");
    fv_decal decal = stamp(world, def);
    set_json(effect, "decals", "{'b': {'size': 0.1, 'alpha': 0.25}}");
    step(world, 0);
    assert_near(info_of(world, decal).alpha, 0.25, 0);

    fv_decal waiting = stamp_later(world, def);
    set_json(effect, "decals", "{'c': {'size': 1}}");
    step(world, 0);
    assert_int_equal(fv_decal_get_state(world, decal), FV_DECAL_GONE);
    assert_int_equal(info_of(world, waiting).cause, FV_ERROR_NOT_FOUND);
    assert_int_equal(fv_stamp(world, &def).generation, 0);
    assert_contains(fv_world_error(world)->message, "removed the kind of decal \"b\"");

    set_json(effect, "decals", "{'b': {'size': 1}}");
    step(world, 0);
    assert_int_equal(info_of(world, stamp(world, def)).mark_count, 1);
}

TEST(batches_are_drawn_by_layer_and_then_by_age) {
    fv_world *world = new_world();
    add_sheet(world, 1);
    fv_effect *effect = new_effect("'emitters': [], 'decals': {'top': {'render': {'layer': 1}},"
                                   "'older': {}, 'newer': {}}");
    const char *kinds[] = {"top", "older", "newer"};
    for (int i = 0; i < 3; i++) {
        stamp(world, decal_of(world, effect, kinds[i]));
    }
    fv_decal_list *list = fv_decal_list_create(NULL);
    assert_true(fv_world_draw_decals(world, NULL, list));
    for (int i = 0; i < 3; i++) {
        assert_string_equal(list->batches[i].looks.emitter, kinds[(i + 1) % 3]);
    }
    fv_decal_list_destroy(list);
}

static void assert_refused(fv_world *world, fv_decal_def def, const char *cause) {
    assert_int_equal(fv_decal_create(world, &def).generation, 0);
    assert_contains(fv_world_error(world)->message, cause);
}

TEST(wrong_materials_and_decals_are_refused_with_the_cause) {
    fv_world *world = new_world();
    fv_effect *effect = new_effect("'emitters': [], 'decals': {'splat': {}, 'hole': {}}");
    fv_decal_material_create(world, &(fv_decal_material_def){.effect = effect, .kind = "splot"});
    assert_contains(fv_world_error(world)->message, "did you mean \"splat\"");
    fv_decal_material_create(world, &(fv_decal_material_def){.effect = effect});
    assert_contains(fv_world_error(world)->message, "name one");
    assert_false(fv_decal_material_destroy(world, (fv_decal_material){0}));

    assert_refused(world, (fv_decal_def){0}, "fv_default_decal_def");
    assert_refused(world, fv_default_decal_def(), "size is zero");
    assert_refused(world, decal_at(NAN, 0, 1), "position");
    fv_decal_def def = decal_at(0, 0, 1);
    def.lifetime = -1;
    assert_refused(world, def, "lifetime");
    def = decal_at(0, 0, 1);
    def.material = host_material(world, "blood");
    assert_true(fv_decal_material_destroy(world, def.material));
    assert_refused(world, def, "no such material");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ENTRY(a_kind_gives_the_size_and_the_values_over_life),
        ENTRY(an_infinite_lifetime_outlasts_the_kinds),
        ENTRY(a_kind_turns_the_picture_anticlockwise),
        ENTRY(random_sizes_differ_from_decal_to_decal_and_repeat_from_run_to_run),
        ENTRY(edits_reach_live_decals),
        ENTRY(batches_are_drawn_by_layer_and_then_by_age),
        ENTRY(wrong_materials_and_decals_are_refused_with_the_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
