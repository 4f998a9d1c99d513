// Moves a world through time.
#include "world/world.h"

#include "base/real.h"
#include "base/text.h"
#include "world/consequences.h"
#include "world/decals.h"

bool fv_is_emitting(const fv_instance_record *instance) {
    if (!instance->is_emitting || instance->is_starting) {
        return instance->is_emitting;
    }
    const fv_parts *parts = &instance->parts;
    for (int emitter = 0; emitter < fv_emitter_count(instance); emitter++) {
        const fv_compiled_emitter *compiled = &parts->compiled->emitters[emitter];
        if (!fv_schedule_is_over(&parts->emitters[emitter].pool.schedule, compiled,
                                 instance->clock.now) &&
            !fv_is_only_a_child(compiled)) {
            return true;
        }
    }
    return false;
}

int fv_count_alive(const fv_instance_record *instance) {
    int count = 0;
    for (int emitter = 0; emitter < fv_emitter_count(instance); emitter++) {
        count += instance->parts.emitters[emitter].pool.chunks.count;
    }
    return count;
}

static void step_emitter(fv_world *world, fv_instance_record *instance, int emitter,
                         fv_ticks start) {
    fv_pool *pool = &instance->parts.emitters[emitter].pool;
    fv_emission emission =
        fv_update_frame(world, instance, emitter) ? FV_EMISSION_ON : FV_EMISSION_SKIPPED;
    fv_pool_context context = fv_context_of(world, instance, emitter);
    if (instance->is_starting) {
        context.now = start;
        fv_pool_start(pool, &world->store, &context, emission);
        context.now = instance->clock.now;
    }
    if (context.now > start) {
        fv_pool_step(pool, &world->store, &context, start,
                     instance->is_emitting ? emission : FV_EMISSION_OFF);
    }
}

static void step_instance(fv_world *world, fv_instance_record *instance, double dt) {
    fv_ticks start = instance->clock.now;
    if (!instance->is_paused) {
        fv_clock_advance(&instance->clock, fv_min(dt * instance->time_scale, FV_MAX_SECONDS));
    }
    for (int i = 0; i < fv_emitter_count(instance); i++) {
        int emitter = instance->parts.compiled->step_order[i];
        step_emitter(world, instance, emitter, start);
        if (world->store.scene.occurrence_count + world->consequences.request_count > 0) {
            fv_follow_up(world, (fv_moment){instance, start}, emitter);
        }
    }
    world->consequences.request_count = 0;
    instance->is_starting = false;

    if (!instance->is_finished && fv_count_alive(instance) == 0 && !fv_is_emitting(instance)) {
        instance->is_finished = true;
        instance->is_emitting = false;
        ((fv_event *)world->events.data)[world->event_count++] =
            (fv_event){.type = FV_EVENT_FINISHED,
                       .time = fv_seconds_from_ticks(world->clock.now),
                       .instance = fv_id_of(world, instance),
                       .user_data = instance->user_data};
    }
}

static void remove_finished(fv_world *world) {
    const fv_event *events = world->events.data;
    for (int i = 0; i < world->event_count; i++) {
        fv_instance_record *instance = fv_record_at(world, (int)events[i].instance.index);
        if (!instance->is_kept) {
            fv_remove_instance(world, instance);
        }
    }
}

static bool check_dt(fv_world *world, double dt) {
    if (dt >= 0 && dt <= FV_MAX_SECONDS) {
        return true;
    }
    return fv_fail(&world->error, dt > 0 ? FV_ERROR_LIMIT : FV_ERROR_INVALID,
                   "dt must be from 0 to %s seconds, not %s", fv_format_number(FV_MAX_SECONDS).text,
                   fv_format_number(dt).text);
}

bool fv_world_step(fv_world *world, double dt) {
    if (world->decals.is_calling_back) {
        return fv_fail(&world->error, FV_ERROR_INVALID, "a callback cannot step its world");
    }
    // Even a refused step ends the last one's events, or a caller would handle them twice.
    world->event_count = 0;
    if (!check_dt(world, dt)) {
        return false;
    }
    size_t most_events = (size_t)world->instance_count * sizeof(fv_event);
    if (!fv_buffer_reserve(&world->events, &world->allocator, most_events)) {
        return fv_fail_memory(&world->error);
    }
    world->revision++;
    bool is_complete = fv_begin_decal_step(world);
    fv_clock_advance(&world->clock, dt);
    fv_store_begin_step(&world->store);
    fv_begin_impacts(world);
    fv_gather_fields(world, dt);

    for (int index = world->first; index != FV_NONE;) {
        fv_instance_record *instance = fv_record_at(world, index);
        is_complete &= fv_take_up_edit(world, instance);
        step_instance(world, instance, dt);
        index = instance->next;
    }
    fv_clear_fields(&world->store.fields);
    remove_finished(world);
    fv_publish_events(world);
    fv_nodes_end_step(&world->nodes, dt > 0);
    is_complete &= !fv_store_lacked_memory(&world->store) || fv_fail_memory(&world->error);
    if (is_complete) {
        return fv_end_decal_step(world);
    }
    fv_error cause = world->error; // The callbacks' own calls may fail too.
    fv_end_decal_step(world);
    world->error = cause;
    return false;
}
