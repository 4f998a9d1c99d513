// Finds the triangles of the leaves that the box may touch. The search goes level by level, so the
// CPU can wait for several branches' memory at once.
#include "projection/cutter.h"

// Sizes are widened by this factor, which is far more than rounding can lose.
#define ROOM 1.0001f

// Looks for a gap along the target's axes and along the box's.
static inline bool may_touch(const fv_part *part, quad half_size, fv_box box) {
    quad min = q_sub(box.min, part->origin);
    quad max = q_sub(box.max, part->origin);
    quad center = q_scale(q_add(min, max), 0.5f);
    quad extent = q_scale(q_sub(max, min), 0.5f);
    quad own_limit = q_scale(q_add(extent, part->reach), ROOM);
    quad limit = q_scale(q_add(q_map_extent(&part->to_box, extent), half_size), ROOM);
    return (q_less_bits(own_limit, q_abs(center)) |
            q_less_bits(limit, q_abs(q_map_point(&part->to_box, center)))) == 0;
}

// Leaves the queue holding each branch that passed, and counts the triangles of its leaves.
static bool walk_index(fv_cutter *cutter, const fv_part *part, const fv_poser *poser,
                       uint32_t *triangle_count) {
    const fv_branch *branches = fv_branches(poser->surface);
    fv_list *list = &cutter->lists[FV_LIST_BRANCHES];
    quad half_size = cutter->cut.half_size;
    uint32_t passed = 0;
    uint32_t end = 1;
    list->count = 0;
    if (!fv_make_room(cutter, FV_LIST_BRANCHES, 1, sizeof(uint32_t))) {
        return false;
    }
    *(uint32_t *)list->buffer.data = 0;
    while (passed < end) {
        uint32_t level = passed;
        if (!fv_make_room(cutter, FV_LIST_BRANCHES, end + 2 * (end - level), sizeof(uint32_t))) {
            return false;
        }
        uint32_t *queue = list->buffer.data;
        for (uint32_t i = level; i < end; i++) {
            fv_box box;
            uint32_t branch = queue[passed] = queue[i];
            passed += !fv_posed_box(poser, branch, &box) || may_touch(part, half_size, box);
        }
        end = passed;
        for (uint32_t i = level; i < passed; i++) {
            const fv_branch *branch = &branches[queue[i]];
            queue[end] = branch->first;
            queue[end + 1] = branch->first + 1;
            end += branch->count == 0 ? 2 : 0;
            *triangle_count += branch->count;
        }
    }
    list->count = passed;
    return true;
}

bool fv_search(fv_cutter *cutter, const fv_part *part, const fv_poser *poser) {
    const fv_surface *surface = poser->surface;
    cutter->lists[FV_LIST_TRIANGLES].count = 0;
    if (surface->branch_count == 0) {
        return true;
    }
    uint32_t room = 1;
    if (!walk_index(cutter, part, poser, &room) ||
        !fv_make_room(cutter, FV_LIST_TRIANGLES, room, sizeof(fv_triangle))) {
        return false;
    }
    const uint32_t *passed = fv_items(cutter, FV_LIST_BRANCHES);
    fv_triangle *triangles = fv_items(cutter, FV_LIST_TRIANGLES);
    uint32_t count = 0;
    for (uint32_t i = 0; i < fv_count(cutter, FV_LIST_BRANCHES); i++) {
        const fv_branch *branch = &fv_branches(surface)[passed[i]];
        if (branch->count > 0) {
            count += (uint32_t)fv_leaf_triangles(surface, branch, triangles + count);
        }
    }
    cutter->lists[FV_LIST_TRIANGLES].count = count;
    cutter->work += count;
    return true;
}
