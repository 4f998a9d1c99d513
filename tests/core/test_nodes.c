// The node tree.
#include "core/support.h"

static fv_vec3 position_of(const fv_world *world, fv_node node) {
    fv_vec3 position;
    assert_true(fv_node_position(world, node, &position));
    return position;
}

static void assert_same_matrix(fv_matrix a, fv_matrix b) {
    assert_near_vector(a.x, b.x, 1e-9);
    assert_near_vector(a.y, b.y, 1e-9);
    assert_near_vector(a.z, b.z, 1e-9);
    assert_near_vector(a.position, b.position, 1e-9);
}

static fv_matrix world_matrix(const fv_world *world, fv_node node) {
    fv_matrix matrix;
    assert_true(fv_node_world_matrix(world, node, &matrix));
    return matrix;
}

// Scales, turns about x, y and z, and moves, with libm.
static fv_vec3 apply_slowly(fv_vec3 p, fv_vec3 position, fv_vec3 degrees, fv_vec3 scale) {
    fv_vec3 a = scaled(degrees, PI / 180);
    p = vec(p.x * scale.x, p.y * scale.y, p.z * scale.z);
    p = vec(p.x, p.y * cos(a.x) - p.z * sin(a.x), p.y * sin(a.x) + p.z * cos(a.x));
    p = vec(p.x * cos(a.y) + p.z * sin(a.y), p.y, p.z * cos(a.y) - p.x * sin(a.y));
    p = vec(p.x * cos(a.z) - p.y * sin(a.z), p.x * sin(a.z) + p.y * cos(a.z), p.z);
    return vec(p.x + position.x, p.y + position.y, p.z + position.z);
}

TEST(points_map_through_turned_scaled_and_mirrored_chains) {
    enum {
        DEPTH = 6
    };
    for (uint64_t seed = 0; seed < 50; seed++) {
        dice d = {seed};
        fv_world *world = new_world();
        fv_node chain[DEPTH + 1] = {fv_world_root(world)};
        for (int i = 1; i <= DEPTH; i++) {
            chain[i] = fv_node_create(world, chain[i - 1], roll_pose(&d));
        }
        fv_node other = fv_node_create(world, chain[2], roll_pose(&d));
        fv_vec3 start = roll_vector(&d, -1, 1);
        fv_vec3 expected = start;
        for (int i = DEPTH; i > 0; i--) {
            fv_transform t = roll_pose(&d);
            fv_vec3 degrees = roll_vector(&d, -720, 720);
            assert_true(fv_node_set_transform(world, chain[i], pose(t.position, degrees, t.scale)));
            expected = apply_slowly(expected, t.position, degrees, t.scale);
        }
        fv_matrix matrix = world_matrix(world, chain[DEPTH]);
        assert_near_vector(fv_matrix_map_point(&matrix, start), expected, 1e-10);
        assert_true(fv_node_map_point(world, chain[DEPTH], other, &start));
        assert_true(fv_node_map_point(world, other, chain[0], &start));
        assert_near_vector(start, expected, 1e-9);
    }
}

TEST(a_tree_can_be_very_deep) {
    fv_world *world = new_world();
    fv_node top = fv_node_create(world, (fv_node){0}, fv_transform_at(0, 0, 0));
    fv_node bottom = top;
    for (int i = 0; i < 100000; i++) {
        bottom = fv_node_create(world, bottom, fv_transform_at(1, 0, 0));
    }
    assert_true(fv_node_set_transform(world, top, pose(vec(0, 0, 3), vec(0, 0, 90), vec(1, 1, 1))));
    assert_near_vector(position_of(world, bottom), vec(0, 100000, 3), 1e-6);
}

TEST(reparenting_and_destroying_keep_poses) {
    dice d = {1};
    fv_world *world = new_world();
    fv_node a = fv_node_create(world, fv_world_root(world), roll_pose(&d));
    fv_node b = fv_node_create(world, fv_world_root(world), roll_pose(&d));
    fv_node middle = fv_node_create(world, a, roll_pose(&d));
    fv_node leaf = fv_node_create(world, middle, roll_pose(&d));
    fv_matrix before = world_matrix(world, leaf);
    assert_true(fv_node_set_parent(world, middle, b));
    assert_same_matrix(world_matrix(world, leaf), before);
    assert_true(fv_node_destroy(world, middle));
    assert_int_equal(fv_node_parent(world, leaf).index, b.index);

    // Setting the pose that it has makes the tree work it out again.
    fv_matrix local;
    assert_true(fv_node_local_matrix(world, leaf, &local) &&
                fv_node_set_matrix(world, leaf, &local));
    assert_same_matrix(world_matrix(world, leaf), before);
    assert_false(fv_node_is_valid(world, middle));
    assert_false(fv_node_set_parent(world, leaf, middle));
    assert_false(fv_node_destroy(world, middle));
}

