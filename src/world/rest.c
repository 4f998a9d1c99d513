#include "world/rest.h"

#include "particles/strands.h"

static bool is_flowing(const fv_compiled_emitter *emitter, const double *parameters) {
    const fv_flow_op *flow = &emitter->flows[FV_FLOW_TIME];
    return flow->is_used && fv_number_largest(&flow->number, parameters) > 0;
}

// The last tick up to which its schedule has no births, and stays in its cycle.
static fv_ticks end_of_lull(const fv_instance_record *instance, const fv_pool *pool,
                            const fv_compiled_emitter *emitter) {
    fv_ticks now = instance->clock.now;
    fv_ticks cycle_start = pool->schedule.cycle_start;
    if (fv_is_only_a_child(emitter) || fv_schedule_is_over(&pool->schedule, emitter, now)) {
        return FV_LAST_TICK;
    }
    if (is_flowing(emitter, instance->parts.parameters)) {
        return fv_later(cycle_start, now);
    }
    int next = fv_firings_before(emitter, now - cycle_start);
    return cycle_start +
           (next < emitter->firing_count ? emitter->firings[next].time : emitter->duration - 1);
}

// These have to see every move of the instance, even with nothing alive.
static bool follows_motion(const fv_instance_record *instance, const fv_pool *pool,
                           const fv_compiled_emitter *emitter) {
    return !fv_number_is(&emitter->inherit_velocity, 0) ||
           (instance->is_emitting && emitter->flows[FV_FLOW_DISTANCE].is_used) ||
           (pool->strands && pool->strands->is_open);
}

void fv_plan_rest(fv_world *world, fv_instance_record *instance) {
    bool is_empty = fv_count_alive(instance) == 0;
    fv_ticks until = is_empty ? FV_LAST_TICK : instance->clock.now;
    for (int i = 0; i < fv_emitter_count(instance); i++) {
        const fv_compiled_emitter *emitter = &instance->parts.compiled->emitters[i];
        const fv_pool *pool = &instance->parts.emitters[i].pool;
        if (!fv_update_frame(world, instance, i)) {
            return; // A change of frame may be waiting for its chance.
        }
        if (follows_motion(instance, pool, emitter)) {
            until = instance->clock.now;
        } else if (is_empty && instance->is_emitting) {
            until = fv_earlier(until, end_of_lull(instance, pool, emitter));
        }
    }
    instance->rests_until = fv_later(until, instance->clock.now);
    instance->rests_empty = is_empty;
}
