// What a decal on a rigid mesh looks like.
#include "geometry/rig.h"

static test_mesh mesh;

static const fv_vec3 forward = {0, 0, -1};
static const fv_vec3 down = {0, -1, 0};
static const fv_vec3 origin = {0, 0, 0};

// A square from -1 to 1 that faces +z.
static void make_wall(int cells) {
    clear_mesh(&mesh);
    add_sheet(&mesh, origin, vec(1, 0, 0), vec(0, 1, 0), cells);
}

static fv_vec3 position_of(fv_decal_mesh decal, int vertex) {
    return from_floats(decal.vertices[vertex].position);
}

TEST(a_wall_gets_a_lifted_square_with_its_picture_upright) {
    make_wall(8);
    fv_projection p = box_at(vec(0.1, 0.2, 0), forward, vec(0.8, 0.4, 0.1));
    memcpy(p.color, (float[4]){2, 0.5f, 0, 0.25f}, sizeof p.color);
    fv_decal_mesh decal = project_at_rest(&p, &mesh);
    assert_near(area_of(decal), 0.32, 1e-6);
    assert_null(decal.skins);
    for (int i = 0; i < decal.vertex_count; i++) {
        const fv_decal_vertex *v = &decal.vertices[i];
        assert_near_vector(position_of(decal, i), vec(-0.3 + 0.8 * v->uv[0], 0.4 * v->uv[1], 0.005),
                           1e-6);
        assert_near_vector(from_floats(v->tangent), vec(1, 0, 0), 1e-6);
        assert_near(v->tangent[3], 1, 0);
        assert_memory_equal(v->color, p.color, sizeof p.color);
        for (int other = 0; other < i; other++) {
            assert_true(fv_length(fv_subtract(position_of(decal, i), position_of(decal, other))) >
                        1e-4);
        }
    }
}

TEST(a_box_along_the_meshs_own_edges_makes_no_slivers) {
    make_wall(20);
    fv_projection p = box_at(vec(0.1, 0.3, 0), forward, vec(0.4, 0.4, 0.1));
    fv_decal_mesh decal = project_at_rest(&p, &mesh);
    assert_int_equal(decal.vertex_count, 25);
    assert_int_equal(decal.index_count, 3 * 32);
}

// D1
TEST(nothing_lands_on_the_side_of_a_cube_near_its_edge) {
    clear_mesh(&mesh);
    add_cube(&mesh);
    fv_projection p = box_at(vec(0.4, 0, 0.5), forward, vec(0.5, 0.5, 0.5));
    for (int wide_open = 0; wide_open < 2; wide_open++) {
        fv_decal_mesh decal = project_at_rest(&p, &mesh);
        assert_near(area_of(decal), 0.35 * 0.5, 1e-6);
        for (int i = 0; i < decal.vertex_count; i++) {
            assert_near(position_of(decal, i).z, 0.505, 1e-6);
        }
        p.max_angle = 90;
        p.back_faces = true;
    }
}

// -1 if the wall is not marked.
static double alpha_at_tilt(fv_projection p, double degrees) {
    make_wall(1);
    fv_mesh_pose tilted = placed(pose(origin, vec(0, degrees, 0), vec(1, 1, 1)));
    fv_decal_mesh decal = project(&p, new_geometry(&mesh), tilted);
    return decal.vertex_count > 0 ? decal.vertices[0].color[3] : -1;
}

// D2
TEST(steep_faces_fade_and_then_are_left_out) {
    fv_projection p = fv_default_projection();
    assert_near(alpha_at_tilt(p, 60), 1, 0);
    assert_near(alpha_at_tilt(p, 72.5), 0.51, 0.01);
    assert_near(alpha_at_tilt(p, 79.99), 0, 0.001);
    assert_near(alpha_at_tilt(p, 85), -1, 0);
    assert_near(alpha_at_tilt(p, 180), -1, 0);
    p.back_faces = true;
    assert_near(alpha_at_tilt(p, 180), 1, 0);
    assert_near(alpha_at_tilt(p, 180 - 72.5), 0.51, 0.01);
    p.max_angle = p.fade_angle = 90;
    assert_near(alpha_at_tilt(p, 89), 1, 0);
}

