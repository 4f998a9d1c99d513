// The instances are cut into sections, each of which one worker gathers and one writes. Working
// memory belongs to a section and not to a worker, so its size does not depend on who is quickest.
// A piece that is too large for one worker is written a chunk at a time by all.
#include "draw/list_workers.h"

#include "base/sort_workers.h"
#include "particles/crew.h"

#include <string.h>

enum {
    SECTIONS_PER_WORKER = 8,
    RECORDS_PER_MOVE = 8192,

    // In nanoseconds, as in fv_demand.
    COST_OF_A_PIECE = 100,
    COST_OF_A_SPRITE = 1,
    COST_OF_SORTING = 3,
    COST_OF_A_KNOT = 20,
};

typedef struct section {
    int first_instance; // The next section's is the first that it does not have.
    int first_piece;
    int piece_count;
    bool has_failed;
    fv_buffer pieces;
    fv_buffer unsorted;
    fv_sorter sorter;
    fv_tracer tracer;
} section;

// One chunk of a large piece.
typedef struct slice {
    const fv_piece *piece;
    const fv_chunk *chunk;
    int first; // Of the piece's particles.
} slice;

typedef struct fv_draw_workers {
    fv_buffer sections;
    int section_count;
    int64_t large; // The cost from which a piece is.
    fv_buffer slices;
    int slice_count;
    int direct_count; // The first slices are of pieces that need no sorting.
    fv_buffer sort_memory;
} fv_draw_workers;

static const fv_tasks *tasks_of(const fv_full_list *list) {
    return &list->world->store.crew->tasks;
}

static section *section_at(const fv_full_list *list, int index) {
    return (section *)list->workers->sections.data + index;
}

static const slice *slice_at(const fv_full_list *list, int index) {
    return (const slice *)list->workers->slices.data + index;
}

// The list as a worker sees it: with the section's working memory in the place of its own.
static fv_full_list window_on(const fv_full_list *list, const section *part) {
    fv_full_list window = *list;
    window.unsorted = part->unsorted;
    window.ranker.sorter = part->sorter;
    window.tracer = part->tracer;
    return window;
}

void fv_free_draw_workers(fv_full_list *list) {
    fv_draw_workers *workers = list->workers;
    if (!workers) {
        return;
    }
    for (size_t i = 0; i < workers->sections.size / sizeof(section); i++) {
        section *part = section_at(list, (int)i);
        fv_buffer_free(&part->pieces, &list->allocator);
        fv_buffer_free(&part->unsorted, &list->allocator);
        fv_buffer_free(&part->sorter.memory, &list->allocator);
        fv_tracer_free(&part->tracer, &list->allocator);
    }
    fv_buffer_free(&workers->sections, &list->allocator);
    fv_buffer_free(&workers->slices, &list->allocator);
    fv_buffer_free(&workers->sort_memory, &list->allocator);
    fv_release(&list->allocator, workers, sizeof *workers);
}

// Gathering.

// What is seen and what it costs show only once it is gathered, so the last drawing stands in.
bool fv_draw_needs_workers(const fv_full_list *list) {
    return list->world->store.alive * COST_OF_A_SPRITE >= FV_WORTH_SPREADING ||
           list->last_cost >= FV_WORTH_SPREADING;
}

static bool reserve_sections(fv_full_list *list, int count) {
    if (!list->workers) {
        list->workers = fv_allocate(&list->allocator, sizeof *list->workers);
        if (!list->workers) {
            return false;
        }
        *list->workers = (fv_draw_workers){0};
    }
    fv_buffer *sections = &list->workers->sections;
    size_t before = sections->size / sizeof(section);
    if (!fv_buffer_reserve(sections, &list->allocator, (size_t)count * sizeof(section))) {
        return false;
    }
    for (size_t i = before; i < sections->size / sizeof(section); i++) {
        *section_at(list, (int)i) = (section){0};
    }
    return true;
}

// One more section, which stays empty, marks the end.
static bool cut_sections(fv_full_list *list) {
    const fv_world *world = list->world;
    int most = SECTIONS_PER_WORKER * tasks_of(list)->worker_count;
    if (!reserve_sections(list, most + 1)) {
        return false;
    }
    int count = world->instance_count < most ? world->instance_count : most;
    int index = world->first;
    int passed = 0;
    for (int i = 0; i < count; i++) {
        for (; passed < (int64_t)world->instance_count * i / count; passed++) {
            index = fv_record_at(world, index)->next;
        }
        section_at(list, i)->first_instance = index;
    }
    section_at(list, count)->first_instance = FV_NONE;
    list->workers->section_count = count;
    return true;
}

