// Boxes around a whole geometry.
#include "geometry/bounds.h"

#include "geometry/check.h"
#include "geometry/convert.h"
#include "geometry/poser.h"

static fv_box box_around(const fv_poser *poser, uint32_t branch) {
    fv_box box;
    if (fv_posed_box(poser, branch, &box)) {
        return box;
    }
    const fv_branch *self = &fv_branches(poser->surface)[branch];
    if (self->count == 0) {
        return fv_box_union(box_around(poser, self->first), box_around(poser, self->first + 1));
    }
    fv_triangle triangles[FV_MAX_LEAF_TRIANGLES];
    int count = fv_leaf_triangles(poser->surface, self, triangles);
    box = fv_empty_box();
    for (int i = 0; i < 3 * count; i++) {
        box = fv_box_with(box, fv_posed_position(poser, triangles[i / 3].corners[i % 3]));
    }
    return box;
}

bool fv_geometry_bounds(const fv_geometry *geometry, const fv_mesh_pose *pose, fv_bounds *bounds,
                        fv_error *error) {
    *bounds = fv_bounds_empty();
    if (!fv_mesh_pose_check(pose, geometry, error) || !fv_geometry_prepare(geometry, NULL, error)) {
        return false;
    }
    if (geometry->surface->branch_count > 0) {
        fv_poser poser;
        fv_poser_start(&poser, geometry, pose);
        fv_box box = box_around(&poser, 0);
        fv_bounds own = {fv_vec3_from_quad(box.min), fv_vec3_from_quad(box.max)};
        *bounds = fv_map_bounds(&pose->matrix, own);
    }
    return true;
}

static fv_box heightfield_box(const fv_surface *surface) {
    const fv_grid *grid = &surface->layout.grid;
    const float *heights = surface->stores[FV_STORE_HEIGHTS].data;
    float low[4] = {0, heights[0], 0};
    float high[4] = {(float)(grid->columns - 1) * grid->step_x, heights[0],
                     (float)(grid->rows - 1) * grid->step_z};
    for (int i = 1; i < surface->layout.vertex_count; i++) {
        low[1] = low[1] < heights[i] ? low[1] : heights[i];
        high[1] = high[1] > heights[i] ? high[1] : heights[i];
    }
    return (fv_box){q_load3(low), q_load3(high)};
}

static fv_box mesh_box(const fv_surface *surface) {
    fv_box box = fv_empty_box();
    for (int i = 0; i < surface->layout.vertex_count; i++) {
        box = fv_box_with(box, fv_stored_vector(surface, FV_STORE_POSITIONS, (size_t)i));
    }
    return box;
}

fv_bounds fv_rest_bounds(const fv_geometry *geometry) {
    const fv_surface *surface = geometry->surface;
    fv_box box = fv_is_heightfield(surface) ? heightfield_box(surface) : mesh_box(surface);
    return (fv_bounds){fv_vec3_from_quad(box.min), fv_vec3_from_quad(box.max)};
}
