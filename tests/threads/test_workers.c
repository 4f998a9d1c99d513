// Workers change nothing but how long a frame takes.
#include "common/ledger.h"
#include "core/support.h"
#include "threads/yard.h"

#include <pthread.h>
#include <sched.h>
#include <stdlib.h>

// A job system whose tasks have begun when `enqueue` returns, so that they get some of the work
// even on a busy machine.

typedef struct job {
    fv_task *task;
    void *context;
    pthread_t thread;
    atomic_bool has_begun;
} job;

static atomic_long tasks_run;

static void *run_job(void *user) {
    job *j = user;
    atomic_store_explicit(&j->has_begun, true, memory_order_relaxed);
    j->task(j->context);
    return NULL;
}

static void *start_job(void *user, fv_task *task, void *context) {
    (void)user;
    job *j = malloc(sizeof *j);
    if (!j) {
        abort();
    }
    *j = (job){.task = task, .context = context};
    if (pthread_create(&j->thread, NULL, run_job, j) != 0) {
        abort();
    }
    while (!atomic_load_explicit(&j->has_begun, memory_order_relaxed)) {
        sched_yield();
    }
    return j;
}

static void end_job(void *user, void *handle) {
    (void)user;
    pthread_join(((job *)handle)->thread, NULL);
    free(handle);
    atomic_fetch_add_explicit(&tasks_run, 1, memory_order_relaxed);
}

static fv_tasks eager_tasks(int workers) {
    return (fv_tasks){workers, start_job, end_job, NULL};
}

static void *run_at_once(void *user, fv_task *task, void *context) {
    (void)user;
    task(context);
    return NULL;
}

typedef struct outcome {
    uint64_t hash;
    fv_world_stats stats;
    long events;
    int decals;
    long step_tasks; ///< In the last step, and in the drawing after it.
    long draw_tasks;
} outcome;

static outcome play_yard(yard_def def, fv_tasks tasks, int steps) {
    def.world.tasks = tasks;
    yard *y = yard_create(&def);
    yard_play(y, steps - 1);
    outcome result = {.step_tasks = -tasks_run};
    yard_step(y);
    result.step_tasks += tasks_run;
    result.draw_tasks = -tasks_run;
    yard_draw(y);
    result.draw_tasks += tasks_run;
    result.hash = y->hash ^ fv_world_hash(y->world);
    result.stats = fv_world_get_stats(y->world);
    result.events = y->events;
    result.decals = fv_world_get_decal_stats(y->world).decals;
    yard_destroy(y);
    return result;
}

static outcome assert_same_on_workers(yard_def def, int steps) {
    outcome shared = play_yard(def, eager_tasks(2 + (int)(def.seed % 2)), steps);
    // These two start no thread, so ThreadSanitizer would spend a minute on them for nothing.
    if (!UNDER_TSAN) {
        fv_tasks many = {FV_MAX_WORKERS, run_at_once, end_job, NULL};
        assert_int_equal(play_yard(def, (fv_tasks){0}, steps).hash, shared.hash);
        assert_int_equal(play_yard(def, many, steps).hash, shared.hash);
    }
    return shared;
}

static yard_def yard_of(fv_effect *const *effects, int effect_count, int instance_count) {
    return (yard_def){effects, effect_count, instance_count, .world = fv_default_world_def()};
}

// Collisions with all that there is, and all that can follow from them.
static fv_effect *sparks(int rate) {
    return new_effect(
        "'decals': {'mark': {'size': 0.1, 'lifetime': 0.3}}, 'emitters': ["
        "{'space': 'world', 'spawn': {'rate': %d}, 'shape': {'type': 'sphere'}, "
        " 'start': {'speed': 6, 'lifetime': {'min': 0.01, 'max': 0.5}}, 'field_response': 1, "
        " 'collision': {'receivers': true, 'fields': true, 'decal': 'mark'}, "
        " 'events': {'birth': true, 'death': true, 'collision': true}, "
        " 'sub_emitters': [{'emitter': 'chip', 'on': 'collision', 'count': 3}, "
        "                  {'emitter': 'chip', 'on': 'death', 'inherit_color': true}, "
        "                  {'emitter': 'trail', 'on': 'path', 'per_distance': 1}], "
        " 'render': {'sort': 'depth'}}, "
        "{'name': 'chip', 'space': 'world', 'start': {'speed': 1, 'lifetime': 0.1}, "
        " 'events': {'death': true}, 'render': {'sort': 'newest_first'}}, "
        "{'name': 'trail', 'space': 'world', 'start': {'lifetime': 0.1}, "
        " 'render': {'type': 'ribbon'}}]",
        rate);
}

