// The states of a launch, the queue, and worker threads.
#include "decals/support.h"

/// What a decal's callback saw.
typedef struct outcome {
    int calls;
    int order;
    fv_decal_state state;
    fv_decal_state state_read;
} outcome;

static int calls_so_far;

static void note_outcome(fv_world *world, fv_decal decal, fv_decal_state state, void *user_data) {
    outcome *seen = user_data;
    *seen = (outcome){seen->calls + 1, calls_so_far++, state, fv_decal_get_state(world, decal)};
}

static fv_decal_def watched(fv_decal_def def, outcome *seen) {
    def.callback = note_outcome;
    def.user_data = seen;
    return def;
}

static fv_world_def def_with_work(int work_per_step) {
    fv_world_def def = fv_default_world_def();
    def.decals.work_per_step = work_per_step;
    return def;
}

// Returns how many steps that took.
static int drain(fv_world *world) {
    int steps = 0;
    do {
        step(world, 0);
        assert_true(++steps < 100000);
    } while (stats_of(world).waiting > 0);
    return steps;
}

TEST(a_decal_goes_through_its_states_and_is_launched_once) {
    fv_world *world = new_world();
    add_sheet(world, 2);
    outcome seen = {0};
    fv_decal_def def = watched(decal_at(9, 9, 0.5), &seen);
    fv_decal decal = fv_decal_create(world, &def);
    run(world, 1, 10);
    assert_int_equal(fv_decal_get_state(world, decal), FV_DECAL_NOT_LAUNCHED);
    assert_false(fv_decal_cancel(world, decal));
    def.projection.position = vec(0, 0, 0);
    assert_true(fv_decal_set_projection(world, decal, &def.projection));
    assert_true(fv_decal_enqueue(world, decal));
    assert_false(fv_decal_enqueue(world, decal));
    assert_false(fv_decal_launch(world, decal));
    assert_int_equal(fv_decal_get_state(world, decal), FV_DECAL_LAUNCHING);
    assert_int_equal(seen.calls, 0);

    step(world, 0.1);
    assert_int_equal(count_events(world, FV_EVENT_DECAL_COMPLETED), 1);
    assert_int_equal(seen.state_read, FV_DECAL_COMPLETED);
    assert_false(fv_decal_enqueue(world, decal));
    assert_contains(fv_world_error(world)->message, "launched already");
    step(world, 0.1);
    assert_int_equal(fv_world_events(world).count, 0);
    assert_int_equal(seen.calls, 1);
    assert_near(posed_area(world, decal).z, 0.25, 1e-6);
}

TEST(a_miss_completes_and_its_id_lasts_through_the_next_step_unless_it_is_kept) {
    fv_world *world = new_world();
    outcome seen = {0};
    fv_decal_def def = watched(decal_at(0, 0, 1), &seen);
    fv_decal missed = stamp(world, def);
    assert_int_equal(seen.state_read, FV_DECAL_COMPLETED);
    def.keep = true;
    fv_decal kept = stamp_later(world, def);
    step(world, 0.1);
    assert_int_equal(fv_decal_get_state(world, missed), FV_DECAL_COMPLETED);
    step(world, 0.1);
    assert_int_equal(fv_decal_get_state(world, missed), FV_DECAL_GONE);
    run(world, 1, 10);
    assert_int_equal(fv_decal_get_state(world, kept), FV_DECAL_COMPLETED);
    assert_int_equal(seen.calls, 2);
}

TEST(the_queue_keeps_its_order_and_its_budget) {
    fv_world_def def = def_with_work(1);
    fv_world *world = new_world_with(&def);
    add_sheet(world, 8);
    outcome seen[10] = {{0}};
    for (int i = 0; i < COUNT_OF(seen); i++) {
        stamp_later(world, watched(decal_at(0.1 * i, 0, i % 2 ? 0.1 : 1), &seen[i]));
    }
    assert_int_equal(drain(world), COUNT_OF(seen));
    for (int i = 0; i < COUNT_OF(seen); i++) {
        assert_int_equal(seen[i].order, seen[0].order + i);
    }
}

TEST(a_large_receiver_is_prepared_in_slices_and_holds_up_nothing_elsewhere) {
    fv_world_def def = def_with_work(2000);
    fv_world *world = new_world_with(&def);
    fv_receiver_def receiver = fv_default_receiver_def();
    receiver.geometry = try_sheet((sheet){.cells = 128, .prepare_later = true});
    fv_receiver_create(world, &receiver);
    add_sheet_on(world, (sheet){.cells = 1}, node_at(world, 5, 0, 0));
    assert_int_equal(info_of(world, stamp(world, decal_at(5, 0, 1))).mark_count, 1);
    assert_false(fv_geometry_get_info(receiver.geometry).is_prepared);
    fv_geometry_release(receiver.geometry);

    fv_decal decal = stamp_later(world, decal_at(0.9, 0.9, 0.1));
    assert_in_range(drain(world), 5, 500);
    assert_near(posed_area(world, decal).z, 0.01, 1e-6);
}

