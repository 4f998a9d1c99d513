// Notes what happens to a pool as jobs. Each job costs a round, so whatever can is added to the
// last one: an emit to the step before it, and a step to the emits or the re-base before it.
#include "compute/gpu.h"

// How far births may be from the anchor, in the effect's units, before it moves to them: if that
// costs nothing, and if it costs a round.
#define NEAR_REACH 32.0
#define FAR_REACH 2048.0

void fv_clear_jobs(fv_gpu *gpu) {
    for (int index = 1; index <= gpu->job_count; index++) {
        fv_release_recipe(gpu, fv_job_at(gpu, index)->recipe);
    }
    gpu->job_count = gpu->round_count = gpu->inbox_count = 0;
    fv_clear_words(&gpu->words);
}

static uint32_t place_palette(fv_words *words, const fv_spline *ramp) {
    uint32_t at = fv_recall_words(words, ramp);
    if (at == 0) {
        at = fv_note_words(words, ramp, fv_copy_words(words, &ramp->size, 1));
        fv_copy_spline(words, ramp, 4);
    }
    return at;
}

uint32_t fv_write_run(fv_words *words, const fv_run *run, const fv_compiled *compiled) {
    const fv_pose *frame = run->frame;
    uint32_t at = fv_add_words(words, frame->only_moves ? FV_RUN_PLAIN_SIZE : FV_RUN_SIZE);
    fv_set_word(words, at + FV_RUN_SEED, run->seed);
    fv_set_number(words, at + FV_RUN_START_SCALE, run->start_scale);
    fv_set_number(words, at + FV_RUN_FRAME_SCALE, frame->scale);
    if (!frame->only_moves) {
        fv_matrix inverse =
            fv_matrix_inverse(frame->has_inverse ? &frame->matrix : &frame->stand_in);
        fv_set_word(words, at + FV_RUN_IS_TURNED, 1);
        fv_set_axes(words, at + FV_RUN_AXES, &frame->matrix);
        fv_set_axes(words, at + FV_RUN_INVERSE, &inverse);
        fv_set_quat(words, at + FV_RUN_TURN, fv_pose_rotation(frame));
    }
    uint32_t parameters = fv_add_words(words, (size_t)compiled->def.parameter_count);
    for (int i = 0; i < compiled->def.parameter_count; i++) {
        fv_set_number(words, parameters + (uint32_t)i, run->parameters[i]);
    }
    uint32_t palettes = fv_add_words(words, (size_t)compiled->def.palette_count);
    for (int i = 0; i < compiled->def.palette_count; i++) {
        fv_set_word(words, palettes + (uint32_t)i, place_palette(words, run->palettes[i]));
    }
    fv_set_word(words, at + FV_RUN_PARAMETERS, parameters);
    fv_set_word(words, at + FV_RUN_PALETTES, palettes);
    return at;
}

// Word 0 stands for nothing. An address that is remembered could by now be something else's.
static void ready_words(fv_gpu *gpu) {
    fv_add_words(&gpu->words, gpu->words.count == 0);
    if (gpu->revision != gpu->world->revision) {
        gpu->revision = gpu->world->revision;
        fv_index_clear(&gpu->words.known);
    }
}

static void add_job(fv_gpu_pool *pool, fv_ticks now) {
    fv_gpu *gpu = pool->gpu;
    size_t size = ((size_t)gpu->job_count + 2) * sizeof(fv_job);
    gpu->words.lacks_memory |= !fv_buffer_reserve(&gpu->jobs, &gpu->world->allocator, size);
    int index = gpu->words.lacks_memory ? 0 : ++gpu->job_count;
    int round =
        pool->inbox && pool->inbox_round > pool->next_round ? pool->inbox_round : pool->next_round;
    *fv_job_at(gpu, index) = (fv_job){.round = round,
                                      .recipe = pool->recipe,
                                      .before = now,
                                      .now = now,
                                      .survivors = pool->most_alive};
    pool->recipe->references += index != 0;
    *(pool->last_job ? &fv_last_job(pool)->next : &pool->first_job) = index;
    pool->last_job = index;
    pool->next_round = round + 1;
    pool->is_open = true;
    gpu->round_count = round < gpu->round_count ? gpu->round_count : round + 1;
}

static uint32_t add_change(fv_words *words, const fv_matrix *change, float scale, fv_quat turn) {
    uint32_t at = fv_add_words(words, FV_CHANGE_SIZE);
    fv_set_matrix(words, at + FV_CHANGE_AXES, change);
    fv_set_number(words, at + FV_CHANGE_SCALE, scale);
    fv_set_quat(words, at + FV_CHANGE_TURN, turn);
    return at;
}

// The last job must be new.
static void move_anchor(fv_gpu_pool *pool, fv_vec3 anchor) {
    if (pool->most_alive > 0) {
        fv_matrix shift = fv_matrix_identity();
        shift.position = fv_subtract(pool->anchor, anchor);
        fv_last_job(pool)->change = add_change(&pool->gpu->words, &shift, 1, (fv_quat){0, 0, 0, 1});
    }
    pool->anchor = anchor;
}