static fv_effect *gust(void) {
    return new_emitter(
        "'field': true, 'collision': {'spheres': [{'radius': 1}]}, 'forces': "
        "[{'type': 'radial', 'strength': 9, 'zone': {'type': 'sphere', 'radius': 4}}]");
}

static fv_effect *on_surface(const char *shape) {
    return new_emitter("'spawn': {'rate': 200, 'per_distance': 20}, 'shape': {%s}, "
                       "'start': {'lifetime': 0.3}",
                       shape);
}

static fv_effect *cloud(int rate, const char *more) {
    return new_emitter("'spawn': {'rate': %d}, 'shape': {'type': 'sphere'}, 'field_response': 1, "
                       "'start': {'speed': 4, 'lifetime': {'min': 0.01, 'max': 0.4}}, %s",
                       rate, more);
}

TEST(a_crowd_of_random_effects_is_the_same) {
    for (uint64_t seed = 0; seed < 3; seed++) {
        dice d = {seed};
        // The first makes sure that there is enough for workers to do.
        fv_effect *effects[12] = {
            cloud(30000, "'forces': [{'type': 'turbulence'}], 'render': {'sort': 'depth'}")};
        for (int i = 1; i < 12; i++) {
            fv_error error;
            effects[i] = own_effect(
                roll_effect(&d, i % 4 == 0 ? RIBBON_EFFECT : ANY_EFFECT, NULL, &error), &error);
        }
        yard_def def = yard_of(effects, 12, 36);
        def.seed = seed;
        def.is_rough = true;
        outcome roomy = assert_same_on_workers(def, 8);
        assert_true(roomy.step_tasks > 0 && roomy.draw_tasks > 0);

        def.world.max_particles = roomy.stats.alive * 3 / 4;
        assert_true(assert_same_on_workers(def, 8).stats.dropped > roomy.stats.dropped);
    }
}

TEST(a_crowd_with_children_events_fields_surfaces_and_decals_is_the_same) {
    fv_effect *effects[] = {sparks(300), sparks(900), gust(), on_surface("'type': 'receiver'"),
                            on_surface("'type': 'mesh', 'mesh': 'builtin:shard'")};
    yard_def def = yard_of(effects, 5, 60);
    def.is_rough = true;
    outcome roomy = assert_same_on_workers(def, 12);
    assert_true(roomy.step_tasks > 0 && roomy.draw_tasks > 0);
    assert_true(roomy.events > 1000 && roomy.decals > 100 && roomy.stats.dropped == 0);

    def.has_budget = true;
    outcome thinned = assert_same_on_workers(def, 12);
    assert_true(thinned.step_tasks > 0 && thinned.stats.born < roomy.stats.born);

    def.has_budget = false;
    def.seed = 1;
    def.world.max_particles = roomy.stats.alive / 2;
    assert_true(assert_same_on_workers(def, 12).stats.dropped > 0);
}

TEST(one_large_emitter_is_the_same) {
    const char *const kinds[] = {
        "'render': {'sort': 'depth'}",
        "'forces': [{'type': 'turbulence'}], 'render': {'sort': 'newest_first', 'type': 'mesh'}",
        "'max_particles': 50000, 'space': 'world'",
    };
    for (int i = 0; i < COUNT_OF(kinds); i++) {
        fv_effect *effects[] = {cloud(450000, kinds[i]), gust()};
        yard_def def = yard_of(effects, 2, i == 0 ? 1 : 2);
        def.seed = (uint64_t)i;
        def.world.max_particles = i == 1 ? 45000 : def.world.max_particles;
        outcome result = assert_same_on_workers(def, 9);
        assert_true(result.step_tasks >= 2 && result.draw_tasks > 0);
        assert_true(i == 0 ? result.stats.alive > 70000 : result.stats.dropped > 0);
    }
}