TEST(idle_steps_prepare_terrain_ahead_of_need) {
    static const float heights[65 * 65];
    fv_heightfield_def terrain = {.columns = 65,
                                  .rows = 65,
                                  .heights.data = heights,
                                  .scale = {1, 1, 1},
                                  .prepare_later = true};
    fv_world *world = new_world();
    fv_receiver_def receiver = fv_default_receiver_def();
    receiver.geometry = fv_geometry_from_heightfield(&terrain, NULL);
    fv_receiver_create(world, &receiver);
    run(world, 0.1, 60);
    assert_true(fv_geometry_get_info(receiver.geometry).is_prepared);
    fv_geometry_release(receiver.geometry);
}

static void *run_at_once(void *user, fv_task *task, void *context) {
    ++*(int *)user;
    task(context);
    return NULL;
}

static void never_called(void *user, void *handle) {
    (void)user;
    (void)handle;
    fail();
}

// Decals on a character that moves and changes between them. Returns a hash of the last step's
// world, and in `course` one of every step's.
static uint64_t shoot_a_runner(fv_tasks tasks, bool is_queued, uint64_t *course) {
    fv_world_def world_def = def_with_work(1500);
    world_def.tasks = tasks;
    fv_world *world = fv_world_create(&world_def, NULL);
    fv_receiver_def def = fv_default_receiver_def();
    def.geometry = try_sheet((sheet){.cells = 16, .has_bones = true, .has_morph = true});
    def.node = node_at(world, 0, 0, 0);
    fv_receiver runner = fv_receiver_create(world, &def);
    add_sheet(world, 4);
    dice d = {6};
    for (int i = 0; i < 80; i++) {
        float weight = (float)roll(&d, 0, 0.1);
        assert_true(fv_receiver_set_bones(world, runner, 0, bones_raised(weight).numbers, 2));
        assert_true(fv_receiver_set_morph_weights(world, runner, 0, &weight, 1));
        assert_true(
            fv_node_set_transform(world, def.node, fv_transform_at(roll(&d, 0, 0.5), 0, 0)));
        raise_sheet(def.geometry, 16, weight / 2);
        (is_queued ? stamp_later : stamp)(world, decal_at(roll(&d, -0.5, 0.5), 0, 0.5));
    }
    *course = 0;
    while (stats_of(world).waiting > 0) {
        step(world, 0);
        *course = *course * 31 + fv_world_hash(world);
    }
    assert_int_equal(stats_of(world).decals + stats_of(world).fading, 80);
    uint64_t hash = fv_world_hash(world);
    fv_geometry_release(def.geometry);
    fv_world_destroy(world);
    return hash;
}

TEST(queued_decals_equal_immediate_ones_with_any_workers) {
    uint64_t course;
    uint64_t other_course;
    uint64_t immediate = shoot_a_runner((fv_tasks){0}, false, &course);
    assert_true(shoot_a_runner((fv_tasks){0}, true, &course) == immediate);
    for (int workers = 2; workers <= 5; workers += 3) {
        fv_thread_pool *pool = fv_thread_pool_create(workers, NULL, NULL);
        assert_true(shoot_a_runner(fv_thread_pool_tasks(pool), true, &other_course) == immediate);
        assert_true(other_course == course);
        fv_thread_pool_destroy(pool);
    }
    int enqueued = 0;
    fv_tasks hosts = {3, run_at_once, never_called, &enqueued};
    assert_true(shoot_a_runner(hosts, true, &other_course) == immediate);
    assert_true(other_course == course);
    assert_true(enqueued > 0);
}

typedef enum party {
    CANCEL,
    THE_DECAL,
    THE_RECEIVER,
    THE_NODE,
    THE_MATERIAL,
    THE_GROUP,
    THE_WORLD,
    PARTY_COUNT
} party;

typedef enum stage {
    BEFORE_LAUNCH,
    WHILE_WAITING,
    WHILE_PREPARING,
    IN_AN_EARLIER_CALLBACK,
    IN_ITS_CALLBACK,
    WHEN_COMPLETED,
    STAGE_COUNT
} stage;

typedef struct launch {
    fv_world *world;
    fv_node node;
    fv_receiver receiver;
    fv_decal_material material;
    fv_decal decal;
    party victim;
    stage when;
    outcome own;
    outcome others[8];
} launch;

