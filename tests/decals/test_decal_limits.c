// The budget, the limit on overlap, and the ways to remove decals.
#include "decals/support.h"

static fv_world *world_with_budget(int max_vertices) {
    fv_decal_limits limits = fv_default_world_def().decals;
    limits.max_vertices = max_vertices;
    return world_with_limits(limits);
}

// The smallest decal at that x with at least this many vertices.
static fv_decal_def decal_with_vertices(int cells, double x, int vertex_count) {
    fv_world *world = new_world();
    add_sheet(world, cells);
    for (int step = 1;; step++) {
        fv_decal_def def = decal_at(x, 0.003, 0.004 * step);
        if (info_of(world, stamp(world, def)).vertex_count >= vertex_count) {
            return def;
        }
        assert_true(step < 500);
    }
}

// D9
TEST(eviction_is_reported_and_the_decal_fades_before_it_goes) {
    fv_world *world = world_with_budget(512);
    add_sheet(world, 64);
    fv_decal_def def = decal_with_vertices(64, -0.5, 300);
    def.user_data = &def;
    fv_decal first = stamp(world, def);
    fv_decal second = stamp(world, decal_with_vertices(64, 0.5, 300));
    assert_int_equal(stats_of(world).vertices, info_of(world, second).vertex_count);
    assert_near(info_of(world, first).alpha, 1, 0);

    step(world, 0.25);
    fv_events events = fv_world_events(world);
    assert_int_equal(events.count, 1);
    assert_int_equal(events.items[0].type, FV_EVENT_DECAL_EVICTED);
    assert_true(same_decal(events.items[0].decal, first));
    assert_ptr_equal(events.items[0].user_data, &def);
    assert_near(info_of(world, first).alpha, 0.75, 1e-3);

    step(world, 0.75);
    assert_int_equal(fv_world_events(world).count, 0);
    assert_int_equal(fv_decal_get_state(world, first), FV_DECAL_GONE);
    assert_near(info_of(world, second).alpha, 1, 0);
    assert_int_equal(stats_of(world).evicted, 1);
}

// D10
TEST(one_large_decal_does_not_clear_the_small_ones) {
    fv_world *world = world_with_budget(512);
    add_sheet(world, 64);
    for (int i = 0; i < 10; i++) {
        stamp(world, decal_at(0.1 * i - 0.5, 0.8, 0.1));
    }
    assert_int_equal(stats_of(world).decals, 10);
    const char *causes[] = {"would evict", "for all decals"};
    const int sizes[] = {450, 600};
    for (int i = 0; i < 2; i++) {
        fv_decal_def def = decal_with_vertices(64, 0, sizes[i]);
        assert_int_equal(fv_stamp(world, &def).generation, 0);
        assert_contains(fv_world_error(world)->message, causes[i]);
        fv_decal queued = stamp_later(world, def);
        step(world, 2);
        assert_int_equal(count_events(world, FV_EVENT_DECAL_CANCELLED), 1);
        assert_int_equal(info_of(world, queued).cause, FV_ERROR_LIMIT);
        assert_int_equal(stats_of(world).decals, 10);
    }
}

// D11
TEST(a_pile_on_one_spot_spares_the_decals_elsewhere) {
    fv_decal_limits limits = fv_default_world_def().decals;
    limits.max_decals = 40;
    fv_world *world = world_with_limits(limits);
    add_sheet(world, 8);
    fv_decal distant = stamp(world, decal_at(-0.5, 0, 0.1));
    fv_decal beneath = stamp(world, decal_at(0.5, 0, 0.6));
    fv_decal pile[100];
    dice d = {1};
    for (int i = 0; i < COUNT_OF(pile); i++) {
        pile[i] = stamp(world, decal_at(0.5 + roll(&d, -0.01, 0.01), roll(&d, -0.01, 0.01), 0.1));
    }
    step(world, 1);
    assert_int_equal(count_events(world, FV_EVENT_DECAL_EVICTED), 100 - limits.max_overlap);
    assert_int_equal(info_of(world, distant).mark_count, 1);
    assert_int_equal(info_of(world, beneath).mark_count, 1);
    for (int i = 0; i < COUNT_OF(pile); i++) {
        assert_int_equal(fv_decal_get_state(world, pile[i]),
                         i < 100 - limits.max_overlap ? FV_DECAL_GONE : FV_DECAL_COMPLETED);
    }
}

