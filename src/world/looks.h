// How decals look over their lives. The particles' kernels work it out, so a decal gets the same
// records as a particle does, with no position.
//
// Describe a batch with fv_batch_for(kind, ...), set its count, place it with fv_lay_out_batch,
// and fill it here. Its one span and its parameters (fv_write_parameters) are the caller's.
#ifndef FV_WORLD_LOOKS_H
#define FV_WORLD_LOOKS_H

#include "world/batch.h"

typedef struct fv_looks {
    const fv_kernels *kernels;
    const fv_compiled *compiled;
    const fv_compiled_emitter *kind; ///< One of its `decals`.
    const double *parameters;
    const fv_spline *const *palettes;
    uint32_t seed;
    fv_ticks now;
} fv_looks;

/// What one decal's look depends on.
typedef struct fv_life {
    uint32_t id;
    float lifetime; ///< Seconds; above 0. Infinity keeps it at the start of its life.
    fv_ticks birth;
    float tint[4]; ///< Multiplies its colour and alpha. None is negative.
} fv_life;

/// The kind's FV_START_SIZE, FV_START_ROTATION or FV_START_LIFETIME, for the decal with this id.
float fv_sample_start(const fv_looks *looks, fv_start_value value, uint32_t id);

/// Writes `count` records where the target says, and moves it past them.
void fv_write_looks(const fv_looks *looks, const fv_life *lives, int count, fv_draw_target *target);

#endif
