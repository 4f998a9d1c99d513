// Each face casts a shadow away from the projector: a convex volume within five planes. A grid
// across the box lists the shadows that may fall on each of its cells.
#ifndef FV_PROJECTION_BLOCKERS_H
#define FV_PROJECTION_BLOCKERS_H

#include "projection/cutter.h"

#define FV_SHADOW_PLANES 5

/// The last ones are included.
typedef struct fv_cell_range {
    int min_x, min_y, max_x, max_y;
} fv_cell_range;

typedef struct fv_blocker {
    fv_box box;
    fv_cell_range cells;
    quad xs, ys;                       ///< Of its corners.
    fv_plane planes[FV_SHADOW_PLANES]; ///< The shadow is above all of them.
    qmatrix first_four;                ///< The same, transposed, to measure a point by all at once.
} fv_blocker;

/// Each entry of a cell has these numbers, which must all be below a piece's for its blocker to be
/// worth trying. Each kind is an array of its own, so four entries are compared at once.
enum {
    FV_KEY_MIN_X,
    FV_KEY_MIN_Y,
    FV_KEY_MINUS_MAX_X,
    FV_KEY_MINUS_MAX_Y,
    FV_KEY_MINUS_MAX_Z,
    /// The cell's, or -1 in the blocker's first. So a piece meets it in just one of their cells.
    FV_KEY_COLUMN,
    FV_KEY_ROW,
    FV_KEY_COUNT,
};

/// The keys of one kind. Three more can be read past the last entry's.
static inline float *fv_keys(const fv_cutter *cutter, size_t kind) {
    return (float *)fv_items_in(cutter, FV_LIST_CELL_KEYS) +
           kind * (fv_count_in(cutter, FV_LIST_CELL_ENTRIES) + 3);
}

fv_cell_range fv_cells_under(const fv_cutter *cutter, fv_box box);

#endif
