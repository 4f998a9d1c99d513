// Sums the forces on a tile, for one substep. They are read halfway through it, which makes the
// error second order.
#ifndef FV_KERNELS_CPU_FORCES_H
#define FV_KERNELS_CPU_FORCES_H

#include "kernels/cpu/turbulence.h"

// Where each particle is in the force's zone, from -1 to 1 along each of its axes.
static void find_zone_points(const tile *t, const fv_placed_force *force, moving *m,
                             triple points) {
    center c = center_of(force, m);
    vmat3 to_zone = splat_axes(&force->to_zone);
    for (int i = 0; i < t->vectors; i++) {
        vvec3 offset = v3_subtract(get(column_triple(m->halfway), i), center_at(c, m, i, 0.5f));
        put(points, i, v3_map(to_zone, offset));
    }
}

// Multiplies by how fully the force acts on each particle. False if it acts on none.
static bool weigh(const tile *t, const fv_placed_force *force, moving *m, vfloat *values) {
    const fv_zone_def *zone = &force->op->def->zone;
    if (force->is_foreign) {
        multiply_by_number(t, &t->run->emitter->field_response, values);
    }
    if (zone->type == FV_ZONE_EVERYWHERE) {
        return true;
    }
    column points[3];
    selection inside = {.has_any = false};
    find_zone_points(t, force, m, column_triple(points));
    for (int i = 0; i < t->vectors; i++) {
        vvec3 point = get(column_triple(points), i);
        vfloat reach = zone->type == FV_ZONE_BOX ? v_box_reach(point) : v3_length(point);
        values[i] *= v_zone_weight(reach, (float)zone->fade);
        select_lanes(&inside, i, v_less(reach, v_splat(1.0f)) & lanes_in_use(i, t->count));
    }
    return inside.has_any;
}

FV_KERNEL void evaluate_amounts(const tile *t, const fv_placed_force *force, vfloat *amounts) {
    if (force->is_foreign) {
        fill(t, force->amount, amounts);
    } else {
        evaluate(t, &force->op->amount, amounts);
    }
}

/// The root units in one of those that the force is written in.
FV_KERNEL const vfloat *units_of(const tile *t, const fv_placed_force *force, const moving *m,
                                 vfloat *spare) {
    if (!force->is_foreign) {
        return m->units;
    }
    fill(t, (float)force->scale, spare);
    return spare;
}

// As a velocity, a push toward the centre stops there.
static void find_radial(const tile *t, const fv_placed_force *force, moving *m, triple directions,
                        vfloat *amounts) {
    center c = center_of(force, m);
    vvec3 axis = splat_vector(force->op->def->has_axis ? force->vector : (fv_vec3){0, 0, 0});
    bool is_carrying = force->op->is_carrying;
    for (int i = 0; i < t->vectors; i++) {
        vvec3 at = get(is_carrying ? m->positions : column_triple(m->halfway), i);
        vvec3 middle = center_at(c, m, i, 0.5f);
        vvec3 offset = v3_flatten(v3_subtract(at, middle), axis);
        put(directions, i, v_direction_beyond(offset, v_rounding_near(at, middle)));
        if (is_carrying) {
            amounts[i] =
                v_max(amounts[i], -v3_length(offset) / v_max(m->durations[i], v_splat(1e-9f)));
        }
    }
}

static void find_tangential(const tile *t, const fv_placed_force *force, moving *m,
                            triple directions) {
    center c = center_of(force, m);
    vvec3 axis = splat_vector(force->vector);
    for (int i = 0; i < t->vectors; i++) {
        put(directions, i,
            v_tangential_direction(get(column_triple(m->halfway), i), center_at(c, m, i, 0.5f),
                                   axis));
    }
}

static void find_grid_vectors(const tile *t, const fv_placed_force *force, moving *m,
                              triple vectors) {
    const fv_force_def *def = force->op->def;
    vtable grid = {force->op->grid, def->vector_count};
    find_zone_points(t, force, m, vectors);
    for (int i = 0; i < t->vectors; i++) {
        put(vectors, i,
            v_sample_grid(grid, (float)def->samples.x, (float)def->samples.y, (float)def->samples.z,
                          get(vectors, i)));
    }
    map_vectors(t, &force->axes, vectors, vectors);
}

static void find_push(const tile *t, const fv_placed_force *force, moving *m, triple vectors,
                      vfloat *amounts) {
    switch (force->op->type) {
    case FV_FORCE_RADIAL:
        find_radial(t, force, m, vectors, amounts);
        break;
    case FV_FORCE_TANGENTIAL:
        find_tangential(t, force, m, vectors);
        break;
    case FV_FORCE_TURBULENCE:
        find_turbulence(t, force, m, vectors);
        break;
    case FV_FORCE_VECTOR_FIELD:
        find_grid_vectors(t, force, m, vectors);
        break;
    case FV_FORCE_THRUST:
        for (int i = 0; i < t->vectors; i++) {
            put(vectors, i, v3_normalize(get(m->velocities, i)));
        }
        break;
    default:
        for (int i = 0; i < t->vectors; i++) {
            put(vectors, i, splat_vector(force->vector));
        }
        break;
    }
}

static void add_push(const tile *t, const fv_placed_force *force, vfloat *amounts, moving *m) {
    column spare;
    column vectors[3];
    if (force->op->type != FV_FORCE_FOLLOW) {
        multiply(t, units_of(t, force, m, spare), amounts);
    }
    find_push(t, force, m, column_triple(vectors), amounts);
    triple sums = column_triple(force->op->is_carrying ? m->carried : m->accelerations);
    for (int i = 0; i < t->vectors; i++) {
        put(sums, i, v3_add_scaled(get(sums, i), get(column_triple(vectors), i), amounts[i]));
    }
}

