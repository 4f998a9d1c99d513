// A radix sort, lowest digit first, with digits as wide as the number of keys repays.
#include "base/sort.h"

#include <string.h>

enum {
    FEW_KEYS = 64, // Up to this many are each compared with every other.
    MANY_KEYS = 1024,
    MOST_PACKED = 1 << 21, // Past this, an index and a wide digit do not fit in one word.
    NARROW_DIGIT = 8,
    WIDE_DIGIT = 11,
    MOST_PLACES = 2 << WIDE_DIGIT,
    GROUP = 16, // Loops over whole groups compile to vector code with no remainder.
};

bool fv_sorter_reserve(fv_sorter *sorter, const fv_allocator *allocator, size_t count) {
    size_t words = 3 * fv_round_up(count, GROUP) + MOST_PLACES;
    return fv_buffer_reserve(&sorter->memory, allocator, words * sizeof(uint32_t));
}

// With its index in its low bits no key ties, so its place is the number of lower ones.
static void sort_few(const uint32_t *keys, size_t count, uint32_t *order) {
    int32_t unique[FEW_KEYS];
    size_t padded = fv_round_up(count, GROUP);
    for (size_t i = 0; i < padded; i++) {
        unique[i] = i < count ? (int32_t)(keys[i] << NARROW_DIGIT | i) : INT32_MAX;
    }
    int32_t places[FEW_KEYS];
    for (size_t i = 0; i < count; i++) {
        int32_t lower = 0;
        for (size_t other = 0; other < padded; other++) {
            lower += unique[other] < unique[i];
        }
        places[i] = lower;
    }
    for (size_t i = 0; i < count; i++) {
        order[places[i]] = (uint32_t)i;
    }
}

static inline uint32_t digit_of(uint32_t key, unsigned bits, unsigned pass) {
    return (key >> (pass * bits)) & ((1U << bits) - 1);
}

// For each pass and each value of its digit, where the first key with that value goes.
static inline void find_places(const uint32_t *keys, size_t count, unsigned bits, unsigned passes,
                               uint32_t *restrict places) {
    memset(places, 0, (passes * sizeof *places) << bits);
    for (size_t i = 0; i < count; i++) {
        for (unsigned pass = 0; pass < passes; pass++) {
            places[(pass << bits) + digit_of(keys[i], bits, pass)]++;
        }
    }
    for (unsigned pass = 0; pass < passes; pass++) {
        uint32_t total = 0;
        for (uint32_t i = pass << bits; i < (pass + 1) << bits; i++) {
            uint32_t found = places[i];
            places[i] = total;
            total += found;
        }
    }
}

// Each item is an index with the digits that are still to come below it, and each pass uses up
// the lowest of them. Returns which of `items` holds the result.
static inline unsigned sort_packed(const uint32_t *keys, size_t count, unsigned bits,
                                   uint32_t *restrict places, uint32_t *items[2]) {
    unsigned passes = (FV_KEY_BITS + bits - 1) / bits;
    find_places(keys, count, bits, passes, places);
    for (size_t i = 0; i < count; i++) {
        uint32_t item = (uint32_t)i << ((passes - 1) * bits) | keys[i] >> bits;
        items[0][places[digit_of(keys[i], bits, 0)]++] = item;
    }
    for (unsigned pass = 1; pass < passes; pass++) {
        const uint32_t *restrict from = items[(pass - 1) % 2];
        uint32_t *restrict to = items[pass % 2];
        for (size_t i = 0; i < count; i++) {
            to[places[(pass << bits) + digit_of(from[i], bits, 0)]++] = from[i] >> bits;
        }
    }
    return (passes - 1) % 2;
}

// The result is in the second of `items`.
static void sort_unpacked(const uint32_t *keys, size_t count, uint32_t *places,
                          uint32_t *items[2]) {
    find_places(keys, count, WIDE_DIGIT, 2, places);
    for (size_t i = 0; i < count; i++) {
        items[0][places[digit_of(keys[i], WIDE_DIGIT, 0)]++] = (uint32_t)i;
    }
    for (size_t i = 0; i < count; i++) {
        uint32_t digit = digit_of(keys[items[0][i]], WIDE_DIGIT, 1);
        items[1][places[(1U << WIDE_DIGIT) + digit]++] = items[0][i];
    }
}

const uint32_t *fv_sort_keys(fv_sorter *sorter, size_t count) {
    uint32_t *keys = fv_sorter_keys(sorter);
    size_t stride = fv_round_up(count, GROUP);
    uint32_t *orders[] = {keys + stride, keys + 2 * stride};
    uint32_t *places = keys + 3 * stride;
    if (count <= FEW_KEYS) {
        sort_few(keys, count, orders[0]);
        return orders[0];
    }
    if (count > MOST_PACKED) {
        sort_unpacked(keys, count, places, orders);
        return orders[1];
    }
    return orders[count < MANY_KEYS ? sort_packed(keys, count, NARROW_DIGIT, places, orders)
                                    : sort_packed(keys, count, WIDE_DIGIT, places, orders)];
}

bool fv_ranker_reserve(fv_ranker *ranker, const fv_allocator *allocator, size_t count) {
    return fv_sorter_reserve(&ranker->sorter, allocator, count) &&
           fv_buffer_reserve(&ranker->memory, allocator,
                             count * (sizeof(uint64_t) + 2 * sizeof(uint32_t)));
}

// Each sort is stable, so it keeps the order of those by the lower parts.
const uint32_t *fv_sort_ranks(fv_ranker *ranker, size_t count) {
    uint64_t *ranks = fv_ranker_ranks(ranker);
    uint32_t *order = (uint32_t *)(ranks + count);
    uint32_t *before = order + count;
    bool is_in_order = true;
    uint64_t differing = 0;
    for (size_t i = 0; i < count; i++) {
        is_in_order &= i == 0 || ranks[i - 1] <= ranks[i];
        differing |= ranks[i] ^ ranks[0];
        order[i] = (uint32_t)i;
    }
    uint32_t *keys = fv_sorter_keys(&ranker->sorter);
    for (unsigned shift = 0; !is_in_order && shift < 64 && differing >> shift != 0;
         shift += FV_KEY_BITS) {
        for (size_t i = 0; i < count; i++) {
            before[i] = order[i];
            keys[i] = (ranks[order[i]] >> shift) & ((1U << FV_KEY_BITS) - 1);
        }
        const uint32_t *sorted = fv_sort_keys(&ranker->sorter, count);
        for (size_t i = 0; i < count; i++) {
            order[i] = before[sorted[i]];
        }
    }
    return order;
}

void fv_ranker_free(fv_ranker *ranker, const fv_allocator *allocator) {
    fv_buffer_free(&ranker->sorter.memory, allocator);
    fv_buffer_free(&ranker->memory, allocator);
}
