// Gives a range of triangles keys that keep neighbours together, and sorts it in two radix passes.
#include "geometry/builder.h"

void fv_sort_start(fv_triangle_sorter *sorter, uint32_t begin, uint32_t end) {
    sorter->pass = FV_SORT_MEASURE;
    sorter->begin = sorter->next = begin;
    sorter->end = end;
    sorter->centers = fv_empty_box();
    sorter->low_bone = UINT32_MAX;
    sorter->high_bone = 0;
}

static const uint32_t *corners_of(const fv_surface *surface, fv_sort_item item) {
    return (const uint32_t *)surface->stores[FV_STORE_INDICES].data + (size_t)item.triangle * 3;
}

// Three times the centre, which sorts the same.
static inline quad center_of(const fv_surface *surface, fv_sort_item item) {
    const uint32_t *corners = corners_of(surface, item);
    return q_add(q_add(fv_stored_vector(surface, FV_STORE_POSITIONS, corners[0]),
                       fv_stored_vector(surface, FV_STORE_POSITIONS, corners[1])),
                 fv_stored_vector(surface, FV_STORE_POSITIONS, corners[2]));
}

static uint32_t bone_of(const fv_surface *surface, fv_sort_item item) {
    return fv_influences_of(surface, corners_of(surface, item)[0])->bone;
}

static bool sorts_by_bone(const fv_triangle_sorter *sorter) {
    return sorter->low_bone < sorter->high_bone;
}

static void measure(fv_triangle_sorter *sorter, const fv_surface *surface, uint32_t stop) {
    const fv_sort_item *items = fv_sort_items(surface);
    fv_box centers = sorter->centers;
    for (uint32_t i = sorter->next; i < stop; i++) {
        centers = fv_box_with(centers, center_of(surface, items[i]));
    }
    sorter->centers = centers;
    for (uint32_t i = sorter->next; i < stop && surface->layout.influences > 0; i++) {
        uint32_t bone = bone_of(surface, items[i]);
        sorter->low_bone = bone < sorter->low_bone ? bone : sorter->low_bone;
        sorter->high_bone = bone > sorter->high_bone ? bone : sorter->high_bone;
    }
}

// Each bit of the key halves the cells' longest side, so a flat mesh wastes none on its height.
static void plan_curve(fv_triangle_sorter *sorter) {
    float extent[4];
    q_store(extent, q_sub(sorter->centers.max, sorter->centers.min));
    float cell[3] = {extent[0], extent[1], extent[2]};
    int cells[3] = {1, 1, 1};
    sorter->key_bits[0][0] = sorter->key_bits[1][0] = sorter->key_bits[2][0] = 0;
    for (int bit = 2 * sorter->digit_bits - 1; bit >= 0; bit--) {
        int axis = cell[1] > cell[0] ? 1 : 0;
        axis = cell[2] > cell[axis] ? 2 : axis;
        if (cells[axis] == 1 << FV_DIGIT_BITS || cell[axis] < 1e-20f) {
            break;
        }
        uint32_t *bits = sorter->key_bits[axis];
        for (int i = cells[axis] - 1; i >= 0; i--) {
            bits[2 * i + 1] = bits[i] | 1U << bit;
            bits[2 * i] = bits[i];
        }
        cells[axis] *= 2;
        cell[axis] /= 2;
    }
    // A little short, so that the farthest centre is still in the last cell.
    float density[4] = {0};
    for (int axis = 0; axis < 3; axis++) {
        density[axis] = cells[axis] > 1 ? 0.9999f / cell[axis] : 0;
    }
    sorter->cells_per_unit = q_load(density);
}

static void plan_keys(fv_triangle_sorter *sorter) {
    uint32_t keys_wanted = sorts_by_bone(sorter) ? sorter->high_bone - sorter->low_bone + 1
                                                 : (sorter->end - sorter->begin) * 4;
    sorter->digit_bits = 1;
    while (sorter->digit_bits < FV_DIGIT_BITS && 1U << 2 * sorter->digit_bits < keys_wanted) {
        sorter->digit_bits++;
    }
    if (!sorts_by_bone(sorter)) {
        plan_curve(sorter);
    }
    memset(sorter->places[0], 0, sizeof(uint32_t) << sorter->digit_bits);
    memset(sorter->places[1], 0, sizeof(uint32_t) << sorter->digit_bits);
}

static inline uint32_t key_of(const fv_triangle_sorter *sorter, const fv_surface *surface,
                              fv_sort_item item) {
    if (sorts_by_bone(sorter)) {
        return bone_of(surface, item) - sorter->low_bone;
    }
    quad cell = q_mul(q_sub(center_of(surface, item), sorter->centers.min), sorter->cells_per_unit);
    return sorter->key_bits[0][(int)q_lane(cell, 0)] | sorter->key_bits[1][(int)q_lane(cell, 1)] |
           sorter->key_bits[2][(int)q_lane(cell, 2)];
}

static void make_keys(fv_triangle_sorter *sorter, const fv_surface *surface, uint32_t stop) {
    fv_sort_item *items = fv_sort_items(surface);
    int bits = sorter->digit_bits;
    for (uint32_t i = sorter->next; i < stop; i++) {
        uint32_t key = key_of(sorter, surface, items[i]);
        items[i].key = key;
        sorter->places[0][key & ((1U << bits) - 1)]++;
        sorter->places[1][key >> bits]++;
    }
}

static void turn_counts_into_places(fv_triangle_sorter *sorter) {
    for (int digit = 0; digit < 2; digit++) {
        uint32_t place = sorter->begin;
        for (int value = 0; value < 1 << sorter->digit_bits; value++) {
            uint32_t count = sorter->places[digit][value];
            sorter->places[digit][value] = place;
            place += count;
        }
    }
}

static void scatter(fv_triangle_sorter *sorter, int digit, const fv_sort_item *from,
                    fv_sort_item *to, uint32_t stop) {
    int shift = digit * sorter->digit_bits;
    uint32_t mask = (1U << sorter->digit_bits) - 1;
    uint32_t *places = sorter->places[digit];
    for (uint32_t i = sorter->next; i < stop; i++) {
        to[places[from[i].key >> shift & mask]++] = from[i];
    }
}

static void finish_pass(fv_triangle_sorter *sorter) {
    if (sorter->pass == FV_SORT_MEASURE) {
        plan_keys(sorter);
    } else if (sorter->pass == FV_SORT_MAKE_KEYS) {
        turn_counts_into_places(sorter);
    }
    sorter->pass = sorter->pass == FV_SORT_HIGH_DIGIT ? FV_SORT_IDLE : sorter->pass + 1;
    sorter->next = sorter->begin;
}

uint32_t fv_sort_slice(fv_triangle_sorter *sorter, const fv_surface *surface) {
    fv_sort_item *spare = surface->stores[FV_STORE_TRIANGLES].data;
    uint32_t stop = fv_slice_end(sorter->next, sorter->end);
    uint32_t count = stop - sorter->next;
    if (sorter->pass == FV_SORT_MEASURE) {
        measure(sorter, surface, stop);
    } else if (sorter->pass == FV_SORT_MAKE_KEYS) {
        make_keys(sorter, surface, stop);
    } else if (sorter->pass == FV_SORT_LOW_DIGIT) {
        scatter(sorter, 0, fv_sort_items(surface), spare, stop);
    } else {
        scatter(sorter, 1, spare, fv_sort_items(surface), stop);
    }
    sorter->next = stop;
    if (stop == sorter->end) {
        finish_pass(sorter);
    }
    return count;
}
