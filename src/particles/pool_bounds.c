// How far a pool's particles reach.
#include "particles/remote.h"

fv_bounds fv_pool_centers(const fv_pool *pool, const fv_pose *frame) {
    const fv_remote *remote = pool->chunks.remote;
    if (remote) {
        // A sheared frame lengthens a vector by at most the root of 3 times its longest axis.
        return fv_grow_bounds(fv_bounds_in_root(frame, remote->origins),
                              remote->flight * (frame->only_moves ? 1 : frame->scale * sqrt(3)));
    }
    fv_bounds bounds = fv_block_bounds(&pool->chunks.first->block);
    for (const fv_chunk *chunk = pool->chunks.first->next; chunk; chunk = chunk->next) {
        bounds = fv_bounds_union(bounds, fv_block_bounds(&chunk->block));
    }
    return fv_bounds_in_root(frame, bounds);
}

double fv_pool_reach(const fv_pool *pool, const fv_pool_context *context) {
    const fv_pose *frame = context->placement.frame;
    double largest = pool->chunks.remote ? pool->chunks.remote->largest : 0;
    double fastest = pool->chunks.remote ? pool->chunks.remote->fastest : 0;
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
    return fv_grow_bounds(fv_pool_centers(pool, context->placement.frame),
                          fv_pool_reach(pool, context));
}
