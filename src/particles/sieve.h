// Tells which of some boxes may touch another, 32 at a time and in their own order. It is quick
// enough to build anew in each step.
#ifndef FV_PARTICLES_SIEVE_H
#define FV_PARTICLES_SIEVE_H

#include "base/memory.h"

#include <favilla/math.h>

enum {
    FV_SIEVE_WORD = 32
};

/// Each axis is cut into slabs. For each slab there is the set of boxes that start in or before it,
/// and the set of those that end in or after it. All zeroes is an empty sieve.
typedef struct fv_sieve {
    fv_buffer sets;
    size_t words; ///< In a set.
    fv_vec3 corner;
    fv_vec3 slabs_per_unit;
} fv_sieve;

/// The sets that a box must be in, one for each side of the box that it is to touch.
typedef struct fv_sifting {
    const uint32_t *sets[6];
} fv_sifting;

/// There must be some boxes, which may be endless. False if there is no memory.
bool fv_sieve_build(fv_sieve *sieve, const fv_allocator *allocator, const fv_bounds *boxes,
                    int count);

fv_sifting fv_sift(const fv_sieve *sieve, fv_bounds box);

/// A bit for each box that may touch, from number `word` * FV_SIEVE_WORD on.
static inline uint32_t fv_sifted(const fv_sifting *sifting, size_t word) {
    uint32_t bits = UINT32_MAX;
    for (int side = 0; side < 6; side++) {
        bits &= sifting->sets[side][word];
    }
    return bits;
}

#endif
