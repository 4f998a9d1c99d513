// Moves whole blocks, and measures where their particles end up.
#ifndef FV_KERNELS_CPU_ADVANCE_H
#define FV_KERNELS_CPU_ADVANCE_H

#include "kernels/cpu/substeps.h"

#include <float.h>

FV_KERNEL vfloat *block_stream(const fv_block *block, int index) {
    return (vfloat *)(block->data + (size_t)index * (size_t)block->stride);
}

FV_KERNEL void measure_axis(fv_block *block, int axis) {
    const vfloat *positions = block_stream(block, FV_POSITION + axis);
    int last = vectors_for(block->count) - 1;
    vfloat first = v_splat(*(const float *)positions);
    vfloat min = v_select(lanes_in_use(last, block->count), positions[last], first);
    vfloat max = min;
    for (int i = 0; i < last; i++) {
        min = v_min(min, positions[i]);
        max = v_max(max, positions[i]);
    }
    block->min[axis] = lowest_lane(min);
    block->max[axis] = highest_lane(max);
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

static void measure(const fv_run *run, fv_block *block) {
    for (int axis = 0; axis < 3; axis++) {
        measure_axis(block, axis);
    }
    block->fastest = run->emitter->material.stretch > 0 ? top_speed(run, block) : 0;
}

// The commonest case needs no tiles: the axes are independent, and one step serves everyone.
static void drift(const fv_steady_forces *steady, float scale, float duration,
                  const fv_block *block) {
    vstep step = v_step(v_splat(steady->drag), v_splat(duration));
    int vectors = vectors_for(block->count);
    for (int axis = 0; axis < 3; axis++) {
        vfloat *restrict positions = block_stream(block, FV_POSITION + axis);
        vfloat *restrict velocities = block_stream(block, FV_VELOCITY + axis);
        vfloat acceleration = v_splat(steady->acceleration[axis] * scale);
        for (int i = 0; i < vectors; i++) {
            positions[i] = v_next_position(step, positions[i], velocities[i], acceleration);
            velocities[i] = v_next_velocity(step, velocities[i], acceleration);
        }
    }
}

// Steady forces on particles that differ in age or in scale.
static void drift_tile(const tile *t, const fv_steady_forces *steady, fv_stepping stepping) {
    column spare;
    const vfloat *scales = start_values(t, FV_START_SCALE, spare);
    moving m;
    m.positions = stream_triple(t, FV_POSITION);
    m.velocities = stream_triple(t, FV_VELOCITY);
    find_lengths(t, stepping, &m);
    for (int i = 0; i < t->vectors; i++) {
        for (int axis = 0; axis < 3; axis++) {
            m.accelerations[axis][i] = steady->acceleration[axis] * scales[i];
        }
        m.drags[i] = v_splat(steady->drag);
    }
    integrate(t, !stepping.is_newborn, &m);
}

static void advance(const fv_run *run, const fv_steady_forces *steady, fv_stepping stepping,
                    fv_block *block) {
    if (!run->forces && !stepping.is_newborn && !fv_is_stored(run->layout, FV_START_SCALE)) {
        drift(steady, run->start_scale, stepping.duration, block);
    } else {
        for (int first = 0; first < block->count; first += FV_TILE_SIZE) {
            tile t = tile_at(run, block, first);
            if (run->forces) {
                push_tile(&t, stepping, block->anchor);
            } else {
                drift_tile(&t, steady, stepping);
            }
        }
    }
    for (int first = 0; run->emitter->keeps_heading && first < block->count;
         first += FV_TILE_SIZE) {
        tile t = tile_at(run, block, first);
        update_headings(&t);
    }
    measure(run, block);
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
