// Receivers: their parts, poses and masks, and rays against them.
#include "decals/support.h"

#define LIFT 0.005

static fv_receiver_hit shoot(const fv_world *world, double x, double y, uint32_t mask) {
    fv_ray ray = {vec(x, y, 50), vec(0, 0, -3), INFINITY, false};
    fv_receiver_hit hit;
    assert_true(fv_world_cast_ray(world, &ray, mask, &hit, NULL));
    return hit;
}

TEST(a_shot_becomes_a_decal_in_two_calls) {
    fv_world *world = new_world();
    fv_node turned =
        fv_node_create(world, (fv_node){0}, pose(vec(5, 0, 0), vec(0, 90, 0), vec(3, 3, 3)));
    fv_receiver wall = add_sheet_on(world, (sheet){.cells = 4}, turned);
    fv_decal_def hole = decal_at(0, 0, 0.2);
    fv_receiver_hit hit;
    fv_ray ray = {vec(9, 1, 2), vec(-2, 0, -1), 100, false};
    assert_true(fv_world_cast_ray(world, &ray, UINT32_MAX, &hit, NULL));
    fv_decal decal = fv_stamp_hit(world, &hit, &hole);

    assert_int_equal(hit.receiver.index, wall.index);
    assert_near_vector(posed_area(world, decal), vec(0.04, 0, 0), 1e-6);
    assert_near_vector(posed_bounds(world, decal).min, vec(5 + LIFT, 0.9, -0.1), 1e-5);

    ray.max_distance = 4;
    assert_true(fv_world_cast_ray(world, &ray, UINT32_MAX, &hit, NULL));
    assert_int_equal(fv_decal_get_state(world, fv_stamp_hit(world, &hit, &hole)), FV_DECAL_GONE);
    assert_contains(fv_world_error(world)->message, "hit nothing");
    ray.direction = vec(0, 0, 0);
    assert_false(fv_world_cast_ray(world, &ray, UINT32_MAX, &hit, NULL));
}

// D12
TEST(two_receivers_share_a_geometry_and_only_one_is_marked) {
    fv_world *world = new_world();
    fv_receiver_def def = fv_default_receiver_def();
    def.geometry = try_sheet((sheet){.cells = 4});
    fv_receiver first = fv_receiver_create(world, &def);
    def.node = node_at(world, 10, 0, 0);
    fv_receiver second = fv_receiver_create(world, &def);
    fv_geometry_release(def.geometry);

    fv_decal decal = stamp(world, decal_at(10.25, 0, 0.5));
    fv_decal_mark marks[2];
    assert_int_equal(fv_decal_get_marks(world, decal, marks, 2), 1);
    assert_int_equal(marks[0].receiver.index, second.index);
    assert_true(fv_receiver_destroy(world, first));
    assert_near_vector(posed_bounds(world, decal).max, vec(10.5, 0.25, LIFT), 1e-6);
}

TEST(a_decal_spans_parts_and_each_goes_with_its_node) {
    fv_world *world = new_world();
    fv_geometry *geometry = try_sheet((sheet){.cells = 2});
    fv_matrix left = fv_matrix_from_transform(fv_transform_at(-1, 0, 0));
    fv_receiver_def def = fv_default_receiver_def();
    def.node = node_at(world, 0, 0, 0);
    fv_node door = node_at(world, 1, 0, 0);
    fv_part_def parts[] = {{geometry, {0}, &left}, {geometry, door, NULL}};
    def.parts = parts;
    def.part_count = 2;
    fv_receiver house = fv_receiver_create(world, &def);
    fv_geometry_release(geometry);

    fv_decal decal = stamp(world, decal_at(0, 0, 1));
    assert_int_equal(info_of(world, decal).mark_count, 2);
    assert_int_equal(shoot(world, 1.5, 0, 1).part, 1);
    assert_true(fv_node_set_transform(world, door, fv_transform_at(1, 0, 2)));
    assert_near(posed_bounds(world, decal).max.z, 2 + LIFT, 1e-6);
    assert_near(shoot(world, 1.5, 0, 1).surface.distance, 48, 1e-6);

    assert_true(fv_node_destroy(world, door));
    assert_near(posed_area(world, decal).z, 0.5, 1e-6);
    assert_false(shoot(world, 1.5, 0, 1).surface.found);
    assert_false(fv_receiver_set_matrix(world, house, 1, &left));
    assert_true(fv_receiver_set_matrix(world, house, FV_ALL_PARTS, &left));

    assert_true(fv_node_destroy(world, def.node));
    assert_false(fv_receiver_is_valid(world, house));
    assert_int_equal(fv_decal_get_state(world, decal), FV_DECAL_GONE);
    assert_int_equal(stats_of(world).batches, 0);
}

