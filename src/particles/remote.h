// A pool whose particles are on the GPU. It keeps its schedule, and plans its births as any other
// does. Its chunks are empty, and their `count` is the most particles that there can be.
//
// src/compute is reached only through these hooks, so a program that never uses it does not link
// it.
#ifndef FV_PARTICLES_REMOTE_H
#define FV_PARTICLES_REMOTE_H

#include "particles/pool.h"

struct fv_nursery;

/// Each stands in for the function whose name it shares.
typedef struct fv_remote_hooks {
    void (*step)(fv_pool *pool, fv_store *store, const fv_pool_context *context, fv_ticks start,
                 fv_emission emission);
    void (*emit)(fv_pool *pool, fv_store *store, const fv_pool_context *context, int count,
                 float phase);
    void (*answer)(fv_pool *pool, fv_store *store, const fv_pool_context *context,
                   fv_ticks duration, const fv_birth_requests *requests);
    void (*rebase)(fv_pool *pool, const fv_run *run, const fv_matrix *change, float scale,
                   fv_quat turn);
    void (*store_more)(fv_chunks *chunks, const fv_run *run, bool fixes_color);
    void (*clear)(fv_chunks *chunks);

    int (*room_for_births)(const struct fv_nursery *n);
    void (*add_tile)(const struct fv_nursery *n, const fv_births *births);
    /// Takes the next births of a plan all at once, if they are many and evenly spaced.
    bool (*add_run)(const struct fv_nursery *n, fv_plan *plan);

    /// Makes it an ordinary pool, with no particles.
    void (*release)(fv_chunks *chunks);
} fv_remote_hooks;

/// Lengths are in the frame's units.
typedef struct fv_remote {
    const fv_remote_hooks *hooks;
    fv_bounds origins; ///< Around where its particles were born, in the frame's coordinates.
    double flight;     ///< How far from there they go.
    double largest;    ///< As in fv_chunk.
    double fastest;
    bool is_sure; ///< Or else `flight` and `fastest` are only estimates.
} fv_remote;

#endif
