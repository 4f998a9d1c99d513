// The state of an index that is being built, a slice at a time.
//
// A mesh's triangles are sorted by key, and each branch is split where the highest bit of its keys
// changes. A large branch whose keys are all equal, as the root's are at first, is sorted by new
// keys: its triangles' heaviest bones if they differ, or else a Z-order curve through its own box.
// So a dense object in a wide level gets as good an index as it would alone.
#ifndef FV_GEOMETRY_BUILDER_H
#define FV_GEOMETRY_BUILDER_H

#include "geometry/surface.h"

enum {
    FV_SLICE_ITEMS = 1024, ///< The most that a pass takes on at once.
    FV_DIGIT_BITS = 11,    ///< The most in each half of a key, and along each axis.
};

typedef enum fv_sort_pass {
    FV_SORT_IDLE,
    FV_SORT_MEASURE,
    FV_SORT_MAKE_KEYS,
    FV_SORT_LOW_DIGIT,
    FV_SORT_HIGH_DIGIT,
} fv_sort_pass;

typedef struct fv_sort_item {
    uint32_t key;
    uint32_t triangle;
} fv_sort_item;

typedef struct fv_triangle_sorter {
    fv_sort_pass pass;
    uint32_t begin, end, next;
    fv_box centers;
    uint32_t low_bone, high_bone;
    quad cells_per_unit;
    int digit_bits;
    uint32_t key_bits[3][1 << FV_DIGIT_BITS]; ///< What a cell along each axis adds to a key.
    uint32_t places[2][1 << FV_DIGIT_BITS];   ///< For each digit: counts, and then where they go.
} fv_triangle_sorter;

/// A branch that may still be split.
typedef struct fv_open_branch {
    uint32_t branch;
    int depth;
    bool is_sorted;
    fv_grid_region cells; ///< In a heightfield.
} fv_open_branch;

typedef enum fv_build_stage {
    FV_BUILD_NUMBER,
    FV_BUILD_SPLIT,
    FV_BUILD_GATHER,
    FV_BUILD_FIT,
    FV_BUILD_DONE,
} fv_build_stage;

typedef struct fv_builder {
    fv_build_stage stage;
    uint32_t done; ///< Triangles or branches, in this stage.
    uint32_t share_count;
    int open_count;
    fv_open_branch open[FV_MAX_TREE_DEPTH];
    fv_triangle_sorter sorter;
} fv_builder;

/// Sorting borrows the store of triangles: its second half has the items, and its first is spare.
static inline fv_sort_item *fv_sort_items(const fv_surface *surface) {
    fv_sort_item *spare = surface->stores[FV_STORE_TRIANGLES].data;
    return spare + surface->layout.triangle_count;
}

/// Where a slice that starts at `next` ends.
static inline uint32_t fv_slice_end(uint32_t next, uint32_t end) {
    return end - next < FV_SLICE_ITEMS ? end : next + FV_SLICE_ITEMS;
}

void fv_sort_start(fv_triangle_sorter *sorter, uint32_t begin, uint32_t end);

/// Returns how many items it went through.
uint32_t fv_sort_slice(fv_triangle_sorter *sorter, const fv_surface *surface);

// Each of these sets something of a branch from its triangles or its children.
void fv_fit_box(fv_surface *surface, uint32_t branch);
void fv_fit_morph_boxes(fv_surface *surface, uint32_t branch);

/// Appends to the store of shares. False if there is no memory.
bool fv_fit_shares(fv_surface *surface, uint32_t branch, uint32_t *share_count);

#endif
