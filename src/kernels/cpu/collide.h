// Collides a tile, after a substep has moved it as if nothing were in the way. Each round takes
// those that hit something up to the contact, and flies them on from there. A surface that moves is
// met as it stands at the end of the step, in a frame that drifts along with it.
#ifndef FV_KERNELS_CPU_COLLIDE_H
#define FV_KERNELS_CPU_COLLIDE_H

#include "kernels/cpu/clearance.h"
#include "kernels/cpu/report.h"
#include "kernels/drift.h"

static triple find_outsets(const tile *t, moving *m) {
    int substeps = m->stepping.substeps;
    for (int axis = 0; substeps > 1 && m->substeps_left == substeps && axis < 3; axis++) {
        copy(t, m->before[axis], m->outsets[axis]);
    }
    return column_triple(substeps > 1 ? m->outsets : m->before);
}

static void find_radii(colliding *c) {
    const fv_collision_def *def = c->t->run->emitter->collision.def;
    column spare;
    const vfloat *sizes = def->size_radius > 0 ? start_values(c->t, FV_START_SIZE, spare) : NULL;
    for (int i = 0; i < c->t->vectors; i++) {
        vfloat by_size = sizes ? sizes[i] * (float)(def->size_radius / 2) : v_splat(0.0f);
        c->radii[i] = (by_size + (float)def->radius) * c->m->units[i];
    }
}

// `free_ends` are where the particles' own velocities alone would have taken them.
static void start_flights(colliding *c, triple free_ends) {
    const tile *t = c->t;
    moving *m = c->m;
    const fv_collision_def *def = t->run->emitter->collision.def;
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
        c->to_go[i] = time_to_go(m, i, 1.0f);
        c->is_flying[i] = lanes_in_use(i, t->count) & v_less(v_splat(0.0f), m->durations[i]) &
                          v_less(v_splat((float)def->grace), c->last_ages[i]);
        select_lanes(&c->flying, i, c->is_flying[i]);
    }
}

FV_KERNEL vfloat box_reach(const colliding *c, vvec3 from, fv_vec3 axis, double half_size,
                           vfloat radius) {
    vfloat reach = radius + (float)half_size;
    if (fabs(fv_dot(axis, c->t->run->forces->normal)) < 0.9999) {
        return reach;
    }
    return v_reach_across_plane(from, splat_vector(axis), reach);
}

FV_KERNEL vcontact sweep(const colliding *c, const fv_collider *collider, vvec3 from, vvec3 travel,
                         int i) {
    const fv_vec3 *axes = collider->axes;
    vfloat radius = c->radii[i];
    if (collider->type == FV_COLLIDER_PLANE) {
        return v_sweep_plane(from, travel, splat_vector(axes[0]), radius);
    }
    if (collider->type == FV_COLLIDER_BOX) {
        vmat3 turn = {splat_vector(axes[0]), splat_vector(axes[1]), splat_vector(axes[2])};
        return v_sweep_box(from, travel, turn,
                           v3(box_reach(c, from, axes[0], collider->half_size.x, radius),
                              box_reach(c, from, axes[1], collider->half_size.y, radius),
                              box_reach(c, from, axes[2], collider->half_size.z, radius)));
    }
    radius += (float)collider->radius;
    return collider->length > 0 ? v_sweep_capsule(from, travel, splat_vector(axes[0]),
                                                  (float)collider->length, radius)
                                : v_sweep_sphere(from, travel, radius);
}

FV_KERNEL vmask comes_near(const colliding *c, const fv_collider *collider, float ball, vvec3 from,
                           vvec3 travel, int i) {
    vvec3 axis = splat_vector(collider->axes[0]);
    if (collider->type == FV_COLLIDER_PLANE) {
        return v_less(v3_dot(from, axis) - c->radii[i] + v3_dot(travel, axis), v_splat(0.0f));
    }
    vvec3 offset = v3_add_scaled(from, axis, v_splat((float)(-collider->length / 2)));
    return v_comes_near(offset, travel, c->radii[i], ball);
}

static void sweep_collider(colliding *c, const fv_collider *collider) {
    vvec3 middle = splat_vector(fv_subtract(collider->center, c->m->anchor));
    float ball = (float)ball_around(collider);
    fv_matrix velocities = {0};
    if (collider->is_moving) {
        const fv_run *run = c->t->run;
        fv_vec3 origin = fv_add(run->frame->matrix.position, c->m->anchor);
        velocities = fv_drifts_of_collider(collider, origin, run->forces->steps_per_second);
        expect_drifts(c);
    }
    for (int i = 0; i < c->t->vectors; i++) {
        if (!c->flying.bits[i]) {
            continue;
        }
        const vflight *flight = &c->flights[i];
        vvec3 from = v3_subtract(flight->position, middle);
        vvec3 travel = travel_of(c, i);
        vvec3 drift = v3_splat(0.0f, 0.0f, 0.0f);
        if (collider->is_moving) {
            drift = v3_add(v3_map(splat_axes(&velocities), get(c->outsets, i)),
                           splat_vector(velocities.position));
            from = v3_add_scaled(from, drift, c->to_go[i] + flight->left);
            travel = v3_add_scaled(travel, drift, -flight->left);
        }
        vmask is_near = comes_near(c, collider, ball, from, travel, i);
        if (v_mask_bits(is_near) & c->flying.bits[i]) {
            vcontact contact = sweep(c, collider, from, travel, i);
            contact.share = v_select(is_near, contact.share, v_splat(FV_NO_CONTACT));
            offer_contact(c, i, contact, drift);
        }
    }
}

