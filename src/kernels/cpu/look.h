// Works out how particles look. None of it is stored: it is done as they are drawn.
#ifndef FV_KERNELS_CPU_LOOK_H
#define FV_KERNELS_CPU_LOOK_H

#include "kernels/cpu/heading.h"
#include "kernels/cpu/line.h"

/// Sizes, colours and emissions are not yet clamped: an overshoot can leave them below zero.
typedef struct look {
    bool has_axes; ///< Or else the first of `sizes` is for all three.
    line sizes[3]; ///< In the frame's units.
    line rotations;
    line rgba[4];
    line emissions;
    const vfloat *lifetimes;
    triple velocities; ///< In the frame's coordinates. Set if asked for.
    column ages;
    column life;
    column spare_lifetimes;
    struct {
        column rotations;
        column rgba[4];
        column emissions;
        column sizes[3];
    } rooms;
    column speeds;
    column spare_velocities[3];
} look;

/// Speeds in the effect's own units, from velocities in the root's.
static void find_speeds(const tile *t, triple velocities, vfloat *speeds) {
    column spare;
    const vfloat *scales = start_values(t, FV_START_SCALE, spare);
    for (int i = 0; i < t->vectors; i++) {
        vfloat scale = v_max(scales[i] * (float)t->run->frame->scale, v_splat(1e-18f));
        speeds[i] = v3_length(get(velocities, i)) / scale;
    }
}

FV_KERNEL line find_sizes(const tile *t, vfloat *room) {
    line sizes = line_of_number(t, &t->run->emitter->size, room);
    sizes = times_start_value(t, sizes, FV_START_SIZE, room);
    return times_start_value(t, sizes, FV_START_SCALE, room);
}

// Turns the first of the sizes into one for each axis. It goes last, as the others may read it.
static void scale_axes(const tile *t, look *out) {
    for (int axis = 2; axis >= 0; axis--) {
        vfloat *room = out->rooms.sizes[axis];
        line sizes = times_start_value(t, out->sizes[0], FV_START_AXES + axis, room);
        out->sizes[axis] = times_number(t, sizes, &t->run->emitter->axes[axis], room);
        if (axis > 0 && out->sizes[axis].input == out->rooms.sizes[0]) {
            settle(t, &out->sizes[axis], room);
        }
    }
}

FV_KERNEL line sizes_along(const look *seen, int axis) {
    return seen->sizes[seen->has_axes ? axis : 0];
}

/// Degrees, from the start values of a rotation and of its spin.
FV_KERNEL line find_angles(const tile *t, int rotation, int spin, const vfloat *ages,
                           vfloat *room) {
    column spare;
    if (fv_is_stored(t->run->layout, FV_START_SPUN)) {
        line spun = line_of_column(stored_stream(t, t->run->layout, FV_START_SPUN));
        ages = add_lines(t, spun, line_of_column(ages), room).input;
    }
    line angles = times_start_value(t, line_of_column(ages), spin, room);
    return add_lines(t, angles, line_of_start_value(t, rotation, spare), room);
}

/// Reverses the angles of those that turn the other way.
static void flip_angles(const tile *t, vfloat *angles) {
    const fv_compiled_emitter *emitter = t->run->emitter;
    const vfloat *ids = stream(t, FV_ID);
    uint salt = t->run->seed + ~emitter->start[FV_START_ROTATION].purpose;
    for (int i = 0; emitter->flip > 0 && i < t->vectors; i++) {
        vmask is_flipped = v_less(v_random(v_bits(ids[i]), salt), v_splat(emitter->flip));
        angles[i] = v_select(is_flipped, -angles[i], angles[i]);
    }
}

static void add_rare_looks(const tile *t, look *out) {
    const fv_compiled_emitter *emitter = t->run->emitter;
    column degrees;
    out->rotations = add_lines(t, out->rotations, line_of_number(t, &emitter->rotation, degrees),
                               out->rooms.rotations);
    if (emitter->flip > 0) {
        flip_angles(t, settle(t, &out->rotations, out->rooms.rotations));
    }
    if (fv_number_is(&emitter->hue, 0)) {
        return;
    }
    evaluate(t, &emitter->hue, degrees);
    for (int channel = 0; channel < 3; channel++) {
        settle(t, &out->rgba[channel], out->rooms.rgba[channel]);
    }
    triple colors = column_triple(out->rooms.rgba);
    for (int i = 0; i < t->vectors; i++) {
        put(colors, i, v_turn_hue(get(colors, i), degrees[i]));
    }
}

