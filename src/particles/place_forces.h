// From where an instance and its frame are, to the forces and colliders that the kernels need.
// The frame must have an inverse.
#ifndef FV_PARTICLES_PLACE_FORCES_H
#define FV_PARTICLES_PLACE_FORCES_H

#include "particles/placement.h"

/// `seconds` is the time in which the instance has moved; with 0 its motion is left out. What
/// turbulence takes from the pool is left to the caller.
void fv_place_forces(const fv_placement *placement, const fv_compiled_emitter *emitter,
                     const double *parameters, double seconds, fv_placed_forces *placed);

/// One of them, steady or not.
void fv_place_force(const fv_placement *placement, const fv_compiled_emitter *emitter,
                    const fv_force_op *force, double seconds, fv_placed_force *placed);

/// Adds a field's force to those that are measured from `origin`.
void fv_add_field_force(fv_placed_forces *placed, const fv_placed_force *offered, fv_vec3 origin);

/// A collider of an instance at this pose, measured from `origin`.
fv_collider fv_place_collider(const fv_collider *collider, const fv_pose *instance, fv_vec3 origin);

/// Adds one that is placed, and makes its motion that past the particles' frame.
void fv_add_collider(fv_placed_forces *placed, const fv_collider *collider);

fv_steady_forces fv_steady_part(const fv_placed_forces *placed);

#endif
