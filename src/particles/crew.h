// A world's workers, each with a store of its own, and how they share the work on one large pool.
#ifndef FV_PARTICLES_CREW_H
#define FV_PARTICLES_CREW_H

#include "particles/pool.h"

enum {
    /// Less work than this, in the nanoseconds of fv_demand's `cost`, does not repay waking a
    /// thread.
    FV_WORTH_SPREADING = 40000
};

/// What a worker did for one chunk or one tile of births.
typedef struct fv_crew_job {
    fv_chunk *chunk;
    int dead;
    int occurrence_count;
    size_t first_occurrence; ///< In the crew's.
} fv_crew_job;

typedef struct fv_crew {
    fv_tasks tasks;
    bool keeps_host_rays; ///< The host has a ray caster that only the calling thread may call.
    fv_store *stores[FV_MAX_WORKERS];

    fv_buffer jobs;
    fv_buffer occurrences;
    size_t occurrence_count;

    // Tiles of births that wait to be made.
    fv_buffer tiles;
    fv_buffer given; ///< One for each, if their births are given anything.
    int tile_count;
} fv_crew;

/// Gives the store a crew, if there are workers. False if there is no memory.
bool fv_crew_hire(fv_store *store, const fv_tasks *tasks);

/// Frees the crew that the store may have.
void fv_crew_dismiss(fv_store *store);

/// Shows the workers' stores what the world's store holds for this step.
void fv_crew_brief(const fv_store *store);

/// Takes back the workers' counts and pages.
void fv_crew_settle(fv_store *store);

static inline bool fv_crew_may_step(const fv_crew *crew, const fv_compiled_emitter *emitter) {
    return !crew->keeps_host_rays || !emitter->collision.def->host;
}

/// Whether that many particles should be stepped by all of a store's workers together.
static inline bool fv_is_for_crew(const fv_store *store, const fv_compiled_emitter *emitter,
                                  int count) {
    return store->crew && (int64_t)count * emitter->demand.cost >= FV_WORTH_SPREADING &&
           fv_crew_may_step(store->crew, emitter);
}

/// Does one job, with the worker's own store and its own copy of the run.
typedef void fv_crew_work(void *context, int job, fv_store *store, const fv_run *run);

/// Has the workers do the first `count` of the crew's jobs. What their particles report reaches the
/// store in the order of the jobs.
void fv_crew_run(fv_store *store, const fv_run *run, int count, fv_crew_work *work, void *context);

/// Does fv_step_chunk to all of the pool's chunks, and counts the dead. False, with nothing done,
/// if there is just one or no memory.
bool fv_crew_step_chunks(fv_pool *pool, fv_store *store, const fv_run *run, fv_stepping stepping);

#endif