TEST(a_tiny_triangle_gets_the_facing_test) {
    clear_mesh(&mesh);
    add_sheet(&mesh, origin, vec(1e-5, 0, 0), vec(0, 1e-5, 0), 1);
    fv_projection p = fv_default_projection();
    assert_int_equal(project_at_rest(&p, &mesh).index_count, 6);
    p.direction = vec(0, 0, 1);
    assert_int_equal(project_at_rest(&p, &mesh).index_count, 0);
    mesh.clockwise = true;
    assert_int_equal(project_at_rest(&p, &mesh).index_count, 6);
}

// The areas marked on a wall, and on a smaller one that is moved by `offset`.
static fv_vec3 areas_with_a_screen(const fv_projection *p, fv_vec3 offset) {
    make_wall(3);
    fv_geometry *wall = new_geometry(&mesh);
    fv_projection_target targets[2] = {{wall, fv_default_mesh_pose()},
                                       {wall, placed(pose(offset, origin, vec(0.5, 0.5, 1)))}};
    assert_true(fv_cutter_project(the_cutter(), p, targets, 2, NULL));
    return vec(area_of(fv_cutter_mesh(the_cutter(), 0)),
               area_of(fv_cutter_mesh(the_cutter(), 1)) / 4, 0);
}

// D3
TEST(occlusion_spares_what_another_target_hides) {
    fv_projection p = box_at(origin, forward, vec(0.8, 0.8, 0.2));
    assert_near_vector(areas_with_a_screen(&p, vec(0, 0, 0.05)), vec(0.64, 0.64, 0), 1e-5);
    p.occlusion = true;
    assert_near_vector(areas_with_a_screen(&p, vec(0, 0, 0.05)), vec(0, 0.64, 0), 1e-5);
    assert_near_vector(areas_with_a_screen(&p, vec(0.6, 0.4, 0.05)), vec(0.49, 0.15, 0), 1e-5);
    assert_near_vector(areas_with_a_screen(&p, vec(0, 0, -0.05)), vec(0.64, 0, 0), 1e-5);
    assert_near_vector(areas_with_a_screen(&p, vec(0, 0, 0.15)), vec(0.64, 0, 0), 1e-5);
    assert_near_vector(areas_with_a_screen(&p, origin), vec(0.64, 0.64, 0), 1e-5);
}

TEST(occlusion_of_crossing_sheets_ends_far_along_a_deep_box) {
    dice d = {1};
    for (int i = 0; i < 100; i++) {
        make_wall(2);
        add_sheet(&mesh, origin, vec(1, 0, roll(&d, -1, 1)), vec(0, 1, 0.3), 3);
        fv_projection p = box_at(vec(0, 0, 50), forward, vec(0.1, 0.1, 110));
        p.up = roll_vector(&d, -1, 1);
        p.occlusion = true;
        fv_decal_mesh decal = project_at_rest(&p, &mesh);
        assert_true(area_of(decal) > 0.0099 && area_of(decal) < 0.013);
        assert_true(fv_cutter_work(the_cutter()) < 1000);
        clean_up_geometry(NULL);
    }
}

static fv_vec3 turned(const fv_matrix *m, const float v[3]) {
    return fv_subtract(fv_matrix_map_point(m, from_floats(v)), m->position);
}

// D6
TEST(normal_and_lift_are_right_however_the_receiver_is_placed) {
    const fv_vec3 scales[] = {{1, 1, 1}, {100, 100, 100}, {-1, 1, 1}, {3, 0.5, -0.01}};
    for (int i = 0; i < 2 * COUNT_OF(scales); i++) {
        make_wall(2);
        mesh.has_normals = i % 2 == 0;
        fv_mesh_pose place = placed(pose(vec(1e6, -2e6, 3e6), vec(0, 90, 0), scales[i / 2]));
        double side = scales[i / 2].z < 0 ? -1 : 1;
        fv_projection p = box_at(place.matrix.position, vec(-side, 0.3, 0.2), vec(0.3, 0.3, 0.3));
        fv_decal_mesh decal = project(&p, new_geometry(&mesh), place);
        assert_true(decal.vertex_count >= 4);
        for (int k = 0; k < decal.vertex_count; k++) {
            assert_near_vector(from_floats(decal.vertices[k].normal), vec(0, 0, 1), 1e-4);
            assert_near_vector(turned(&place.matrix, decal.sources[k].lift),
                               vec(0.005 * side, 0, 0), 1e-6);
        }
    }
}

