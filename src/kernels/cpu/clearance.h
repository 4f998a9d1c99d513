// Tells when a whole tile comes near nothing that it could hit, as most tiles of most effects do.
#ifndef FV_KERNELS_CPU_CLEARANCE_H
#define FV_KERNELS_CPU_CLEARANCE_H

#include "kernels/cpu/rays.h"

// Around the ways of all the tile's particles through the substep, from the frame's origin.
static fv_bounds bounds_of_ways(const colliding *c) {
    const moving *m = c->m;
    const vfloat *ends[] = {m->positions.x, m->positions.y, m->positions.z};
    int last = c->t->vectors - 1;
    vmask is_used = lanes_in_use(last, c->t->count);
    double lows[3];
    double highs[3];
    for (int axis = 0; axis < 3; axis++) {
        const vfloat *starts = m->before[axis];
        vfloat any = v_splat(lane_value(starts, 0));
        vfloat low = v_select(is_used, v_min(starts[last], ends[axis][last]), any);
        vfloat high = v_select(is_used, v_max(starts[last], ends[axis][last]), any);
        for (int i = 0; i < last; i++) {
            low = v_min(low, v_min(starts[i], ends[axis][i]));
            high = v_max(high, v_max(starts[i], ends[axis][i]));
        }
        lows[axis] = lowest_lane(low);
        highs[axis] = highest_lane(high);
    }
    return (fv_bounds){fv_add(m->anchor, (fv_vec3){lows[0], lows[1], lows[2]}),
                       fv_add(m->anchor, (fv_vec3){highs[0], highs[1], highs[2]})};
}

// How far from its way any particle's contact can be. A box grows by the radius along each axis.
static double widest_reach(const colliding *c) {
    vfloat widest = v_splat(0.0f);
    for (int i = 0; i < c->t->vectors; i++) {
        widest = v_max(v_select(lanes_in_use(i, c->t->count), ray_radius(c, i), widest), widest);
    }
    return highest_lane(widest) * (c->t->run->emitter->collision.casts_rays ? RAY_REACH : 1.75);
}

static bool may_touch(const fv_collider *collider, fv_bounds box) {
    fv_vec3 half = fv_scale(fv_subtract(box.max, box.min), 0.5);
    fv_vec3 apart = fv_subtract(fv_add(box.min, half), collider->center);
    if (collider->type == FV_COLLIDER_PLANE) {
        return fv_dot(apart, collider->axes[0]) <= fv_dot(half, fv_absolute(collider->axes[0]));
    }
    apart = fv_subtract(apart, fv_scale(collider->axes[0], collider->length / 2));
    fv_vec3 gap = fv_subtract(fv_absolute(apart), half);
    return fv_max(gap.x, fv_max(gap.y, gap.z)) <= ball_around(collider);
}

/// The radii must be set. Moving colliders and the host's physics may be anywhere.
static bool is_tile_clear(const colliding *c) {
    const fv_run *run = c->t->run;
    const fv_collision_def *def = run->emitter->collision.def;
    if (def->host || (def->receivers && run->forces->frame_moves)) {
        return false;
    }
    fv_bounds box = bounds_of_ways(c);
    double rounding = 1e-5 * (fv_length(fv_subtract(box.min, c->m->anchor)) +
                              fv_length(fv_subtract(box.max, box.min)));
    box = fv_grow_bounds(box, widest_reach(c) + rounding);
    for (int i = 0; i < run->forces->collider_count; i++) {
        if (run->forces->colliders[i].is_moving || may_touch(&run->forces->colliders[i], box)) {
            return false;
        }
    }
    fv_vec3 origin = run->frame->matrix.position;
    return !def->receivers ||
           !run->scene->has_receivers_in(
               run->scene, (fv_bounds){fv_add(box.min, origin), fv_add(box.max, origin)});
}

#endif
