#include "particles/crew.h"

#include "particles/births.h"
#include "particles/surroundings.h"

#include <string.h>

// Workers change their counts all the time, so no two stores may share a cache line.
enum {
    STORE_SIZE = sizeof(fv_store) + FV_CACHE_LINE
};

bool fv_crew_hire(fv_store *store, const fv_tasks *tasks) {
    if (tasks->worker_count < 2) {
        return true;
    }
    fv_crew *crew = store->crew = fv_allocate(&store->allocator, sizeof *crew);
    if (!crew) {
        return false;
    }
    *crew = (fv_crew){.tasks = *tasks};
    for (int i = 0; i < tasks->worker_count; i++) {
        fv_store *own = crew->stores[i] = fv_allocate(&store->allocator, STORE_SIZE);
        if (!own || !fv_store_init(own, &store->allocator, store->kernels, 0)) {
            return false;
        }
        own->owner = store;
    }
    return true;
}

void fv_crew_dismiss(fv_store *store) {
    fv_crew *crew = store->crew;
    if (!crew) {
        return;
    }
    for (int i = 0; i < crew->tasks.worker_count && crew->stores[i]; i++) {
        fv_store_free(crew->stores[i]);
        fv_release(&store->allocator, crew->stores[i], STORE_SIZE);
    }
    fv_buffer *buffers[] = {&crew->jobs, &crew->occurrences, &crew->tiles, &crew->given};
    for (int i = 0; i < FV_COUNT_OF(buffers); i++) {
        fv_buffer_free(buffers[i], &store->allocator);
    }
    fv_release(&store->allocator, crew, sizeof *crew);
    store->crew = NULL;
}

void fv_crew_brief(const fv_store *store) {
    for (int i = 0; i < store->crew->tasks.worker_count; i++) {
        fv_store *own = store->crew->stores[i];
        own->fields = store->fields;
        own->surfaces = store->surfaces;
        own->scene.cast = store->scene.cast;
        own->scene.has_receivers_in = store->scene.has_receivers_in;
        own->scene.world = store->scene.world;
        own->scene.room = store->scene.room;
    }
}

static void take_counts(fv_store *store, fv_store *own) {
    store->alive += own->alive;
    store->born += own->born;
    store->dropped += own->dropped;
    store->bytes += own->bytes;
    store->scene.missed += own->scene.missed;
    store->ran_out_of_memory |= fv_store_lacked_memory(own);
    own->alive = 0;
    own->born = own->dropped = own->scene.missed = own->bytes = 0;
    own->ran_out_of_memory = own->scene.lacks_memory = false;
}

static void match_scratch(fv_store *store, const fv_store *other) {
    const fv_allocator *allocator = &store->allocator;
    fv_buffer_match(&store->deaths, allocator, &other->deaths);
    fv_buffer_match(&store->scene.occurrences, allocator, &other->scene.occurrences);
    fv_buffer_match(&store->sampler.parts, allocator, &other->sampler.parts);
    fv_buffer_match(&store->sampler.posers, allocator, &other->sampler.posers);
}

void fv_crew_settle(fv_store *store) {
    fv_store **stores = store->crew->stores;
    int count = store->crew->tasks.worker_count;
    for (int i = 0; i < count; i++) {
        take_counts(store, stores[i]);
        fv_store_return_pages(stores[i]);
        stores[i]->fields = (fv_fields){0};
        match_scratch(stores[0], stores[i]);
    }
    for (int i = 1; i < count; i++) {
        match_scratch(stores[i], stores[0]);
    }
}

// What the jobs of one call share.
typedef struct shift {
    fv_crew *crew;
    const fv_run *run;
    fv_crew_work *work;
    void *context;
    bool has_forces[FV_MAX_WORKERS];
} shift;

