// From where an instance and its frame are, to what the kernels need: a path for the births.
#ifndef FV_PARTICLES_PLACEMENT_H
#define FV_PARTICLES_PLACEMENT_H

#include "base/matrix.h"
#include "kernels/kernels.h"

/// Below this scale, `per_distance` stops making its births denser. Otherwise an instance that
/// shrinks away as it moves would fill the world.
#define FV_SMALLEST_DISTANCE_SCALE 0.01

/// For a local emitter, the frame and the instance are the same pose.
typedef struct fv_placement {
    const fv_pose *frame;
    const fv_pose *instance;
    const fv_matrix *frame_before; ///< At the start of the step.
    const fv_matrix *instance_before;
} fv_placement;

static inline fv_placement fv_standing_still(const fv_pose *frame, const fv_pose *instance) {
    return (fv_placement){frame, instance, &frame->matrix, &instance->matrix};
}

static inline bool fv_has_moved(const fv_placement *placement) {
    return placement->frame_before != &placement->frame->matrix ||
           placement->instance_before != &placement->instance->matrix;
}

/// The pose whose rotation and scale a newborn takes.
static inline const fv_pose *fv_aiming_pose(const fv_placement *placement,
                                            const fv_compiled_emitter *emitter) {
    return emitter->aim == FV_AIM_EMITTER ? placement->instance : placement->frame;
}

/// Whether the instance may have been elsewhere in its frame at the start of the step.
static inline bool fv_moves_through_frame(const fv_placement *placement) {
    return placement->frame != placement->instance && fv_has_moved(placement) &&
           fv_matrix_has_inverse(placement->frame_before);
}

/// The unit normal of the xy plane that a planar emitter keeps to.
static inline fv_vec3 fv_plane_normal(const fv_matrix *axes) {
    return fv_normalize(fv_cross(axes->x, axes->y));
}

/// A box in the frame's coordinates around a block's particles.
static inline fv_bounds fv_block_bounds(const fv_block *block) {
    return (fv_bounds){
        fv_add(block->anchor, (fv_vec3){block->min[0], block->min[1], block->min[2]}),
        fv_add(block->anchor, (fv_vec3){block->max[0], block->max[1], block->max[2]})};
}

static inline fv_bounds fv_bounds_in_root(const fv_pose *frame, fv_bounds bounds) {
    fv_vec3 origin = frame->matrix.position;
    return frame->only_moves ? (fv_bounds){fv_add(bounds.min, origin), fv_add(bounds.max, origin)}
                             : fv_map_bounds(&frame->matrix, bounds);
}

// The rest need a frame that has an inverse.

/// The instance's way through its frame from `start` to `end`.
void fv_find_path(const fv_placement *placement, const fv_compiled_emitter *emitter, fv_ticks start,
                  fv_ticks end, fv_path *path);

/// How far it travels on that way, in the effect's units. In its own frame it goes nowhere, so
/// there the root's frame is used.
double fv_path_length(const fv_placement *placement, const fv_compiled_emitter *emitter,
                      const fv_path *path);

#endif
