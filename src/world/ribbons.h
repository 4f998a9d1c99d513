// What a ribbon needs from the other emitters of its instance.
#ifndef FV_WORLD_RIBBONS_H
#define FV_WORLD_RIBBONS_H

#include "world/world.h"

/// The source of the strands that one of the parent's sub emitters is adding to now.
uint32_t fv_source_of_child(const fv_world *world, const fv_instance_record *instance, int parent,
                            const fv_child_op *op);

/// One of the sub emitters whose particles a ribbon trails behind.
typedef struct fv_trail {
    int parent;
    int slot;
} fv_trail;

#define FV_BEFORE_TRAILS ((fv_trail){0, -1})

/// Moves on to the next whose parent has particles. False if there are no more.
bool fv_next_trail(const fv_instance_record *instance, int ribbon, fv_trail *trail);

/// The ribbon must have particles.
fv_bounds fv_ribbon_bounds(const fv_world *world, const fv_instance_record *instance, int emitter);

/// A box in the root's frame around all that the emitter draws.
static inline fv_bounds fv_emitter_bounds(const fv_world *world, const fv_instance_record *instance,
                                          int emitter) {
    const fv_pool *pool = &instance->parts.emitters[emitter].pool;
    fv_pool_context context = fv_context_of(world, instance, emitter);
    return fv_is_ribbon(context.emitter) && pool->chunks.count > 0
               ? fv_ribbon_bounds(world, instance, emitter)
               : fv_pool_bounds(pool, &context);
}

#endif