TEST(tangents_follow_the_uvs_through_mirrors_flips_and_back_faces) {
    make_wall(1);
    fv_geometry *wall = new_geometry(&mesh);
    for (int ways = 0; ways < 16; ways++) {
        fv_projection p = box_at(origin, vec(0.3, 0.2, ways & 1 ? 1 : -1), vec(0.5, 0.5, 1));
        p.up = vec(1, 2, 0);
        p.back_faces = true;
        p.uv_min[0] = ways & 2 ? 2 : 0;
        p.uv_min[1] = ways & 4 ? 2 : 0;
        fv_vec3 scale = {ways & 8 ? -2 : 2, 1, 1};
        fv_decal_mesh decal = project(&p, wall, placed(pose(origin, origin, scale)));
        const fv_decal_vertex *a = &decal.vertices[decal.indices[0]];
        const fv_decal_vertex *b = &decal.vertices[decal.indices[1]];
        const fv_decal_vertex *c = &decal.vertices[decal.indices[2]];
        fv_vec3 ab = fv_subtract(from_floats(b->position), from_floats(a->position));
        fv_vec3 ac = fv_subtract(from_floats(c->position), from_floats(a->position));
        fv_vec3 uv_ab = {b->uv[0] - a->uv[0], b->uv[1] - a->uv[1], 0};
        fv_vec3 uv_ac = {c->uv[0] - a->uv[0], c->uv[1] - a->uv[1], 0};
        double uv_area = cross(uv_ab, uv_ac).z;
        fv_vec3 along_u = fv_subtract(fv_scale(ab, uv_ac.y), fv_scale(ac, uv_ab.y));
        assert_true(cross(ab, ac).z > 0);
        assert_near_vector(from_floats(a->tangent), unit(fv_scale(along_u, uv_area)), 1e-4);
        assert_near(a->tangent[3], uv_area > 0 ? 1 : -1, 0);
    }
}

TEST(the_lift_opens_no_crack_at_the_corner_of_a_cube) {
    clear_mesh(&mesh);
    add_cube(&mesh);
    fv_projection p = box_at(vec(0.5, 0.5, 0.5), vec(-1, -1.2, -0.9), vec(0.6, 0.6, 1));
    p.lift = 0.02;
    fv_decal_mesh decal = project_at_rest(&p, &mesh);
    test_pose rest = rest_pose();
    int pairs = 0;
    for (int i = 0; i < decal.vertex_count; i++) {
        fv_vec3 normal = from_floats(decal.vertices[i].normal);
        assert_near(fv_dot(position_of(decal, i), normal), 0.52, 1e-6);
        for (int other = 0; other < i; other++) {
            fv_vec3 gap = fv_subtract(source_point(&mesh, &rest, &decal.sources[i]),
                                      source_point(&mesh, &rest, &decal.sources[other]));
            if (fv_length(gap) < 1e-5) {
                assert_near_vector(position_of(decal, i), position_of(decal, other), 0);
                pairs++;
            }
        }
    }
    assert_true(pairs >= 6);
}

