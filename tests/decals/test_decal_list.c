// The list of decals, and what its consumers have to upload.
#include "decals/consumer.h"

static void draw(const fv_world *world, const fv_camera *camera, fv_decal_list *list) {
    assert_true(fv_world_draw_decals(world, camera, list));
}

TEST(an_unchanged_or_fading_frame_copies_no_geometry) {
    fv_world *world = new_world();
    fv_node node = node_at(world, 0, 0, 0);
    fv_receiver arm = add_sheet_on(world, (sheet){.cells = 8, .has_bones = true}, node);
    fv_decal decal = stamp(world, decal_at(0, 0, 0.5));
    fv_decal_list *list = fv_decal_list_create(NULL);
    consumer gpu = {0};
    draw(world, NULL, list);
    consume(&gpu, list);
    assert_true(list->copied > 0);

    assert_true(fv_decal_fade_out(world, decal, 1));
    assert_true(fv_node_set_transform(world, node, fv_transform_at(1, 2, 3)));
    assert_true(fv_receiver_set_bones(world, arm, 0, bones_raised(4).numbers, 2));
    step(world, 0.5);
    draw(world, NULL, list);
    consume(&gpu, list);
    assert_int_equal(list->copied, 0);
    assert_int_equal(gpu.uploaded_vertices, info_of(world, decal).vertex_count);
    assert_near(fv_half_to_float(list->batches[0].looks.sprites[0].alpha), 0.5, 1e-3);
    assert_near(list->batches[0].matrix[13], 2, 0);
    assert_near(list->batches[0].bones[16 + 14], 4, 0);
    free_consumer(&gpu);
    fv_decal_list_destroy(list);
}

TEST(uploads_grow_no_faster_than_the_decals_that_come_and_go) {
    fv_decal_limits limits = fv_default_world_def().decals;
    limits.max_decals = 200;
    fv_world *world = world_with_limits(limits);
    add_sheet(world, 4);
    fv_decal_list *list = fv_decal_list_create(NULL);
    consumer gpu = {0};
    dice d = {4};
    fv_decal recent[64] = {{0}};
    long vertices = 0;
    long indices = 0;
    for (int i = 0; i < 3000; i++) {
        fv_decal *held = &recent[roll_int(&d, 0, COUNT_OF(recent) - 1)];
        if (i % 3 == 0) {
            fv_decal_destroy(world, *held);
        }
        *held = stamp(world, decal_at(roll(&d, -0.9, 0.9), roll(&d, -0.9, 0.9), 0.05));
        vertices += info_of(world, *held).vertex_count;
        indices += info_of(world, *held).index_count;
        step(world, 0.05);
        draw(world, NULL, list);
        consume(&gpu, list);
    }
    assert_in_range(gpu.uploaded_vertices, vertices, 5 * vertices);
    assert_in_range(gpu.uploaded_indices, indices, 6 * indices);
    free_consumer(&gpu);
    fv_decal_list_destroy(list);
}

TEST(a_full_batch_takes_new_decals_without_moving_its_vertices) {
    fv_decal_limits limits = fv_default_world_def().decals;
    limits.max_decals = 100;
    fv_world *world = world_with_limits(limits);
    add_sheet(world, 16);
    fv_decal_list *list = fv_decal_list_create(NULL);
    consumer gpu = {0};
    dice d = {7};
    for (int i = 0; i < 2000; i++) {
        fv_decal decal = stamp(world, decal_at(roll(&d, -0.9, 0.9), roll(&d, -0.9, 0.9), 0.15));
        step(world, 0.1);
        draw(world, NULL, list);
        gpu.uploaded_vertices = 0;
        consume(&gpu, list);
        assert_true(i < 200 || gpu.uploaded_vertices == info_of(world, decal).vertex_count);
    }
    free_consumer(&gpu);
    fv_decal_list_destroy(list);
}

TEST(a_version_from_an_earlier_world_is_not_mistaken_for_this_ones) {
    fv_decal_list *list = fv_decal_list_create(NULL);
    fv_decal_version version = {0};
    for (int attempt = 0; attempt < 2; attempt++) {
        fv_world *world = fv_world_create(NULL, NULL);
        add_sheet(world, 1);
        fv_decal_def def = decal_at(0, 0, 0.5);
        def.projection.color[0] = (float)attempt;
        stamp(world, def);
        draw(world, NULL, list);
        fv_world_destroy(world);
        assert_near(list->batches[0].vertices[0].color[0], attempt, 0);
        fv_decal_change change;
        assert_true(fv_decal_batch_next_change(&list->batches[0], &version, &change));
        assert_true(change.is_whole);
        assert_false(fv_decal_batch_next_change(&list->batches[0], &version, &change));
    }
    fv_decal_list_destroy(list);
}

