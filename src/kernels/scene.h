// What the kernels ask of the world as they move particles, and what they tell it.
#ifndef FV_KERNELS_SCENE_H
#define FV_KERNELS_SCENE_H

#include "effect/compiled.h"

#include <favilla/control.h>

/// What a ray hit. All zeroes for a collider.
typedef struct fv_hit_surface {
    fv_receiver receiver;
    void *user_data;
} fv_hit_surface;

/// Something that a particle did. Its vectors are in the root's axes.
typedef struct fv_occurrence {
    fv_trigger trigger;
    int slot; ///< On a path, the sub emitter that it is for.
    uint32_t id;
    uint32_t serial; ///< Tells it from the particle's others.
    fv_ticks time;
    fv_vec3 position; ///< From the frame's origin, as that is at the end of the step.
    fv_vec3 velocity;
    fv_vec3 normal;
    fv_hit_surface surface;
    fv_vec3 surface_travel; ///< Of the point that was hit, in the rest of the step.
    float life;
    float travel; ///< On a path, FV_START_TRAVEL if that is stored.
    // If the emitter reports its look.
    float color[3];
    float size; ///< In the effect's units.
    float rotation;
} fv_occurrence;

/// A tile's rays. Each array but `particles` has a place for every particle of the tile.
typedef struct fv_tile_rays {
    fv_vec3 origin;                ///< Of all the points, in the root's frame.
    const fv_matrix *frame_motion; ///< As in fv_placed_forces, or NULL.
    double steps_per_second;       ///< Likewise.
    const uint8_t *particles;      ///< Those that cast one.
    int count;
    const float *outsets[3]; ///< Where to read a surface's velocity.
    const float *starts[3];
    const float *ends[3];
    const float *to_go[2]; ///< Seconds from the start, and from the end, to the end of the step.
    const float *reaches;  ///< How far each goes on past its end.

    // Written for those that hit something, as it is at the end of the step.
    float *points[3];
    float *normals[3]; ///< Of unit length, and facing the ray.
    float *drifts[3];  ///< The surface's velocity through the particles' frame.
    fv_hit_surface *surfaces;
    bool has_hits;
    bool has_drifts;
} fv_tile_rays;

typedef struct fv_scene fv_scene;

struct fv_scene {
    void (*cast)(const fv_scene *scene, const fv_collision_def *def, fv_tile_rays *rays);
    /// False if no receiver is in that box of the root's frame at any time in the step.
    bool (*has_receivers_in)(const fv_scene *scene, fv_bounds box);
    void *world;

    const fv_allocator *allocator;
    fv_buffer occurrences;
    int occurrence_count;
    int room;        ///< For more in this step. It bounds the time and memory that they take.
    uint64_t missed; ///< For want of that.
    bool lacks_memory;
};

/// A new one, all zeroes. NULL if there is no room.
static inline fv_occurrence *fv_add_occurrence(fv_scene *scene) {
    size_t size = ((size_t)scene->occurrence_count + 1) * sizeof(fv_occurrence);
    if (scene->room == 0 || !fv_buffer_reserve(&scene->occurrences, scene->allocator, size)) {
        scene->lacks_memory |= scene->room > 0;
        scene->missed++;
        return NULL;
    }
    scene->room--;
    fv_occurrence *occurrence =
        (fv_occurrence *)scene->occurrences.data + scene->occurrence_count++;
    *occurrence = (fv_occurrence){0};
    return occurrence;
}

#endif
