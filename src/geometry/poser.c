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

static fv_box box_from(quad center, quad extent) {
    return (fv_box){q_sub(center, extent), q_add(center, extent)};
}

// Weights add up to 1, so a vertex goes where the first bone takes it, plus its share of how each
// other bone differs from that one. The middle of each share's range is one matrix for the whole
// branch, and the rest of the range widens the box. For narrow ranges that is far tighter than the
// hull of where each bone alone would take the box, which also holds the vertex.
static fv_box skin_box(const float *bones, const fv_bone_share *shares, uint32_t count,
                       fv_box box) {
    quad center = q_scale(q_add(box.min, box.max), 0.5f);
    quad extent = q_scale(q_sub(box.max, box.min), 0.5f);
    qmatrix first = fv_bone_matrix(bones, shares[0].bone);
    qmatrix middle = first;
    fv_box hull = box_from(q_map_point(&first, center), q_map_extent(&first, extent));
    quad spread = q_zero();
    quad sizes = q_abs(first.position);
    for (uint32_t i = 1; i < count; i++) {
        qmatrix bone = fv_bone_matrix(bones, shares[i].bone);
        qmatrix difference = q_add_matrix(&bone, &first, -1);
        quad reach =
            q_add(q_abs(q_map_point(&difference, center)), q_map_extent(&difference, extent));
        middle = q_add_matrix(&middle, &difference, (shares[i].low + shares[i].high) / 2);
        spread = q_add_scaled(spread, reach, (shares[i].high - shares[i].low) / 2);
        hull =
            fv_box_union(hull, box_from(q_map_point(&bone, center), q_map_extent(&bone, extent)));
        sizes = q_max(sizes, q_abs(bone.position));
    }
    sizes = q_add(sizes, q_map_extent(&middle, q_add(q_abs(center), extent)));
    quad room = q_scale(sizes, ROUNDING_ROOM);
    box = box_from(q_map_point(&middle, center), q_add(q_map_extent(&middle, extent), spread));
    return (fv_box){q_sub(q_max(box.min, hull.min), room), q_add(q_min(box.max, hull.max), room)};
}

bool fv_deformed_box(const fv_poser *poser, uint32_t branch, fv_box *box) {
    *box = add_morph_boxes(poser, branch, *box);
    if (!poser->bones) {
        return true;
    }
    const fv_buffer *stores = poser->surface->stores;
    fv_share_list list = ((const fv_share_list *)stores[FV_STORE_SHARE_LISTS].data)[branch];
    if (list.count == 0) {
        return false;
    }
    const fv_bone_share *shares = stores[FV_STORE_SHARES].data;
    *box = skin_box(poser->bones, shares + list.first, list.count, *box);
    return true;
}