TEST(the_lift_opens_no_crack_between_two_targets) {
    fv_projection_target roof[2];
    for (int i = 0; i < 2; i++) {
        double side = i == 0 ? -1 : 1;
        clear_mesh(&mesh);
        add_sheet(&mesh, vec(side, -0.5, 0), vec(0, 0, 1), vec(1, -0.5 * side, 0), 1);
        roof[i] = (fv_projection_target){new_geometry(&mesh), fv_default_mesh_pose()};
    }
    fv_projection p = box_at(origin, down, vec(1, 1, 1));
    assert_true(fv_cutter_project(the_cutter(), &p, roof, 2, NULL));
    int on_ridge = 0;
    for (int i = 0; i < 2; i++) {
        fv_decal_mesh decal = fv_cutter_mesh(the_cutter(), i);
        for (int k = 0; k < decal.vertex_count; k++) {
            if (fabs(decal.vertices[k].uv[0] - 0.5) < 1e-6) {
                assert_near(position_of(decal, k).x, 0, 5e-5);
                assert_near(position_of(decal, k).y, 0.005 * sqrt(1.25), 5e-5);
                on_ridge++;
            }
        }
    }
    assert_int_equal(on_ridge, 4);
}

TEST(the_lift_opens_no_crack_at_the_sharpest_edge_that_is_marked_by_default) {
    double slope = tan(10.1 * 3.14159265 / 180);
    clear_mesh(&mesh);
    add_sheet(&mesh, vec(-slope, 0, -1), vec(slope, 0, 1), vec(0, 1, 0), 1);
    add_sheet(&mesh, vec(slope, 0, -1), vec(slope, 0, -1), vec(0, 1, 0), 1);
    fv_projection p = box_at(origin, forward, vec(1, 3, 1));
    fv_decal_mesh decal = project_at_rest(&p, &mesh);
    int on_edge = 0;
    for (int i = 0; i < decal.vertex_count; i++) {
        if (position_of(decal, i).z > -0.1) {
            assert_near(position_of(decal, i).x, 0, 1e-4);
            on_edge++;
        }
    }
    assert_int_equal(on_edge, 4);
}

TEST(the_two_sides_of_a_sheet_are_lifted_apart) {
    make_wall(2);
    add_sheet(&mesh, origin, vec(0, 1, 0), vec(1, 0, 0), 2);
    fv_projection p = fv_default_projection();
    p.back_faces = true;
    fv_decal_mesh decal = project_at_rest(&p, &mesh);
    assert_near(area_of(decal), 2, 1e-6);
    for (int i = 0; i < decal.vertex_count; i++) {
        assert_near(position_of(decal, i).z, 0.005 * decal.vertices[i].normal[2], 1e-7);
    }
}

TEST(up_along_the_direction_is_replaced) {
    clear_mesh(&mesh);
    add_sheet(&mesh, origin, vec(0, 0, 1), vec(1, 0, 0), 1);
    fv_projection p = box_at(origin, down, vec(1, 1, 1));
    for (int is_zero = 0; is_zero < 2; is_zero++, p.up = origin) {
        fv_decal_mesh decal = project_at_rest(&p, &mesh);
        assert_near(area_of(decal), 1, 1e-6);
        for (int i = 0; i < decal.vertex_count; i++) {
            const float *uv = decal.vertices[i].uv;
            assert_near_vector(position_of(decal, i), vec(uv[0] - 0.5, 0.005, 0.5 - uv[1]), 1e-6);
        }
    }
}

TEST(a_bullet_hole_is_right_on_a_huge_triangle_and_far_out_in_a_mesh) {
    const fv_vec3 centers[2] = {{0, 0, 0}, {4096, 4096, 0}};
    const double half_sizes[2] = {1000, 1};
    for (int i = 0; i < 2; i++) {
        clear_mesh(&mesh);
        add_sheet(&mesh, centers[i], vec(half_sizes[i], 0, 0), vec(0, half_sizes[i], 0), 1);
        fv_projection p =
            box_at(fv_add(centers[i], vec(0.3, 0.31, 0)), forward, vec(0.1, 0.1, 0.1));
        p.up = vec(1, 3, 0);
        assert_near(area_of(project_at_rest(&p, &mesh)), 0.01, 1e-4);
        p.direction = vec(0.36, 0.48, -0.8);
        p.size.z = 1;
        p.occlusion = true;
        assert_near(area_of(project_at_rest(&p, &mesh)), 0.01 / 0.8, 1e-4);
    }
}

