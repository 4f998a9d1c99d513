#include "compute/list.h"

#include <stdlib.h>

enum {
    MOST_GROUPS = 65535, // Along one axis of a dispatch.
    // The first pass of a sort compares each entry with this many. Later ones merge that many runs.
    FIRST_WAYS = 32,
    LATER_WAYS = 4,
};

fv_compute_list *fv_compute_list_create(const fv_allocator *allocator) {
    fv_full_compute *list = fv_allocate(allocator, sizeof *list);
    if (!list) {
        return NULL;
    }
    *list = (fv_full_compute){.allocator = fv_allocator_or_default(allocator)};
    list->words.allocator = list->terrain.allocator = &list->allocator;
    return &list->shown;
}

void fv_empty_compute(fv_full_compute *list) {
    for (int i = 0; i < list->effect_count; i++) {
        fv_compiled_release(((fv_compiled **)list->effects.data)[i]);
    }
    fv_clear_words(&list->words);
    fv_clear_words(&list->terrain);
    list->effect_count = list->task_count = 0;
    list->shown = (fv_compute_list){.error = list->shown.error};
}

void fv_compute_list_destroy(fv_compute_list *list) {
    if (!list) {
        return;
    }
    fv_full_compute *full = (fv_full_compute *)list;
    fv_allocator allocator = full->allocator;
    fv_empty_compute(full);
    fv_free_words(&full->words);
    fv_free_words(&full->terrain);
    fv_buffer_free(&full->dispatches, &allocator);
    fv_buffer_free(&full->effects, &allocator);
    fv_buffer_free(&full->tasks, &allocator);
    fv_release(&allocator, full, sizeof *full);
}

bool fv_close_compute(fv_full_compute *list) {
    if (list->words.lacks_memory || list->terrain.lacks_memory) {
        fv_empty_compute(list);
        return fv_fail_memory(&list->shown.error);
    }
    list->shown.words = list->words.buffer.data;
    list->shown.words_size = list->words.count * sizeof(uint32_t);
    list->shown.dispatches = list->dispatches.data;
    list->shown.terrain = list->terrain.count > 0 ? list->terrain.buffer.data : NULL;
    list->shown.terrain_size = list->terrain.count * sizeof(uint32_t);
    return true;
}

// Makes room for one more than `count`.
static bool grow(fv_full_compute *list, fv_buffer *buffer, int count, size_t size) {
    list->words.lacks_memory |=
        !fv_buffer_reserve(buffer, &list->allocator, ((size_t)count + 1) * size);
    return !list->words.lacks_memory;
}

// Keeps the effect alive as long as the list holds this work.
static void keep_effect(fv_full_compute *list, fv_compiled *compiled) {
    if (grow(list, &list->effects, list->effect_count, sizeof(void *))) {
        ((fv_compiled **)list->effects.data)[list->effect_count++] = fv_compiled_retain(compiled);
    }
}

uint32_t fv_place_constants(fv_full_compute *list, const fv_recipe *recipe, fv_kernel kernel) {
    const fv_words *constants = &recipe->constants[kernel];
    uint32_t at = fv_recall_words(&list->words, constants);
    if (at != 0) {
        return at;
    }
    keep_effect(list, recipe->compiled);
    return fv_note_words(&list->words, constants,
                         fv_copy_words(&list->words, constants->buffer.data, constants->count));
}

void fv_begin_pass(fv_full_compute *list, uint32_t first, uint32_t second, uint32_t third) {
    const uint32_t head[FV_PASS_ITEMS + 1] = {[FV_PASS_ARGUMENTS] = first, second, third};
    list->pass = fv_copy_words(&list->words, head, FV_COUNT_OF(head));
}

void fv_add_item(fv_full_compute *list, uint32_t record, uint32_t tiles) {
    fv_words *words = &list->words;
    if (tiles == 0) {
        return;
    }
    uint32_t first = fv_word_at(words, list->pass + FV_PASS_TILES);
    fv_copy_words(words, (uint32_t[]){first, record}, 2);
    fv_set_word(words, list->pass + FV_PASS_TILES, first + tiles);
    fv_set_word(words, list->pass + FV_PASS_ITEMS,
                fv_word_at(words, list->pass + FV_PASS_ITEMS) + 1);
}

