// Filling a compute list with passes.
#ifndef FV_COMPUTE_LIST_H
#define FV_COMPUTE_LIST_H

#include "compute/gpu.h"

/// A record that waits to be an item of some pass. They are put in order of level and program.
typedef struct fv_gpu_task {
    int level;
    fv_compute_program program;
    uint32_t record;
    uint32_t size; ///< Its particles.
    uint32_t sort; ///< At a sort to do first, or 0.
} fv_gpu_task;

typedef struct fv_full_compute {
    fv_compute_list shown; ///< First, so that each can be cast to the other.
    fv_allocator allocator;
    fv_words words; ///< Its `lacks_memory` speaks for the whole list.
    fv_words terrain;
    fv_buffer dispatches;
    fv_buffer effects; ///< The fv_compiled that its programs point into. Referenced.
    int effect_count;

    // Working memory.
    fv_buffer tasks;
    int task_count;
    uint32_t pass; ///< The one that is being written.
} fv_full_compute;

void fv_empty_compute(fv_full_compute *list);

/// Shows what has been written. If memory has run out, it empties the list and returns false.
bool fv_close_compute(fv_full_compute *list);

/// Where the constants of one of the recipe's kernels are in the list.
uint32_t fv_place_constants(fv_full_compute *list, const fv_recipe *recipe, fv_kernel kernel);

static inline uint32_t fv_count_tiles(uint32_t size, uint32_t tile) {
    return (size + tile - 1) / tile;
}

/// Nothing else may be added to the words until the pass has ended.
void fv_begin_pass(fv_full_compute *list, uint32_t first, uint32_t second, uint32_t third);

void fv_add_item(fv_full_compute *list, uint32_t record, uint32_t tiles);

/// A pass with no tiles is left out.
void fv_end_pass(fv_full_compute *list, fv_compute_program program, bool waits);

void fv_add_task(fv_full_compute *list, fv_gpu_task task);

static inline const fv_gpu_task *fv_task_at(const fv_full_compute *list, int index) {
    return (const fv_gpu_task *)list->tasks.data + index;
}

/// Fills in a sort of up to `room` entries. Returns the words of scratch that it takes from `at`.
size_t fv_lay_out_sort(fv_words *words, uint32_t sort, uint32_t room, uint32_t width, size_t at);

/// Adds the passes for the tasks, level by level: their sorts, then one for each program.
void fv_run_tasks(fv_full_compute *list);

/// What a list that draws needs for one pool.
typedef struct fv_drawn_span {
    const fv_pool *pool;
    fv_run run;
    const float *data;
    fv_vec3 offset;
    float pull;
    unsigned streams;
    bool is_by_depth;
} fv_drawn_span;

// draw.c. The scratch buffer is counted in `shown.scratch_size`.

/// Starts a list that draws, with room for the corner counts of this many batches.
uint32_t fv_begin_drawing(fv_full_compute *list, const fv_camera *camera, int batch_count);

/// Lays out the nth batch, whose count, streams and span count are set.
uint32_t fv_add_drawn_batch(fv_full_compute *list, fv_batch *batch, int nth, uint32_t view);

void fv_add_drawn_span(fv_full_compute *list, uint32_t batch, int index, const fv_drawn_span *span);

/// False, with the list's error set, if it is too large or memory has run out.
bool fv_end_drawing(fv_full_compute *list, const fv_gpu *gpu);

#endif
