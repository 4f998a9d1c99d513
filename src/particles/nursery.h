// Adds newborns to a pool, a tile at a time, wherever their births came from.
#ifndef FV_PARTICLES_NURSERY_H
#define FV_PARTICLES_NURSERY_H

#include "particles/births.h"
#include "particles/crew.h"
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

/// Completes `births` with what the shape needs. False if memory ran out. With workers the tile may
/// only be queued, so fv_end_births must follow the last.
bool fv_add_tile(fv_nursery *n, fv_births *births);

/// A chunk for fv_make_tile to fill, in the store's scratch memory.
static inline fv_chunk fv_empty_tile(const fv_nursery *n) {
    return (fv_chunk){.block = fv_store_scratch(n->store, n->anchor),
                      .safe_until = INT64_MIN,
                      .largest = n->largest};
}

/// Spawns the births and moves them up to now. A worker gives its own store and run.
void fv_make_tile(const fv_nursery *n, const fv_store *store, const fv_run *run, fv_births *births,
                  const fv_path *path, fv_chunk *tile);

// crew_births.c. Both return false if memory ran out.

/// The tile must be full, and not a ribbon's.
bool fv_queue_tile(fv_nursery *n, const fv_births *births);

bool fv_add_queued_tiles(fv_nursery *n);

static inline bool fv_end_births(fv_nursery *n) {
    const fv_crew *crew = n->store->crew;
    return !crew || crew->tile_count == 0 || fv_add_queued_tiles(n);
}

#endif
