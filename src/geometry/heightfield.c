#include "geometry/heightfield.h"

#include "base/real.h"
#include "geometry/arrays.h"
#include "geometry/builder.h"
#include "geometry/heights.h"

static size_t sample_at(const fv_grid *grid, int x, int z) {
    return (size_t)z * (size_t)grid->columns + (size_t)x;
}

static size_t cell_at(const fv_grid *grid, int x, int z) {
    return (size_t)z * (size_t)(grid->columns - 1) + (size_t)x;
}

static quad position_at(const fv_surface *surface, int x, int z) {
    const fv_grid *grid = &surface->layout.grid;
    const float *heights = surface->stores[FV_STORE_HEIGHTS].data;
    return q_make((float)x * grid->step_x, heights[sample_at(grid, x, z)], (float)z * grid->step_z,
                  0);
}

fv_heights fv_heights_of(const fv_geometry *geometry) {
    const fv_surface *surface = geometry->surface;
    const fv_grid *grid = &surface->layout.grid;
    return (fv_heights){grid->columns,
                        grid->rows,
                        grid->step_x,
                        grid->step_z,
                        grid->diagonal,
                        surface->stores[FV_STORE_HEIGHTS].data,
                        surface->stores[FV_STORE_HOLES].data,
                        surface->version};
}

quad fv_heightfield_position(const fv_surface *surface, uint32_t vertex) {
    int columns = surface->layout.grid.columns;
    return position_at(surface, (int)vertex % columns, (int)vertex / columns);
}

quad fv_heightfield_normal(const fv_surface *surface, uint32_t vertex) {
    const fv_grid *grid = &surface->layout.grid;
    int x = (int)vertex % grid->columns;
    int z = (int)vertex / grid->columns;
    quad along_x = q_sub(position_at(surface, fv_smaller(x + 1, grid->columns - 1), z),
                         position_at(surface, x > 0 ? x - 1 : 0, z));
    quad along_z = q_sub(position_at(surface, x, fv_smaller(z + 1, grid->rows - 1)),
                         position_at(surface, x, z > 0 ? z - 1 : 0));
    return q_normalize_or(q_cross(along_z, along_x), q_make(0, 1, 0, 0));
}

static fv_grid_region cells_of_leaf(const fv_grid *grid, const fv_branch *leaf) {
    int x = (int)leaf->first % (grid->columns - 1);
    int z = (int)leaf->first / (grid->columns - 1);
    return (fv_grid_region){x, z, fv_smaller(FV_TILE_CELLS, grid->columns - 1 - x),
                            fv_smaller(FV_TILE_CELLS, grid->rows - 1 - z)};
}

static void split_cell(const fv_grid *grid, int x, int z, fv_triangle pair[2]) {
    uint32_t number = 2 * (uint32_t)cell_at(grid, x, z);
    uint32_t here = (uint32_t)sample_at(grid, x, z);
    uint32_t next_row = (uint32_t)sample_at(grid, x, z + 1);
    bool is_main = grid->diagonal == FV_DIAGONAL_MAIN ||
                   (grid->diagonal == FV_DIAGONAL_ALTERNATING && (x + z) % 2 == 0);
    pair[0] = (fv_triangle){{here, next_row, is_main ? next_row + 1 : here + 1}, number};
    pair[1] = (fv_triangle){{next_row + 1, here + 1, is_main ? here : next_row}, number + 1};
}

int fv_heightfield_triangles(const fv_surface *surface, const fv_branch *leaf,
                             fv_triangle *triangles) {
    const fv_grid *grid = &surface->layout.grid;
    const uint8_t *holes = surface->stores[FV_STORE_HOLES].data;
    fv_grid_region cells = cells_of_leaf(grid, leaf);
    int count = 0;
    for (int z = cells.z; z < cells.z + cells.rows; z++) {
        for (int x = cells.x; x < cells.x + cells.columns; x++) {
            if (!holes || !holes[cell_at(grid, x, z)]) {
                split_cell(grid, x, z, triangles + count);
                count += 2;
            }
        }
    }
    return count;
}

