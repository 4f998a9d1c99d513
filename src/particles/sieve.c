#include "particles/sieve.h"

#include "base/matrix.h"

#include <string.h>

enum {
    SLABS = 32,
    STARTS = 0, // Each of these is followed by the sets for y and z.
    ENDS = 3
};

static uint32_t *set_at(const fv_sieve *sieve, int side, int slab) {
    return (uint32_t *)sieve->sets.data + (size_t)(side * SLABS + slab) * sieve->words;
}

static void find_slabs(const fv_sieve *sieve, fv_vec3 point, int slabs[3]) {
    fv_vec3 offset = fv_subtract(point, sieve->corner);
    slabs[0] = (int)fv_clamp(offset.x * sieve->slabs_per_unit.x, 0, SLABS - 1);
    slabs[1] = (int)fv_clamp(offset.y * sieve->slabs_per_unit.y, 0, SLABS - 1);
    slabs[2] = (int)fv_clamp(offset.z * sieve->slabs_per_unit.z, 0, SLABS - 1);
}

// The slabs span the boxes that have edges.
static void lay_slabs(fv_sieve *sieve, const fv_bounds *boxes, int count) {
    fv_bounds all = {{0, 0, 0}, {0, 0, 0}};
    bool is_first = true;
    for (int i = 0; i < count; i++) {
        if (boxes[i].max.x < HUGE_VAL) {
            all = is_first ? boxes[i] : fv_bounds_union(all, boxes[i]);
            is_first = false;
        }
    }
    fv_vec3 size = fv_subtract(all.max, all.min);
    sieve->corner = all.min;
    sieve->slabs_per_unit = (fv_vec3){SLABS / fv_max(size.x, 1e-9), SLABS / fv_max(size.y, 1e-9),
                                      SLABS / fv_max(size.z, 1e-9)};
}

static void add_point(const fv_sieve *sieve, int sides, fv_vec3 point, int box) {
    int slabs[3];
    find_slabs(sieve, point, slabs);
    for (int axis = 0; axis < 3; axis++) {
        set_at(sieve, sides + axis, slabs[axis])[box / FV_SIEVE_WORD] |= 1U << box % FV_SIEVE_WORD;
    }
}

static void add_set(const fv_sieve *sieve, int side, int from, int to) {
    const uint32_t *source = set_at(sieve, side, from);
    uint32_t *target = set_at(sieve, side, to);
    for (size_t word = 0; word < sieve->words; word++) {
        target[word] |= source[word];
    }
}

bool fv_sieve_build(fv_sieve *sieve, const fv_allocator *allocator, const fv_bounds *boxes,
                    int count) {
    size_t words = ((size_t)count + FV_SIEVE_WORD - 1) / FV_SIEVE_WORD;
    size_t size = words * sizeof(uint32_t) * SLABS * 6;
    if (!fv_buffer_reserve(&sieve->sets, allocator, size)) {
        return false;
    }
    sieve->words = words;
    memset(sieve->sets.data, 0, size);
    lay_slabs(sieve, boxes, count);
    for (int i = 0; i < count; i++) {
        add_point(sieve, STARTS, boxes[i].min, i);
        add_point(sieve, ENDS, boxes[i].max, i);
    }
    for (int axis = 0; axis < 3; axis++) {
        for (int slab = 1; slab < SLABS; slab++) {
            add_set(sieve, STARTS + axis, slab - 1, slab);
            add_set(sieve, ENDS + axis, SLABS - slab, SLABS - slab - 1);
        }
    }
    return true;
}

fv_sifting fv_sift(const fv_sieve *sieve, fv_bounds box) {
    int first[3];
    int last[3];
    find_slabs(sieve, box.min, first);
    find_slabs(sieve, box.max, last);
    fv_sifting sifting;
    for (int axis = 0; axis < 3; axis++) {
        sifting.sets[STARTS + axis] = set_at(sieve, STARTS + axis, last[axis]);
        sifting.sets[ENDS + axis] = set_at(sieve, ENDS + axis, first[axis]);
    }
    return sifting;
}
