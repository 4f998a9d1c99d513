// The bursts that fire in a step. Times here count from the start of one of the emitter's cycles.
#ifndef FV_PARTICLES_BURSTS_H
#define FV_PARTICLES_BURSTS_H

#include "kernels/kernels.h"

typedef struct fv_bursts {
    fv_ticks next; ///< The time of the firing under way, or `end` if there is none.
    int64_t size;  ///< Its births.
    int64_t left;  ///< Those not yet taken.

    const fv_kernels *kernels;
    const fv_run *run;
    fv_ticks end;
    uint32_t first_cycle; ///< The number of the cycle that times count from.
    int64_t cycle;        ///< Where the next firing to look at is.
    int firing;
    int misses_left; ///< Bounds the time spent on firings with no births.
} fv_bursts;

/// The number of a cycle's firings that come before `time`.
int fv_firings_before(const fv_compiled_emitter *emitter, fv_ticks time);

void fv_bursts_begin(fv_bursts *bursts, const fv_kernels *kernels, const fv_run *run,
                     uint32_t first_cycle, fv_ticks start, fv_ticks end);

/// Takes some of the births at `next`, at most `left`.
void fv_bursts_take(fv_bursts *bursts, int64_t count);

/// Passes over the births before `time`, and returns how many there were. Past 65,536 firings,
/// bursts of random size are counted by their average.
int64_t fv_bursts_skip(fv_bursts *bursts, fv_ticks time);

#endif