// Narrows those in flight to those that hit something.
static void find_contacts(colliding *c, bool is_first_round) {
    const fv_run *run = c->t->run;
    c->has_drifts = false;
    for (int i = 0; i < c->t->vectors; i++) {
        c->contacts[i] =
            (vcontact){v3_splat(0.0f, 0.0f, 0.0f), v_splat(0.0f), v_splat(FV_NO_CONTACT)};
    }
    if (run->emitter->collision.casts_rays) {
        sweep_rays(c, is_first_round);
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
    vmask masks[TILE_VECTORS];
    column ages;
    column positions[3];
    column velocities[3];
    column normals[3];
} impacts;

static void report_impacts(colliding *c, impacts *all) {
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
            continue;
        }
        occurrence->normal = lane_of(column_triple(all->normals), n);
        if (c->has_drifts) {
            float to_go =
                lane_value(c->to_go, n) + lane_value(&c->flights[n / FV_LANES].left, n % FV_LANES);
            occurrence->surface_travel = fv_scale(lane_of(column_triple(c->drifts), n), to_go);
        }
        // It tells one particle's impacts apart, and seldom changes with the frame rate.
        occurrence->serial = (uint32_t)(age * 16);
        float share = ((const float *)&c->contacts[n / FV_LANES].share)[n % FV_LANES];
        if (t->run->emitter->collision.casts_rays && share == lane_value(c->ray_shares, n)) {
            occurrence->surface = c->surfaces[n];
        }
    }
}

// A particle's acceleration in the open.
FV_KERNEL vvec3 pull_on(const colliding *c, int i) {
    vflight open = c->flights[i];
    open.acceleration = get(column_triple(c->m->accelerations), i);
    return v_whole_acceleration(open);
}

// Sliding on one surface can press a particle against another, which its pull alone would not.
FV_KERNEL vfloat pressure_on(const colliding *c, int i) {
    vvec3 normal = c->contacts[i].normal;
    return v_max(v_pressure(pull_on(c, i), normal),
                 v_pressure(v_whole_acceleration(c->flights[i]), normal));
}

FV_KERNEL void note_impacts(colliding *c, int i, impacts *all) {
    float least = (float)c->t->run->emitter->collision.def->min_speed;
    const vflight *flight = &c->flights[i];
    vvec3 normal = c->contacts[i].normal;
    vvec3 velocity = v3_add(flight->velocity, flight->carried);
    all->masks[i] =
        c->is_flying[i] & v_is_impact(velocity, normal, pressure_on(c, i), least, c->m->units[i]);
    select_lanes(&all->which, i, all->masks[i]);
    all->ages[i] = v_max(c->last_ages[i] - flight->left, v_splat(0.0f));
    put(column_triple(all->positions), i, v3_add_scaled(flight->position, normal, -c->radii[i]));
    put(column_triple(all->velocities), i,
        c->has_drifts ? v3_add(velocity, get(column_triple(c->drifts), i)) : velocity);
    put(column_triple(all->normals), i, normal);
}

// Cuts short the flights of those that now die within them. Returns which of all fly on.
FV_KERNEL vmask lose_life(colliding *c, int i, const impacts *all) {
    vfloat *lifetime = &stored_stream(c->t, c->t->run->layout, FV_START_LIFETIME)[i];
    vmask is_impact = all->masks[i];
    vfloat age = all->ages[i];
    *lifetime = v_select(is_impact, v_shorten_life(*lifetime, age, c->life_losses[i]), *lifetime);
    vfloat allowed = v_min(c->flights[i].left, v_max(*lifetime - age, v_splat(0.0f)));
    c->last_ages[i] = v_select(is_impact, age + allowed, c->last_ages[i]);
    c->to_go[i] += v_select(is_impact, c->flights[i].left - allowed, v_splat(0.0f));
    c->flights[i].left = v_select(is_impact, allowed, c->flights[i].left);
    return c->is_flying[i] & v_less(age, *lifetime);
}

