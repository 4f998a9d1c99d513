// Estimates how many particles each emitter keeps alive, from its effect and its parameters.
// Rations that went by the living would lag a lifetime behind, and swing.
#include "world/budget.h"

#include "base/real.h"

// What one emitter's numbers are read with.
typedef struct reading {
    const fv_kernels *kernels;
    fv_run run;
} reading;

static double typical(const reading *r, const fv_number_op *op) {
    enum {
        SAMPLES = 16
    };
    if (op->mode <= FV_NUMBER_RANGE) {
        return fv_max((op->min + op->max) / 2 * fv_number_factor(op, r->run.parameters), 0);
    }
    double sum = 0;
    for (int i = 0; i < SAMPLES; i++) {
        sum += r->kernels->sample(&r->run, op, (uint32_t)i, ((float)i + 0.5f) / SAMPLES);
    }
    return sum / SAMPLES;
}

static double flow_rate(const reading *r, int flow) {
    const fv_flow_op *op = &r->run.emitter->flows[flow];
    return op->is_used ? typical(r, &op->number) : 0;
}

static double population_of_bursts(const reading *r, double lifetime) {
    const fv_compiled_emitter *emitter = r->run.emitter;
    if (emitter->firing_count == 0) {
        return 0;
    }
    double total = 0;
    double largest = 0;
    for (int i = 0; i < emitter->firing_count; i++) {
        const fv_burst_op *burst = &emitter->bursts[emitter->firings[i].burst];
        double count = typical(r, &burst->count);
        total += count * burst->probability;
        largest = fv_max(largest, count);
    }
    fv_ticks spread = emitter->firings[emitter->firing_count - 1].time - emitter->firings[0].time;
    double span = emitter->loops ? fv_seconds_from_ticks(emitter->duration)
                                 : fv_max(fv_seconds_from_ticks(spread), lifetime);
    return span > 0 ? fv_max(largest, total * lifetime / span) : largest;
}

static void estimate_own(const reading *r, fv_ration *ration) {
    const fv_compiled_emitter *emitter = r->run.emitter;
    double lifetime = typical(r, &emitter->start[FV_START_LIFETIME]);
    double flowing =
        emitter->loops ? lifetime : fv_min(lifetime, fv_seconds_from_ticks(emitter->duration));
    ration->lifetime = lifetime;
    ration->own_population =
        flow_rate(r, FV_FLOW_TIME) * flowing + population_of_bursts(r, lifetime);
    ration->population_per_speed = flow_rate(r, FV_FLOW_DISTANCE) * flowing;
    ration->given_population = 0;
    ration->is_estimated = true;
}

// The living children of each living parent. One that collides is taken to do so once.
static double children_each(const reading *r, const fv_child_op *op, double parent_life,
                            double child_life) {
    double count = typical(r, &op->count) * op->def->probability;
    if (op->def->on == FV_ON_PATH) {
        double speed = typical(r, &r->run.emitter->speed);
        return count * (op->def->rate + op->def->per_distance * speed) *
               fv_min(child_life, parent_life);
    }
    bool is_steady = r->run.emitter->loops && fv_has_flow(r->run.emitter) && parent_life > 0;
    return is_steady ? count * child_life / parent_life : count;
}

static void estimate_children(const reading *r, const fv_ration *parent, fv_emitter_state *states) {
    const fv_compiled_emitter *emitter = r->run.emitter;
    double parents =
        fv_min(parent->own_population + parent->given_population, emitter->max_particles);
    for (const fv_child_op *op = emitter->children; op < emitter->children + emitter->child_count;
         op++) {
        fv_ration *child = states[op->child].pool.ration;
        child->given_population +=
            parents * children_each(r, op, parent->lifetime, child->lifetime);
    }
}

static reading reading_of(const fv_world *world, const fv_instance_record *instance, int emitter) {
    fv_pool_context context = fv_context_of(world, instance, emitter);
    return (reading){world->store.kernels,
                     fv_pool_run(&instance->parts.emitters[emitter].pool, &context)};
}

bool fv_estimate_populations(fv_world *world, fv_instance_record *instance) {
    fv_emitter_state *states = instance->parts.emitters;
    int count = fv_emitter_count(instance);
    bool is_estimated = true;
    for (int i = 0; i < count; i++) {
        if (!states[i].pool.ration && !fv_pool_ration(&states[i].pool, &world->store)) {
            return false;
        }
        is_estimated &= states[i].pool.ration->is_estimated;
    }
    for (int i = 0; !is_estimated && i < count; i++) {
        reading r = reading_of(world, instance, i);
        estimate_own(&r, states[i].pool.ration);
    }
    for (int turn = 0; !is_estimated && turn < count; turn++) {
        int i = instance->parts.compiled->step_order[turn];
        reading r = reading_of(world, instance, i);
        if (r.run.emitter->child_count > 0) {
            estimate_children(&r, states[i].pool.ration, states);
        }
    }
    return true;
}
