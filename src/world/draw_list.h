// What is behind a draw list. It is filled in stages: pieces are gathered and put in order, they
// are grouped into batches, and their data is written.
#ifndef FV_WORLD_DRAW_LIST_H
#define FV_WORLD_DRAW_LIST_H

#include "base/sort.h"
#include "world/batch.h"
#include "world/tracer.h"

/// One emitter of one instance, which becomes a span.
typedef struct fv_piece {
    const fv_compiled_emitter *emitter;
    int instance;
    int index; ///< The emitter's, in its effect.
    int layer;
    int count;      ///< Its records.
    int first_knot; ///< Of a ribbon, in the tracer.
    float depth;
    int batch;
    int span; ///< In its batch.
    fv_bounds bounds;
} fv_piece;

typedef struct fv_full_list {
    fv_draw_list shown; ///< First, so that each can be cast to the other.
    fv_allocator allocator;
    const fv_world *world; ///< What was measured; only compared afterwards.
    uint64_t revision;
    fv_viewpoint view;

    fv_buffer pieces; ///< In the order of playing.
    int piece_count;
    const uint32_t *order; ///< Their indices, in the order of drawing.
    fv_ranker ranker;
    fv_index latest_batches; ///< From an emitter's address to the last of its batches.

    // What the shown list points into.
    fv_buffer batches;
    fv_buffer spans;
    fv_buffer parameters;
    fv_buffer own_data;
    fv_buffer own_ramps;
    fv_buffer data;
    fv_buffer effects;  ///< For each batch, its fv_compiled. Referenced.
    fv_buffer palettes; ///< The fv_palette of each instance that has its own. Referenced.
    int palette_count;

    fv_buffer unsorted; ///< Room for the data of the largest span that is sorted.
    fv_tracer tracer;
} fv_full_list;

static inline fv_piece *fv_piece_at(const fv_full_list *list, int index) {
    return (fv_piece *)list->pieces.data + index;
}

static inline fv_batch *fv_batch_at(const fv_full_list *list, int index) {
    return (fv_batch *)list->batches.data + index;
}

static inline const fv_emitter_state *fv_state_of(const fv_world *world, const fv_piece *piece) {
    return &fv_record_at(world, piece->instance)->parts.emitters[piece->index];
}

// Each stage returns false if there is no memory.

/// draw_order.c: finds the pieces that the camera sees, and their order.
bool fv_gather_pieces(fv_full_list *list);

/// draw_batches.c: gives each piece its batch and span, and each batch its counts.
bool fv_group_pieces(fv_full_list *list);

/// draw_write.c: makes room for the sorting that writing will do.
bool fv_prepare_writing(fv_full_list *list);

void fv_write_pieces(fv_full_list *list, char *data);

#endif
