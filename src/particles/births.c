#include "particles/births.h"

#include "base/matrix.h"

enum {
    OWN_BIRTHS = 1 << 16,    // What each emitter may have in a step, whatever the others do.
    MOST_REPLAYED = 1 << 20, // Roughly, the births of a long step that a cap looks at one by one.
};

void fv_cull_chunk(const fv_store *store, const fv_run *run, fv_chunk *chunk) {
    float seconds = store->kernels->cull(run, &chunk->block);
    chunk->safe_until = run->now + fv_ticks_from_seconds(seconds);
}

// What the tiles of one call share.
typedef struct nursery {
    fv_pool *pool;
    fv_store *store;
    fv_run *run;
    fv_path path;
    fv_stepping stepping;
    fv_vec3 anchor;
    float largest;
    int64_t own_births; // What is left of OWN_BIRTHS.
} nursery;

// A float resolves 1 part in 2^24 of its distance from the anchor. Births keep an anchor while
// that is negligible beside their size, or no worse than their own flight makes it.
static fv_vec3 choose_anchor(const nursery *n) {
    fv_vec3 position = n->path.to.position;
    if (!n->pool->chunks.last) {
        return position;
    }
    const fv_compiled_emitter *emitter = n->run->emitter;
    double flight = fv_number_largest(&emitter->speed, n->run->parameters) *
                    fv_number_largest(&emitter->start[FV_START_LIFETIME], n->run->parameters);
    double reach = fv_max(32 * n->largest, fv_max(8 * flight, 1) * n->path.scale_to);
    fv_vec3 anchor = n->pool->chunks.last->block.anchor;
    fv_vec3 offset = fv_subtract(position, anchor);
    return fv_dot(offset, offset) > reach * reach ? position : anchor;
}

// Turning an instance changes its measured scale by a rounding error, which is not worth a stream.
static bool is_near(float a, float b) {
    return fabsf(a - b) <= 1e-6f * b;
}

// Gives the pool the streams that the births need. The path must be set.
static bool prepare(nursery *n) {
    fv_pool *pool = n->pool;
    const fv_path *path = &n->path;
    const fv_compiled_emitter *emitter = n->run->emitter;
    if (pool->chunks.count == 0) {
        pool->chunks.layout = fv_layout_for(emitter->stored);
        pool->start_scale = n->run->start_scale = path->scale_to;
    }
    n->own_births = OWN_BIRTHS;
    n->largest = (float)(fv_number_largest(&emitter->start[FV_START_SIZE], n->run->parameters) *
                         fv_max(path->scale_from, path->scale_to));
    if (emitter->has_axes) {
        n->largest *= (float)fv_largest_axis(&emitter->start[FV_START_AXES], n->run->parameters);
    }
    n->anchor = choose_anchor(n);
    return (is_near(path->scale_from, pool->start_scale) &&
            is_near(path->scale_to, pool->start_scale)) ||
           fv_chunks_store_more(&pool->chunks, n->store, n->run,
                                fv_start_values(FV_START_SCALE, 1));
}

// How many the world has room for in the next tile.
static int room_for_births(const nursery *n) {
    const fv_store *store = n->store;
    int64_t allowed = n->own_births > 0 ? n->own_births : store->births_left;
    int room = store->limit - store->alive < allowed ? store->limit - store->alive : (int)allowed;
    return room < FV_TILE_SIZE ? room : FV_TILE_SIZE;
}

// False if memory ran out.
static bool add_tile(nursery *n, const fv_births *births) {
    fv_store *store = n->store;
    fv_chunk tile = {.block = fv_store_scratch(store, n->anchor), .largest = n->largest};
    n->pool->next_id += (uint32_t)births->count;
    store->born += (uint64_t)births->count;
    *(n->own_births > 0 ? &n->own_births : &store->births_left) -= births->count;

    store->kernels->spawn(n->run, births, &n->path, &tile.block);
    fv_cull_chunk(store, n->run, &tile);
    if (tile.block.count == 0) {
        return true;
    }
    store->kernels->advance(n->run, &n->pool->steady, n->stepping, &tile.block);
    return fv_chunks_add(&n->pool->chunks, store, &tile);
}

