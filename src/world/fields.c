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

// When its present or first cycle starts, on its instance's clock.
static fv_ticks beginning_of(const fv_instance_record *instance, const fv_pool *pool,
                             const fv_pool_context *context) {
    const fv_compiled_emitter *emitter = context->emitter;
    return instance->is_starting ? context->now - emitter->prewarm + emitter->delay +
                                       fv_pool_next_delay(pool, context)
                                 : pool->schedule.cycle_start;
}

static activity activity_of(const fv_instance_record *instance, const fv_emitter_def *def,
                            fv_ticks beginning, double length) {
    double start = fv_seconds_from_ticks(instance->clock.now - beginning);
    double first = fv_max(start, 0);
    double last = def->loop ? start + length : fv_min(start + length, def->duration);
    bool is_running = start >= 0 && (def->loop || start < def->duration);
    return (activity){
        .share = length > 0 ? fv_max(last - first, 0) / length : is_running,
        .time = fv_seconds_from_ticks(instance->clock.now) + length,
        .phase = (float)(fmod((first + fv_max(last, first)) / 2, def->duration) / def->duration),
    };
}

static const fv_bounds everywhere = {{-HUGE_VAL, -HUGE_VAL, -HUGE_VAL},
                                     {HUGE_VAL, HUGE_VAL, HUGE_VAL}};

// All that its zone covers during the step.
static fv_bounds reach_of_force(const fv_force_def *def, const fv_placement *placement) {
    if (def->zone.type == FV_ZONE_EVERYWHERE) {
        return everywhere;
    }
    fv_vec3 half = fv_half_size_of(&def->zone);
    fv_bounds zone = {fv_subtract(def->center, half), fv_add(def->center, half)};
    return fv_bounds_union(fv_map_bounds(placement->instance_before, zone),
                           fv_map_bounds(&placement->instance->matrix, zone));
}

static fv_bounds reach_of_collider(const fv_collider *collider) {
    if (collider->type == FV_COLLIDER_PLANE) {
        return everywhere;
    }
    const fv_vec3 *axes = collider->axes;
    fv_matrix place = {axes[0], axes[1], axes[2], collider->center};
    fv_bounds core = {fv_scale(collider->half_size, -1), collider->half_size};
    core.max.x += collider->length;
    return fv_grow_bounds(fv_map_bounds(&place, core), collider->radius);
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

static void add_offer(fv_store *store, fv_offers *list, fv_offer offer, fv_bounds reach,
                      const void *item, size_t size) {
    store->fields.has_edges |= reach.max.x < HUGE_VAL;
    store->ran_out_of_memory |= !fv_add_offer(list, &store->allocator, offer, reach, item, size);
}

static void offer_collider(fv_store *store, fv_offer offer, const fv_collider *own,
                           const fv_placement *placement) {
    const fv_vec3 origin = {0, 0, 0};
    fv_collider collider = fv_place_collider(own, placement->instance, origin);
    fv_bounds reach = reach_of_collider(&collider);
    collider.is_moving =
        fv_find_motion(placement->instance_before, &placement->instance->matrix, &collider.motion);
    if (collider.is_moving) {
        fv_pose pose = fv_pose_from(placement->instance_before);
        fv_collider before = fv_place_collider(own, &pose, origin);
        reach = fv_bounds_union(reach, reach_of_collider(&before));
    }
    add_offer(store, &store->fields.colliders, offer, reach, &collider, sizeof collider);
}

// The step takes `dt` seconds, and `length` of the instance's own.
static void offer_field(fv_world *world, const fv_instance_record *instance, int index, double dt,
                        double length) {
    fv_store *store = &world->store;
    const fv_pool *pool = &instance->parts.emitters[index].pool;
    fv_pool_context context = fv_context_of(world, instance, index);
    const fv_compiled_emitter *emitter = context.emitter;
    const fv_pose *pose = context.placement.instance;
    activity now =
        activity_of(instance, emitter->def, beginning_of(instance, pool, &context), length);
    if (now.share == 0 || !pose->has_inverse || !context.placement.frame->has_inverse) {
        return;
    }
    fv_run run = fv_pool_run(pool, &context);
    fv_offer offer = {.pool = pool, .mask = emitter->field_mask, .loops = emitter->loops};
    for (int i = 0; i < emitter->force_count; i++) {
        const fv_force_op *op = &emitter->forces[i];
        fv_placed_force force = place_for_others(world, &context, &run, op, now, dt);
        add_offer(store, &store->fields.forces, offer, reach_of_force(op->def, &context.placement),
                  &force, sizeof force);
    }
    for (int i = 0; i < emitter->collision.collider_count; i++) {
        offer_collider(store, offer, &emitter->collision.colliders[i], &context.placement);
    }
}

// Offers point into the effect, so an edit must not replace that later in the step.
static bool has_fields_to_offer(fv_world *world, fv_instance_record *instance) {
    return instance->is_emitting && instance->parts.compiled->has_fields &&
           fv_take_up_edit(world, instance);
}

static void close_offers(fv_store *store) {
    store->ran_out_of_memory |= !fv_close_offers(&store->fields.forces, &store->allocator);
    store->ran_out_of_memory |= !fv_close_offers(&store->fields.colliders, &store->allocator);
}

void fv_gather_fields(fv_world *world, double dt) {
    for (int index = world->first; world->field_instances > 0 && index != FV_NONE;) {
        fv_instance_record *instance = fv_record_at(world, index);
        int count = has_fields_to_offer(world, instance) ? fv_emitter_count(instance) : 0;
        for (int emitter = 0; emitter < count; emitter++) {
            if (instance->parts.compiled->def.emitters[emitter].field) {
                offer_field(world, instance, emitter, dt, fv_own_seconds(instance, dt));
            }
        }
        index = instance->next;
    }
    close_offers(&world->store);
}

void fv_gather_lasting_fields(fv_world *world, const fv_instance_record *own, double dt) {
    fv_nodes_hide_paths(&world->nodes);
    for (int index = world->first; world->field_instances > 0 && index != FV_NONE;) {
        fv_instance_record *instance = fv_record_at(world, index);
        int count = has_fields_to_offer(world, instance) ? fv_emitter_count(instance) : 0;
        for (int emitter = 0; emitter < count; emitter++) {
            const fv_emitter_def *def = &instance->parts.compiled->def.emitters[emitter];
            if (def->field && (def->loop || instance == own)) {
                offer_field(world, instance, emitter, dt, instance == own ? dt : 0);
            }
        }
        index = instance->next;
    }
    fv_nodes_show_paths(&world->nodes);
    close_offers(&world->store);
}
