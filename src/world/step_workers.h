// Steps a world's instances on its workers, with the results that one thread would get.
#ifndef FV_WORLD_STEP_WORKERS_H
#define FV_WORLD_STEP_WORKERS_H

#include "world/world.h"

/// False if there is no memory.
bool fv_start_workers(fv_world *world, const fv_world_def *def);

void fv_end_workers(fv_world *world);

/// Whether a world that has workers has enough for them to do, and the memory to let them.
bool fv_plan_for_workers(fv_world *world);

/// Gives every instance the turns that fit in its share. False if one could not take up an edit.
bool fv_step_on_workers(fv_world *world, double dt);

#endif
