// Finds contacts with receivers and with the host's physics. A ray sees a surface only from in
// front, so a particle that got behind one would be lost. Each ray therefore starts at the last
// place that a ray has reached, and runs straight through the place that the particle is going to.
#ifndef FV_KERNELS_CPU_RAYS_H
#define FV_KERNELS_CPU_RAYS_H

#include "kernels/cpu/colliding.h"

// A ray has no width, so it reaches this many radii further, for the surfaces that it would brush.
#define RAY_REACH 4.0f

typedef struct rays {
    selection which;
    triple starts;
    triple ends;
    const vfloat *to_go[2]; // At each of those.
    column reaches;         // Beyond the end.

    column points[3];  // What they find.
    column normals[3]; // Zero for a miss.
    column drifts[3];
    fv_hit_surface surfaces[FV_TILE_SIZE];
} rays;

FV_KERNEL vfloat ray_radius(const colliding *c, int i) {
    return c->radii[i] + RAY_SKIN * c->m->units[i];
}

/// The first rays start where the grace time ends.
static void start_rays(colliding *c) {
    float grace = (float)c->t->run->emitter->collision.def->grace;
    for (int i = 0; i < c->t->vectors; i++) {
        const vflight *flight = &c->flights[i];
        vfloat spared = v_splat(0.0f);
        if (grace > 0) {
            vfloat exposed = (c->last_ages[i] - grace) / v_max(flight->left, v_splat(1e-9f));
            spared = v_clamp(1.0f - exposed, 0.0f, 1.0f);
        }
        put(column_triple(c->cleared), i, v3_add_scaled(flight->position, travel_of(c, i), spared));
        c->cleared_to_go[i] = c->to_go[i] + flight->left * (1.0f - spared);
    }
}

// Returns whether any hit something.
static bool cast_rays(colliding *c, rays *all) {
    const tile *t = c->t;
    const fv_placed_forces *forces = t->run->forces;
    uint8_t particles[FV_TILE_SIZE];
    fv_tile_rays asked = {
        .origin = fv_add(t->run->frame->matrix.position, c->m->anchor),
        .frame_motion = forces->frame_moves ? &forces->frame_motion : NULL,
        .steps_per_second = forces->steps_per_second,
        .particles = particles,
        .count = list_selected(t, &all->which, particles),
        .outsets = {(float *)c->outsets.x, (float *)c->outsets.y, (float *)c->outsets.z},
        .starts = {(float *)all->starts.x, (float *)all->starts.y, (float *)all->starts.z},
        .ends = {(float *)all->ends.x, (float *)all->ends.y, (float *)all->ends.z},
        .to_go = {(const float *)all->to_go[0], (const float *)all->to_go[1]},
        .reaches = (float *)all->reaches,
        .surfaces = all->surfaces,
    };
    for (int axis = 0; axis < 3; axis++) {
        fill(t, 0, all->points[axis]);
        fill(t, 0, all->normals[axis]);
        fill(t, 0, all->drifts[axis]);
        asked.points[axis] = (float *)all->points[axis];
        asked.normals[axis] = (float *)all->normals[axis];
        asked.drifts[axis] = (float *)all->drifts[axis];
    }
    t->run->scene->cast(t->run->scene, t->run->emitter->collision.def, &asked);
    if (asked.has_drifts) {
        expect_drifts(c);
    }
    return asked.has_hits;
}

// In a hollow, rays find some faces only once a wide particle is a little way into them. Lifting
// it out each time would keep it moving for ever, so one that is nearly still may stay half in.
FV_KERNEL vfloat radius_against(const colliding *c, int i, vvec3 point, vvec3 normal, vvec3 drift) {
    const vflight *flight = &c->flights[i];
    vfloat radius = ray_radius(c, i);
    vvec3 start = v3_add_scaled(flight->position, drift, c->to_go[i] + flight->left);
    vfloat height = v3_dot(v3_subtract(start, point), normal) - skin_of(c, i);
    vfloat slow = v3_length(get(column_triple(c->m->accelerations), i)) * (5 * FV_SHORTEST_RISE);
    return v_select(v_less(v3_length(v3_subtract(flight->velocity, drift)), slow),
                    v_min(v_max(height, 0.5f * radius), radius), radius);
}

