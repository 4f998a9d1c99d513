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
    column starts[3];
    column ends[3];
    column points[3];  // What they find.
    column normals[3]; // Zero for a miss.
    fv_surface surfaces[FV_TILE_SIZE];
} rays;

FV_KERNEL vfloat ray_radius(const colliding *c, int i) {
    return c->radii[i] + RAY_SKIN * c->m->units[i];
}

/// The first rays start where the grace time ends.
static void start_rays(colliding *c) {
    float grace = (float)c->t->run->emitter->collision.def->grace;
    for (int i = 0; i < c->t->vectors; i++) {
        const vflight *flight = &c->flights[i];
        vfloat spared = 1.0f - (c->last_ages[i] - grace) / v_max(flight->left, v_splat(1e-9f));
        spared = grace > 0 ? v_clamp(spared, 0.0f, 1.0f) : v_splat(0.0f);
        put(column_triple(c->cleared), i, v3_add_scaled(flight->position, travel_of(c, i), spared));
    }
}

static void set_lane(column vectors[3], int particle, fv_vec3 v) {
    ((float *)vectors[0])[particle] = (float)v.x;
    ((float *)vectors[1])[particle] = (float)v.y;
    ((float *)vectors[2])[particle] = (float)v.z;
}

static void cast_rays(const colliding *c, rays *all) {
    const tile *t = c->t;
    fv_vec3 origin = fv_add(t->run->frame->matrix.position, c->m->anchor);
    fv_sweep sweeps[FV_TILE_SIZE];
    fv_receiver receivers[FV_TILE_SIZE];
    int particles[FV_TILE_SIZE];
    int count = 0;
    for (int n = next_selected(t, &all->which, 0); n < t->count;
         n = next_selected(t, &all->which, n + 1)) {
        particles[count] = n;
        sweeps[count++] = (fv_sweep){.from = fv_add(origin, lane_of(column_triple(all->starts), n)),
                                     .to = fv_add(origin, lane_of(column_triple(all->ends), n))};
    }
    t->run->scene->cast(t->run->scene, t->run->emitter->collision.def, sweeps, receivers, count);
    for (int axis = 0; axis < 3; axis++) {
        fill(t, 0, all->points[axis]);
        fill(t, 0, all->normals[axis]);
    }
    for (int n = 0; n < count; n++) {
        if (sweeps[n].found) {
            set_lane(all->points, particles[n], fv_subtract(sweeps[n].point, origin));
            set_lane(all->normals, particles[n], sweeps[n].normal);
            all->surfaces[particles[n]] = (fv_surface){receivers[n], sweeps[n].user_data};
        }
    }
}

// In a hollow, rays find some faces only once a wide particle is a little way into them. Lifting
// it out each time would keep it moving for ever, so one that is nearly still may stay half in.
FV_KERNEL vfloat radius_against(const colliding *c, int i, vvec3 point, vvec3 normal) {
    const vflight *flight = &c->flights[i];
    vfloat radius = ray_radius(c, i);
    vfloat height = v3_dot(v3_subtract(flight->position, point), normal) - skin_of(c, i);
    vfloat slow = v3_length(get(column_triple(c->m->accelerations), i)) * (5 * FV_SHORTEST_RISE);
    return v_select(v_less(v3_length(flight->velocity), slow),
                    v_min(v_max(height, 0.5f * radius), radius), radius);
}

// Meets the way from `from` to the flight's end with the plane that a ray found.
FV_KERNEL vcontact meet_hit(const colliding *c, rays *all, int i, vvec3 from) {
    vvec3 point = get(column_triple(all->points), i);
    vvec3 normal = get(column_triple(all->normals), i);
    return v_sweep_plane(v3_subtract(from, point), v3_subtract(get(c->m->positions, i), from),
                         normal, radius_against(c, i, point, normal) * v3_dot(normal, normal));
}

static void take_hits(colliding *c, rays *all) {
    const tile *t = c->t;
    selection nearer = {.has_any = false};
    for (int i = 0; i < t->vectors; i++) {
        vfloat before = c->contacts[i].share;
        offer_contact(c, i, meet_hit(c, all, i, c->flights[i].position));
        c->ray_shares[i] = c->contacts[i].share;
        select_lanes(&nearer, i, v_less(c->contacts[i].share, before));
    }
    for (int n = next_selected(t, &nearer, 0); n < t->count; n = next_selected(t, &nearer, n + 1)) {
        c->surfaces[n] = all->surfaces[n];
    }
}

static void look_ahead(colliding *c, rays *all) {
    all->which.has_any = false;
    for (int i = 0; i < c->t->vectors; i++) {
        vvec3 start = get(column_triple(c->cleared), i);
        vvec3 end = get(c->m->positions, i);
        vvec3 way = v3_subtract(end, start);
        put(column_triple(all->starts), i, start);
        put(column_triple(all->ends), i,
            v3_add_scaled(end, v3_normalize(way), RAY_REACH * ray_radius(c, i)));
        vfloat squared = v3_dot(way, way);
        select_lanes(&all->which, i,
                     c->is_flying[i] & v_less(v_splat(1e-24f), squared) &
                         v_less(squared, v_splat(HUGE_VALF)));
    }
    cast_rays(c, all);
    take_hits(c, all);
    for (int i = 0; i < c->t->vectors; i++) {
        c->clear_shares[i] = meet_hit(c, all, i, get(column_triple(c->cleared), i)).share;
    }
}

// A ray along the way misses the ground under a particle that skims it. That matters to one that is
// wide, or was resting there, and is not already heading steeply up or down.
static void look_down(colliding *c, rays *all) {
    const vfloat *resting = stored_stream(c->t, c->t->run->layout, FV_START_RESTING);
    vfloat zero = v_splat(0.0f);
    all->which.has_any = false;
    for (int i = 0; i < c->t->vectors; i++) {
        vvec3 end = get(c->m->positions, i);
        vvec3 down = v3_normalize(get(column_triple(c->m->accelerations), i));
        vfloat steepness = v_abs(v3_dot(down, v3_normalize(travel_of(c, i))));
        put(column_triple(all->starts), i, end);
        put(column_triple(all->ends), i, v3_add_scaled(end, down, RAY_REACH * ray_radius(c, i)));
        select_lanes(&all->which, i,
                     c->is_flying[i] & v_less(v_splat(1.0f), c->contacts[i].share) &
                         v_less(zero, c->radii[i] + resting[i]) &
                         v_less(steepness, 0.9f * v3_dot(down, down)));
    }
    if (all->which.has_any) {
        cast_rays(c, all);
        take_hits(c, all);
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
    }
}

#endif
