// How instances share the limits of a step, so that it does not matter which of them goes first.
//
// Each has an equal share of the room for births. Its emitters take turns while they keep to that,
// and such turns may run side by side on workers. An instance whose next turn needs more waits
// until all the others have had their shares. Those that wait then go on one after another, in the
// order of playing, with all the room that is left.
#ifndef FV_WORLD_TURNS_H
#define FV_WORLD_TURNS_H

#include "world/consequences.h"
#include "world/rest.h"

/// Works out the shares, as a step begins.
void fv_begin_turns(fv_world *world);

/// The births that the emitter's turn needs, for one whose fv_demand says too many or does not
/// know. Infinite if its particles would report more than their share.
double fv_measure_turn(fv_world *world, fv_moment moment, int emitter);

/// Makes the instance wait with its requests, to go on from that place in its `step_order`. False
/// if there is no memory.
bool fv_wait_for_turn(fv_world *world, fv_moment moment, int turn);

/// Lets those that wait go on.
void fv_end_turns(fv_world *world);

void fv_free_turns(fv_world *world);

// step_instance.c

/// Advances the instance's clock and takes the turns that fit in its share. On a worker it may
/// change nothing but the instance, `pending` and the store of that. True if it has now finished.
bool fv_take_turns(fv_world *world, fv_consequences *pending, fv_instance_record *instance,
                   double dt);

/// The same, unless the instance rests.
static inline bool fv_step_instance(fv_world *world, fv_consequences *pending,
                                    fv_instance_record *instance, double dt) {
    if (fv_pass_over(instance, dt)) {
        return false;
    }
    if (!world->timer) {
        return fv_take_turns(world, pending, instance, dt);
    }
    double start = world->timer(world->timer_user);
    bool has_finished = fv_take_turns(world, pending, instance, dt);
    instance->seconds = (float)(world->timer(world->timer_user) - start);
    return has_finished;
}

/// Takes all the turns from that one on.
void fv_resume_instance(fv_world *world, fv_moment moment, int turn);

/// Simulates the instance from `start` up to its clock, outside its turn, with nothing moving and
/// nothing told to the game. Fields must have been gathered.
void fv_run_unseen(fv_world *world, fv_instance_record *instance, fv_ticks start);

/// Adds the event of an instance that has finished.
void fv_note_finish(fv_world *world, const fv_instance_record *instance);

#endif
