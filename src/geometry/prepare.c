// Builds a surface's index in slices. builder.h has the method.
#include "geometry/builder.h"
#include "geometry/heightfield.h"

enum {
    LEAF_TRIANGLES = 12,
    // From here down, branches are cut in half, which no mesh can take past FV_MAX_TREE_DEPTH.
    HALVING_DEPTH = 64,
    // A pass over this many items takes about as long as a projection spends on a triangle.
    ITEMS_PER_WORK = 4,
};

_Static_assert((int)LEAF_TRIANGLES <= (int)FV_MAX_LEAF_TRIANGLES &&
                   2 * FV_TILE_CELLS * FV_TILE_CELLS <= FV_MAX_LEAF_TRIANGLES,
               "a leaf must fit the arrays that it is read into");

// A slice's place in the build, and how many items it has gone through.
typedef struct slice {
    fv_surface *surface;
    fv_builder *builder;
    int64_t items;
    fv_error *error;
} slice;

static void enter_stage(fv_builder *builder, fv_build_stage stage) {
    builder->stage = stage;
    builder->done = 0;
}

// A slice that found no memory is run again, so the store may be there already.
static bool need_store(const slice *s, fv_surface_store store, uint64_t count, size_t item_size) {
    return fv_has_store(s->surface, store) ||
           fv_store_allocate(s->surface, store, count, item_size, s->error);
}

static bool start_building(const slice *s) {
    fv_surface *surface = s->surface;
    uint32_t count = (uint32_t)surface->layout.triangle_count;
    bool is_mesh = !fv_is_heightfield(surface);
    uint32_t likely_branches = count / (is_mesh ? 3 : 15) + 1;
    if (!need_store(s, FV_STORE_BRANCHES, likely_branches, sizeof(fv_branch)) ||
        (is_mesh && !need_store(s, FV_STORE_TRIANGLES, count, sizeof(fv_triangle))) ||
        !need_store(s, FV_STORE_BUILDER, 1, sizeof(fv_builder))) {
        return false;
    }
    fv_builder *builder = surface->stores[FV_STORE_BUILDER].data;
    enter_stage(builder, count == 0 ? FV_BUILD_DONE : is_mesh ? FV_BUILD_NUMBER : FV_BUILD_SPLIT);
    builder->share_count = 0;
    builder->sorter.pass = FV_SORT_IDLE;
    builder->open[0] = (fv_open_branch){.cells = fv_all_cells(&surface->layout.grid)};
    builder->open_count = 1;
    fv_branches(surface)[0] = (fv_branch){.count = count};
    surface->branch_count = count > 0;
    return true;
}

static void number_triangles(slice *s) {
    fv_sort_item *items = fv_sort_items(s->surface);
    uint32_t count = (uint32_t)s->surface->layout.triangle_count;
    uint32_t stop = fv_slice_end(s->builder->done, count);
    for (uint32_t i = s->builder->done; i < stop; i++) {
        items[i] = (fv_sort_item){0, i};
    }
    s->items += stop - s->builder->done;
    s->builder->done = stop;
    if (stop == count) {
        enter_stage(s->builder, FV_BUILD_SPLIT);
    }
}

// How many of the items come before the highest bit in which their keys differ is set.
static uint32_t count_low_keys(const fv_sort_item *items, uint32_t count) {
    uint32_t first = items[0].key;
    uint32_t last = items[count - 1].key;
    uint32_t low = 0;
    for (uint32_t left = count; left > 1; left -= left / 2) {
        uint32_t key = items[low + left / 2].key;
        low += (key ^ first) < (key ^ last) ? left / 2 : 0;
    }
    return low + 1;
}

// Replaces the newest open branch with its children.
static void add_children(slice *s, const fv_branch children[2], const fv_grid_region cells[2]) {
    fv_open_branch parent = s->builder->open[--s->builder->open_count];
    fv_branch *branches = fv_branches(s->surface);
    uint32_t first = s->surface->branch_count;
    s->surface->branch_count += 2;
    branches[parent.branch] = (fv_branch){.first = first};
    for (int i = 1; i >= 0; i--) {
        branches[first + (uint32_t)i] = children[i];
        s->builder->open[s->builder->open_count++] = (fv_open_branch){
            .branch = first + (uint32_t)i, .depth = parent.depth + 1, .cells = cells[i]};
    }
}

static void split_triangles(slice *s, fv_open_branch *open) {
    fv_branch branch = fv_branches(s->surface)[open->branch];
    if (branch.count <= LEAF_TRIANGLES) {
        s->builder->open_count--;
        return;
    }
    const fv_sort_item *items = fv_sort_items(s->surface) + branch.first;
    bool keys_differ = items[0].key != items[branch.count - 1].key;
    bool is_deep = open->depth >= HALVING_DEPTH;
    if (!keys_differ && !open->is_sorted && !is_deep) {
        open->is_sorted = true;
        fv_sort_start(&s->builder->sorter, branch.first, branch.first + branch.count);
        return;
    }
    uint32_t low = keys_differ && !is_deep ? count_low_keys(items, branch.count) : branch.count / 2;
    fv_branch children[2] = {{.first = branch.first, .count = low},
                             {.first = branch.first + low, .count = branch.count - low}};
    add_children(s, children, (fv_grid_region[2]){{0}});
}

