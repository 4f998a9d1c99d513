// Decals on meshes that bones, morph targets or the host deform.
#include "geometry/rig.h"

static test_mesh mesh;

static const fv_vec3 forward = {0, 0, -1};
static const fv_vec3 origin = {0, 0, 0};

// A square from -1 to 1 that faces +z. Bone 1 takes over from bone 0 around x = 0.
static void make_joint(void) {
    clear_mesh(&mesh);
    add_sheet(&mesh, origin, vec(1, 0, 0), vec(0, 1, 0), 32);
    mesh.bone_count = 2;
    for (int i = 0; i < mesh.vertex_count; i++) {
        float share = fminf(fmaxf(0.5f + 2 * mesh.positions[i][0], 0), 1);
        // Neighbours list their bones in different places.
        mesh.bones[i][i % 2] = 1;
        mesh.weights[i][i % 2] = share;
        mesh.weights[i][1 - i % 2] = 1 - share;
    }
}

static test_pose bent(double degrees) {
    test_pose bend = rest_pose();
    set_bone(&bend, 1, pose(origin, vec(0, degrees, 0), vec(1, 1, 1)));
    return bend;
}

// As a vertex shader would.
static fv_vec3 skinned(fv_decal_mesh decal, int vertex, const test_pose *bones) {
    fv_vec3 sum = {0, 0, 0};
    for (int i = 0; i < FV_MAX_INFLUENCES; i++) {
        const float *b = bones->bones[decal.skins[vertex].bones[i]];
        fv_matrix m = {from_floats(b), from_floats(b + 4), from_floats(b + 8), from_floats(b + 12)};
        fv_vec3 moved = fv_matrix_map_point(&m, from_floats(decal.vertices[vertex].position));
        sum = fv_add(sum, fv_scale(moved, decal.skins[vertex].weights[i]));
    }
    return sum;
}

static double height_above_source(fv_vec3 point, const test_pose *now,
                                  const fv_decal_source *source) {
    fv_vec3 corners[3];
    fv_vec3 normal = unit(posed_triangle(&mesh, now, (int)source->triangle, corners));
    return fv_dot(fv_subtract(point, corners[0]), normal);
}

TEST(a_decal_across_a_joint_stays_on_the_surface_as_it_bends) {
    make_joint();
    fv_geometry *geometry = new_geometry(&mesh);
    test_pose made = bent(30);
    fv_projection p = box_at(origin, forward, vec(0.9, 0.5, 1));
    p.up = vec(1, 4, 0);
    p.lift = 0.02;
    fv_decal_mesh decal = project(&p, geometry, mesh_pose_of(&made));
    assert_true(decal.vertex_count > 100);
    for (int degrees = -30; degrees <= 60; degrees += 30) {
        test_pose now = bent(degrees);
        const fv_decal_vertex *moved = follow(&decal, geometry, mesh_pose_of(&now));
        for (int i = 0; i < decal.vertex_count; i++) {
            fv_vec3 followed = from_floats(moved[i].position);
            double tolerance = degrees == 30 ? 3e-4 : 6e-3;
            assert_near(height_above_source(followed, &now, &decal.sources[i]), 0.02, tolerance);
            assert_near_vector(skinned(decal, i, &now), followed, 2.5e-3);
        }
    }
}

TEST(refitted_weights_bow_less_than_merged_ones_at_every_angle_of_a_hinge) {
    // Bone 1 takes over across one cell, from x = 0 to x = 1, and the box ends half way.
    clear_mesh(&mesh);
    add_sheet(&mesh, origin, vec(1, 0, 0), vec(0, 1, 0), 2);
    mesh.bone_count = 2;
    for (int i = 0; i < mesh.vertex_count; i++) {
        mesh.bones[i][0] = mesh.positions[i][0] > 0;
        mesh.weights[i][0] = 1;
    }
    test_pose made = bent(20);
    fv_projection p = box_at(origin, forward, vec(1, 0.6, 1));
    p.lift = 0;
    fv_decal_mesh decal = project(&p, new_geometry(&mesh), mesh_pose_of(&made));
    int bowed = 0;
    for (int degrees = -90; degrees <= 90; degrees += 30) {
        test_pose now = bent(degrees);
        for (int i = 0; i < decal.vertex_count; i++) {
            double x = fmax(decal.vertices[i].position[0], 0);
            double merged_bow = x * (1 - x) * 2 * fabs(sin(degrees * PI / 360));
            fv_vec3 truth = source_point(&mesh, &now, &decal.sources[i]);
            assert_near_vector(skinned(decal, i, &now), truth, 0.9 * merged_bow + 1e-6);
            bowed += merged_bow > 0.1;
        }
    }
    assert_true(bowed >= 12);
}

