#include "particles/fields.h"

#include "base/matrix.h"

#include <string.h>

bool fv_add_offer(fv_offers *list, const fv_allocator *allocator, fv_offer offer, const void *item,
                  size_t size) {
    size_t count = (size_t)list->count;
    if (!fv_buffer_reserve(&list->offers, allocator, (count + 1) * sizeof offer) ||
        !fv_buffer_reserve(&list->items, allocator, (count + 1) * size)) {
        return false;
    }
    ((fv_offer *)list->offers.data)[count] = offer;
    memcpy((char *)list->items.data + count * size, item, size);
    list->count++;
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

// From a list of one too many. Returns the gap that any other must now be under.
static double drop_farthest(int *chosen, double *gaps) {
    int farthest = 0;
    for (int i = 1; i <= FV_MAX_FELT; i++) {
        farthest = gaps[i] >= gaps[farthest] ? i : farthest;
    }
    double gap = gaps[farthest];
    for (int i = farthest; i < FV_MAX_FELT; i++) {
        chosen[i] = chosen[i + 1];
        gaps[i] = gaps[i + 1];
    }
    return gap;
}

int fv_choose_offers(const fv_offers *list, const fv_seeker *seeker, int chosen[FV_MAX_FELT]) {
    const fv_offer *offers = list->offers.data;
    int found[FV_MAX_FELT + 1];
    double gaps[FV_MAX_FELT + 1];
    double most = seeker->roaming;
    int count = 0;
    for (int i = 0; i < list->count; i++) {
        double gap = gap_between(&offers[i].reach, &seeker->bounds);
        if (gap >= most || !is_meant_for(&offers[i], seeker)) {
            continue;
        }
        found[count] = i;
        gaps[count] = gap;
        if (count == FV_MAX_FELT) {
            most = drop_farthest(found, gaps);
        } else {
            count++;
        }
    }
    memcpy(chosen, found, (size_t)count * sizeof *chosen);
    return count;
}

void fv_free_fields(fv_fields *fields, const fv_allocator *allocator) {
    fv_buffer_free(&fields->forces.offers, allocator);
    fv_buffer_free(&fields->forces.items, allocator);
    fv_buffer_free(&fields->colliders.offers, allocator);
    fv_buffer_free(&fields->colliders.items, allocator);
}
