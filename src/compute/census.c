// How many particles a pool has at most, and where they are, from its births alone.
#include "compute/gpu.h"

enum {
    // A pool's header, and the most that rounding up its streams can add.
    WORDS_PER_POOL = FV_POOL_SIZE + 32 * (FV_GPU_STREAMS + 32 + 2),
};

static const fv_range no_range = {.expiry = INT64_MIN};

static bool is_empty(const fv_range *range) {
    return range->expiry == INT64_MIN;
}

static fv_flight wider(fv_flight a, fv_flight b) {
    return (fv_flight){fv_max(a.speed, b.speed), fv_max(a.distance, b.distance)};
}

static fv_flight scaled(fv_flight flight, double scale) {
    return (fv_flight){flight.speed * scale, flight.distance * scale};
}

static fv_range join_ranges(fv_range a, fv_range b) {
    if (is_empty(&a) || is_empty(&b)) {
        return is_empty(&a) ? b : a;
    }
    return (fv_range){fv_bounds_union(a.origins, b.origins), wider(a.own, b.own),
                      wider(a.pushed, b.pushed), fv_max(a.largest, b.largest),
                      fv_later(a.expiry, b.expiry)};
}

static double count_cohorts(const fv_gpu_pool *pool) {
    double count = 0;
    for (int i = 0; i < pool->cohort_count; i++) {
        count += pool->cohorts[i].count;
    }
    return count;
}

// Births that parents on the GPU ask for need room beside the living.
static double words_each(const fv_chunks *chunks) {
    const fv_gpu_pool *pool = fv_gpu_pool_of(chunks);
    return fv_words_each(chunks->layout.stored | pool->recipe->emitter->stored) *
           (pool->has_gpu_parent ? 2 : 1);
}

static double affordable(const fv_chunks *chunks) {
    const fv_gpu_pool *pool = fv_gpu_pool_of(chunks);
    const fv_gpu *gpu = pool->gpu;
    double others = (double)(gpu->claimed - pool->claim) + (gpu->slots.last + 2.0) * FV_POOL_SIZE;
    return floor(fv_max((double)gpu->most_words - others - WORDS_PER_POOL, 0) / words_each(chunks));
}

double fv_room_in_state(const fv_pool *pool) {
    return fv_max(affordable(&pool->chunks) - fv_gpu_pool_of(&pool->chunks)->most_alive, 0);
}

// Brings all that follows from the cohorts and the ranges up to date.
static void sum_up(fv_chunks *chunks) {
    fv_gpu_pool *pool = fv_gpu_pool_of(chunks);
    const fv_compiled_emitter *emitter = pool->recipe->emitter;
    double count = count_cohorts(pool);
    if (pool->has_gpu_parent) {
        count = fv_min(count, fv_max(emitter->max_particles, pool->most_alive));
    }
    double allowed = fv_max(affordable(chunks), pool->most_alive);
    if (count > allowed) {
        fv_fail_size(pool->gpu, emitter);
    }
    pool->most_alive = (int)fv_min(count, allowed);
    chunks->count = pool->has_cap ? pool->death_count : pool->most_alive;

    size_t each_pool = 32 * (size_t)(words_each(chunks) + 1);
    pool->gpu->claimed -= pool->claim;
    pool->claim = count > 0 ? (size_t)(pool->most_alive * words_each(chunks)) + each_pool : 0;
    pool->gpu->claimed += pool->claim;

    fv_range all = join_ranges(pool->ranges[0], pool->ranges[1]);
    bool is_sure = !fv_may_vary(emitter) && !pool->has_gpu_parent;
    for (int i = 0; i < emitter->force_count; i++) {
        is_sure &= fv_number_is_pure(&emitter->forces[i].amount);
    }
    fv_flight flight = fv_whole_flight(&all);
    pool->remote = (fv_remote){pool->remote.hooks, all.origins,  flight.distance,
                               all.largest,        flight.speed, is_sure && pool->remote.is_sure};
}

static void add_cohort(fv_gpu_pool *pool, double count, fv_ticks expiry, fv_ticks now) {
    fv_cohort *last = pool->cohort_count > 0 ? &pool->cohorts[pool->cohort_count - 1] : NULL;
    // So the bound is too high by at most a tenth of what is born in one life.
    fv_ticks slack = (expiry - now) / (FV_MOST_COHORTS - 2);
    if (!last || (pool->cohort_count < FV_MOST_COHORTS &&
                  (expiry > last->first_expiry + slack || expiry < last->expiry - slack))) {
        pool->cohorts[pool->cohort_count++] = (fv_cohort){expiry, expiry, count};
        return;
    }
    last->count += count;
    last->expiry = fv_later(last->expiry, expiry);
}

