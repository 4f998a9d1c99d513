// Places newborns in their shape and aims them, in the instance's coordinates. Until they are
// launched, their velocity streams hold unit headings.
#ifndef FV_KERNELS_CPU_SHAPES_H
#define FV_KERNELS_CPU_SHAPES_H

#include "kernels/cpu/values.h"

// From one number for each particle, with none for the lanes past the last.
FV_KERNEL void take_column(const tile *t, const float *numbers, vfloat *out) {
    for (int i = 0; i < t->vectors; i++) {
        out[i] = v_select(lanes_in_use(i, t->count), v_load(numbers + (size_t)i * FV_LANES),
                          v_splat(0.0f));
    }
}

// Where each birth is along the arc, the line or the list, from 0 to 1.
static void find_places(const tile *t, const fv_births *births, vfloat *places) {
    const fv_shape_op *shape = &t->run->emitter->shape;
    const vfloat *ids = stream(t, FV_ID);
    uint salt = t->run->seed + shape->purpose;
    // Balls and cones spend their first number on how far a birth leans.
    bool leans = !t->run->emitter->is_planar && shape->type >= FV_SHAPE_SPHERE &&
                 shape->type <= FV_SHAPE_CONE;
    if (shape->sweep != FV_SWEEP_RANDOM) {
        take_column(t, births->places, places);
    }
    for (int i = 0; shape->sweep == FV_SWEEP_RANDOM && i < t->vectors; i++) {
        vuint id = v_bits(ids[i]);
        places[i] = leans ? 1.0f - v_random_nth(id, salt, 1U) : v_random(id, salt);
    }
    if (shape->has_sweep_offset) {
        column offsets;
        evaluate(t, &shape->details->sweep_offset, offsets);
        for (int i = 0; i < t->vectors; i++) {
            places[i] = v_wrap_place(places[i] + offsets[i]);
        }
    }
    for (int i = 0; shape->steps > 0 && shape->type != FV_SHAPE_POINTS && i < t->vectors; i++) {
        places[i] = v_snap_place(places[i], (float)shape->steps, shape->is_closed);
    }
}

FV_KERNEL vbirth sample_shape(const fv_shape_op *shape, vchoice choice, vfloat extent,
                              vfloat width) {
    switch (shape->type) {
    case FV_SHAPE_LINE:
        return v_shape_line(choice, extent);
    case FV_SHAPE_CIRCLE:
        return v_shape_circle(choice, extent);
    case FV_SHAPE_BOX:
        return v_shape_box(choice, v3_splat(shape->size[0], shape->size[1], shape->size[2]),
                           shape->edges);
    case FV_SHAPE_SPHERE:
    case FV_SHAPE_HEMISPHERE:
        return v_shape_ball(choice, extent, shape->type == FV_SHAPE_SPHERE ? 0.5f : 0.25f);
    case FV_SHAPE_CONE:
        return v_shape_cone(choice, extent, width * TURNS_PER_DEGREE);
    default:
        return v_shape_torus(choice, extent, width);
    }
}

static void fill_from_formula(const tile *t, const fv_births *births, triple positions,
                              triple headings) {
    const fv_shape_op *shape = &t->run->emitter->shape;
    const vfloat *ids = stream(t, FV_ID);
    column places;
    column extents;
    column widths;
    column arcs;
    column thicknesses;
    find_places(t, births, places);
    evaluate(t, &shape->extent, extents);
    evaluate(t, &shape->width, widths);
    evaluate(t, &shape->arc, arcs);
    vchoice choice = {.salt = t->run->seed + shape->purpose,
                      .is_hollow = shape->is_hollow,
                      .is_surface = shape->surface,
                      .is_planar = t->run->emitter->is_planar};
    if (choice.is_hollow) {
        evaluate(t, &shape->details->thickness, thicknesses);
    }
    for (int i = 0; i < t->vectors; i++) {
        choice.id = v_bits(ids[i]);
        choice.place = places[i];
        choice.arc = arcs[i] * TURNS_PER_DEGREE;
        choice.inner = choice.is_hollow ? 1.0f - thicknesses[i] : v_splat(0.0f);
        vbirth birth = sample_shape(shape, choice, extents[i], widths[i]);
        put(positions, i, birth.position);
        put(headings, i, birth.heading);
    }
}

