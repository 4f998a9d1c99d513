// A radix sort in two passes. The keys are cut into stretches, and each stretch counts its own
// digits, which tells it where its keys go whatever the others are doing.
#include "base/sort_workers.h"

enum {
    DIGIT_BITS = 11,
    DIGITS = 1 << DIGIT_BITS,
    FEWEST_KEYS = 1 << 16,
    MOST_KEYS = 1 << (32 - DIGIT_BITS), // An index and a digit must fit in one word.
};

_Static_assert(FV_KEY_BITS <= 2 * DIGIT_BITS, "a key has two digits");

typedef struct pass {
    const uint32_t *from;
    uint32_t *to;
    bool is_first;
    size_t count;
    int stretches;
    uint32_t (*places)[DIGITS];
} pass;

static bool is_worth_sharing(size_t count) {
    return count >= FEWEST_KEYS && count <= MOST_KEYS;
}

static int stretches_for(const fv_tasks *tasks) {
    return 2 * fv_worker_count(tasks);
}

bool fv_reserve_shared_sort(fv_buffer *memory, const fv_allocator *allocator, const fv_tasks *tasks,
                            size_t count) {
    size_t words = count + (size_t)stretches_for(tasks) * DIGITS;
    return !is_worth_sharing(count) ||
           fv_buffer_reserve(memory, allocator, words * sizeof(uint32_t));
}

static size_t start_of(const pass *p, int stretch) {
    return p->count * (size_t)stretch / (size_t)p->stretches;
}

static void count_digits(void *context, int stretch, int worker) {
    (void)worker;
    const pass *p = context;
    const uint32_t *from = p->from;
    uint32_t *restrict counts = memset(p->places[stretch], 0, sizeof *p->places);
    size_t end = start_of(p, stretch + 1);
    for (size_t i = start_of(p, stretch); i < end; i++) {
        counts[from[i] % DIGITS]++;
    }
}

// The first pass leaves each key's index above its high digit, and the second just the index.
static void move_items(void *context, int stretch, int worker) {
    (void)worker;
    const pass *p = context;
    const uint32_t *from = p->from;
    uint32_t *restrict to = p->to;
    uint32_t *restrict places = p->places[stretch];
    uint32_t index_factor = p->is_first ? DIGITS : 0;
    size_t end = start_of(p, stretch + 1);
    for (size_t i = start_of(p, stretch); i < end; i++) {
        to[places[from[i] % DIGITS]++] = (uint32_t)i * index_factor | from[i] >> DIGIT_BITS;
    }
}

static void run_pass(pass *p, const fv_tasks *tasks) {
    fv_for_each(tasks, p->stretches, count_digits, p);
    uint32_t total = 0;
    for (int digit = 0; digit < DIGITS; digit++) {
        for (int stretch = 0; stretch < p->stretches; stretch++) {
            uint32_t found = p->places[stretch][digit];
            p->places[stretch][digit] = total;
            total += found;
        }
    }
    fv_for_each(tasks, p->stretches, move_items, p);
}

const uint32_t *fv_sort_keys_on_workers(fv_sorter *sorter, fv_buffer *memory, const fv_tasks *tasks,
                                        size_t count) {
    if (!is_worth_sharing(count)) {
        return fv_sort_keys(sorter, count);
    }
    int stretches = stretches_for(tasks);
    uint32_t *keys = fv_sorter_keys(sorter);
    uint32_t *items = (uint32_t *)memory->data + (size_t)stretches * DIGITS;
    run_pass(&(pass){keys, items, true, count, stretches, memory->data}, tasks);
    run_pass(&(pass){items, keys, false, count, stretches, memory->data}, tasks);
    return keys;
}
