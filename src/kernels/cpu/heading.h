// Headings. An aligned particle's stored rotation turns by the least that keeps its +y along its
// velocity, so it never rolls suddenly, and at rest it stays as it was.
#ifndef FV_KERNELS_CPU_HEADING_H
#define FV_KERNELS_CPU_HEADING_H

#include "kernels/cpu/values.h"

/// Four streams that hold a quaternion.
typedef struct turn_streams {
    triple parts;
    vfloat *w;
} turn_streams;

FV_KERNEL turn_streams stored_turns(const tile *t) {
    int first = fv_stream_of(t->run->layout, FV_START_TURN);
    return (turn_streams){stream_triple(t, first), stream(t, first + 3)};
}

FV_KERNEL vquat get_turn(turn_streams from, int i) {
    return v_quat(get(from.parts, i), from.w[i]);
}

FV_KERNEL void put_turn(turn_streams to, int i, vquat q) {
    q = v_quat_normalize(q);
    put(to.parts, i, q.v);
    to.w[i] = q.w;
}

/// The velocity that is seen, in the frame's coordinates: a particle's own, and what carries it.
FV_KERNEL triple seen_velocities(const tile *t, column out[3]) {
    triple own = stream_triple(t, FV_VELOCITY);
    if (!t->run->emitter->motion.carries) {
        return own;
    }
    triple carried = stream_triple(t, fv_stream_of(t->run->layout, FV_START_CARRIED));
    for (int i = 0; i < t->vectors; i++) {
        put(column_triple(out), i, v3_add(get(own, i), get(carried, i)));
    }
    return column_triple(out);
}

// Unit vectors in the frame's turned axes, or zero for particles at rest.
static void find_ways(const tile *t, column ways[3]) {
    triple velocities = in_root_axes(t, seen_velocities(t, ways), ways);
    if (!t->run->frame->only_moves) {
        vquat to_frame = splat_quat(fv_quat_reverse(fv_pose_rotation(t->run->frame)));
        for (int i = 0; i < t->vectors; i++) {
            put(velocities, i, v_quat_turn(to_frame, get(velocities, i)));
        }
    }
    for (int i = 0; i < t->vectors; i++) {
        put(column_triple(ways), i,
            v_direction_beyond(get(velocities, i), v_splat(LEAST_SPEED * LEAST_SPEED)));
    }
}

// It takes several short loops, since in one long one each step waits for the last.
static void update_headings(const tile *t) {
    column ways[3];
    vquat turned[TILE_VECTORS];
    turn_streams stored = stored_turns(t);
    find_ways(t, ways);
    for (int i = 0; i < t->vectors; i++) {
        // Toward zero it is no turn at all.
        vvec3 way = get(column_triple(ways), i);
        vvec3 heading = v_quat_up(get_turn(stored, i));
        turned[i] = v_quat_toward(heading, way);
        if (v_mask_bits(v_are_opposites(heading, way))) {
            turned[i] = v_quat_between(heading, way);
        }
    }
    for (int i = 0; i < t->vectors; i++) {
        turned[i] = v_quat_multiply(turned[i], get_turn(stored, i));
    }
    for (int i = 0; i < t->vectors; i++) {
        put_turn(stored, i, turned[i]);
    }
}

/// Unit vectors in the root's axes.
static void find_headings(const tile *t, triple headings) {
    turn_streams stored = stored_turns(t);
    for (int i = 0; i < t->vectors; i++) {
        put(headings, i, v_quat_up(get_turn(stored, i)));
    }
    if (!t->run->frame->only_moves) {
        vquat frame = splat_quat(fv_pose_rotation(t->run->frame));
        for (int i = 0; i < t->vectors; i++) {
            put(headings, i, v_quat_turn(frame, get(headings, i)));
        }
    }
}

/// Turns quads that face one way so that their tops point along their headings. `right` and `up`
/// are the screen's.
static void align_rotations(const tile *t, fv_vec3 right, fv_vec3 up, vfloat *rotations) {
    fv_render_type type = t->run->emitter->material.type;
    if (type == FV_RENDER_HORIZONTAL) {
        right = (fv_vec3){1, 0, 0};
        up = (fv_vec3){0, 0, -1};
    } else if (type != FV_RENDER_BILLBOARD && type != FV_RENDER_VERTICAL) {
        return;
    }
    column headings[3];
    find_headings(t, column_triple(headings));
    for (int i = 0; i < t->vectors; i++) {
        vvec3 heading = get(column_triple(headings), i);
        rotations[i] += v_degrees_toward(heading, splat_vector(right), splat_vector(up));
    }
}

#endif