static void expect_refusal(fv_projection p, const char *cause) {
    fv_error error;
    fv_projection_target target = {new_geometry(&mesh), fv_default_mesh_pose()};
    assert_false(fv_cutter_project(the_cutter(), &p, &target, 1, &error));
    assert_int_equal(error.status, FV_ERROR_INVALID);
    assert_contains(error.message, cause);
    assert_int_equal(fv_cutter_mesh(the_cutter(), 0).vertex_count, 0);
}

TEST(a_wrong_box_is_refused_and_leaves_no_mesh) {
    make_wall(1);
    fv_projection p = fv_default_projection();
    assert_true(project_at_rest(&p, &mesh).vertex_count > 0);
    expect_refusal(box_at(origin, forward, vec(1, 0, 1)), "size");
    expect_refusal(box_at(origin, forward, vec(1, 1, -1)), "size");
    expect_refusal(box_at(origin, origin, vec(1, 1, 1)), "direction is zero");
    expect_refusal(box_at(vec(NAN, 0, 0), forward, vec(1, 1, 1)), "position");
    p.lift = INFINITY;
    expect_refusal(p, "lift");
    p = fv_default_projection();
    p.max_influences = 0;
    expect_refusal(p, "max_influences");
}

TEST(extreme_sizes_and_scales_give_finite_vertices) {
    const double sizes[] = {1e-9, 1e-4, 1, 1e9};
    const double scales[] = {0, 1e-11, 1e-4, 1, 1e14};
    clear_mesh(&mesh);
    add_cube(&mesh);
    add_sheet(&mesh, origin, vec(1, 0, 0), vec(0, 1, 0), 4);
    fv_geometry *geometry = new_geometry(&mesh);
    int checked = 0;
    for (int i = 0; i < 4 * 4 * 5 * 5 * 2; i++) {
        fv_vec3 size = {sizes[i % 4], sizes[i / 4 % 4], sizes[i % 4]};
        fv_vec3 scale = {scales[i / 16 % 5], scales[i / 80 % 5], scales[i / 16 % 5]};
        fv_projection p = box_at(origin, vec(0.1, 0.2, -1), size);
        p.occlusion = i >= 400;
        fv_decal_mesh decal = project(&p, geometry, placed(pose(origin, origin, scale)));
        for (int k = 0; k < decal.vertex_count; k++, checked++) {
            assert_true(isfinite(fv_length(position_of(decal, k))));
            assert_near(fv_length(from_floats(decal.vertices[k].tangent)), 1, 1e-5);
            assert_near(decal.vertices[k].uv[1], 0.5, 0.5);
        }
    }
    assert_true(checked > 100);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        DECAL_ENTRY(a_wall_gets_a_lifted_square_with_its_picture_upright),
        DECAL_ENTRY(a_box_along_the_meshs_own_edges_makes_no_slivers),
        DECAL_ENTRY(nothing_lands_on_the_side_of_a_cube_near_its_edge),
        DECAL_ENTRY(steep_faces_fade_and_then_are_left_out),
        DECAL_ENTRY(a_tiny_triangle_gets_the_facing_test),
        DECAL_ENTRY(occlusion_spares_what_another_target_hides),
        DECAL_ENTRY(occlusion_of_crossing_sheets_ends_far_along_a_deep_box),
        DECAL_ENTRY(normal_and_lift_are_right_however_the_receiver_is_placed),
        DECAL_ENTRY(tangents_follow_the_uvs_through_mirrors_flips_and_back_faces),
        DECAL_ENTRY(the_lift_opens_no_crack_at_the_corner_of_a_cube),
        DECAL_ENTRY(the_lift_opens_no_crack_between_two_targets),
        DECAL_ENTRY(the_lift_opens_no_crack_at_the_sharpest_edge_that_is_marked_by_default),
        DECAL_ENTRY(the_two_sides_of_a_sheet_are_lifted_apart),
        DECAL_ENTRY(up_along_the_direction_is_replaced),
        DECAL_ENTRY(a_bullet_hole_is_right_on_a_huge_triangle_and_far_out_in_a_mesh),
        DECAL_ENTRY(a_wrong_box_is_refused_and_leaves_no_mesh),
        DECAL_ENTRY(extreme_sizes_and_scales_give_finite_vertices),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
