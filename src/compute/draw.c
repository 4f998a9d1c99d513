// Plans the work that writes the streams of a draw list's batches on the GPU.
#include "compute/list.h"

#include "draw/list.h"
#include "space/camera.h"

enum {
    SCRATCH_ALIGNMENT = 32, // Bytes, as for a stream.
    DEPTH_ENTRY_SIZE = 2,
};

// Returns where they start, in words.
static uint32_t take_scratch(fv_full_compute *list, size_t words) {
    size_t at = list->shown.scratch_size / sizeof(uint32_t);
    list->shown.scratch_size += words * sizeof(uint32_t);
    return (uint32_t)at;
}

uint32_t fv_begin_drawing(fv_full_compute *list, const fv_camera *camera, int batch_count) {
    fv_words *words = &list->words;
    fv_empty_compute(list);
    take_scratch(list, FV_TOTALS_SIZE);
    fv_add_words(words, 1 + (size_t)batch_count);

    fv_viewpoint point = fv_camera_viewpoint(camera);
    uint32_t view = fv_add_words(words, FV_VIEW_SIZE);
    fv_set_word(words, view + FV_VIEW_IS_PERSPECTIVE, point.is_perspective);
    fv_set_vector(words, view + FV_VIEW_EYE, point.eye);
    fv_set_vector(words, view + FV_VIEW_RIGHT, point.right);
    fv_set_vector(words, view + FV_VIEW_UP, point.up);
    fv_set_vector(words, view + FV_VIEW_BACKWARD,
                  (fv_vec3){camera->view[2], camera->view[6], camera->view[10]});
    return view;
}

uint32_t fv_add_drawn_batch(fv_full_compute *list, fv_batch *batch, int nth, uint32_t view) {
    fv_words *words = &list->words;
    uint32_t at = fv_add_words(words, FV_DRAWN_STREAMS + FV_STREAM_COUNT);
    uint32_t spans = fv_add_words(words, (size_t)batch->span_count * FV_SPAN_SIZE);
    uint32_t command = take_scratch(list, FV_COMMAND_SIZE);
    uint32_t corners = 1 + (uint32_t)nth;
    batch->command_offset = command * sizeof(uint32_t);
    batch->corners_offset = corners * sizeof(uint32_t);
    list->shown.scratch_size =
        fv_lay_out_batch(batch, fv_round_up(list->shown.scratch_size, SCRATCH_ALIGNMENT));

    fv_set_word(words, corners, 4);
    fv_set_word(words, at + FV_DRAWN_COMMAND, command);
    fv_set_word(words, at + FV_DRAWN_CORNERS, corners);
    fv_set_word(words, at + FV_DRAWN_VIEW, view);
    fv_set_word(words, at + FV_DRAWN_SPAN_COUNT, (uint32_t)batch->span_count);
    fv_set_word(words, at + FV_DRAWN_SPANS, spans);
    for (uint32_t stream = 0; stream < FV_STREAM_COUNT; stream++) {
        fv_set_word(words, at + FV_DRAWN_STREAMS + stream,
                    (uint32_t)(batch->offsets[stream] / sizeof(uint32_t)));
    }
    return at;
}

void fv_add_drawn_span(fv_full_compute *list, uint32_t batch, int index,
                       const fv_drawn_span *span) {
    fv_words *words = &list->words;
    const fv_gpu_pool *pool = fv_gpu_pool_of(&span->pool->chunks);
    const fv_recipe *recipe = pool->recipe;
    uint32_t room = (uint32_t)pool->most_alive;
    uint32_t at = fv_word_at(words, batch + FV_DRAWN_SPANS) + (uint32_t)index * FV_SPAN_SIZE;
    fv_set_word(words, batch + FV_DRAWN_CONSTANTS,
                fv_place_constants(list, recipe, FV_KERNEL_DRAW));
    fv_set_word(words, at + FV_SORT_COUNT, take_scratch(list, 2));
    fv_set_word(words, at + FV_SORT_ROOM, room);
    if (span->is_by_depth) {
        uint32_t entries = take_scratch(list, 0);
        take_scratch(list, fv_lay_out_sort(words, at, room, DEPTH_ENTRY_SIZE, entries));
    }
    fv_set_word(words, at + FV_SPAN_SLOT, (uint32_t)pool->slot - 1);
    fv_set_word(words, at + FV_SPAN_SERIAL, pool->serial);
    fv_set_word(words, at + FV_SPAN_BATCH, batch);
    fv_set_word(words, at + FV_SPAN_INDEX, (uint32_t)index);
    fv_set_word(words, at + FV_SPAN_RUN, fv_write_run(words, &span->run, recipe->compiled));
    fv_set_vector(words, at + FV_SPAN_OFFSET, span->offset);
    fv_set_number(words, at + FV_SPAN_PULL, span->pull);
    if (span->data) {
        size_t floats = 4 * (size_t)recipe->emitter->material.channel_count;
        fv_set_word(words, at + FV_SPAN_DATA, fv_copy_words(words, span->data, floats));
    }
    fv_compute_program program = fv_with_streams(recipe->programs[FV_KERNEL_DRAW], span->streams);
    fv_add_task(list, (fv_gpu_task){0, program, at, room, span->is_by_depth ? at : 0});
}

