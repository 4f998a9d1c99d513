// The two task callbacks, on threads of our own.
#include "base/memory.h"
#include "base/threads.h"

#include <favilla/tasks.h>

// A frame hands out work several times in quick succession, and a sleeping thread takes tens of
// microseconds to wake. So a thread looks this often for news, about as long, before it sleeps.
enum {
    GLANCES = 1 << 16
};

typedef struct news {
    atomic_uint count; // It rises only while the mutex is held.
    fv_condition condition;
} news;

typedef enum job_state {
    JOB_FREE,
    JOB_WAITING,
    JOB_RUNNING,
    JOB_DONE
} job_state;

typedef struct job {
    job_state state;
    fv_task *task;
    void *context;
} job;

struct fv_thread_pool {
    fv_allocator allocator;
    fv_mutex mutex; // Guards the jobs and `is_ending`.
    news has_work;
    news has_finished;
    bool is_ending;
    int thread_count;
    fv_thread threads[FV_MAX_WORKERS];
    job jobs[FV_MAX_WORKERS];
};

static job *find_job(fv_thread_pool *pool, job_state state) {
    for (int i = 0; i < FV_COUNT_OF(pool->jobs); i++) {
        if (pool->jobs[i].state == state) {
            return &pool->jobs[i];
        }
    }
    return NULL;
}

// The mutex is held before and after. It may return with no news.
static void await(fv_thread_pool *pool, news *awaited) {
    unsigned seen = awaited->count;
    fv_unlock(&pool->mutex);
    for (int i = 0; i < GLANCES; i++) {
        if (atomic_load_explicit(&awaited->count, memory_order_relaxed) != seen) {
            break;
        }
    }
    fv_lock(&pool->mutex);
    if (awaited->count == seen) {
        fv_wait(&awaited->condition, &pool->mutex);
    }
}

// The mutex is held before and after.
static void run_job(fv_thread_pool *pool, job *taken) {
    taken->state = JOB_RUNNING;
    fv_unlock(&pool->mutex);
    taken->task(taken->context);
    fv_lock(&pool->mutex);
    taken->state = JOB_DONE;
}

static fv_thread_result FV_THREAD_CALL run_thread(void *context) {
    fv_thread_pool *pool = context;
    fv_lock(&pool->mutex);
    while (!pool->is_ending) {
        job *waiting = find_job(pool, JOB_WAITING);
        if (waiting) {
            run_job(pool, waiting);
            pool->has_finished.count++;
            fv_wake_all(&pool->has_finished.condition);
        } else {
            await(pool, &pool->has_work);
        }
    }
    fv_unlock(&pool->mutex);
    return 0;
}

static void *enqueue(void *user, fv_task *task, void *context) {
    fv_thread_pool *pool = user;
    fv_lock(&pool->mutex);
    job *added = find_job(pool, JOB_FREE);
    if (added) {
        *added = (job){JOB_WAITING, task, context};
        pool->has_work.count++;
    }
    fv_unlock(&pool->mutex);
    if (added) {
        fv_wake_one(&pool->has_work.condition);
    } else {
        task(context);
    }
    return added;
}

// Running a job that no thread has taken is quicker than waiting for one to wake.
static void finish(void *user, void *handle) {
    fv_thread_pool *pool = user;
    job *awaited = handle;
    fv_lock(&pool->mutex);
    if (awaited->state == JOB_WAITING) {
        run_job(pool, awaited);
    }
    while (awaited->state != JOB_DONE) {
        await(pool, &pool->has_finished);
    }
    awaited->state = JOB_FREE;
    fv_unlock(&pool->mutex);
}

fv_thread_pool *fv_thread_pool_create(int worker_count, const fv_allocator *allocator,
                                      fv_error *error) {
    if (worker_count < 1 || worker_count > FV_MAX_WORKERS) {
        fv_fail(error, FV_ERROR_LIMIT, "a pool has from 1 to %d workers, not %d", FV_MAX_WORKERS,
                worker_count);
        return NULL;
    }
    fv_thread_pool *pool = fv_allocate(allocator, sizeof *pool);
    if (!pool) {
        fv_fail_memory(error);
        return NULL;
    }
    *pool = (fv_thread_pool){.allocator = fv_allocator_or_default(allocator),
                             .mutex = FV_MUTEX_INIT,
                             .has_work.condition = FV_CONDITION_INIT,
                             .has_finished.condition = FV_CONDITION_INIT};
    for (; pool->thread_count < worker_count - 1; pool->thread_count++) {
        if (!fv_thread_start(&pool->threads[pool->thread_count], run_thread, pool)) {
            fv_thread_pool_destroy(pool);
            fv_fail(error, FV_ERROR_LIMIT, "the system would not start another thread");
            return NULL;
        }
    }
    return pool;
}

void fv_thread_pool_destroy(fv_thread_pool *pool) {
    if (!pool) {
        return;
    }
    fv_lock(&pool->mutex);
    pool->is_ending = true;
    pool->has_work.count++;
    fv_unlock(&pool->mutex);
    fv_wake_all(&pool->has_work.condition);
    for (int i = 0; i < pool->thread_count; i++) {
        fv_thread_join(pool->threads[i]);
    }
    fv_condition_free(&pool->has_work.condition);
    fv_condition_free(&pool->has_finished.condition);
    fv_mutex_free(&pool->mutex);
    fv_allocator allocator = pool->allocator;
    fv_release(&allocator, pool, sizeof *pool);
}

fv_tasks fv_thread_pool_tasks(fv_thread_pool *pool) {
    return pool ? (fv_tasks){pool->thread_count + 1, enqueue, finish, pool} : (fv_tasks){0};
}
