// A radix sort, lowest digit first, over only the bits in which the keys differ.
#include "base/sort.h"

enum {
    MOST_DIGIT_BITS = 12,
    FEW_KEYS = 24, // Up to this many are sorted by insertion.
};

// A key less the lowest, with its index in the low half.
typedef uint64_t item;

typedef struct sorting {
    uint32_t *keys; // The result takes their place.
    item *items[2];
    uint32_t *places; // For each value of a digit, where its next item goes.
    size_t count;
    unsigned digit_bits;
} sorting;

bool fv_sorter_reserve(fv_sorter *sorter, const fv_allocator *allocator, size_t count) {
    size_t capacity = fv_round_up(count, 2);
    if (capacity <= sorter->capacity) {
        return true;
    }
    size_t size =
        capacity * (sizeof(uint32_t) + 2 * sizeof(item)) + (sizeof(uint32_t) << MOST_DIGIT_BITS);
    if (!fv_buffer_reserve(&sorter->memory, allocator, size)) {
        return false;
    }
    sorter->capacity = capacity;
    return true;
}

static void sort_few(const sorting *s) {
    item *items = s->items[0];
    for (size_t i = 0; i < s->count; i++) {
        item next = (item)s->keys[i] << 32 | i;
        size_t place = i;
        for (; place > 0 && items[place - 1] > next; place--) {
            items[place] = items[place - 1];
        }
        items[place] = next;
    }
    for (size_t i = 0; i < s->count; i++) {
        s->keys[i] = (uint32_t)items[i];
    }
}

static unsigned width_of(size_t number) {
    unsigned bits = 0;
    for (; number > 0; number >>= 1) {
        bits++;
    }
    return bits;
}

// Makes the items, and returns how many bits their keys have.
static unsigned make_items(const sorting *s) {
    uint32_t lowest = UINT32_MAX;
    uint32_t highest = 0;
    for (size_t i = 0; i < s->count; i++) {
        lowest = s->keys[i] < lowest ? s->keys[i] : lowest;
        highest = s->keys[i] > highest ? s->keys[i] : highest;
    }
    for (size_t i = 0; i < s->count; i++) {
        s->items[0][i] = (item)(s->keys[i] - lowest) << 32 | i;
    }
    return width_of(highest - lowest);
}

static void find_places(const sorting *s, const item *items, unsigned shift) {
    uint32_t mask = (1U << s->digit_bits) - 1;
    memset(s->places, 0, sizeof *s->places << s->digit_bits);
    for (size_t i = 0; i < s->count; i++) {
        s->places[(items[i] >> shift) & mask]++;
    }
    uint32_t total = 0;
    for (uint32_t digit = 0; digit <= mask; digit++) {
        uint32_t count = s->places[digit];
        s->places[digit] = total;
        total += count;
    }
}

static void sort_many(sorting *s) {
    unsigned key_bits = make_items(s);
    unsigned widest = width_of(s->count) < MOST_DIGIT_BITS ? width_of(s->count) : MOST_DIGIT_BITS;
    unsigned passes = key_bits > widest ? (key_bits + widest - 1) / widest : 1;
    s->digit_bits = (key_bits + passes - 1) / passes;
    uint32_t mask = (1U << s->digit_bits) - 1;
    for (unsigned pass = 0; pass < passes; pass++) {
        const item *from = s->items[pass % 2];
        item *to = s->items[1 - pass % 2];
        unsigned shift = 32 + pass * s->digit_bits;
        find_places(s, from, shift);
        for (size_t i = 0; i < s->count; i++) {
            uint32_t place = s->places[(from[i] >> shift) & mask]++;
            if (pass + 1 < passes) {
                to[place] = from[i];
            } else {
                s->keys[place] = (uint32_t)from[i];
            }
        }
    }
}

const uint32_t *fv_sort_keys(fv_sorter *sorter, size_t count) {
    sorting s = {.keys = fv_sorter_keys(sorter), .count = count};
    s.items[0] = (item *)(s.keys + sorter->capacity);
    s.items[1] = s.items[0] + sorter->capacity;
    s.places = (uint32_t *)(s.items[1] + sorter->capacity);
    if (count <= FEW_KEYS) {
        sort_few(&s);
    } else {
        sort_many(&s);
    }
    return s.keys;
}
