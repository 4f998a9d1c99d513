// Making, preparing and updating a mesh's geometry, and running out of memory.
#include "geometry/rig.h"

#include <pthread.h>
#include <stdlib.h>

static test_mesh mesh;

static const fv_vec3 forward = {0, 0, -1};
static const fv_vec3 origin = {0, 0, 0};

// With a bone and a morph target, so that it has everything that can be prepared.
static fv_mesh_def busy_wall(void) {
    clear_mesh(&mesh);
    add_sheet(&mesh, origin, vec(1, 0, 0), vec(0, 1, 0), 30);
    add_sheet(&mesh, vec(0.2, 0, 0.1), vec(0.1, 0.1, 0), vec(-0.1, 0.1, 0), 4);
    mesh.bone_count = 3;
    mesh.morph_count = 1;
    for (int i = 0; i < mesh.vertex_count; i++) {
        mesh.bones[i][0] = (uint8_t)(i * 3 / mesh.vertex_count);
    }
    return def_of(&mesh);
}

static double default_area(const fv_geometry *geometry) {
    fv_projection p = fv_default_projection();
    return area_of(project(&p, geometry, fv_default_mesh_pose()));
}

TEST(interleaved_unaligned_and_unindexed_arrays_are_read) {
    enum {
        STRIDE = 23
    };
    const float corners[3][3] = {{0, 0, 0}, {0.4f, 0, 0}, {0, 0.4f, 0}};
    unsigned char bytes[1 + 3 * STRIDE] = {0};
    for (int i = 0; i < 3; i++) {
        memcpy(bytes + 1 + i * STRIDE, corners[i], 12);
        memcpy(bytes + 13 + i * STRIDE, (uint16_t[3]){2, 999, 300}, 6);
        memcpy(bytes + 19 + i * STRIDE, (uint8_t[3]){51, 0, 204}, 3);
    }
    fv_mesh_def def = {
        .vertex_count = 3,
        .positions = {bytes + 1, STRIDE, FV_ARRAY_FLOAT},
        .bone_count = 301,
        .influences =
            {{{bytes + 13, STRIDE, FV_ARRAY_UINT16}, {bytes + 19, STRIDE, FV_ARRAY_UINT8}, 2},
             {{bytes + 17, STRIDE, FV_ARRAY_UINT16}, {bytes + 21, STRIDE, FV_ARRAY_UINT8}, 1}},
    };
    const fv_array indices[4] = {{0},
                                 {(uint8_t[3]){1, 2, 0}, 0, FV_ARRAY_UINT8},
                                 {(uint16_t[3]){1, 2, 0}, 0, FV_ARRAY_UINT16},
                                 {(uint32_t[3]){1, 2, 0}, 0, FV_ARRAY_UINT32}};
    for (int i = 0; i < 4; i++) {
        def.indices = indices[i];
        def.index_count = i == 0 ? 0 : 3;
        fv_projection p = fv_default_projection();
        fv_decal_mesh decal;
        assert_true(fv_project_mesh(&def, NULL, &p, &decal, NULL));
        assert_near(area_of(decal), 0.08, 1e-7);
        assert_memory_equal(decal.skins[1].bones, ((uint16_t[8]){300, 2}), 16);
        assert_near_vector(from_floats(decal.skins[1].weights), vec(0.8, 0.2, 0), 1e-7);
        fv_decal_mesh_free(&decal, NULL);
    }
}

static void expect_refusal(const fv_mesh_def *def, const char *cause) {
    fv_error error;
    assert_null(fv_geometry_from_mesh(def, &error));
    assert_contains(error.message, cause);
}

TEST(a_wrong_mesh_is_refused_with_its_cause) {
    fv_mesh_def def = busy_wall();
    mesh.offsets[0][9][0] = INFINITY;
    expect_refusal(&def, "morphs[0].positions: vertex 9");
    mesh.weights[8][1] = -1;
    expect_refusal(&def, "weights: vertex 8");
    mesh.bones[7][0] = 3;
    expect_refusal(&def, "vertex 7 uses bone 3, but there are 3");
    def.influences[1] = def.influences[0];
    expect_refusal(&def, "at most 8");
    mesh.triangles[2][1] = 5000;
    expect_refusal(&def, "number 7 is vertex 5000, but there are 986");
    def.indices.type = FV_ARRAY_FLOAT;
    expect_refusal(&def, "indices: set the type");
    def.normals.stride = 3;
    expect_refusal(&def, "normals: the stride is 3 bytes");
    mesh.positions[5][2] = NAN;
    expect_refusal(&def, "positions: vertex 5");
    def.index_count = 0;
    expect_refusal(&def, "index_count is 0");
    def.index_count = 4;
    expect_refusal(&def, "not three for each triangle");
    def.vertex_count = FV_MAX_VERTICES + 1;
    expect_refusal(&def, "the limit is");
}

