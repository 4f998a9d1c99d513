// Births on meshes and receivers, which the world holds.
#ifndef FV_PARTICLES_SURFACES_H
#define FV_PARTICLES_SURFACES_H

#include "particles/pool.h"

/// Where births come from. For a shape on a receiver, a pose that is fixed to the receiver stands
/// in for the instance. It has the axes that newborns follow, so speeds and sizes do not change.
typedef struct fv_birthplace {
    fv_placement placement; ///< It may point into this struct, which so cannot be copied.
    fv_receiver receiver;
    bool is_carried;
    fv_pose carrier;
    fv_matrix carrier_before;
    fv_matrix from_root; ///< Takes the root's axes to the carrier's.
} fv_birthplace;

void fv_carry_birthplace(const fv_store *store, const fv_pool_context *context, bool is_still,
                         fv_birthplace *place);

/// If `is_still`, nothing has moved.
static inline void fv_find_birthplace(const fv_store *store, const fv_pool_context *context,
                                      bool is_still, fv_birthplace *place) {
    const fv_placement *own = &context->placement;
    place->placement = is_still ? fv_standing_still(own->frame, own->instance) : *own;
    place->receiver = context->surface;
    place->is_carried = false;
    if (context->emitter->shape.type == FV_SHAPE_RECEIVER) {
        fv_carry_birthplace(store, context, is_still, place);
    }
}

/// Finds where on the sampler's surface the births are. `places` must be set for a sweep.
void fv_find_sites(const fv_sampler *sampler, const fv_birthplace *place, const fv_run *run,
                   const fv_births *births, fv_sites *sites);

#endif
