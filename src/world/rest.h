// Instances that have nothing to do for a while. Passing them over changes no result.
#ifndef FV_WORLD_REST_H
#define FV_WORLD_REST_H

#include "world/world.h"

/// After a turn that left the instance empty or took no time: works out how long steps can pass
/// it over. It may run on a worker.
void fv_plan_rest(fv_world *world, fv_instance_record *instance);

/// Moves the clock of an instance that has nothing else to do in the step. False, with its rest
/// ended, if it has.
static inline bool fv_pass_over(fv_instance_record *instance, double dt) {
    if (instance->rests_until < instance->clock.now) {
        return instance->is_asleep; // An edit ends its rest, but only the budget wakes it.
    }
    double seconds = fv_own_seconds(instance, dt);
    if (instance->is_asleep || instance->is_paused) {
        return true;
    }
    fv_clock clock = instance->clock;
    fv_clock_advance(&clock, seconds);
    if (clock.now > instance->rests_until) {
        fv_end_rest(instance);
        return false;
    }
    instance->clock = clock;
    return true;
}

#endif