static void strike_at(launch *l, stage now) {
    if (now != l->when || !l->world) {
        return;
    }
    switch (l->victim) {
    case CANCEL:
        fv_decal_cancel(l->world, l->decal);
        break;
    case THE_DECAL:
        assert_true(fv_decal_destroy(l->world, l->decal));
        break;
    case THE_RECEIVER:
        assert_true(fv_receiver_destroy(l->world, l->receiver));
        break;
    case THE_NODE:
        assert_true(fv_node_destroy(l->world, l->node));
        break;
    case THE_MATERIAL:
        assert_true(fv_decal_material_destroy(l->world, l->material));
        break;
    case THE_GROUP:
        assert_true(
            fv_world_remove_decals(l->world, &(fv_decal_filter){.has_group = true, .group = 7}));
        break;
    default:
        fv_world_destroy(l->world);
        l->world = NULL;
    }
}

static void on_earlier_decal(fv_world *world, fv_decal decal, fv_decal_state state, void *user) {
    (void)world;
    (void)decal;
    (void)state;
    strike_at(user, IN_AN_EARLIER_CALLBACK);
}

static void on_own_decal(fv_world *world, fv_decal decal, fv_decal_state state, void *user) {
    note_outcome(world, decal, state, &((launch *)user)->own);
    strike_at(user, IN_ITS_CALLBACK);
}

// The decal waits among others, which land on a receiver of their own.
static void line_up(launch *l) {
    add_sheet_on(l->world, (sheet){.cells = 8}, node_at(l->world, 5, 0, 0));
    l->node = node_at(l->world, 0, 0, 0);
    l->receiver = add_sheet_on(l->world, (sheet){.cells = 48, .prepare_later = true}, l->node);
    fv_decal_def def = decal_at(5, 0, 0.5);
    def.callback = on_earlier_decal;
    def.user_data = l;
    stamp_later(l->world, def);
    def.projection.position.x = 0;
    def.callback = on_own_decal;
    def.group = 7;
    def.material = l->material = host_material(l->world, "blood");
    l->decal = fv_decal_create(l->world, &def);
    for (int i = 0; i < COUNT_OF(l->others); i++) {
        if (i == COUNT_OF(l->others) / 2 && l->when != BEFORE_LAUNCH) {
            assert_true(fv_decal_enqueue(l->world, l->decal));
        }
        stamp_later(l->world, watched(decal_at(4.6 + 0.1 * i, 0, 0.1), &l->others[i]));
    }
}

static void check_survivors(const launch *l) {
    bool is_left = l->victim == CANCEL && l->when >= IN_ITS_CALLBACK;
    assert_int_equal(fv_decal_get_marks(l->world, l->decal, NULL, 0), is_left);
    assert_int_equal(stats_of(l->world).decals, 1 + COUNT_OF(l->others) + is_left);
    assert_int_equal(stats_of(l->world).batches, 1 + is_left);
}

static void interrupt(fv_tasks tasks, party victim, stage when) {
    ledger books = {0};
    fv_world_def def = def_with_work(600);
    def.tasks = tasks;
    def.allocator = allocator_of(&books);
    launch l = {.world = fv_world_create(&def, NULL), .victim = victim, .when = when};
    line_up(&l);
    strike_at(&l, BEFORE_LAUNCH);
    strike_at(&l, WHILE_WAITING);
    if (l.world && when == WHILE_PREPARING) {
        step(l.world, 0.1);
        step(l.world, 0.1);
        assert_int_equal(l.others[COUNT_OF(l.others) / 2 - 1].calls, 1);
        assert_int_equal(fv_decal_get_state(l.world, l.decal), FV_DECAL_LAUNCHING);
        strike_at(&l, WHILE_PREPARING);
    }
    if (l.world) {
        drain(l.world);
        strike_at(&l, WHEN_COMPLETED);
    }
    if (l.world) {
        check_survivors(&l);
        fv_world_destroy(l.world);
    }
    assert_int_equal(l.own.calls, when != BEFORE_LAUNCH);
    if (when != BEFORE_LAUNCH) {
        assert_int_equal(l.own.state,
                         when >= IN_ITS_CALLBACK ? FV_DECAL_COMPLETED : FV_DECAL_CANCELLED);
        assert_true(l.own.state_read == l.own.state || victim == THE_DECAL);
    }
    for (int i = 0; i < COUNT_OF(l.others); i++) {
        assert_int_equal(l.others[i].calls, 1);
        assert_true(l.others[i].state == FV_DECAL_COMPLETED || victim == THE_WORLD);
    }
    assert_int_equal(books.bytes, 0);
}

TEST(each_party_can_go_at_each_stage_with_and_without_threads) {
    fv_thread_pool *pool = fv_thread_pool_create(3, NULL, NULL);
    for (party victim = 0; victim < PARTY_COUNT; victim++) {
        for (stage when = 0; when < STAGE_COUNT; when++) {
            bool is_in_callback = when == IN_AN_EARLIER_CALLBACK || when == IN_ITS_CALLBACK;
            if (victim != THE_WORLD || !is_in_callback) {
                interrupt((fv_tasks){0}, victim, when);
                interrupt(fv_thread_pool_tasks(pool), victim, when);
            }
        }
    }
    fv_thread_pool_destroy(pool);
}

