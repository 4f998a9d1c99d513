// Workers cut a round of decals at a time. The results are then taken in order, and only while the
// budget lasts, so the number of workers changes nothing but how long it takes.
#include "decals/decals.h"

#include "base/tasks.h"

enum {
    JOBS_PER_WORKER = 8,
    WORK_PER_DECAL = 32 // Besides its triangles.
};

typedef struct job {
    fv_cutter *cutter;
    const fv_request *request;
    int decal;
    fv_status status;
} job;

static job *job_at(const fv_decals *decals, int index) {
    return (job *)decals->jobs.data + index;
}

static bool reserve_job(fv_decals *decals, int index) {
    if (index < decals->job_count) {
        return true;
    }
    size_t size = ((size_t)index + 1) * sizeof(job);
    fv_cutter *cutter = fv_buffer_reserve(&decals->jobs, &decals->allocator, size)
                            ? fv_cutter_create(&decals->allocator)
                            : NULL;
    if (cutter) {
        *job_at(decals, decals->job_count++) = (job){.cutter = cutter};
    }
    return cutter != NULL;
}

fv_cutter *fv_first_cutter(fv_decals *decals, fv_error *error) {
    if (!reserve_job(decals, 0)) {
        fv_fail_memory(error);
        return NULL;
    }
    return job_at(decals, 0)->cutter;
}

void fv_free_jobs(fv_decals *decals) {
    for (int i = 0; i < decals->job_count; i++) {
        fv_cutter_destroy(job_at(decals, i)->cutter);
    }
    fv_buffer_free(&decals->jobs, &decals->allocator);
}

// The first of its geometries that has no index yet, or NULL.
static const fv_geometry *find_unprepared(const fv_request *request) {
    for (int i = 0; i < request->targets.count; i++) {
        if (!fv_geometry_get_info(request->targets.at[i].geometry).is_prepared) {
            return request->targets.at[i].geometry;
        }
    }
    return NULL;
}

// Takes decals from the head of the queue, up to one that is not ready.
static int plan_round(fv_decals *decals, int64_t likely_count) {
    int workers = fv_worker_count(&decals->tasks);
    int most = workers > 1 ? workers * JOBS_PER_WORKER : 1;
    most = likely_count < most ? (int)likely_count : most;
    int count = 0;
    for (int decal = decals->queue.first; decal && count < most; count++) {
        fv_request *request = fv_request_of(decals, decal);
        fv_drop_targets(decals, request, NULL);
        if (find_unprepared(request) || !reserve_job(decals, count)) {
            break;
        }
        job_at(decals, count)->request = request;
        job_at(decals, count)->decal = decal;
        decal = fv_decal_at(decals, decal)->in_queue.next;
    }
    return count;
}

static void cut(void *context, int item, int worker) {
    (void)worker;
    job *j = job_at(context, item);
    const fv_request *request = j->request;
    fv_error error;
    if (request->had_targets && request->targets.count == 0) {
        j->status = FV_ERROR_NOT_FOUND;
    } else if (fv_cutter_project(j->cutter, &request->projection, request->targets.at,
                                 request->targets.count, &error)) {
        j->status = FV_OK;
    } else {
        j->status = error.status;
    }
}

// False if memory ran out.
static bool take_result(fv_decals *decals, const job *j, int64_t *budget) {
    fv_status status = j->status;
    fv_error error;
    *budget -= WORK_PER_DECAL + (status == FV_OK ? fv_cutter_work(j->cutter) : 0);
    if (status == FV_OK &&
        !fv_mark_targets(decals, j->decal, j->cutter, &j->request->targets, &error)) {
        status = error.status;
    }
    fv_decals_settle(decals, j->decal, status == FV_OK ? FV_DECAL_COMPLETED : FV_DECAL_CANCELLED,
                     status);
    return status != FV_ERROR_MEMORY;
}

// The head of the queue lacks an index or a cutter. If memory keeps it so, it must not block.
static bool get_head_ready(fv_decals *decals, int64_t *budget) {
    const fv_geometry *geometry = find_unprepared(fv_request_of(decals, decals->queue.first));
    if (geometry ? fv_geometry_prepare(geometry, budget, NULL) : reserve_job(decals, 0)) {
        return true;
    }
    *budget -= WORK_PER_DECAL;
    fv_decals_settle(decals, decals->queue.first, FV_DECAL_CANCELLED, FV_ERROR_MEMORY);
    return false;
}

bool fv_run_queue(fv_decals *decals, int64_t *budget) {
    bool had_memory = true;
    int64_t work_each = WORK_PER_DECAL; // A guess, so as to cut few that the budget will not take.
    while (decals->queue.first && *budget > 0) {
        int count = plan_round(decals, *budget / work_each + 1);
        int64_t before = *budget;
        if (count == 0) {
            had_memory &= get_head_ready(decals, budget);
        }
        fv_for_each(&decals->tasks, count, cut, decals);
        for (int i = 0; *budget > 0 && i < count; i++) {
            had_memory &= take_result(decals, job_at(decals, i), budget);
            work_each = (before - *budget) / (i + 1);
        }
    }
    return had_memory;
}