TEST(permanent_decals_are_neither_counted_nor_evicted) {
    fv_decal_limits limits = fv_default_world_def().decals;
    limits.max_decals = limits.max_overlap = 1;
    limits.max_vertices = 50;
    fv_world *world = world_with_limits(limits);
    add_sheet(world, 16);
    fv_decal_def poster = decal_at(0, 0, 0.1);
    poster.permanent = true;
    fv_decal small = stamp(world, poster);
    fv_decal first_hole = stamp(world, decal_at(0, 0, 0.1));
    fv_decal second_hole = stamp(world, decal_at(0, 0, 0.1));
    poster.projection.size = vec(2, 2, 2);
    fv_decal large = stamp(world, poster);
    step(world, 2);
    assert_int_equal(fv_decal_get_state(world, first_hole), FV_DECAL_GONE);
    assert_near(info_of(world, second_hole).alpha, 1, 0);
    assert_near(info_of(world, small).alpha, 1, 0);
    assert_near(posed_area(world, large).z, 4, 1e-4);
    assert_int_equal(stats_of(world).decals, 1);
    assert_int_equal(stats_of(world).permanent, 2);

    assert_true(fv_decal_fade_out(world, large, 1));
    step(world, 1);
    assert_int_equal(stats_of(world).permanent, 1);
}

TEST(neighbours_on_a_stretched_receiver_do_not_count_as_overlapping) {
    fv_decal_limits limits = fv_default_world_def().decals;
    limits.max_overlap = 1;
    fv_world *world = world_with_limits(limits);
    fv_transform long_wall = pose(vec(0, 0, 0), vec(0, 0, 0), vec(100, 1, 1));
    add_sheet_on(world, (sheet){.cells = 1}, fv_node_create(world, (fv_node){0}, long_wall));
    for (int i = 0; i < 20; i++) {
        stamp(world, decal_at(0.5 * i, 0, 0.5));
    }
    assert_int_equal(stats_of(world).evicted, 0);
    stamp(world, decal_at(1.05, 0, 0.5));
    assert_int_equal(stats_of(world).evicted, 1);
}

TEST(the_two_sides_of_a_thin_wall_are_not_one_spot) {
    static const float corners[] = {-1, -1, 0, 1, -1, 0, 0, 1, 0};
    static const uint8_t both_ways[] = {0, 1, 2, 2, 1, 0};
    fv_mesh_def mesh = {.vertex_count = 3,
                        .positions.data = corners,
                        .index_count = 6,
                        .indices = {both_ways, 0, FV_ARRAY_UINT8}};
    fv_decal_limits limits = fv_default_world_def().decals;
    limits.max_overlap = 1;
    fv_world *world = world_with_limits(limits);
    fv_receiver_def wall = fv_default_receiver_def();
    wall.geometry = fv_geometry_from_mesh(&mesh, NULL);
    fv_receiver_create(world, &wall);
    fv_geometry_release(wall.geometry);
    fv_decal_def def = decal_at(0, 0, 0.2);
    stamp(world, def);
    def.projection.direction.z = 1;
    stamp(world, def);
    assert_int_equal(stats_of(world).decals, 2);
}

static void stamp_many(fv_world *world, dice *d, int count) {
    for (int i = 0; i < count; i++) {
        stamp(world, decal_at(roll(d, -0.9, 0.9), roll(d, -0.9, 0.9), 0.04));
        if (i % 100 == 0) {
            step(world, 0.1);
        }
    }
}

// D13
TEST(many_decals_of_one_material_are_one_batch_in_bounded_memory) {
    fv_decal_limits limits = fv_default_world_def().decals;
    limits.max_decals = 1000;
    ledger books = {0};
    fv_world_def def = fv_default_world_def();
    def.decals = limits;
    def.allocator = allocator_of(&books);
    fv_world *world = fv_world_create(&def, NULL);
    add_sheet(world, 16);
    dice d = {2};
    stamp_many(world, &d, 1000);
    assert_int_equal(stats_of(world).decals, 1000);
    assert_int_equal(stats_of(world).batches, 1);
    assert_int_equal(stats_of(world).evicted, 0);
    stamp_many(world, &d, 6000);
    size_t settled = books.bytes;
    stamp_many(world, &d, 20000);
    assert_int_equal(stats_of(world).decals, 1000);
    assert_in_range(stats_of(world).fading, 1, 1000);
    assert_int_equal(books.bytes, settled);
    fv_world_destroy(world);
}

