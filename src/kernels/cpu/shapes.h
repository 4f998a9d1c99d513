// Places newborns in their shape, in the instance's coordinates.
#ifndef FV_KERNELS_CPU_SHAPES_H
#define FV_KERNELS_CPU_SHAPES_H

#include "kernels/cpu/values.h"

FV_KERNEL vbirth sample_shape(const fv_shape_op *shape, bool is_planar, vuint id, uint salt,
                              vfloat extent, vfloat turns) {
    switch (shape->type) {
    case FV_SHAPE_LINE:
        return v_shape_line(id, salt, extent);
    case FV_SHAPE_CIRCLE:
        return v_shape_circle(id, salt, extent, turns, shape->surface, is_planar);
    case FV_SHAPE_BOX:
        return v_shape_box(id, salt, v3_splat(shape->size[0], shape->size[1], shape->size[2]),
                           shape->surface, is_planar);
    case FV_SHAPE_SPHERE:
    case FV_SHAPE_HEMISPHERE:
        return v_shape_ball(id, salt, extent, shape->type == FV_SHAPE_SPHERE ? 0.5f : 0.25f,
                            shape->surface, is_planar);
    case FV_SHAPE_CONE:
        return v_shape_cone(id, salt, extent, turns, shape->surface, is_planar);
    default:
        return v_birth(v3_splat(0.0f, 0.0f, 0.0f), v3_splat(0.0f, 1.0f, 0.0f));
    }
}

// From here until `launch`, the velocity streams hold unit headings.
static void fill_shape(const tile *t, triple positions, triple headings) {
    const fv_shape_op *shape = &t->run->emitter->shape;
    const vfloat *ids = stream(t, FV_ID);
    bool is_planar = t->run->emitter->is_planar;
    uint salt = t->run->seed + shape->purpose;
    column extents;
    column angles;
    evaluate(t, &shape->extent, extents);
    evaluate(t, &shape->angle, angles);
    for (int i = 0; i < t->vectors; i++) {
        vbirth birth = sample_shape(shape, is_planar, v_bits(ids[i]), salt, extents[i],
                                    angles[i] * TURNS_PER_DEGREE);
        put(positions, i, birth.position);
        put(headings, i, birth.heading);
    }
    if (!fv_number_is(&shape->height, 0)) {
        evaluate(t, &shape->height, extents);
        for (int i = 0; i < t->vectors; i++) {
            vfloat reach = extents[i] * v_random_nth(v_bits(ids[i]), salt, 2U);
            put(positions, i, v3_add_scaled(get(positions, i), get(headings, i), reach));
        }
    }
}

static void place_shape(const tile *t, triple positions, triple headings) {
    const fv_shape_op *shape = &t->run->emitter->shape;
    if (shape->is_placed) {
        vmat3 axes = splat_axes(&shape->placement);
        vvec3 offset = splat_vector(shape->placement.position);
        for (int i = 0; i < t->vectors; i++) {
            put(positions, i, v3_add(v3_map(axes, get(positions, i)), offset));
            put(headings, i, v3_map(axes, get(headings, i)));
        }
    }
    if (t->run->emitter->is_planar) {
        for (int i = 0; i < t->vectors; i++) {
            positions.z[i] = headings.z[i] = v_splat(0.0f);
            put(headings, i, v3_normalize(get(headings, i)));
        }
    }
}

#endif
