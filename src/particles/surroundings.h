// What acts on a pool's particles in a step: its emitter's forces and colliders, placed in the
// world, and those of the fields that each chunk can reach.
#ifndef FV_PARTICLES_SURROUNDINGS_H
#define FV_PARTICLES_SURROUNDINGS_H

#include "particles/pool.h"

/// What a run that simulates points into.
typedef struct fv_surroundings {
    fv_pool *pool;
    const fv_pool_context *context;
    fv_ticks duration;
    fv_placed_forces *forces;
    bool is_placed; ///< They and the rest are set. Steady forces that are known need none of it.
    int own_forces; ///< Those of fields follow them.
    int own_colliders;
    fv_pose stand_ins[2]; ///< For a frame with no inverse, and its instance.
} fv_surroundings;

/// Places the emitter's own forces and colliders, and gives them to the run or to the pool.
void fv_place_surroundings(fv_surroundings *around, fv_run *run);

/// Sets a run that moves the pool through the `duration` up to now. It lasts as long as `around`,
/// and until the next such run.
static inline void fv_set_run_to_simulate(fv_run *run, fv_pool *pool, fv_store *store,
                                          const fv_pool_context *context, fv_ticks duration,
                                          fv_surroundings *around) {
    const fv_placement *placement = &context->placement;
    around->pool = pool;
    around->context = context;
    around->duration = duration;
    around->forces = store->placed;
    around->is_placed = false;
    fv_set_run(run, pool, context);
    run->scene = &store->scene;
    run->ration = pool->ration;
    if (fv_has_fields(&store->fields) && run->emitter->feels_fields &&
        placement->frame->has_inverse) {
        run->surroundings = around;
    }
    if (run->emitter->motion.has_varying_forces ||
        pool->steady_revision != placement->frame->revision + placement->instance->revision) {
        fv_place_surroundings(around, run);
    }
}

/// Adds the fields that the chunk can reach to the forces of a run that has `surroundings`. The
/// result lasts until the next call, and is NULL if there are none.
const fv_placed_forces *fv_feel_fields(const fv_store *store, const fv_run *run,
                                       fv_stepping stepping, fv_chunk *chunk);

/// Takes them away again.
void fv_forget_fields(fv_surroundings *around);

#endif
