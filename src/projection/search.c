// Finds the triangles of the leaves that the box may touch. The search goes level by level, so the
// CPU can wait for several branches' memory at once.
#include "projection/cutter.h"

// Sizes are widened by this factor, which is far more than rounding can lose.
#define ROOM 1.0001f

// Looks for a gap along the target's axes and along the box's.
static inline bool may_touch(const fv_cut_part *part, quad half_size, fv_box box) {
    quad min = q_sub(box.min, part->origin);
    quad max = q_sub(box.max, part->origin);
    quad center = q_scale(q_add(min, max), 0.5f);
    quad extent = q_scale(q_sub(max, min), 0.5f);
    quad own_limit = q_scale(q_add(extent, part->reach), ROOM);
    quad limit = q_scale(q_add(q_map_extent(&part->to_box, extent), half_size), ROOM);
    return (q_less_bits(own_limit, q_abs(center)) |
            q_less_bits(limit, q_abs(q_map_point(&part->to_box, center)))) == 0;
}

// Bones that end in box space give a tighter box than one along the target's axes would.
static inline bool may_touch_skinned(const fv_cutter *cutter, const fv_cut_part *part,
                                     const fv_poser *poser, uint32_t branch) {
    fv_box box;
    if (!fv_deformed_box(poser, fv_placed_bones(cutter, part), branch, &box)) {
        return true;
    }
    quad gap = q_scale(q_max(box.min, q_sub(q_zero(), box.max)), part->scale);
    return q_less_bits(q_scale(cutter->cut.half_size, ROOM), gap) == 0;
}

static uint32_t test_batch(const fv_cutter *cutter, const fv_cut_part *part, const fv_poser *poser,
                           const uint32_t *branches, uint32_t count) {
    uint32_t touched = 0;
    for (uint32_t i = 0; i < count; i++) {
        fv_box box;
        bool passes = poser->bones ? may_touch_skinned(cutter, part, poser, branches[i])
                                   : !fv_posed_box(poser, branches[i], &box) ||
                                         may_touch(part, cutter->cut.half_size, box);
        touched |= (uint32_t)passes << i;
    }
    return touched;
}

// Adds the leaves of a batch to their list, and the other branches' children to the queue.
static bool visit_batch(fv_cutter *cutter, const fv_cut_part *part, const fv_poser *poser,
                        uint32_t first, uint32_t count) {
    if (!fv_make_room(cutter, FV_LIST_BRANCHES, 2 * count, sizeof(uint32_t)) ||
        !fv_make_room(cutter, FV_LIST_LEAVES, count, sizeof(uint32_t))) {
        return false;
    }
    const fv_branch *branches = fv_branches(poser->surface);
    uint32_t *queue = fv_items_in(cutter, FV_LIST_BRANCHES);
    uint32_t *leaves = fv_items_in(cutter, FV_LIST_LEAVES);
    const uint32_t *batch = queue + first;
    uint32_t touched = test_batch(cutter, part, poser, batch, count);
    uint32_t queue_end = fv_count_in(cutter, FV_LIST_BRANCHES);
    uint32_t leaf_count = fv_count_in(cutter, FV_LIST_LEAVES);
    while (touched) {
        uint32_t index = batch[fv_take_bit(&touched)];
        fv_branch branch = branches[index];
        leaves[leaf_count] = index;
        queue[queue_end] = branch.first;
        queue[queue_end + 1] = branch.first + 1;
        leaf_count += branch.count > 0;
        queue_end += branch.count > 0 ? 0 : 2;
    }
    cutter->lists[FV_LIST_BRANCHES].count = queue_end;
    cutter->lists[FV_LIST_LEAVES].count = leaf_count;
    return true;
}

static bool find_leaves(fv_cutter *cutter, const fv_cut_part *part, const fv_poser *poser) {
    cutter->lists[FV_LIST_BRANCHES].count = cutter->lists[FV_LIST_LEAVES].count = 0;
    if (!fv_make_room(cutter, FV_LIST_BRANCHES, 1, sizeof(uint32_t))) {
        return false;
    }
    *(uint32_t *)fv_items_in(cutter, FV_LIST_BRANCHES) = 0;
    cutter->lists[FV_LIST_BRANCHES].count = poser->surface->branch_count > 0;
    for (uint32_t first = 0; first < fv_count_in(cutter, FV_LIST_BRANCHES);) {
        uint32_t count = fv_batch_size(first, fv_count_in(cutter, FV_LIST_BRANCHES));
        if (!visit_batch(cutter, part, poser, first, count)) {
            return false;
        }
        first += count;
    }
    return true;
}

bool fv_search(fv_cutter *cutter, const fv_cut_part *part, const fv_poser *poser) {
    cutter->lists[FV_LIST_TRIANGLES].count = 0;
    if (!find_leaves(cutter, part, poser)) {
        return false;
    }
    const fv_surface *surface = poser->surface;
    const uint32_t *leaves = fv_items_in(cutter, FV_LIST_LEAVES);
    uint32_t leaf_count = fv_count_in(cutter, FV_LIST_LEAVES);
    uint64_t room = FV_MAX_LEAF_TRIANGLES;
    for (uint32_t i = 0; i < leaf_count; i++) {
        fv_prefetch_leaf(surface, &fv_branches(surface)[leaves[i]]);
        room += fv_branches(surface)[leaves[i]].count;
    }
    if (!fv_make_room(cutter, FV_LIST_TRIANGLES, room, sizeof(fv_triangle))) {
        return false;
    }
    fv_triangle *triangles = fv_items_in(cutter, FV_LIST_TRIANGLES);
    uint32_t count = 0;
    for (uint32_t i = 0; i < leaf_count; i++) {
        const fv_branch *leaf = &fv_branches(surface)[leaves[i]];
        count += (uint32_t)fv_leaf_triangles(surface, leaf, triangles + count);
    }
    cutter->lists[FV_LIST_TRIANGLES].count = count;
    cutter->work += count;
    return true;
}
