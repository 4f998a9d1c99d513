// Terrain: its shape, holes and updates.
#include "geometry/rig.h"

enum {
    SIDE = 513
};

static uint16_t heights[SIDE * SIDE];
static uint8_t holes[SIDE * SIDE];

static const fv_vec3 down = {0, -1, 0};

// Flat, with no holes.
static fv_heightfield_def terrain(int columns, int rows) {
    memset(heights, 0, sizeof heights);
    memset(holes, 0, sizeof holes);
    return (fv_heightfield_def){.columns = columns,
                                .rows = rows,
                                .heights = {.data = heights, .type = FV_ARRAY_UINT16},
                                .scale = {2, 0.01, 0.5}};
}

static fv_geometry *new_terrain(const fv_heightfield_def *def) {
    fv_error error;
    return own_geometry(fv_geometry_from_heightfield(def, &error), &error);
}

static fv_ray_hit drop(const fv_geometry *geometry, double x, double z) {
    return cast(geometry, fv_default_mesh_pose(), (fv_ray){{x, 1000, z}, down, INFINITY, false});
}

// D8
TEST(a_decal_follows_a_spike_of_one_sample) {
    fv_heightfield_def def = terrain(SIDE, SIDE);
    heights[301 * SIDE + 77] = 50;
    fv_projection p = box_at(vec(154, 0, 150.5), down, vec(5, 3, 2));
    p.lift = 0;
    fv_geometry *geometry = new_terrain(&def);
    fv_decal_mesh decal = project(&p, geometry, fv_default_mesh_pose());
    assert_true(fv_cutter_work(the_cutter()) < 300);
    double top = 0;
    for (int i = 0; i < decal.vertex_count; i++) {
        fv_vec3 at = from_floats(decal.vertices[i].position);
        assert_near(at.y, drop(geometry, at.x, at.z).point.y, 1e-4);
        top = fmax(top, at.y);
    }
    assert_near(top, 0.5, 1e-6);
    assert_true(area_of(decal) > 15.5);
}

TEST(cells_are_split_along_the_stated_diagonal) {
    const double middles[3][2] = {{0.5, 0}, {0, 0.5}, {0.5, 0.5}};
    for (int diagonal = 0; diagonal < 3; diagonal++) {
        fv_heightfield_def def = terrain(3, 2);
        def.diagonal = (fv_diagonal)diagonal;
        heights[3 + 1] = 100;
        fv_geometry *geometry = new_terrain(&def);
        assert_near(drop(geometry, 1, 0.25).point.y, middles[diagonal][0], 1e-6);
        assert_near(drop(geometry, 3, 0.25).point.y, middles[diagonal][1], 1e-6);
        assert_int_equal(drop(geometry, 3, 0.1).triangle / 2, 1);
    }
}

TEST(a_slope_has_its_normal_up_to_the_edges) {
    fv_heightfield_def def = terrain(7, 10);
    for (int i = 0; i < 70; i++) {
        heights[i] = (uint16_t)(100 * (i % 7) + 10 * (i / 7));
    }
    fv_projection p = box_at(vec(6, 3, 2), down, vec(20, 20, 20));
    fv_decal_mesh decal = project(&p, new_terrain(&def), fv_default_mesh_pose());
    assert_int_equal(decal.vertex_count, 70);
    assert_int_equal(decal.index_count, 6 * 6 * 9);
    for (int i = 0; i < decal.vertex_count; i++) {
        assert_near_vector(from_floats(decal.vertices[i].normal), unit(vec(-0.5, 1, -0.2)), 1e-5);
    }
}

TEST(no_ray_slips_through_at_an_edge_or_a_sample) {
    fv_heightfield_def def = terrain(18, 11);
    dice d = {1};
    for (int i = 0; i < 18 * 11; i++) {
        heights[i] = (uint16_t)roll_below(&d, 20);
    }
    fv_geometry *geometry = new_terrain(&def);
    for (int x = 0; x <= 34; x++) {
        for (int z = 0; z <= 20; z++) {
            fv_ray_hit straight = drop(geometry, x, z * 0.25);
            assert_true(straight.found);
            fv_vec3 slant = fv_add(roll_vector(&d, -0.3, 0.3), down);
            fv_ray ray = {fv_subtract(straight.point, fv_scale(slant, 9)), slant, INFINITY, false};
            assert_true(x % 34 == 0 || z % 20 == 0 ||
                        cast(geometry, fv_default_mesh_pose(), ray).found);
        }
    }
}

