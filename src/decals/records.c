#include "decals/decals.h"

#include <string.h>

enum {
    REPORTS_PER_DECAL = 2 // How its launch ended, and its eviction.
};

// Reserving for the worst now means that cancelling and evicting cannot fail.
static bool reserve_decal(fv_decals *decals) {
    const fv_allocator *allocator = &decals->allocator;
    size_t reports =
        (size_t)decals->report_count + REPORTS_PER_DECAL * ((size_t)decals->records.count + 1);
    int last = decals->records.last + (decals->records.first_free == 0);
    return reports < INT32_MAX / sizeof(fv_event) &&
           fv_table_reserve(&decals->records, allocator, 1) &&
           fv_buffer_reserve(&decals->reports, allocator, reports * sizeof(fv_report)) &&
           fv_deadlines_reserve(&decals->deadlines, allocator, last);
}

int fv_decals_add(fv_decals *decals, int receiver_count) {
    size_t size = sizeof(fv_request) + (size_t)receiver_count * sizeof(fv_receiver);
    fv_buffer request =
        reserve_decal(decals) ? fv_blocks_take(&decals->blocks, size) : (fv_buffer){0};
    if (!request.data) {
        return 0;
    }
    memset(request.data, 0, sizeof(fv_request));
    int index = fv_table_add(&decals->records);
    fv_decal_at(decals, index)->state = FV_DECAL_NOT_LAUNCHED;
    fv_decal_at(decals, index)->request = request;
    return index;
}

void fv_decals_join_queue(fv_decals *decals, int decal) {
    fv_decal_at(decals, decal)->state = FV_DECAL_LAUNCHING;
    fv_list_append(&decals->queue, FV_DECAL_LINKS(decals, in_queue), decal);
    decals->waiting++;
}

void fv_decals_report(fv_decals *decals, int decal, fv_event_type type,
                      fv_decal_callback *callback) {
    ((fv_report *)decals->reports.data)[decals->report_count++] = (fv_report){
        type, fv_decal_id(decals, decal), callback, fv_decal_at(decals, decal)->user_data};
}

void fv_decals_settle(fv_decals *decals, int decal, fv_decal_state state, fv_status cause) {
    fv_decal_record *record = fv_decal_at(decals, decal);
    fv_request *request = fv_request_of(decals, decal);
    if (record->state == FV_DECAL_LAUNCHING) {
        fv_list_remove(&decals->queue, FV_DECAL_LINKS(decals, in_queue), decal);
        decals->waiting--;
        fv_event_type type =
            state == FV_DECAL_COMPLETED ? FV_EVENT_DECAL_COMPLETED : FV_EVENT_DECAL_CANCELLED;
        fv_decals_report(decals, decal, type, request->callback);
    }
    fv_free_targets(decals, request);
    fv_blocks_give_back(&decals->blocks, &record->request);
    record->state = state;
    record->cause = cause;
    if (!record->marks.first && !record->is_kept) {
        record->spent_in = decals->steps + 1;
        fv_list_append(&decals->spent, FV_DECAL_LINKS(decals, in_queue), decal);
    }
}

void fv_decals_remove(fv_decals *decals, int decal) {
    fv_decal_record *record = fv_decal_at(decals, decal);
    record->is_kept = true; // So that nothing on the way frees it first.
    if (record->request.data) {
        fv_decals_settle(decals, decal, FV_DECAL_CANCELLED, FV_OK);
    }
    if (record->spent_in) {
        fv_list_remove(&decals->spent, FV_DECAL_LINKS(decals, in_queue), decal);
    }
    fv_remove_marks(decals, decal);
    fv_table_remove(&decals->records, decal);
}

void fv_decals_free_spent(fv_decals *decals) {
    while (decals->spent.first &&
           fv_decal_at(decals, decals->spent.first)->spent_in < decals->steps) {
        fv_decals_remove(decals, decals->spent.first);
    }
}