TEST(an_empty_mesh_is_never_marked_or_hit) {
    fv_error error;
    fv_geometry *geometry = own_geometry(fv_geometry_from_mesh(&(fv_mesh_def){0}, &error), &error);
    fv_mesh_pose rest = fv_default_mesh_pose();
    fv_bounds bounds;
    assert_near(default_area(geometry), 0, 0);
    assert_false(cast(geometry, rest, (fv_ray){origin, forward, 1, true}).found);
    assert_true(fv_geometry_bounds(geometry, &rest, &bounds, NULL) && fv_bounds_is_empty(bounds));
    fv_ray_hit hit;
    assert_false(
        fv_geometry_cast_ray(geometry, &rest, &(fv_ray){origin, origin, 1, true}, &hit, &error));
    assert_contains(error.message, "direction is zero");
}

TEST(preparing_in_slices_keeps_to_the_budget_and_gives_the_same_index) {
    fv_mesh_def def = busy_wall();
    double area = default_area(new_geometry(&mesh));
    int64_t work = fv_cutter_work(the_cutter());
    def.prepare_later = true;
    fv_error error;
    fv_geometry *geometry = own_geometry(fv_geometry_from_mesh(&def, &error), &error);
    fv_geometry *untouched = own_geometry(fv_geometry_from_mesh(&def, &error), &error);
    clear_mesh(&mesh);
    int slices = 0;
    for (; !fv_geometry_get_info(geometry).is_prepared; slices++) {
        int64_t budget = 100;
        assert_true(fv_geometry_prepare(geometry, &budget, NULL));
        assert_true(budget > -600);
    }
    assert_true(slices > 10);
    assert_near(default_area(geometry), area, 0);
    assert_int_equal(fv_cutter_work(the_cutter()), work);
    assert_near(default_area(untouched), area, 0);
}

// Releases the geometry, and returns NULL unless the ray hit the wall.
static void *cast_at_wall(void *geometry) {
    fv_mesh_pose rest = fv_default_mesh_pose();
    fv_ray ray = {{-0.5, 0.3, 2}, forward, 3, false};
    fv_ray_hit hit;
    bool has_worked = fv_geometry_cast_ray(geometry, &rest, &ray, &hit, NULL);
    fv_geometry_release(geometry);
    return has_worked && hit.distance == 2 ? &mesh : NULL;
}

TEST(threads_prepare_and_read_snapshots_while_the_geometry_is_updated) {
    for (int round = 0; round < 20; round++) {
        fv_mesh_def def = busy_wall();
        def.prepare_later = true;
        fv_geometry *geometry = fv_geometry_from_mesh(&def, NULL);
        pthread_t threads[3];
        for (int i = 0; i < 3; i++) {
            assert_int_equal(
                pthread_create(&threads[i], NULL, cast_at_wall, fv_geometry_snapshot(geometry)), 0);
        }
        memset(mesh.positions, 0, sizeof mesh.positions);
        assert_true(fv_geometry_set_vertices(geometry, def.positions, def.normals, NULL));
        fv_geometry_release(geometry);
        for (int i = 0; i < 3; i++) {
            void *result = NULL;
            pthread_join(threads[i], &result);
            assert_non_null(result);
        }
    }
}

TEST(an_update_moves_the_index_but_not_a_snapshot) {
    fv_mesh_def def = busy_wall();
    fv_geometry *geometry = new_geometry(&mesh);
    fv_geometry *before = own_geometry(fv_geometry_snapshot(geometry), NULL);
    for (int i = 0; i < mesh.vertex_count; i++) {
        mesh.positions[i][0] += 1.25f;
    }
    assert_true(fv_geometry_set_vertices(geometry, def.positions, def.normals, NULL));
    assert_near(default_area(geometry), 0.25, 1e-6);
    assert_near(default_area(before), 1.08, 1e-6);

    fv_error error;
    assert_false(fv_geometry_set_vertices(before, def.positions, def.normals, &error));
    assert_contains(error.message, "snapshot");
    memset(mesh.positions, 0, sizeof mesh.positions);
    mesh.normals[3][0] = NAN;
    assert_false(fv_geometry_set_vertices(geometry, def.positions, def.normals, &error));
    assert_near(default_area(geometry), 0.25, 1e-6);
    assert_int_equal(fv_geometry_get_info(geometry).version, 1);
}

TEST(a_small_object_in_a_wide_level_is_indexed_as_well_as_alone) {
    clear_mesh(&mesh);
    add_sheet(&mesh, origin, vec(0.01, 0, 0), vec(0, 0.01, 0), 32);
    // Each is twice as far as the last, which makes the deepest tree.
    for (int i = 0; i < 29; i++) {
        add_sheet(&mesh, vec(ldexp(1, i), ldexp(1, i), ldexp(1, i)), vec(64, 0, 0), vec(0, 64, 0),
                  1);
    }
    fv_projection p = box_at(origin, forward, vec(0.001, 0.001, 0.001));
    assert_near(area_of(project_at_rest(&p, &mesh)), 1e-6, 1e-10);
    assert_true(fv_cutter_work(the_cutter()) < 120);
}

