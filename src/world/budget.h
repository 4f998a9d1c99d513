// What decides, before a step, how much each instance gets to do in it.
#ifndef FV_WORLD_BUDGET_H
#define FV_WORLD_BUDGET_H

#include "world/world.h"

// budget.c

/// Puts instances to sleep and wakes them, and gives each emitter its share of births. It does
/// nothing in a world with no budget and no viewers.
void fv_apply_budget(fv_world *world, double dt);

/// Keeps the count of what a pool has lost, and frees its ration.
void fv_retire_ration(fv_world *world, fv_pool *pool);

// sight.c

/// How the viewers see an instance, in the effect's units.
typedef struct fv_sighting {
    double density; ///< The share of births that its distance leaves.
    bool is_culled;
} fv_sighting;

fv_viewer fv_viewer_from(const fv_camera *camera);

fv_sighting fv_sight(const fv_world *world, const fv_instance_record *instance);

/// Whether some viewer may see the ball around the instance's origin, in the effect's units.
bool fv_is_origin_seen(const fv_world *world, const fv_instance_record *instance, double radius);

/// The same for a box in the root's frame.
bool fv_are_bounds_seen(const fv_world *world, const fv_instance_record *instance, fv_bounds box);

// sleep.c

/// Sends the instance to sleep or keeps it so, for the coming step. False if it is to be awake.
bool fv_let_sleep(fv_world *world, fv_instance_record *instance, double dt);

/// Wakes an instance that is asleep, and has it catch up if it should. Fields must have been
/// gathered.
void fv_wake(fv_world *world, fv_instance_record *instance);

/// The same outside a step, for any instance.
void fv_wake_now(fv_world *world, fv_instance_record *instance);

/// And keeps it awake for as long as a particle that is born now can live.
void fv_wake_for_a_lifetime(fv_world *world, fv_instance_record *instance);

/// Forgets how far it reaches, after something has changed that.
static inline void fv_forget_reach(fv_instance_record *instance) {
    instance->sleep.watch_end = 0;
    instance->sleep.reach = instance->sleep.earlier_reach = 0;
}

// thinning.c

/// What the emitters of one priority ask for, in particles.
typedef struct fv_claim {
    double fixed;     ///< Alive, and beyond thinning.
    double essential; ///< What they `keep`.
    double extra;
} fv_claim;

/// Sets its emitters' shares, with the world's cuts as they are. False if it needs no rations.
bool fv_thin_instance(fv_world *world, fv_instance_record *instance);

/// The same, and adds what quality and distance leave to `claims`, by level.
void fv_make_claims(fv_world *world, fv_instance_record *instance, fv_claim *claims);

/// Works out the world's cuts, and returns whether they have changed.
bool fv_settle_claims(fv_world *world, const fv_claim *claims);

/// Brings the instance's shares up to date with them.
void fv_apply_cuts(fv_world *world, fv_instance_record *instance);

/// How many of the births that one occurrence asks of a child are left after thinning.
/// `parent` may be NULL.
int fv_thin_request(const fv_ration *parent, fv_ration *child, const fv_occurrence *occurrence,
                    int count);

// population.c

/// Gives each emitter a ration, with its estimates. False if there is no memory.
bool fv_estimate_populations(fv_world *world, fv_instance_record *instance);

#endif
