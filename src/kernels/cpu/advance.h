// Moves whole blocks, and measures where their particles end up.
#ifndef FV_KERNELS_CPU_ADVANCE_H
#define FV_KERNELS_CPU_ADVANCE_H

#include "kernels/cpu/substeps.h"

#include <float.h>

FV_KERNEL vfloat *block_stream(const fv_block *block, int index) {
    return (vfloat *)(block->data + (size_t)index * (size_t)block->stride);
}

// The extent of some positions along one axis, lane by lane.
typedef struct interval {
    vfloat min;
    vfloat max;
} interval;

// Starts from a block's last vector, whose first lane stands in for those that are not in use.
FV_KERNEL interval extent_of_last(vfloat positions, vmask in_use) {
    vfloat used = v_select(in_use, positions, v_permute(positions, v_splat_uint(0)));
    return (interval){used, used};
}

FV_KERNEL interval extend(interval so_far, vfloat positions) {
    return (interval){v_min(so_far.min, positions), v_max(so_far.max, positions)};
}

// Transposed, the lanes of all six ends are compared together. The highest go negated.
FV_KERNEL void set_box(fv_block *block, const interval reached[3]) {
    vuint ends[8] = {0};
    for (int axis = 0; axis < 3; axis++) {
        ends[axis] = v_bits(reached[axis].min);
        ends[4 + axis] = v_bits(-reached[axis].max);
    }
    float lanes[FV_LANES][8];
    v_store_records(lanes, ends);
    for (int half = FV_LANES / 2; half > 0; half /= 2) {
        for (int lane = 0; lane < half; lane++) {
            for (int n = 0; n < 8; n++) {
                float other = lanes[lane + half][n];
                lanes[lane][n] = other < lanes[lane][n] ? other : lanes[lane][n];
            }
        }
    }
    // Which zero wins depends on the lane count; the sums make it positive.
    for (int axis = 0; axis < 3; axis++) {
        block->min[axis] = 0.0f + lanes[0][axis];
        block->max[axis] = 0.0f - lanes[0][4 + axis];
    }
}

static float top_speed(const fv_run *run, const fv_block *block) {
    vfloat fastest = v_splat(0.0f);
    for (int first = 0; first < block->count; first += FV_TILE_SIZE) {
        tile t = tile_at(run, block, first);
        column spare[3];
        triple velocities = seen_velocities(&t, spare);
        for (int i = 0; i < t.vectors; i++) {
            vfloat squared = v3_dot(get(velocities, i), get(velocities, i));
            fastest = v_max(v_select(lanes_in_use(i, t.count), squared, v_splat(0.0f)), fastest);
        }
    }
    return sqrtf(highest_lane(v_min(fastest, v_splat(FLT_MAX))));
}

FV_KERNEL void measure_speed(const fv_run *run, fv_block *block) {
    block->fastest = run->emitter->material.stretch > 0 ? top_speed(run, block) : 0;
}

static void measure(const fv_run *run, fv_block *block) {
    int last = vectors_for(block->count) - 1;
    vmask in_use = lanes_in_use(last, block->count);
    interval box[3];
    for (int axis = 0; axis < 3; axis++) {
        const vfloat *positions = block_stream(block, FV_POSITION + axis);
        interval reached = extent_of_last(positions[last], in_use);
        for (int i = 0; i < last; i++) {
            reached = extend(reached, positions[i]);
        }
        box[axis] = reached;
    }
    set_box(block, box);
    measure_speed(run, block);
}

// Returns the new position.
FV_KERNEL vfloat drift_along(vstep step, vfloat acceleration, vfloat *position, vfloat *velocity) {
    vfloat next = v_next_position(step, *position, *velocity, acceleration);
    *velocity = v_next_velocity(step, *velocity, acceleration);
    *position = next;
    return next;
}

