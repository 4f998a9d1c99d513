#include "particles/fields.h"

#include "base/matrix.h"

#include <string.h>

bool fv_add_offer(fv_offers *list, const fv_allocator *allocator, fv_offer offer, fv_bounds reach,
                  const void *item, size_t size) {
    size_t count = (size_t)list->count;
    if (!fv_buffer_reserve(&list->offers, allocator, (count + 1) * sizeof offer) ||
        !fv_buffer_reserve(&list->reaches, allocator, (count + 1) * sizeof reach) ||
        !fv_buffer_reserve(&list->items, allocator, (count + 1) * size)) {
        return false;
    }
    ((fv_offer *)list->offers.data)[count] = offer;
    ((fv_bounds *)list->reaches.data)[count] = reach;
    memcpy((char *)list->items.data + count * size, item, size);
    list->count++;
    return true;
}

bool fv_close_offers(fv_offers *list, const fv_allocator *allocator) {
    if (list->count > 0 &&
        !fv_sieve_build(&list->sieve, allocator, list->reaches.data, list->count)) {
        list->count = 0;
        return false;
    }
    return true;
}

// The widest gap between two boxes along an axis. It is negative if they overlap.
static double gap_between(const fv_bounds *a, const fv_bounds *b) {
    fv_vec3 before = fv_subtract(a->min, b->max);
    fv_vec3 after = fv_subtract(b->min, a->max);
    return fv_max(fv_max(fv_max(before.x, after.x), fv_max(before.y, after.y)),
                  fv_max(before.z, after.z));
}

static bool is_meant_for(const fv_offer *offer, const fv_seeker *seeker) {
    return (offer->mask & seeker->mask) != 0 && offer->pool != seeker->pool &&
           (offer->loops || !seeker->is_prewarm);
}

// The nearest so far, with room for one too many.
typedef struct choosing {
    int indices[FV_MAX_FELT + 1];
    double gaps[FV_MAX_FELT + 1];
    int count;
    double most; // The gap that any other must be under.
} choosing;

static void drop_farthest(choosing *c) {
    int farthest = 0;
    for (int i = 1; i < c->count; i++) {
        farthest = c->gaps[i] >= c->gaps[farthest] ? i : farthest;
    }
    c->most = c->gaps[farthest];
    c->count--;
    for (int i = farthest; i < c->count; i++) {
        c->indices[i] = c->indices[i + 1];
        c->gaps[i] = c->gaps[i + 1];
    }
}

static void consider(choosing *c, const fv_offers *list, const fv_seeker *seeker, int index) {
    double gap = gap_between((const fv_bounds *)list->reaches.data + index, &seeker->bounds);
    if (gap >= c->most || !is_meant_for((const fv_offer *)list->offers.data + index, seeker)) {
        return;
    }
    c->indices[c->count] = index;
    c->gaps[c->count++] = gap;
    if (c->count > FV_MAX_FELT) {
        drop_farthest(c);
    }
}

int fv_choose_offers(const fv_offers *list, const fv_seeker *seeker, int chosen[FV_MAX_FELT]) {
    if (list->count == 0) {
        return 0;
    }
    choosing c;
    c.count = 0;
    c.most = seeker->roaming;
    fv_sifting sifting = fv_sift(&list->sieve, fv_grow_bounds(seeker->bounds, seeker->roaming));
    for (size_t word = 0; word < list->sieve.words; word++) {
        int index = (int)word * FV_SIEVE_WORD;
        for (uint32_t bits = fv_sifted(&sifting, word); bits != 0; bits >>= 1, index++) {
            if (bits & 1U) {
                consider(&c, list, seeker, index);
            }
        }
    }
    memcpy(chosen, c.indices, (size_t)c.count * sizeof *chosen);
    return c.count;
}

void fv_free_offers(fv_offers *list, const fv_allocator *allocator) {
    fv_buffer_free(&list->offers, allocator);
    fv_buffer_free(&list->items, allocator);
    fv_buffer_free(&list->reaches, allocator);
    fv_buffer_free(&list->sieve.sets, allocator);
}
