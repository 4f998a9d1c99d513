#include "particles/nursery.h"

#include "particles/remote.h"
#include "particles/strands.h"
#include "particles/surroundings.h"
#include "particles/sweep.h"

static void move_and_cull(const fv_store *store, const fv_run *run, const fv_steady_forces *steady,
                          fv_stepping stepping, fv_chunk *chunk) {
    bool runs_to_death = run->emitter->motion.runs_to_death;
    if (runs_to_death) {
        store->kernels->advance(run, steady, stepping, &chunk->block);
    }
    if (runs_to_death || run->now >= chunk->safe_until) {
        float seconds = store->kernels->cull(run, &chunk->block);
        chunk->safe_until = run->now + fv_ticks_from_seconds(seconds);
    }
    if (!runs_to_death && chunk->block.count > 0) {
        store->kernels->advance(run, steady, stepping, &chunk->block);
    }
}

int fv_step_chunk(const fv_store *store, const fv_run *run, const fv_steady_forces *steady,
                  fv_stepping stepping, fv_chunk *chunk) {
    int before = chunk->block.count;
    const fv_placed_forces *felt =
        run->surroundings ? fv_feel_fields(store, run, stepping, chunk) : NULL;
    if (felt) {
        fv_run in_fields = *run;
        in_fields.forces = felt;
        stepping = fv_stepping_for(&in_fields, stepping.ticks, stepping.is_newborn);
        move_and_cull(store, &in_fields, steady, stepping, chunk);
        fv_forget_fields(run->surroundings);
    } else {
        move_and_cull(store, run, steady, stepping, chunk);
    }
    return before - chunk->block.count;
}

// A float resolves 1 part in 2^24 of its distance from the anchor. Births keep an anchor while
// that is negligible beside their size, or no worse than their own flight makes it.
fv_vec3 fv_choose_anchor(const fv_nursery *n, fv_vec3 position, double least_reach) {
    if (!n->pool->chunks.last) {
        return position;
    }
    const fv_compiled_emitter *emitter = n->run->emitter;
    double flight = fv_number_largest(&emitter->speed, n->run->parameters) *
                    fv_number_largest(&emitter->start[FV_START_LIFETIME], n->run->parameters);
    double reach = fv_max(32 * n->largest, fv_max(8 * flight, least_reach) * n->path.scale_to);
    fv_vec3 anchor = n->pool->chunks.last->block.anchor;
    fv_vec3 offset = fv_subtract(position, anchor);
    return fv_dot(offset, offset) > reach * reach ? position : anchor;
}

// Turning an instance changes its measured scale by a rounding error, which is not worth a stream.
static bool is_near(float a, float b) {
    return fabsf(a - b) <= 1e-6f * b;
}

bool fv_prepare_births(fv_nursery *n) {
    fv_pool *pool = n->pool;
    const fv_path *path = &n->path;
    const fv_compiled_emitter *emitter = n->run->emitter;
    if (pool->chunks.count == 0) {
        pool->chunks.layout = fv_layout_for(emitter->stored);
        pool->start_scale = n->run->start_scale = path->scale_to;
    }
    n->own_births = FV_OWN_BIRTHS;
    n->largest = (float)(fv_number_largest(&emitter->start[FV_START_SIZE], n->run->parameters) *
                         fv_max(path->scale_from, path->scale_to));
    if (emitter->has_axes) {
        n->largest *= (float)fv_largest_axis(&emitter->start[FV_START_AXES], n->run->parameters);
    }
    n->anchor = fv_choose_anchor(n, path->to.position, 1);
    return (is_near(path->scale_from, pool->start_scale) &&
            is_near(path->scale_to, pool->start_scale)) ||
           fv_chunks_store_more(&pool->chunks, n->store, n->run, fv_start_values(FV_START_SCALE, 1),
                                false);
}

int fv_room_for_births(const fv_nursery *n) {
    if (n->pool->chunks.remote) {
        return n->pool->chunks.remote->hooks->room_for_births(n);
    }
    const fv_store *store = n->store;
    int64_t allowed = n->own_births > 0 ? n->own_births : store->births_left;
    int room = store->limit - store->alive < allowed ? store->limit - store->alive : (int)allowed;
    return room < FV_TILE_SIZE ? room : FV_TILE_SIZE;
}

static void place_births(const fv_nursery *n, fv_births *births, fv_sites *sites) {
    const fv_compiled_emitter *emitter = n->run->emitter;
    if (emitter->shape.sweep != FV_SWEEP_RANDOM) {
        int steps = n->sampler ? (int)fv_min(n->sampler->total, INT32_MAX) : emitter->shape.steps;
        fv_sweep_births(emitter, n->pool->schedule.began, steps, births);
    }
    if (n->sampler) {
        fv_find_sites(n->sampler, &n->place, n->run, births, sites);
    }
    births->sites = n->sampler ? sites : NULL;
}

void fv_make_tile(const fv_nursery *n, const fv_store *store, const fv_run *run, fv_births *births,
                  const fv_path *path, fv_chunk *tile) {
    fv_sites sites;
    place_births(n, births, &sites);
    store->kernels->spawn(run, births, path, &tile->block);
    births->sites = NULL;
    if (fv_is_ribbon(run->emitter)) {
        fv_mark_strands(n, births, &tile->block);
    }
    fv_stepping stepping = fv_stepping_for(run, run->now - births->times[0], true);
    fv_step_chunk(store, run, &n->pool->steady, stepping, tile);
}

// The first few tiles show that there are many. A ribbon's births depend on those before them.
static bool is_for_queue(const fv_nursery *n, const fv_births *births) {
    const fv_compiled_emitter *emitter = n->run->emitter;
    return births->count == FV_TILE_SIZE && n->own_births < FV_OWN_BIRTHS - 4 * FV_TILE_SIZE &&
           !fv_is_ribbon(emitter) && fv_crew_may_step(n->store->crew, emitter);
}

bool fv_add_tile(fv_nursery *n, fv_births *births) {
    fv_store *store = n->store;
    n->pool->next_id += (uint32_t)births->count;
    store->born += (uint64_t)births->count;
    if (n->pool->chunks.remote) {
        fv_sites sites;
        place_births(n, births, &sites);
        n->pool->chunks.remote->hooks->add_tile(n, births);
        births->sites = NULL;
        return true;
    }
    *(n->own_births > 0 ? &n->own_births : &store->births_left) -= births->count;
    if (store->crew && is_for_queue(n, births)) {
        return fv_queue_tile(n, births);
    }
    if (!fv_end_births(n)) {
        return false;
    }
    fv_chunk tile = fv_empty_tile(n);
    fv_make_tile(n, store, n->run, births, &n->path, &tile);
    return fv_chunks_add(&n->pool->chunks, store, &tile);
}
