// Gives newborns what they take from a parent or from the game.
#ifndef FV_KERNELS_CPU_GIVEN_H
#define FV_KERNELS_CPU_GIVEN_H

#include "kernels/cpu/heading.h"

FV_KERNEL vfloat given_value(const float *values, int i) {
    return v_load(values + (size_t)i * FV_LANES);
}

FV_KERNEL vvec3 given_vector(const float vectors[3][FV_TILE_SIZE], int i) {
    return v3(given_value(vectors[0], i), given_value(vectors[1], i), given_value(vectors[2], i));
}

// Turning happens in the root's axes, where a frame's scale and shear do not bend it.
static void aim_given(const tile *t, const fv_given *given) {
    triple all[] = {stream_triple(t, FV_POSITION), stream_triple(t, FV_VELOCITY)};
    vmat3 to_root = splat_axes(&t->run->frame->matrix);
    vmat3 to_frame = splat_axes(&given->to_frame);
    vquat unturn = splat_quat(fv_quat_reverse(fv_pose_rotation(t->run->frame)));
    for (int i = 0; i < t->vectors; i++) {
        vquat turn = v_quat_normalize(
            v_quat_between(splat_vector(given->up), given_vector(given->directions, i)));
        for (int n = 0; n < FV_COUNT_OF(all); n++) {
            put(all[n], i, v3_map(to_frame, v_quat_turn(turn, v3_map(to_root, get(all[n], i)))));
        }
        if (t->run->emitter->stored & FV_STORED_TURN) {
            turn.v = v_quat_turn(unturn, turn.v);
            put_turn(stored_turns(t), i, v_quat_multiply(turn, get_turn(stored_turns(t), i)));
        }
    }
}

static void flatten_velocities(const tile *t, const fv_given *given) {
    triple velocities = stream_triple(t, FV_VELOCITY);
    vmat3 to_root = splat_axes(&t->run->frame->matrix);
    vvec3 normal = splat_vector(given->normal);
    vvec3 normal_in_frame = splat_vector(fv_map_vector(&given->to_frame, given->normal));
    for (int i = 0; i < t->vectors; i++) {
        vvec3 v = get(velocities, i);
        put(velocities, i, v3_add_scaled(v, normal_in_frame, -v3_dot(v3_map(to_root, v), normal)));
    }
}

static void tint(const tile *t, const float colors[4][FV_TILE_SIZE]) {
    column rgba[4];
    evaluate_start_color(t, rgba);
    for (int channel = 0; channel < 4; channel++) {
        vfloat *fixed = stored_stream(t, t->run->layout, FV_START_RGBA + channel);
        for (int i = 0; i < t->vectors; i++) {
            fixed[i] = rgba[channel][i] * given_value(colors[channel], i);
        }
    }
}

/// The particles must be as their emitter makes them, with the instance at the block's anchor.
static void take_given(const tile *t, const fv_given *given) {
    const fv_layout *layout = t->run->layout;
    triple positions = stream_triple(t, FV_POSITION);
    triple velocities = stream_triple(t, FV_VELOCITY);
    if (given->has_directions) {
        aim_given(t, given);
    }
    for (int i = 0; i < t->vectors; i++) {
        put(positions, i, v3_add(get(positions, i), given_vector(given->positions, i)));
        put(velocities, i, v3_add(get(velocities, i), given_vector(given->velocities, i)));
        if (given->changes & fv_start_values(FV_START_SIZE, 1)) {
            stored_stream(t, layout, FV_START_SIZE)[i] *= given_value(given->sizes, i);
        }
        if (given->changes & fv_start_values(FV_START_ROTATION, 1)) {
            stored_stream(t, layout, FV_START_ROTATION)[i] += given_value(given->rotations, i);
        }
    }
    if (t->run->emitter->is_planar) {
        flatten_velocities(t, given);
    }
    if (given->changes & FV_STORED_RGBA) {
        tint(t, given->colors);
    }
}

#endif
