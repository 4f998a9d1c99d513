// Taking one instance to another time, while the rest of the world stands still.
#include "world/budget.h"

#include "base/text.h"
#include "particles/strands.h"
#include "world/gpu.h"
#include "world/turns.h"

enum {
    // Each step of an emitter on the GPU is a round that waits there, and copies the whole world.
    MOST_GPU_STEPS = 4096
};

// Puts the instance as it was when it was last played, with no particles.
static void rewind_instance(fv_world *world, fv_instance_record *instance) {
    for (int i = 0; i < fv_emitter_count(instance); i++) {
        fv_emitter_state *state = &instance->parts.emitters[i];
        fv_chunks_free(&state->pool.chunks, &world->store);
        fv_strands_free(&state->pool, &world->store);
        state->pool = (fv_pool){
            .next_id = state->at_play.next_id,
            .schedule = {.cycle = state->at_play.cycle, .play = state->at_play.play},
            .ration = state->pool.ration,
        };
    }
    instance->clock = (fv_clock){.now = instance->started_at};
    instance->is_emitting = instance->is_starting = true;
    instance->is_finished = instance->is_asleep = false;
    instance->sleep = (fv_sleep){0};
    if (world->gpu) {
        world->gpu_hooks->place(world, instance);
    }
}

static void advance(fv_world *world, fv_instance_record *instance, double dt) {
    fv_ticks start = instance->clock.now;
    fv_gather_lasting_fields(world, instance, dt);
    fv_clock_advance(&instance->clock, dt);
    fv_run_unseen(world, instance, start);
    fv_clear_fields(&world->store.fields);
}

static bool has_played_out(const fv_instance_record *instance) {
    return !instance->is_starting && !fv_is_emitting(instance) && fv_count_alive(instance) == 0;
}

static double steps_in(fv_ticks duration, double dt) {
    return floor(fv_seconds_from_ticks(duration + 1) / dt);
}

static bool has_loops(const fv_instance_record *instance) {
    bool loops = false;
    for (int i = 0; i < fv_emitter_count(instance); i++) {
        const fv_compiled_emitter *emitter = &instance->parts.compiled->emitters[i];
        loops |= emitter->loops && !fv_is_only_a_child(emitter);
    }
    return loops;
}

static bool check_way(fv_world *world, const fv_instance_record *instance, fv_ticks end,
                      bool goes_back, double dt) {
    fv_ticks way = end - (goes_back ? instance->started_at : instance->clock.now);
    bool is_endless = (goes_back || instance->is_emitting) && has_loops(instance);
    double steps = steps_in(is_endless ? way : fv_earlier(way, fv_whole_cycle(instance)), dt);
    return steps <= FV_MAX_SEEK_STEPS ||
           fv_fail(&world->error, FV_ERROR_LIMIT,
                   "the seek would take %s steps, and the most is %d: go most of the way with a "
                   "longer dt",
                   fv_format_number(steps).text, FV_MAX_SEEK_STEPS);
}

static void play_until(fv_world *world, fv_instance_record *instance, fv_ticks end, double dt) {
    double steps = steps_in(end - instance->clock.now, dt);
    if (instance->parts.has_gpu && steps > MOST_GPU_STEPS) {
        advance(world, instance, (steps - MOST_GPU_STEPS) * dt);
        steps = MOST_GPU_STEPS;
    }
    for (int i = 0; i < fv_min(steps, FV_MAX_SEEK_STEPS) && !has_played_out(instance); i++) {
        advance(world, instance, dt);
    }
    // A tick either way is only the rounding of `dt`.
    fv_ticks left = end - instance->clock.now;
    if (left > 1 || instance->is_starting) {
        advance(world, instance, fv_seconds_from_ticks(fv_later(left, 0)));
    }
}

bool fv_instance_seek(fv_world *world, fv_instance instance, double time, double dt) {
    fv_instance_record *record = fv_change_edited_instance(world, instance);
    if (!record || !fv_check_range(world, "the time", time, 0, FV_MAX_SECONDS) ||
        !fv_check_range(world, "dt", dt, 1e-6, FV_MAX_SECONDS)) {
        return false;
    }
    fv_ticks end = record->started_at + fv_ticks_from_seconds(time);
    bool goes_back = end < record->clock.now - 1;
    if (!check_way(world, record, end, goes_back, dt)) {
        return false;
    }
    fv_store_begin_step(&world->store);
    if (goes_back) {
        rewind_instance(world, record);
    }
    record->is_asleep = false; // It goes on from where it fell asleep.
    if (world->budget.is_active) {
        fv_thin_instance(world, record);
    }
    play_until(world, record, end, dt);
    return fv_gpu_kept_up(world) &&
           (!fv_store_lacked_memory(&world->store) || fv_fail_memory(&world->error));
}
