// Decals through the life of a world: its making, its steps and its end.
#include "base/hash.h"
#include "world/decals.h"

#include <string.h>

void fv_start_decals(fv_world *world, const fv_world_def *def) {
    world->decals = (fv_decals){
        .allocator = def->allocator,
        .clock = &world->clock,
        .limits = def->decals,
        .tasks = def->tasks,
        .blocks.allocator = def->allocator,
        .materials.record_size = sizeof(fv_material_record),
        .batches.record_size = sizeof(fv_batch_record),
        .marks.record_size = sizeof(fv_mark),
        .records.record_size = sizeof(fv_decal_record),
        // Ids from two worlds then seldom meet in the cache of a renderer that draws both.
        .last_batch_id = (uint64_t)fv_hash_finish((uintptr_t)world) << 31,
    };
    fv_receivers_init(&world->decals.receivers, &def->allocator, &world->nodes);
}

// Reports that the callbacks give rise to wait for the next step.
static void call_back(fv_world *world) {
    fv_decals *decals = &world->decals;
    int count = decals->report_count;
    if (count == 0) {
        return;
    }
    decals->is_calling_back = true;
    for (int i = 0; i < count; i++) {
        fv_report report = ((const fv_report *)decals->reports.data)[i];
        if (report.callback) {
            bool is_completed = report.type == FV_EVENT_DECAL_COMPLETED;
            report.callback(world, report.decal,
                            is_completed ? FV_DECAL_COMPLETED : FV_DECAL_CANCELLED,
                            report.user_data);
        }
    }
    decals->is_calling_back = false;
    decals->report_count -= count;
    fv_report *reports = decals->reports.data;
    memmove(reports, reports + count, (size_t)decals->report_count * sizeof *reports);
}

static void remove_everything(fv_world *world) {
    fv_decals *decals = &world->decals;
    for (int index = 1; index <= decals->receivers.records.last; index++) {
        if (fv_table_has(&decals->receivers.records, index)) {
            fv_remove_receiver(decals, index);
        }
    }
    for (int index = 1; index <= decals->records.last; index++) {
        if (fv_table_has(&decals->records, index)) {
            fv_decals_remove(decals, index);
        }
    }
    for (int index = 1; index <= decals->materials.last; index++) {
        if (fv_table_has(&decals->materials, index)) {
            fv_free_material(world, index);
        }
    }
}

void fv_end_decals(fv_world *world) {
    fv_decals *decals = &world->decals;
    decals->is_closing = true;
    while (decals->queue.first) {
        fv_decals_settle(decals, decals->queue.first, FV_DECAL_CANCELLED, FV_OK);
    }
    call_back(world);
    remove_everything(world);

    world->nodes.on_change = NULL;
    fv_effect_release(decals->plain_effect);
    fv_free_jobs(decals);
    fv_blocks_free_spare(&decals->blocks);
    fv_receivers_free(&decals->receivers);
    fv_deadlines_free(&decals->deadlines, &world->allocator);
    fv_index_free(&decals->batch_of_key, &world->allocator);
    fv_index_free(&decals->batches_in_group, &world->allocator);
    fv_index_free(&decals->cells, &world->allocator);
    fv_buffer_free(&decals->materials.records, &world->allocator);
    fv_buffer_free(&decals->batches.records, &world->allocator);
    fv_buffer_free(&decals->marks.records, &world->allocator);
    fv_buffer_free(&decals->records.records, &world->allocator);
    fv_buffer_free(&decals->reports, &world->allocator);
    fv_buffer_free(&decals->found_targets, &world->allocator);
    fv_buffer_free(&decals->found_parts, &world->allocator);
    fv_buffer_free(&decals->found_order.memory, &world->allocator);
}

bool fv_begin_decal_step(fv_world *world) {
    fv_decals *decals = &world->decals;
    int64_t budget = decals->limits.work_per_step;
    decals->steps++;
    fv_decals_free_spent(decals);
    fv_take_up_material_edits(world);
    bool is_complete = fv_run_queue(decals, &budget) || fv_fail_memory(&world->error);
    is_complete &= fv_receivers_tend_shapes(&decals->receivers, &budget, &world->error);
    fv_receivers_begin_step(&decals->receivers);
    return is_complete;
}

bool fv_end_decal_step(fv_world *world) {
    fv_decals *decals = &world->decals;
    fv_remove_expired(decals);
    size_t size = ((size_t)world->event_count + (size_t)decals->report_count) * sizeof(fv_event);
    if (!fv_buffer_reserve(&world->events, &world->allocator, size)) {
        return fv_fail_memory(&world->error); // The reports wait for the next step.
    }
    const fv_report *reports = decals->reports.data;
    for (int i = 0; i < decals->report_count; i++) {
        ((fv_event *)world->events.data)[world->event_count++] =
            (fv_event){.type = reports[i].type,
                       .time = fv_seconds_from_ticks(world->clock.now),
                       .user_data = reports[i].user_data,
                       .decal = reports[i].decal};
    }
    call_back(world);
    return true;
}
