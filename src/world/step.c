// Moves a world through time.
#include "world/world.h"

#include "base/real.h"
#include "base/text.h"
#include "world/decals.h"
#include "world/gpu.h"
#include "world/step_workers.h"
#include "world/turns.h"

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

// An emitter's turn: its own step, and then all that follows from it.
static inline void take_turn(fv_world *world, fv_moment moment, int emitter) {
    fv_instance_record *instance = moment.instance;
    fv_store *store = moment.pending->store;
    fv_pool *pool = &instance->parts.emitters[emitter].pool;
    bool is_in_frame =
        instance->parts.emitters[emitter].frame == fv_wanted_frame(world, instance, emitter) ||
        fv_update_frame(world, instance, emitter);
    fv_pool_context context = fv_context_of(world, instance, emitter);
    fv_emission emission =
        is_in_frame && context.placement.frame->has_inverse ? FV_EMISSION_ON : FV_EMISSION_SKIPPED;
    if (instance->is_starting) {
        context.now = moment.start;
        fv_pool_start(pool, store, &context, emission);
        context.now = instance->clock.now;
    }
    if (context.now > moment.start) {
        fv_pool_step(pool, store, &context, moment.start,
                     instance->is_emitting ? emission : FV_EMISSION_OFF);
    }
    if (store->scene.occurrence_count + moment.pending->request_count > 0) {
        fv_follow_up(world, moment, emitter);
    }
}

// True if the instance has now finished.
static inline bool end_last_turn(fv_world *world, fv_moment moment) {
    fv_instance_record *instance = moment.instance;
    moment.pending->request_count = 0;
    instance->is_starting = false;
    bool is_empty = fv_count_alive(instance) == 0;
    bool has_finished = is_empty && !instance->is_finished && !fv_is_emitting(instance);
    if (has_finished) {
        instance->is_finished = true;
        instance->is_emitting = false;
    }
    if (is_empty || instance->clock.now == moment.start) {
        fv_plan_rest(world, instance);
    }
    return has_finished;
}

bool fv_take_turns(fv_world *world, fv_consequences *pending, fv_instance_record *instance,
                   double dt) {
    fv_moment moment = {instance, instance->clock.now, pending};
    if (!instance->is_paused) {
        fv_clock_advance(&instance->clock, fv_min(dt * instance->time_scale, FV_MAX_SECONDS));
    }
    if (instance->parts.has_gpu) {
        fv_wait_for_turn(world, moment, 0); // What is left for the GPU is noted on one thread.
        return false;
    }
    const fv_compiled *compiled = instance->parts.compiled;
    double share = world->turns.births_each;
    for (int turn = 0; turn < compiled->def.emitter_count; turn++) {
        int emitter = compiled->step_order[turn];
        double births =
            fv_most_births(&compiled->emitters[emitter].demand, instance->clock.now - moment.start);
        if (births > share) {
            births = fv_measure_turn(world, moment, emitter);
            if (births > share && fv_wait_for_turn(world, moment, turn)) {
                pending->request_count = 0;
                return false;
            }
        }
        share -= births;
        take_turn(world, moment, emitter);
    }
    return end_last_turn(world, moment);
}

void fv_resume_instance(fv_world *world, fv_moment moment, int turn) {
    for (; turn < fv_emitter_count(moment.instance); turn++) {
        take_turn(world, moment, moment.instance->parts.compiled->step_order[turn]);
    }
    fv_settle_gpu(world, moment.instance);
    if (end_last_turn(world, moment)) {
        fv_note_finish(world, moment.instance);
    }
}

void fv_note_finish(fv_world *world, const fv_instance_record *instance) {
    ((fv_event *)world->events.data)[world->event_count++] =
        (fv_event){.type = FV_EVENT_FINISHED,
                   .time = fv_seconds_from_ticks(world->clock.now),
                   .instance = fv_id_of(world, instance),
                   .user_data = instance->user_data};
}

// False if an edit could not be taken up.
static bool step_instances(fv_world *world, double dt) {
    bool is_complete = true;
    for (int index = world->first; index != FV_NONE;) {
        fv_instance_record *instance = fv_record_at(world, index);
        is_complete &= fv_take_up_edit(world, instance);
        if (fv_step_instance(world, &world->consequences, instance, dt)) {
            fv_note_finish(world, instance);
        }
        index = instance->next;
    }
    return is_complete;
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
    fv_apply_budget(world, dt);
    fv_gather_fields(world, dt);
    if (world->gpu) {
        world->gpu_hooks->begin_step(world);
    }

    fv_begin_turns(world);
    is_complete &= world->workers && fv_plan_for_workers(world) ? fv_step_on_workers(world, dt)
                                                                : step_instances(world, dt);
    fv_stamp_impacts(world);
    fv_end_turns(world);
    fv_clear_fields(&world->store.fields);
    remove_finished(world);
    fv_publish_events(world);
    fv_nodes_end_step(&world->nodes, dt > 0);
    is_complete &= fv_gpu_kept_up(world);
    is_complete &= !fv_store_lacked_memory(&world->store) || fv_fail_memory(&world->error);
    if (is_complete) {
        return fv_end_decal_step(world);
    }
    fv_error cause = world->error; // The callbacks' own calls may fail too.
    fv_end_decal_step(world);
    world->error = cause;
    return false;
}
