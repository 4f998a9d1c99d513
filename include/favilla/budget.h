// Keeping a world's particles within what a frame can afford, and finding out what they cost.
//
// Thinning only ever leaves out births, so nothing on screen vanishes. These settings are inputs of
// the step, like any other call: two worlds that differ in them have different particles.
//
// Failures are reported as <favilla/world.h> describes.
#ifndef FAVILLA_BUDGET_H
#define FAVILLA_BUDGET_H

#include <favilla/camera.h>
#include <favilla/instance.h>

FV_BEGIN_DECLS

#define FV_MAX_VIEWERS 8

typedef struct fv_budget {
    /// How many particles to aim for. The lowest priorities are thinned first. It can be passed
    /// until those that are already alive have died. FV_MAX_PARTICLES, which is no budget.
    int particles;
    /// The share of births to keep, from 0 to 1. Emitters with few particles keep more. 1.
    double quality;
    double distance_scale; ///< Multiplies every distance: raise it as the camera zooms in. 1.

    // For effects whose own `budget` does not say, as in fv_effect_budget_def.
    double thin_distance;
    double cull_distance;
    fv_out_of_view out_of_view; ///< Not for those that send events.

    uint32_t cookie; ///< Shows that the struct came from fv_default_budget.
} fv_budget;

FV_API fv_budget fv_default_budget(void);

/// Takes effect at the next step.
FV_API bool fv_world_set_budget(fv_world *world, const fv_budget *budget);

FV_API fv_budget fv_world_get_budget(const fv_world *world);

/// Says where the coming steps are seen from. The cameras are copied. With none, which is how a
/// world starts, everything is near and in view. So it is for a camera that has no perspective, or
/// does not `cull`, in that respect.
FV_API bool fv_world_set_viewers(fv_world *world, const fv_camera *cameras, int count);

/// Added to the effect's priority. At most FV_MAX_PRIORITY from 0.
FV_API bool fv_instance_set_priority(fv_world *world, fv_instance instance, int priority);

// Counters.

/// Why births were left out.
typedef enum fv_loss {
    FV_LOSS_QUALITY,
    FV_LOSS_DISTANCE,
    FV_LOSS_BUDGET,
    FV_LOSS_EMITTER_LIMIT, ///< An emitter's `max_particles`.
    FV_LOSS_WORLD_LIMIT,   ///< The world's `max_particles`, or no memory.
    FV_LOSS_COUNT,
} fv_loss;

/// "quality", "distance", "budget", "emitter_limit" or "world_limit"; NULL for any other value.
FV_API const char *fv_loss_name(fv_loss loss);

/// What some instances cost.
typedef struct fv_cost {
    fv_effect *effect; ///< Borrowed. NULL for a whole world.
    int instances;
    int idle;       ///< Of those, how many are paused, finished or empty, and are passed over.
    int asleep;     ///< How many are passed over for being out of view or too far away.
    int alive;      ///< Particles. For an emitter on the GPU, the most that it can have.
    size_t bytes;   ///< That those on the CPU take.
    double seconds; ///< That the latest step spent on them. 0 with no timer.
    /// Births since each was played, with none for the time that it slept. A whole world's include
    /// those of the instances that have gone.
    uint64_t lost[FV_LOSS_COUNT];
} fv_cost;

FV_API fv_cost fv_world_get_cost(const fv_world *world);

/// Writes the costs of up to `capacity` effects, in the order in which they were played, and
/// returns how many it wrote.
FV_API int fv_world_get_effect_costs(const fv_world *world, fv_cost *costs, int capacity);

/// Returns seconds on a steady clock. Any worker may call it.
typedef double fv_timer(void *user);

/// Has each step time each instance, at the price of two calls. NULL ends that.
FV_API void fv_world_set_timer(fv_world *world, fv_timer *timer, void *user);

FV_END_DECLS

#endif
