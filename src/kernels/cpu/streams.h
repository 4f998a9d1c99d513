// Writes the streams of draw data that only some batches have. The tile's look must be found.
#ifndef FV_KERNELS_CPU_STREAMS_H
#define FV_KERNELS_CPU_STREAMS_H

#include "kernels/cpu/look.h"

/// Writes `count` columns to the start of elements that are `stride` words apart.
FV_KERNEL void interleave(const tile *t, const vfloat *const *columns, int count, size_t stride,
                          char *restrict out) {
    for (size_t i = 0; i < (size_t)t->count; i++) {
        for (int n = 0; n < count; n++) {
            memcpy(out + (i * stride + (size_t)n) * sizeof(float), (const float *)columns[n] + i,
                   sizeof(float));
        }
    }
}

static void keep_headings(const tile *t, triple velocities, triple out) {
    column headings[3];
    find_headings(t, column_triple(headings));
    for (int i = 0; i < t->vectors; i++) {
        put(out, i, v_velocity_or_heading(get(velocities, i), get(column_triple(headings), i)));
    }
}

static void write_velocities(const tile *t, const look *seen, char *out) {
    column spare[3];
    triple velocities = in_root_axes(t, seen->velocities, spare);
    column speeds;
    find_speeds(t, velocities, speeds);
    if (t->run->emitter->keeps_heading) {
        keep_headings(t, velocities, column_triple(spare));
        velocities = column_triple(spare);
    }
    interleave(t, (const vfloat *[]){velocities.x, velocities.y, velocities.z, speeds}, 4, 4, out);
}

/// The tile, but with a ribbon's strands for ids, so that all of a strand's points pick alike.
FV_KERNEL tile by_strand(const tile *t) {
    tile keyed = *t;
    if (fv_is_ribbon(t->run->emitter)) {
        // With no stride, every stream of the tile is this one.
        keyed.data = (float *)stored_stream(t, t->run->layout, FV_START_STRAND);
        keyed.stride = 0;
    }
    return keyed;
}

static void find_random_bits(const tile *t, vfloat *restrict keys) {
    tile keyed = by_strand(t);
    const vfloat *ids = stream(&keyed, FV_ID);
    uint salt = t->run->seed + t->run->emitter->purpose;
    for (int i = 0; i < t->vectors; i++) {
        keys[i] = v_from_bits(v_key_bits(v_bits(ids[i]), salt));
    }
}

static void write_identities(const tile *t, const look *seen, char *out) {
    column keys;
    find_random_bits(t, keys);
    interleave(t, (const vfloat *[]){stream(t, FV_ID), keys, seen->ages, seen->lifetimes}, 4, 4,
               out);
}

// `depths` are final.
static void write_orientations(const tile *t, const look *seen, const vfloat *depths, fv_quat frame,
                               char *out) {
    column tilts[2];
    column results[4];
    const vfloat *born[4];
    for (int axis = 0; axis < 2; axis++) {
        line tilt = find_angles(t, FV_START_TUMBLE + axis, FV_START_TUMBLE + 2 + axis, seen->ages,
                                tilts[axis]);
        flip_angles(t, settle(t, &tilt, tilts[axis]));
    }
    for (int n = 0; n < 4; n++) {
        born[n] = start_values(t, FV_START_TURN + n, results[n]);
    }
    const fv_compiled_emitter *emitter = t->run->emitter;
    bool is_zxy = emitter->def->render.rotation_order == FV_ROTATE_ZXY;
    bool is_tilted = emitter->tilt.w != 1;
    column own[4];
    for (int i = 0; i < t->vectors; i++) {
        vvec3 degrees = v3(tilts[0][i], tilts[1][i], line_at(seen->rotations, i));
        vvec3 turns = v3_scale(degrees, v_splat(TURNS_PER_DEGREE));
        vquat q = is_zxy ? v_quat_from_turns_zxy(turns) : v_quat_from_turns(turns);
        if (is_tilted) {
            q = v_quat_multiply(splat_quat(emitter->tilt), q);
        }
        put(column_triple(own), i, q.v);
        own[3][i] = q.w;
    }
    for (int i = 0; i < t->vectors; i++) {
        vquat birth = v_quat(v3(born[0][i], born[1][i], born[2][i]), born[3][i]);
        vquat q = v_quat_multiply(birth, v_quat(get(column_triple(own), i), own[3][i]));
        q = v_quat_multiply(splat_quat(frame), q);
        put(column_triple(results), i, q.v);
        results[3][i] = q.w;
    }
    interleave(t, (const vfloat *[]){results[0], results[1], results[2], results[3], depths}, 5, 5,
               out);
}