static void add_height(const tile *t, triple positions, triple headings) {
    const fv_shape_op *shape = &t->run->emitter->shape;
    if (shape->type == FV_SHAPE_CIRCLE && t->run->emitter->is_planar) {
        return;
    }
    const vfloat *ids = stream(t, FV_ID);
    uint salt = t->run->seed + shape->purpose;
    column heights;
    evaluate(t, &shape->details->height, heights);
    for (int i = 0; i < t->vectors; i++) {
        vvec3 base = get(positions, i);
        if (shape->type == FV_SHAPE_CONE) {
            vfloat reach = heights[i] * v_random_nth(v_bits(ids[i]), salt, 2U);
            put(positions, i, v3_add_scaled(base, get(headings, i), reach));
        } else {
            put(positions, i,
                v_lift_circle(base, v_random_nth(v_bits(ids[i]), salt, 1U), heights[i],
                              shape->details->top, shape->surface));
        }
    }
}

static void fill_from_list(const tile *t, const fv_births *births, triple positions,
                           triple headings, column colors[4]) {
    const fv_shape_op *shape = &t->run->emitter->shape;
    vtable list = {shape->details->points, shape->steps};
    column places;
    find_places(t, births, places);
    for (int i = 0; i < t->vectors; i++) {
        vuint entry = v_round_to_int(v_step_of(places[i], (float)list.size));
        put(positions, i, v3_lookup(list, FV_POINT_POSITION, entry));
        put(headings, i, v3_lookup(list, FV_POINT_NORMAL, entry));
        for (int channel = 0; shape->has_colors && channel < 4; channel++) {
            colors[channel][i] = v_lookup(list, FV_POINT_COLOR + channel, entry);
        }
    }
}

static void fill_from_sites(const tile *t, const fv_sites *sites, triple positions,
                            triple headings) {
    vfloat *columns[] = {positions.x, positions.y, positions.z, headings.x, headings.y, headings.z};
    for (int axis = 0; axis < 3; axis++) {
        take_column(t, sites->positions[axis], columns[axis]);
        take_column(t, sites->normals[axis], columns[3 + axis]);
    }
    for (int i = 0; i < t->vectors; i++) {
        put(headings, i, v3_normalize_or(get(headings, i), v3_splat(0.0f, 1.0f, 0.0f)));
    }
}

/// `colors` is filled if the shape has any.
static void fill_shape(const tile *t, const fv_births *births, triple positions, triple headings,
                       column colors[4]) {
    const fv_shape_op *shape = &t->run->emitter->shape;
    if (births->sites) {
        fill_from_sites(t, births->sites, positions, headings);
    } else if (shape->type == FV_SHAPE_POINT || fv_is_surface(shape->type)) {
        for (int i = 0; i < t->vectors; i++) {
            put(positions, i, v3_splat(0.0f, 0.0f, 0.0f));
            put(headings, i, v3_splat(0.0f, 1.0f, 0.0f));
        }
    } else if (shape->type == FV_SHAPE_POINTS) {
        fill_from_list(t, births, positions, headings, colors);
    } else {
        fill_from_formula(t, births, positions, headings);
    }
    if (shape->has_height) {
        add_height(t, positions, headings);
    }
}

