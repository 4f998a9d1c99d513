// Removes decals by receiver, material and group.
#include "decals/decals.h"

typedef struct sweep {
    fv_decals *decals;
    const fv_decal_filter *filter;
    int receiver; // Or 0 for any.
    int material; // 0 if it is the plain one and that has not been made.
} sweep;

static bool matches(const sweep *s, int material, int group) {
    return (!s->filter->has_material || material == s->material) &&
           (!s->filter->has_group || group == s->filter->group);
}

// Goes along the list of batches whose link is at that offset.
static void sweep_list(const sweep *s, int first, size_t link) {
    for (int index = first, next; index; index = next) {
        const fv_batch_record *batch = fv_decal_batch_at(s->decals, index);
        const fv_part *part = fv_part_at(&s->decals->receivers, batch->part);
        next = ((const fv_link *)((const char *)batch + link))->next;
        if (matches(s, batch->material, batch->group) &&
            (!s->receiver || fv_filter_has_part(s->filter, part))) {
            fv_remove_batch(s->decals, index);
        }
    }
}

static void sweep_receiver(const sweep *s) {
    const fv_receivers *receivers = &s->decals->receivers;
    const fv_receiver_record *receiver = fv_receiver_at(receivers, s->receiver);
    for (int number = 0; number < receiver->part_count; number++) {
        if (receiver->parts[number]) {
            sweep_list(s, fv_part_at(receivers, receiver->parts[number])->batches.first,
                       offsetof(fv_batch_record, on_part));
        }
    }
}

// Takes the list that is likely to be shortest. The default group's is not: most batches are in it.
static void sweep_batches(const sweep *s) {
    const fv_decals *decals = s->decals;
    const fv_decal_filter *filter = s->filter;
    if (filter->has_group && filter->group != 0) {
        sweep_list(s, fv_keyed_first(&decals->batches_in_group, (uint64_t)filter->group),
                   offsetof(fv_batch_record, in_group));
    } else if (s->receiver) {
        sweep_receiver(s);
    } else if (s->material) {
        sweep_list(s, fv_material_at(decals, s->material)->batches.first,
                   offsetof(fv_batch_record, of_material));
    } else {
        sweep_list(s, decals->batches_in_order.first, offsetof(fv_batch_record, in_order));
    }
}

static void sweep_queue(const sweep *s, fv_status cause) {
    fv_decals *decals = s->decals;
    for (int index = decals->queue.first, next; index; index = next) {
        const fv_decal_record *record = fv_decal_at(decals, index);
        fv_request *request = fv_request_of(decals, index);
        next = record->in_queue.next;
        if (!matches(s, fv_find_material(decals, record->material), record->group)) {
            continue;
        }
        bool had_any = request->targets.count > 0;
        if (s->receiver) {
            fv_drop_targets(decals, request, s->filter);
        }
        if (!s->receiver || (had_any && request->targets.count == 0)) {
            fv_decals_settle(decals, index, FV_DECAL_CANCELLED, cause);
        }
    }
}

void fv_remove_matching(fv_decals *decals, const fv_decal_filter *filter, fv_status cause) {
    sweep s = {decals, filter, fv_find_receiver(&decals->receivers, filter->receiver),
               filter->has_material ? fv_find_material(decals, filter->material) : 0};
    sweep_batches(&s);
    sweep_queue(&s, cause);
}