TEST(layers_and_culling_hide_batches_without_forgetting_them) {
    fv_world *world = new_world();
    add_sheet(world, 1);
    add_sheet_on(world, (sheet){.cells = 1}, node_at(world, 1e8, 0, 0));
    fv_receiver secret = add_sheet_on(world, (sheet){.cells = 1}, node_at(world, 1e8, 2, 0));
    assert_true(fv_receiver_set_layers(world, secret, 2));
    stamp(world, decal_at(0, 0, 0.5));
    stamp(world, decal_at(1e8, 1, 0.5));
    fv_decal_list *list = fv_decal_list_create(NULL);
    draw(world, NULL, list);
    assert_int_equal(list->batch_count, 3);

    fv_camera camera = fv_default_camera();
    camera.origin = vec(1e8 + 0.25, 0, 9);
    camera.layer_mask = 1;
    fv_camera_look_at(&camera, camera.origin, vec(1e8, 0, 0), vec(0, 1, 0));
    fv_camera_perspective(&camera, 60, 1, 0.1, 100);
    draw(world, &camera, list);
    assert_int_equal(list->batch_count, 1);
    assert_int_equal(list->hidden_count, 2);
    assert_near(list->batches[0].matrix[12], -0.25, 0);
    draw(world, NULL, list);
    assert_int_equal(list->copied, 0);
    camera.view[0] = NAN;
    assert_false(fv_world_draw_decals(world, &camera, list));
    assert_int_equal(list->batch_count, 0);
    fv_decal_list_destroy(list);
}

TEST(morph_targets_and_updates_arrive_in_the_vertices) {
    fv_world *world = new_world();
    fv_receiver_def def = fv_default_receiver_def();
    def.geometry = try_sheet((sheet){.cells = 4, .has_morph = true});
    fv_receiver face = fv_receiver_create(world, &def);
    fv_decal_list *list = fv_decal_list_create(NULL);
    consumer gpu = {0};
    const float weights[] = {0, 0.25f, 0.25f, 0, 0};
    for (int i = 0; i < COUNT_OF(weights); i++) {
        assert_true(fv_receiver_set_morph_weights(world, face, 0, &weights[i], 1));
        stamp(world, decal_at(0.1 * i, 0, 0.8));
        if (i == 4) {
            raise_sheet(def.geometry, 4, 2);
        }
        draw(world, NULL, list);
        consume(&gpu, list);
        for (int v = 0; v < list->batches[0].vertex_count; v++) {
            assert_near(list->batches[0].vertices[v].position[2],
                        weights[i] + (i == 4 ? 2 : 0) + 0.005, 1e-5);
        }
        draw(world, NULL, list);
        assert_int_equal(list->copied, 0);
    }
    fv_geometry_release(def.geometry);
    free_consumer(&gpu);
    fv_decal_list_destroy(list);
}

TEST(expanded_vertices_are_the_posed_ones_even_after_the_world_has_gone) {
    enum {
        MOST = 256
    };
    fv_world *world = fv_world_create(NULL, NULL);
    fv_node node = node_at(world, 0, 0, 0);
    fv_receiver arm =
        add_sheet_on(world, (sheet){.cells = 4, .has_bones = true, .has_morph = true}, node);
    fv_decal_def def = decal_at(0, 0, 0.8);
    def.material = host_material(world, "materials/blood");
    fv_decal decal = stamp(world, def);
    assert_true(fv_receiver_set_bones(world, arm, 0, bones_raised(1).numbers, 2));
    assert_true(fv_receiver_set_morph_weights(world, arm, 0, (float[]){0.5f}, 1));
    assert_true(
        fv_node_set_transform(world, node, pose(vec(5, 6, 7), vec(10, 20, 30), vec(-1, 2, 3))));
    fv_posed_vertex posed[MOST];
    uint32_t indices[6 * MOST];
    assert_in_range(info_of(world, decal).vertex_count, 4, MOST);
    assert_true(fv_decal_read(world, decal, posed, indices, NULL));
    fv_camera camera = fv_default_camera();
    camera.origin = vec(5, 5, 5);
    fv_decal_list *list = fv_decal_list_create(NULL);
    draw(world, &camera, list);
    fv_world_destroy(world);

    const fv_decal_batch *batch = &list->batches[0];
    fv_decal_vertex expanded[MOST];
    assert_true(fv_decal_batch_expand(batch, expanded, NULL));
    assert_string_equal(batch->material_name, "materials/blood");
    assert_true(batch->clockwise);
    for (int i = 0; i < batch->vertex_count; i++) {
        const float *at = expanded[i].position;
        const float *normal = expanded[i].normal;
        assert_near_vector(vec(at[0] + 5, at[1] + 5, at[2] + 5), posed[i].position, 1e-5);
        assert_near_vector(vec(normal[0], normal[1], normal[2]), posed[i].normal, 1e-5);
        assert_near(expanded[i].color[3], 1, 0);
        fv_bounds with_it =
            fv_bounds_union(batch->bounds, (fv_bounds){posed[i].position, posed[i].position});
        assert_memory_equal(&with_it, &batch->bounds, sizeof with_it);
    }
    fv_decal_list_destroy(list);
}