static void multiply_by_start_color(const tile *t, look *out) {
    const fv_color_op *op = &t->run->emitter->start_color;
    column spare[4];
    line start[4];
    if (op->is_range || op->is_scaled || ramp_of(t, &op->ends[0]) ||
        fv_is_stored(t->run->layout, FV_START_RGBA)) {
        evaluate_start_color(t, spare);
        for (int channel = 0; channel < 4; channel++) {
            start[channel] = line_of_column(spare[channel]);
        }
    } else {
        for (int channel = 0; channel < 4; channel++) {
            start[channel] = level_line(t, op->ends[0].constant[channel]);
        }
    }
    multiply_colors(t, start, out->rgba, out->rooms.rgba);
}

FV_KERNEL void find_colors(const tile *t, look *out) {
    const fv_compiled_emitter *emitter = t->run->emitter;
    lines_of_color(t, &emitter->color, emitter->color_numbers, out->rgba, out->rooms.rgba);
    out->rgba[3] = times_number(t, out->rgba[3], &emitter->alpha, out->rooms.rgba[3]);
    if (!emitter->start_color.is_white || fv_is_stored(t->run->layout, FV_START_RGBA)) {
        multiply_by_start_color(t, out);
    }
}

/// `out->ages` must be set. The tile's curves read from `out` afterwards.
static void find_look_at_ages(tile *t, bool wants_velocity, bool wants_speed, look *out) {
    const fv_compiled_emitter *emitter = t->run->emitter;
    out->lifetimes = start_values(t, FV_START_LIFETIME, out->spare_lifetimes);
    find_life_fractions(t, out->ages, out->lifetimes, out->life);
    t->time = out->life;

    wants_speed |= emitter->look_reads_speed;
    if (wants_velocity || wants_speed) {
        out->velocities = seen_velocities(t, out->spare_velocities);
    }
    if (wants_speed) {
        column spare[3];
        find_speeds(t, in_root_axes(t, out->velocities, spare), out->speeds);
        t->speed = out->speeds;
    }
    out->sizes[0] = find_sizes(t, out->rooms.sizes[0]);
    out->has_axes =
        emitter->has_axes || (t->run->layout->stored & fv_start_values(FV_START_AXES, 3));
    if (out->has_axes) {
        scale_axes(t, out);
    }
    out->rotations =
        find_angles(t, FV_START_ROTATION, FV_START_SPIN, out->ages, out->rooms.rotations);
    find_colors(t, out);
    out->emissions = line_of_number(t, &emitter->emission, out->rooms.emissions);
    if (emitter->has_rare_looks) {
        add_rare_looks(t, out);
    }
}

/// `view` is NULL for one along -z.
FV_KERNEL void find_look(tile *t, const fv_viewpoint *view, bool wants_velocity, bool wants_speed,
                         look *out) {
    find_ages(t, out->ages);
    find_look_at_ages(t, wants_velocity, wants_speed, out);
    if (t->run->emitter->keeps_heading) {
        align_rotations(t, view ? view->right : (fv_vec3){1, 0, 0},
                        view ? view->up : (fv_vec3){0, 1, 0},
                        settle(t, &out->rotations, out->rooms.rotations));
    }
}

static void inspect(const fv_run *run, const fv_block *block, fv_inspected *result) {
    tile t = tile_at(run, block, 0);
    look seen;
    find_look(&t, NULL, true, false, &seen);
    const vfloat *velocities[] = {seen.velocities.x, seen.velocities.y, seen.velocities.z};
    for (int i = 0; i < t.vectors; i++) {
        int at = i * FV_LANES;
        v_store(&result->rotation[at], line_at(seen.rotations, i));
        v_store(&result->emission[at], v_max(line_at(seen.emissions, i), v_splat(0.0f)));
        v_store(&result->color[3][at], v_clamp(line_at(seen.rgba[3], i), 0.0f, 1.0f));
        for (int axis = 0; axis < 3; axis++) {
            v_store(&result->size[axis][at],
                    v_max(line_at(sizes_along(&seen, axis), i), v_splat(0.0f)));
            v_store(&result->velocity[axis][at], velocities[axis][i]);
            v_store(&result->color[axis][at], v_max(line_at(seen.rgba[axis], i), v_splat(0.0f)));
        }
    }
}

#endif