FV_KERNEL void turn_away(colliding *c, int i, bool is_first_round) {
    triple supports = column_triple(c->supports);
    triple seconds = column_triple(c->supports + 3);
    vflight *flight = &c->flights[i];
    vvec3 pull = pull_on(c, i);
    vslide slide = v_strike(v3_add(flight->velocity, flight->carried), pull, pressure_on(c, i),
                            c->contacts[i].normal, c->bounces[i], c->frictions[i]);
    if (!is_first_round) {
        slide = v_settle(v_wedge(slide, pull, get(supports, i)), get(seconds, i));
    }
    put(supports, i, slide.support);
    put(seconds, i, slide.second);
    *flight = v_slide_on(*flight, slide, c->frictions[i]);
    if (c->has_drifts) {
        flight->carried = v3_add(flight->carried, get(column_triple(c->drifts), i));
    }
}

// Sets where the flights would now end. After the last round they stop where they are known to
// be clear.
FV_KERNEL void fly_on(colliding *c, int i, bool is_last_round) {
    vflight end = c->flights[i];
    if (!is_last_round) {
        end = v_fly(end, end.left);
    } else {
        bool casts_rays = c->t->run->emitter->collision.casts_rays;
        end.position = casts_rays ? get(column_triple(c->cleared), i) : end.position;
        if (c->has_drifts) {
            vfloat waiting = casts_rays ? c->cleared_to_go[i] - c->to_go[i] : end.left;
            end.position = v3_add_scaled(end.position, get(column_triple(c->drifts), i), waiting);
        }
    }
    put(c->m->positions, i, v3_select(c->is_flying[i], end.position, get(c->m->positions, i)));
    put(c->m->velocities, i, v3_select(c->is_flying[i], end.velocity, get(c->m->velocities, i)));
}

// Until it is turned away, the flight's whole velocity is then measured from the surface's.
FV_KERNEL void fly_to_contact(colliding *c, int i) {
    vflight *flight = &c->flights[i];
    vfloat left = flight->left;
    if (c->has_drifts) {
        flight->carried = v3_subtract(flight->carried, get(column_triple(c->drifts), i));
    }
    *flight = v_fly_to_contact(*flight, c->contacts[i], skin_of(c, i));
    if (c->has_drifts) {
        flight->position =
            v3_add_scaled(flight->position, get(column_triple(c->drifts), i), left - flight->left);
    }
}

static void fly_to_contacts(colliding *c, bool notes_impacts, impacts *all) {
    all->which = (selection){.has_any = false};
    fill(c->t, 0, all->ages);
    for (int i = 0; i < c->t->vectors; i++) {
        if (!c->flying.bits[i]) {
            continue;
        }
        fly_to_contact(c, i);
        if (notes_impacts) {
            note_impacts(c, i, all);
        }
    }
}

static void rebound(colliding *c, int round) {
    const fv_compiled_emitter *emitter = c->t->run->emitter;
    bool loses_life = !fv_number_is(&emitter->collision.life_loss, 0);
    impacts all;
    fly_to_contacts(c, loses_life || emitter->reports[FV_ON_COLLISION], &all);
    if (all.which.has_any && emitter->reports[FV_ON_COLLISION]) {
        report_impacts(c, &all);
    }
    for (int i = 0; i < c->t->vectors; i++) {
        if (!c->flying.bits[i]) {
            continue;
        }
        vmask flies_on = loses_life ? lose_life(c, i, &all) : c->is_flying[i];
        turn_away(c, i, round == 1);
        fly_on(c, i, round == MOST_ROUNDS);
        c->is_flying[i] = flies_on;
        c->flying.bits[i] = v_mask_bits(flies_on);
    }
}

// Notes which of them had a contact in the first round, as those that rest always do.
static void note_resting(const colliding *c) {
    vfloat *resting = stored_stream(c->t, c->t->run->layout, FV_START_RESTING);
    for (int i = 0; i < c->t->vectors; i++) {
        resting[i] = v_select(c->is_flying[i], v_splat(1.0f), v_splat(0.0f));
    }
}

static void collide(const tile *t, moving *m, triple free_ends) {
    const fv_collision_op *op = &t->run->emitter->collision;
    colliding c;
    c.t = t;
    c.m = m;
    c.outsets = find_outsets(t, m);
    find_radii(&c);
    if (is_tile_clear(&c)) {
        if (op->casts_rays) {
            fill(t, 0, stored_stream(t, t->run->layout, FV_START_RESTING));
        }
        return;
    }
    start_flights(&c, free_ends);
    if (op->casts_rays) {
        start_rays(&c);
    }
    find_contacts(&c, true);
    if (op->casts_rays) {
        note_resting(&c);
    }
    if (c.flying.has_any) {
        evaluate(t, &op->bounce, c.bounces);
        evaluate(t, &op->friction, c.frictions);
        evaluate(t, &op->life_loss, c.life_losses);
    }
    for (int round = 1; c.flying.has_any; round++) {
        if (op->casts_rays) {
            clear_the_way(&c);
        }
        rebound(&c, round);
        if (round == MOST_ROUNDS) {
            return;
        }
        find_contacts(&c, false);
    }
}

#endif