// The commonest case needs no tiles: the axes are independent, and one step serves everyone.
static void drift(const fv_steady_forces *steady, float scale, float duration, fv_block *block) {
    vstep step = step_for(v_splat(steady->drag), v_splat(duration));
    int last = vectors_for(block->count) - 1;
    vmask in_use = lanes_in_use(last, block->count);
    interval box[3];
    for (int axis = 0; axis < 3; axis++) {
        vfloat *positions = block_stream(block, FV_POSITION + axis);
        vfloat *velocities = block_stream(block, FV_VELOCITY + axis);
        vfloat acceleration = v_splat(steady->acceleration[axis] * scale);
        interval reached = extent_of_last(
            drift_along(step, acceleration, &positions[last], &velocities[last]), in_use);
        for (int i = 0; i < last; i++) {
            reached =
                extend(reached, drift_along(step, acceleration, &positions[i], &velocities[i]));
        }
        box[axis] = reached;
    }
    set_box(block, box);
}

// Steady forces on particles that differ in age or in scale.
static void drift_tile(const tile *t, const fv_steady_forces *steady, fv_stepping stepping) {
    column ages;
    column spare;
    const vfloat *scales = start_values(t, FV_START_SCALE, spare);
    if (stepping.is_newborn) {
        find_ages(t, ages);
    }
    for (int i = 0; i < t->vectors; i++) {
        vstep step = step_for(v_splat(steady->drag),
                              stepping.is_newborn ? ages[i] : v_splat(stepping.duration));

        for (int axis = 0; axis < 3; axis++) {
            drift_along(step, steady->acceleration[axis] * scales[i],
                        &stream(t, FV_POSITION + axis)[i], &stream(t, FV_VELOCITY + axis)[i]);
        }
    }
}

static void move_tiles(const fv_run *run, const fv_steady_forces *steady, fv_stepping stepping,
                       fv_block *block) {
    for (int first = 0; first < block->count; first += FV_TILE_SIZE) {
        tile t = tile_at(run, block, first);
        if (run->forces) {
            push_tile(&t, stepping, block->anchor);
        } else {
            drift_tile(&t, steady, stepping);
        }
    }
}

static void advance(const fv_run *run, const fv_steady_forces *steady, fv_stepping stepping,
                    fv_block *block) {
    if (!run->forces && !stepping.is_newborn && !fv_is_stored(run->layout, FV_START_SCALE)) {
        drift(steady, run->start_scale, stepping.duration, block);
        measure_speed(run, block);
    } else {
        move_tiles(run, steady, stepping, block);
        measure(run, block);
    }
    for (int first = 0; run->emitter->keeps_heading && first < block->count;
         first += FV_TILE_SIZE) {
        tile t = tile_at(run, block, first);
        update_headings(&t);
    }
}

static void turn_orientations(const tile *t, fv_quat turn) {
    turn_streams stored = stored_turns(t);
    for (int i = 0; i < t->vectors; i++) {
        put_turn(stored, i, v_quat_multiply(splat_quat(turn), get_turn(stored, i)));
    }
}

static void rebase(const fv_run *run, const fv_matrix *change, float scale, fv_quat turn,
                   fv_block *block) {
    for (int first = 0; first < block->count; first += FV_TILE_SIZE) {
        tile t = tile_at(run, block, first);
        map_vectors(&t, change, stream_triple(&t, FV_POSITION), stream_triple(&t, FV_POSITION));
        map_vectors(&t, change, stream_triple(&t, FV_VELOCITY), stream_triple(&t, FV_VELOCITY));
        if (fv_is_stored(run->layout, FV_START_SCALE)) {
            vfloat *scales = stored_stream(&t, run->layout, FV_START_SCALE);
            for (int i = 0; i < t.vectors; i++) {
                scales[i] *= scale;
            }
        }
        if (fv_is_stored(run->layout, FV_START_CARRIED)) {
            triple carried = stream_triple(&t, fv_stream_of(run->layout, FV_START_CARRIED));
            map_vectors(&t, change, carried, carried);
        }
        if (fv_is_stored(run->layout, FV_START_TURN)) {
            turn_orientations(&t, turn);
        }
    }
    measure(run, block);
}

#endif
