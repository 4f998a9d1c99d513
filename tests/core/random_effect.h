// Seeded random effects and poses, for property tests. It needs only the core, and gives the same
// results with every compiler.
#ifndef TESTS_CORE_RANDOM_EFFECT_H
#define TESTS_CORE_RANDOM_EFFECT_H

#include <favilla/favilla.h>

typedef struct dice {
    uint64_t state;
} dice;

double roll(dice *d, double min, double max);
int roll_below(dice *d, int limit);
fv_vec3 roll_vector(dice *d, double min, double max);

/// Any turn, with a scale from 0.5 to 2 on each axis, mirrored now and then.
fv_transform roll_pose(dice *d);

typedef enum effect_kind {
    ANY_EFFECT,
    /// Nothing that magnifies rounding, and nothing that ties the picture to the space.
    SMOOTH_EFFECT,
    RIBBON_EFFECT, ///< Any whose emitters are ribbons, which the other kinds never are.
} effect_kind;

/// Two emitters, a palette "main" and a parameter "p". The caller releases it.
fv_effect *roll_effect(dice *d, effect_kind kind, const fv_allocator *allocator, fv_error *error);

uint64_t hash_bytes(uint64_t hash, const void *bytes, size_t size);

/// Adds the world's particles, decals, bounds, events and draw data.
uint64_t hash_world(uint64_t hash, const fv_world *world, fv_draw_list *list);

/// Plays, moves, edits and draws a random effect, and hashes all that can be seen of it.
uint64_t hash_random_run(uint64_t seed, fv_simd simd);

#endif