static void hand_in_occurrences(fv_crew *crew, fv_store *own, fv_crew_job *job) {
    size_t count = (size_t)own->scene.occurrence_count;
    own->scene.occurrence_count = job->occurrence_count = 0;
    if (count == 0) {
        return;
    }
    fv_store_lock(own);
    size_t first = crew->occurrence_count;
    if (fv_store_reserve(own, &crew->occurrences, (first + count) * sizeof(fv_occurrence))) {
        memcpy((fv_occurrence *)crew->occurrences.data + first, own->scene.occurrences.data,
               count * sizeof(fv_occurrence));
        crew->occurrence_count += count;
        job->first_occurrence = first;
        job->occurrence_count = (int)count;
    }
    fv_store_unlock(own);
}

static void do_job(void *context, int job, int worker) {
    shift *s = context;
    fv_store *own = s->crew->stores[worker];
    fv_run run = *s->run;
    run.scene = &own->scene;
    // The fields that a chunk feels are added to the forces, so each worker needs its own.
    fv_surroundings around;
    if (run.surroundings) {
        around = *run.surroundings;
        if (!s->has_forces[worker]) {
            *own->placed = *around.forces;
            s->has_forces[worker] = true;
        }
        around.forces = own->placed;
        run.surroundings = &around;
    }
    s->work(s->context, job, own, &run);
    hand_in_occurrences(s->crew, own, (fv_crew_job *)s->crew->jobs.data + job);
}

// Each worker had all of the room and took its jobs in order, so what it missed would not fit here.
static void take_occurrences(fv_store *store, const fv_crew_job *job) {
    fv_scene *scene = &store->scene;
    int count = job->occurrence_count < scene->room ? job->occurrence_count : scene->room;
    size_t size = ((size_t)scene->occurrence_count + (size_t)count) * sizeof(fv_occurrence);
    scene->missed += (uint64_t)(job->occurrence_count - count);
    if (count > 0 && fv_store_reserve(store, &scene->occurrences, size)) {
        memcpy((fv_occurrence *)scene->occurrences.data + scene->occurrence_count,
               (const fv_occurrence *)store->crew->occurrences.data + job->first_occurrence,
               (size_t)count * sizeof(fv_occurrence));
        scene->occurrence_count += count;
        scene->room -= count;
    }
}

void fv_crew_run(fv_store *store, const fv_run *run, int count, fv_crew_work *work, void *context) {
    fv_crew *crew = store->crew;
    if (run->surroundings && !run->surroundings->is_placed) {
        fv_run steady = *run;
        fv_place_surroundings(run->surroundings, &steady);
    }
    shift s = {.crew = crew, .run = run, .work = work, .context = context};
    fv_crew_brief(store);
    fv_for_each(&crew->tasks, count, do_job, &s);
    fv_crew_settle(store);
    for (int i = 0; crew->occurrence_count > 0 && i < count; i++) {
        take_occurrences(store, (const fv_crew_job *)crew->jobs.data + i);
    }
    crew->occurrence_count = 0;
}

typedef struct chunk_shift {
    fv_crew_job *jobs;
    const fv_steady_forces *steady;
    fv_stepping stepping;
} chunk_shift;

static void step_chunk(void *context, int job, fv_store *store, const fv_run *run) {
    const chunk_shift *s = context;
    s->jobs[job].dead = fv_step_chunk(store, run, s->steady, s->stepping, s->jobs[job].chunk);
}

bool fv_crew_step_chunks(fv_pool *pool, fv_store *store, const fv_run *run, fv_stepping stepping) {
    fv_buffer *jobs = &store->crew->jobs;
    int count = 0;
    for (fv_chunk *chunk = pool->chunks.first; chunk; chunk = chunk->next) {
        if (!fv_buffer_reserve(jobs, &store->allocator, (count + 1) * sizeof(fv_crew_job))) {
            return false;
        }
        ((fv_crew_job *)jobs->data)[count++].chunk = chunk;
    }
    if (count < 2) {
        return false;
    }
    chunk_shift s = {jobs->data, &pool->steady, stepping};
    fv_crew_run(store, run, count, step_chunk, &s);
    for (int i = 0; i < count; i++) {
        pool->chunks.count -= s.jobs[i].dead;
        store->alive -= s.jobs[i].dead;
    }
    return true;
}
