// A seeded scene to play any effects in: ground, a wall that the host casts rays at, a moving
// skinned mesh to be born on, decals from the queue, and a camera. It needs only the core, and
// gives the same results with every compiler.
#ifndef TESTS_THREADS_YARD_H
#define TESTS_THREADS_YARD_H

#include "geometry/meshes.h"

#include <stdatomic.h>

enum {
    MOST_YARD_INSTANCES = 512
};

typedef struct yard_def {
    fv_effect *const *effects; ///< Instances take them in turn.
    int effect_count;
    int instance_count;
    uint64_t seed;
    /// Instances are also replaced, stopped, scaled and moved to other spaces, and some steps are
    /// long. Otherwise they only move about, and play again when they finish.
    bool is_rough;
    bool has_budget; ///< Instances are thinned, and those out of view sleep and catch up.
    fv_world_def world;
} yard_def;

typedef struct yard {
    yard_def def;
    dice dice;
    fv_world *world;
    fv_draw_list *list;
    fv_decal_list *decals;
    fv_node cart; ///< Carries every third instance.
    fv_receiver figure;
    fv_instance instances[MOST_YARD_INSTANCES];
    fv_vec3 places[MOST_YARD_INSTANCES];
    int frame;
    /// Called in each of the host's casts, if it is set.
    void (*on_cast)(struct yard *);

    uint64_t hash; ///< Of every step's events and counts, and of every drawing.
    long events;
} yard;

/// It aborts if anything fails, as do the others.
yard *yard_create(const yard_def *def);
void yard_destroy(yard *y);

void yard_step(yard *y);

/// Draws particles and decals.
void yard_draw(yard *y);

/// Steps, and draws after every fourth step and the last. Returns the hash.
uint64_t yard_play(yard *y, int steps);

fv_camera yard_camera(void);

/// Of the batches and spans, and of their data in `data`.
uint64_t hash_draw_list(const fv_draw_list *list, const void *data);

#endif
