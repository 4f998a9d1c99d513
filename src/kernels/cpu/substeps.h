// Moves a tile through a step in which more than steady forces act on it.
#ifndef FV_KERNELS_CPU_SUBSTEPS_H
#define FV_KERNELS_CPU_SUBSTEPS_H

#include "kernels/cpu/collide.h"
#include "kernels/cpu/orbits.h"

// `is_uniform` says that every particle has the same drag and length of substep.
static void integrate(const tile *t, bool is_uniform, moving *m) {
    triple sums = column_triple(m->accelerations);
    vstep usual = is_uniform ? step_for(m->drags[0], m->lengths[0]) : (vstep){0};
    for (int i = 0; i < t->vectors; i++) {
        vstep step = usual;
        if (!is_uniform || v_mask_bits(v_less(m->durations[i], m->lengths[i])) != 0) {
            step = step_for(m->drags[i], m->durations[i]);
        }
        vvec3 v = get(m->velocities, i);
        put(m->positions, i, v3_next_position(step, get(m->positions, i), v, get(sums, i)));
        put(m->velocities, i, v3_next_velocity(step, v, get(sums, i)));
    }
}

FV_KERNEL void copy_triple(const tile *t, triple from, triple to) {
    for (int i = 0; i < t->vectors; i++) {
        put(to, i, get(from, i));
    }
}

// `to` is `from` moved at these velocities for a share of the substep.
FV_KERNEL void move_by(const tile *t, const moving *m, triple velocities, float share, triple from,
                       triple to) {
    for (int i = 0; i < t->vectors; i++) {
        put(to, i, v3_add_scaled(get(from, i), get(velocities, i), m->durations[i] * share));
    }
}

// Orbits are left out, since they turn what the forces did afterwards.
static void foresee_halfway(const tile *t, moving *m) {
    const fv_motion_traits *traits = &t->run->forces->traits;
    triple halfway = column_triple(m->halfway);
    move_by(t, m, m->velocities, 0.5f, m->positions, halfway);
    if (traits->carries && !traits->has_orbit) {
        move_by(t, m, column_triple(m->carried), 0.5f, halfway, halfway);
    }
}

// Reads the forces at the present speeds, to foresee the speeds halfway through the substep.
static void find_halfway_speeds(const tile *t, moving *m, vfloat *speeds) {
    column halfway[3];
    find_speeds(t, m->velocities, speeds);
    sum_forces(t, m);
    for (int i = 0; i < t->vectors; i++) {
        vstep step = step_for(m->drags[i], m->durations[i] * 0.5f);
        put(column_triple(halfway), i,
            v3_next_velocity(step, get(m->velocities, i), get(column_triple(m->accelerations), i)));
    }
    find_speeds(t, column_triple(halfway), speeds);
}

static void stop_at_deaths(const tile *t, moving *m, vfloat *durations) {
    column ages;
    column spare;
    const vfloat *lifetimes = start_values(t, FV_START_LIFETIME, spare);
    m->durations = m->lengths;
    find_ages_at(t, m, 0.0f, ages);
    for (int i = 0; i < t->vectors; i++) {
        durations[i] = v_min(m->lengths[i], v_max(lifetimes[i] - ages[i], v_splat(0.0f)));
    }
    m->durations = durations;
}

static bool have_all_stopped(const tile *t, const moving *m) {
    unsigned moves = 0;
    for (int i = 0; i < t->vectors; i++) {
        moves |= v_mask_bits(lanes_in_use(i, t->count) & v_less(v_splat(0.0f), m->durations[i]));
    }
    return moves == 0;
}

static void add_spin(const tile *t, const moving *m) {
    vfloat *spun = stored_stream(t, t->run->layout, FV_START_SPUN);
    column factors;
    evaluate(t, &t->run->emitter->spin, factors);
    for (int i = 0; i < t->vectors; i++) {
        spun[i] += (factors[i] - 1.0f) * m->durations[i];
    }
}

// The tile's curves must read this substep's life and speeds.
static void take_substep(const tile *t, moving *m) {
    const fv_compiled_emitter *emitter = t->run->emitter;
    const fv_motion_traits *traits = &t->run->forces->traits;
    sum_forces(t, m);
    if (traits->runs_to_death) {
        copy_triple(t, m->positions, column_triple(m->before));
        copy_triple(t, m->velocities, column_triple(m->before + 3));
    }
    integrate(t, !m->stepping.is_newborn && !traits->has_varying_drag, m);

    column spare[3];
    triple free_ends = m->positions;
    if (traits->carries) {
        free_ends = column_triple(spare);
        copy_triple(t, m->positions, free_ends);
        move_by(t, m, column_triple(m->carried), 1.0f, m->positions, m->positions);
    }
    if (traits->has_orbit) {
        turn_orbits(*t, m);
    }
    if (emitter->collision.is_used) {
        collide(t, m, free_ends);
    }
    if (!fv_number_is(&emitter->spin, 1)) {
        add_spin(t, m);
    }
    if (emitter->reports[FV_ON_PATH]) {
        report_paths(t, m);
    }
}