// A batch is tallied along with its first span.
static void add_tally(fv_full_compute *list, const fv_gpu *gpu) {
    fv_begin_pass(list, gpu->has_state, 0, 0);
    for (int i = 0; i < list->task_count; i++) {
        uint32_t span = fv_task_at(list, i)->record;
        fv_add_item(list, fv_word_at(&list->words, span + FV_SPAN_BATCH),
                    fv_word_at(&list->words, span + FV_SPAN_INDEX) == 0);
    }
    fv_end_pass(list, fv_shared_program(FV_KERNEL_TALLY), true);
}

bool fv_end_drawing(fv_full_compute *list, const fv_gpu *gpu) {
    size_t size = list->shown.scratch_size;
    if (size > gpu->most_words * sizeof(uint32_t)) {
        fv_empty_compute(list);
        return fv_fail(
            &list->shown.error, FV_ERROR_LIMIT,
            "drawing the GPU's particles may take %zu bytes, and its largest buffer has %zu", size,
            gpu->most_words * sizeof(uint32_t));
    }
    add_tally(list, gpu);
    fv_begin_pass(list, 0, 0, 0);
    for (int i = 0; i < list->task_count; i++) {
        const fv_gpu_task *task = fv_task_at(list, i);
        fv_add_item(list, task->record, task->sort ? fv_count_tiles(task->size, FV_GPU_TILE) : 0);
    }
    fv_end_pass(list, fv_shared_program(FV_KERNEL_KEYS), true);
    fv_run_tasks(list);
    return fv_close_compute(list);
}

// Returns how many batches are on the GPU.
static int count_spans(fv_full_list *list) {
    for (int i = 0; i < list->piece_count; i++) {
        const fv_piece *piece = fv_piece_at(list, i);
        if (piece->is_on_gpu) {
            fv_span *span = (fv_span *)&fv_batch_at(list, piece->batch)->spans[piece->span];
            span->count = fv_gpu_pool_of(&fv_state_of(list->world, piece)->pool.chunks)->most_alive;
        }
    }
    int count = 0;
    for (int i = 0; i < list->shown.batch_count; i++) {
        fv_batch *batch = fv_batch_at(list, i);
        for (int span = 0; batch->is_on_gpu && span < batch->span_count; span++) {
            ((fv_span *)batch->spans)[span].first = batch->count;
            batch->count += batch->spans[span].count;
        }
        count += batch->is_on_gpu;
    }
    return count;
}

static void add_piece(fv_full_list *list, const fv_piece *piece, uint32_t record) {
    const fv_batch *batch = fv_batch_at(list, piece->batch);
    const fv_span *span = &batch->spans[piece->span];
    const fv_pool *pool = &fv_state_of(list->world, piece)->pool;
    fv_pool_context context =
        fv_context_of(list->world, fv_record_at(list->world, piece->instance), piece->index);
    const fv_matrix *frame = &context.placement.frame->matrix;
    fv_drawn_span drawn = {
        .pool = pool,
        .run = fv_pool_run(pool, &context),
        .data = span->data,
        .offset = fv_add(fv_subtract(frame->position, list->shown.camera.origin),
                         fv_map_vector(frame, fv_gpu_pool_of(&pool->chunks)->anchor)),
        .pull = context.emitter->offset * span->scale,
        .streams = batch->streams,
        .is_by_depth = context.emitter->sort == FV_SORT_DEPTH,
    };
    fv_add_drawn_span((fv_full_compute *)list->compute, record, piece->span, &drawn);
}

bool fv_plan_gpu_draw(fv_full_list *list) {
    int count = count_spans(list);
    if (count == 0) {
        return true;
    }
    if (!list->compute) {
        list->compute = fv_compute_list_create(&list->allocator);
        list->destroy_compute = fv_compute_list_destroy;
    }
    if (!list->compute) {
        return fv_fail_memory(&list->shown.error);
    }
    fv_full_compute *work = (fv_full_compute *)list->compute;
    uint32_t view = fv_begin_drawing(work, &list->shown.camera, count);
    uint32_t records = fv_add_words(&work->words, (size_t)list->shown.batch_count);
    for (int i = 0, nth = 0; i < list->shown.batch_count; i++) {
        if (fv_batch_at(list, i)->is_on_gpu) {
            fv_set_word(&work->words, records + (uint32_t)i,
                        fv_add_drawn_batch(work, fv_batch_at(list, i), nth++, view));
        }
    }
    for (int i = 0; i < list->piece_count; i++) {
        const fv_piece *piece = fv_piece_at(list, i);
        if (piece->is_on_gpu) {
            add_piece(list, piece, fv_word_at(&work->words, records + (uint32_t)piece->batch));
        }
    }
    if (!fv_end_drawing(work, list->world->gpu)) {
        list->shown.error = work->shown.error;
        return false;
    }
    list->shown.compute = list->compute;
    return true;
}
