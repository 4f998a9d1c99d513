// The game's own logic on particles: giving birth to them where it likes, and changing the living.
// Failures are reported as <favilla/world.h> describes.
#ifndef FAVILLA_CONTROL_H
#define FAVILLA_CONTROL_H

#include <favilla/data.h>

FV_BEGIN_DECLS

/// Births at places of the game's choosing. Each array has `count` items, or is NULL. They are
/// added to what the emitter gives, so leave its shape a point and its speed 0 to set them
/// outright.
typedef struct fv_emit_def {
    int count;
    const fv_vec3 *positions;  ///< In the root's frame, in the place of the instance's own.
    const fv_vec3 *directions; ///< Where the emitter's +y points. Zero leaves it as it is.
    const fv_vec3 *velocities; ///< In the root's axes.
    const fv_rgba *colors;     ///< They multiply the start colour.
    const float *sizes;        ///< They multiply the start size.
    const float *rotations;    ///< Degrees, added to the start rotation.
} fv_emit_def;

/// Gives birth now, as fv_instance_emit does. `born`, which may be NULL, gets the ids.
FV_API bool fv_instance_emit_at(fv_world *world, fv_instance instance, const char *emitter,
                                const fv_emit_def *def, fv_id_range *born);

/// Some of an emitter's particles, oldest first, as a structure of arrays.
typedef struct fv_particle_span {
    int count;
    const uint32_t *ids;
    const float *ages;
    float *lifetimes; ///< Set one to 0 to kill the particle at the next step.
    /// The x, y and z of each, in the root's axes. Positions are measured from `origin`.
    float *positions[3];
    float *velocities[3];
    fv_vec3 origin;
} fv_particle_span;

/// The span lasts only for the call, which must not change the world in any other way.
typedef void fv_particle_editor(void *user, const fv_particle_span *span);

/// Calls `editor` on all of an emitter's particles, up to 128 at a time. A number that it leaves
/// NaN or past FV_MAX_NUMBER keeps its old value. Call it between steps, as often as you like.
FV_API bool fv_instance_edit_particles(fv_world *world, fv_instance instance, const char *emitter,
                                       fv_particle_editor *editor, void *user);

// The host's own physics, for emitters with `"collision": { "host": true }`.

/// A particle's way through a part of a step, in the root's frame.
typedef struct fv_sweep {
    fv_vec3 from;
    fv_vec3 to;
    // The answer. `found` starts as false.
    bool found;
    fv_vec3 point;   ///< The nearest on the way.
    fv_vec3 normal;  ///< Of any length but 0.
    void *user_data; ///< Comes back in the event.
} fv_sweep;

/// Casts up to 128 rays, during a step or an emit. It must not change the world. It is called on
/// the thread of that call, unless the world was made with `casts_on_workers`.
typedef void fv_ray_caster(void *user, fv_sweep *sweeps, int count, uint32_t mask);

/// NULL removes it.
FV_API void fv_world_set_ray_caster(fv_world *world, fv_ray_caster *caster, void *user);

FV_END_DECLS

#endif
