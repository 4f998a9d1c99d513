// An emitter's `max_particles`. Each birth is let in or dropped by how many are alive at its own
// moment, so the outcome does not depend on where the steps fall.
#ifndef FV_PARTICLES_CAP_H
#define FV_PARTICLES_CAP_H

#include "particles/chunks.h"
#include "particles/schedule.h"

/// The deaths to come in this step are a heap in the store's `deaths`, earliest first.
typedef struct fv_cap {
    fv_store *store;
    const fv_run *run;
    int alive; ///< At the time of the latest birth.
    int death_count;
    uint64_t dropped;
} fv_cap;

/// Notes who will have died by `run->now`. It must come before they are removed.
fv_cap fv_cap_begin(fv_store *store, const fv_run *run, const fv_chunks *chunks);

/// Notes one more.
void fv_cap_add_death(fv_cap *cap, fv_ticks time);

/// These work on a heap of `count` times, earliest first. The first needs room for one more.
void fv_push_death(fv_ticks *heap, int count, fv_ticks time);
void fv_pop_death(fv_ticks *heap, int count);

/// Like fv_plan_take, but it drops and counts the births that find the emitter full. The first
/// that it takes will have `births->first_id`.
int fv_cap_take(fv_cap *cap, fv_plan *plan, int limit, fv_births *births);

#endif