void fv_end_pass(fv_full_compute *list, fv_compute_program program, bool waits) {
    uint32_t tiles = fv_word_at(&list->words, list->pass + FV_PASS_TILES);
    if (tiles == 0 ||
        !grow(list, &list->dispatches, list->shown.dispatch_count, sizeof(fv_dispatch))) {
        return;
    }
    uint32_t rows = fv_count_tiles(tiles, MOST_GROUPS);
    ((fv_dispatch *)list->dispatches.data)[list->shown.dispatch_count++] = (fv_dispatch){
        .program = program,
        .pass = (int32_t)list->pass,
        .groups = {fv_count_tiles(tiles, rows), rows},
        .waits = waits,
    };
}

void fv_add_task(fv_full_compute *list, fv_gpu_task task) {
    if (grow(list, &list->tasks, list->task_count, sizeof task)) {
        ((fv_gpu_task *)list->tasks.data)[list->task_count++] = task;
    }
}

static uint32_t ways_after(uint64_t run) {
    return run == 1 ? FIRST_WAYS : LATER_WAYS;
}

size_t fv_lay_out_sort(fv_words *words, uint32_t sort, uint32_t room, uint32_t width, size_t at) {
    size_t side = 0;
    for (uint64_t run = 1; run < room; run *= ways_after(run)) {
        side = 1 - side;
    }
    fv_set_word(words, sort + FV_SORT_ROOM, room);
    fv_set_word(words, sort + FV_SORT_WIDTH, width);
    fv_set_word(words, sort + FV_SORT_ENTRIES, (uint32_t)at);
    fv_set_word(words, sort + FV_SORT_RESULT, (uint32_t)(at + side * room * width));
    return (size_t)2 * room * width;
}

// Each list takes part in as many passes as its own room calls for.
static void sort_tasks(fv_full_compute *list, int first, int end) {
    bool has_more = true;
    uint32_t side = 0;
    for (uint64_t run = 1; has_more; run *= ways_after(run), side = 1 - side) {
        has_more = false;
        fv_begin_pass(list, (uint32_t)run, ways_after(run), side);
        for (int i = first; i < end; i++) {
            uint32_t sort = fv_task_at(list, i)->sort;
            uint32_t room = sort ? fv_word_at(&list->words, sort + FV_SORT_ROOM) : 0;
            if (run < room) {
                fv_add_item(list, sort, fv_count_tiles(room, FV_GPU_TILE));
                has_more = true;
            }
        }
        fv_end_pass(list, fv_shared_program(FV_KERNEL_MERGE), true);
    }
}

static int compare_tasks(const void *first, const void *second) {
    const fv_gpu_task *a = first;
    const fv_gpu_task *b = second;
    if (a->level != b->level) {
        return a->level - b->level;
    }
    if (a->program.key != b->program.key) {
        return a->program.key < b->program.key ? -1 : 1;
    }
    return (a->record > b->record) - (a->record < b->record);
}

// The programs of one level do not wait for each other.
static void run_level(fv_full_compute *list, int first, int end) {
    sort_tasks(list, first, end);
    int first_dispatch = list->shown.dispatch_count;
    while (first < end) {
        fv_compute_program program = fv_task_at(list, first)->program;
        fv_begin_pass(list, 0, 0, 0);
        for (; first < end && fv_task_at(list, first)->program.key == program.key; first++) {
            const fv_gpu_task *task = fv_task_at(list, first);
            bool is_idle = program.kernel == FV_KERNEL_DRAW && program.streams == 0;
            fv_add_item(list, task->record, is_idle ? 0 : fv_count_tiles(task->size, FV_GPU_TILE));
        }
        fv_end_pass(list, program, list->shown.dispatch_count == first_dispatch);
    }
}

void fv_run_tasks(fv_full_compute *list) {
    if (list->task_count == 0 || list->words.lacks_memory) {
        return;
    }
    qsort(list->tasks.data, (size_t)list->task_count, sizeof(fv_gpu_task), compare_tasks);
    for (int first = 0, end = 0; first < list->task_count; first = end) {
        while (end < list->task_count &&
               fv_task_at(list, end)->level == fv_task_at(list, first)->level) {
            end++;
        }
        run_level(list, first, end);
    }
}
