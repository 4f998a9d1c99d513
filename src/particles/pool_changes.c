// Carries a pool's particles through a change of frame, of emitter, of parameters or of time.
#include "particles/pool.h"

#include "effect/tree.h"
#include "particles/remote.h"
#include "particles/strands.h"
#include "particles/written.h"

#include <string.h>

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
    if (pool->chunks.remote) {
        run.start_scale = pool->start_scale;
        pool->chunks.remote->hooks->rebase(pool, &run, &change, scale, turn);
    }
    for (fv_chunk *chunk = pool->chunks.first; chunk; chunk = chunk->next) {
        chunk->block.anchor = fv_map_point(&change, chunk->block.anchor);
        chunk->largest *= scale;
        store->kernels->rebase(&run, &change, scale, turn, &chunk->block);
    }
}

void fv_pool_refresh(fv_pool *pool, const fv_store *store, const fv_pool_context *context) {
    pool->steady_revision = 0;
    if (pool->ration) {
        pool->ration->is_estimated = false;
    }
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

void fv_pool_clear_if_dead(fv_pool *pool, fv_store *store, const fv_pool_context *context) {
    fv_run run = fv_pool_run(pool, context);
    int dead = 0;
    for (const fv_chunk *chunk = pool->chunks.first; chunk; chunk = chunk->next) {
        for (int first = 0; first < chunk->block.count; first += FV_TILE_SIZE) {
            fv_ticks times[FV_TILE_SIZE];
            dead += store->kernels->find_deaths(&run, &chunk->block, first, times);
        }
    }
    if (dead > 0 && dead == pool->chunks.count) {
        fv_chunks_clear(&pool->chunks, store);
    }
}
