// Decals and the allocator: a steady state allocates nothing, and failure is survived.
#include "decals/support.h"

static fv_world *create_world(ledger *books, fv_tasks tasks) {
    fv_world_def def = fv_default_world_def();
    def.allocator = allocator_of(books);
    def.tasks = tasks;
    def.decals.max_decals = 100;
    return fv_world_create(&def, NULL);
}

// Decals come at once and by the queue, are evicted or expire, and batches come and go.
static void play_frame(fv_world *world, fv_receiver arm, fv_decal_list *list, int frame) {
    float lift = 0.001f * (float)(frame % 50);
    assert_true(fv_receiver_set_bones(world, arm, 0, bones_raised(lift).numbers, 2));
    assert_true(fv_receiver_set_morph_weights(world, arm, 0, &lift, 1));
    fv_decal_def def = decal_at(0.07 * (frame % 25) - 0.9, 0.3 * (frame % 6) - 0.9, 0.25);
    stamp(world, def);
    def.group = frame;
    def.lifetime = 0.3;
    stamp_later(world, def);
    step(world, 0.05);
    assert_true(fv_world_draw_decals(world, NULL, list));
}

TEST(idle_steps_and_steady_launches_allocate_nothing) {
    ledger books = {0};
    fv_allocator allocator = allocator_of(&books);
    fv_world *world = create_world(&books, (fv_tasks){0});
    fv_decal_list *list = fv_decal_list_create(&allocator);
    sheet skin = {.cells = 16, .has_bones = true, .has_morph = true, .allocator = allocator};
    fv_receiver arm = add_sheet_on(world, skin, (fv_node){0});
    long settled = books.allocations;
    run(world, 1, 60);
    assert_int_equal(books.allocations, settled);
    for (int frame = 0; frame < 1200; frame++) {
        settled = frame == 600 ? books.allocations : settled;
        play_frame(world, arm, list, frame);
    }
    assert_int_equal(books.allocations, settled);
    assert_true(stats_of(world).evicted > 1000);
    fv_decal_list_destroy(list);
    fv_world_destroy(world);
    assert_int_equal(books.bytes, 0);
}

TEST(destroying_a_receiver_or_a_material_gives_its_memory_back) {
    ledger books = {0};
    fv_world *world = create_world(&books, (fv_tasks){0});
    fv_receiver wall = add_sheet(world, 32);
    fv_decal_def def = decal_at(0, 0, 1);
    def.material = host_material(world, "paint");
    stamp(world, def);
    assert_true(stats_of(world).bytes > 10000);
    assert_true(fv_decal_material_destroy(world, def.material));
    assert_int_equal(stats_of(world).bytes, 0);
    stamp(world, decal_at(0, 0, 1));
    size_t held = stats_of(world).bytes;
    size_t before = books.bytes;
    assert_true(fv_receiver_destroy(world, wall));
    assert_true(held > 10000 && books.bytes <= before - held);
    fv_world_destroy(world);
}

typedef struct trial {
    fv_world *world;
    int failures;
    int launches;
    int callbacks;
} trial;

static bool note(trial *t, bool has_worked, const fv_error *error) {
    if (!has_worked) {
        assert_int_equal(error->status, FV_ERROR_MEMORY);
        t->failures++;
    }
    return has_worked;
}

// A decal lies on both parts, whole, or on neither.
static void check_whole(fv_world *world, fv_decal decal, fv_decal_state state, void *user_data) {
    ((trial *)user_data)->callbacks++;
    bool is_completed = state == FV_DECAL_COMPLETED;
    assert_int_equal(info_of(world, decal).mark_count, is_completed ? 2 : 0);
    assert_int_equal(info_of(world, decal).cause, is_completed ? FV_OK : FV_ERROR_MEMORY);
    assert_near(posed_area(world, decal).z, is_completed ? 0.5 : 0, 1e-4);
}

static void launch_some(trial *t, fv_decal_list *list) {
    const fv_error *why = fv_world_error(t->world);
    fv_decal_def def = decal_at(0, 0, 0.5);
    def.callback = check_whole;
    def.user_data = t;
    def.material = fv_decal_material_create(t->world, &(fv_decal_material_def){.name = "paint"});
    note(t, fv_decal_material_is_valid(t->world, def.material), why);
    for (int i = 0; i < 12; i++) {
        def.projection.position.x = 0.05 * i;
        def.group = i % 2;
        fv_decal decal = fv_decal_create(t->world, &def);
        if (note(t, decal.generation != 0, why)) {
            bool is_queued = i % 3 != 2;
            bool has_worked = (is_queued ? fv_decal_enqueue : fv_decal_launch)(t->world, decal);
            t->launches += note(t, has_worked, why) || !is_queued;
        }
        if (i % 3 == 1) {
            note(t, fv_world_step(t->world, 0.1), why);
            note(t, fv_world_draw_decals(t->world, NULL, list), &list->error);
        }
    }
}

static bool add_receiver(trial *t, fv_allocator allocator) {
    sheet skin = {6, true, true, true, allocator};
    fv_part_def parts[] = {{.geometry = try_sheet(skin)},
                           {.geometry = try_sheet((sheet){.cells = 3, .allocator = allocator})}};
    fv_receiver_def def = fv_default_receiver_def();
    def.parts = parts;
    def.part_count = 2;
    bool has_parts = parts[0].geometry && parts[1].geometry;
    fv_receiver receiver = has_parts ? fv_receiver_create(t->world, &def) : (fv_receiver){0};
    fv_geometry_release(parts[0].geometry);
    fv_geometry_release(parts[1].geometry);
    return has_parts && note(t, receiver.generation != 0, fv_world_error(t->world)) &&
           fv_receiver_set_morph_weights(t->world, receiver, FV_ALL_PARTS, (float[]){0.1f}, 1);
}

static int run_with(ledger *books, fv_tasks tasks) {
    fv_allocator allocator = allocator_of(books);
    trial t = {.world = create_world(books, tasks)};
    fv_decal_list *list = fv_decal_list_create(&allocator);
    if (t.world && list && add_receiver(&t, allocator)) {
        launch_some(&t, list);
        // Whatever failed, the queue has not stalled and the world still works.
        books->fail_at = 0;
        step(t.world, 0.1);
        assert_int_equal(stats_of(t.world).waiting, 0);
        assert_int_equal(t.callbacks, t.launches);
        assert_in_range(stats_of(t.world).decals, 11, 12);
        assert_true(fv_world_draw_decals(t.world, NULL, list));
        assert_int_equal(list->batch_count, 4);
    }
    fv_decal_list_destroy(list);
    fv_world_destroy(t.world);
    assert_int_equal(books->bytes, 0);
    return t.failures;
}

static void fail_each_allocation(fv_tasks tasks) {
    ledger whole = {0};
    assert_int_equal(run_with(&whole, tasks), 0);
    int failures = 0;
    for (long fail_at = 1; fail_at <= whole.allocations; fail_at++) {
        failures += run_with(&(ledger){.fail_at = fail_at}, tasks);
    }
    assert_true(failures > whole.allocations / 2);
}

TEST(each_allocation_can_fail) {
    fail_each_allocation((fv_tasks){0});
    fv_thread_pool *pool = fv_thread_pool_create(2, NULL, NULL);
    fail_each_allocation(fv_thread_pool_tasks(pool));
    fv_thread_pool_destroy(pool);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ENTRY(idle_steps_and_steady_launches_allocate_nothing),
        ENTRY(destroying_a_receiver_or_a_material_gives_its_memory_back),
        ENTRY(each_allocation_can_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
