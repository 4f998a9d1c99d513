#include "effect/demand.h"

#include "base/real.h"
#include "effect/compiled.h"

enum {
    COST_OF_DRIFTING = 1,
    COST_OF_A_FORCE = 3,
    COST_OF_A_COLLIDER = 3,
    COST_OF_A_RAY = 100
};

// Infinite if a parameter multiplies it. A count is rounded up, and so is a float's error.
static double most_of(const fv_number_op *op) {
    return op->times == FV_NO_PARAMETER ? fv_max(op->highest, 0) * 1.001 + 1 : HUGE_VAL;
}

static double births_in_bursts(const fv_compiled_emitter *emitter) {
    double births = 0;
    for (int i = 0; i < emitter->firing_count; i++) {
        births += most_of(&emitter->bursts[emitter->firings[i].burst].count);
    }
    return births;
}

static int cost_of(const fv_compiled_emitter *emitter) {
    int cost = COST_OF_DRIFTING + COST_OF_A_COLLIDER * emitter->collision.collider_count;
    cost += emitter->motion.has_varying_forces ? COST_OF_A_FORCE : 0;
    cost += emitter->collision.casts_rays ? COST_OF_A_RAY : 0;
    for (int i = 0; i < emitter->force_count; i++) {
        cost += emitter->forces[i].is_steady ? 0 : COST_OF_A_FORCE;
    }
    return cost;
}

fv_demand fv_demand_of(const fv_compiled_emitter *emitter) {
    const fv_flow_op *flow = &emitter->flows[FV_FLOW_TIME];
    double rate = flow->is_used ? most_of(&flow->number) : 0;
    double bursts = births_in_bursts(emitter);
    fv_demand demand = {.births_at_once = HUGE_VAL, .cost = cost_of(emitter)};
    if (rate + bursts == HUGE_VAL || emitter->flows[FV_FLOW_DISTANCE].is_used ||
        emitter->is_child || fv_has_reports(emitter)) {
        return demand;
    }
    demand.births_per_tick =
        rate / FV_TICKS_PER_SECOND + (emitter->loops ? bursts / (double)emitter->duration : 0);
    // A flow may owe one birth from the step before, and round another up.
    demand.births_at_once = bursts + (flow->is_used ? 2 : 0) +
                            (fv_is_ribbon(emitter) ? FV_STRAND_ENDS : 0) +
                            demand.births_per_tick * (double)emitter->prewarm;
    return demand;
}
