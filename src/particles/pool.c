#include "particles/pool.h"

#include "base/matrix.h"
#include "base/text.h"
#include "effect/tree.h"
#include "particles/births.h"
#include "particles/place_forces.h"
#include "particles/strands.h"
#include "particles/written.h"

#include <string.h>

fv_run fv_pool_run(const fv_pool *pool, const fv_pool_context *context) {
    return (fv_run){
        .emitter = context->emitter,
        .layout = &pool->chunks.layout,
        .parameters = context->parameters,
        .palettes = context->palettes,
        .frame = context->placement.frame,
        .now = context->now,
        .seed = context->seed,
        .start_scale = pool->start_scale,
    };
}

// What a run that simulates points into.
typedef struct workings {
    fv_placed_forces forces;
    fv_pose frame;
    fv_pose instance;
} workings;

// Forces cannot be mapped into a frame with no inverse. They act as if it had its stand-in's
// axes, and the instance were still where its newest particles are measured from.
static fv_placement stand_in(const fv_pool *pool, const fv_placement *real, workings *work) {
    fv_matrix turn = real->frame->stand_in;
    work->frame = fv_pose_from(&turn);
    if (pool->chunks.last && real->instance != real->frame) {
        turn.position = fv_map_vector(&turn, pool->chunks.last->block.anchor);
    }
    work->instance = fv_pose_from(&turn);
    return fv_standing_still(&work->frame, &work->instance);
}

// The pattern stays with the frame, so a trail is not shaken as its instance races through it.
static void place_turbulence(fv_pool *pool, const fv_placement *placement, const fv_run *run,
                             fv_placed_forces *placed) {
    const fv_matrix *frame = &placement->frame->matrix;
    for (int i = 0; i < placed->count; i++) {
        fv_placed_force *force = &placed->each[i];
        if (force->op->type != FV_FORCE_TURBULENCE) {
            continue;
        }
        if (pool->chunks.count > 0) {
            force->scale = pool->start_scale * placement->frame->scale;
        } else if (fv_matrix_has_inverse(placement->frame_before)) {
            pool->origin =
                fv_matrix_relative(placement->frame_before, placement->instance_before).position;
        }
        force->origin = fv_map_vector(frame, pool->origin);
        force->time = fv_seconds_from_ticks(run->now);
        force->salt = run->seed + force->op->purpose;
    }
}

static fv_vec3 from_anchor(const fv_block *block, const float offset[3]) {
    return fv_add(block->anchor, (fv_vec3){offset[0], offset[1], offset[2]});
}

fv_bounds fv_pool_centers(const fv_pool *pool, const fv_pose *frame) {
    fv_bounds bounds = fv_bounds_empty();
    for (const fv_chunk *chunk = pool->chunks.first; chunk; chunk = chunk->next) {
        const fv_block *block = &chunk->block;
        fv_bounds own = {from_anchor(block, block->min), from_anchor(block, block->max)};
        bounds = chunk == pool->chunks.first ? own : fv_bounds_union(bounds, own);
    }
    fv_vec3 origin = frame->matrix.position;
    return frame->only_moves ? (fv_bounds){fv_add(bounds.min, origin), fv_add(bounds.max, origin)}
                             : fv_map_bounds(&frame->matrix, bounds);
}

// Where the particles are, and where more may be born. A field's zone is looked for there.
static fv_bounds whereabouts(const fv_pool *pool, const fv_pool_context *context) {
    if (pool->chunks.count == 0 || context->emitter->is_child) {
        return (fv_bounds){{-HUGE_VAL, -HUGE_VAL, -HUGE_VAL}, {HUGE_VAL, HUGE_VAL, HUGE_VAL}};
    }
    fv_vec3 own = context->placement.instance->matrix.position;
    fv_bounds box =
        fv_bounds_union(fv_pool_centers(pool, context->placement.frame), (fv_bounds){own, own});
    // They may spread as far again in a long step.
    fv_vec3 margin = fv_scale((fv_vec3){1, 1, 1}, fv_length(fv_subtract(box.max, box.min)) +
                                                      context->placement.instance->scale);
    return (fv_bounds){fv_subtract(box.min, margin), fv_add(box.max, margin)};
}