static bool cell_reaches(const fv_surface *surface, int x, int z, fv_box box) {
    const fv_grid *grid = &surface->layout.grid;
    const uint8_t *holes = surface->stores[FV_STORE_HOLES].data;
    const float *near = (float *)surface->stores[FV_STORE_HEIGHTS].data + sample_at(grid, x, z);
    const float *far = near + grid->columns;
    quad heights = q_make(near[0], near[1], far[0], far[1]);
    return q_less_bits(heights, q_spread(box.min, 1)) != 15U &&
           q_less_bits(q_spread(box.max, 1), heights) != 15U &&
           !(holes && holes[cell_at(grid, x, z)]);
}

static void describe_cell(const fv_surface *surface, int x, int z, fv_cell *cell) {
    split_cell(&surface->layout.grid, x, z, cell->triangles);
    bool is_main = cell->triangles[1].corners[2] == cell->triangles[0].corners[0];
    cell->corners[0][0] = position_at(surface, x, z);
    cell->corners[0][1] = position_at(surface, x, z + 1);
    cell->corners[1][0] = position_at(surface, x + 1, z + 1);
    cell->corners[1][1] = position_at(surface, x + 1, z);
    cell->corners[0][2] = cell->corners[1][is_main ? 0 : 1];
    cell->corners[1][2] = cell->corners[0][is_main ? 0 : 1];
}

int fv_heightfield_cells_in(const fv_surface *surface, fv_box box, fv_cell *cells) {
    const fv_grid *grid = &surface->layout.grid;
    quad steps = q_make(grid->step_x, 1, grid->step_z, 1);
    quad last = q_make((float)(grid->columns - 2), 0, (float)(grid->rows - 2), 0);
    quad low = q_min(q_max(q_div(box.min, steps), q_zero()), last);
    quad high = q_min(q_max(q_div(box.max, steps), q_zero()), last);
    int first[2] = {(int)q_lane(low, 0), (int)q_lane(low, 2)};
    int end[2] = {(int)q_lane(high, 0) + 1, (int)q_lane(high, 2) + 1};
    if (end[0] - first[0] > FV_TILE_CELLS || end[1] - first[1] > FV_TILE_CELLS) {
        return -1;
    }
    int count = 0;
    for (int z = first[1]; z < end[1]; z++) {
        for (int x = first[0]; x < end[0]; x++) {
            if (cell_reaches(surface, x, z, box)) {
                describe_cell(surface, x, z, &cells[count++]);
            }
        }
    }
    return count;
}

fv_box fv_heightfield_box(const fv_surface *surface, const fv_branch *leaf) {
    fv_grid_region cells = cells_of_leaf(&surface->layout.grid, leaf);
    fv_box box = fv_empty_box();
    for (int z = cells.z; z <= cells.z + cells.rows; z++) {
        for (int x = cells.x; x <= cells.x + cells.columns; x++) {
            box = fv_box_with(box, position_at(surface, x, z));
        }
    }
    return box;
}

fv_grid_region fv_all_cells(const fv_grid *grid) {
    return (fv_grid_region){0, 0, grid->columns - 1, grid->rows - 1};
}

bool fv_split_cells(fv_grid_region cells, fv_grid_region halves[2]) {
    int longest = cells.columns > cells.rows ? cells.columns : cells.rows;
    int near = (longest + FV_TILE_CELLS - 1) / FV_TILE_CELLS / 2 * FV_TILE_CELLS;
    if (cells.columns == longest) {
        halves[0] = (fv_grid_region){cells.x, cells.z, near, cells.rows};
        halves[1] = (fv_grid_region){cells.x + near, cells.z, longest - near, cells.rows};
    } else {
        halves[0] = (fv_grid_region){cells.x, cells.z, cells.columns, near};
        halves[1] = (fv_grid_region){cells.x, cells.z + near, cells.columns, longest - near};
    }
    return near > 0;
}