TEST(one_large_emitter_with_children_events_and_decals_is_the_same) {
    fv_effect *effects[] = {sparks(60000), gust()};
    yard_def def = yard_of(effects, 2, 2);
    outcome roomy = assert_same_on_workers(def, 8);
    assert_in_range(roomy.step_tasks, 2, 100);
    assert_in_range(roomy.events, 10000, INT32_MAX);
    assert_in_range(roomy.decals, 100, INT32_MAX);

    def.world.max_particles = roomy.stats.alive / 2;
    assert_true(assert_same_on_workers(def, 8).stats.dropped > 0);
}

TEST(what_is_missed_past_the_limit_of_a_step_is_the_same) {
    if (UNDER_TSAN) {
        skip(); // Its shadow of a million occurrences takes gigabytes.
    }
    fv_effect *effect = new_effect(
        "'emitters': [{'spawn': {'bursts': [{'count': 9000}]}, 'forces': [{'type': 'turbulence'}], "
        " 'sub_emitters': [{'emitter': 'dust', 'on': 'path', 'rate': 4000, 'probability': 0.01}]}, "
        "{'name': 'dust', 'start': {'lifetime': 0.02}}]");
    yard_def def = yard_of(&effect, 1, 1);
    outcome shared = play_yard(def, eager_tasks(2), 2);
    assert_true(shared.stats.missed > 0 && shared.step_tasks > 0);
    assert_int_equal(shared.hash, play_yard(def, (fv_tasks){0}, 2).hash);
}

static uint64_t hash_with_edits_and_emits(fv_tasks tasks) {
    fv_effect *effects[] = {cloud(3000, "'space': 'world'"), sparks(200)};
    yard_def def = yard_of(effects, 2, 40);
    def.world.tasks = tasks;
    yard *y = yard_create(&def);
    yard_play(y, 4);
    set_json(effects[0], "emitters[0].start.size", "{'min': 1, 'max': 2}");
    assert_true(fv_node_destroy(y->world, y->cart));
    y->cart = fv_node_create(y->world, fv_world_root(y->world), fv_transform_at(0, 0, 0));
    yard_play(y, 2);
    long before = tasks_run;
    assert_true(fv_instance_emit(y->world, y->instances[1], NULL, 3000));
    assert_int_equal(tasks_run > before, tasks.worker_count > 1);
    uint64_t hash = yard_play(y, 1);
    yard_destroy(y);
    return hash;
}

TEST(edits_lost_frames_and_large_emits_are_the_same) {
    assert_int_equal(hash_with_edits_and_emits(eager_tasks(3)),
                     hash_with_edits_and_emits((fv_tasks){0}));
}

TEST(a_snapshot_goes_on_alike_with_other_workers) {
    fv_effect *effects[] = {sparks(900), gust()};
    yard_def def = yard_of(effects, 2, 24);
    def.is_rough = true;
    def.world.tasks = eager_tasks(2);
    yard *y = yard_create(&def);
    yard_play(y, 6);
    fv_snapshot *snapshot = fv_snapshot_create(NULL);
    assert_true(fv_world_save(y->world, snapshot));
    fv_world *worlds[] = {y->world, new_world(), NULL};
    def.world.tasks = eager_tasks(3);
    worlds[2] = new_world_with(&def.world);
    for (int i = 0; i < 3; i++) {
        assert_true(fv_world_restore(worlds[i], snapshot));
        run(worlds[i], 0.1, 30);
        assert_int_equal(fv_world_hash(worlds[i]), fv_world_hash(worlds[0]));
    }
    fv_snapshot_destroy(snapshot);
    yard_destroy(y);
}

TEST(the_limit_drops_nothing_until_the_world_is_full) {
    fv_world_def def = fv_default_world_def();
    def.max_particles = 1000;
    fv_world *world = new_world_with(&def);
    fv_instance large = play(world, new_emitter("'spawn': {'bursts': [{'count': 5000}]}"));
    fv_effect *small = new_emitter("'spawn': {'bursts': [{'count': 10}]}");
    for (int i = 0; i < 9; i++) {
        play(world, small);
    }
    step(world, 0.01);
    fv_instance_info first;
    assert_true(fv_instance_get_info(world, large, &first));
    assert_int_equal(alive(world), 1000);
    assert_int_equal(first.alive, 910);
    assert_int_equal(fv_world_get_stats(world).dropped, 4090);
}

