#include "decals/deadlines.h"

#include <string.h>

static fv_deadline *at(const fv_deadlines *deadlines, int place) {
    return (fv_deadline *)deadlines->heap.data + place;
}

static int *place_of(const fv_deadlines *deadlines, int record) {
    return (int *)deadlines->places.data + record;
}

bool fv_deadlines_reserve(fv_deadlines *deadlines, const fv_allocator *allocator, int last) {
    size_t count = (size_t)last + 1;
    size_t old_size = deadlines->places.size;
    if (!fv_buffer_reserve(&deadlines->heap, allocator, count * sizeof(fv_deadline)) ||
        !fv_buffer_reserve(&deadlines->places, allocator, count * sizeof(int))) {
        return false;
    }
    memset((char *)deadlines->places.data + old_size, 0, deadlines->places.size - old_size);
    return true;
}

static void put(fv_deadlines *deadlines, int place, fv_deadline deadline) {
    *at(deadlines, place) = deadline;
    *place_of(deadlines, deadline.record) = place;
}

// Moves the gap at `place` up or down to where the deadline belongs, and fills it.
static void settle(fv_deadlines *deadlines, int place, fv_deadline deadline) {
    while (place > 1 && deadline.time < at(deadlines, place / 2)->time) {
        put(deadlines, place, *at(deadlines, place / 2));
        place /= 2;
    }
    while (place <= deadlines->count / 2) {
        int child = 2 * place;
        if (child < deadlines->count &&
            at(deadlines, child + 1)->time < at(deadlines, child)->time) {
            child++;
        }
        if (at(deadlines, child)->time >= deadline.time) {
            break;
        }
        put(deadlines, place, *at(deadlines, child));
        place = child;
    }
    put(deadlines, place, deadline);
}

void fv_deadlines_set(fv_deadlines *deadlines, int record, fv_ticks time) {
    int place = *place_of(deadlines, record);
    settle(deadlines, place ? place : ++deadlines->count, (fv_deadline){time, record});
}

void fv_deadlines_clear(fv_deadlines *deadlines, int record) {
    int place = *place_of(deadlines, record);
    if (place == 0) {
        return;
    }
    *place_of(deadlines, record) = 0;
    fv_deadline last = *at(deadlines, deadlines->count--);
    if (last.record != record) {
        settle(deadlines, place, last);
    }
}

int fv_deadlines_due(const fv_deadlines *deadlines, fv_ticks now) {
    return deadlines->count > 0 && at(deadlines, 1)->time <= now ? at(deadlines, 1)->record : 0;
}

void fv_deadlines_free(fv_deadlines *deadlines, const fv_allocator *allocator) {
    fv_buffer_free(&deadlines->heap, allocator);
    fv_buffer_free(&deadlines->places, allocator);
}