TEST(the_two_sides_of_a_seam_stay_together_as_a_joint_bends) {
    // Two sheets meet at y = 0. Bone 1 takes over along x, and bone 2 has as much weight as bone 3.
    clear_mesh(&mesh);
    add_sheet(&mesh, vec(0, 1, 0), vec(1, 0, 0), vec(0, 1, 0), 2);
    add_sheet(&mesh, vec(0, -1, 0), vec(-1, 0, 0), vec(0, -1, 0), 2);
    mesh.bone_count = 4;
    for (int i = 0; i < mesh.vertex_count; i++) {
        float x = mesh.positions[i][0];
        memcpy(mesh.bones[i], (uint8_t[3]){x > 0, x > 0 ? 3 : 2, x > 0 ? 2 : 3}, 3);
        memcpy(mesh.weights[i], (float[3]){6, 1, 1}, 3 * sizeof(float));
    }
    test_pose made = bent(40);
    test_pose now = bent(-70);
    set_bone(&now, 2, pose(vec(0, 0, 1), origin, vec(1, 1, 1)));
    fv_projection p = box_at(origin, forward, vec(0.8, 0.6, 2));
    int pairs = 0;
    for (p.max_influences = 1; p.max_influences <= 4; p.max_influences++) {
        fv_decal_mesh decal = project(&p, new_geometry(&mesh), mesh_pose_of(&made));
        for (int i = 0; i < decal.vertex_count; i++) {
            for (int other = 0; other < i; other++) {
                fv_vec3 gap = fv_subtract(source_point(&mesh, &made, &decal.sources[i]),
                                          source_point(&mesh, &made, &decal.sources[other]));
                if (fv_length(gap) < 1e-6) {
                    assert_near_vector(skinned(decal, i, &now), skinned(decal, other, &now), 1e-5);
                    pairs++;
                }
            }
        }
    }
    assert_true(pairs >= 12);
}

TEST(bones_that_flatten_or_shrink_a_mesh_give_finite_vertices) {
    const fv_vec3 scales[] = {{1, 1, 0}, {1, 1, 1e-9}, {0, 0, 0}, {1e-14, 1e-14, 1e-14}};
    make_joint();
    fv_geometry *geometry = new_geometry(&mesh);
    fv_projection p = box_at(origin, forward, vec(0.9, 0.5, 1));
    for (int i = 0; i < COUNT_OF(scales); i++) {
        test_pose now = rest_pose();
        set_bone(&now, 1, pose(origin, vec(0, 20, 0), scales[i]));
        fv_decal_mesh decal = project(&p, geometry, mesh_pose_of(&now));
        assert_true(decal.vertex_count > 50);
        for (int v = 0; v < decal.vertex_count; v++) {
            assert_true(isfinite(fv_length(skinned(decal, v, &now))));
            assert_near(fv_length(from_floats(decal.vertices[v].tangent)), 1, 1e-5);
        }
    }
}

