// A box around a whole posed geometry.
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
