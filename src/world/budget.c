// The budget's settings, and the pass that applies them before a step.
#include "world/budget.h"

#include "world/consequences.h"

enum {
    BUDGET_COOKIE = 0x46427564
};

fv_budget fv_default_budget(void) {
    return (fv_budget){
        .particles = FV_MAX_PARTICLES, .quality = 1, .distance_scale = 1, .cookie = BUDGET_COOKIE};
}

static bool check_budget(fv_world *world, const fv_budget *budget) {
    if (!budget || budget->cookie != BUDGET_COOKIE) {
        return fv_fail(&world->error, FV_ERROR_INVALID,
                       "start an fv_budget from fv_default_budget");
    }
    return fv_check_range(world, "particles", budget->particles, 0, FV_MAX_PARTICLES) &&
           fv_check_range(world, "quality", budget->quality, 0, 1) &&
           fv_check_range(world, "distance_scale", budget->distance_scale, 1e-6, 1e6) &&
           fv_check_range(world, "thin_distance", budget->thin_distance, 0, FV_MAX_NUMBER) &&
           fv_check_range(world, "cull_distance", budget->cull_distance, 0, FV_MAX_NUMBER) &&
           fv_check_range(world, "out_of_view", budget->out_of_view, FV_OUT_OF_VIEW_DEFAULT,
                          FV_OUT_OF_VIEW_CATCH_UP);
}

bool fv_world_set_budget(fv_world *world, const fv_budget *budget) {
    if (!check_budget(world, budget)) {
        return false;
    }
    world->budget.settings = *budget;
    world->budget.is_active = true;
    return true;
}

fv_budget fv_world_get_budget(const fv_world *world) {
    return world->budget.settings;
}

bool fv_world_set_viewers(fv_world *world, const fv_camera *cameras, int count) {
    if (!fv_check_range(world, "the number of viewers", count, 0, FV_MAX_VIEWERS) ||
        (count > 0 && !fv_is_given(cameras, "list of cameras", &world->error))) {
        return false;
    }
    for (int i = 0; i < count; i++) {
        if (!fv_camera_check(&cameras[i], &world->error)) {
            return false;
        }
    }
    for (int i = 0; i < count; i++) {
        world->budget.viewers[i] = fv_viewer_from(&cameras[i]);
    }
    world->budget.viewer_count = count;
    world->budget.is_active = true;
    return true;
}

bool fv_instance_set_priority(fv_world *world, fv_instance instance, int priority) {
    fv_instance_record *record = fv_change_instance(world, instance);
    if (!record ||
        !fv_check_range(world, "a priority", priority, -FV_MAX_PRIORITY, FV_MAX_PRIORITY)) {
        return false;
    }
    record->priority = priority;
    return true;
}

void fv_retire_ration(fv_world *world, fv_pool *pool) {
    for (int cause = 0; cause < FV_LOSS_COUNT; cause++) {
        world->budget.retired_losses[cause] += pool->ration->lost[cause];
    }
    fv_store_give(&world->store, pool->ration, 0);
    pool->ration = NULL;
}

// Those that have finished get their shares when they are next played, if there is still a budget.
static void sort_out_instances(fv_world *world, double dt, fv_claim *claims) {
    bool has_fields = false;
    for (int index = world->first; index != FV_NONE; index = fv_record_at(world, index)->next) {
        fv_instance_record *instance = fv_record_at(world, index);
        if (instance->is_finished && world->budget.is_active) {
            continue;
        }
        fv_take_up_edit(world, instance); // If that fails, its turn tries again and reports it.
        if (fv_let_sleep(world, instance, dt)) {
            continue;
        }
        fv_make_claims(world, instance, claims);
        if (instance->is_asleep && !has_fields) {
            fv_gather_lasting_fields(world, NULL, 0);
            has_fields = true;
        }
        if (instance->is_asleep) {
            fv_wake(world, instance);
        }
    }
    fv_clear_fields(&world->store.fields);
}

void fv_apply_budget(fv_world *world, double dt) {
    fv_budget_state *budget = &world->budget;
    if (!budget->is_active) {
        return;
    }
    // With nothing left to apply, this last pass puts everything back as it was.
    budget->is_active = budget->viewer_count > 0 || budget->settings.quality < 1 ||
                        budget->settings.particles < FV_MAX_PARTICLES;
    fv_claim claims[FV_PRIORITY_LEVELS] = {0};
    sort_out_instances(world, dt, claims);
    if (!fv_settle_claims(world, claims)) {
        return;
    }
    for (int index = world->first; index != FV_NONE; index = fv_record_at(world, index)->next) {
        fv_instance_record *instance = fv_record_at(world, index);
        if (!budget->is_active || !(instance->is_finished || instance->is_asleep)) {
            fv_apply_cuts(world, instance);
        }
    }
}
