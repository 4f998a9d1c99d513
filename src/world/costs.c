// Adds up what instances cost.
#include "world/budget.h"

const char *fv_loss_name(fv_loss loss) {
    static const char *const names[FV_LOSS_COUNT] = {"quality", "distance", "budget",
                                                     "emitter_limit", "world_limit"};
    return (unsigned)loss < FV_LOSS_COUNT ? names[loss] : NULL;
}

void fv_world_set_timer(fv_world *world, fv_timer *timer, void *user) {
    world->timer = timer;
    world->timer_user = user;
    for (int index = 0; index < world->record_count; index++) {
        fv_record_at(world, index)->seconds = 0;
    }
}

static void add_losses(fv_cost *cost, const double *lost) {
    for (int cause = 0; cause < FV_LOSS_COUNT; cause++) {
        cost->lost[cause] += (uint64_t)fv_min(lost[cause] + 0.5, 1e18);
    }
}

static void add_instance(fv_cost *cost, const fv_instance_record *instance) {
    bool stands_still = instance->is_paused || instance->time_scale == 0;
    bool is_idle = instance->rests_until >= instance->clock.now + (stands_still ? 0 : 1);
    cost->instances++;
    cost->asleep += instance->is_asleep;
    cost->idle += !instance->is_asleep && is_idle;
    cost->seconds += instance->is_asleep || is_idle ? 0 : instance->seconds;
    for (int i = 0; i < fv_emitter_count(instance); i++) {
        const fv_pool *pool = &instance->parts.emitters[i].pool;
        cost->alive += pool->chunks.count;
        for (const fv_chunk *chunk = pool->chunks.first; chunk; chunk = chunk->next) {
            cost->bytes += fv_page_size(chunk->size_class);
        }
        if (pool->ration) {
            add_losses(cost, pool->ration->lost);
        }
    }
}

fv_cost fv_world_get_cost(const fv_world *world) {
    fv_cost cost = {0};
    add_losses(&cost, world->budget.retired_losses);
    for (int index = world->first; index != FV_NONE; index = fv_record_at(world, index)->next) {
        add_instance(&cost, fv_record_at(world, index));
    }
    return cost;
}

int fv_world_get_effect_costs(const fv_world *world, fv_cost *costs, int capacity) {
    int count = 0;
    for (int index = world->first; index != FV_NONE; index = fv_record_at(world, index)->next) {
        const fv_instance_record *instance = fv_record_at(world, index);
        int place = count - 1; // Instances of one effect tend to be played together.
        while (place >= 0 && costs[place].effect != instance->effect) {
            place--;
        }
        if (place < 0 && count < capacity) {
            place = count++;
            costs[place] = (fv_cost){.effect = instance->effect};
        }
        if (place >= 0) {
            add_instance(&costs[place], instance);
        }
    }
    return count;
}