static bool check_heights(const fv_grid *grid, fv_grid_region samples, fv_array *heights,
                          fv_error *error) {
    if (!fv_array_open(heights, 1, "heights", error)) {
        return false;
    }
    for (int i = 0; i < samples.columns * samples.rows; i++) {
        double height = fv_array_number(*heights, (size_t)i, 0) * grid->height_scale;
        if (!(fabs(height) <= FV_MAX_NUMBER)) {
            return fv_fail(error, FV_ERROR_INVALID, "heights: sample (%d, %d) is NaN or past 1e9",
                           samples.x + i % samples.columns, samples.z + i / samples.columns);
        }
    }
    return true;
}

static void write_heights(fv_surface *surface, fv_grid_region samples, fv_array heights) {
    const fv_grid *grid = &surface->layout.grid;
    float *stored = surface->stores[FV_STORE_HEIGHTS].data;
    size_t next = 0;
    for (int z = samples.z; z < samples.z + samples.rows; z++) {
        for (int x = samples.x; x < samples.x + samples.columns; x++) {
            double height = fv_array_number(heights, next++, 0) * grid->height_scale;
            stored[sample_at(grid, x, z)] = (float)height;
        }
    }
}

static bool write_holes(fv_surface *surface, fv_grid_region cells, fv_array holes,
                        fv_error *error) {
    fv_buffer *store = &surface->stores[FV_STORE_HOLES];
    if (!store->data) {
        uint64_t count = (uint64_t)surface->layout.triangle_count / 2;
        if (!fv_store_allocate(surface, FV_STORE_HOLES, count, 1, error)) {
            return false;
        }
        memset(store->data, 0, store->size);
    }
    uint8_t *stored = store->data;
    size_t next = 0;
    for (int z = cells.z; z < cells.z + cells.rows; z++) {
        for (int x = cells.x; x < cells.x + cells.columns; x++) {
            stored[cell_at(&surface->layout.grid, x, z)] = fv_array_number(holes, next++, 0) != 0;
        }
    }
    return true;
}

static bool check_def(const fv_heightfield_def *def, fv_error *error) {
    if (!fv_is_given(def, "heightfield", error)) {
        return false;
    }
    if (def->columns < 2 || def->rows < 2) {
        return fv_fail(error, FV_ERROR_INVALID,
                       "a heightfield needs at least 2 by 2 samples, not %d by %d", def->columns,
                       def->rows);
    }
    if ((int64_t)(def->columns - 1) * (def->rows - 1) > FV_MAX_TRIANGLES / 2 ||
        (int64_t)def->columns * def->rows > FV_MAX_VERTICES) {
        return fv_fail(error, FV_ERROR_LIMIT, "%d by %d samples are past the limit of %d triangles",
                       def->columns, def->rows, FV_MAX_TRIANGLES);
    }
    fv_vec3 scale = def->scale;
    if (!(scale.x > 0 && scale.y > 0 && scale.z > 0 && scale.y <= FV_MAX_NUMBER &&
          scale.x * def->columns <= FV_MAX_NUMBER && scale.z * def->rows <= FV_MAX_NUMBER)) {
        return fv_fail(error, FV_ERROR_INVALID,
                       "scale: all three must be positive, and keep the samples within 1e9");
    }
    return (unsigned)def->diagonal <= FV_DIAGONAL_ALTERNATING ||
           fv_fail(error, FV_ERROR_INVALID, "diagonal: %d is not one", (int)def->diagonal);
}