TEST(a_cycle_is_refused) {
    fv_world *world = new_world();
    fv_instance instance = play(world, new_emitter("%s", ""));
    fv_node own = fv_instance_node(world, instance);
    fv_node child = fv_node_create(world, own, fv_transform_at(1, 0, 0));
    fv_node grandchild = fv_node_create(world, child, fv_transform_at(1, 0, 0));
    assert_false(fv_node_set_parent(world, child, child));
    assert_false(fv_node_set_parent(world, child, grandchild));
    assert_false(fv_node_set_parent(world, own, grandchild));
    assert_false(fv_instance_follow(world, instance, grandchild));
    assert_contains(fv_world_error(world)->message, "cycle");
    assert_near_vector(position_of(world, grandchild), vec(2, 0, 0), 0);
}

TEST(a_bad_transform_is_refused_and_changes_nothing) {
    fv_world *world = new_world();
    fv_node node = fv_node_create(world, (fv_node){0}, fv_transform_at(1, 2, 3));
    fv_node child = fv_node_create(world, node, pose(vec(1, 0, 0), vec(0, 0, 0), vec(1e10, 1, 1)));
    const fv_transform bad[] = {
        fv_transform_at(NAN, 0, 0),
        fv_transform_at(0, INFINITY, 0),
        {{0, 0, 0}, {0, 0, 0, 0}, {1, 1, 1}},
        {{0, 0, 0}, {NAN, 0, 0, 1}, {1, 1, 1}},
        {{0, 0, 0}, {0, 0, 0, 1}, {1, 1, -INFINITY}},
    };
    for (int i = 0; i < COUNT_OF(bad); i++) {
        assert_false(fv_node_set_transform(world, node, bad[i]));
        assert_false(fv_node_teleport(world, node, bad[i]));
        assert_false(fv_node_is_valid(world, fv_node_create(world, node, bad[i])));
        assert_int_equal(fv_world_error(world)->status, FV_ERROR_INVALID);
    }
    assert_false(
        fv_node_set_transform(world, node, pose(vec(0, 0, 0), vec(0, 0, 0), vec(1e10, 1, 1))));
    assert_int_equal(fv_world_error(world)->status, FV_ERROR_LIMIT);
    assert_near_vector(position_of(world, child), vec(2, 2, 3), 0);
    assert_false(fv_node_set_transform(world, fv_world_root(world), fv_transform_at(1, 0, 0)));
}

TEST(nothing_maps_into_a_flat_node) {
    fv_world *world = new_world();
    fv_node flat =
        fv_node_create(world, (fv_node){0}, pose(vec(0, 0, 0), vec(9, 8, 7), vec(1, 0, 1)));
    fv_node other = fv_node_create(world, (fv_node){0}, fv_transform_at(1, 0, 0));
    fv_vec3 point = {1, 2, 3};
    assert_false(fv_node_map_point(world, other, flat, &point));
    assert_near_vector(point, vec(1, 2, 3), 0);
    assert_false(fv_node_set_parent(world, other, flat));
}

TEST(names_are_unique_and_go_with_their_nodes) {
    fv_world *world = new_world();
    fv_node a = fv_node_create(world, (fv_node){0}, fv_transform_at(0, 0, 0));
    fv_node b = fv_node_create(world, (fv_node){0}, fv_transform_at(0, 0, 0));
    assert_true(fv_node_set_name(world, a, "train") && fv_node_set_name(world, b, "Train"));
    assert_false(fv_node_set_name(world, b, "train"));
    assert_false(fv_node_set_name(world, b, "root"));
    assert_int_equal(fv_node_find(world, "Train").index, b.index);
    assert_true(fv_node_destroy(world, a));
    assert_false(fv_node_is_valid(world, fv_node_find(world, "train")));
    assert_true(fv_node_set_name(world, b, "train"));
    assert_false(fv_node_is_valid(world, fv_node_find(world, "Train")));
}

