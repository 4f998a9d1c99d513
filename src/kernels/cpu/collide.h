// Collides a tile, after a substep has moved it as if nothing were in the way. Each round takes
// those that hit something up to the contact, and flies them on from there.
#ifndef FV_KERNELS_CPU_COLLIDE_H
#define FV_KERNELS_CPU_COLLIDE_H

#include "kernels/cpu/report.h"

enum {
    MOST_ROUNDS = 4 // One that is still hitting things then waits for the next substep.
};

// Rays see a surface only from in front, so particles keep this far from one, in effect units.
#define RAY_SKIN 1e-3f

typedef struct colliding {
    const tile *t;
    moving *m;
    vflight flights[TILE_VECTORS];
    vmask is_flying[TILE_VECTORS];
    selection flying;
    vcontact contacts[TILE_VECTORS];
    column radii;
    column last_ages; // At the end of the substep.
    column bounces;
    column frictions;
    column life_losses;
    fv_surface surfaces[FV_TILE_SIZE]; // Of the contacts that rays found.
    column ray_shares;                 // And their shares.
} colliding;

FV_KERNEL vvec3 travel_of(const colliding *c, int i) {
    return v3_subtract(get(c->m->positions, i), c->flights[i].position);
}

// `free_ends` are where the particles' own velocities alone would have taken them.
static void start_flights(colliding *c, triple free_ends) {
    const tile *t = c->t;
    moving *m = c->m;
    const fv_collision_def *def = t->run->emitter->collision.def;
    column spare;
    const vfloat *sizes = def->size_radius > 0 ? start_values(t, FV_START_SIZE, spare) : m->units;
    find_ages_at(t, m, 1.0f, c->last_ages);
    c->flying.has_any = false;
    for (int i = 0; i < t->vectors; i++) {
        vfloat per_second = 1.0f / v_max(m->durations[i], v_splat(1e-9f));
        c->flights[i] = (vflight){
            .position = get(column_triple(m->before), i),
            .velocity = get(column_triple(m->before + 3), i),
            .acceleration = get(column_triple(m->accelerations), i),
            .carried = v3_scale(v3_subtract(get(m->positions, i), get(free_ends, i)), per_second),
            .drag = m->drags[i],
            .left = m->durations[i],
        };
        c->radii[i] = ((float)def->radius + sizes[i] * (float)(def->size_radius / 2)) * m->units[i];
        c->is_flying[i] = lanes_in_use(i, t->count) & v_less(v_splat(0.0f), m->durations[i]) &
                          v_less(v_splat((float)def->grace), c->last_ages[i]);
        select_lanes(&c->flying, i, c->is_flying[i]);
    }
}

FV_KERNEL vcontact sweep(const fv_collider *collider, vvec3 from, vvec3 travel, vfloat radius) {
    vvec3 axis = splat_vector(collider->axes[0]);
    if (collider->type == FV_COLLIDER_PLANE) {
        return v_sweep_plane(from, travel, axis, radius);
    }
    if (collider->type == FV_COLLIDER_BOX) {
        vmat3 axes = {axis, splat_vector(collider->axes[1]), splat_vector(collider->axes[2])};
        return v_sweep_box(from, travel, axes,
                           v3_add(splat_vector(collider->half_size), v3(radius, radius, radius)));
    }
    radius += (float)collider->radius;
    return collider->length > 0
               ? v_sweep_capsule(from, travel, axis, (float)collider->length, radius)
               : v_sweep_sphere(from, travel, radius);
}

static void sweep_collider(colliding *c, const fv_collider *collider) {
    vvec3 middle = splat_vector(fv_subtract(collider->center, c->m->anchor));
    for (int i = 0; i < c->t->vectors; i++) {
        if (c->flying.bits[i]) {
            vvec3 from = v3_subtract(c->flights[i].position, middle);
            c->contacts[i] = v_earlier_contact(c->contacts[i],
                                               sweep(collider, from, travel_of(c, i), c->radii[i]));
        }
    }
}

// A ray has no width. It reaches a radius further along the way, and as far again toward what the
// particle is pulled against, and starts where the grace time ends.
static void aim_rays(const colliding *c, triple starts, triple ends) {
    float grace = (float)c->t->run->emitter->collision.def->grace;
    for (int i = 0; i < c->t->vectors; i++) {
        const vflight *flight = &c->flights[i];
        vvec3 travel = travel_of(c, i);
        vvec3 heading = v3_normalize(travel);
        vvec3 reach = v3_add(heading, v3_flatten(v3_normalize(flight->acceleration), heading));
        vfloat spared = 1.0f - (c->last_ages[i] - grace) / v_max(flight->left, v_splat(1e-9f));
        put(starts, i,
            v3_add_scaled(flight->position, travel,
                          grace > 0 ? v_clamp(spared, 0.0f, 1.0f) : v_splat(0.0f)));
        put(ends, i,
            v3_add_scaled(get(c->m->positions, i), reach, c->radii[i] + RAY_SKIN * c->m->units[i]));
    }
}

