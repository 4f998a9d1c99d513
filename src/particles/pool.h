// One emitter of one instance: its particles, its schedule, and all that is done to them.
#ifndef FV_PARTICLES_POOL_H
#define FV_PARTICLES_POOL_H

#include "particles/chunks.h"
#include "particles/placement.h"
#include "particles/ration.h"
#include "particles/requests.h"
#include "particles/schedule.h"

/// All zeroes is an empty pool.
typedef struct fv_pool {
    fv_chunks chunks;
    float start_scale; ///< FV_START_SCALE, while it is the same for all.
    uint32_t next_id;
    fv_steady_forces steady;
    uint64_t steady_revision; ///< Of the poses that `steady` is for; 0 to work it out again.
    fv_schedule schedule;
    fv_ration *ration; ///< A page, or NULL.
    float velocity[3]; ///< The instance's in the last step, for manual emits to inherit.
    /// Of its turbulence, in the frame: where the instance was when it was last empty.
    fv_vec3 origin;
    struct fv_strands *strands; ///< A page that a ribbon has, or NULL.
} fv_pool;

/// What a pool takes from its instance.
typedef struct fv_pool_context {
    const fv_compiled_emitter *emitter;
    const double *parameters;
    const fv_spline *const *palettes;
    uint32_t seed;
    fv_ticks now;
    fv_placement placement;
    fv_receiver surface;
    bool is_prewarm;
} fv_pool_context;

typedef enum fv_emission {
    FV_EMISSION_OFF,
    FV_EMISSION_SKIPPED, ///< The schedule runs on, but nothing is born.
    FV_EMISSION_ON,
} fv_emission;

/// The kernels' view of the pool, for all but simulating it. It is filled in place because a copy
/// of a struct that has just been written must wait for those writes, and small emitters feel that.
static inline void fv_set_run(fv_run *run, const fv_pool *pool, const fv_pool_context *context) {
    run->emitter = context->emitter;
    run->layout = &pool->chunks.layout;
    run->parameters = context->parameters;
    run->palettes = context->palettes;
    run->frame = context->placement.frame;
    run->forces = NULL;
    run->scene = NULL;
    run->surroundings = NULL;
    run->ration = NULL;
    run->now = context->now;
    run->seed = context->seed;
    run->start_scale = pool->start_scale;
}

static inline fv_run fv_pool_run(const fv_pool *pool, const fv_pool_context *context) {
    fv_run run;
    fv_set_run(&run, pool, context);
    return run;
}

// pool.c

/// What the next start adds to the emitter's `delay`, at random.
fv_ticks fv_pool_next_delay(const fv_pool *pool, const fv_pool_context *context);

/// Starts the schedule, and if the pool is empty simulates the prewarm up to now.
void fv_pool_start(fv_pool *pool, fv_store *store, const fv_pool_context *context,
                   fv_emission emission);

/// Simulates from `start` up to now.
void fv_pool_step(fv_pool *pool, fv_store *store, const fv_pool_context *context, fv_ticks start,
                  fv_emission emission);

/// Gives birth now, at that place in the cycle. The frame must have an inverse.
void fv_pool_emit(fv_pool *pool, fv_store *store, const fv_pool_context *context, int count,
                  float phase);

/// Gives birth as asked, within the `duration` up to now or in a prewarm before it.
void fv_pool_answer(fv_pool *pool, fv_store *store, const fv_pool_context *context,
                    fv_ticks duration, const fv_birth_requests *requests);

// ration.c

/// Gives the pool one if it has none. NULL if there is no memory.
fv_ration *fv_pool_ration(fv_pool *pool, fv_store *store);

void fv_pool_count_dropped(fv_pool *pool, fv_store *store, fv_loss cause, uint64_t births);

/// Counts births, if there are any, that found the emitter full or else the world.
static inline void fv_pool_drop(fv_pool *pool, fv_store *store, const fv_compiled_emitter *emitter,
                                uint64_t births) {
    if (births > 0) {
        bool is_full = pool->chunks.count >= emitter->max_particles;
        fv_pool_count_dropped(pool, store, is_full ? FV_LOSS_EMITTER_LIMIT : FV_LOSS_WORLD_LIMIT,
                              births);
    }
}

// pool_changes.c

/// Moves the particles from `old_frame` to the context's, with nothing changing on screen. The
/// new frame must have an inverse unless the pool is empty.
void fv_pool_rebase(fv_pool *pool, const fv_store *store, const fv_pool_context *context,
                    const fv_pose *old_frame);

/// Stores whatever start values would change if the pool ran `next` instead. False if there is
/// no memory; the pool is then still good for the context's emitter.
bool fv_pool_prepare_edit(fv_pool *pool, fv_store *store, const fv_pool_context *context,
                          const fv_compiled_emitter *next);

/// Works out again what the pool keeps from its emitter and parameters, after either changed.
void fv_pool_refresh(fv_pool *pool, const fv_store *store, const fv_pool_context *context);

/// Frees the particles, with nothing reported, if all will have died before the context's time.
void fv_pool_clear_if_dead(fv_pool *pool, fv_store *store, const fv_pool_context *context);

// pool_bounds.c

/// A box in the root's frame around the particles' centres. There must be some.
fv_bounds fv_pool_centers(const fv_pool *pool, const fv_pose *frame);

/// How far from its centre any corner of any sprite can be.
double fv_pool_reach(const fv_pool *pool, const fv_pool_context *context);

/// A box in the root's frame around all that is drawn, unless it is a ribbon.
fv_bounds fv_pool_bounds(const fv_pool *pool, const fv_pool_context *context);

#endif