static void multiply_by_area(const tile *t, vfloat *values) {
    column spare;
    const vfloat *sizes = start_values(t, FV_START_SIZE, spare);
    for (int i = 0; i < t->vectors; i++) {
        values[i] *= sizes[i] * sizes[i] * (float)(FV_PI / 4);
    }
}

static void add_drag(const tile *t, const fv_placed_force *force, vfloat *rates, moving *m) {
    column spare;
    const vfloat *units = units_of(t, force, m, spare);
    triple sums = column_triple(m->accelerations);
    if (force->op->def->by_size) {
        multiply_by_area(t, rates);
    }
    for (int i = 0; i < t->vectors; i++) {
        vvec3 wind = v3_scale(splat_vector(force->vector), units[i]);
        vfloat rate = rates[i];
        if (force->op->type == FV_FORCE_QUADRATIC_DRAG) {
            vvec3 velocity = get(m->velocities, i);
            rate = v_quadratic_drag(
                rate / v_max(units[i], v_splat(1e-9f)), v3_subtract(velocity, wind),
                v3_add_scaled(get(sums, i), velocity, -m->drags[i]), m->durations[i]);
        }
        m->drags[i] += rate;
        put(sums, i, v3_add_scaled(get(sums, i), wind, rate));
    }
}

static void add_friction(const tile *t, const fv_placed_force *force, const vfloat *amounts,
                         moving *m) {
    column spare;
    const vfloat *units = units_of(t, force, m, spare);
    triple sums = column_triple(m->accelerations);
    for (int i = 0; i < t->vectors; i++) {
        vstep step = step_for(m->drags[i], m->durations[i]);
        vfloat rate = v_max(amounts[i], v_splat(0.0f)) * units[i];
        put(sums, i,
            v3_add(get(sums, i), v_friction(step, get(m->velocities, i), get(sums, i), rate)));
    }
}

FV_KERNEL vvec3 curb(const fv_placed_force *force, vvec3 velocity, vfloat most, vfloat share,
                     vfloat gain) {
    return v_curb(velocity, force->op->def->has_axis, splat_vector(force->vector), most, share,
                  gain);
}

static void add_limit(const tile *t, const fv_placed_force *force, vfloat *speeds, moving *m) {
    column weights;
    column spare;
    fill(t, 1, weights);
    if (!weigh(t, force, m, weights)) {
        return;
    }
    multiply(t, units_of(t, force, m, spare), speeds);
    float ease = (float)force->op->def->ease;
    triple sums = column_triple(m->accelerations);
    for (int i = 0; i < t->vectors; i++) {
        vfloat share = v_min(weights[i], v_splat(1.0f));
        vvec3 velocity = get(m->velocities, i);
        if (ease == 0) {
            velocity = v3_add(velocity, curb(force, velocity, speeds[i], share, v_splat(1.0f)));
            put(m->velocities, i, velocity);
        } else {
            share = 1.0f - v_decay(m->durations[i] * share / ease);
        }
        vstep step = step_for(m->drags[i], m->durations[i]);
        vvec3 unlimited = v3_next_velocity(step, velocity, get(sums, i));
        put(sums, i, v3_add(get(sums, i), curb(force, unlimited, speeds[i], share, step.travel)));
    }
}

static void add_force(const tile *t, const fv_placed_force *force, moving *m) {
    fv_force_type type = force->op->type;
    column amounts;
    evaluate_amounts(t, force, amounts);
    if (type == FV_FORCE_LIMIT) {
        add_limit(t, force, amounts, m);
    } else if (!weigh(t, force, m, amounts)) {
        return;
    } else if (type == FV_FORCE_FRICTION) {
        add_friction(t, force, amounts, m);
    } else if (fv_is_drag(type)) {
        add_drag(t, force, amounts, m);
    } else {
        add_push(t, force, amounts, m);
    }
}

static void add_forces(const tile *t, fv_force_type first, fv_force_type last, moving *m) {
    const fv_placed_forces *placed = t->run->forces;
    for (int index = 0; index < placed->count; index++) {
        fv_force_type type = placed->each[index].op->type;
        if (type >= first && type <= last && type != FV_FORCE_ORBIT) {
            add_force(t, &placed->each[index], m);
        }
    }
}

static void keep_in_plane(const tile *t, column vectors[3]) {
    vvec3 normal = splat_vector(t->run->forces->normal);
    for (int i = 0; t->run->emitter->is_planar && i < t->vectors; i++) {
        put(column_triple(vectors), i, v3_flatten(get(column_triple(vectors), i), normal));
    }
}

/// Sets the accelerations, the drags and what is carried.
static void sum_forces(const tile *t, moving *m) {
    const fv_placed_forces *placed = t->run->forces;
    vvec3 steady = splat_vector(placed->acceleration);
    for (int i = 0; i < t->vectors; i++) {
        put(column_triple(m->accelerations), i, v3_scale(steady, m->scales[i]));
        m->drags[i] = v_splat((float)placed->drag);
    }
    for (int axis = 0; placed->traits.carries && axis < 3; axis++) {
        fill(t, 0, m->carried[axis]);
    }
    add_forces(t, FV_FORCE_ACCELERATION, FV_FORCE_FOLLOW, m);
    // Each of these answers the sum of all that came before it.
    for (int type = FV_FORCE_QUADRATIC_DRAG; placed->traits.has_brakes && type <= FV_FORCE_LIMIT;
         type++) {
        keep_in_plane(t, m->accelerations);
        add_forces(t, (fv_force_type)type, (fv_force_type)type, m);
    }
    keep_in_plane(t, m->accelerations);
    if (placed->traits.carries) {
        keep_in_plane(t, m->carried);
    }
}

#endif
