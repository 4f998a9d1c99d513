#include "geometry/poser.h"

// Boxes are widened by this part of their coordinates, since vertices round in another order.
#define ROUNDING_ROOM 4e-6f

void fv_poser_start(fv_poser *poser, const fv_geometry *geometry, const fv_mesh_pose *pose) {
    const fv_surface_layout *layout = &geometry->surface->layout;
    poser->surface = geometry->surface;
    poser->bones = layout->influences > 0 ? pose->bones : NULL;
    poser->has_mirrored_bones = false;
    for (int i = 0; poser->bones && i < layout->bone_count; i++) {
        qmatrix bone = fv_bone_matrix(poser->bones, (uint32_t)i);
        poser->has_mirrored_bones |= q_determinant(&bone) < 0;
    }
    poser->morph_weights = pose->morph_weights;
    poser->morph_count = 0;
    for (int i = 0; pose->morph_weights && i < layout->morph_count; i++) {
        if (fabsf(pose->morph_weights[i]) > 1e-20f) {
            poser->morphs[poser->morph_count++] = (uint16_t)i;
        }
    }
}

static fv_box add_morph_boxes(const fv_poser *poser, uint32_t branch, fv_box box) {
    const fv_box *boxes = poser->surface->stores[FV_STORE_MORPH_BOXES].data;
    for (int i = 0; boxes && i < poser->morph_count; i++) {
        size_t morph = poser->morphs[i];
        fv_box offsets = boxes[branch * (size_t)poser->surface->layout.morph_count + morph];
        quad a = q_scale(offsets.min, poser->morph_weights[morph]);
        quad b = q_scale(offsets.max, poser->morph_weights[morph]);
        box = (fv_box){q_add(box.min, q_min(a, b)), q_add(box.max, q_max(a, b))};
    }
    return box;
}

FV_QUAD fv_box box_by_bone(const float *bones, uint32_t bone, quad center, quad extent) {
    qmatrix matrix = fv_raw_bone(bones, bone);
    quad moved = q_map_point(&matrix, center);
    quad reach = q_map_extent(&matrix, extent);
    return (fv_box){q_sub(moved, reach), q_add(moved, reach)};
}

// A vertex is within the mean, by its weights, of where each bone alone takes the box. Weights add
// up to 1, so that is the first bone's box plus a share of how each other one differs from it.
// Where the shares' ranges are wide, the hull of all the boxes may be the tighter.
static fv_box skin_box(const float *bones, const fv_bone_share *shares, uint32_t count,
                       fv_box box) {
    quad center = q_scale(q_add(box.min, box.max), 0.5f);
    quad extent = q_add_scaled(q_scale(q_sub(box.max, box.min), 0.5f + ROUNDING_ROOM),
                               q_abs(center), 2 * ROUNDING_ROOM);
    fv_box first = box_by_bone(bones, shares[0].bone, center, extent);
    fv_box mean = first;
    fv_box hull = first;
    for (const fv_bone_share *share = shares + 1; share < shares + count; share++) {
        fv_box other = box_by_bone(bones, share->bone, center, extent);
        quad down = q_sub(other.min, first.min);
        quad up = q_sub(other.max, first.max);
        mean.min = q_add(mean.min, q_min(q_scale(down, share->low), q_scale(down, share->high)));
        mean.max = q_add(mean.max, q_max(q_scale(up, share->low), q_scale(up, share->high)));
        hull = fv_box_union(hull, other);
    }
    quad room = q_scale(q_max(q_abs(hull.min), q_abs(hull.max)), ROUNDING_ROOM);
    return (fv_box){q_xyz(q_sub(q_max(mean.min, hull.min), room)),
                    q_xyz(q_add(q_min(mean.max, hull.max), room))};
}

bool fv_deformed_box(const fv_poser *poser, const float *bones, uint32_t branch, fv_box *box) {
    *box = add_morph_boxes(poser, branch, fv_branch_box(&fv_branches(poser->surface)[branch]));
    if (!bones) {
        return true;
    }
    const fv_buffer *stores = poser->surface->stores;
    fv_share_list list = ((const fv_share_list *)stores[FV_STORE_SHARE_LISTS].data)[branch];
    if (list.count == 0) {
        return false;
    }
    const fv_bone_share *shares = stores[FV_STORE_SHARES].data;
    *box = skin_box(bones, shares + list.first, list.count, *box);
    return true;
}
