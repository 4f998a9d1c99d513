// The pool of threads, through the two callbacks that it offers.
#include "decals/support.h"

#include <sched.h>

static void add_one(void *context) {
    ++*(int *)context;
}

TEST(each_task_runs_once_even_when_there_are_more_than_the_pool_can_hold) {
    enum {
        TASKS = 3 * FV_MAX_WORKERS
    };
    fv_thread_pool *pool = fv_thread_pool_create(4, NULL, NULL);
    fv_tasks tasks = fv_thread_pool_tasks(pool);
    assert_int_equal(tasks.worker_count, 4);
    int runs[TASKS] = {0};
    for (int round = 1; round <= 20; round++) {
        void *handles[TASKS];
        for (int i = 0; i < TASKS; i++) {
            handles[i] = tasks.enqueue(tasks.user, add_one, &runs[i]);
        }
        for (int i = 0; i < TASKS; i++) {
            if (handles[i]) {
                tasks.finish(tasks.user, handles[i]);
            }
            assert_int_equal(runs[i], round);
        }
    }
    fv_thread_pool_destroy(pool);
}

static void raise_flag(void *context) {
    atomic_store((atomic_bool *)context, true);
}

TEST(a_thread_of_the_pool_takes_a_task_that_nobody_waits_for) {
    fv_thread_pool *pool = fv_thread_pool_create(2, NULL, NULL);
    fv_tasks tasks = fv_thread_pool_tasks(pool);
    atomic_bool has_run = false;
    void *handle = tasks.enqueue(tasks.user, raise_flag, &has_run);
    assert_non_null(handle);
    while (!atomic_load(&has_run)) {
        sched_yield();
    }
    tasks.finish(tasks.user, handle);
    fv_thread_pool_destroy(pool);
}

typedef struct sharer {
    fv_world *world;
    fv_geometry *geometry;
    int rounds; ///< In which all went well.
} sharer;

static void add_and_remove_receivers(void *context) {
    sharer *self = context;
    fv_receiver_def def = fv_default_receiver_def();
    def.geometry = self->geometry;
    for (int i = 0; i < 500; i++) {
        self->rounds += fv_receiver_destroy(self->world, fv_receiver_create(self->world, &def));
    }
    fv_receiver_create(self->world, &def);
}

TEST(worlds_on_different_threads_share_a_geometry) {
    fv_thread_pool *pool = fv_thread_pool_create(2, NULL, NULL);
    fv_tasks tasks = fv_thread_pool_tasks(pool);
    fv_geometry *geometry = try_sheet((sheet){.cells = 1});
    sharer sharers[2] = {{new_world(), geometry, 0}, {new_world(), geometry, 0}};
    void *handle = tasks.enqueue(tasks.user, add_and_remove_receivers, &sharers[0]);
    add_and_remove_receivers(&sharers[1]);
    assert_non_null(handle);
    tasks.finish(tasks.user, handle);
    fv_thread_pool_destroy(pool);

    raise_sheet(geometry, 1, 5);
    fv_geometry_release(geometry);
    fv_decal_def def = decal_at(0, 0, 1);
    def.projection.position.z = 5;
    for (int i = 0; i < 2; i++) {
        assert_int_equal(sharers[i].rounds, 500);
        assert_int_equal(info_of(sharers[i].world, stamp(sharers[i].world, def)).mark_count, 1);
    }
}

TEST(wrong_workers_are_refused) {
    fv_error error;
    assert_null(fv_thread_pool_create(0, NULL, &error));
    assert_null(fv_thread_pool_create(FV_MAX_WORKERS + 1, NULL, &error));
    assert_int_equal(error.status, FV_ERROR_LIMIT);
    ledger books = {.fail_at = 1};
    fv_allocator failing = allocator_of(&books);
    assert_null(fv_thread_pool_create(2, &failing, &error));
    assert_int_equal(error.status, FV_ERROR_MEMORY);

    fv_world_def def = fv_default_world_def();
    def.tasks.worker_count = 4;
    assert_null(fv_world_create(&def, &error));
    assert_contains(error.message, "enqueue and finish");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ENTRY(each_task_runs_once_even_when_there_are_more_than_the_pool_can_hold),
        ENTRY(a_thread_of_the_pool_takes_a_task_that_nobody_waits_for),
        ENTRY(worlds_on_different_threads_share_a_geometry),
        ENTRY(wrong_workers_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
