// What an emitter may ask of a step, as far as that is known before it plays.
#ifndef FV_EFFECT_DEMAND_H
#define FV_EFFECT_DEMAND_H

#include "base/ticks.h"

typedef struct fv_demand {
    /// A step has no more births than these two give. The first is infinite where only a look at
    /// the instance can tell, and for an emitter whose particles report what they do.
    double births_at_once;
    double births_per_tick;
    int cost; ///< Roughly, the nanoseconds that it takes to step one particle.
} fv_demand;

/// A ribbon may add a point to end one strand as a step begins, and another as it ends.
enum {
    FV_STRAND_ENDS = 2
};

struct fv_compiled_emitter;

/// The rest of the emitter must be compiled, with its links to parents and children.
fv_demand fv_demand_of(const struct fv_compiled_emitter *emitter);

static inline double fv_most_births(const fv_demand *demand, fv_ticks duration) {
    return demand->births_at_once + demand->births_per_tick * (double)duration;
}

#endif
