// Worker threads: your job system through two callbacks, or a small pool of ours.
//
// A call that uses workers waits for them before it returns, so nothing runs between calls.
// Results have the same bits with any number of workers.
#ifndef FAVILLA_TASKS_H
#define FAVILLA_TASKS_H

#include <favilla/base.h>

FV_BEGIN_DECLS

#define FV_MAX_WORKERS 64

/// No task waits for another to start or to end, so they may run in any order, on any thread or
/// fiber with 256 KB of stack.
typedef void fv_task(void *context);

/// All zeroes means no workers. With workers, the allocators of the world and of its lists are
/// called from several threads at once. The two callbacks are called by whichever thread called
/// the library, and never from inside a task.
typedef struct fv_tasks {
    /// How many threads share the work, the caller's among them. Up to FV_MAX_WORKERS.
    int worker_count;
    /// Arranges for `task(context)` to run once. Returns a handle for `finish`, or NULL if the
    /// task has already run.
    void *(*enqueue)(void *user, fv_task *task, void *context);
    /// Returns once that task has run.
    void (*finish)(void *user, void *handle);
    void *user;
} fv_tasks;

/// For hosts with no job system. Worlds on any threads may share one.
typedef struct fv_thread_pool fv_thread_pool;

/// Starts `worker_count` - 1 threads, which sleep soon after the work runs out. `allocator` may be
/// NULL. Returns NULL on failure.
FV_API fv_thread_pool *fv_thread_pool_create(int worker_count, const fv_allocator *allocator,
                                             fv_error *error);

/// Ends the threads. Destroy the worlds that use the pool first. NULL is ignored.
FV_API void fv_thread_pool_destroy(fv_thread_pool *pool);

/// What to put in an fv_world_def. A NULL pool gives no workers.
FV_API fv_tasks fv_thread_pool_tasks(fv_thread_pool *pool);

FV_END_DECLS

#endif