TEST(an_instances_node_goes_with_the_instance) {
    fv_world *world = new_world();
    fv_instance instance = play(world, new_emitter("%s", ""));
    fv_node own = fv_instance_node(world, instance);
    fv_node child = fv_node_create(world, own, fv_transform_at(1, 0, 0));
    fv_instance_set_transform(world, instance, fv_transform_at(5, 0, 0));
    assert_false(fv_node_destroy(world, own));
    assert_true(fv_instance_destroy(world, instance));
    assert_false(fv_node_is_valid(world, own));
    assert_near_vector(position_of(world, child), vec(6, 0, 0), 0);
}

static fv_vec3 turned(fv_quat rotation, fv_vec3 v) {
    fv_matrix matrix = fv_matrix_from_transform((fv_transform){{0, 0, 0}, rotation, {1, 1, 1}});
    return fv_matrix_map_point(&matrix, v);
}

// Every pair from a grid, so that some are the same, some opposite and some zero.
TEST(the_turn_between_directions_is_the_shortest) {
    for (int pair = 0; pair < 27 * 27; pair++) {
        double digits[6];
        for (int i = 0, rest = pair; i < 6; i++, rest /= 3) {
            digits[i] = rest % 3 - 1;
        }
        fv_vec3 from = vec(digits[0], 2 * digits[1], 3 * digits[2]);
        fv_vec3 to = scaled(vec(digits[3], 2 * digits[4], 3 * digits[5]), 1e-5);
        fv_quat turn = fv_quat_between(from, to);
        fv_vec3 axis = fv_normalize(fv_cross(from, to));
        if (fv_length(from) == 0 || fv_length(to) == 0) {
            assert_near_vector(turned(turn, vec(1, 2, 3)), vec(1, 2, 3), 0);
        } else {
            assert_near_vector(turned(turn, fv_normalize(from)), fv_normalize(to), 1e-12);
        }
        if (fabs(fv_dot(fv_normalize(from), fv_normalize(to))) < 0.999) {
            assert_near_vector(turned(turn, axis), axis, 1e-12);
        }
    }
}

TEST(a_matrix_is_written_and_read_column_by_column) {
    fv_matrix matrix = {{1, 2, 3}, {4, 5, 6}, {7, 8, 9}, {10, 11, 12}};
    const float expected[16] = {1, 2, 3, 0, 4, 5, 6, 0, 7, 8, 9, 0, 10, 11, 12, 1};
    float floats[16];
    fv_matrix_to_floats(&matrix, floats);
    assert_memory_equal(floats, expected, sizeof floats);
    fv_matrix read = fv_matrix_from_floats(expected);
    assert_near_vector(read.x, matrix.x, 0);
    assert_near_vector(read.y, matrix.y, 0);
    assert_near_vector(read.z, matrix.z, 0);
    assert_near_vector(read.position, matrix.position, 0);
}

TEST(a_product_applies_the_inner_matrix_first) {
    fv_matrix move = fv_matrix_identity();
    move.position = vec(1, 0, 0);
    fv_matrix turn = {{0, 2, 0}, {-2, 0, 0}, {0, 0, 2}, {0, 0, 5}};
    fv_matrix both = fv_matrix_multiply(&turn, &move);
    assert_near_vector(fv_matrix_map_point(&both, vec(1, 0, 0)), vec(0, 4, 5), 0);
    assert_near_vector(fv_matrix_map_vector(&both, vec(1, 0, 0)), vec(0, 2, 0), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ENTRY(points_map_through_turned_scaled_and_mirrored_chains),
        ENTRY(a_tree_can_be_very_deep),
        ENTRY(reparenting_and_destroying_keep_poses),
        ENTRY(a_cycle_is_refused),
        ENTRY(a_bad_transform_is_refused_and_changes_nothing),
        ENTRY(nothing_maps_into_a_flat_node),
        ENTRY(names_are_unique_and_go_with_their_nodes),
        ENTRY(an_instances_node_goes_with_the_instance),
        ENTRY(the_turn_between_directions_is_the_shortest),
        ENTRY(a_matrix_is_written_and_read_column_by_column),
        ENTRY(a_product_applies_the_inner_matrix_first),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
