// Instances that no viewer sees. Only one that would go on for ever sleeps: the rest play out, so
// they finish on time and are freed.
//
// A sleeper is tested by a ball around its origin, since it has no particles to tell where it would
// be. Unless its effect gives the radius, it is watched for a whole cycle to find that out.
#include "world/budget.h"

#include "base/matrix.h"
#include "world/turns.h"

#define REACH_MARGIN 1.25 // For particles that go further than any that was seen.

enum {
    STEPS_PER_LOOK = 4
};

// The game may hang its rules on events, and those must not depend on where the camera points.
static fv_out_of_view choice_of(const fv_world *world, const fv_instance_record *instance) {
    const fv_compiled *compiled = instance->parts.compiled;
    fv_out_of_view own = compiled->def.budget.out_of_view;
    bool leaves_it_to_world = own == FV_OUT_OF_VIEW_DEFAULT && !compiled->sends_events;
    return leaves_it_to_world ? world->budget.settings.out_of_view : own;
}

static fv_bounds bounds_of(const fv_world *world, const fv_instance_record *instance) {
    return fv_instance_bounds(world, fv_id_of(world, instance));
}

// How far from its origin anything is drawn now, in the effect's units.
static double measure_reach(const fv_world *world, const fv_instance_record *instance) {
    const fv_pose *pose = &fv_nodes_at(&world->nodes, instance->node)->pose;
    fv_bounds box = bounds_of(world, instance);
    if (fv_bounds_is_empty(box) || !pose->has_inverse) {
        return 0;
    }
    fv_vec3 low = fv_absolute(fv_subtract(box.min, pose->matrix.position));
    fv_vec3 high = fv_absolute(fv_subtract(box.max, pose->matrix.position));
    fv_vec3 corner = {fv_max(low.x, high.x), fv_max(low.y, high.y), fv_max(low.z, high.z)};
    return fv_length(corner) / pose->scale;
}

// Only the last two cycles count, so a trail that it once left does not keep it awake for ever.
static void watch_reach(const fv_world *world, fv_instance_record *instance) {
    fv_sleep *sleep = &instance->sleep;
    if (instance->clock.now >= sleep->watch_end) {
        sleep->earlier_reach = sleep->reach;
        sleep->reach = 0;
        sleep->watch_end = instance->clock.now + fv_whole_cycle(instance);
    }
    if ((world->nodes.step + instance->order) % STEPS_PER_LOOK == 0) {
        sleep->reach = (float)fv_max(sleep->reach, measure_reach(world, instance));
    }
}

// 0 while it is not known.
static double radius_of(const fv_world *world, fv_instance_record *instance) {
    const fv_compiled *compiled = instance->parts.compiled;
    const fv_sleep *sleep = &instance->sleep;
    if (compiled->def.budget.radius > 0) {
        return compiled->def.budget.radius + compiled->light_reach;
    }
    if (!instance->is_asleep) {
        watch_reach(world, instance);
    }
    if (sleep->earlier_reach == 0) {
        return 0;
    }
    return REACH_MARGIN * fv_max(sleep->reach, sleep->earlier_reach) + compiled->light_reach;
}

static bool is_out_of_view(const fv_world *world, fv_instance_record *instance) {
    double radius = radius_of(world, instance);
    return radius > 0 && !fv_is_origin_seen(world, instance, radius) &&
           (instance->is_asleep ||
            !fv_are_bounds_seen(world, instance, bounds_of(world, instance)));
}

static bool should_sleep(const fv_world *world, fv_instance_record *instance) {
    const fv_compiled *compiled = instance->parts.compiled;
    if (world->budget.viewer_count == 0 || !compiled->can_sleep || !instance->is_emitting ||
        instance->clock.now < instance->sleep.awake_until) {
        return false;
    }
    if (choice_of(world, instance) >= FV_OUT_OF_VIEW_PAUSE && is_out_of_view(world, instance)) {
        return true;
    }
    // One that is too far away has had no births, and sleeps once its last particle has died.
    return compiled->can_be_culled && (instance->is_asleep || fv_count_alive(instance) == 0) &&
           fv_sight(world, instance).is_culled;
}

static void set_stale_time(fv_instance_record *instance) {
    instance->sleep.stale_at =
        fv_count_alive(instance) == 0
            ? FV_LAST_TICK
            : instance->sleep.clock.now + fv_ticks_from_seconds(fv_longest_life(instance));
}

// Catching up would find them dead, and their children too. Until then they would take up the
// world's room, and a level's sleepers could fill it.
static void drop_stale_particles(fv_world *world, fv_instance_record *instance) {
    for (int i = 0; i < fv_emitter_count(instance); i++) {
        fv_pool_context context = fv_context_of(world, instance, i);
        double afterlife = fv_min(context.emitter->afterlife, FV_MAX_SECONDS);
        context.now =
            fv_later(context.now, instance->sleep.clock.now - fv_ticks_from_seconds(afterlife));
        fv_pool_clear_if_dead(&instance->parts.emitters[i].pool, &world->store, &context);
    }
    set_stale_time(instance);
}

bool fv_let_sleep(fv_world *world, fv_instance_record *instance, double dt) {
    if (!should_sleep(world, instance)) {
        return false;
    }
    if (!instance->is_asleep) {
        instance->is_asleep = true;
        instance->sleep.clock = instance->clock;
        set_stale_time(instance);
    }
    if (choice_of(world, instance) != FV_OUT_OF_VIEW_PAUSE) {
        fv_clock_advance(&instance->sleep.clock, fv_own_seconds(instance, dt));
    }
    if (instance->sleep.clock.now > instance->sleep.stale_at) {
        drop_stale_particles(world, instance);
    }
    instance->rests_until = instance->clock.now;
    return true;
}

void fv_wake(fv_world *world, fv_instance_record *instance) {
    fv_ticks start = instance->clock.now;
    instance->is_asleep = false;
    instance->clock = instance->sleep.clock;
    instance->sleep.watch_end += instance->sleep.watch_end > 0 ? instance->clock.now - start : 0;
    fv_end_rest(instance);
    if (instance->clock.now > start) {
        world->store.is_catching_up = true;
        fv_run_unseen(world, instance, start);
        world->store.is_catching_up = false;
    }
}

void fv_wake_now(fv_world *world, fv_instance_record *instance) {
    if (instance->is_asleep) {
        fv_store_begin_step(&world->store); // What the last step left depends on its workers.
        fv_gather_lasting_fields(world, NULL, 0);
        fv_wake(world, instance);
        fv_clear_fields(&world->store.fields);
    }
}

void fv_wake_for_a_lifetime(fv_world *world, fv_instance_record *instance) {
    fv_wake_now(world, instance);
    if (world->budget.viewer_count > 0) {
        instance->sleep.awake_until =
            instance->clock.now + fv_ticks_from_seconds(fv_longest_life(instance));
    }
}
