#include "particles/births.h"

#include "particles/nursery.h"
#include "particles/remote.h"
#include "particles/strands.h"

enum {
    // Roughly, the births of a long step that a cap looks at one by one.
    MOST_REPLAYED = 1 << 20,
    MOST_REPLAYED_ON_WAKING = 1 << 11
};

// Those born more than a lifetime ago are already dead, and need only be counted. Under a cap
// they decide which of the later ones find room, so as many as is reasonable are left in the plan.
static void skip_the_dead(fv_nursery *n, fv_plan *plan, const fv_cap *cap, double lifetime) {
    double places = n->run->emitter->max_particles;
    double replayed = n->store->is_catching_up ? MOST_REPLAYED_ON_WAKING : MOST_REPLAYED;
    double kept = lifetime * (cap ? fv_max(replayed / (places + 1), 1) : 1);
    double skipped = fv_seconds_from_ticks(n->run->now - n->path.start) - kept;
    if (skipped <= 0) {
        return;
    }
    uint64_t due = fv_plan_skip(plan, n->run->now - fv_ticks_from_seconds(kept));
    double most = lifetime > 0 ? places * ceil(skipped / lifetime) : places * (double)due;
    uint64_t born = cap && most < (double)due ? (uint64_t)most : due;
    n->store->born += born;
    if (due > born) {
        fv_pool_count_dropped(n->pool, n->store, FV_LOSS_EMITTER_LIMIT, due - born);
    }
    n->pool->next_id += (uint32_t)born;
}

static int take_births(const fv_nursery *n, fv_plan *plan, fv_cap *cap, fv_births *births) {
    const fv_remote *remote = n->pool->chunks.remote;
    while (remote && !cap && remote->hooks->add_run(n, plan)) {
    }
    births->first_id = n->pool->next_id;
    births->count = cap ? fv_cap_take(cap, plan, fv_room_for_births(n), births)
                        : fv_plan_take(plan, fv_room_for_births(n), births, 0);
    return births->count;
}

static void give_planned_births(fv_nursery *n, fv_plan *plan, fv_cap *cap) {
    const fv_run *run = n->run;
    double lifetime =
        fv_number_largest(&run->emitter->start[FV_START_LIFETIME], run->parameters) * 1.00001 +
        run->emitter->afterlife;
    skip_the_dead(n, plan, cap, lifetime);

    fv_births births;
    births.given = NULL;
    bool has_memory = fv_prepare_births(n);
    while (has_memory && take_births(n, plan, cap, &births) > 0) {
        has_memory = fv_add_tile(n, &births);
    }
    fv_end_births(n);
    fv_pool_drop(n->pool, n->store, run->emitter, fv_plan_skip(plan, run->now));
    if (cap && cap->dropped > 0) {
        fv_pool_count_dropped(n->pool, n->store, FV_LOSS_EMITTER_LIMIT, cap->dropped);
    }
}

static void remember_velocity(fv_pool *pool, fv_vec3 velocity) {
    pool->velocity[0] = (float)velocity.x;
    pool->velocity[1] = (float)velocity.y;
    pool->velocity[2] = (float)velocity.z;
}

static void find_way(fv_nursery *n, fv_ticks start) {
    fv_placement placement = n->place.placement;
    fv_find_path(&placement, n->run->emitter, start, n->run->now, &n->path);
    if (n->place.is_carried) {
        n->path.scale_from = n->path.scale_to; // A receiver that grows leaves sizes alone.
    }
}

void fv_births_scheduled(fv_pool *pool, fv_store *store, const fv_pool_context *context,
                         fv_run *run, fv_cap *cap, fv_ticks start, fv_emission emission) {
    const fv_compiled_emitter *emitter = context->emitter;
    fv_nursery n;
    n.pool = pool;
    n.store = store;
    n.run = run;
    fv_find_birthplace(store, context, false, &n.place);
    const fv_placement *placement = &n.place.placement;
    n.source = fv_has_flow(emitter) ? FV_SOURCE_OWN : FV_SOURCE_BURST;

    // Most steps of a small emitter have no births, so the path waits until it is needed.
    bool has_path =
        emitter->reads_travel && fv_has_moved(placement) && placement->frame->has_inverse;
    double distance = 0;
    if (has_path) {
        find_way(&n, start);
        // In its instance's own space, a carrier's travel is measured as the instance's would be.
        fv_placement measured = *placement;
        bool is_local = context->placement.frame == context->placement.instance;
        measured.frame = is_local ? placement->instance : placement->frame;
        distance = fv_path_length(&measured, emitter, &n.path);
    }
    if (emitter->reads_travel) {
        remember_velocity(pool, has_path ? n.path.velocity : (fv_vec3){0, 0, 0});
    }

    fv_plan plan;
    if (emission == FV_EMISSION_OFF ||
        !fv_plan_births(&plan, &pool->schedule, store->kernels, run, start, distance) ||
        emission == FV_EMISSION_SKIPPED || !fv_open_surface(&n)) {
        return;
    }
    if (!has_path) {
        find_way(&n, start);
    }
    give_planned_births(&n, &plan, cap);
}

void fv_births_manual(fv_pool *pool, fv_store *store, const fv_pool_context *context, fv_run *run,
                      int count, float phase) {
    fv_nursery n = {.pool = pool, .store = store, .run = run};
    fv_find_birthplace(store, context, true, &n.place);
    if (!fv_open_surface(&n)) {
        return;
    }
    n.source = fv_source_of_emit(count);
    n.strand = pool->next_id;
    fv_find_path(&n.place.placement, run->emitter, run->now, run->now, &n.path);
    n.path.velocity = (fv_vec3){pool->velocity[0], pool->velocity[1], pool->velocity[2]};

    fv_births births;
    births.given = NULL;
    for (int i = 0; i < count && i < FV_TILE_SIZE; i++) {
        births.times[i] = run->now;
        births.phases[i] = phase;
    }
    int places = run->emitter->max_particles - pool->chunks.count;
    int left = count < places ? count : places;
    int total = left;
    bool has_memory = fv_prepare_births(&n);
    for (int room = 0; has_memory && left > 0 && (room = fv_room_for_births(&n)) > 0;) {
        births.first_id = pool->next_id;
        births.count = left < room ? left : room;
        for (int i = 0; run->emitter->shape.sweep == FV_SWEEP_EVEN && i < births.count; i++) {
            births.ranks[i] = (fv_rank){total - left + i, total};
        }
        left -= births.count;
        count -= births.count;
        has_memory = fv_add_tile(&n, &births);
    }
    fv_end_births(&n);
    fv_pool_drop(pool, store, run->emitter, (uint64_t)count);
}
