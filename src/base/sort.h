// A stable sort by short keys, in time that grows with their number alone.
#ifndef FV_BASE_SORT_H
#define FV_BASE_SORT_H

#include "base/memory.h"

#include <string.h>

/// Keys are below 2 to the power of this.
#define FV_KEY_BITS 22

/// Working memory. All zeroes is empty.
typedef struct fv_sorter {
    fv_buffer memory;
} fv_sorter;

/// Makes room to sort `count` keys. False if there is no memory.
bool fv_sorter_reserve(fv_sorter *sorter, const fv_allocator *allocator, size_t count);

/// Where to put the keys.
static inline uint32_t *fv_sorter_keys(const fv_sorter *sorter) {
    return sorter->memory.data;
}

/// Returns the keys' indices, lowest key first. They last until the sorter is next used.
const uint32_t *fv_sort_keys(fv_sorter *sorter, size_t count);

/// The same for ranks of 64 bits, which take a sort for each part in which they differ.
typedef struct fv_ranker {
    fv_sorter sorter;
    fv_buffer memory;
} fv_ranker;

bool fv_ranker_reserve(fv_ranker *ranker, const fv_allocator *allocator, size_t count);

static inline uint64_t *fv_ranker_ranks(const fv_ranker *ranker) {
    return ranker->memory.data;
}

const uint32_t *fv_sort_ranks(fv_ranker *ranker, size_t count);

/// A number that orders depths from the furthest to the nearest.
static inline uint32_t fv_rank_of_depth(float depth) {
    float nearness = 0.0f - depth; // Never a negative zero.
    uint32_t bits = 0;
    memcpy(&bits, &nearness, sizeof bits);
    return bits >> 31 ? ~bits : bits | 0x80000000U;
}

void fv_ranker_free(fv_ranker *ranker, const fv_allocator *allocator);

#endif