static void gather_section(void *context, int index, int worker) {
    (void)worker;
    section *part = section_at(context, index);
    fv_full_list window = window_on(context, part);
    window.pieces = part->pieces;
    window.tracer.knot_count = 0;
    part->has_failed = !fv_gather_instances(&window, part->first_instance, part[1].first_instance);
    part->pieces = window.pieces;
    part->piece_count = window.piece_count;
    part->tracer = window.tracer;
}

bool fv_gather_on_workers(fv_full_list *list) {
    if (!cut_sections(list)) {
        return false;
    }
    fv_for_each(tasks_of(list), list->workers->section_count, gather_section, list);
    for (int i = 0; i < list->workers->section_count; i++) {
        section *part = section_at(list, i);
        size_t size = (size_t)part->piece_count * sizeof(fv_piece);
        size_t used = (size_t)list->piece_count * sizeof(fv_piece);
        if (part->has_failed || !fv_buffer_reserve(&list->pieces, &list->allocator, used + size)) {
            return false;
        }
        if (size > 0) {
            memcpy((char *)list->pieces.data + used, part->pieces.data, size);
        }
        part->first_piece = list->piece_count;
        list->piece_count += part->piece_count;
    }
    return true;
}

// Planning the writing.

static int64_t cost_of(const fv_piece *piece) {
    int each = fv_is_ribbon(piece->emitter)       ? COST_OF_A_KNOT
               : fv_needs_sorting(piece->emitter) ? COST_OF_A_SPRITE + COST_OF_SORTING
                                                  : COST_OF_A_SPRITE;
    return COST_OF_A_PIECE + (int64_t)piece->count * each;
}

static bool is_large(const fv_full_list *list, const fv_piece *piece) {
    return cost_of(piece) >= list->workers->large && !fv_is_ribbon(piece->emitter);
}

static bool add_slices(fv_full_list *list, const fv_piece *piece) {
    fv_draw_workers *workers = list->workers;
    slice next = {piece, fv_state_of(list->world, piece)->pool.chunks.first, 0};
    for (; next.chunk; next.first += next.chunk->block.count, next.chunk = next.chunk->next) {
        size_t size = ((size_t)workers->slice_count + 1) * sizeof(slice);
        if (!fv_buffer_reserve(&workers->slices, &list->allocator, size)) {
            return false;
        }
        ((slice *)workers->slices.data)[workers->slice_count++] = next;
    }
    return piece->emitter->sort != FV_SORT_DEPTH ||
           fv_reserve_shared_sort(&workers->sort_memory, &list->allocator, tasks_of(list),
                                  (size_t)piece->count);
}

static bool slice_large_pieces(fv_full_list *list, bool are_sorted) {
    for (int i = 0; i < list->piece_count; i++) {
        const fv_piece *piece = fv_piece_at(list, i);
        if (is_large(list, piece) && fv_needs_sorting(piece->emitter) == are_sorted &&
            !add_slices(list, piece)) {
            return false;
        }
    }
    return true;
}

static bool reserve_sorting(const fv_full_list *list, section *part) {
    const fv_piece *largest = NULL; // Of its emitter, which fixes the streams.
    for (int i = 0; i < part->piece_count; i++) {
        const fv_piece *piece = fv_piece_at(list, part->first_piece + i);
        bool fits = largest && largest->emitter == piece->emitter && largest->count >= piece->count;
        if (fits || !fv_needs_sorting(piece->emitter) || is_large(list, piece)) {
            continue;
        }
        largest = piece;
        if (!fv_reserve_sorting(&part->unsorted, &part->sorter, &list->allocator,
                                fv_batch_at(list, piece->batch), piece->count)) {
            return false;
        }
    }
    return true;
}

