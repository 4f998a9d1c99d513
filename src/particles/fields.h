// The forces and colliders that emitters marked as `field` offer to all others, for one step.
#ifndef FV_PARTICLES_FIELDS_H
#define FV_PARTICLES_FIELDS_H

#include "kernels/kernels.h"

/// Who offers something, and to whom.
typedef struct fv_offer {
    const void *pool; ///< The field's own, which has it already.
    uint32_t mask;
} fv_offer;

/// Its places are measured from the root's origin, as are those of a collider.
typedef struct fv_field_force {
    fv_offer offer;
    fv_bounds reach;
    fv_placed_force force;
} fv_field_force;

typedef struct fv_field_collider {
    fv_offer offer;
    fv_collider collider;
} fv_field_collider;

typedef struct fv_fields {
    fv_buffer forces;
    fv_buffer colliders;
    int force_count;
    int collider_count;
} fv_fields;

/// Adds to `placed`, which is measured from `origin`, what is offered to particles within `bounds`.
void fv_feel_fields(const fv_fields *fields, fv_offer self, fv_bounds bounds, fv_vec3 origin,
                    bool hits_colliders, fv_placed_forces *placed);

#endif
