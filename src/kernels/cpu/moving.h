// A tile on its way through a step. All its vectors are in the root's axes, and its positions are
// measured from the block's anchor.
#ifndef FV_KERNELS_CPU_MOVING_H
#define FV_KERNELS_CPU_MOVING_H

#include "kernels/cpu/look.h"

typedef struct moving {
    triple positions;
    triple velocities;
    fv_vec3 anchor;       ///< From the frame's origin.
    const vfloat *scales; ///< The start scales.
    column units;         ///< The root units in one of the effect's.
    fv_stepping stepping;

    // Of the current substep.
    int substeps_left; ///< With this one.
    column lengths;
    const vfloat *durations; ///< The lengths, or less for those that die in it.
    column halfway[3];       ///< Where they will be, roughly.
    column accelerations[3];
    column drags;
    column carried[3]; ///< Set if some force carries them.
    column before[6];  ///< Positions and velocities at its start, for emitters that run to death.
    column outsets[3]; ///< Positions at the start of a step of several, for emitters that collide.
} moving;

/// v_step, without the work that only a long step through heavy drag needs.
FV_KERNEL vstep step_for(vfloat drag, vfloat duration) {
    vfloat x = drag * duration;
    return all_lanes(v_less(x, v_splat(FV_SMALL_STEP))) ? v_small_step(x, duration)
                                                        : v_step(drag, duration);
}

/// Seconds from when `progress` of the current substep has passed, to the end of the step.
FV_KERNEL vfloat time_to_go(const moving *m, int i, float progress) {
    return m->lengths[i] * (float)m->substeps_left - m->durations[i] * progress;
}

/// The ages when `progress` of the current substep has passed.
static void find_ages_at(const tile *t, const moving *m, float progress, vfloat *ages) {
    find_ages(t, ages);
    for (int i = 0; i < t->vectors; i++) {
        ages[i] = v_max(ages[i] - time_to_go(m, i, progress), v_splat(0.0f));
    }
}

static void find_life_at(const tile *t, const moving *m, float progress, vfloat *life) {
    column spare;
    find_ages_at(t, m, progress, life);
    find_life_fractions(t, life, start_values(t, FV_START_LIFETIME, spare), life);
}

/// A force's centre, which moves with its instance.
typedef struct center {
    vvec3 at_end;
    vvec3 velocity;
} center;

FV_KERNEL center center_of(const fv_placed_force *force, const moving *m) {
    return (center){splat_vector(fv_subtract(force->center, m->anchor)),
                    splat_vector(force->center_velocity)};
}

FV_KERNEL vvec3 center_at(center c, const moving *m, int i, float progress) {
    return v3_add_scaled(c.at_end, c.velocity, -time_to_go(m, i, progress));
}

/// One particle's vector, from three columns.
FV_KERNEL fv_vec3 lane_of(triple vectors, int particle) {
    return (fv_vec3){((const float *)vectors.x)[particle], ((const float *)vectors.y)[particle],
                     ((const float *)vectors.z)[particle]};
}

FV_KERNEL float lane_value(const vfloat *values, int particle) {
    return ((const float *)values)[particle];
}

/// Some of a tile's particles: for each vector, a bit for each lane.
typedef struct selection {
    unsigned bits[TILE_VECTORS];
    bool has_any;
} selection;

FV_KERNEL void select_lanes(selection *chosen, int i, vmask mask) {
    chosen->bits[i] = v_mask_bits(mask);
    chosen->has_any |= chosen->bits[i] != 0;
}

/// Writes their numbers, and returns how many there are.
FV_KERNEL int list_selected(const tile *t, const selection *chosen, uint8_t *particles) {
    int count = 0;
    for (int i = 0; i < t->vectors; i++) {
        unsigned bits = chosen->bits[i];
        for (int lane = 0; bits != 0 && lane < FV_LANES; lane++) {
            particles[count] = (uint8_t)(i * FV_LANES + lane);
            count += (int)((bits >> lane) & 1U);
        }
    }
    return count;
}

/// The first of them from `particle` on, or the tile's count if there is none.
FV_KERNEL int next_selected(const tile *t, const selection *chosen, int particle) {
    while (particle < t->count) {
        unsigned rest = chosen->bits[particle / FV_LANES] >> (particle % FV_LANES);
        if (rest & 1U) {
            return particle;
        }
        particle += rest != 0 ? 1 : FV_LANES - particle % FV_LANES;
    }
    return t->count;
}

#endif
