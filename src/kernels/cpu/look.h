// Works out how particles look. None of it is stored: it is done as they are drawn.
#ifndef FV_KERNELS_CPU_LOOK_H
#define FV_KERNELS_CPU_LOOK_H

#include "kernels/cpu/heading.h"

/// Sizes, colours and emissions are not yet clamped: an overshoot can leave them below zero.
typedef struct look {
    column ages;
    column life;
    bool has_axes;   ///< Or else the first of `sizes` is for all three.
    column sizes[3]; ///< Times `size_factor`, in the frame's units.
    float size_factor;
    column rotations;
    column rgba[4];
    column emissions;
    const vfloat *lifetimes;
    triple velocities; ///< In the frame's coordinates. Set if asked for.
    column speeds;
    column spare_lifetimes;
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

// Returns the factor that all the sizes share and have not been multiplied by.
FV_KERNEL float find_sizes(const tile *t, vfloat *sizes) {
    const fv_run *run = t->run;
    const fv_number_op *start = &run->emitter->start[FV_START_SIZE];
    column spare;
    evaluate(t, &run->emitter->size, sizes);
    bool shares_size =
        !fv_is_stored(run->layout, FV_START_SIZE) && start->mode == FV_NUMBER_CONSTANT;
    bool shares_scale = !fv_is_stored(run->layout, FV_START_SCALE);
    if (!shares_size) {
        multiply(t, start_values(t, FV_START_SIZE, spare), sizes);
    }
    if (!shares_scale) {
        multiply(t, start_values(t, FV_START_SCALE, spare), sizes);
    }
    return (shares_size ? start->min : 1) * (shares_scale ? run->start_scale : 1);
}

// Turns the first of `sizes` into one for each axis.
static void scale_axes(const tile *t, column sizes[3]) {
    copy(t, sizes[0], sizes[1]);
    copy(t, sizes[0], sizes[2]);
    for (int axis = 0; axis < 3; axis++) {
        column spare;
        multiply(t, start_values(t, FV_START_AXES + axis, spare), sizes[axis]);
        multiply_by_number(t, &t->run->emitter->axes[axis], sizes[axis]);
    }
}

FV_KERNEL const vfloat *sizes_along(const look *seen, int axis) {
    return seen->sizes[seen->has_axes ? axis : 0];
}

/// Degrees, from the start values of a rotation and of its spin.
FV_KERNEL void find_angles(const tile *t, int rotation, int spin, const vfloat *ages,
                           vfloat *angles) {
    column spare_spins;
    const vfloat *start = start_values(t, rotation, angles);
    const vfloat *spins = start_values(t, spin, spare_spins);
    for (int i = 0; i < t->vectors; i++) {
        angles[i] = start[i] + spins[i] * ages[i];
    }
    if (fv_is_stored(t->run->layout, FV_START_SPUN)) {
        const vfloat *spun = stored_stream(t, t->run->layout, FV_START_SPUN);
        for (int i = 0; i < t->vectors; i++) {
            angles[i] += spins[i] * spun[i];
        }
    }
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
    evaluate(t, &emitter->rotation, degrees);
    for (int i = 0; i < t->vectors; i++) {
        out->rotations[i] += degrees[i];
    }
    flip_angles(t, out->rotations);
    if (fv_number_is(&emitter->hue, 0)) {
        return;
    }
    evaluate(t, &emitter->hue, degrees);
    triple colors = column_triple(out->rgba);
    for (int i = 0; i < t->vectors; i++) {
        put(colors, i, v_turn_hue(get(colors, i), degrees[i]));
    }
}

FV_KERNEL void find_colors(const tile *t, column rgba[4]) {
    const fv_compiled_emitter *emitter = t->run->emitter;
    if (evaluate_color(t, &emitter->color, emitter->color_numbers, rgba)) {
        multiply_by_number(t, &emitter->alpha, rgba[3]);
    } else {
        evaluate(t, &emitter->alpha, rgba[3]);
    }
    if (!emitter->start_color.is_white || fv_is_stored(t->run->layout, FV_START_RGBA)) {
        column start[4];
        evaluate_start_color(t, start);
        for (int channel = 0; channel < 4; channel++) {
            multiply(t, start[channel], rgba[channel]);
        }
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
    out->size_factor = find_sizes(t, out->sizes[0]);
    out->has_axes =
        emitter->has_axes || (t->run->layout->stored & fv_start_values(FV_START_AXES, 3));
    if (out->has_axes) {
        scale_axes(t, out->sizes);
    }
    find_angles(t, FV_START_ROTATION, FV_START_SPIN, out->ages, out->rotations);
    find_colors(t, out->rgba);
    evaluate(t, &emitter->emission, out->emissions);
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
                        view ? view->up : (fv_vec3){0, 1, 0}, out->rotations);
    }
}

static void inspect(const fv_run *run, const fv_block *block, fv_inspected *result) {
    tile t = tile_at(run, block, 0);
    look seen;
    find_look(&t, NULL, true, false, &seen);
    const vfloat *velocities[] = {seen.velocities.x, seen.velocities.y, seen.velocities.z};
    for (int i = 0; i < t.vectors; i++) {
        int at = i * FV_LANES;
        v_store(&result->rotation[at], seen.rotations[i]);
        v_store(&result->emission[at], v_max(seen.emissions[i], v_splat(0.0f)));
        v_store(&result->color[3][at], v_clamp(seen.rgba[3][i], 0.0f, 1.0f));
        for (int axis = 0; axis < 3; axis++) {
            v_store(&result->size[axis][at],
                    v_max(sizes_along(&seen, axis)[i] * seen.size_factor, v_splat(0.0f)));
            v_store(&result->velocity[axis][at], velocities[axis][i]);
            v_store(&result->color[axis][at], v_max(seen.rgba[axis][i], v_splat(0.0f)));
        }
    }
}

#endif
