// Making a world, and asking about it as a whole.
#include "world/world.h"

#include "base/tasks.h"
#include "base/text.h"
#include "world/decals.h"
#include "world/gpu.h"
#include "world/step_workers.h"
#include "world/turns.h"

enum {
    WORLD_DEF_COOKIE = 0x46577264,
    DEFAULT_PARTICLE_LIMIT = 1 << 22
};

fv_world_def fv_default_world_def(void) {
    return (fv_world_def){.decals = {.max_decals = 8192,
                                     .max_vertices = 250000,
                                     .max_overlap = 16,
                                     .fade_time = 1,
                                     .work_per_step = 10000},
                          .max_particles = DEFAULT_PARTICLE_LIMIT,
                          .cookie = WORLD_DEF_COOKIE};
}

bool fv_check_range(fv_world *world, const char *what, double value, double min, double max) {
    return (value >= min && value <= max) ||
           fv_fail(&world->error, fv_range_status(value, min, max),
                   "%s must be from %s to %s, not %s", what, fv_format_number(min).text,
                   fv_format_number(max).text, fv_format_number(value).text);
}

static bool check_def(const fv_world_def *def, fv_error *error) {
    if (def->cookie != WORLD_DEF_COOKIE) {
        return fv_fail(error, FV_ERROR_INVALID, "start an fv_world_def from fv_default_world_def");
    }
    if (def->max_particles < 0 || def->max_particles > FV_MAX_PARTICLES) {
        return fv_fail(error, FV_ERROR_LIMIT, "max_particles must be from 0 to %d, not %d",
                       FV_MAX_PARTICLES, def->max_particles);
    }
    if (!fv_simd_is_available(def->simd)) {
        const char *name = fv_simd_name(def->simd);
        return fv_fail(error, FV_ERROR_INVALID, "this CPU or this build has no %s kernels",
                       name ? name : "such");
    }
    return fv_tasks_check(&def->tasks, error) && fv_check_decal_limits(&def->decals, error);
}

fv_world *fv_world_create(const fv_world_def *def, fv_error *error) {
    fv_world_def defaults = fv_default_world_def();
    def = def ? def : &defaults;
    if (!check_def(def, error)) {
        return NULL;
    }
    fv_world *world = fv_allocate(&def->allocator, sizeof *world);
    if (!world) {
        fv_fail_memory(error);
        return NULL;
    }
    *world = (fv_world){.allocator = def->allocator,
                        .first_free = FV_NONE,
                        .first = FV_NONE,
                        .last = FV_NONE,
                        .next_seed = def->seed,
                        .budget.settings = fv_default_budget()};
    fv_start_decals(world, def);
    if (!fv_nodes_init(&world->nodes, &def->allocator) ||
        !fv_store_init(&world->store, &def->allocator, fv_kernels_for(def->simd),
                       def->max_particles) ||
        !fv_start_workers(world, def)) {
        fv_world_destroy(world);
        fv_fail_memory(error);
        return NULL;
    }
    world->store.scene.cast = fv_cast_sweeps;
    world->store.scene.has_receivers_in = fv_has_receivers_in;
    world->store.scene.world = world;
    world->consequences.store = &world->store;
    fv_start_surfaces(world);
    return world;
}

void fv_world_destroy(fv_world *world) {
    if (!world) {
        return;
    }
    fv_end_decals(world);
    while (world->last != FV_NONE) {
        fv_remove_instance(world, fv_record_at(world, world->last));
    }
    fv_allocator allocator = world->allocator;
    if (world->gpu) {
        world->gpu_hooks->free(world);
    }
    if (world->recycler) {
        world->free_recycler(world);
    }
    fv_free_consequences(&world->consequences, &allocator);
    fv_buffer_free(&world->impacts.materials, &allocator);
    fv_free_turns(world);
    fv_end_workers(world);
    fv_end_surfaces(world);
    fv_store_free(&world->store);
    fv_nodes_free(&world->nodes);
    fv_buffer_free(&world->instances, &allocator);
    fv_buffer_free(&world->events, &allocator);
    fv_release(&allocator, world, sizeof *world);
}

const fv_error *fv_world_error(const fv_world *world) {
    return &world->error;
}

fv_events fv_world_events(const fv_world *world) {
    return (fv_events){world->events.data, world->event_count};
}

fv_world_stats fv_world_get_stats(const fv_world *world) {
    return (fv_world_stats){
        .time = fv_seconds_from_ticks(world->clock.now),
        .instances = world->instance_count,
        .alive = world->store.alive,
        .born = world->store.born,
        .dropped = world->store.dropped,
        .missed = world->store.scene.missed,
        .particle_bytes = world->store.bytes,
        .simd = world->store.kernels->simd,
    };
}

fv_bounds fv_world_bounds(const fv_world *world) {
    fv_bounds bounds = fv_bounds_of_decals(world);
    for (int index = 0; index < world->record_count; index++) {
        fv_instance id = fv_id_of(world, fv_record_at(world, index));
        bounds = fv_bounds_union(bounds, fv_instance_bounds(world, id));
    }
    return bounds;
}
