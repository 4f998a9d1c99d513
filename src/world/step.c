// Moves a world through time.
#include "world/world.h"

#include "base/text.h"
#include "world/budget.h"
#include "world/decals.h"
#include "world/gpu.h"
#include "world/step_workers.h"
#include "world/turns.h"

// False if an edit could not be taken up.
static bool step_instances(fv_world *world, double dt) {
    bool is_complete = true;
    for (int index = world->first; index != FV_NONE;) {
        fv_instance_record *instance = fv_record_at(world, index);
        if (!fv_take_up_edit(world, instance)) {
            is_complete = false;
        }
        if (fv_step_instance(world, &world->consequences, instance, dt)) {
            fv_note_finish(world, instance);
        }
        index = instance->next;
    }
    return is_complete;
}

static void remove_finished(fv_world *world) {
    const fv_event *events = world->events.data;
    for (int i = 0; i < world->event_count; i++) {
        fv_instance_record *instance = fv_record_at(world, (int)events[i].instance.index);
        if (!instance->is_kept) {
            fv_remove_instance(world, instance);
        }
    }
}

static bool check_dt(fv_world *world, double dt) {
    if (dt >= 0 && dt <= FV_MAX_SECONDS) {
        return true;
    }
    return fv_fail(&world->error, dt > 0 ? FV_ERROR_LIMIT : FV_ERROR_INVALID,
                   "dt must be from 0 to %s seconds, not %s", fv_format_number(FV_MAX_SECONDS).text,
                   fv_format_number(dt).text);
}

bool fv_world_step(fv_world *world, double dt) {
    if (world->decals.is_calling_back) {
        return fv_fail(&world->error, FV_ERROR_INVALID, "a callback cannot step its world");
    }
    // Even a refused step ends the last one's events, or a caller would handle them twice.
    world->event_count = 0;
    if (!check_dt(world, dt)) {
        return false;
    }
    size_t most_events = (size_t)world->instance_count * sizeof(fv_event);
    if (!fv_buffer_reserve(&world->events, &world->allocator, most_events)) {
        return fv_fail_memory(&world->error);
    }
    world->revision++;
    bool is_complete = fv_begin_decal_step(world);
    fv_clock_advance(&world->clock, dt);
    fv_store_begin_step(&world->store);
    fv_begin_impacts(world);
    fv_apply_budget(world, dt);
    fv_gather_fields(world, dt);
    if (world->gpu) {
        world->gpu_hooks->begin_step(world);
    }

    fv_begin_turns(world);
    is_complete &= world->workers && fv_plan_for_workers(world) ? fv_step_on_workers(world, dt)
                                                                : step_instances(world, dt);
    fv_stamp_impacts(world);
    fv_end_turns(world);
    fv_clear_fields(&world->store.fields);
    remove_finished(world);
    fv_publish_events(world);
    fv_nodes_end_step(&world->nodes, dt > 0);
    is_complete &= fv_gpu_kept_up(world);
    is_complete &= !fv_store_lacked_memory(&world->store) || fv_fail_memory(&world->error);
    if (is_complete) {
        return fv_end_decal_step(world);
    }
    fv_error cause = world->error; // The callbacks' own calls may fail too.
    fv_end_decal_step(world);
    world->error = cause;
    return false;
}