TEST(many_triangles_in_one_place_are_all_marked) {
    clear_mesh(&mesh);
    for (int i = 0; i < 400; i++) {
        add_sheet(&mesh, origin, vec(0.1, 0, 0), vec(0, 0.1, 0), 1);
    }
    assert_near(default_area(new_geometry(&mesh)), 400 * 0.04, 1e-4);
}

// A call may fail once, for lack of memory, and must then work when it is made again.
#define RETRY(call)                                                                                \
    if (!(call)) {                                                                                 \
        assert_int_equal(error.status, FV_ERROR_MEMORY);                                           \
        assert_true(call);                                                                         \
        failures++;                                                                                \
    }

static int use_everything(fv_allocator allocator) {
    int failures = 0;
    fv_error error;
    fv_mesh_def def = busy_wall();
    def.allocator = allocator;
    def.prepare_later = true;
    const float flat[9] = {0};
    fv_heightfield_def floor = {3, 3, {.data = flat}, .scale = {1, 1, 1}, .allocator = allocator};
    fv_projection p = fv_default_projection();
    p.occlusion = true;

    fv_geometry *wall = NULL;
    fv_geometry *ground = NULL;
    fv_cutter *cutter = NULL;
    fv_decal_mesh plain;
    RETRY((wall = fv_geometry_from_mesh(&def, &error)) != NULL)
    RETRY((ground = fv_geometry_from_heightfield(&floor, &error)) != NULL)
    while ((cutter = fv_cutter_create(&allocator)) == NULL) {
        assert_int_equal(failures++, 0);
    }
    fv_geometry *snapshot = fv_geometry_snapshot(wall);
    RETRY(fv_geometry_set_vertices(wall, def.positions, def.normals, &error))
    RETRY(fv_geometry_set_holes(ground, (fv_grid_region){0, 0, 1, 1}, floor.heights, &error))
    fv_projection_target targets[2] = {{wall, fv_default_mesh_pose()},
                                       {ground, fv_default_mesh_pose()}};
    RETRY(fv_cutter_project(cutter, &p, targets, 2, &error))
    RETRY(fv_project_mesh(&def, NULL, &p, &plain, &error))
    assert_near(area_of(fv_cutter_mesh(cutter, 0)), 1, 1e-5);
    assert_near(area_of(plain), 1, 1e-5);

    fv_decal_mesh_free(&plain, &allocator);
    fv_cutter_destroy(cutter);
    fv_geometry_release(wall);
    fv_geometry_release(ground);
    fv_geometry_release(snapshot);
    return failures;
}

TEST(each_allocation_can_fail_and_nothing_leaks) {
    ledger whole = {0};
    assert_int_equal(use_everything(allocator_of(&whole)), 0);
    assert_true(whole.allocations > 50);
    for (long fail_at = 1; fail_at <= whole.allocations; fail_at++) {
        ledger books = {.fail_at = fail_at};
        assert_int_equal(use_everything(allocator_of(&books)), 1);
        assert_int_equal(books.bytes, 0);
    }
}

TEST(a_steady_state_allocates_nothing) {
    ledger books = {0};
    fv_mesh_def def = busy_wall();
    def.allocator = allocator_of(&books);
    fv_geometry *geometry = fv_geometry_from_mesh(&def, NULL);
    fv_cutter *cutter = fv_cutter_create(&def.allocator);
    long settled = 0;
    for (int i = 0; i < 40; i++) {
        settled = i == 20 ? books.allocations : settled;
        fv_projection p = box_at(vec(0.02 * (i % 20), 0, 0), forward, vec(0.5, 0.5, 0.5));
        p.occlusion = i % 2 == 0;
        fv_geometry *snapshot = fv_geometry_snapshot(geometry);
        fv_projection_target target = {snapshot, fv_default_mesh_pose()};
        assert_true(fv_cutter_project(cutter, &p, &target, 1, NULL));
        fv_geometry_release(snapshot);
        assert_true(fv_geometry_set_vertices(geometry, def.positions, def.normals, NULL));
    }
    assert_int_equal(books.allocations, settled);
    fv_cutter_destroy(cutter);
    fv_geometry_release(geometry);
    assert_int_equal(books.bytes, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        DECAL_ENTRY(interleaved_unaligned_and_unindexed_arrays_are_read),
        DECAL_ENTRY(a_wrong_mesh_is_refused_with_its_cause),
        DECAL_ENTRY(an_empty_mesh_is_never_marked_or_hit),
        DECAL_ENTRY(preparing_in_slices_keeps_to_the_budget_and_gives_the_same_index),
        DECAL_ENTRY(threads_prepare_and_read_snapshots_while_the_geometry_is_updated),
        DECAL_ENTRY(an_update_moves_the_index_but_not_a_snapshot),
        DECAL_ENTRY(a_small_object_in_a_wide_level_is_indexed_as_well_as_alone),
        DECAL_ENTRY(many_triangles_in_one_place_are_all_marked),
        DECAL_ENTRY(each_allocation_can_fail_and_nothing_leaks),
        DECAL_ENTRY(a_steady_state_allocates_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