void fv_count_brood(fv_pool *pool, const fv_run *run, const fv_brood *brood) {
    fv_gpu_pool *own = fv_gpu_pool_of(&pool->chunks);
    const fv_compiled_emitter *emitter = run->emitter;
    // Halfway between the moment of death and the whole lifetime leaves room for either to be
    // rounded.
    double life = fv_longest_lifetime(emitter, run->parameters) * (1.0 + FV_LIFETIME_SHARE) / 2;
    fv_ticks expiry = fv_earlier(brood->last_birth + fv_ticks_from_seconds(life), FV_LAST_TICK);
    add_cohort(own, brood->count, expiry, run->now);

    // With `aim: space` the shape still takes the instance's scale, which `scale` covers.
    double scale = fv_max(brood->scale, 1e-30);
    fv_flight flight = fv_estimate_flight(emitter, run->parameters, brood->extra_speed / scale);
    flight.distance += fv_reach_of_shape(own->recipe, run->parameters, brood->extra_reach);
    fv_range range = {brood->origins, scaled(flight, scale), {0, 0}, brood->largest, expiry};
    own->ranges[1] = join_ranges(own->ranges[1], range);
    sum_up(&pool->chunks);

    fv_news *news = &own->news;
    bool is_first = news->births == 0;
    news->last_birth = is_first ? brood->last_birth : fv_later(news->last_birth, brood->last_birth);
    news->range = is_first ? range : join_ranges(news->range, range);
    news->births += brood->count;
}

void fv_count_pushes(fv_pool *pool, const fv_run *run, const fv_placed_forces *placed) {
    fv_gpu_pool *own = fv_gpu_pool_of(&pool->chunks);
    fv_flight pushed = fv_estimate_pushes(run, placed, own->remote.origins);
    fv_range *ranges[] = {&own->ranges[0], &own->ranges[1], &own->news.range};
    for (int i = 0; i < FV_COUNT_OF(ranges); i++) {
        ranges[i]->pushed = wider(ranges[i]->pushed, pushed);
    }
    sum_up(&pool->chunks);
}

void fv_count_deaths(fv_pool *pool, const fv_run *run) {
    fv_gpu_pool *own = fv_gpu_pool_of(&pool->chunks);
    int kept = 0;
    for (int i = 0; i < own->cohort_count; i++) {
        own->cohorts[kept] = own->cohorts[i];
        kept += own->cohorts[i].expiry > run->now;
    }
    own->cohort_count = kept;
    while (own->death_count > 0 && (kept == 0 || *(fv_ticks *)own->deaths.data <= run->now)) {
        fv_pop_death(own->deaths.data, own->death_count--);
    }
    if (own->ranges[0].expiry <= run->now) {
        own->ranges[0] = own->ranges[1].expiry > run->now ? own->ranges[1] : no_range;
        own->ranges[1] = no_range;
    }
    own->remote.is_sure |= kept == 0;
    sum_up(&pool->chunks);
}

void fv_clear_census(fv_chunks *chunks) {
    fv_gpu_pool *pool = fv_gpu_pool_of(chunks);
    pool->gpu->claimed -= pool->claim;
    pool->claim = 0;
    pool->cohort_count = pool->death_count = pool->most_alive = chunks->count = 0;
    pool->ranges[0] = pool->ranges[1] = no_range;
    pool->remote.is_sure = true;
}

void fv_rebase_census(fv_gpu_pool *pool, const fv_matrix *change, double scale) {
    for (int i = 0; i < FV_COUNT_OF(pool->ranges); i++) {
        fv_range *range = &pool->ranges[i];
        *range = (fv_range){fv_map_bounds(change, range->origins), scaled(range->own, scale),
                            scaled(range->pushed, scale), range->largest * scale, range->expiry};
    }
    fv_remote *remote = &pool->remote;
    *remote = (fv_remote){remote->hooks,           fv_map_bounds(change, remote->origins),
                          remote->flight * scale,  remote->largest * scale,
                          remote->fastest * scale, remote->is_sure};
}

void fv_note_death(fv_gpu_pool *pool, fv_ticks time) {
    size_t size = ((size_t)pool->death_count + 1) * sizeof time;
    if (fv_store_reserve(&pool->gpu->world->store, &pool->deaths, size)) {
        fv_push_death(pool->deaths.data, pool->death_count++, time);
    }
}

void fv_fit_cap(fv_pool *pool) {
    fv_gpu_pool *own = fv_gpu_pool_of(&pool->chunks);
    bool has_cap = own->recipe->emitter->max_particles < FV_MAX_PARTICLES && !own->has_gpu_parent;
    if (has_cap != own->has_cap) {
        own->has_cap = has_cap;
        own->death_count = 0;
        // Of those from before an edit, only the latest that they can die is known.
        for (int i = 0; has_cap && i < own->cohort_count; i++) {
            for (int n = (int)fv_min(own->cohorts[i].count, own->most_alive); n > 0; n--) {
                fv_note_death(own, own->cohorts[i].expiry);
            }
        }
    }
    // An edit may take the living further than was reckoned with.
    own->remote.is_sure &= own->most_alive == 0;
    sum_up(&pool->chunks);
}

fv_cap fv_begin_gpu_cap(fv_gpu_pool *pool, fv_store *store, const fv_run *run) {
    fv_cap cap = {store, run, pool->death_count, 0, 0};
    while (pool->death_count > 0 && *(fv_ticks *)pool->deaths.data < run->now) {
        fv_cap_add_death(&cap, *(fv_ticks *)pool->deaths.data);
        fv_pop_death(pool->deaths.data, pool->death_count--);
    }
    return cap;
}