TEST(a_mesh_with_very_many_vertices_gets_the_same_decal) {
    enum {
        MANY = 100000
    };
    static float positions[MANY][3];
    make_joint();
    mesh.bone_count = 0;
    mesh.has_normals = false;
    memcpy(positions, mesh.positions, sizeof mesh.positions);
    fv_mesh_def def = def_of(&mesh);
    def.positions.data = positions;
    def.vertex_count = MANY;
    fv_projection p = box_at(vec(0.1, 0.2, 0), vec(0.2, 0.1, -1), vec(1, 1, 1));
    fv_decal_mesh large;
    assert_true(fv_project_mesh(&def, NULL, &p, &large, NULL));
    fv_decal_mesh small = project_at_rest(&p, &mesh);
    assert_true(small.vertex_count > 100);
    assert_int_equal(large.vertex_count, small.vertex_count);
    assert_int_equal(large.index_count, small.index_count);
    assert_memory_equal(large.vertices, small.vertices,
                        sizeof *small.vertices * small.vertex_count);
    assert_memory_equal(large.indices, small.indices, sizeof *small.indices * small.index_count);
    fv_decal_mesh_free(&large, NULL);
}

TEST(weights_are_merged_by_bone_and_the_heaviest_are_kept) {
    clear_mesh(&mesh);
    add_sheet(&mesh, origin, vec(1, 0, 0), vec(0, 1, 0), 1);
    mesh.bone_count = MOST_BONES;
    for (int i = 0; i < 4 * FV_MAX_INFLUENCES; i++) {
        mesh.bones[i / 8][i % 8] = (uint8_t)((i * 5 + i / 8) % 13);
        mesh.weights[i / 8][i % 8] = (float)(1 + (i * 3) % 8);
    }
    fv_projection p = box_at(vec(0.13, 0.2, 0), forward, vec(1, 1, 1));
    for (p.max_influences = 1; p.max_influences <= FV_MAX_INFLUENCES; p.max_influences++) {
        fv_decal_mesh decal = project_at_rest(&p, &mesh);
        assert_true(decal.vertex_count >= 4);
        for (int v = 0; v < decal.vertex_count; v++) {
            double by_bone[MOST_BONES] = {0};
            for (int i = 0; i < 3 * FV_MAX_INFLUENCES; i++) {
                uint32_t corner = decal.sources[v].corners[i / 8];
                by_bone[mesh.bones[corner][i % 8]] +=
                    mesh.weights[corner][i % 8] * decal.sources[v].barycentric[i / 8];
            }
            const fv_decal_skin *skin = &decal.skins[v];
            double kept = by_bone[skin->bones[0]] / skin->weights[0];
            double sum = 0;
            for (int i = 0; i < p.max_influences; i++) {
                assert_near(skin->weights[i] * kept, by_bone[skin->bones[i]], 1e-4);
                by_bone[skin->bones[i]] = 0;
                for (int bone = 0; bone < MOST_BONES; bone++) {
                    assert_true(by_bone[bone] <= skin->weights[i] * kept + 1e-4);
                }
                sum += skin->weights[i];
            }
            assert_near(sum, 1, 1e-6);
        }
    }
}

TEST(bones_that_scale_or_mirror_leave_the_front_and_the_lift_right) {
    make_joint();
    test_pose grown = rest_pose();
    for (int bone = 0; bone < 2; bone++) {
        set_bone(&grown, bone, pose(origin, origin, vec(-100, 100, 50)));
    }
    fv_geometry *geometry = new_geometry(&mesh);
    fv_projection p = fv_default_projection();
    fv_decal_mesh decal = project(&p, geometry, mesh_pose_of(&grown));
    assert_near(area_of(decal), 1e-4, 1e-8);
    const fv_decal_vertex *moved = follow(&decal, geometry, mesh_pose_of(&grown));
    for (int i = 0; i < decal.vertex_count; i++) {
        assert_near(skinned(decal, i, &grown).z, 0.005, 1e-7);
        assert_near_vector(from_floats(moved[i].normal), vec(0, 0, 1), 1e-6);
        assert_near_vector(from_floats(moved[i].tangent), vec(1, 0, 0), 1e-6);
        assert_near(moved[i].tangent[3], 1, 0);
    }
    fv_ray ray = {{0.1, 0.2, 1}, forward, INFINITY, false};
    assert_near_vector(cast(geometry, mesh_pose_of(&grown), ray).normal, vec(0, 0, 1), 1e-9);
}