static void set_lane(triple vectors, int particle, fv_vec3 v) {
    ((float *)vectors.x)[particle] = (float)v.x;
    ((float *)vectors.y)[particle] = (float)v.y;
    ((float *)vectors.z)[particle] = (float)v.z;
}

// Replaces the rays' starts and ends with the points and normals that they find, or zeroes.
static void cast_rays(colliding *c, triple points, triple normals) {
    const tile *t = c->t;
    fv_vec3 origin = fv_add(t->run->frame->matrix.position, c->m->anchor);
    fv_sweep sweeps[FV_TILE_SIZE];
    fv_receiver receivers[FV_TILE_SIZE];
    int particles[FV_TILE_SIZE];
    int count = 0;
    for (int n = next_selected(t, &c->flying, 0); n < t->count;
         n = next_selected(t, &c->flying, n + 1)) {
        particles[count] = n;
        sweeps[count++] = (fv_sweep){.from = fv_add(origin, lane_of(points, n)),
                                     .to = fv_add(origin, lane_of(normals, n))};
    }
    t->run->scene->cast(t->run->scene, t->run->emitter->collision.def, sweeps, receivers, count);
    for (int i = 0; i < t->vectors; i++) {
        put(normals, i, v3_splat(0.0f, 0.0f, 0.0f));
    }
    for (int n = 0; n < count; n++) {
        if (sweeps[n].found) {
            set_lane(points, particles[n], fv_subtract(sweeps[n].point, origin));
            set_lane(normals, particles[n], sweeps[n].normal);
            c->surfaces[particles[n]] = (fv_surface){receivers[n], sweeps[n].user_data};
        }
    }
}

static void sweep_rays(colliding *c) {
    column spare[6];
    triple points = column_triple(spare);
    triple normals = column_triple(spare + 3);
    aim_rays(c, points, normals);
    cast_rays(c, points, normals);
    for (int i = 0; i < c->t->vectors; i++) {
        vvec3 normal = get(normals, i);
        vfloat radius = (c->radii[i] + RAY_SKIN * c->m->units[i]) * v3_dot(normal, normal);
        vcontact found = v_sweep_plane(v3_subtract(c->flights[i].position, get(points, i)),
                                       travel_of(c, i), normal, radius);
        c->contacts[i] = found;
        c->ray_shares[i] = found.share;
    }
}

// Narrows those in flight to those that hit something.
static void find_contacts(colliding *c) {
    const fv_run *run = c->t->run;
    for (int i = 0; i < c->t->vectors; i++) {
        c->contacts[i] =
            (vcontact){v3_splat(0.0f, 0.0f, 0.0f), v_splat(0.0f), v_splat(FV_NO_CONTACT)};
        c->ray_shares[i] = v_splat(FV_NO_CONTACT);
    }
    if (run->emitter->collision.casts_rays) {
        sweep_rays(c);
    }
    for (int index = 0; index < run->forces->collider_count; index++) {
        sweep_collider(c, &run->forces->colliders[index]);
    }
    c->flying.has_any = false;
    for (int i = 0; i < c->t->vectors; i++) {
        c->is_flying[i] &= v_less(c->contacts[i].share, v_splat(FV_NO_CONTACT));
        select_lanes(&c->flying, i, c->is_flying[i]);
    }
}

// Contacts that are more than settling or sliding, with the particles as they arrive.
typedef struct impacts {
    selection which;
    column ages;
    column positions[3];
    column velocities[3];
    column normals[3];
} impacts;

static void report_impacts(const colliding *c, impacts *all) {
    const tile *t = c->t;
    reporter r;
    start_report(&r, t, FV_ON_COLLISION, c->m->anchor, all->ages);
    for (int n = next_selected(t, &all->which, 0); n < t->count;
         n = next_selected(t, &all->which, n + 1)) {
        float age = lane_value(all->ages, n);
        fv_ticks time = fv_later(birth_time(t, n) + fv_ticks_from_seconds(age),
                                 t->run->now - c->m->stepping.ticks);
        fv_occurrence *occurrence = report(&r, n, time, lane_of(column_triple(all->positions), n),
                                           lane_of(column_triple(all->velocities), n));
        if (!occurrence) {
            return;
        }
        occurrence->normal = lane_of(column_triple(all->normals), n);
        // It tells one particle's impacts apart, and seldom changes with the frame rate.
        occurrence->serial = (uint32_t)(age * 16);
        float share = ((const float *)&c->contacts[n / FV_LANES].share)[n % FV_LANES];
        if (share == lane_value(c->ray_shares, n)) {
            occurrence->surface = c->surfaces[n];
        }
    }
}