TEST(no_frame_copies_much_however_many_decals_there_are) {
    fv_decal_limits limits = fv_default_world_def().decals;
    limits.max_overlap = 0;
    fv_world *world = world_with_limits(limits);
    add_sheet(world, 24);
    fv_decal_list *list = fv_decal_list_create(NULL);
    for (int i = 0; i < 600; i++) {
        stamp(world, decal_at(0, 0, 1.9));
        step(world, 0.25);
        assert_true(fv_world_draw_decals(world, NULL, list));
        assert_in_range(list->copied, 0, 3 << 20);
    }
    assert_in_range(list->batch_count, 4, 20);
    for (int i = 1; i < list->batch_count; i++) {
        assert_true(list->batches[i - 1].id < list->batches[i].id);
    }
    fv_decal_list_destroy(list);
}

TEST(a_list_that_is_filled_again_has_the_looks_that_a_new_one_would) {
    dice d = {11};
    fv_world *world = new_world();
    fv_receiver sheets[] = {add_sheet(world, 1), add_sheet(world, 1)};
    fv_effect *effect =
        new_effect("'emitters': [], 'decals': {'a': {'alpha': {'min': 0, 'max': 1}}}");
    fv_decal_material material =
        fv_decal_material_create(world, &(fv_decal_material_def){.effect = effect});
    fv_decal_list *kept = fv_decal_list_create(NULL);
    fv_decal last = {0};
    for (int round = 0; round < 400; round++) {
        fv_decal_def def = decal_at(roll(&d, -1, 1), roll(&d, -1, 1), 0.1);
        def.material = material;
        def.group = roll_below(&d, 3);
        def.lifetime = roll_below(&d, 6) == 0 ? 0.3 : 0;
        last = roll_below(&d, 4) == 0 ? stamp(world, def) : last;
        if (roll_below(&d, 12) == 0) {
            fv_decal_fade_out(world, last, roll_below(&d, 2) * 0.35);
        }
        if (roll_below(&d, 30) == 0) {
            set_json(effect, "decals.a.emission", round % 2 ? "2" : "3");
        }
        fv_receiver_set_layers(world, sheets[0], roll_below(&d, 8) > 0);
        step(world, 0.1);
        fv_decal_list *fresh = fv_decal_list_create(NULL);
        assert_true(fv_world_draw_decals(world, NULL, kept) &&
                    fv_world_draw_decals(world, NULL, fresh));
        for (int i = 0; i < fresh->batch_count; i++) {
            const fv_batch *looks = &fresh->batches[i].looks;
            assert_memory_equal(kept->batches[i].looks.sprites, looks->sprites,
                                looks->count * sizeof(fv_sprite));
        }
        fv_decal_list_destroy(fresh);
    }
    fv_decal_list_destroy(kept);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ENTRY(an_unchanged_or_fading_frame_copies_no_geometry),
        ENTRY(uploads_grow_no_faster_than_the_decals_that_come_and_go),
        ENTRY(a_full_batch_takes_new_decals_without_moving_its_vertices),
        ENTRY(a_version_from_an_earlier_world_is_not_mistaken_for_this_ones),
        ENTRY(layers_and_culling_hide_batches_without_forgetting_them),
        ENTRY(morph_targets_and_updates_arrive_in_the_vertices),
        ENTRY(expanded_vertices_are_the_posed_ones_even_after_the_world_has_gone),
        ENTRY(a_list_that_is_filled_again_has_the_looks_that_a_new_one_would),
        ENTRY(no_frame_copies_much_however_many_decals_there_are),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