TEST(a_decal_made_on_a_morphed_shape_is_right_at_other_weights) {
    // The target swings a wall a quarter turn, from facing +z to facing +x at x = 3.
    clear_mesh(&mesh);
    add_sheet(&mesh, origin, vec(1, 0, 0), vec(0, 1, 0), 4);
    mesh.has_normals = false;
    mesh.morph_count = 1;
    for (int i = 0; i < mesh.vertex_count; i++) {
        to_floats(vec(3 - mesh.positions[i][0], 0, -mesh.positions[i][0]), mesh.offsets[0][i]);
    }
    fv_geometry *geometry = new_geometry(&mesh);
    test_pose now = rest_pose();
    fv_projection p = box_at(vec(3, 0, 0), vec(-1, 0, 0), vec(1, 1, 0.2));
    assert_int_equal(project(&p, geometry, mesh_pose_of(&now)).vertex_count, 0);

    now.morph_weights[0] = 1;
    fv_decal_mesh decal = project(&p, geometry, mesh_pose_of(&now));
    assert_near(area_of(decal), 1, 1e-5);
    for (int step = 0; step <= 4; step++) {
        double weight = now.morph_weights[0] = (float)step / 4;
        fv_vec3 normal = unit(vec(weight, 0, 1 - weight));
        const fv_decal_vertex *moved =
            step == 0 ? decal.vertices : follow(&decal, geometry, mesh_pose_of(&now));
        for (int i = 0; i < decal.vertex_count; i++) {
            fv_vec3 surface = source_point(&mesh, &now, &decal.sources[i]);
            assert_near_vector(from_floats(moved[i].position),
                               fv_add(surface, fv_scale(normal, 0.005)), 2e-6);
            assert_near_vector(from_floats(moved[i].normal), normal, 1e-5);
            assert_near_vector(from_floats(moved[i].tangent), cross(vec(0, 1, 0), normal), 1e-5);
        }
    }
}

TEST(morph_targets_change_the_normals_that_a_decal_follows) {
    clear_mesh(&mesh);
    add_sheet(&mesh, origin, vec(1, 0, 0), vec(0, 1, 0), 1);
    mesh.morph_count = 2;
    fv_mesh_def def = def_of(&mesh);
    const float lean[4][3] = {{0, 1, 0}, {0, 1, 0}, {0, 1, 0}, {0, 1, 0}};
    mesh.morphs[1] = (fv_morph_def){.normals = {.data = lean}};
    fv_error error;
    fv_geometry *geometry = own_geometry(fv_geometry_from_mesh(&def, &error), &error);
    test_pose now = rest_pose();
    now.morph_weights[1] = 1;
    fv_projection p = fv_default_projection();
    fv_decal_mesh decal = project(&p, geometry, mesh_pose_of(&now));
    assert_near_vector(from_floats(decal.vertices[0].normal), vec(0, 0, 1), 1e-6);
    assert_near_vector(from_floats(follow(&decal, geometry, mesh_pose_of(&now))->normal),
                       unit(vec(0, 1, 1)), 1e-6);
}

