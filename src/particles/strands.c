#include "particles/strands.h"

#include <string.h>

_Static_assert(sizeof(fv_strands) <= FV_SMALLEST_PAGE, "the state fits in the smallest page");

// NULL if there is no memory.
static fv_strands *strands_of(fv_pool *pool, fv_store *store) {
    if (!pool->strands) {
        pool->strands = fv_store_take(store, 0);
        if (pool->strands) {
            *pool->strands = (fv_strands){.seen_at = INT64_MIN, .last_burst = INT64_MIN};
        }
    }
    return pool->strands;
}

void fv_strands_free(fv_pool *pool, fv_store *store) {
    if (pool->strands) {
        fv_store_give(store, pool->strands, 0);
        pool->strands = NULL;
    }
}

// The instance's pose in a frame that has an inverse.
static fv_matrix pose_in_frame(const fv_placement *placement, bool is_before) {
    if (placement->frame == placement->instance) {
        return fv_matrix_identity();
    }
    return is_before && fv_moves_through_frame(placement)
               ? fv_matrix_relative(placement->frame_before, placement->instance_before)
               : fv_matrix_relative(&placement->frame->matrix, &placement->instance->matrix);
}

static double distance_between(fv_vec3 a, fv_vec3 b) {
    return fv_length(fv_subtract(a, b));
}

// A step begins where the last one ended, but for rounding, unless there was a teleport.
static bool has_jumped(const fv_strands *strands, const fv_placement *placement) {
    if (strands->seen_at == INT64_MIN || !placement->frame->has_inverse) {
        return false;
    }
    const fv_matrix *last = &strands->pose;
    fv_matrix pose = pose_in_frame(placement, true);
    double change = distance_between(pose.position, last->position) +
                    distance_between(pose.x, last->x) + distance_between(pose.y, last->y);
    double far = fv_length(placement->instance->matrix.position) / placement->frame->scale;
    return change > 1e-5 * fv_longest_axis(last) + 1e-12 * far;
}

uint32_t fv_strands_jumps(const fv_pool *pool, const fv_pool_context *context) {
    return pool->strands ? pool->strands->jumps + has_jumped(pool->strands, &context->placement)
                         : 0;
}

bool fv_strands_have_head(const fv_pool *pool, const fv_compiled_emitter *emitter) {
    return pool->strands && pool->strands->is_open && emitter->ribbon.attaches &&
           fv_has_flow(emitter) && !fv_is_surface(emitter->shape.type);
}

static fv_vec3 middle_of_shape(const fv_compiled_emitter *emitter, const fv_matrix *pose) {
    return emitter->shape.is_placed ? fv_map_point(pose, emitter->shape.details->placement.position)
                                    : pose->position;
}

fv_vec3 fv_strands_head(const fv_pool *pool, const fv_compiled_emitter *emitter) {
    return middle_of_shape(emitter, &pool->strands->pose);
}

// Leaves a particle where the head was at `time`, so that the strand stays as it was drawn.
static void end_strand(fv_nursery *n, fv_ticks time, float phase) {
    fv_pool *pool = n->pool;
    const fv_compiled_emitter *emitter = n->run->emitter;
    if (fv_strands_have_head(pool, emitter) && time > pool->strands->last_birth &&
        pool->chunks.count < emitter->max_particles) {
        fv_births birth = {
            .count = 1, .first_id = pool->next_id, .times = {time}, .phases = {phase}};
        if (fv_prepare_births(n) && fv_room_for_births(n) > 0) {
            fv_add_tile(n, &birth);
        }
    }
    pool->strands->is_open = false;
}

static void end_where_it_was(fv_pool *pool, fv_store *store, fv_run *run) {
    fv_strands *strands = pool->strands;
    fv_matrix identity = fv_matrix_identity();
    fv_pose frame = fv_pose_from(&identity);
    fv_pose instance = fv_pose_from(&strands->pose);
    fv_placement still = fv_standing_still(&frame, &instance);
    fv_nursery n = {.pool = pool, .store = store, .run = run};
    fv_find_path(&still, run->emitter, strands->seen_at, strands->seen_at, &n.path);
    end_strand(&n, strands->seen_at,
               fv_schedule_phase(&pool->schedule, run->emitter, strands->seen_at));
}

void fv_strands_catch_up(fv_pool *pool, fv_store *store, const fv_pool_context *context,
                         fv_run *run, fv_ticks time) {
    fv_strands *strands = strands_of(pool, store);
    if (!strands || !context->placement.frame->has_inverse) {
        return;
    }
    bool jumped = has_jumped(strands, &context->placement);
    // Time has passed unseen if the frame had no inverse, or if it was not a ribbon for a while.
    strands->is_open &= strands->seen_at == time || !fv_has_flow(run->emitter);
    // Before its first play, an instance may have emits that the play goes on from.
    bool is_replayed = strands->play != pool->schedule.play && strands->play != 0;
    if (strands->is_open && (jumped || is_replayed)) {
        end_where_it_was(pool, store, run);
    }
    strands->jumps += jumped;
    strands->play = pool->schedule.play;
    strands->pose = pose_in_frame(&context->placement, true);
    strands->seen_at = time;
}

static bool is_flowing(const fv_kernels *kernels, const fv_run *run, const fv_schedule *schedule,
                       fv_ticks time) {
    const fv_compiled_emitter *emitter = run->emitter;
    if (fv_schedule_is_over(schedule, emitter, time)) {
        return false;
    }
    for (int i = 0; i < FV_FLOW_COUNT; i++) {
        const fv_flow_op *flow = &emitter->flows[i];
        if (flow->is_used && (fv_number_is(&flow->number, flow->number.min) ||
                              kernels->sample(run, &flow->number, schedule->play,
                                              fv_schedule_phase(schedule, emitter, time)) > 0)) {
            return true;
        }
    }
    return false;
}

