// Spreads a loop over the host's workers.
#ifndef FV_BASE_TASKS_H
#define FV_BASE_TASKS_H

#include <favilla/tasks.h>

#include <stdatomic.h>

enum {
    FV_CACHE_LINE = 128 ///< Bytes that keep what two threads write from slowing each other down.
};

bool fv_tasks_check(const fv_tasks *tasks, fv_error *error);

/// At least 1.
static inline int fv_worker_count(const fv_tasks *tasks) {
    return tasks->worker_count > 1 ? tasks->worker_count : 1;
}

/// No two calls that run together have the same `worker`, which is below fv_worker_count.
typedef void fv_item_function(void *context, int item, int worker);

/// Calls the function once for each item below `count`, and returns when all are done.
void fv_for_each(const fv_tasks *tasks, int count, fv_item_function *function, void *context);

/// For workers that need to be alone for a moment. It never sleeps, so it suits fibers too. All
/// zeroes is unlocked.
typedef atomic_bool fv_spin_lock;

static inline void fv_spin_acquire(fv_spin_lock *lock) {
    while (atomic_load_explicit(lock, memory_order_relaxed) ||
           atomic_exchange_explicit(lock, true, memory_order_acquire)) {
    }
}

static inline void fv_spin_release(fv_spin_lock *lock) {
    atomic_store_explicit(lock, false, memory_order_release);
}

#endif
