// Writes a list's data, with each span's particles in the order that its emitter asks for.
#include "world/draw_list.h"

#include "base/matrix.h"

#include <string.h>

// A batch of just this span's particles, laid out from 0. Returns its size.
static size_t lay_out_alone(const fv_batch *batch, int count, fv_batch *alone) {
    *alone = *batch;
    alone->count = count;
    return fv_lay_out_batch(alone, 0);
}

// A ribbon's strands were put in order as it was traced.
static bool needs_sorting(const fv_compiled_emitter *emitter) {
    return emitter->sort != FV_SORT_OLDEST_FIRST && !fv_is_ribbon(emitter);
}

bool fv_prepare_writing(fv_full_list *list) {
    for (int i = 0; i < list->shown.batch_count; i++) {
        const fv_batch *batch = fv_batch_at(list, i);
        if (!needs_sorting(batch->material.compiled)) {
            continue;
        }
        int most = 0;
        for (int span = 0; span < batch->span_count; span++) {
            most = batch->spans[span].count > most ? batch->spans[span].count : most;
        }
        fv_batch alone;
        size_t size = lay_out_alone(batch, most, &alone) + FV_BLOCK_ALIGNMENT;
        if (!fv_buffer_reserve(&list->unsorted, &list->allocator, size) ||
            !fv_sorter_reserve(&list->ranker.sorter, &list->allocator, (size_t)most)) {
            return false;
        }
    }
    return true;
}

// Writes the piece's particles oldest first. Only the target's streams and keys need be set.
static void write_particles(fv_full_list *list, const fv_piece *piece, const fv_span *span,
                            fv_draw_target *target) {
    const fv_world *world = list->world;
    const fv_pool *pool = &fv_state_of(world, piece)->pool;
    fv_pool_context context =
        fv_context_of(world, fv_record_at(world, piece->instance), piece->index);
    fv_run run = fv_pool_run(pool, &context);
    target->size_scale = (float)run.frame->scale;
    target->span = (uint16_t)piece->span;
    target->pull = context.emitter->offset * span->scale;
    target->view = &list->view;
    target->data = span->data;
    if (fv_is_ribbon(piece->emitter)) {
        fv_tracing traced = fv_tracing_of(&list->tracer, pool, piece->first_knot, piece->count);
        world->store.kernels->draw_ribbon(&run, &traced, target);
        return;
    }
    if (target->streams[FV_STREAM_ORIENTATION]) {
        target->turn = fv_pose_rotation(run.frame);
    }
    fv_vec3 frame_offset = fv_subtract(run.frame->matrix.position, list->shown.camera.origin);
    for (const fv_chunk *chunk = pool->chunks.first; chunk; chunk = chunk->next) {
        target->offset =
            fv_add(frame_offset, fv_map_vector(&run.frame->matrix, chunk->block.anchor));
        world->store.kernels->draw(&run, &chunk->block, target);
        if (chunk->next) {
            fv_advance_target(target, chunk->block.count);
        }
    }
}

// Inlined with a size that is known, each copy is a move or two.
static inline void gather(const char *from, const uint32_t *order, size_t count, size_t size,
                          char *restrict to) {
    for (size_t i = 0; i < count; i++) {
        memcpy(to + i * size, from + order[i] * size, size);
    }
}

static void gather_stream(const char *from, const uint32_t *order, size_t count, size_t size,
                          char *to) {
    switch (size) {
    case sizeof(fv_sprite):
        gather(from, order, count, sizeof(fv_sprite), to);
        break;
    case sizeof(fv_orientation):
        gather(from, order, count, sizeof(fv_orientation), to);
        break;
    case sizeof(fv_identity): // And an fv_movement.
        gather(from, order, count, sizeof(fv_identity), to);
        break;
    case sizeof(fv_frame):
        gather(from, order, count, sizeof(fv_frame), to);
        break;
    default:
        gather(from, order, count, size, to);
        break;
    }
}

// Keys that rise from the far side of a box to the near side. They count in a power of two from
// the camera's origin, so two particles that stand still seldom change between tied and ordered.
static fv_depth_keys keys_across(const fv_camera *camera, fv_bounds bounds, uint32_t *keys) {
    fv_vec3 backward = {camera->view[2], camera->view[6], camera->view[10]};
    fv_vec3 middle = fv_subtract(fv_scale(fv_add(bounds.min, bounds.max), 0.5), camera->origin);
    double range = fv_dot(fv_absolute(backward), fv_subtract(bounds.max, bounds.min));
    int exponent = 0;
    (void)frexp(fv_max(range, 1e-12), &exponent);
    double scale = ldexp(1, FV_KEY_BITS - exponent);
    double lowest = floor((fv_dot(middle, backward) - range / 2) * scale);
    return (fv_depth_keys){keys, fv_scale(backward, scale), -lowest};
}

// The particles go by way of the list's own memory, so that a mapped buffer is written in order.
static void write_sorted(fv_full_list *list, const fv_piece *piece, const fv_span *span,
                         const fv_draw_target *target) {
    size_t count = (size_t)span->count;
    bool is_by_depth = piece->emitter->sort == FV_SORT_DEPTH;
    char *memory = fv_align(list->unsorted.data, FV_BLOCK_ALIGNMENT);
    uint32_t *keys = fv_sorter_keys(&list->ranker.sorter);
    fv_batch alone;
    lay_out_alone(fv_batch_at(list, piece->batch), span->count, &alone);
    fv_draw_target unsorted = fv_batch_target(&alone, memory, 0);
    if (is_by_depth) {
        unsorted.depth = keys_across(&list->shown.camera, piece->bounds, keys);
    }
    write_particles(list, piece, span, &unsorted);

    for (size_t i = 0; !is_by_depth && i < count; i++) {
        keys[i] = (uint32_t)(count - 1 - i);
    }
    const uint32_t *order = is_by_depth ? fv_sort_keys(&list->ranker.sorter, count) : keys;
    for (int stream = 0; stream < FV_STREAM_COUNT; stream++) {
        if (target->streams[stream]) {
            gather_stream(memory + alone.offsets[stream], order, count,
                          (size_t)alone.strides[stream], target->streams[stream]);
        }
    }
}

// In the order of playing, which is nearer to that of the world's memory than the drawing order.
void fv_write_pieces(fv_full_list *list, char *data) {
    fv_draw_target target = {0};
    for (int i = 0; i < list->piece_count; i++) {
        const fv_piece *piece = fv_piece_at(list, i);
        const fv_batch *batch = fv_batch_at(list, piece->batch);
        const fv_span *span = &batch->spans[piece->span];
        fv_aim_target(&target, batch, data, span->first);
        if (!needs_sorting(piece->emitter)) {
            write_particles(list, piece, span, &target);
        } else {
            write_sorted(list, piece, span, &target);
        }
    }
}
