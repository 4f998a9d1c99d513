// A tile on its way through the rounds of one substep's collisions.
#ifndef FV_KERNELS_CPU_COLLIDING_H
#define FV_KERNELS_CPU_COLLIDING_H

#include "kernels/cpu/moving.h"

typedef struct colliding {
    const tile *t;
    moving *m; ///< Its positions are where the flights would end.
    vflight flights[TILE_VECTORS];
    vmask is_flying[TILE_VECTORS];
    selection flying;
    vcontact contacts[TILE_VECTORS];
    /// Where the step began. A surface's velocity is read there for all of the step, since readings
    /// from two places would disagree on which side of a turning surface a particle is.
    triple outsets;
    bool has_drifts;  ///< Some of this round's surfaces move.
    column drifts[3]; ///< If so, the velocity of each contact's.
    column to_go;     ///< Seconds from the end of the flight to the end of the step.
    column radii;
    column last_ages;   ///< At the end of the substep.
    column supports[6]; ///< A vslide's `support` and `second`, after the first round.
    column bounces;
    column frictions;
    column life_losses;

    // For rays.
    column cleared[3];                     ///< The last place that rays have shown a way to.
    column cleared_to_go;                  ///< Seconds from then to the end of the step.
    column clear_shares;                   ///< How much of the way on from there they show.
    column ray_shares;                     ///< Of the contacts that they found.
    fv_hit_surface surfaces[FV_TILE_SIZE]; ///< Likewise.
} colliding;

FV_KERNEL vvec3 travel_of(const colliding *c, int i) {
    return v3_subtract(get(c->m->positions, i), c->flights[i].position);
}

/// The radius of a ball around its middle that holds a collider that is not a plane.
FV_KERNEL double ball_around(const fv_collider *collider) {
    return fv_length(collider->half_size) + collider->length / 2 + collider->radius;
}

FV_KERNEL vfloat skin_of(const colliding *c, int i) {
    return v_skin(c->flights[i].position, c->m->units[i]);
}

FV_KERNEL void expect_drifts(colliding *c) {
    for (int axis = 0; axis < 3 && !c->has_drifts; axis++) {
        fill(c->t, 0, c->drifts[axis]);
    }
    c->has_drifts = true;
}

/// Keeps the contacts that come before those that are known.
FV_KERNEL void offer_contact(colliding *c, int i, vcontact contact, vvec3 drift) {
    const fv_run *run = c->t->run;
    if (run->emitter->is_planar) {
        contact = v_flatten_contact(contact, splat_vector(run->forces->normal));
        drift = v3_flatten(drift, splat_vector(run->forces->normal));
    }
    if (c->has_drifts) {
        triple drifts = column_triple(c->drifts);
        put(drifts, i,
            v3_select(v_less(contact.share, c->contacts[i].share), drift, get(drifts, i)));
    }
    c->contacts[i] = v_earlier_contact(c->contacts[i], contact);
}

#endif
