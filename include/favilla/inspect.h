// Reading particles at full precision, for tools and tests. To draw them, use <favilla/draw.h>.
#ifndef FAVILLA_INSPECT_H
#define FAVILLA_INSPECT_H

#include <favilla/material.h>
#include <favilla/world.h>

FV_BEGIN_DECLS

/// One particle, in the root's frame.
typedef struct fv_particle {
    fv_instance instance;
    void *user_data;     ///< The instance's.
    const char *emitter; ///< Its name.
    uint32_t id;         ///< Counts the emitter's births from 0.
    float age;
    float lifetime;
    fv_vec3 position;
    fv_vec3 velocity; ///< Without the motion of the frame that it is measured from.
    float size[3];    ///< Full width, height and depth.
    float rotation;   ///< Not wrapped to one turn.
    /// Of a free quad or a mesh: x y z w, with `rotation` in it. For the rest, no turn.
    float orientation[4];
    float frame; ///< Of the flipbook. With blending, the fraction is how much of the next shows.
    float color[3];
    float alpha;
    float emission;
    const fv_material *material;
    const float *data; ///< The values of the material's channels, each at its `data_offset`.
} fv_particle;

/// The particle lasts only for the call, which must not change the world.
typedef void fv_particle_visitor(void *user, const fv_particle *particle);

/// Visits every live particle: instances in the order of playing, their emitters in the effect's
/// order, and the oldest first.
FV_API void fv_world_visit_particles(const fv_world *world, fv_particle_visitor *visitor,
                                     void *user);

/// A hash of the numbers that fv_world_visit_particles reports, to compare runs and machines.
FV_API uint64_t fv_world_hash(const fv_world *world);

FV_END_DECLS

#endif
