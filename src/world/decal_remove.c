// The public ways to be rid of decals.
#include "world/decals.h"

bool fv_decal_cancel(fv_world *world, fv_decal decal) {
    int index = fv_require_decal(world, decal);
    if (!index) {
        return false;
    }
    if (fv_decal_at(&world->decals, index)->state != FV_DECAL_LAUNCHING) {
        return fv_fail(&world->error, FV_ERROR_INVALID, "the decal is not waiting in the queue");
    }
    fv_decals_settle(&world->decals, index, FV_DECAL_CANCELLED, FV_OK);
    return true;
}

bool fv_decal_destroy(fv_world *world, fv_decal decal) {
    int index = fv_require_decal(world, decal);
    if (index) {
        fv_decals_remove(&world->decals, index);
    }
    return index != 0;
}

bool fv_decal_fade_out(fv_world *world, fv_decal decal, double seconds) {
    int index = fv_require_decal(world, decal);
    if (!index || !fv_check_range(world, "the time to fade", seconds, 0, FV_MAX_SECONDS)) {
        return false;
    }
    const fv_decal_record *record = fv_decal_at(&world->decals, index);
    if (record->state != FV_DECAL_COMPLETED) {
        return fv_fail(&world->error, FV_ERROR_INVALID, "only a completed decal can fade out");
    }
    if (record->marks.first) {
        fv_fade_out(&world->decals, index, seconds);
    }
    return true;
}

static bool check_filter(fv_world *world, const fv_decal_filter *filter) {
    bool has_receiver = filter->receiver.index != 0 || filter->receiver.generation != 0;
    if (filter->has_part && !has_receiver) {
        return fv_fail(&world->error, FV_ERROR_INVALID, "a filter with a part needs its receiver");
    }
    // Ignoring either of these would widen the filter, and remove what was meant to stay.
    if ((!filter->has_material && !fv_is_plain(filter->material)) ||
        (!filter->has_group && filter->group != 0) || (!filter->has_part && filter->part != 0)) {
        return fv_fail(&world->error, FV_ERROR_INVALID,
                       "the filter gives a material, group or part without has_material, "
                       "has_group or has_part");
    }
    return (!has_receiver || fv_require_receiver(world, filter->receiver)) &&
           (fv_is_plain(filter->material) || fv_require_material(world, filter->material));
}

bool fv_world_remove_decals(fv_world *world, const fv_decal_filter *filter) {
    fv_decal_filter chosen = filter ? *filter : (fv_decal_filter){0};
    if (!check_filter(world, &chosen)) {
        return false;
    }
    fv_remove_matching(&world->decals, &chosen, FV_OK);
    return true;
}

bool fv_world_set_decal_limits(fv_world *world, const fv_decal_limits *limits) {
    if (!fv_is_given(limits, "limits", &world->error) ||
        !fv_check_decal_limits(limits, &world->error)) {
        return false;
    }
    world->decals.limits = *limits;
    fv_enforce_limits(&world->decals);
    return true;
}

fv_decal_limits fv_world_get_decal_limits(const fv_world *world) {
    return world->decals.limits;
}