TEST(a_decal_follows_the_hosts_own_arrays_and_an_update) {
    clear_mesh(&mesh);
    add_cube(&mesh);
    fv_geometry *geometry = new_geometry(&mesh);
    fv_projection p = box_at(vec(0.5, 0.5, 0.5), vec(-1, -1, -1), vec(0.6, 0.6, 1));
    fv_decal_mesh decal = project(&p, geometry, fv_default_mesh_pose());
    fv_matrix turn = placed(pose(origin, vec(40, -110, 75), vec(1, 1, 1))).matrix;
    for (int i = 0; i < mesh.vertex_count; i++) {
        to_floats(fv_matrix_map_point(&turn, from_floats(mesh.positions[i])), mesh.positions[i]);
        to_floats(fv_matrix_map_point(&turn, from_floats(mesh.normals[i])), mesh.normals[i]);
    }
    fv_mesh_def def = def_of(&mesh);
    fv_decal_vertex bare[64];
    fv_decal_vertex with_normals[64];
    assert_in_range(decal.vertex_count, 9, 64);
    assert_true(fv_decal_mesh_follow_arrays(&decal, def.positions, (fv_array){0}, 24, bare, NULL));
    assert_true(
        fv_decal_mesh_follow_arrays(&decal, def.positions, def.normals, 24, with_normals, NULL));
    assert_true(fv_geometry_set_vertices(geometry, def.positions, def.normals, NULL));
    const fv_decal_vertex *ways[3] = {bare, with_normals,
                                      follow(&decal, geometry, fv_default_mesh_pose())};
    for (int i = 0; i < 3 * decal.vertex_count; i++) {
        const fv_decal_vertex *before = &decal.vertices[i / 3];
        const fv_decal_vertex *after = &ways[i % 3][i / 3];
        assert_near_vector(from_floats(after->position),
                           fv_matrix_map_point(&turn, from_floats(before->position)), 1e-6);
        assert_near_vector(from_floats(after->normal),
                           fv_matrix_map_point(&turn, from_floats(before->normal)), 1e-5);
        assert_near_vector(from_floats(after->tangent),
                           fv_matrix_map_point(&turn, from_floats(before->tangent)), 1e-5);
        assert_memory_equal(after->uv, before->uv, sizeof before->uv);
    }
    fv_error error;
    assert_false(fv_decal_mesh_follow_arrays(&decal, def.positions, def.normals, 3, bare, &error));
    assert_contains(error.message, "this mesh has 3 vertices");
}

TEST(a_small_decal_on_a_bent_mesh_visits_little_of_it) {
    make_joint();
    fv_geometry *geometry = new_geometry(&mesh);
    test_pose now = bent(70);
    for (int vertex = 0; vertex < mesh.vertex_count; vertex += 7) {
        fv_projection p = box_at(posed_vertex(&mesh, &now, vertex), forward, vec(0.05, 0.05, 0.05));
        project(&p, geometry, mesh_pose_of(&now));
        assert_in_range(fv_cutter_work(the_cutter()), 1, mesh.triangle_count / 16);
    }
}

TEST(a_wrong_pose_is_refused) {
    make_joint();
    mesh.morph_count = 2;
    test_pose now = rest_pose();
    fv_projection_target targets[2] = {{new_geometry(&mesh), mesh_pose_of(&now)}};
    fv_projection p = fv_default_projection();
    fv_error error;
    assert_false(fv_cutter_project(the_cutter(), &p, targets, 2, &error));
    assert_string_equal(error.message, "target 1: the geometry is NULL");
    now.morph_weights[1] = NAN;
    assert_false(fv_cutter_project(the_cutter(), &p, targets, 1, &error));
    assert_contains(error.message, "morph weight 1");
    now.bones[1][13] = INFINITY;
    assert_false(fv_cutter_project(the_cutter(), &p, targets, 1, &error));
    assert_contains(error.message, "bone 1");
    targets[0].pose.bone_count = 1;
    assert_false(fv_cutter_project(the_cutter(), &p, targets, 1, &error));
    assert_string_equal(error.message, "the pose has 1 bones, but the mesh has 2");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        DECAL_ENTRY(a_decal_across_a_joint_stays_on_the_surface_as_it_bends),
        DECAL_ENTRY(refitted_weights_bow_less_than_merged_ones_at_every_angle_of_a_hinge),
        DECAL_ENTRY(the_two_sides_of_a_seam_stay_together_as_a_joint_bends),
        DECAL_ENTRY(bones_that_flatten_or_shrink_a_mesh_give_finite_vertices),
        DECAL_ENTRY(a_mesh_with_very_many_vertices_gets_the_same_decal),
        DECAL_ENTRY(weights_are_merged_by_bone_and_the_heaviest_are_kept),
        DECAL_ENTRY(bones_that_scale_or_mirror_leave_the_front_and_the_lift_right),
        DECAL_ENTRY(a_decal_made_on_a_morphed_shape_is_right_at_other_weights),
        DECAL_ENTRY(morph_targets_change_the_normals_that_a_decal_follows),
        DECAL_ENTRY(a_decal_follows_the_hosts_own_arrays_and_an_update),
        DECAL_ENTRY(a_small_decal_on_a_bent_mesh_visits_little_of_it),
        DECAL_ENTRY(a_wrong_pose_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