TEST(a_receiver_follows_its_nodes_parents_and_goes_with_an_instance) {
    fv_world *world = new_world();
    fv_node train = node_at(world, 0, 0, 0);
    fv_play_def def = fv_default_play_def();
    def.parent = train;
    fv_instance instance = play_with(world, new_emitter("'loop': true"), def);
    fv_receiver sign = add_sheet_on(world, (sheet){.cells = 1}, fv_instance_node(world, instance));
    assert_true(fv_node_set_transform(world, train, fv_transform_at(1e7, 0, 0)));
    fv_decal decal = stamp(world, decal_at(1e7 + 0.5, 0, 0.01));
    assert_near(posed_bounds(world, decal).min.x, 1e7 + 0.495, 1e-6);
    assert_true(fv_instance_destroy(world, instance));
    assert_false(fv_receiver_is_valid(world, sign));
    assert_int_equal(stats_of(world).decals, 0);
}

TEST(masks_and_lists_choose_the_receivers) {
    fv_world *world = new_world();
    fv_receiver glass = add_sheet_on(world, (sheet){.cells = 1}, node_at(world, 0, 0, 0.1));
    fv_receiver wall = add_sheet(world, 1);
    fv_receiver gone = add_sheet(world, 1);
    assert_true(fv_receiver_destroy(world, gone));
    assert_true(fv_receiver_set_mask(world, glass, 2));
    assert_int_equal(shoot(world, 0, 0, 3).receiver.index, glass.index);
    assert_int_equal(shoot(world, 0, 0, 1).receiver.index, wall.index);

    fv_decal_def def = decal_at(0, 0, 0.5);
    assert_int_equal(info_of(world, stamp(world, def)).mark_count, 2);
    fv_receiver listed[] = {gone, wall, wall};
    def.receivers = listed;
    def.receiver_count = 3;
    assert_int_equal(info_of(world, stamp(world, def)).mark_count, 1);
    def.mask = 2;
    fv_decal_info nothing = info_of(world, stamp(world, def));
    assert_int_equal(nothing.state, FV_DECAL_COMPLETED);
    assert_int_equal(nothing.mark_count, 0);
    def.receiver_count = 1;
    assert_int_equal(fv_stamp(world, &def).generation, 0);
    assert_int_equal(fv_world_error(world)->status, FV_ERROR_NOT_FOUND);
}

// D7
TEST(a_second_decal_stacks_on_a_skinned_mesh_and_both_follow_it) {
    fv_world *world = new_world();
    fv_receiver arm = add_sheet_on(world, (sheet){.cells = 8, .has_bones = true}, (fv_node){0});
    assert_true(fv_receiver_set_bones(world, arm, 0, bones_raised(0.2f).numbers, 2));
    fv_decal first = stamp(world, decal_at(0, 0, 0.9));
    fv_decal second = stamp(world, decal_at(0, 0, 0.9));
    fv_decal_list *list = fv_decal_list_create(NULL);
    assert_true(fv_world_draw_decals(world, NULL, list));
    assert_int_equal(list->batch_count, 1);
    assert_true(info_of(world, first).index_count > 0);
    assert_int_equal(list->batches[0].index_count, 2 * info_of(world, first).index_count);
    fv_decal_list_destroy(list);

    // At x, the second bone has a weight of (x + 1) / 2.
    assert_true(fv_receiver_set_bones(world, arm, 0, bones_raised(1).numbers, 2));
    assert_near(posed_bounds(world, first).max.z, 0.725, 2 * LIFT);
    assert_near(posed_bounds(world, second).min.z, 0.275, 2 * LIFT);
    assert_near(shoot(world, 0.9, 0, 1).surface.point.z, 0.95, 1e-5);
}

