// Forces and colliders as the kernels run them.
#ifndef FV_EFFECT_MOTION_OPS_H
#define FV_EFFECT_MOTION_OPS_H

#include "effect/value_ops.h"

#include <favilla/motion.h>

typedef struct fv_force_op {
    const fv_force_def *def;
    fv_force_type type;
    bool is_steady;   ///< An acceleration or drag that is the same for every particle.
    bool is_carrying; ///< It moves particles without changing their own velocities.
    uint32_t purpose;
    fv_vec3 vector;      ///< The acceleration, the wind or the unit axis.
    fv_number_op amount; ///< The strength, rate or speed.
    fv_number_op radius;
    const float *grid; ///< Of a vector field: the x, y and z of each vector.
} fv_force_op;

static inline bool fv_is_drag(fv_force_type type) {
    return type == FV_FORCE_DRAG || type == FV_FORCE_QUADRATIC_DRAG;
}

/// What moving an emitter's particles takes.
typedef struct fv_motion_traits {
    bool has_varying_forces; ///< There is more to it than steady forces.
    bool has_varying_drag;
    bool needs_substeps; ///< Something changes as a particle moves or ages.
    bool reads_place;
    bool reads_life;
    bool reads_speed;
    bool has_orbit;
    bool has_brakes; ///< Forces that depend on the sum of the others.
    bool carries;
    /// A particle's last moments matter, so it is moved up to its death before it is removed.
    bool runs_to_death;
} fv_motion_traits;

/// A field's force is read once for all particles.
void fv_note_force(fv_motion_traits *traits, const fv_force_op *force, bool is_foreign);

/// Of a zone that is not everywhere.
static inline fv_vec3 fv_half_size_of(const fv_zone_def *zone) {
    return zone->type == FV_ZONE_BOX ? fv_scale(zone->size, 0.5)
                                     : (fv_vec3){zone->radius, zone->radius, zone->radius};
}

typedef enum fv_collider_type {
    FV_COLLIDER_PLANE,
    FV_COLLIDER_CAPSULE,
    FV_COLLIDER_BOX,
} fv_collider_type;

typedef struct fv_collider {
    fv_collider_type type;
    fv_vec3 center;  ///< Of a capsule, that of one end.
    fv_vec3 axes[3]; ///< Unit: a box's; or first, a plane's normal or the way along a capsule.
    fv_vec3 half_size;
    double radius;
    double length;
    bool is_moving;
    fv_matrix motion; ///< Through the step, in the root's frame.
} fv_collider;

typedef struct fv_collision_op {
    const fv_collision_def *def;
    bool is_used;
    bool casts_rays;
    const fv_collider *colliders;
    int collider_count;
    int decal; ///< A kind, or -1.
    uint32_t purpose;
    fv_number_op bounce;
    fv_number_op friction;
    fv_number_op life_loss;
} fv_collision_op;

#endif