static fv_run run_to_simulate(fv_pool *pool, fv_store *store, const fv_pool_context *context,
                              fv_ticks duration, workings *work) {
    const fv_compiled_emitter *emitter = context->emitter;
    fv_placement placement = context->placement;
    uint64_t revision = placement.frame->revision + placement.instance->revision;
    bool may_feel_fields = store->fields.force_count + store->fields.collider_count > 0 &&
                           emitter->field_mask != 0 && placement.frame->has_inverse;
    fv_run run = fv_pool_run(pool, context);
    run.scene = &store->scene;
    if (pool->steady_revision == revision && !emitter->motion.has_varying_forces &&
        !may_feel_fields) {
        return run;
    }
    if (!placement.frame->has_inverse) {
        placement = stand_in(pool, &context->placement, work);
        run.frame = placement.frame;
    }
    fv_place_forces(&placement, emitter, context->parameters, fv_seconds_from_ticks(duration),
                    &work->forces);
    place_turbulence(pool, &placement, &run, &work->forces);
    if (may_feel_fields) {
        fv_feel_fields(&store->fields, (fv_offer){pool, emitter->field_mask},
                       whereabouts(pool, context), placement.frame->matrix.position,
                       emitter->collision.def->fields, &work->forces);
    }
    if (work->forces.traits.has_varying_forces) {
        run.forces = &work->forces;
    } else {
        pool->steady = fv_steady_part(&work->forces);
        pool->steady_revision = revision;
    }
    return run;
}

static void step_living(fv_pool *pool, fv_store *store, const fv_run *run, fv_ticks start) {
    fv_stepping stepping = fv_stepping_for(run, run->now - start, false);
    fv_chunk *previous = NULL;
    for (fv_chunk *chunk = pool->chunks.first; chunk;) {
        fv_chunk *next = chunk->next;
        int dead = fv_step_chunk(store, run, &pool->steady, stepping, chunk);
        pool->chunks.count -= dead;
        store->alive -= dead;
        previous = fv_chunks_tidy(&pool->chunks, store, previous, chunk);
        chunk = next;
    }
}