TEST(decals_follow_morph_targets_and_updates) {
    fv_world *world = new_world();
    fv_receiver_def def = fv_default_receiver_def();
    def.geometry = try_sheet((sheet){.cells = 4, .has_morph = true});
    fv_receiver face = fv_receiver_create(world, &def);
    assert_true(fv_receiver_set_morph_weights(world, face, 0, (float[]){3}, 1));
    assert_int_equal(info_of(world, stamp(world, decal_at(0, 0, 0.5))).mark_count, 0);
    fv_decal_def raised = decal_at(0, 0, 0.5);
    raised.projection.position.z = 3;
    fv_decal decal = stamp(world, raised);
    assert_near(posed_bounds(world, decal).max.z, 3 + LIFT, 1e-5);
    assert_true(fv_receiver_set_morph_weights(world, face, 0, NULL, 0));
    assert_near(posed_bounds(world, decal).max.z, LIFT, 1e-5);

    raise_sheet(def.geometry, 4, 7);
    fv_geometry_release(def.geometry);
    assert_near(posed_bounds(world, decal).max.z, 7 + LIFT, 1e-5);
}

TEST(an_update_reaches_every_world_before_its_next_step) {
    fv_receiver_def def = fv_default_receiver_def();
    def.geometry = try_sheet((sheet){.cells = 4});
    fv_world *worlds[3];
    fv_receiver walls[3];
    for (int i = 0; i < 3; i++) {
        worlds[i] = new_world();
        walls[i] = fv_receiver_create(worlds[i], &def);
        stamp(worlds[i], decal_at(0, 0, 0.5));
    }
    raise_sheet(def.geometry, 4, 3);
    assert_true(fv_receiver_destroy(worlds[1], walls[1]));
    raise_sheet(def.geometry, 4, 7);
    fv_geometry_release(def.geometry);

    // None of these comes near the old box.
    fv_ray ray = {vec(0, 0, 8), vec(0, 0, -1), 2, false};
    fv_decal_def raised = decal_at(0, 0, 0.5);
    raised.projection.position.z = 7;
    for (int i = 0; i < 3; i += 2) {
        fv_receiver_hit hit;
        assert_true(fv_world_cast_ray(worlds[i], &ray, 1, &hit, NULL));
        assert_near(hit.surface.distance, 1, 1e-6);
        assert_near(fv_world_bounds(worlds[i]).max.z, 7 + LIFT, 0.05);
        assert_near(posed_area(worlds[i], stamp(worlds[i], raised)).z, 0.25, 1e-5);
    }
}

TEST(a_mirrored_receiver_reads_with_its_fronts_anticlockwise) {
    fv_world *world = new_world();
    fv_transform mirror = pose(vec(0, 0, 0), vec(0, 0, 0), vec(-100, 2, 1));
    add_sheet_on(world, (sheet){.cells = 3}, fv_node_create(world, (fv_node){0}, mirror));
    assert_near_vector(posed_area(world, stamp(world, decal_at(0, 0, 1))), vec(0, 0, 1), 1e-4);
}

