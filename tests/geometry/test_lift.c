// The lift at sharp edges whose sides have vertices of their own.
#include "geometry/rig.h"

static test_mesh mesh;

static const fv_vec3 origin = {0, 0, 0};

// Fails if vertices that were cut in one place have parted. Returns how many pairs there are.
static int count_closed_pairs(fv_decal_mesh decal) {
    static fv_vec3 places[4 * MOST_VERTICES];
    test_pose rest = rest_pose();
    assert_true(decal.vertex_count <= COUNT_OF(places));
    int pairs = 0;
    for (int i = 0; i < decal.vertex_count; i++) {
        places[i] = source_point(&mesh, &rest, &decal.sources[i]);
        for (int other = 0; other < i; other++) {
            if (fv_length(fv_subtract(places[i], places[other])) < 1e-6) {
                assert_near_vector(from_floats(decal.vertices[i].position),
                                   from_floats(decal.vertices[other].position), 3e-6);
                pairs++;
            }
        }
    }
    return pairs;
}

// Both are in lifts.
static void check_lifts(const fv_projection *p, fv_decal_mesh decal, double least_height,
                        double longest) {
    test_pose rest = rest_pose();
    for (int i = 0; i < decal.vertex_count; i++) {
        fv_vec3 corners[3];
        const fv_decal_source *source = &decal.sources[i];
        fv_vec3 normal = unit(posed_triangle(&mesh, &rest, (int)source->triangle, corners));
        assert_true(fv_dot(from_floats(source->lift), normal) > least_height * p->lift);
        assert_true(fv_length(from_floats(source->lift)) < longest * p->lift);
    }
}

// Its edge is the y axis, and it points along +z.
static void make_fin(double degrees) {
    double half = degrees * PI / 360;
    fv_vec3 right = {sin(half), 0, -cos(half)};
    fv_vec3 left = {-sin(half), 0, -cos(half)};
    clear_mesh(&mesh);
    add_sheet(&mesh, right, right, vec(0, 1, 0), 4);
    add_sheet(&mesh, left, vec(0, 1, 0), left, 4);
}

TEST(the_lift_opens_no_crack_along_a_fin) {
    const double angles[] = {21, 25, 30, 45, 90, 170};
    for (int i = 0; i < COUNT_OF(angles); i++) {
        make_fin(angles[i]);
        fv_projection p = box_at(origin, vec(0, 0, -1), vec(1.2, 1.2, 1.5));
        p.up = vec(1, 5, 0);
        fv_decal_mesh decal = project_at_rest(&p, &mesh);
        assert_true(count_closed_pairs(decal) >= 5);
        check_lifts(&p, decal, 0.5, 3.001);
    }
}

TEST(the_lift_opens_no_crack_along_a_blade_that_is_marked_right_through) {
    const double angles[] = {2, 5, 10, 20};
    for (int i = 0; i < COUNT_OF(angles); i++) {
        make_fin(angles[i]);
        fv_projection p = box_at(origin, vec(-1, 0.1, -0.2), vec(1.2, 1.2, 1.5));
        p.back_faces = true;
        fv_decal_mesh decal = project_at_rest(&p, &mesh);
        assert_true(count_closed_pairs(decal) >= 5);
        check_lifts(&p, decal, 0.02, 3.001);
    }
}

// Steep peaks and pits that face +z.
static void make_crags(dice *d) {
    static test_mesh grid;
    clear_mesh(&grid);
    add_sheet(&grid, origin, vec(1, 0, 0), vec(0, 1, 0), 8);
    for (int i = 0; i < grid.vertex_count; i++) {
        fv_vec3 move = roll_vector(d, -1, 1);
        move = vec(0.06 * move.x, 0.06 * move.y, 0.7 * move.z);
        to_floats(fv_add(from_floats(grid.positions[i]), move), grid.positions[i]);
    }
    clear_mesh(&mesh);
    mesh.has_normals = false;
    mesh.triangle_count = grid.triangle_count;
    mesh.vertex_count = 3 * grid.triangle_count;
    for (int i = 0; i < mesh.vertex_count; i++) {
        mesh.triangles[i / 3][i % 3] = (uint16_t)i;
        to_floats(from_floats(grid.positions[grid.triangles[i / 3][i % 3]]), mesh.positions[i]);
    }
}

TEST(the_lift_opens_no_crack_and_sinks_no_face_on_crags) {
    int pairs = 0;
    for (uint64_t seed = 0; seed < 100; seed++) {
        dice d = {seed};
        make_crags(&d);
        fv_vec3 aim = fv_add(vec(0, 0, -1), roll_vector(&d, -0.5, 0.5));
        fv_projection p = box_at(origin, aim, vec(1.5, 1.5, 2));
        fv_decal_mesh decal = project_at_rest(&p, &mesh);
        pairs += count_closed_pairs(decal);
        check_lifts(&p, decal, 0.24, 3.001);
        clean_up_geometry(NULL);
    }
    assert_true(pairs > 10000);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        DECAL_ENTRY(the_lift_opens_no_crack_along_a_fin),
        DECAL_ENTRY(the_lift_opens_no_crack_along_a_blade_that_is_marked_right_through),
        DECAL_ENTRY(the_lift_opens_no_crack_and_sinks_no_face_on_crags),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