// Those born more than a lifetime ago are already dead, and need only be counted. Under a cap
// they decide which of the later ones find room, so as many as is reasonable are left in the plan.
static void skip_the_dead(nursery *n, fv_plan *plan, const fv_cap *cap, double lifetime) {
    double places = n->run->emitter->max_particles;
    double kept = lifetime * (cap ? fv_max(MOST_REPLAYED / (places + 1), 1) : 1);
    double skipped = fv_seconds_from_ticks(n->run->now - n->path.start) - kept;
    if (skipped <= 0) {
        return;
    }
    uint64_t due = fv_plan_skip(plan, n->run->now - fv_ticks_from_seconds(kept));
    double most = lifetime > 0 ? places * ceil(skipped / lifetime) : places * (double)due;
    uint64_t born = cap && most < (double)due ? (uint64_t)most : due;
    n->store->born += born;
    n->store->dropped += due - born;
    n->pool->next_id += (uint32_t)born;
}

static int take_births(const nursery *n, fv_plan *plan, fv_cap *cap, fv_births *births) {
    births->first_id = n->pool->next_id;
    births->count = cap ? fv_cap_take(cap, plan, room_for_births(n), births)
                        : fv_plan_take(plan, room_for_births(n), births->times, births->phases);
    return births->count;
}

static void give_planned_births(nursery *n, fv_plan *plan, fv_cap *cap) {
    const fv_run *run = n->run;
    double lifetime =
        fv_number_largest(&run->emitter->start[FV_START_LIFETIME], run->parameters) * 1.00001;
    fv_ticks oldest = fv_earlier(run->now - n->path.start, fv_ticks_from_seconds(lifetime));
    n->stepping = fv_stepping_for(run->emitter, oldest, true);
    skip_the_dead(n, plan, cap, lifetime);

    fv_births births;
    bool has_memory = prepare(n);
    while (has_memory && take_births(n, plan, cap, &births) > 0) {
        has_memory = add_tile(n, &births);
    }
    n->store->dropped += fv_plan_skip(plan, run->now);
}

static void remember_velocity(fv_pool *pool, fv_vec3 velocity) {
    pool->velocity[0] = (float)velocity.x;
    pool->velocity[1] = (float)velocity.y;
    pool->velocity[2] = (float)velocity.z;
}

void fv_births_scheduled(fv_pool *pool, fv_store *store, const fv_pool_context *context,
                         fv_run *run, fv_cap *cap, fv_ticks start, fv_emission emission) {
    const fv_placement *placement = &context->placement;
    const fv_compiled_emitter *emitter = context->emitter;
    nursery n;
    n.pool = pool;
    n.store = store;
    n.run = run;

    // Most steps of a small emitter have no births, so the path waits until it is needed.
    bool has_path =
        emitter->reads_travel && fv_has_moved(placement) && placement->frame->has_inverse;
    double distance = 0;
    if (has_path) {
        fv_find_path(placement, emitter, start, run->now, &n.path);
        distance = fv_path_length(placement, emitter, &n.path);
    }
    if (emitter->reads_travel) {
        remember_velocity(pool, has_path ? n.path.velocity : (fv_vec3){0, 0, 0});
    }

    fv_plan plan;
    if (emission == FV_EMISSION_OFF ||
        !fv_plan_births(&plan, &pool->schedule, store->kernels, run, start, distance) ||
        emission == FV_EMISSION_SKIPPED) {
        return;
    }
    if (!has_path) {
        fv_find_path(placement, emitter, start, run->now, &n.path);
    }
    give_planned_births(&n, &plan, cap);
}

void fv_births_manual(fv_pool *pool, fv_store *store, const fv_pool_context *context, fv_run *run,
                      int count, float phase) {
    fv_placement still = fv_standing_still(context->placement.frame, context->placement.instance);
    nursery n = {.pool = pool, .store = store, .run = run};
    n.stepping = fv_stepping_for(run->emitter, 0, true);
    fv_find_path(&still, run->emitter, run->now, run->now, &n.path);
    n.path.velocity = (fv_vec3){pool->velocity[0], pool->velocity[1], pool->velocity[2]};

    fv_births births;
    for (int i = 0; i < count && i < FV_TILE_SIZE; i++) {
        births.times[i] = run->now;
        births.phases[i] = phase;
    }
    int places = run->emitter->max_particles - pool->chunks.count;
    int left = count < places ? count : places;
    bool has_memory = prepare(&n);
    for (int room = 0; has_memory && left > 0 && (room = room_for_births(&n)) > 0;) {
        births.first_id = pool->next_id;
        births.count = left < room ? left : room;
        left -= births.count;
        count -= births.count;
        has_memory = add_tile(&n, &births);
    }
    store->dropped += (uint64_t)count;
}