// A job has one pose for the frame, and its links have one for the instance.
static bool has_same_poses(const fv_gpu_pool *pool, const fv_placement *placement) {
    const fv_matrix *frame = &placement->frame->matrix;
    return fv_same_axes(&pool->frame, frame) &&
           (pool->recipe->emitter->child_count == 0 ||
            (fv_same_vector(pool->frame.position, frame->position) &&
             fv_same_axes(&pool->instance_pose, &placement->instance->matrix)));
}

static bool can_add_to_last_job(const fv_gpu_pool *pool, const fv_pool_context *context,
                                fv_ticks start) {
    if (!pool->is_open || pool->last_job == 0) {
        return false;
    }
    const fv_job *job = fv_last_job(pool);
    if (job->now != start || (pool->inbox && (job->inbox || job->round < pool->inbox_round))) {
        return false;
    }
    if (start == context->now) {
        return job->motion == 0 || has_same_poses(pool, &context->placement);
    }
    // The children have answered already for what the job has done so far.
    return job->before == start && job->links == 0 && job->inbox == 0;
}

// Readies the pool's last job for the time from `start` up to now. `births_at` is where in the
// frame there may be births, or NULL.
static void open_job(fv_gpu_pool *pool, const fv_pool_context *context, fv_ticks start,
                     const fv_vec3 *births_at) {
    const fv_placement *placement = &context->placement;
    ready_words(pool->gpu);
    double distance = births_at ? fv_length(fv_subtract(*births_at, pool->anchor)) : 0;
    double unit = births_at ? placement->instance->scale / placement->frame->scale : 0;
    if (!can_add_to_last_job(pool, context, start) || distance > FAR_REACH * unit) {
        add_job(pool, start);
        if (births_at && (pool->most_alive == 0 || distance > NEAR_REACH * unit)) {
            move_anchor(pool, *births_at);
        }
    } else if (births_at && pool->most_alive == 0 && fv_last_job(pool)->motion == 0) {
        pool->anchor = *births_at;
    }
    fv_job *job = fv_last_job(pool);
    if (job->now != context->now) {
        job->now = context->now;
        job->motion = 0;
        pool->news.movers += pool->most_alive;
        pool->news.seconds += fv_seconds_from_ticks(context->now - start);
    }
    pool->now = context->now;
    pool->path = 0;
}

// Notes what the pool has now come to. Its forces must still be placed.
static void close_job(fv_surroundings *around, fv_run *run, fv_store *store) {
    fv_pool *pool = around->pool;
    const fv_pool_context *context = around->context;
    fv_gpu_pool *own = fv_gpu_pool_of(&pool->chunks);
    fv_job *job = fv_last_job(own);
    bool has_particles = job->survivors + job->births > 0 || job->inbox != 0 || own->inbox != 0;
    job->stored = pool->chunks.layout.stored;
    job->next_id = pool->next_id;
    if (has_particles && (job->motion == 0 || job->start_scale != pool->start_scale)) {
        run->start_scale = job->start_scale = pool->start_scale;
        job->run = fv_write_run(&own->gpu->words, run, own->recipe->compiled);
    }
    if (has_particles && job->motion == 0) {
        job->motion = fv_write_motion(around, run, store);
        own->frame = context->placement.frame->matrix;
        own->instance_pose = context->placement.instance->matrix;
        // It may add jobs to the children, which moves this one.
        uint32_t links = fv_link_children(own, context);
        fv_last_job(own)->links = links;
        own->linked_job = links ? own->last_job : own->linked_job;
    }
}

// Where the instance's own births are in the frame, which must have an inverse.
static fv_vec3 birthplace_of(const fv_store *store, const fv_pool_context *context) {
    fv_birthplace place;
    fv_find_birthplace(store, context, true, &place);
    const fv_placement *placement = &place.placement;
    return placement->frame == placement->instance
               ? (fv_vec3){0, 0, 0}
               : fv_matrix_relative(&placement->frame->matrix, &placement->instance->matrix)
                     .position;
}

static void step(fv_pool *pool, fv_store *store, const fv_pool_context *context, fv_ticks start,
                 fv_emission emission) {
    fv_gpu_pool *own = fv_gpu_pool_of(&pool->chunks);
    bool may_give_birth = emission == FV_EMISSION_ON && !fv_is_only_a_child(context->emitter) &&
                          !fv_schedule_is_over(&pool->schedule, context->emitter, start);
    fv_vec3 place = may_give_birth ? birthplace_of(store, context) : own->inbox_origin;
    open_job(own, context, start, may_give_birth || own->inbox ? &place : NULL);

    fv_surroundings around;
    fv_run run;
    fv_set_run_to_simulate(&run, pool, store, context, context->now - start, &around);
    fv_cap cap = fv_begin_gpu_cap(own, store, &run);
    bool is_capped = own->has_cap && emission == FV_EMISSION_ON;
    fv_births_scheduled(pool, store, context, &run, is_capped ? &cap : NULL, start, emission);
    close_job(&around, &run, store);
    fv_count_deaths(pool, &run);
}