TEST(a_small_or_idle_world_leaves_its_workers_alone) {
    fv_effect *effect = cloud(300, "'render': {'sort': 'depth'}");
    long before = tasks_run;
    assert_true(play_yard(yard_of(&effect, 1, 20), eager_tasks(4), 40).stats.alive > 1000);

    fv_world_def def = fv_default_world_def();
    def.tasks = eager_tasks(4);
    fv_world *world = new_world_with(&def);
    fv_play_def idle = fv_default_play_def();
    idle.stopped = true;
    assert_int_equal(tasks_run, before);
    for (int i = 0; i < 2000; i++) {
        play_with(world, effect, idle);
    }
    run(world, 1, 60);
    before = tasks_run;
    step(world, 0.01);
    assert_true(fv_world_draw(world, NULL, new_list()));
    assert_int_equal(tasks_run, before);
}

static pthread_t calling_thread;
static atomic_int casts[2]; // On other threads, and on the calling one.

static void count_cast(yard *y) {
    (void)y;
    casts[pthread_equal(pthread_self(), calling_thread) != 0]++;
    sched_yield();
}

static uint64_t hash_with_host_rays(fv_tasks tasks, bool casts_on_workers) {
    fv_effect *effects[] = {cloud(60000, "'collision': {'host': true}"),
                            cloud(300, "'collision': {'host': true}")};
    yard_def def = yard_of(effects, 2, 2);
    def.world.tasks = tasks;
    def.world.casts_on_workers = casts_on_workers;
    calling_thread = pthread_self();
    casts[0] = casts[1] = 0;
    yard *y = yard_create(&def);
    y->on_cast = count_cast;
    uint64_t hash = yard_play(y, 3);
    yard_destroy(y);
    return hash;
}

TEST(the_ray_caster_stays_on_the_calling_thread_unless_it_is_let_off) {
    uint64_t alone = hash_with_host_rays((fv_tasks){0}, false);
    assert_int_equal(hash_with_host_rays(eager_tasks(2), false), alone);
    assert_true(casts[0] == 0 && casts[1] > 0);
    assert_int_equal(hash_with_host_rays(eager_tasks(2), true), alone);
    assert_true(casts[0] > 0);
}

typedef struct drawing {
    const fv_world *world;
    uint64_t hash;
} drawing;

static void draw_into_own_buffer(void *context) {
    drawing *d = context;
    fv_camera camera = yard_camera();
    fv_draw_list *list = fv_draw_list_create(NULL);
    list->wanted_streams = ~0U;
    void *data = fv_world_measure_draw(d->world, &camera, list) ? malloc(list->data_size) : NULL;
    if (data && fv_world_write_draw(d->world, list, data, list->data_size)) {
        d->hash = hash_draw_list(list, data);
    }
    free(data);
    fv_draw_list_destroy(list);
}

TEST(several_lists_are_drawn_from_one_world_at_once) {
    fv_thread_pool *pool = fv_thread_pool_create(3, NULL, NULL);
    fv_effect *effects[] = {cloud(100000, "'render': {'sort': 'depth'}"), sparks(600), sparks(900)};
    yard_def def = yard_of(effects, 3, 6);
    def.world.tasks = fv_thread_pool_tasks(pool);
    yard *y = yard_create(&def);
    yard_play(y, 5);
    drawing drawings[2] = {{y->world, 0}, {y->world, 0}};
    void *other = start_job(NULL, draw_into_own_buffer, &drawings[0]);
    draw_into_own_buffer(&drawings[1]);
    end_job(NULL, other);
    assert_int_equal(drawings[0].hash, hash_draw_list(y->list, y->list->data));
    assert_int_equal(drawings[1].hash, drawings[0].hash);
    yard_destroy(y);
    fv_thread_pool_destroy(pool);
}

static void play_some_steps(void *context) {
    yard_play(context, 8);
}

TEST(worlds_on_their_own_threads_share_effects_and_a_pool) {
    fv_thread_pool *pool = fv_thread_pool_create(3, NULL, NULL);
    fv_effect *effects[] = {sparks(300), gust(), on_surface("'type': 'receiver'")};
    yard_def def = yard_of(effects, 3, 48);
    def.is_rough = true;
    yard *yards[3] = {yard_create(&def)};
    def.world.tasks = fv_thread_pool_tasks(pool);
    yards[1] = yard_create(&def);
    yards[2] = yard_create(&def);
    void *others[] = {start_job(NULL, play_some_steps, yards[0]),
                      start_job(NULL, play_some_steps, yards[1])};
    play_some_steps(yards[2]);
    end_job(NULL, others[0]);
    end_job(NULL, others[1]);
    assert_int_equal(yards[1]->hash, yards[0]->hash);
    assert_int_equal(yards[2]->hash, yards[0]->hash);
    for (int i = 0; i < 3; i++) {
        yard_destroy(yards[i]);
    }
    fv_thread_pool_destroy(pool);
}