// The births ran out within the step, so the strand ends at the moment when they did.
static void end_with_flow(fv_pool *pool, fv_store *store, const fv_pool_context *context,
                          fv_run *run, const fv_schedule *schedule) {
    fv_ticks start = pool->strands->seen_at;
    fv_ticks flowing = fv_later(start, pool->strands->last_birth);
    for (fv_ticks ended = run->now; ended - flowing > 1;) {
        fv_ticks middle = flowing + (ended - flowing) / 2;
        *(is_flowing(store->kernels, run, schedule, middle) ? &flowing : &ended) = middle;
    }
    fv_nursery n = {.pool = pool, .store = store, .run = run};
    fv_find_path(&context->placement, run->emitter, start, run->now, &n.path);
    end_strand(&n, flowing, fv_schedule_phase(schedule, run->emitter, flowing));
}

void fv_strands_step(fv_pool *pool, fv_store *store, const fv_pool_context *context, fv_run *run,
                     fv_cap *cap, fv_ticks start, fv_emission emission) {
    const fv_compiled_emitter *emitter = context->emitter;
    fv_strands_catch_up(pool, store, context, run, start);
    fv_strands *strands = pool->strands;
    if (!strands || !context->placement.frame->has_inverse) {
        fv_births_scheduled(pool, store, context, run, cap, start, emission);
        return;
    }
    if (strands->is_open && emission != FV_EMISSION_ON && fv_has_flow(emitter)) {
        end_where_it_was(pool, store, run);
    }
    fv_matrix pose = pose_in_frame(&context->placement, false);
    double scale = emitter->aim == FV_AIM_EMITTER ? fv_longest_axis(&pose) : 1;
    strands->travel =
        distance_between(middle_of_shape(emitter, &pose), fv_strands_head(pool, emitter)) /
        fv_max(scale, 1e-9);
    strands->odometer = strands->is_open ? strands->odometer : 0;

    fv_schedule schedule = pool->schedule;
    fv_births_scheduled(pool, store, context, run, cap, start, emission);
    if (strands->is_open && fv_has_flow(emitter) &&
        !is_flowing(store->kernels, run, &schedule, run->now)) {
        end_with_flow(pool, store, context, run, &schedule);
    }
    strands->odometer = fv_min(strands->odometer + strands->travel, FV_MAX_NUMBER);
    strands->travel = 0;
    strands->pose = pose;
    strands->seen_at = run->now;
}

typedef struct mark {
    uint32_t source;
    uint32_t strand;
    float odometer;
} mark;

static mark join_own_strand(const fv_nursery *n, fv_strands *strands, uint32_t id, fv_ticks time) {
    strands->strand = strands->is_open ? strands->strand : id;
    strands->is_open = true;
    strands->last_birth = time;
    double progress = n->path.end > n->path.start
                          ? (double)(time - n->path.start) / (double)(n->path.end - n->path.start)
                          : 0;
    double odometer = fv_min(strands->odometer + strands->travel * progress, FV_MAX_NUMBER);
    return (mark){FV_SOURCE_OWN, strands->strand, (float)odometer};
}

static mark join_burst(fv_strands *strands, uint32_t id, fv_ticks time) {
    strands->burst_strand = strands->last_burst == time ? strands->burst_strand : id;
    strands->last_burst = time;
    return (mark){FV_SOURCE_BURST, strands->burst_strand, 0};
}

static mark mark_birth(const fv_nursery *n, const fv_births *births, int i) {
    const fv_given *given = births->given;
    mark usual = given ? (mark){given->sources[i], given->parents[i], given->odometers[i]}
                       : (mark){n->source, n->strand, 0};
    if (usual.source != FV_SOURCE_OWN && usual.source != FV_SOURCE_BURST) {
        return usual;
    }
    uint32_t id = births->first_id + (uint32_t)i;
    fv_strands *strands = strands_of(n->pool, n->store);
    if (!strands) {
        return (mark){FV_SOURCE_GROUP, id, 0};
    }
    return usual.source == FV_SOURCE_OWN ? join_own_strand(n, strands, id, births->times[i])
                                         : join_burst(strands, id, births->times[i]);
}

void fv_mark_strands(const fv_nursery *n, const fv_births *births, const fv_block *block) {
    const fv_layout *layout = n->run->layout;
    size_t stride = (size_t)block->stride;
    float *sources = block->data + (size_t)fv_stream_of(layout, FV_START_SOURCE) * stride;
    bool has_odometer = fv_is_stored(layout, FV_START_ODOMETER);
    for (int i = 0; i < births->count; i++) {
        mark given = mark_birth(n, births, i);
        memcpy(sources + i, &given.source, sizeof(float));
        memcpy(sources + stride + i, &given.strand, sizeof(float));
        if (has_odometer) {
            sources[2 * stride + (size_t)i] = given.odometer;
        }
    }
}

void fv_strands_rebase(fv_pool *pool, const fv_pool_context *context, const fv_pose *old_frame) {
    fv_strands *strands = pool->strands;
    const fv_pose *frame = context->placement.frame;
    if (!strands || strands->seen_at == INT64_MIN) {
        return;
    }
    if (!frame->has_inverse) {
        strands->seen_at = INT64_MIN;
        return;
    }
    fv_matrix change = fv_matrix_relative(&frame->matrix, &old_frame->matrix);
    strands->pose = fv_matrix_multiply(&change, &strands->pose);
}