bool fv_prepare_workers_to_write(fv_full_list *list) {
    int64_t most = 0;
    bool has_sorting = false;
    list->last_cost = 0;
    for (int i = 0; i < list->piece_count; i++) {
        int64_t cost = cost_of(fv_piece_at(list, i));
        list->last_cost += cost;
        most = cost > most ? cost : most;
        has_sorting |= fv_needs_sorting(fv_piece_at(list, i)->emitter);
    }
    if (!list->is_on_workers) {
        return true;
    }
    fv_draw_workers *workers = list->workers;
    int64_t share = list->last_cost / (4 * (int64_t)tasks_of(list)->worker_count);
    workers->large = share > FV_WORTH_SPREADING ? share : FV_WORTH_SPREADING;
    workers->slice_count = 0;
    bool has_memory = most < workers->large || slice_large_pieces(list, false);
    workers->direct_count = workers->slice_count;
    has_memory = has_memory && (most < workers->large || slice_large_pieces(list, true));
    for (int i = 0; has_sorting && has_memory && i < workers->section_count; i++) {
        has_memory = reserve_sorting(list, section_at(list, i));
    }
    return has_memory;
}

// Writing.

typedef struct writing {
    fv_full_list *list;
    char *data;
    // For a large piece that is sorted.
    const slice *slices;
    fv_draw_target unsorted;
    fv_draw_target sorted;
    const uint32_t *order;
} writing;

static void write_section(const writing *w, const section *part) {
    fv_full_list window = window_on(w->list, part);
    int end = part->first_piece + part->piece_count;
    for (int first = part->first_piece; first < end;) {
        int last = w->list->workers->slice_count > 0 ? first : end;
        while (last < end && !is_large(w->list, fv_piece_at(w->list, last))) {
            last++;
        }
        window.pieces.data = fv_piece_at(w->list, first);
        window.piece_count = last - first;
        fv_write_pieces(&window, w->data);
        first = last + 1;
    }
}

static fv_draw_target target_of(const writing *w, const fv_piece *piece) {
    const fv_batch *batch = fv_batch_at(w->list, piece->batch);
    return fv_batch_target(batch, w->data, batch->spans[piece->span].first);
}

static void write_slice(const writing *w, const slice *part, fv_draw_target target) {
    fv_advance_target(&target, part->first);
    fv_write_chunk(w->list, part->piece, part->chunk, &target);
}

// The sections come first, as they take longest.
static void write_directly(void *context, int item, int worker) {
    (void)worker;
    const writing *w = context;
    int sections = w->list->workers->section_count;
    if (item < sections) {
        write_section(w, section_at(w->list, item));
    } else {
        const slice *part = slice_at(w->list, item - sections);
        write_slice(w, part, target_of(w, part->piece));
    }
}

static void write_unsorted(void *context, int item, int worker) {
    (void)worker;
    const writing *w = context;
    write_slice(w, &w->slices[item], w->unsorted);
}

static void move_into_order(void *context, int item, int worker) {
    (void)worker;
    const writing *w = context;
    int first = item * RECORDS_PER_MOVE;
    int left = w->slices->piece->count - first;
    fv_draw_target target = w->sorted;
    fv_advance_target(&target, first);
    fv_move_records(&w->unsorted, w->order + first,
                    (size_t)(left < RECORDS_PER_MOVE ? left : RECORDS_PER_MOVE), &target);
}

static void write_sorted(writing *w, int slice_count) {
    fv_full_list *list = w->list;
    const fv_tasks *tasks = tasks_of(list);
    const fv_piece *piece = w->slices->piece;
    w->unsorted = fv_unsorted_target(list, piece);
    w->sorted = target_of(w, piece);
    fv_for_each(tasks, slice_count, write_unsorted, w);
    w->order = w->unsorted.depth.keys
                   ? fv_sort_keys_on_workers(&list->ranker.sorter, &list->workers->sort_memory,
                                             tasks, (size_t)piece->count)
                   : fv_newest_first(list, (size_t)piece->count);
    fv_for_each(tasks, (piece->count + RECORDS_PER_MOVE - 1) / RECORDS_PER_MOVE, move_into_order,
                w);
}

void fv_write_on_workers(fv_full_list *list, char *data) {
    const fv_draw_workers *workers = list->workers;
    writing w = {.list = list};
    w.data = data;
    fv_for_each(list->last_cost >= FV_WORTH_SPREADING ? tasks_of(list) : &(fv_tasks){0},
                workers->section_count + workers->direct_count, write_directly, &w);
    for (int first = workers->direct_count, end = first; first < workers->slice_count;
         first = end) {
        w.slices = slice_at(list, first);
        while (end < workers->slice_count && slice_at(list, end)->piece == w.slices->piece) {
            end++;
        }
        write_sorted(&w, end - first);
    }
}
