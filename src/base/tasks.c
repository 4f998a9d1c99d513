#include "base/tasks.h"

#include <stdatomic.h>

typedef struct loop {
    fv_item_function *function;
    void *context;
    int count;
    atomic_int next_item;
    atomic_int next_worker;
} loop;

bool fv_tasks_check(const fv_tasks *tasks, fv_error *error) {
    if (tasks->worker_count < 0 || tasks->worker_count > FV_MAX_WORKERS) {
        return fv_fail(error, FV_ERROR_LIMIT, "worker_count must be from 0 to %d, not %d",
                       FV_MAX_WORKERS, tasks->worker_count);
    }
    if (tasks->worker_count > 1 && (!tasks->enqueue || !tasks->finish)) {
        return fv_fail(error, FV_ERROR_INVALID,
                       "workers need enqueue and finish: give your own, or fv_thread_pool_tasks");
    }
    return true;
}

static int take(atomic_int *counter) {
    return atomic_fetch_add_explicit(counter, 1, memory_order_relaxed);
}

// Workers take items as they become free, so one that starts late holds nothing up.
static void work(void *context) {
    loop *shared = context;
    int worker = take(&shared->next_worker);
    for (int item = take(&shared->next_item); item < shared->count;
         item = take(&shared->next_item)) {
        shared->function(shared->context, item, worker);
    }
}

void fv_for_each(const fv_tasks *tasks, int count, fv_item_function *function, void *context) {
    loop shared = {.function = function, .context = context, .count = count};
    int helpers = (count < tasks->worker_count ? count : tasks->worker_count) - 1;
    void *handles[FV_MAX_WORKERS];
    for (int i = 0; i < helpers; i++) {
        handles[i] = tasks->enqueue(tasks->user, work, &shared);
    }
    work(&shared);
    for (int i = 0; i < helpers; i++) {
        if (handles[i]) {
            tasks->finish(tasks->user, handles[i]);
        }
    }
}
