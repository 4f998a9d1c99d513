// Writes a list's data, with each span's particles in the order that its emitter asks for.
#include "draw/list.h"

#include "base/matrix.h"

#include <string.h>

// Room for one stream of a span that waits to be sorted. The next starts on a cache line.
static size_t unsorted_size(const fv_batch *batch, int stream, int count) {
    size_t stride = (batch->streams >> stream) & 1U ? (size_t)batch->strides[stream] : 0;
    return fv_round_up(stride * (size_t)count, FV_BLOCK_ALIGNMENT);
}

bool fv_reserve_sorting(fv_buffer *unsorted, fv_sorter *sorter, const fv_allocator *allocator,
                        const fv_batch *batch, int count) {
    size_t size = FV_BLOCK_ALIGNMENT;
    for (int stream = 0; stream < FV_STREAM_COUNT; stream++) {
        size += unsorted_size(batch, stream, count);
    }
    return fv_buffer_reserve(unsorted, allocator, size) &&
           fv_sorter_reserve(sorter, allocator, (size_t)count);
}

bool fv_prepare_writing(fv_full_list *list) {
    for (int i = 0; i < list->shown.batch_count; i++) {
        const fv_batch *batch = fv_batch_at(list, i);
        if (!fv_needs_sorting(batch->material.compiled)) {
            continue;
        }
        int most = 0;
        for (int span = 0; span < batch->span_count; span++) {
            most = batch->spans[span].count > most ? batch->spans[span].count : most;
        }
        if (!fv_reserve_sorting(&list->unsorted, &list->ranker.sorter, &list->allocator, batch,
                                most)) {
            return false;
        }
    }
    return true;
}

// Sets the run, and completes a target whose streams and keys are set.
static inline void start_piece(const fv_full_list *list, const fv_piece *piece, const fv_span *span,
                               fv_run *run, fv_draw_target *target) {
    const fv_world *world = list->world;
    fv_pool_context context =
        fv_context_of(world, fv_record_at(world, piece->instance), piece->index);
    fv_set_run(run, &fv_state_of(world, piece)->pool, &context);
    target->size_scale = (float)run->frame->scale;
    target->span = (uint16_t)piece->span;
    target->pull = context.emitter->offset * span->scale;
    target->view = &list->view;
    target->data = span->data;
    if (target->streams[FV_STREAM_ORIENTATION]) {
        target->turn = fv_pose_rotation(run->frame);
    }
}

static inline void write_block(const fv_full_list *list, const fv_run *run, const fv_block *block,
                               fv_draw_target *target) {
    const fv_matrix *frame = &run->frame->matrix;
    target->offset = fv_add(fv_subtract(frame->position, list->shown.camera.origin),
                            fv_map_vector(frame, block->anchor));
    list->world->store.kernels->draw(run, block, target);
}

void fv_write_chunk(const fv_full_list *list, const fv_piece *piece, const fv_chunk *chunk,
                    fv_draw_target *target) {
    fv_run run;
    start_piece(list, piece, &fv_batch_at(list, piece->batch)->spans[piece->span], &run, target);
    write_block(list, &run, &chunk->block, target);
}

// Writes the piece's particles oldest first.
static void write_particles(fv_full_list *list, const fv_piece *piece, const fv_span *span,
                            fv_draw_target *target) {
    const fv_pool *pool = &fv_state_of(list->world, piece)->pool;
    fv_run run;
    start_piece(list, piece, span, &run, target);
    if (fv_is_ribbon(piece->emitter)) {
        fv_tracing traced = fv_tracing_of(&list->tracer, pool, piece->first_knot, piece->count);
        list->world->store.kernels->draw_ribbon(&run, &traced, target);
        return;
    }
    for (const fv_chunk *chunk = pool->chunks.first; chunk; chunk = chunk->next) {
        write_block(list, &run, &chunk->block, target);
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

fv_draw_target fv_unsorted_target(const fv_full_list *list, const fv_piece *piece) {
    const fv_batch *batch = fv_batch_at(list, piece->batch);
    fv_draw_target target = {.strides = batch->strides,
                             .has_other_streams = batch->streams != 1U << FV_STREAM_SPRITE};
    char *memory = fv_align(list->unsorted.data, FV_BLOCK_ALIGNMENT);
    for (int stream = 0; stream < FV_STREAM_COUNT; stream++) {
        size_t size = unsorted_size(batch, stream, piece->count);
        target.streams[stream] = size > 0 ? memory : NULL;
        memory += size;
    }
    if (piece->emitter->sort == FV_SORT_DEPTH) {
        target.depth =
            keys_across(&list->shown.camera, piece->bounds, fv_sorter_keys(&list->ranker.sorter));
    }
    return target;
}

const uint32_t *fv_newest_first(const fv_full_list *list, size_t count) {
    uint32_t *order = fv_sorter_keys(&list->ranker.sorter);
    for (size_t i = 0; i < count; i++) {
        order[i] = (uint32_t)(count - 1 - i);
    }
    return order;
}

void fv_move_records(const fv_draw_target *from, const uint32_t *order, size_t count,
                     const fv_draw_target *to) {
    for (int stream = 0; stream < FV_STREAM_COUNT; stream++) {
        if (to->streams[stream]) {
            gather_stream(from->streams[stream], order, count, (size_t)to->strides[stream],
                          to->streams[stream]);
        }
    }
}

// The particles go by way of the list's own memory, so that a mapped buffer is written in order.
static void write_sorted(fv_full_list *list, const fv_piece *piece, const fv_span *span,
                         const fv_draw_target *target) {
    size_t count = (size_t)span->count;
    fv_draw_target unsorted = fv_unsorted_target(list, piece);
    fv_draw_target moving = unsorted;
    write_particles(list, piece, span, &moving);
    const uint32_t *order = unsorted.depth.keys ? fv_sort_keys(&list->ranker.sorter, count)
                                                : fv_newest_first(list, count);
    fv_move_records(&unsorted, order, count, target);
}

// In the order of playing, which is nearer to that of the world's memory than the drawing order.
void fv_write_pieces(fv_full_list *list, char *data) {
    fv_draw_target target = {0};
    for (int i = 0; i < list->piece_count; i++) {
        const fv_piece *piece = fv_piece_at(list, i);
        const fv_batch *batch = fv_batch_at(list, piece->batch);
        const fv_span *span = &batch->spans[piece->span];
        if (piece->is_on_gpu) {
            continue;
        }
        fv_aim_target(&target, batch, data, span->first);
        if (!fv_needs_sorting(piece->emitter)) {
            write_particles(list, piece, span, &target);
        } else {
            write_sorted(list, piece, span, &target);
        }
    }
}