static void take_hits(colliding *c, rays *all, bool is_way_ahead) {
    const tile *t = c->t;
    selection nearer = {.has_any = false};
    for (int i = 0; i < t->vectors; i++) {
        vvec3 point = get(column_triple(all->points), i);
        vvec3 normal = get(column_triple(all->normals), i);
        vvec3 drift = get(column_triple(all->drifts), i);
        vfloat one_if_hit = v3_dot(normal, normal);
        if (!v_mask_bits(v_less(v_splat(0.0f), one_if_hit))) {
            continue;
        }
        vfloat radius = radius_against(c, i, point, normal, drift) * one_if_hit;
        vvec3 end = v3_add_scaled(get(c->m->positions, i), drift, c->to_go[i]);
        vvec3 start =
            v3_add_scaled(c->flights[i].position, drift, c->to_go[i] + c->flights[i].left);
        vfloat before = c->contacts[i].share;
        offer_contact(
            c, i, v_sweep_plane(v3_subtract(start, point), v3_subtract(end, start), normal, radius),
            drift);
        c->ray_shares[i] = c->contacts[i].share;
        select_lanes(&nearer, i, v_less(c->contacts[i].share, before));
        if (is_way_ahead) {
            start = v3_add_scaled(get(all->starts, i), drift, c->cleared_to_go[i]);
            c->clear_shares[i] =
                v_sweep_plane(v3_subtract(start, point), v3_subtract(end, start), normal, radius)
                    .share;
        }
    }
    for (int n = next_selected(t, &nearer, 0); n < t->count; n = next_selected(t, &nearer, n + 1)) {
        c->surfaces[n] = all->surfaces[n];
    }
}

static void look_ahead(colliding *c, rays *all) {
    all->which = c->flying;
    all->starts = column_triple(c->cleared);
    all->ends = c->m->positions;
    all->to_go[0] = c->cleared_to_go;
    all->to_go[1] = c->to_go;
    for (int i = 0; i < c->t->vectors; i++) {
        all->reaches[i] = RAY_REACH * ray_radius(c, i);
        c->clear_shares[i] = c->ray_shares[i] = v_splat(FV_NO_CONTACT);
    }
    if (cast_rays(c, all)) {
        take_hits(c, all, true);
    }
}

// A ray along the way misses the ground under a particle that skims it. That matters to one that
// was resting there, and to a wide one that is not already heading steeply up or down.
static void look_down(colliding *c, rays *all) {
    const vfloat *resting = stored_stream(c->t, c->t->run->layout, FV_START_RESTING);
    vfloat zero = v_splat(0.0f);
    column ends[3];
    all->which = (selection){.has_any = false};
    all->starts = c->m->positions;
    all->ends = column_triple(ends);
    all->to_go[0] = c->to_go;
    for (int i = 0; i < c->t->vectors; i++) {
        vmask is_unsure = c->is_flying[i] & v_less(v_splat(1.0f), c->contacts[i].share) &
                          v_less(zero, c->radii[i] + resting[i]);
        if (!v_mask_bits(is_unsure)) {
            continue;
        }
        vvec3 down = v3_normalize(get(column_triple(c->m->accelerations), i));
        vfloat steepness = v_abs(v3_dot(down, v3_normalize(travel_of(c, i)))) - resting[i];
        put(all->ends, i, v3_add_scaled(get(all->starts, i), down, all->reaches[i]));
        all->reaches[i] = zero;
        select_lanes(&all->which, i, is_unsure & v_less(steepness, 0.9f * v3_dot(down, down)));
    }
    if (all->which.has_any && cast_rays(c, all)) {
        take_hits(c, all, false);
    }
}

/// It must come before the sweeps of shapes.
static void sweep_rays(colliding *c, bool is_first_round) {
    rays all;
    look_ahead(c, &all);
    if (is_first_round) {
        look_down(c, &all);
    }
}

/// Moves up to the contacts the places that rays have reached. The flights must not have moved.
static void clear_the_way(colliding *c) {
    triple cleared = column_triple(c->cleared);
    for (int i = 0; i < c->t->vectors; i++) {
        vfloat share = v_min(v_min(c->clear_shares[i], c->contacts[i].share), v_splat(1.0f));
        put(cleared, i, v3_lerp(get(cleared, i), get(c->m->positions, i), share));
        c->cleared_to_go[i] = v_lerp(c->cleared_to_go[i], c->to_go[i], share);
    }
}

#endif