// The same frames again ask for the same memory, but other workers get the work.
static void assert_steady(fv_effect *const *effects, int effect_count, int instance_count) {
    ledger books = {0};
    yard_def def = yard_of(effects, effect_count, instance_count);
    def.world.allocator = allocator_of(&books);
    def.world.tasks = eager_tasks(3);
    yard *y = yard_create(&def);
    yard_play(y, 40);
    long allocations = books.allocations;
    long before = tasks_run;
    yard_play(y, 20);
    assert_true(tasks_run > before);
    assert_int_equal(books.allocations, allocations);
    yard_destroy(y);
    assert_int_equal(books.bytes, 0);
}

static fv_effect *embers(int rate) {
    return new_effect(
        "'emitters': [{'spawn': {'rate': %d}, 'shape': {'type': 'receiver'}, "
        " 'start': {'lifetime': 0.2}, 'forces': [{'type': 'turbulence'}], 'field_response': 1, "
        " 'events': {'death': true}, 'sub_emitters': [{'emitter': 'chip', 'on': 'death'}], "
        " 'render': {'sort': 'depth'}}, {'name': 'chip', 'start': {'lifetime': 0.1}}]",
        rate);
}

TEST(workers_allocate_nothing_in_a_steady_state) {
    fv_effect *small[] = {embers(300), gust(), cloud(150, "'render': {'type': 'ribbon'}")};
    assert_steady(small, 3, 300);
    fv_effect *large[] = {embers(60000), gust()};
    assert_steady(large, 2, 2);
}

TEST(memory_may_run_out_anywhere) {
    fv_effect *effects[] = {cloud(200000, "'render': {'sort': 'depth'}"), sparks(600)};
    fv_thread_pool *pool = fv_thread_pool_create(2, NULL, NULL);
    bool has_failed = true;
    for (long fail_at = 1; has_failed; fail_at += 1 + fail_at / 16) {
        ledger books = {.fail_at = fail_at};
        fv_world_def def = fv_default_world_def();
        def.allocator = allocator_of(&books);
        def.tasks = fv_thread_pool_tasks(pool);
        fv_world *world = fv_world_create(&def, NULL);
        fv_draw_list *list = fv_draw_list_create(&def.allocator);
        for (int i = 0; world && i < 20; i++) {
            fv_play(world, effects[i > 0], NULL);
        }
        for (int i = 0; world && list && i < 2; i++) {
            assert_true(fv_world_step(world, 0.08) ||
                        fv_world_error(world)->status == FV_ERROR_MEMORY);
            assert_true(fv_world_draw(world, NULL, list) || list->error.status == FV_ERROR_MEMORY);
        }
        fv_draw_list_destroy(list);
        fv_world_destroy(world);
        assert_int_equal(books.bytes, 0);
        has_failed = books.allocations >= fail_at;
    }
    fv_thread_pool_destroy(pool);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ENTRY(a_crowd_of_random_effects_is_the_same),
        ENTRY(a_crowd_with_children_events_fields_surfaces_and_decals_is_the_same),
        ENTRY(one_large_emitter_is_the_same),
        ENTRY(one_large_emitter_with_children_events_and_decals_is_the_same),
        ENTRY(what_is_missed_past_the_limit_of_a_step_is_the_same),
        ENTRY(edits_lost_frames_and_large_emits_are_the_same),
        ENTRY(a_snapshot_goes_on_alike_with_other_workers),
        ENTRY(the_limit_drops_nothing_until_the_world_is_full),
        ENTRY(a_small_or_idle_world_leaves_its_workers_alone),
        ENTRY(the_ray_caster_stays_on_the_calling_thread_unless_it_is_let_off),
        ENTRY(several_lists_are_drawn_from_one_world_at_once),
        ENTRY(worlds_on_their_own_threads_share_effects_and_a_pool),
        ENTRY(workers_allocate_nothing_in_a_steady_state),
        ENTRY(memory_may_run_out_anywhere),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