TEST(lower_limits_take_effect_at_once_and_wrong_ones_are_refused) {
    fv_world *world = new_world();
    add_sheet(world, 4);
    dice d = {3};
    stamp_many(world, &d, 20);
    fv_decal_limits limits = fv_world_get_decal_limits(world);
    limits.max_decals = 5;
    assert_true(fv_world_set_decal_limits(world, &limits));
    assert_int_equal(stats_of(world).decals, 5);
    assert_int_equal(stats_of(world).fading, 5);
    limits.fade_time = NAN;
    assert_false(fv_world_set_decal_limits(world, &limits));
    assert_contains(fv_world_error(world)->message, "fade_time");
    assert_false(fv_world_set_decal_limits(world, &(fv_decal_limits){0}));
    assert_contains(fv_world_error(world)->message, "max_decals");
    assert_int_equal(fv_world_get_decal_limits(world).max_decals, 5);
}

TEST(a_lifetime_ends_in_a_fade_and_a_faster_fade_carries_on_from_it) {
    fv_world *world = new_world();
    add_sheet(world, 1);
    fv_decal_def def = decal_at(0, 0, 0.5);
    def.lifetime = 3;
    fv_decal left_alone = stamp(world, def);
    def.keep = true;
    fv_decal hurried = stamp(world, def);
    run(world, 2, 60);
    assert_near(info_of(world, left_alone).alpha, 1, 0);
    run(world, 0.5, 60);
    assert_true(fv_decal_fade_out(world, left_alone, 10));
    assert_true(fv_decal_fade_out(world, hurried, 0.2));
    assert_near(info_of(world, hurried).alpha, 0.5, 1e-3);
    run(world, 0.1, 60);
    assert_near(info_of(world, hurried).alpha, 0.25, 1e-3);
    assert_near(info_of(world, left_alone).alpha, 0.4, 1e-3);
    run(world, 0.4 - 1.0 / 60, 60);
    assert_int_equal(stats_of(world).decals, 1);
    step(world, 1.0 / 60);
    assert_int_equal(fv_decal_get_state(world, left_alone), FV_DECAL_GONE);
    assert_int_equal(info_of(world, hurried).mark_count, 0);
}

TEST(a_filter_that_would_remove_more_than_was_meant_is_refused) {
    fv_world *world = new_world();
    fv_receiver gone = add_sheet(world, 1);
    add_sheet(world, 1);
    stamp(world, decal_at(0, 0, 0.5));
    assert_true(fv_receiver_destroy(world, gone));
    assert_false(fv_world_remove_decals(world, &(fv_decal_filter){.group = 3}));
    assert_contains(fv_world_error(world)->message, "has_group");
    assert_false(fv_world_remove_decals(world, &(fv_decal_filter){.receiver = gone}));
    assert_false(fv_world_remove_decals(world, &(fv_decal_filter){.has_part = true}));
    assert_int_equal(stats_of(world).decals, 1);
    assert_true(fv_world_remove_decals(world, NULL));
    assert_int_equal(stats_of(world).decals, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ENTRY(eviction_is_reported_and_the_decal_fades_before_it_goes),
        ENTRY(one_large_decal_does_not_clear_the_small_ones),
        ENTRY(a_pile_on_one_spot_spares_the_decals_elsewhere),
        ENTRY(permanent_decals_are_neither_counted_nor_evicted),
        ENTRY(neighbours_on_a_stretched_receiver_do_not_count_as_overlapping),
        ENTRY(the_two_sides_of_a_thin_wall_are_not_one_spot),
        ENTRY(many_decals_of_one_material_are_one_batch_in_bounded_memory),
        ENTRY(lower_limits_take_effect_at_once_and_wrong_ones_are_refused),
        ENTRY(a_lifetime_ends_in_a_fade_and_a_faster_fade_carries_on_from_it),
        ENTRY(a_filter_that_would_remove_more_than_was_meant_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