static void place_shape(const tile *t, triple positions, triple headings) {
    const fv_shape_op *shape = &t->run->emitter->shape;
    if (shape->is_placed) {
        vmat3 axes = splat_axes(&shape->details->placement);
        vvec3 offset = splat_vector(shape->details->placement.position);
        for (int i = 0; i < t->vectors; i++) {
            put(positions, i, v3_add(v3_map(axes, get(positions, i)), offset));
        }
        map_vectors(t, &shape->details->heading_axes, headings, headings);
    }
    bool is_planar = t->run->emitter->is_planar;
    for (int i = 0; (is_planar || shape->is_scaled) && i < t->vectors; i++) {
        if (is_planar) {
            positions.z[i] = headings.z[i] = v_splat(0.0f);
        }
        put(headings, i, v3_normalize(get(headings, i)));
    }
}

// A number's own purpose picks within its range, so what it scales needs another.
FV_KERNEL uint salt_beside(const tile *t, const fv_number_op *op) {
    return t->run->seed + ~op->purpose;
}

static void turn_outward(const tile *t, triple positions, triple headings) {
    const fv_shape_details *details = t->run->emitter->shape.details;
    fv_vec3 origin = details->placement.position;
    origin.z = t->run->emitter->is_planar ? 0 : origin.z;
    column amounts;
    evaluate(t, &details->outward, amounts);
    for (int i = 0; i < t->vectors; i++) {
        vvec3 heading = get(headings, i);
        vvec3 away = v3_normalize_or(v3_subtract(get(positions, i), splat_vector(origin)), heading);
        put(headings, i, v_blend_headings(heading, away, amounts[i]));
    }
}

static void nudge(const tile *t, triple positions, triple headings) {
    const fv_shape_details *details = t->run->emitter->shape.details;
    if (!fv_number_is(&details->outward, 0)) {
        turn_outward(t, positions, headings);
    }
    column distances;
    if (!fv_number_is(&details->offset, 0)) {
        evaluate(t, &details->offset, distances);
        for (int i = 0; i < t->vectors; i++) {
            put(positions, i, v3_add_scaled(get(positions, i), get(headings, i), distances[i]));
        }
    }
    if (!fv_number_is(&details->jitter, 0)) {
        const vfloat *ids = stream(t, FV_ID);
        uint salt = salt_beside(t, &details->jitter);
        evaluate(t, &details->jitter, distances);
        for (int i = 0; i < t->vectors; i++) {
            vvec3 way = v_random_in_ball(v_bits(ids[i]), salt, t->run->emitter->is_planar);
            put(positions, i, v3_add_scaled(get(positions, i), way, distances[i]));
        }
    }
}

static void spread_headings(const tile *t, triple headings) {
    const fv_shape_op *shape = &t->run->emitter->shape;
    const vfloat *ids = stream(t, FV_ID);
    uint salt = salt_beside(t, &shape->spread);
    column angles;
    evaluate(t, &shape->spread, angles);
    for (int i = 0; i < t->vectors; i++) {
        vuint id = v_bits(ids[i]);
        vfloat turns = angles[i] * TURNS_PER_DEGREE;
        put(headings, i,
            shape->flatness > 0
                ? v_flat_spread(id, salt, get(headings, i), turns, shape->flatness)
                : v_spread(id, salt, get(headings, i), turns, t->run->emitter->is_planar));
    }
}

static void randomize_headings(const tile *t, triple headings) {
    const fv_number_op *amount = &t->run->emitter->shape.details->random_direction;
    const vfloat *ids = stream(t, FV_ID);
    uint salt = salt_beside(t, amount);
    column amounts;
    evaluate(t, amount, amounts);
    for (int i = 0; i < t->vectors; i++) {
        vvec3 any =
            v_random_direction(v_bits(ids[i]), salt, v_splat(0.5f), t->run->emitter->is_planar);
        put(headings, i, v_blend_headings(get(headings, i), any, amounts[i]));
    }
}

static void aim(const tile *t, triple headings) {
    const fv_shape_op *shape = &t->run->emitter->shape;
    for (int i = 0; shape->has_direction && i < t->vectors; i++) {
        put(headings, i, splat_vector(shape->direction));
    }
    if (shape->has_spread) {
        spread_headings(t, headings);
    }
    if (shape->has_random_direction) {
        randomize_headings(t, headings);
    }
}

#endif