static void take_substeps(tile t, moving *m) {
    const fv_motion_traits *traits = &t.run->forces->traits;
    column durations;
    column life;
    column speeds;
    t.time = life;
    t.speed = speeds;
    for (int left = m->stepping.substeps; left > 0; left--) {
        m->substeps_left = left;
        if (traits->runs_to_death) {
            stop_at_deaths(&t, m, durations);
            if (left > 1 && left < m->stepping.substeps && have_all_stopped(&t, m)) {
                left = m->substeps_left = 1; // The last one still sets what the reports read.
            }
        }
        if (traits->reads_place) {
            foresee_halfway(&t, m);
        }
        if (traits->reads_life) {
            find_life_at(&t, m, 0.5f, life);
        }
        if (traits->reads_speed) {
            find_halfway_speeds(&t, m, speeds);
        }
        take_substep(&t, m);
    }
    if (traits->has_orbit) {
        add_orbit_velocities(t, m);
    }
    if (t.run->emitter->reports[FV_ON_DEATH] || t.run->emitter->reports[FV_ON_PATH]) {
        report_deaths(&t, m);
    }
    m->durations = m->lengths;
}

/// Sets how long each particle's substeps are.
static void find_lengths(const tile *t, fv_stepping stepping, moving *m) {
    m->stepping = stepping;
    m->durations = m->lengths;
    if (stepping.is_newborn) {
        find_ages(t, m->lengths);
    } else {
        fill(t, stepping.duration, m->lengths);
    }
    for (int i = 0; stepping.substeps > 1 && i < t->vectors; i++) {
        m->lengths[i] *= 1.0f / (float)stepping.substeps;
    }
}

// Takes only the change back to the frame, so that the round trip cannot wear at what is at rest.
static void apply_change(const tile *t, triple moved, triple vectors) {
    vmat3 to_root = splat_axes(&t->run->frame->matrix);
    vmat3 to_frame = splat_axes(&t->run->forces->to_frame);
    for (int i = 0; i < t->vectors; i++) {
        vvec3 change = v3_subtract(get(moved, i), v3_map(to_root, get(vectors, i)));
        vvec3 v = v3_add(get(vectors, i), v3_map(to_frame, change));
        put(vectors, i, v3(v_flush(v.x), v_flush(v.y), v_flush(v.z)));
    }
}

// With no stream for it, what a field carries moves and does not show in its velocity.
static void load_carried(const tile *t, moving *m) {
    for (int axis = 0; axis < 3; axis++) {
        copy(t, start_values(t, FV_START_CARRIED + axis, m->carried[axis]), m->carried[axis]);
    }
    triple carried = column_triple(m->carried);
    map_vectors(t, &t->run->frame->matrix, carried, carried);
}

// The largest values that an effect allows can together overflow a float. This brings them back.
static void rein_in(const tile *t, triple vectors) {
    const float most = (float)FV_MAX_COORDINATE;
    for (int i = 0; i < t->vectors; i++) {
        vvec3 v = get(vectors, i);
        if (!all_lanes(v_less(v3_dot(v, v), v_splat(most * most)))) {
            put(vectors, i,
                v3(v_clamp(v.x, -most, most), v_clamp(v.y, -most, most),
                   v_clamp(v.z, -most, most)));
        }
    }
}

static void push_tile(const tile *t, fv_stepping stepping, fv_vec3 anchor) {
    const fv_run *run = t->run;
    triple positions = stream_triple(t, FV_POSITION);
    triple velocities = stream_triple(t, FV_VELOCITY);
    column spare[7];
    moving m;
    m.positions = in_root_axes(t, positions, spare);
    m.velocities = in_root_axes(t, velocities, spare + 3);
    m.scales = start_values(t, FV_START_SCALE, spare[6]);
    for (int i = 0; i < t->vectors; i++) {
        m.units[i] = m.scales[i] * (float)run->frame->scale;
    }
    m.anchor = fv_map_vector(&run->frame->matrix, anchor);
    find_lengths(t, stepping, &m);
    if (run->forces->traits.carries) {
        load_carried(t, &m);
    }
    take_substeps(*t, &m);

    if (m.positions.x != positions.x) {
        apply_change(t, m.positions, positions);
        apply_change(t, m.velocities, velocities);
    }
    rein_in(t, positions);
    rein_in(t, velocities);
    if (run->emitter->motion.carries) {
        triple carried = stream_triple(t, fv_stream_of(run->layout, FV_START_CARRIED));
        map_vectors(t, &run->forces->to_frame, column_triple(m.carried), carried);
        rein_in(t, carried);
    }
}

#endif