static void emit(fv_pool *pool, fv_store *store, const fv_pool_context *context, int count,
                 float phase) {
    fv_vec3 place = birthplace_of(store, context);
    open_job(fv_gpu_pool_of(&pool->chunks), context, context->now, &place);
    fv_surroundings around;
    fv_run run;
    fv_set_run_to_simulate(&run, pool, store, context, 0, &around);
    fv_births_manual(pool, store, context, &run, count, phase);
    close_job(&around, &run, store);
}

static void answer(fv_pool *pool, fv_store *store, const fv_pool_context *context,
                   fv_ticks duration, const fv_birth_requests *requests) {
    fv_gpu_pool *own = fv_gpu_pool_of(&pool->chunks);
    fv_ticks oldest = context->now - fv_nth_request(requests, 0)->time;
    // Parents may be scattered, and the anchor must not cost a round in every step to chase them.
    bool is_free = own->most_alive == 0 || duration == 0;
    open_job(own, context, context->now, is_free ? &fv_nth_request(requests, 0)->position : NULL);
    own->news.seconds = fv_max(own->news.seconds, fv_seconds_from_ticks(oldest));
    fv_surroundings around;
    fv_run run;
    fv_set_run_to_simulate(&run, pool, store, context, duration, &around);
    fv_births_requested(pool, store, context, &run, requests);
    close_job(&around, &run, store);
}

void fv_answer_inbox(fv_pool *pool, const fv_pool_context *context) {
    fv_gpu_pool *own = fv_gpu_pool_of(&pool->chunks);
    fv_store *store = &own->gpu->world->store;
    open_job(own, context, context->now, own->most_alive == 0 ? &own->inbox_origin : NULL);
    fv_surroundings around;
    fv_run run;
    fv_set_run_to_simulate(&run, pool, store, context, 0, &around);
    fv_nursery n = {.pool = pool, .store = store, .run = &run};
    fv_find_birthplace(store, context, true, &n.place);
    fv_find_path(&n.place.placement, run.emitter, run.now, run.now, &n.path);
    fv_prepare_births(&n);
    fv_set_word(&own->gpu->words, own->inbox + FV_INBOX_PATH,
                fv_write_path(&n, own->inbox_origin, run.emitter->inherited));
    fv_last_job(own)->inbox = own->inbox;
    fv_last_job(own)->most_asked = fv_last_job(own)->survivors;
    own->answering_job = own->last_job;
    own->inbox = 0;
    close_job(&around, &run, store);
}

// A job that only rewrites what the pool stores.
static void keep_as_is(fv_gpu_pool *pool, const fv_run *run, fv_start_set stored) {
    fv_job *job = fv_last_job(pool);
    job->stored = stored;
    if (job->run == 0) {
        job->start_scale = run->start_scale;
        job->run = fv_write_run(&pool->gpu->words, run, pool->recipe->compiled);
    }
}

static void rebase(fv_pool *pool, const fv_run *run, const fv_matrix *change, float scale,
                   fv_quat turn) {
    fv_gpu_pool *own = fv_gpu_pool_of(&pool->chunks);
    fv_matrix axes = {change->x, change->y, change->z, {0, 0, 0}};
    ready_words(own->gpu);
    // The instance's clock may have moved on, for a step that the pool has yet to take.
    add_job(own, own->now);
    fv_last_job(own)->change = add_change(&own->gpu->words, &axes, scale, turn);
    fv_last_job(own)->needs_full_step = true;
    keep_as_is(own, run, pool->chunks.layout.stored);
    own->anchor = fv_map_point(change, own->anchor);
    fv_rebase_census(own, change, scale);
}

// In an edit, the recipe is still the old emitter's, and so are the values that it stores.
static void store_more(fv_chunks *chunks, const fv_run *run, bool fixes_color) {
    fv_gpu_pool *pool = fv_gpu_pool_of(chunks);
    ready_words(pool->gpu);
    if (!pool->is_open || pool->last_job == 0) {
        add_job(pool, pool->now);
    }
    fv_last_job(pool)->fixes_color |= fixes_color;
    fv_last_job(pool)->needs_full_step |= fixes_color;
    keep_as_is(pool, run, chunks->layout.stored);
}

static void clear(fv_chunks *chunks) {
    fv_gpu_pool *pool = fv_gpu_pool_of(chunks);
    fv_clear_census(chunks);
    pool->is_open = false;
}

const fv_remote_hooks fv_job_hooks = {
    .step = step,
    .emit = emit,
    .answer = answer,
    .rebase = rebase,
    .store_more = store_more,
    .clear = clear,
    .room_for_births = fv_room_on_gpu,
    .add_tile = fv_add_gpu_tile,
    .add_run = fv_add_gpu_run,
    .release = fv_release_gpu_pool,
};