TEST(a_wrong_pose_is_refused_and_changes_nothing) {
    fv_world *world = new_world();
    fv_receiver arm = add_sheet_on(world, (sheet){.cells = 2, .has_bones = true}, (fv_node){0});
    stamp(world, decal_at(0, 0, 1));
    uint64_t before = fv_world_hash(world);
    assert_false(fv_receiver_set_bones(world, arm, 0, bones_raised(1).numbers, 1));
    assert_false(fv_receiver_set_bones(world, arm, FV_ALL_PARTS, bones_raised(NAN).numbers, 2));
    assert_false(fv_receiver_set_bones(world, arm, 1, bones_raised(1).numbers, 2));
    assert_false(fv_receiver_set_matrix(world, arm, 0, &(fv_matrix){.x.x = NAN}));
    assert_true(fv_world_hash(world) == before);
    assert_true(fv_receiver_set_bones(world, arm, 0, bones_raised(1).numbers, 2));
    assert_true(fv_world_hash(world) != before);

    fv_receiver_def def = fv_default_receiver_def();
    assert_false(fv_receiver_is_valid(world, fv_receiver_create(world, &def)));
    assert_contains(fv_world_error(world)->message, "either a geometry or parts");
    def.parts = &(fv_part_def){0};
    def.part_count = 1;
    assert_false(fv_receiver_is_valid(world, fv_receiver_create(world, &def)));
    assert_contains(fv_world_error(world)->message, "part 0 has no geometry");
    assert_int_equal(stats_of(world).receivers, 1);
}

enum {
    CROWD = 200
};

typedef struct crowd {
    fv_receiver receivers[CROWD];
    fv_vec3 places[CROWD];
} crowd;

static void shuffle(fv_world *world, crowd *c, dice *d) {
    int i = roll_int(d, 0, CROWD - 1);
    if (fv_receiver_is_valid(world, c->receivers[i]) && roll_int(d, 0, 3) == 0) {
        assert_true(fv_receiver_destroy(world, c->receivers[i]));
        return;
    }
    if (!fv_receiver_is_valid(world, c->receivers[i])) {
        c->receivers[i] = add_sheet(world, 1);
    }
    c->places[i] = roll_int(d, 0, 1) ? vec(roll(d, -9, 9), roll(d, -9, 9), roll(d, -9, 9))
                                     : fv_add(c->places[i], vec(roll(d, -0.3, 0.3), 0, 0.01));
    fv_matrix matrix = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, c->places[i]};
    assert_true(fv_receiver_set_matrix(world, c->receivers[i], 0, &matrix));
}

TEST(rays_and_boxes_find_what_a_search_of_every_receiver_finds) {
    fv_world *world = new_world();
    crowd c = {0};
    dice d = {5};
    int hits = 0;
    for (int round = 0; round < 2000; round++) {
        shuffle(world, &c, &d);
        fv_decal_def def = decal_at(roll(&d, -9, 9), roll(&d, -9, 9), 3);
        fv_vec3 at = def.projection.position;
        double top = -INFINITY;
        int in_box = 0;
        for (int i = 0; i < CROWD; i++) {
            fv_vec3 apart = fv_subtract(c.places[i], at);
            double across = fmax(fabs(apart.x), fabs(apart.y));
            if (fv_receiver_is_valid(world, c.receivers[i])) {
                top = across < 1 ? fmax(top, apart.z) : top;
                in_box += across < 2.5 && fabs(apart.z) < 1.5;
            }
        }
        fv_ray_hit hit = shoot(world, at.x, at.y, 1).surface;
        assert_int_equal(hit.found, isfinite(top) != 0);
        assert_true(!hit.found || fabs(hit.point.z - top) < 1e-4);
        assert_int_equal(info_of(world, stamp(world, def)).mark_count, in_box);
        hits += hit.found;
    }
    assert_in_range(hits, 500, 1900);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ENTRY(a_shot_becomes_a_decal_in_two_calls),
        ENTRY(two_receivers_share_a_geometry_and_only_one_is_marked),
        ENTRY(a_decal_spans_parts_and_each_goes_with_its_node),
        ENTRY(a_receiver_follows_its_nodes_parents_and_goes_with_an_instance),
        ENTRY(masks_and_lists_choose_the_receivers),
        ENTRY(a_second_decal_stacks_on_a_skinned_mesh_and_both_follow_it),
        ENTRY(decals_follow_morph_targets_and_updates),
        ENTRY(an_update_reaches_every_world_before_its_next_step),
        ENTRY(a_mirrored_receiver_reads_with_its_fronts_anticlockwise),
        ENTRY(a_wrong_pose_is_refused_and_changes_nothing),
        ENTRY(rays_and_boxes_find_what_a_search_of_every_receiver_finds),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
