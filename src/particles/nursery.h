// Adds newborns to a pool, a tile at a time, wherever their births came from.
#ifndef FV_PARTICLES_NURSERY_H
#define FV_PARTICLES_NURSERY_H

#include "particles/births.h"
#include "particles/surfaces.h"

/// What the tiles of one call share.
typedef struct fv_nursery {
    fv_pool *pool;
    fv_store *store;
    fv_run *run;
    fv_birthplace place;
    const fv_sampler *sampler; ///< NULL unless the shape has a surface.
    fv_path path;
    fv_vec3 anchor;
    float largest;
    uint32_t source;    ///< Of a ribbon's births that are not given one.
    uint32_t strand;    ///< Of those whose source is FV_SOURCE_GROUP.
    int64_t own_births; ///< What is left of the emitter's own allowance.
} fv_nursery;

/// Finds the shape's surface, if it has one. False if that has no place for a birth.
static inline bool fv_open_surface(fv_nursery *n) {
    const fv_shape_op *shape = &n->run->emitter->shape;
    n->sampler = fv_is_surface(shape->type)
                     ? n->store->surfaces.open(n->store, shape, n->place.receiver)
                     : NULL;
    return !n->sampler || n->sampler->total > 0;
}

/// Gives the pool the streams that the births need. The path must be set.
bool fv_prepare_births(fv_nursery *n);

/// The anchor for births at `position`. `least_reach` is in the effect's units.
fv_vec3 fv_choose_anchor(const fv_nursery *n, fv_vec3 position, double least_reach);

/// How many the world has room for in the next tile.
int fv_room_for_births(const fv_nursery *n);

/// Completes `births` with what the shape needs. False if memory ran out.
bool fv_add_tile(fv_nursery *n, fv_births *births);

#endif
