// Orbits, which turn particles exactly rather than push them.
#ifndef FV_KERNELS_CPU_ORBITS_H
#define FV_KERNELS_CPU_ORBITS_H

#include "kernels/cpu/forces.h"

// False if the force is no orbit, or reaches none of the tile.
static bool find_orbit_speeds(const tile *t, const fv_placed_force *force, moving *m,
                              vfloat *degrees) {
    if (force->op->type != FV_FORCE_ORBIT) {
        return false;
    }
    evaluate_amounts(t, force, degrees);
    return weigh(t, force, m, degrees);
}

static void orbit(const tile *t, const fv_placed_force *force, const vfloat *speeds, moving *m) {
    vvec3 axis = splat_vector(force->vector);
    center c = center_of(force, m);
    vfloat usual_degrees = speeds[0] * m->durations[0];
    vangle usual = v_angle(usual_degrees * TURNS_PER_DEGREE);
    for (int i = 0; i < t->vectors; i++) {
        vfloat degrees = speeds[i] * m->durations[i];
        vangle angle = usual;
        if (v_mask_bits(v_less(degrees, usual_degrees) | v_less(usual_degrees, degrees))) {
            angle = v_angle(degrees * TURNS_PER_DEGREE);
        }
        vvec3 middle = center_at(c, m, i, 0.5f);
        vvec3 offset = v3_subtract(get(m->positions, i), middle);
        put(m->positions, i, v3_add(middle, v3_turn(offset, axis, angle)));
        if (force->op->def->turns_velocity) {
            put(m->velocities, i, v3_turn(get(m->velocities, i), axis, angle));
        }
    }
}

static void hold_radius(const tile *t, const fv_placed_force *force, moving *m) {
    const fv_number_op *radius = &force->op->radius;
    const vfloat *ids = stream(t, FV_ID);
    vvec3 axis = splat_vector(force->vector);
    center c = center_of(force, m);
    uint salt = t->run->seed + ~radius->purpose;
    column radii;
    evaluate(t, radius, radii);
    for (int i = 0; i < t->vectors; i++) {
        vangle around = v_angle(v_random(v_bits(ids[i]), salt));
        put(m->positions, i,
            v_hold_radius(get(m->positions, i), center_at(c, m, i, 1.0f), axis,
                          radii[i] * m->units[i], around));
    }
}

static void turn_orbits(tile t, moving *m) {
    const fv_placed_forces *placed = t.run->forces;
    column values;
    for (int index = 0; index < placed->count; index++) {
        if (find_orbit_speeds(&t, &placed->each[index], m, values)) {
            orbit(&t, &placed->each[index], values, m);
        }
    }
    t.time = values;
    for (int index = 0; index < placed->count; index++) {
        if (placed->each[index].op->def->has_radius && !placed->each[index].is_foreign) {
            find_life_at(&t, m, 1.0f, values);
            hold_radius(&t, &placed->each[index], m);
        }
    }
}

/// Adds to what is carried the velocity that orbits give at the end of the substep.
static void add_orbit_velocities(tile t, moving *m) {
    const fv_placed_forces *placed = t.run->forces;
    triple sums = column_triple(m->carried);
    column life;
    column degrees;
    if (placed->traits.reads_life) {
        find_life_at(&t, m, 1.0f, life);
    }
    t.time = life;
    for (int index = 0; index < placed->count; index++) {
        const fv_placed_force *force = &placed->each[index];
        if (!find_orbit_speeds(&t, force, m, degrees)) {
            continue;
        }
        center c = center_of(force, m);
        for (int i = 0; i < t.vectors; i++) {
            vvec3 offset = v3_subtract(get(m->positions, i), center_at(c, m, i, 1.0f));
            vvec3 around = v3_cross(splat_vector(force->vector), offset);
            put(sums, i, v3_add_scaled(get(sums, i), around, degrees[i] * (float)(FV_PI / 180)));
        }
    }
}

#endif
