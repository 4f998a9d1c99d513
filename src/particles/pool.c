// Runs a pool through time.
#include "particles/pool.h"

#include "base/hash.h"
#include "particles/crew.h"
#include "particles/remote.h"
#include "particles/strands.h"
#include "particles/surroundings.h"

static void step_living(fv_pool *pool, fv_store *store, const fv_run *run, fv_ticks start) {
    fv_stepping stepping = fv_stepping_for(run, run->now - start, false);
    bool has_stepped = fv_is_for_crew(store, run->emitter, pool->chunks.count) &&
                       fv_crew_step_chunks(pool, store, run, stepping);
    fv_chunk *previous = NULL;
    for (fv_chunk *chunk = pool->chunks.first; chunk;) {
        fv_chunk *next = chunk->next;
        int dead = has_stepped ? 0 : fv_step_chunk(store, run, &pool->steady, stepping, chunk);
        pool->chunks.count -= dead;
        store->alive -= dead;
        previous = fv_chunks_tidy(&pool->chunks, store, previous, chunk);
        chunk = next;
    }
}

void fv_pool_step(fv_pool *pool, fv_store *store, const fv_pool_context *context, fv_ticks start,
                  fv_emission emission) {
    if (pool->chunks.remote) {
        pool->chunks.remote->hooks->step(pool, store, context, start, emission);
        return;
    }
    fv_surroundings around;
    fv_run run;
    fv_set_run_to_simulate(&run, pool, store, context, context->now - start, &around);
    fv_cap cap;
    bool is_capped =
        context->emitter->max_particles < FV_MAX_PARTICLES && emission == FV_EMISSION_ON;
    if (is_capped) {
        cap = fv_cap_begin(store, &run, &pool->chunks);
    }
    step_living(pool, store, &run, start);
    if (fv_is_ribbon(context->emitter)) {
        fv_strands_step(pool, store, context, &run, is_capped ? &cap : NULL, start, emission);
    } else {
        fv_births_scheduled(pool, store, context, &run, is_capped ? &cap : NULL, start, emission);
    }
}

fv_ticks fv_pool_next_delay(const fv_pool *pool, const fv_pool_context *context) {
    fv_ticks most = context->emitter->random_delay;
    if (most == 0) {
        return 0;
    }
    uint64_t key =
        (uint64_t)(context->seed + context->emitter->purpose) << 32 | pool->schedule.play;
    return (fv_ticks)((double)most * fv_hash_finish(key) * 0x1p-32);
}

void fv_pool_start(fv_pool *pool, fv_store *store, const fv_pool_context *context,
                   fv_emission emission) {
    fv_ticks start = context->now - context->emitter->prewarm;
    fv_schedule_start(&pool->schedule, context->emitter, start + fv_pool_next_delay(pool, context));
    if (start == context->now) {
        return;
    }
    // The prewarm happens where the coming step begins, with nothing moving.
    const fv_placement *placement = &context->placement;
    fv_pose frame = fv_pose_from(placement->frame_before);
    fv_pose instance = fv_pose_from(placement->instance_before);
    fv_pool_context still = *context;
    still.is_prewarm = true;
    still.placement =
        fv_standing_still(&frame, placement->frame == placement->instance ? &frame : &instance);
    pool->steady_revision = UINT64_MAX; // Stale even for these poses, whose revision is 0.
    if (pool->chunks.count == 0 && frame.has_inverse) {
        fv_pool_step(pool, store, &still, start, emission);
        return;
    }
    fv_run run = fv_pool_run(pool, &still);
    fv_births_scheduled(pool, store, &still, &run, NULL, start, FV_EMISSION_SKIPPED);
}

void fv_pool_emit(fv_pool *pool, fv_store *store, const fv_pool_context *context, int count,
                  float phase) {
    if (pool->chunks.remote) {
        pool->chunks.remote->hooks->emit(pool, store, context, count, phase);
        return;
    }
    fv_surroundings around;
    fv_run run;
    fv_set_run_to_simulate(&run, pool, store, context, 0, &around);
    if (fv_is_ribbon(context->emitter)) {
        fv_strands_catch_up(pool, store, context, &run, context->now);
    }
    fv_births_manual(pool, store, context, &run, count, phase);
}

void fv_pool_answer(fv_pool *pool, fv_store *store, const fv_pool_context *context,
                    fv_ticks duration, const fv_birth_requests *requests) {
    if (pool->chunks.remote) {
        pool->chunks.remote->hooks->answer(pool, store, context, duration, requests);
        return;
    }
    fv_surroundings around;
    fv_run run;
    fv_set_run_to_simulate(&run, pool, store, context, duration, &around);
    fv_births_requested(pool, store, context, &run, requests);
}
