// Spreads a loop over the host's workers.
#ifndef FV_BASE_TASKS_H
#define FV_BASE_TASKS_H

#include <favilla/tasks.h>

bool fv_tasks_check(const fv_tasks *tasks, fv_error *error);

/// At least 1.
static inline int fv_worker_count(const fv_tasks *tasks) {
    return tasks->worker_count > 1 ? tasks->worker_count : 1;
}

/// No two calls that run together have the same `worker`, which is below fv_worker_count.
typedef void fv_item_function(void *context, int item, int worker);

/// Calls the function once for each item below `count`, and returns when all are done.
void fv_for_each(const fv_tasks *tasks, int count, fv_item_function *function, void *context);

#endif
