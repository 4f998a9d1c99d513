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
    fv_plane planes[FV_SHADOW_PLANES]; ///< The shadow is above all of them.
    qmatrix first_four;                ///< The same, transposed, to measure a point by all at once.
} fv_blocker;

fv_cell_range fv_cells_under(const fv_cutter *cutter, fv_box box);

#endif