static void split_terrain(slice *s, const fv_open_branch *open) {
    fv_grid_region halves[2];
    if (!fv_split_cells(open->cells, halves)) {
        s->builder->open_count--;
        return;
    }
    fv_branch children[2];
    for (int i = 0; i < 2; i++) {
        int first_cell = halves[i].z * (s->surface->layout.grid.columns - 1) + halves[i].x;
        children[i] = (fv_branch){.first = (uint32_t)first_cell,
                                  .count = (uint32_t)(2 * halves[i].columns * halves[i].rows)};
    }
    add_children(s, children, halves);
}

static bool split_branches(slice *s) {
    fv_surface *surface = s->surface;
    fv_builder *builder = s->builder;
    while (builder->open_count > 0 && s->items < FV_SLICE_ITEMS) {
        if (builder->sorter.pass != FV_SORT_IDLE) {
            s->items += fv_sort_slice(&builder->sorter, surface);
            continue;
        }
        size_t size = ((size_t)surface->branch_count + 2) * sizeof(fv_branch);
        if (!fv_buffer_reserve(&surface->stores[FV_STORE_BRANCHES], &surface->allocator, size)) {
            return fv_fail_memory(s->error);
        }
        if (fv_is_heightfield(surface)) {
            split_terrain(s, &builder->open[builder->open_count - 1]);
        } else {
            split_triangles(s, &builder->open[builder->open_count - 1]);
        }
        s->items += ITEMS_PER_WORK;
    }
    if (builder->open_count == 0) {
        enter_stage(builder, fv_is_heightfield(surface) ? FV_BUILD_FIT : FV_BUILD_GATHER);
    }
    return true;
}

// The triangles overwrite the items in their own store, but only those that have been read.
static void gather_triangles(slice *s) {
    const uint32_t *indices = s->surface->stores[FV_STORE_INDICES].data;
    const fv_sort_item *items = fv_sort_items(s->surface);
    fv_triangle *triangles = s->surface->stores[FV_STORE_TRIANGLES].data;
    uint32_t count = (uint32_t)s->surface->layout.triangle_count;
    uint32_t stop = fv_slice_end(s->builder->done, count);
    for (uint32_t i = s->builder->done; i < stop; i++) {
        fv_triangle triangle = {.number = items[i].triangle};
        memcpy(triangle.corners, indices + (size_t)triangle.number * 3, sizeof triangle.corners);
        memcpy(&triangles[i], &triangle, sizeof triangle);
    }
    s->items += stop - s->builder->done;
    s->builder->done = stop;
    if (stop == count) {
        enter_stage(s->builder, FV_BUILD_FIT);
    }
}

static bool fit_branches(slice *s) {
    fv_surface *surface = s->surface;
    uint32_t count = surface->branch_count;
    int influences = surface->layout.influences;
    int morphs = fv_has_store(surface, FV_STORE_MORPH_POSITIONS) ? surface->layout.morph_count : 0;
    if ((influences > 0 && !need_store(s, FV_STORE_SHARE_LISTS, count, sizeof(fv_share_list))) ||
        (morphs > 0 && !need_store(s, FV_STORE_MORPH_BOXES, count, morphs * sizeof(fv_box)))) {
        return false;
    }
    for (; s->builder->done < count && s->items < FV_SLICE_ITEMS; s->builder->done++) {
        uint32_t branch = count - 1 - s->builder->done;
        if (influences > 0 && !fv_fit_shares(surface, branch, &s->builder->share_count)) {
            return fv_fail_memory(s->error);
        }
        if (morphs > 0) {
            fv_fit_morph_boxes(surface, branch);
        }
        fv_fit_box(surface, branch);
        s->items += (fv_branches(surface)[branch].count + 1) * (1 + morphs + 2 * influences);
    }
    if (s->builder->done == count) {
        enter_stage(s->builder, FV_BUILD_DONE);
    }
    return true;
}

static void finish_building(fv_surface *surface) {
    fv_buffer_free(&surface->stores[FV_STORE_INDICES], &surface->allocator);
    fv_buffer_free(&surface->stores[FV_STORE_BUILDER], &surface->allocator);
    atomic_store(&surface->is_prepared, true);
}

static bool run_slice(slice *s) {
    s->builder = s->surface->stores[FV_STORE_BUILDER].data;
    if (!s->builder) {
        return start_building(s);
    }
    switch (s->builder->stage) {
    case FV_BUILD_NUMBER:
        number_triangles(s);
        return true;
    case FV_BUILD_SPLIT:
        return split_branches(s);
    case FV_BUILD_GATHER:
        gather_triangles(s);
        return true;
    case FV_BUILD_FIT:
        return fit_branches(s);
    default:
        finish_building(s->surface);
        return true;
    }
}

bool fv_geometry_prepare(const fv_geometry *geometry, int64_t *budget, fv_error *error) {
    if (!fv_is_given(geometry, "geometry", error)) {
        return false;
    }
    fv_surface *surface = geometry->surface;
    while (!atomic_load(&surface->is_prepared) && (!budget || *budget > 0)) {
        // Threads take turns. A slice is a few microseconds, so the others spin.
        fv_spin_acquire(&surface->build_lock);
        slice s = {.surface = surface, .error = error};
        bool has_worked = atomic_load(&surface->is_prepared) || run_slice(&s);
        fv_spin_release(&surface->build_lock);
        if (budget) {
            *budget -= s.items / ITEMS_PER_WORK;
        }
        if (!has_worked) {
            return false;
        }
    }
    return true;
}