static void write_frames(const tile *t, const look *seen, char *out) {
    const fv_material *material = &t->run->emitter->material;
    const fv_flipbook_op *op = &t->run->emitter->flipbook;
    column spare;
    column starts;
    column rows;
    tile keyed = by_strand(t);
    const vfloat *played = op->has_fps ? seen->ages : values_of(&keyed, &op->progress, spare);
    evaluate(&keyed, &op->start, starts);
    evaluate(&keyed, &op->row, rows);

    float rate = op->has_fps ? op->fps : op->length;
    float last = fv_last_frame(op);
    float blend_scale = material->blends_frames ? 65535.0f : 0.0f;
    column words[2];
    for (int i = 0; i < t->vectors; i++) {
        vframes frames = v_play_frames(starts[i], played[i] * rate, last, op->frames);
        vfloat row = v_whole_part(v_clamp(rows[i], 0.0f, (float)(material->rows - 1)));
        vfloat first = row * (float)material->columns;
        words[0][i] = v_from_bits(v_round_to_int(first + frames.current) |
                                  (v_round_to_int(first + frames.next) << 16));
        words[1][i] = v_from_bits(v_round_to_int(frames.blend * blend_scale));
    }
    const vfloat *ids = stream(t, FV_ID);
    for (int i = 0; op->mirrors[0] + op->mirrors[1] > 0 && i < t->vectors; i++) {
        vuint mirrors = v_pick_mirrors(v_bits(ids[i]), t->run->seed + op->mirror_purpose,
                                       op->mirrors[0], op->mirrors[1]);
        words[1][i] = v_from_bits(v_bits(words[1][i]) | (mirrors << 16));
    }
    interleave(t, (const vfloat *[]){words[0], words[1]}, 2, 2, out);
}

static void write_written(const tile *t, char *out) {
    int count = t->run->emitter->written_floats;
    for (int n = 0; n < count; n++) {
        column spare;
        const vfloat *values = start_values(t, FV_START_WRITTEN + n, spare);
        interleave(t, &values, 1, (size_t)count, out + (size_t)n * sizeof(float));
    }
}

// The channel's own value. `keyed` has random bits for ids.
static void evaluate_channel(const tile *keyed, const fv_channel_op *op, int components,
                             column values[4]) {
    if (components == 1) {
        evaluate(keyed, &op->number, values[0]);
        return;
    }
    complete_alpha(keyed, evaluate_color(keyed, &op->color, op->color_numbers, values), values);
    for (int n = 0; n < 4; n++) {
        for (int i = 0; i < keyed->vectors; i++) {
            values[n][i] = v_clamp(values[n][i], 0.0f, n < 3 ? HUGE_VALF : 1.0f);
        }
    }
}

static void prefer_written(const tile *t, int value, vfloat *values) {
    if (!fv_is_stored(t->run->layout, value)) {
        return;
    }
    const vfloat *written = stored_stream(t, t->run->layout, value);
    for (int i = 0; i < t->vectors; i++) {
        values[i] = v_select(v_less(v_splat(FV_NO_VALUE), written[i]), written[i], values[i]);
    }
}

// `own` is the instance's values, or NULL.
static void write_data(const tile *t, const float *own, char *out) {
    const fv_compiled_emitter *emitter = t->run->emitter;
    column keys;
    find_random_bits(t, keys);
    fv_run unseeded = *t->run;
    unseeded.seed = 0;
    // With no stride, every stream of this tile is the keys.
    tile keyed = {&unseeded, (float *)keys, 0, t->count, t->vectors, t->time, t->speed};

    for (size_t index = 0; index < (size_t)emitter->material.channel_count; index++) {
        const fv_channel *channel = &emitter->material.channels[index];
        bool is_own = own && own[index * 4] != FV_NO_VALUE;
        column values[4];
        if (!is_own) {
            evaluate_channel(&keyed, &emitter->channels[index], channel->components, values);
        }
        for (int n = 0; n < channel->components; n++) {
            if (is_own) {
                fill(t, own[index * 4 + (size_t)n], values[n]);
            }
            if (channel->written_offset >= 0) {
                prefer_written(t, FV_START_WRITTEN + channel->written_offset + n, values[n]);
            }
            interleave(t, (const vfloat *[]){values[n]}, 1, (size_t)emitter->data_floats,
                       out + (size_t)(channel->data_offset + n) * sizeof(float));
        }
    }
}

#endif
