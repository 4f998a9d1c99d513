#include "particles/fields.h"

static bool is_offered(fv_offer offer, fv_offer self) {
    return (offer.mask & self.mask) != 0 && offer.pool != self.pool;
}

static bool overlap(fv_bounds a, fv_bounds b) {
    return a.min.x <= b.max.x && b.min.x <= a.max.x && a.min.y <= b.max.y && b.min.y <= a.max.y &&
           a.min.z <= b.max.z && b.min.z <= a.max.z;
}

void fv_feel_fields(const fv_fields *fields, fv_offer self, fv_bounds bounds, fv_vec3 origin,
                    bool hits_colliders, fv_placed_forces *placed) {
    const fv_field_force *forces = fields->forces.data;
    int most = placed->count + FV_MAX_FELT;
    for (int i = 0; i < fields->force_count && placed->count < most; i++) {
        if (is_offered(forces[i].offer, self) && overlap(forces[i].reach, bounds)) {
            fv_placed_force *force = &placed->each[placed->count++];
            *force = forces[i].force;
            force->center = fv_subtract(force->center, origin);
            force->origin = fv_subtract(force->origin, origin);
            fv_note_force(&placed->traits, force->op, true);
        }
    }
    const fv_field_collider *colliders = fields->colliders.data;
    most = placed->collider_count + (hits_colliders ? FV_MAX_FELT : 0);
    for (int i = 0; i < fields->collider_count && placed->collider_count < most; i++) {
        if (is_offered(colliders[i].offer, self)) {
            fv_collider *collider = &placed->colliders[placed->collider_count++];
            *collider = colliders[i].collider;
            collider->center = fv_subtract(collider->center, origin);
        }
    }
}