void fv_pool_step(fv_pool *pool, fv_store *store, const fv_pool_context *context, fv_ticks start,
                  fv_emission emission) {
    workings work;
    fv_run run = run_to_simulate(pool, store, context, context->now - start, &work);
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

static fv_ticks extra_delay(const fv_pool *pool, const fv_pool_context *context) {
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
    fv_schedule_start(&pool->schedule, context->emitter, start + extra_delay(pool, context));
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
    workings work;
    fv_run run = run_to_simulate(pool, store, context, 0, &work);
    if (fv_is_ribbon(context->emitter)) {
        fv_strands_catch_up(pool, store, context, &run, context->now);
    }
    fv_births_manual(pool, store, context, &run, count, phase);
}

void fv_pool_answer(fv_pool *pool, fv_store *store, const fv_pool_context *context,
                    fv_ticks duration, const fv_birth_requests *requests) {
    workings work;
    fv_run run = run_to_simulate(pool, store, context, duration, &work);
    fv_births_requested(pool, store, context, &run, requests);
}

void fv_pool_rebase(fv_pool *pool, const fv_store *store, const fv_pool_context *context,
                    const fv_pose *old_frame) {
    pool->steady_revision = 0;
    memset(pool->velocity, 0, sizeof pool->velocity);
    fv_strands_rebase(pool, context, old_frame);
    if (pool->chunks.count == 0) {
        return;
    }
    const fv_pose *frame = context->placement.frame;
    fv_matrix change = fv_matrix_relative(&frame->matrix, &old_frame->matrix);
    float scale = (float)(old_frame->scale / frame->scale);
    fv_run run = fv_pool_run(pool, context);
    fv_quat turn = fv_pose_relative_rotation(frame, old_frame);
    pool->start_scale *= scale;
    pool->origin = fv_map_point(&change, pool->origin);
    for (fv_chunk *chunk = pool->chunks.first; chunk; chunk = chunk->next) {
        chunk->block.anchor = fv_map_point(&change, chunk->block.anchor);
        chunk->largest *= scale;
        store->kernels->rebase(&run, &change, scale, turn, &chunk->block);
    }
}

void fv_pool_refresh(fv_pool *pool, const fv_store *store, const fv_pool_context *context) {
    pool->steady_revision = 0;
    if (context->emitter->material.stretch == 0) {
        return;
    }
    // An edit may have just made the particles stretched, and their speeds matter.
    fv_run run = fv_pool_run(pool, context);
    for (fv_chunk *chunk = pool->chunks.first; chunk; chunk = chunk->next) {
        if (chunk->block.fastest == 0) {
            store->kernels->measure(&run, &chunk->block);
        }
    }
}

static bool gives_same_values(const fv_number_op *a, const fv_number_op *b) {
    return fv_number_is_pure(b) && a->min == b->min && a->max == b->max && a->purpose == b->purpose;
}

bool fv_pool_prepare_edit(fv_pool *pool, fv_store *store, const fv_pool_context *context,
                          const fv_compiled_emitter *next) {
    const fv_compiled_emitter *emitter = context->emitter;
    if (pool->chunks.count == 0) {
        return true;
    }
    fv_start_set stored = next->stored | fv_written_needs(pool, emitter, next);
    for (int value = 0; value < FV_START_COLOR; value++) {
        stored |= gives_same_values(&emitter->start[value], &next->start[value])
                      ? 0
                      : fv_start_values(value, 1);
    }
    bool fixes_color = !fv_tree_equal(emitter->start_color_tree, next->start_color_tree);
    stored |= fixes_color ? FV_STORED_RGBA : 0;
    fv_run run = fv_pool_run(pool, context);
    return fv_chunks_store_more(&pool->chunks, store, &run, stored, fixes_color);
}

double fv_pool_reach(const fv_pool *pool, const fv_pool_context *context) {
    const fv_pose *frame = context->placement.frame;
    double largest = 0;
    double fastest = 0;
    for (const fv_chunk *chunk = pool->chunks.first; chunk; chunk = chunk->next) {
        largest = fv_max(largest, chunk->largest);
        fastest = fv_max(fastest, chunk->block.fastest);
    }
    const fv_compiled_emitter *emitter = context->emitter;
    const fv_material *material = &emitter->material;
    double size = largest * fv_number_largest(&emitter->size, context->parameters) * frame->scale;
    size *= emitter->has_axes ? fv_largest_axis(emitter->axes, context->parameters) : 1;
    fv_vec3 corner = fv_scale(emitter->corner, size);
    if (material->stretch > 0) {
        // A sheared frame lengthens a vector by at most the root of 3 times its longest axis.
        double speed = fastest * frame->scale * sqrt(3);
        corner.y += emitter->corner.y * material->stretch * speed;
    }
    double extra = (fabsf(emitter->offset) + emitter->margin) * context->placement.instance->scale;
    // Draw data rounds sizes to 1 part in 2,048.
    return 1.002 * fv_length(corner) + extra;
}

fv_bounds fv_pool_bounds(const fv_pool *pool, const fv_pool_context *context) {
    if (pool->chunks.count == 0 || context->emitter->material.type == FV_RENDER_NONE) {
        return fv_bounds_empty();
    }
    fv_bounds centers = fv_pool_centers(pool, context->placement.frame);
    double reach = fv_pool_reach(pool, context);
    fv_vec3 margin = {reach, reach, reach};
    return (fv_bounds){fv_subtract(centers.min, margin), fv_add(centers.max, margin)};
}
