// Adding particles to a pool.
#ifndef FV_PARTICLES_BIRTHS_H
#define FV_PARTICLES_BIRTHS_H

#include "base/real.h"
#include "particles/cap.h"
#include "particles/pool.h"

/// Gives birth to those that the schedule has from `start` up to now. `cap` is NULL for an
/// emitter with none.
void fv_births_scheduled(fv_pool *pool, fv_store *store, const fv_pool_context *context,
                         fv_run *run, fv_cap *cap, fv_ticks start, fv_emission emission);

/// Gives birth to `count` now.
void fv_births_manual(fv_pool *pool, fv_store *store, const fv_pool_context *context, fv_run *run,
                      int count, float phase);

void fv_births_requested(fv_pool *pool, fv_store *store, const fv_pool_context *context,
                         fv_run *run, const fv_birth_requests *requests);

/// How to move particles for that long.
static inline fv_stepping fv_stepping_for(const fv_run *run, fv_ticks duration, bool is_newborn) {
    double seconds = (double)duration * (1 / FV_TICKS_PER_SECOND);
    if (!run->forces || !run->forces->traits.needs_substeps) {
        return (fv_stepping){(float)seconds, 1, is_newborn, duration};
    }
    double substeps = fv_min(seconds / FV_LONGEST_SUBSTEP + 1, FV_MOST_SUBSTEPS(seconds));
    return (fv_stepping){(float)seconds, (int16_t)substeps, is_newborn, duration};
}

/// Moves a chunk's particles up to now, and removes the dead. Returns how many there were.
int fv_step_chunk(const fv_store *store, const fv_run *run, const fv_steady_forces *steady,
                  fv_stepping stepping, fv_chunk *chunk);

#endif
