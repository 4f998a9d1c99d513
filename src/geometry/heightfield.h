// A heightfield's vertices and triangles, which are worked out as they are needed.
#ifndef FV_GEOMETRY_HEIGHTFIELD_H
#define FV_GEOMETRY_HEIGHTFIELD_H

#include "geometry/surface.h"

/// A leaf is a square with this many cells on a side, or fewer at the far edges.
#define FV_TILE_CELLS 4

quad fv_heightfield_position(const fv_surface *surface, uint32_t vertex);

/// From the slope between the neighbouring samples.
quad fv_heightfield_normal(const fv_surface *surface, uint32_t vertex);

/// Writes a leaf's triangles, less its holes, and returns how many there are.
int fv_heightfield_triangles(const fv_surface *surface, const fv_branch *leaf,
                             fv_triangle *triangles);

typedef struct fv_cell {
    fv_triangle triangles[2];
    quad corners[2][3];
} fv_cell;

/// Writes the cells that may touch the box, and returns how many there are. -1 if the box is more
/// than FV_TILE_CELLS across.
int fv_heightfield_cells_in(const fv_surface *surface, fv_box box, fv_cell *cells);

fv_box fv_heightfield_box(const fv_surface *surface, const fv_branch *leaf);

fv_grid_region fv_all_cells(const fv_grid *grid);

/// Gives the cells of a branch's two children, or false if the branch is a leaf.
bool fv_split_cells(fv_grid_region cells, fv_grid_region halves[2]);

#endif
