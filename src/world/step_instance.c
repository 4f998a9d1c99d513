// Moves one instance through time, an emitter at a time.
#include "world/turns.h"

#include "world/gpu.h"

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
    fv_clock_advance(&instance->clock, fv_own_seconds(instance, dt));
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

static void renew_allowances(fv_store *store) {
    bool lacked_memory = fv_store_lacked_memory(store);
    fv_store_begin_step(store);
    store->ran_out_of_memory = lacked_memory;
}

void fv_run_unseen(fv_world *world, fv_instance_record *instance, fv_ticks start) {
    bool was_finished = instance->is_finished;
    instance->is_finished = true; // So that it is its next step that reports any finish.
    world->consequences.is_silent = true;
    fv_nodes_hide_paths(&world->nodes);
    fv_resume_instance(world, (fv_moment){instance, start, &world->consequences}, 0);
    renew_allowances(&world->store);
    fv_nodes_show_paths(&world->nodes);
    world->consequences.is_silent = false;
    instance->is_finished = was_finished;
    fv_end_rest(instance);
}
