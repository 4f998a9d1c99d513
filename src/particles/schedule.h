// When an emitter's births happen: its cycles, and its flows and bursts merged in order of time.
#ifndef FV_PARTICLES_SCHEDULE_H
#define FV_PARTICLES_SCHEDULE_H

#include "particles/bursts.h"
#include "particles/flow.h"

typedef struct fv_schedule {
    fv_ticks cycle_start; ///< Of the current cycle, or of the first while it is delayed.
    fv_ticks began;       ///< The start of the first.
    uint32_t cycle;       ///< Counts on through restarts, so that they are not all alike.
    uint32_t play;
    double owed[FV_FLOW_COUNT];
} fv_schedule;

/// Starts the emitter's time at `now`.
void fv_schedule_start(fv_schedule *schedule, const fv_compiled_emitter *emitter, fv_ticks now);

/// Lengthens or shortens the wait of an emitter that has not begun.
void fv_schedule_change_delay(fv_schedule *schedule, fv_ticks now, fv_ticks change);

static inline bool fv_schedule_is_over(const fv_schedule *schedule,
                                       const fv_compiled_emitter *emitter, fv_ticks now) {
    return !emitter->loops && now - schedule->cycle_start >= emitter->duration;
}

/// The place in the cycle, from 0 to 1.
float fv_schedule_phase(const fv_schedule *schedule, const fv_compiled_emitter *emitter,
                        fv_ticks now);

/// The births of one step.
typedef struct fv_plan {
    fv_ticks origin; ///< The start of the cycle that the flows' and bursts' times count from.
    fv_ticks end;
    fv_ticks duration;
    bool needs_ranks;
    fv_flow flows[FV_FLOW_COUNT];
    fv_bursts bursts;
} fv_plan;

/// Plans the births from `start` up to `run->now`, over which the instance travels `distance`,
/// and moves the schedule past them. False if there are none.
bool fv_plan_births(fv_plan *plan, fv_schedule *schedule, const fv_kernels *kernels,
                    const fv_run *run, fv_ticks start, double distance);

/// Fills in the times, phases and ranks of the next births, at most `limit`, from the place `first`
/// on. Returns how many.
int fv_plan_take(fv_plan *plan, int limit, fv_births *births, int first);

/// Passes over the births before `time`, and returns how many there were.
uint64_t fv_plan_skip(fv_plan *plan, fv_ticks time);

#endif