TEST(a_waiting_decal_carries_on_without_a_receiver_that_has_gone) {
    fv_world *world = new_world();
    fv_receiver destroyed = add_sheet(world, 1);
    fv_receiver cleaned = add_sheet(world, 1);
    fv_receiver left = add_sheet(world, 1);
    fv_decal decal = stamp_later(world, decal_at(0, 0, 1));
    assert_true(fv_receiver_destroy(world, destroyed));
    add_sheet(world, 1); // It takes over the record.
    assert_true(fv_world_remove_decals(world, &(fv_decal_filter){.receiver = cleaned}));
    step(world, 0);
    fv_decal_mark mark;
    assert_int_equal(fv_decal_get_marks(world, decal, &mark, 1), 1);
    assert_int_equal(mark.receiver.index, left.index);
}

static void stamp_again(fv_world *world, fv_decal decal, fv_decal_state state, void *user_data) {
    (void)decal;
    ++*(int *)user_data;
    assert_false(fv_world_step(world, 1));
    fv_decal_def def = decal_at(0, 0, 1);
    for (int i = 0; i < 50; i++) {
        stamp(world, def); // Enough to move the world's arrays.
    }
    def.callback = stamp_again;
    def.user_data = user_data;
    assert_int_equal(fv_stamp_later(world, &def).generation != 0, state == FV_DECAL_COMPLETED);
}

TEST(a_callback_can_launch_more_but_cannot_keep_a_step_or_the_end_from_returning) {
    fv_world *world = fv_world_create(NULL, NULL);
    add_sheet(world, 1);
    int calls = 0;
    fv_decal_def def = decal_at(0, 0, 1);
    def.callback = stamp_again;
    def.user_data = &calls;
    stamp_later(world, def);
    run(world, 0.3, 10);
    assert_int_equal(calls, 3);
    fv_world_destroy(world);
    assert_int_equal(calls, 4);
}

typedef struct drawing {
    const fv_world *world;
    fv_decal_list *list;
    bool has_worked;
} drawing;

static void draw_and_shoot(void *context) {
    drawing *d = context;
    fv_ray ray = {{0, 0, 5}, {0, 0, -1}, 10, false};
    fv_receiver_hit hit;
    d->has_worked = fv_world_draw_decals(d->world, NULL, d->list) && d->list->batch_count == 1 &&
                    fv_world_cast_ray(d->world, &ray, 1, &hit, NULL) && hit.surface.found;
}

TEST(several_threads_can_draw_one_world) {
    fv_world *world = new_world();
    fv_receiver arm = add_sheet_on(world, (sheet){.cells = 32, .has_bones = true}, (fv_node){0});
    fv_thread_pool *pool = fv_thread_pool_create(2, NULL, NULL);
    fv_tasks tasks = fv_thread_pool_tasks(pool);
    drawing views[] = {{world, fv_decal_list_create(NULL), false},
                       {world, fv_decal_list_create(NULL), false}};
    for (int frame = 0; frame < 50; frame++) {
        assert_true(fv_receiver_set_bones(world, arm, 0, bones_raised(0.001f * frame).numbers, 2));
        stamp(world, decal_at(0.01 * frame, 0, 0.5));
        void *handle = tasks.enqueue(tasks.user, draw_and_shoot, &views[1]);
        draw_and_shoot(&views[0]);
        tasks.finish(tasks.user, handle);
        assert_true(views[0].has_worked && views[1].has_worked);
    }
    fv_decal_list_destroy(views[0].list);
    fv_decal_list_destroy(views[1].list);
    fv_thread_pool_destroy(pool);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ENTRY(a_decal_goes_through_its_states_and_is_launched_once),
        ENTRY(a_miss_completes_and_its_id_lasts_through_the_next_step_unless_it_is_kept),
        ENTRY(the_queue_keeps_its_order_and_its_budget),
        ENTRY(a_large_receiver_is_prepared_in_slices_and_holds_up_nothing_elsewhere),
        ENTRY(idle_steps_prepare_terrain_ahead_of_need),
        ENTRY(queued_decals_equal_immediate_ones_with_any_workers),
        ENTRY(each_party_can_go_at_each_stage_with_and_without_threads),
        ENTRY(a_waiting_decal_carries_on_without_a_receiver_that_has_gone),
        ENTRY(a_callback_can_launch_more_but_cannot_keep_a_step_or_the_end_from_returning),
        ENTRY(several_threads_can_draw_one_world),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