static bool read_heightfield(fv_surface *surface, const fv_heightfield_def *def, fv_error *error) {
    fv_grid_region samples = {0, 0, def->columns, def->rows};
    fv_array heights = def->heights;
    fv_array holes = def->holes;
    if (!check_heights(&surface->layout.grid, samples, &heights, error) ||
        !fv_store_allocate(surface, FV_STORE_HEIGHTS, (uint64_t)surface->layout.vertex_count,
                           sizeof(float), error)) {
        return false;
    }
    write_heights(surface, samples, heights);
    return !holes.data || (fv_array_open(&holes, 1, "holes", error) &&
                           write_holes(surface, fv_all_cells(&surface->layout.grid), holes, error));
}

fv_geometry *fv_geometry_from_heightfield(const fv_heightfield_def *def, fv_error *error) {
    if (!check_def(def, error)) {
        return NULL;
    }
    fv_surface_layout layout = {
        .vertex_count = def->columns * def->rows,
        .triangle_count = 2 * (def->columns - 1) * (def->rows - 1),
        .grid = {def->columns, def->rows, (float)def->scale.x, (float)def->scale.z, def->scale.y,
                 def->diagonal},
    };
    fv_geometry *geometry = fv_geometry_allocate(&def->allocator, layout, error);
    if (!geometry || !read_heightfield(geometry->surface, def, error) ||
        !(def->prepare_later || fv_geometry_prepare(geometry, NULL, error))) {
        fv_geometry_release(geometry);
        return NULL;
    }
    return geometry;
}

// There is one cell fewer than samples each way.
static bool check_region(const fv_geometry *geometry, fv_grid_region region, bool of_cells,
                         fv_error *error) {
    if (!geometry || !fv_is_heightfield(geometry->surface)) {
        return fv_fail(error, FV_ERROR_INVALID, "the geometry is not a heightfield");
    }
    int columns = geometry->surface->layout.grid.columns - of_cells;
    int rows = geometry->surface->layout.grid.rows - of_cells;
    if (region.x < 0 || region.z < 0 || region.columns < 0 || region.rows < 0 ||
        region.columns > columns - region.x || region.rows > rows - region.z) {
        return fv_fail(error, FV_ERROR_INVALID,
                       "a region of %d by %d at (%d, %d) is not within the %d by %d %s",
                       region.columns, region.rows, region.x, region.z, columns, rows,
                       of_cells ? "cells" : "samples");
    }
    return true;
}

static void refit(fv_surface *surface, uint32_t branch, fv_grid_region cells,
                  fv_grid_region samples) {
    if (cells.x >= samples.x + samples.columns || cells.x + cells.columns < samples.x ||
        cells.z >= samples.z + samples.rows || cells.z + cells.rows < samples.z) {
        return;
    }
    fv_grid_region halves[2];
    if (fv_split_cells(cells, halves)) {
        uint32_t first = fv_branches(surface)[branch].first;
        refit(surface, first, halves[0], samples);
        refit(surface, first + 1, halves[1], samples);
    }
    fv_fit_box(surface, branch);
}

bool fv_geometry_set_heights(fv_geometry *geometry, fv_grid_region samples, fv_array heights,
                             fv_error *error) {
    if (!check_region(geometry, samples, false, error) ||
        !check_heights(&geometry->surface->layout.grid, samples, &heights, error)) {
        return false;
    }
    fv_surface *surface = fv_geometry_edit(geometry, error);
    if (!surface) {
        return false;
    }
    write_heights(surface, samples, heights);
    refit(surface, 0, fv_all_cells(&surface->layout.grid), samples);
    surface->version++;
    return true;
}

bool fv_geometry_set_holes(fv_geometry *geometry, fv_grid_region cells, fv_array holes,
                           fv_error *error) {
    if (!check_region(geometry, cells, true, error) || !fv_array_open(&holes, 1, "holes", error)) {
        return false;
    }
    fv_surface *surface = fv_geometry_edit(geometry, error);
    if (!surface || !write_holes(surface, cells, holes, error)) {
        return false;
    }
    surface->version++;
    return true;
}
