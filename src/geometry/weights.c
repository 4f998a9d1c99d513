#include "geometry/weights.h"

#include "geometry/poser.h"

static void add_leaf(fv_triangle_table *table, const fv_surface *surface, const fv_branch *leaf,
                     fv_element element) {
    fv_weighed_triangle *all = table->triangles.data;
    fv_triangle triangles[FV_MAX_LEAF_TRIANGLES];
    int count = fv_leaf_triangles(surface, leaf, triangles);
    for (int i = 0; i < count; i++) {
        const uint32_t *at = triangles[i].corners;
        quad corners[] = {fv_bind_position(surface, at[0]), fv_bind_position(surface, at[1]),
                          fv_bind_position(surface, at[2])};
        float size = fv_triangle_size(corners, element);
        if (size > 1e-30f && isfinite(size)) {
            all[table->count] = (fv_weighed_triangle){1, table->count, {at[0], at[1], at[2]}, size};
            table->count++;
            table->total += size;
        }
    }
}

// A triangle's size, in slots.
static double share_of(const fv_triangle_table *table, uint32_t index) {
    const fv_weighed_triangle *all = table->triangles.data;
    return (double)all[index].size * table->count / table->total;
}

// The next triangle from `index` on that overfills its slot, or that does not.
static uint32_t find_next(const fv_triangle_table *table, uint32_t index, bool is_large) {
    while (index < table->count && (share_of(table, index) > 1) != is_large) {
        index++;
    }
    return index;
}

// One large triangle at a time fills up the slots of small ones. When less than a slot of it is
// left, the next fills up its own.
static void pair_slots(fv_triangle_table *table) {
    fv_weighed_triangle *all = table->triangles.data;
    uint32_t small = find_next(table, 0, false);
    uint32_t large = find_next(table, 0, true);
    double left = large < table->count ? share_of(table, large) : 0;
    while (large < table->count && (small < table->count || left <= 1)) {
        if (left > 1) {
            double share = share_of(table, small);
            all[small].chance = (float)share;
            all[small].alias = large;
            left -= 1 - share;
            small = find_next(table, small + 1, false);
            continue;
        }
        uint32_t next = find_next(table, large + 1, true);
        if (next < table->count) {
            all[large].chance = (float)left;
            all[large].alias = next;
            left += share_of(table, next) - 1;
        }
        large = next;
    }
}

bool fv_weights_update(fv_weights *weights, const fv_allocator *allocator,
                       const fv_geometry *geometry, fv_element element) {
    if (element == FV_ELEMENT_VERTICES) {
        return true;
    }
    fv_triangle_table *table = &weights->by[element];
    const fv_surface *surface = geometry->surface;
    if (table->is_made && table->version == surface->version) {
        return true;
    }
    uint64_t size = (uint64_t)surface->layout.triangle_count * sizeof(fv_weighed_triangle);
    if (size > SIZE_MAX / 2 || !fv_geometry_prepare(geometry, NULL, NULL) ||
        !fv_buffer_reserve(&table->triangles, allocator, (size_t)size)) {
        return false;
    }
    *table = (fv_triangle_table){table->triangles, .is_made = true, .version = surface->version};
    for (uint32_t i = 0; i < surface->branch_count; i++) {
        if (fv_branches(surface)[i].count > 0) {
            add_leaf(table, surface, &fv_branches(surface)[i], element);
        }
    }
    pair_slots(table);
    return true;
}

void fv_weights_free(fv_weights *weights, const fv_allocator *allocator) {
    for (int i = 0; i < FV_COUNT_OF(weights->by); i++) {
        fv_buffer_free(&weights->by[i].triangles, allocator);
    }
    *weights = (fv_weights){0};
}
