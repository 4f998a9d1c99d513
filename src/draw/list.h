// What is behind a draw list. It is filled in stages: pieces are gathered and put in order, they
// are grouped into batches, and their data is written.
#ifndef FV_DRAW_LIST_H
#define FV_DRAW_LIST_H

#include "base/sort.h"
#include "draw/tracer.h"
#include "world/batch.h"

/// One emitter of one instance, which becomes a span.
typedef struct fv_piece {
    const fv_compiled_emitter *emitter;
    int instance;
    int index; ///< The emitter's, in its effect.
    int layer;
    bool is_on_gpu;
    int count;      ///< Its records in the list's own data.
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

    struct fv_compute_list *compute; ///< Or NULL. src/compute makes it, and says how to destroy it.
    void (*destroy_compute)(struct fv_compute_list *list);

    // In a world with workers. They need their own of any working memory above: see `window_on`.
    bool is_on_workers;
    int64_t last_cost;
    struct fv_draw_workers *workers;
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

/// order.c: adds the pieces that the camera sees of the instances from `first` up to `end`.
bool fv_gather_instances(fv_full_list *list, int first, int end);

bool fv_order_pieces(fv_full_list *list);

/// batches.c: gives each piece its batch and span, and each batch its counts.
bool fv_group_pieces(fv_full_list *list);

/// write.c: makes room for the sorting that writing will do.
bool fv_prepare_writing(fv_full_list *list);

void fv_write_pieces(fv_full_list *list, char *data);

// The parts of that, for workers that share one piece.

/// A ribbon's strands were put in order as it was traced.
static inline bool fv_needs_sorting(const fv_compiled_emitter *emitter) {
    return emitter->sort != FV_SORT_OLDEST_FIRST && !fv_is_ribbon(emitter);
}

/// Makes room to sort `count` of the batch's particles.
bool fv_reserve_sorting(fv_buffer *unsorted, fv_sorter *sorter, const fv_allocator *allocator,
                        const fv_batch *batch, int count);

/// Only the target's streams and keys need be set.
void fv_write_chunk(const fv_full_list *list, const fv_piece *piece, const fv_chunk *chunk,
                    fv_draw_target *target);

/// Where a piece goes before it is sorted. It has keys if that is by depth.
fv_draw_target fv_unsorted_target(const fv_full_list *list, const fv_piece *piece);

/// The order of a piece that is sorted by age.
const uint32_t *fv_newest_first(const fv_full_list *list, size_t count);

/// Copies the records that `order` names, in every stream.
void fv_move_records(const fv_draw_target *from, const uint32_t *order, size_t count,
                     const fv_draw_target *to);

#endif
