#include "particles/surroundings.h"

#include "particles/place_forces.h"

// What is allowed for the forces that vary, in the effect's units and seconds, in telling how far
// particles may go. One that is pushed harder notices a field a step late.
#define ALLOWED_ACCELERATION 200
#define ALLOWED_DISTANCE 0.25

// Forces cannot be mapped into a frame with no inverse. They act as if it had its stand-in's
// axes, and the instance were still where its newest particles are measured from.
static fv_placement stand_in(const fv_pool *pool, const fv_placement *real, fv_pose poses[2]) {
    fv_matrix turn = real->frame->stand_in;
    poses[0] = fv_pose_from(&turn);
    if (pool->chunks.last && real->instance != real->frame) {
        turn.position = fv_map_vector(&turn, pool->chunks.last->block.anchor);
    }
    poses[1] = fv_pose_from(&turn);
    return fv_standing_still(&poses[0], &poses[1]);
}

// The pattern stays with the frame, so a trail is not shaken as its instance races through it.
static void place_turbulence(fv_pool *pool, const fv_placement *placement, const fv_run *run,
                             fv_placed_forces *placed) {
    const fv_matrix *frame = &placement->frame->matrix;
    for (int i = 0; i < placed->count; i++) {
        fv_placed_force *force = &placed->each[i];
        if (force->op->type != FV_FORCE_TURBULENCE) {
            continue;
        }
        if (pool->chunks.count > 0) {
            force->scale = pool->start_scale * placement->frame->scale;
        } else if (fv_matrix_has_inverse(placement->frame_before)) {
            pool->origin =
                fv_matrix_relative(placement->frame_before, placement->instance_before).position;
        }
        force->origin = fv_map_vector(frame, pool->origin);
        force->time = fv_seconds_from_ticks(run->now);
        force->salt = run->seed + force->op->purpose;
    }
}

void fv_place_surroundings(fv_surroundings *around, fv_run *run) {
    fv_pool *pool = around->pool;
    fv_placed_forces *forces = around->forces;
    const fv_placement *real = &around->context->placement;
    fv_placement placement =
        real->frame->has_inverse ? *real : stand_in(pool, real, around->stand_ins);
    run->frame = placement.frame;
    double seconds = around->context->is_prewarm ? 0 : fv_seconds_from_ticks(around->duration);
    fv_place_forces(&placement, run->emitter, run->parameters, seconds, forces);
    place_turbulence(pool, &placement, run, forces);
    around->is_placed = true;
    around->own_forces = forces->count;
    around->own_colliders = forces->collider_count;
    if (forces->traits.has_varying_forces) {
        run->forces = forces;
    } else {
        pool->steady = fv_steady_part(forces);
        pool->steady_revision = real->frame->revision + real->instance->revision;
    }
}

// In the frame's units, at a start scale of 1.
static double steady_acceleration(const fv_run *run) {
    if (run->forces) {
        return fv_length(run->forces->acceleration) / run->frame->scale;
    }
    const float *steady = run->surroundings->pool->steady.acceleration;
    return fv_length((fv_vec3){steady[0], steady[1], steady[2]});
}

// How far in the root's frame any part of a chunk's particles may get from where their centres are.
static double roaming(const fv_store *store, const fv_run *run, double seconds,
                      const fv_chunk *chunk) {
    const fv_collision_def *collision = run->emitter->collision.def;
    const fv_pose *aiming = fv_aiming_pose(&run->surroundings->context->placement, run->emitter);
    double scale = fv_max(run->start_scale, aiming->scale / run->frame->scale);
    // A sheared frame lengthens a vector by at most the root of 3 times its longest axis.
    double speed = store->kernels->top_speed(run, &chunk->block) * (run->frame->only_moves ? 1 : 2);
    double fall = (steady_acceleration(run) + ALLOWED_ACCELERATION) * seconds * seconds / 2;
    return run->frame->scale *
           (speed * seconds + (fall + ALLOWED_DISTANCE + collision->radius) * scale +
            collision->size_radius * chunk->largest / 2);
}

static fv_seeker seeker_for(const fv_store *store, const fv_run *run, fv_stepping stepping,
                            fv_chunk *chunk) {
    fv_seeker seeker = {.pool = run->surroundings->pool,
                        .mask = run->emitter->field_mask,
                        .is_prewarm = run->surroundings->context->is_prewarm};
    if (store->fields.has_edges) {
        if (stepping.is_newborn) {
            store->kernels->measure(run, &chunk->block);
        }
        seeker.bounds = fv_bounds_in_root(run->frame, fv_block_bounds(&chunk->block));
        const fv_matrix *before = run->surroundings->context->placement.frame_before;
        if (run->emitter->collision.def->fields && before != &run->frame->matrix) {
            seeker.bounds = fv_bounds_union(seeker.bounds,
                                            fv_map_bounds(before, fv_block_bounds(&chunk->block)));
        }
        seeker.roaming = roaming(store, run, stepping.duration, chunk);
    }
    return seeker;
}

const fv_placed_forces *fv_feel_fields(const fv_store *store, const fv_run *run,
                                       fv_stepping stepping, fv_chunk *chunk) {
    const fv_fields *fields = &store->fields;
    fv_surroundings *around = run->surroundings;
    fv_seeker seeker = seeker_for(store, run, stepping, chunk);
    int forces[FV_MAX_FELT];
    int colliders[FV_MAX_FELT];
    int force_count =
        run->emitter->feels_field_forces ? fv_choose_offers(&fields->forces, &seeker, forces) : 0;
    int collider_count = run->emitter->collision.def->fields
                             ? fv_choose_offers(&fields->colliders, &seeker, colliders)
                             : 0;
    if (force_count + collider_count == 0) {
        return NULL;
    }
    if (!around->is_placed) {
        fv_run steady = *run;
        fv_place_surroundings(around, &steady);
    }
    fv_vec3 origin = run->frame->matrix.position;
    for (int i = 0; i < force_count; i++) {
        fv_add_field_force(around->forces, fv_offered_force(fields, forces[i]), origin);
    }
    for (int i = 0; i < collider_count; i++) {
        fv_collider collider = *fv_offered_collider(fields, colliders[i]);
        collider.center = fv_subtract(collider.center, origin);
        fv_add_collider(around->forces, &collider);
    }
    return around->forces;
}

void fv_forget_fields(fv_surroundings *around) {
    around->forces->count = around->own_forces;
    around->forces->collider_count = around->own_colliders;
    around->forces->traits = around->context->emitter->motion;
}
