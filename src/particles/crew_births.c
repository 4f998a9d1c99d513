// Births on workers. The calling thread decides who is born when, as it does alone, and queues the
// tiles. Workers make them, and they are added to the pool in order.
//
// A tile in the queue counts as alive, though some of it may die within the step. The queue is
// emptied before that could change what the next tile is.
#include "particles/nursery.h"

enum {
    TILES_PER_WORKER = 64,
    MOST_TILES = 512,
    COST_OF_A_BIRTH = 8, // Besides that of its first step.
};

typedef struct queued_tile {
    fv_births births;
    fv_path path;
    fv_chunk chunk;
} queued_tile;

static queued_tile *tile_at(const fv_crew *crew, int index) {
    return (queued_tile *)crew->tiles.data + index;
}

static void make_tile(void *context, int job, fv_store *store, const fv_run *run) {
    const fv_nursery *n = context;
    const fv_crew *crew = n->store->crew;
    queued_tile *tile = tile_at(crew, job);
    if (tile->births.given) {
        tile->births.given = (const fv_given *)crew->given.data + job;
    }
    fv_make_tile(n, store, run, &tile->births, &tile->path, &tile->chunk);
}

bool fv_add_queued_tiles(fv_nursery *n) {
    fv_store *store = n->store;
    fv_crew *crew = store->crew;
    int count = crew->tile_count;
    int cost = count * FV_TILE_SIZE * (COST_OF_A_BIRTH + n->run->emitter->demand.cost);
    crew->tile_count = 0;
    store->alive -= count * FV_TILE_SIZE;
    n->pool->chunks.count -= count * FV_TILE_SIZE;
    if (cost >= FV_WORTH_SPREADING) {
        fv_crew_run(store, n->run, count, make_tile, n);
    }
    bool has_memory = true;
    for (int i = 0; i < count; i++) {
        fv_chunk *chunk = &tile_at(crew, i)->chunk;
        if (cost < FV_WORTH_SPREADING) {
            make_tile(n, i, store, n->run);
        }
        has_memory = has_memory && fv_chunks_add(&n->pool->chunks, store, chunk);
        fv_store_give(store, chunk->block.data, chunk->size_class);
    }
    return has_memory;
}

// False if there is no memory.
static bool enqueue(fv_nursery *n, const fv_births *births) {
    fv_store *store = n->store;
    fv_crew *crew = store->crew;
    size_t count = (size_t)crew->tile_count + 1;
    fv_chunk chunk = fv_empty_tile(n);
    chunk.size_class = fv_page_class(sizeof(float) * (size_t)chunk.block.stride *
                                     (size_t)n->run->layout->stream_count);
    bool has_room =
        fv_store_reserve(store, &crew->tiles, count * sizeof(queued_tile)) &&
        fv_store_reserve(store, &crew->jobs, count * sizeof(fv_crew_job)) &&
        (!births->given || fv_store_reserve(store, &crew->given, count * sizeof(fv_given)));
    chunk.block.data = has_room ? fv_store_take(store, chunk.size_class) : NULL;
    if (!chunk.block.data) {
        return false;
    }
    if (births->given) {
        ((fv_given *)crew->given.data)[crew->tile_count] = *births->given;
    }
    queued_tile *tile = tile_at(crew, crew->tile_count++);
    tile->births = *births;
    tile->path = n->path;
    tile->chunk = chunk;
    store->alive += FV_TILE_SIZE;
    n->pool->chunks.count += FV_TILE_SIZE;
    return true;
}

// Whether the next tile is the same however many in the queue survive.
static bool can_go_on(const fv_nursery *n, const fv_births *births) {
    const fv_chunks *chunks = &n->pool->chunks;
    bool keeps_anchor =
        !births->given || (chunks->last && fv_same_vector(chunks->last->block.anchor, n->anchor));
    return keeps_anchor && fv_room_for_births(n) == FV_TILE_SIZE &&
           n->run->emitter->max_particles - chunks->count >= FV_TILE_SIZE;
}

bool fv_queue_tile(fv_nursery *n, const fv_births *births) {
    const fv_crew *crew = n->store->crew;
    if (!enqueue(n, births)) {
        return false;
    }
    bool is_full = crew->tile_count == MOST_TILES ||
                   crew->tile_count == TILES_PER_WORKER * crew->tasks.worker_count;
    return (!is_full && can_go_on(n, births)) || fv_add_queued_tiles(n);
}