TEST(holes_take_no_decal_and_stop_no_ray) {
    fv_heightfield_def def = terrain(10, 10);
    def.holes = (fv_array){.data = holes, .type = FV_ARRAY_UINT8};
    holes[4 * 9 + 3] = 1;
    fv_geometry *geometry = new_terrain(&def);
    fv_projection p = box_at(vec(7, 0, 2.25), down, vec(4, 2, 1));
    assert_near(area_of(project(&p, geometry, fv_default_mesh_pose())), 7, 1e-5);
    assert_false(drop(geometry, 7, 2.25).found);

    const uint8_t moved[2] = {0, 1};
    fv_array array = {.data = moved, .type = FV_ARRAY_UINT8};
    assert_true(fv_geometry_set_holes(geometry, (fv_grid_region){3, 4, 1, 2}, array, NULL));
    assert_true(drop(geometry, 7, 2.25).found);
    assert_false(drop(geometry, 7, 2.75).found);
}

TEST(updated_heights_are_found_and_a_snapshot_keeps_the_old) {
    fv_heightfield_def def = terrain(30, 21);
    fv_geometry *geometry = new_terrain(&def);
    fv_geometry *before = own_geometry(fv_geometry_snapshot(geometry), NULL);
    for (int i = 0; i < 30 * 21; i++) {
        fv_grid_region sample = {i % 30, i / 30, 1, 1};
        assert_true(
            fv_geometry_set_heights(geometry, sample, (fv_array){.data = &(float){500}}, NULL));
        // A thin box at the new peak meets every triangle that has the sample as a corner.
        fv_projection p = box_at(vec(2 * sample.x, 5, 0.5 * sample.z), down, vec(1, 1, 0.1));
        p.max_angle = 90;
        bool is_inner = sample.x % 29 != 0 && sample.z % 20 != 0;
        int triangles = project(&p, geometry, fv_default_mesh_pose()).index_count / 3;
        assert_in_range(triangles, is_inner ? 6 : 1, is_inner ? 6 : 3);
        assert_int_equal(project(&p, before, fv_default_mesh_pose()).index_count, 0);
        assert_true(
            fv_geometry_set_heights(geometry, sample, (fv_array){.data = &(float){0}}, NULL));
    }
    assert_int_equal(fv_geometry_get_info(geometry).version, 2 * 30 * 21);
    assert_int_equal(fv_geometry_get_info(before).version, 0);
}

TEST(wrong_terrain_is_refused) {
    fv_error error;
    fv_heightfield_def def = terrain(1, 5);
    assert_null(fv_geometry_from_heightfield(&def, &error));
    assert_contains(error.message, "at least 2 by 2");
    def = terrain(100000, 100000);
    assert_null(fv_geometry_from_heightfield(&def, &error));
    assert_int_equal(error.status, FV_ERROR_LIMIT);
    def = terrain(4, 4);
    fv_geometry *geometry = new_terrain(&def);
    def.scale.z = 0;
    assert_null(fv_geometry_from_heightfield(&def, &error));
    assert_contains(error.message, "scale");

    fv_array broken = {.data = (float[2]){100, NAN}};
    assert_false(fv_geometry_set_heights(geometry, (fv_grid_region){3, 0, 2, 1}, broken, &error));
    assert_contains(error.message, "not within the 4 by 4 samples");
    assert_false(fv_geometry_set_heights(geometry, (fv_grid_region){1, 2, 2, 1}, broken, &error));
    assert_contains(error.message, "sample (2, 2)");
    assert_near(drop(geometry, 2, 1).point.y, 0, 1e-9);
    assert_false(fv_geometry_set_vertices(geometry, broken, broken, &error));
    assert_contains(error.message, "not a mesh");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        DECAL_ENTRY(a_decal_follows_a_spike_of_one_sample),
        DECAL_ENTRY(cells_are_split_along_the_stated_diagonal),
        DECAL_ENTRY(a_slope_has_its_normal_up_to_the_edges),
        DECAL_ENTRY(no_ray_slips_through_at_an_edge_or_a_sample),
        DECAL_ENTRY(holes_take_no_decal_and_stop_no_ray),
        DECAL_ENTRY(updated_heights_are_found_and_a_snapshot_keeps_the_old),
        DECAL_ENTRY(wrong_terrain_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
