#include "decals/decals.h"

#include "projection/box.h"

typedef struct search {
    fv_decals *decals;
    uint32_t mask;
    fv_bounds reach;
    int count;
} search;

static bool consider_part(void *user, int index) {
    search *s = user;
    fv_decals *decals = s->decals;
    const fv_part *part = fv_part_at(&decals->receivers, index);
    if (!fv_boxes_touch(&part->bounds, &s->reach) ||
        !(fv_receiver_at(&decals->receivers, part->receiver)->mask & s->mask)) {
        return true;
    }
    size_t count = (size_t)s->count + 1;
    if (!fv_buffer_reserve(&decals->found_targets, &decals->allocator,
                           count * sizeof(fv_projection_target)) ||
        !fv_buffer_reserve(&decals->found_parts, &decals->allocator, count * sizeof(fv_part_id))) {
        return false;
    }
    ((fv_projection_target *)decals->found_targets.data)[s->count] =
        (fv_projection_target){part->geometry, part->pose};
    ((fv_part_id *)decals->found_parts.data)[s->count++] =
        (fv_part_id){index, part->slot.generation};
    return true;
}

static bool consider_receiver(search *s, fv_receiver_record *receiver) {
    if (receiver->seen_in == s->decals->receivers.searches) {
        return true;
    }
    receiver->seen_in = s->decals->receivers.searches;
    for (int number = 0; number < receiver->part_count; number++) {
        if (receiver->parts[number] && !consider_part(s, receiver->parts[number])) {
            return false;
        }
    }
    return true;
}

static bool search_list(search *s, const fv_request *request, fv_error *error) {
    fv_receivers *receivers = &s->decals->receivers;
    bool is_any_left = false;
    receivers->searches++;
    for (int i = 0; i < request->receiver_count; i++) {
        int index = fv_find_receiver(receivers, request->receivers[i]);
        is_any_left |= index != 0;
        if (index && !consider_receiver(s, fv_receiver_at(receivers, index))) {
            return fv_fail_memory(error);
        }
    }
    return is_any_left || fv_fail(error, FV_ERROR_NOT_FOUND,
                                  "the decal's receivers were all destroyed or never made");
}

// The tree's shape depends on the order in which updates were noticed, which a restore does not
// keep. So what it finds is put in order. False if there is no memory.
static bool search_tree(search *s) {
    fv_decals *decals = s->decals;
    if (!fv_box_tree_search(&decals->receivers.tree, &s->reach, consider_part, s)) {
        return false;
    }
    size_t count = (size_t)s->count;
    if (count < 2) {
        return true;
    }
    if (!fv_buffer_reserve(&decals->found_parts, &decals->allocator,
                           2 * count * sizeof(fv_part_id)) ||
        !fv_sorter_reserve(&decals->found_order, &decals->allocator, count)) {
        return false;
    }
    fv_part_id *unsorted = (fv_part_id *)decals->found_parts.data + count;
    for (size_t i = 0; i < count; i++) {
        unsorted[i] = ((const fv_part_id *)decals->found_parts.data)[i];
        fv_sorter_keys(&decals->found_order)[i] = (uint32_t)unsorted[i].index % (1U << FV_KEY_BITS);
    }
    const uint32_t *order = fv_sort_keys(&decals->found_order, count);
    s->count = 0;
    for (size_t i = 0; i < count; i++) {
        consider_part(s, unsorted[order[i]].index);
    }
    return true;
}

bool fv_find_targets(fv_decals *decals, const fv_request *request, fv_targets *targets,
                     fv_error *error) {
    fv_receivers_notice_updates(&decals->receivers);
    search s = {decals, request->mask, fv_projection_bounds(&request->projection), 0};
    bool is_found = request->receiver_count > 0 ? search_list(&s, request, error)
                                                : search_tree(&s) || fv_fail_memory(error);
    *targets = (fv_targets){decals->found_targets.data, decals->found_parts.data, s.count};
    return is_found;
}

bool fv_keep_targets(fv_decals *decals, fv_request *request, const fv_targets *targets) {
    if (targets->count == 0) {
        return true;
    }
    size_t size = (size_t)targets->count * (sizeof(fv_projection_target) + sizeof(fv_part_id));
    for (int i = 0; i < targets->count; i++) {
        size += fv_pose_float_count(&targets->at[i].pose) * sizeof(float);
    }
    request->copies = fv_blocks_take(&decals->blocks, size);
    if (!request->copies.data) {
        return false;
    }
    fv_targets kept = {.at = request->copies.data, .count = targets->count};
    kept.parts = (fv_part_id *)(kept.at + kept.count);
    float *floats = (float *)(kept.parts + kept.count);
    for (int i = 0; i < kept.count; i++) {
        const fv_projection_target *target = &targets->at[i];
        kept.at[i] = (fv_projection_target){fv_geometry_snapshot(target->geometry),
                                            fv_copy_mesh_pose(&target->pose, floats)};
        kept.parts[i] = targets->parts[i];
        floats += fv_pose_float_count(&target->pose);
    }
    request->targets = kept;
    request->had_targets = true;
    return true;
}

static bool is_dropped(const fv_receivers *receivers, fv_part_id id,
                       const fv_decal_filter *filter) {
    return !fv_table_find(&receivers->parts, (uint32_t)id.index, id.generation) ||
           (filter && fv_filter_has_part(filter, fv_part_at(receivers, id.index)));
}

static void release_snapshot(const fv_projection_target *target) {
    fv_geometry_release((fv_geometry *)target->geometry);
}

void fv_drop_targets(const fv_decals *decals, fv_request *request, const fv_decal_filter *filter) {
    fv_targets *targets = &request->targets;
    int count = 0;
    for (int i = 0; i < targets->count; i++) {
        if (is_dropped(&decals->receivers, targets->parts[i], filter)) {
            release_snapshot(&targets->at[i]);
        } else {
            targets->at[count] = targets->at[i];
            targets->parts[count++] = targets->parts[i];
        }
    }
    targets->count = count;
}

void fv_free_targets(fv_decals *decals, fv_request *request) {
    for (int i = 0; i < request->targets.count; i++) {
        release_snapshot(&request->targets.at[i]);
    }
    fv_blocks_give_back(&decals->blocks, &request->copies);
}