// Returns which of the lanes make an impact.
FV_KERNEL vmask note_impacts(const colliding *c, int i, vflight flight, impacts *all) {
    float least = (float)c->t->run->emitter->collision.def->min_speed;
    vvec3 normal = c->contacts[i].normal;
    vvec3 velocity = v3_add(flight.velocity, flight.carried);
    vfloat settling = v_pressure(flight, normal) * (2 * FV_SHORTEST_RISE) + 1e-4f * c->m->units[i];
    vmask is_impact = c->is_flying[i] &
                      v_less(v_max(settling, least * c->m->units[i]), -v3_dot(velocity, normal));
    select_lanes(&all->which, i, is_impact);
    all->ages[i] = v_max(c->last_ages[i] - flight.left, v_splat(0.0f));
    put(column_triple(all->positions), i, v3_add_scaled(flight.position, normal, -c->radii[i]));
    put(column_triple(all->velocities), i, velocity);
    put(column_triple(all->normals), i, normal);
    return is_impact;
}

// Returns the seconds that each has left in the substep.
FV_KERNEL vfloat lose_life(colliding *c, int i, vmask is_impact, vfloat age, vfloat left) {
    vfloat *lifetime = &stored_stream(c->t, c->t->run->layout, FV_START_LIFETIME)[i];
    vfloat shortened = v_max(*lifetime * (1.0f - c->life_losses[i]), age);
    *lifetime = v_select(is_impact, v_min(*lifetime, shortened), *lifetime);
    vfloat allowed = v_min(left, v_max(*lifetime - age, v_splat(0.0f)));
    c->last_ages[i] = v_select(is_impact, age + allowed, c->last_ages[i]);
    return v_select(is_impact, allowed, left);
}

static void rebound(colliding *c, bool is_last) {
    const tile *t = c->t;
    bool loses_life = !fv_number_is(&t->run->emitter->collision.life_loss, 0);
    impacts all;
    vmask are_impacts[TILE_VECTORS];
    all.which = (selection){.has_any = false};
    fill(t, 0, all.ages);
    for (int i = 0; i < t->vectors; i++) {
        if (c->flying.bits[i]) {
            // Enough that rounding cannot put it behind the surface.
            vfloat skin = 1e-6f * (c->m->units[i] + v_box_reach(c->flights[i].position));
            c->flights[i] = v_fly_to_contact(c->flights[i], c->contacts[i], skin);
            are_impacts[i] = note_impacts(c, i, c->flights[i], &all);
        }
    }
    if (all.which.has_any && t->run->emitter->reports[FV_ON_COLLISION]) {
        report_impacts(c, &all);
    }
    for (int i = 0; i < t->vectors; i++) {
        if (!c->flying.bits[i]) {
            continue;
        }
        vflight *flight = &c->flights[i];
        if (loses_life) {
            flight->left = lose_life(c, i, are_impacts[i], all.ages[i], flight->left);
        }
        *flight = v_rebound(*flight, c->contacts[i].normal, c->bounces[i], c->frictions[i]);
        vflight end = is_last ? *flight : v_fly(*flight, flight->left);
        put(c->m->positions, i, v3_select(c->is_flying[i], end.position, get(c->m->positions, i)));
        put(c->m->velocities, i,
            v3_select(c->is_flying[i], end.velocity, get(c->m->velocities, i)));
        c->is_flying[i] &= v_less(v_splat(0.0f), flight->left);
        c->flying.bits[i] = v_mask_bits(c->is_flying[i]);
    }
}

static void collide(const tile *t, moving *m, triple free_ends) {
    const fv_collision_op *op = &t->run->emitter->collision;
    colliding c;
    c.t = t;
    c.m = m;
    start_flights(&c, free_ends);
    for (int round = 1; c.flying.has_any && round <= MOST_ROUNDS; round++) {
        find_contacts(&c);
        if (!c.flying.has_any) {
            return;
        }
        if (round == 1) {
            evaluate(t, &op->bounce, c.bounces);
            evaluate(t, &op->friction, c.frictions);
            evaluate(t, &op->life_loss, c.life_losses);
        }
        rebound(&c, round == MOST_ROUNDS);
    }
}

#endif
