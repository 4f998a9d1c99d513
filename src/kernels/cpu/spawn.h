// Gives birth to a tile of particles.
#ifndef FV_KERNELS_CPU_SPAWN_H
#define FV_KERNELS_CPU_SPAWN_H

#include "kernels/cpu/given.h"
#include "kernels/cpu/report.h"
#include "kernels/cpu/shapes.h"

// Writes ids and birth times, and finds each birth's phase and its progress along the path.
static void stamp_births(const tile *t, const fv_births *births, const fv_path *path,
                         vfloat *phases, vfloat *progress) {
    vfloat *ids = stream(t, FV_ID);
    vfloat *high = stream(t, FV_BIRTH_HIGH);
    vfloat *low = stream(t, FV_BIRTH_LOW);
    for (int i = 0; i < t->vectors; i++) {
        ids[i] = v_from_bits(v_lane_numbers() + (births->first_id + (uint32_t)i * FV_LANES));
    }
    int last = t->vectors - 1;
    high[last] = low[last] = phases[last] = progress[last] = v_splat(0.0f);

    float per_tick = path->end > path->start ? 1 / (float)(path->end - path->start) : 0;
    for (int i = 0; i < t->count; i++) {
        uint32_t parts[] = {fv_high_part(births->times[i]), fv_low_part(births->times[i])};
        memcpy((float *)high + i, &parts[0], sizeof(float));
        memcpy((float *)low + i, &parts[1], sizeof(float));
        ((float *)phases)[i] = births->phases[i];
        ((float *)progress)[i] = (float)(births->times[i] - path->start) * per_tick;
    }
}

static void launch(const tile *t, triple headings) {
    column speeds;
    evaluate(t, &t->run->emitter->speed, speeds);
    for (int i = 0; i < t->vectors; i++) {
        put(headings, i, v3_scale(get(headings, i), speeds[i]));
    }
}

// Gives vectors the rotation and scale that the instance has at each birth.
static void follow_axes(const tile *t, const fv_path *path, const vfloat *progress,
                        triple vectors) {
    if (path->has_steady_axes) {
        if (!path->only_moves) {
            map_vectors(t, &path->to, vectors, vectors);
        }
        return;
    }
    vmat3 from = splat_axes(&path->from);
    vmat3 to = splat_axes(&path->to);
    vvec3 axis = splat_vector(path->axis);
    for (int i = 0; i < t->vectors; i++) {
        put(vectors, i,
            v_follow_axes(get(vectors, i), from, to, axis, (float)path->turns, progress[i]));
    }
}

static void follow_path(const tile *t, const fv_path *path, fv_vec3 anchor,
                        const vfloat *progress) {
    const fv_compiled_emitter *emitter = t->run->emitter;
    triple positions = stream_triple(t, FV_POSITION);
    triple velocities = stream_triple(t, FV_VELOCITY);
    follow_axes(t, path, progress, positions);
    if (emitter->aim == FV_AIM_EMITTER) {
        follow_axes(t, path, progress, velocities);
    }

    vvec3 start = splat_vector(fv_subtract(path->from.position, anchor));
    vvec3 travel = splat_vector(fv_subtract(path->to.position, path->from.position));
    for (int i = 0; i < t->vectors; i++) {
        put(positions, i, v3_add(get(positions, i), v3_add_scaled(start, travel, progress[i])));
    }
    if (!fv_number_is(&emitter->inherit_velocity, 0)) {
        column shares;
        evaluate(t, &emitter->inherit_velocity, shares);
        vvec3 inherited = splat_vector(path->velocity);
        for (int i = 0; i < t->vectors; i++) {
            put(velocities, i, v3_add_scaled(get(velocities, i), inherited, shares[i]));
        }
    }
}

static void store_turns(const tile *t, const fv_path *path, const vfloat *progress) {
    vquat from = splat_quat(path->turn_from);
    vquat to = splat_quat(path->turn_to);
    for (int i = 0; i < t->vectors; i++) {
        put_turn(stored_turns(t), i,
                 v_quat(v3_lerp(from.v, to.v, progress[i]), v_lerp(from.w, to.w, progress[i])));
    }
}

static void store_start_values(const tile *t, const fv_path *path, const vfloat *progress) {
    const fv_layout *layout = t->run->layout;
    for (int value = 0; layout->stored >> value != 0; value++) {
        if (!fv_is_stored(layout, value)) {
            continue;
        }
        vfloat *values = stored_stream(t, layout, value);
        if (value < FV_START_NUMBER_COUNT) {
            evaluate(t, &t->run->emitter->start[value], values);
        } else if (value == FV_START_SCALE) {
            for (int i = 0; i < t->vectors; i++) {
                values[i] = v_lerp(v_splat(path->scale_from), v_splat(path->scale_to), progress[i]);
            }
        } else {
            fill(t, usual_start_value(t->run, value), values);
        }
    }
    if (t->run->emitter->stored & FV_STORED_TURN) {
        store_turns(t, path, progress);
    }
}

static void spawn(const fv_run *run, const fv_births *births, const fv_path *path,
                  fv_block *block) {
    block->count = births->count;
    column phases;
    column progress;
    tile t = tile_at(run, block, 0);
    t.time = phases;
    stamp_births(&t, births, path, phases, progress);

    triple positions = stream_triple(&t, FV_POSITION);
    triple headings = stream_triple(&t, FV_VELOCITY);
    column colors[4];
    fill_shape(&t, births, positions, headings, colors);
    place_shape(&t, positions, headings);
    if (run->emitter->shape.is_nudged) {
        nudge(&t, positions, headings);
    }
    aim(&t, headings);
    launch(&t, headings);
    follow_path(&t, path, block->anchor, progress);
    store_start_values(&t, path, progress);
    if (run->emitter->shape.has_colors) {
        tint(&t, (const float(*)[FV_TILE_SIZE])colors);
    }
    if (births->given) {
        take_given(&t, births->given);
    }
    if (run->emitter->reports[FV_ON_BIRTH]) {
        report_births(&t, block->anchor);
    }
}

#endif
