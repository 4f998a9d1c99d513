// How fast a surface moves past particles, on the CPU and on the GPU.
#ifndef FV_KERNELS_DRIFT_H
#define FV_KERNELS_DRIFT_H

#include "base/matrix.h"
#include "effect/compiled.h"

/// A surface's motion through a step as the particles' frame sees it, from its own and that of a
/// still surface. NULL stands for none. The result may be written to `room`.
static inline const fv_matrix *fv_motion_past_frame(const fv_matrix *own, const fv_matrix *still,
                                                    fv_matrix *room) {
    if (!own || !still) {
        return own ? own : still;
    }
    *room = fv_matrix_multiply(own, still);
    return room;
}

/// The velocity that such a motion gives each point, which is measured from `origin`. `normal` is
/// NULL unless the surface is a plane, which stays as it is when it slides along itself.
static inline fv_matrix fv_drifts_of(const fv_matrix *motion, const fv_vec3 *normal, fv_vec3 origin,
                                     double steps_per_second) {
    fv_vec3 columns[] = {fv_subtract(motion->x, (fv_vec3){1, 0, 0}),
                         fv_subtract(motion->y, (fv_vec3){0, 1, 0}),
                         fv_subtract(motion->z, (fv_vec3){0, 0, 1}),
                         fv_subtract(fv_map_point(motion, origin), origin)};
    for (int i = 0; i < FV_COUNT_OF(columns); i++) {
        if (normal) {
            columns[i] = fv_scale(*normal, fv_dot(columns[i], *normal));
        }
        columns[i] = fv_scale(columns[i], steps_per_second);
    }
    return (fv_matrix){columns[0], columns[1], columns[2], columns[3]};
}

static inline fv_matrix fv_drifts_of_collider(const fv_collider *collider, fv_vec3 origin,
                                              double steps_per_second) {
    const fv_vec3 *normal = collider->type == FV_COLLIDER_PLANE ? &collider->axes[0] : NULL;
    return fv_drifts_of(&collider->motion, normal, origin, steps_per_second);
}

#endif
