// Gathers the forces and colliders of the emitters that are fields.
#include "world/consequences.h"

#include "base/matrix.h"
#include "particles/place_forces.h"

// A field's part in the coming step.
typedef struct activity {
    double share; // Of the step that it runs in.
    double time;  // Its instance's, at the step's end.
    float phase;  // In its cycle, halfway through that share.
} activity;

static activity activity_of(const fv_instance_record *instance, const fv_emitter_def *def,
                            double dt) {
    double length = instance->is_paused ? 0 : dt * instance->time_scale;
    double start = fv_seconds_from_ticks(instance->clock.now - instance->started_at) +
                   def->prewarm - def->delay;
    double first = fv_max(start, 0);
    double last = def->loop ? start + length : fv_min(start + length, def->duration);
    bool is_running = start >= 0 && (def->loop || start < def->duration);
    return (activity){
        .share = length > 0 ? fv_max(last - first, 0) / length : is_running,
        .time = fv_seconds_from_ticks(instance->clock.now) + length,
        .phase = (float)(fmod((first + fv_max(last, first)) / 2, def->duration) / def->duration),
    };
}

static fv_bounds reach_of(const fv_force_def *def, const fv_pose *instance) {
    if (def->zone.type == FV_ZONE_EVERYWHERE) {
        return (fv_bounds){{-HUGE_VAL, -HUGE_VAL, -HUGE_VAL}, {HUGE_VAL, HUGE_VAL, HUGE_VAL}};
    }
    fv_vec3 half = fv_half_size_of(&def->zone);
    return fv_map_bounds(&instance->matrix,
                         (fv_bounds){fv_subtract(def->center, half), fv_add(def->center, half)});
}

static fv_placed_force place_for_others(const fv_world *world, const fv_pool_context *context,
                                        const fv_run *run, const fv_force_op *op, activity now,
                                        double dt) {
    const fv_placement *placement = &context->placement;
    fv_placed_force force = {0};
    fv_place_force(placement, context->emitter, op, 0, &force);
    force.is_foreign = true;
    force.amount = world->store.kernels->sample(run, &op->amount, 0, now.phase);
    force.amount *= op->type == FV_FORCE_LIMIT ? 1 : (float)now.share;
    force.center = fv_add(force.center, placement->frame->matrix.position);
    if (dt > 0) {
        fv_vec3 before = fv_map_point(placement->instance_before, op->def->center);
        fv_vec3 after = fv_map_point(&placement->instance->matrix, op->def->center);
        force.center_velocity = fv_scale(fv_subtract(after, before), 1 / dt);
    }
    force.vector = op->type == FV_FORCE_FOLLOW ? force.center_velocity : force.vector;
    force.origin = placement->instance->matrix.position;
    force.time = now.time;
    force.salt = context->seed + op->purpose;
    return force;
}

static void offer_field(fv_world *world, const fv_instance_record *instance, int index, double dt) {
    fv_fields *fields = &world->store.fields;
    const fv_pool *pool = &instance->parts.emitters[index].pool;
    fv_pool_context context = fv_context_of(world, instance, index);
    const fv_compiled_emitter *emitter = context.emitter;
    const fv_pose *pose = context.placement.instance;
    activity now = activity_of(instance, emitter->def, dt);
    size_t forces = (size_t)fields->force_count + (size_t)emitter->force_count;
    size_t colliders = (size_t)fields->collider_count + (size_t)emitter->collision.collider_count;
    if (now.share == 0 || !pose->has_inverse || !context.placement.frame->has_inverse ||
        !fv_store_reserve(&world->store, &fields->forces, forces * sizeof(fv_field_force)) ||
        !fv_store_reserve(&world->store, &fields->colliders,
                          colliders * sizeof(fv_field_collider))) {
        return;
    }
    fv_run run = fv_pool_run(pool, &context);
    fv_offer offer = {pool, emitter->field_mask};
    for (int i = 0; i < emitter->force_count; i++) {
        const fv_force_op *op = &emitter->forces[i];
        ((fv_field_force *)fields->forces.data)[fields->force_count++] = (fv_field_force){
            offer, reach_of(op->def, pose), place_for_others(world, &context, &run, op, now, dt)};
    }
    for (int i = 0; i < emitter->collision.collider_count; i++) {
        ((fv_field_collider *)fields->colliders.data)[fields->collider_count++] =
            (fv_field_collider){offer, fv_place_collider(&emitter->collision.colliders[i], pose,
                                                         (fv_vec3){0, 0, 0})};
    }
}

void fv_gather_fields(fv_world *world, double dt) {
    for (int index = world->first; world->field_instances > 0 && index != FV_NONE;) {
        fv_instance_record *instance = fv_record_at(world, index);
        index = instance->next;
        // What is offered points into the effect, so an edit must not replace that later in the
        // step.
        if (!instance->parts.compiled->has_fields || !instance->is_emitting ||
            !fv_take_up_edit(world, instance)) {
            continue;
        }
        for (int emitter = 0; emitter < fv_emitter_count(instance); emitter++) {
            if (instance->parts.compiled->def.emitters[emitter].field) {
                offer_field(world, instance, emitter, dt);
            }
        }
    }
}
