#include "particles/sweep.h"

#include "base/real.h"

static double fraction_of(double value) {
    double fraction = value - (double)(int64_t)value;
    return fraction < 0 ? fraction + 1 : fraction;
}

// The middle of a step, where no rounding moves it to another.
static float place_of_step(int64_t step, int steps) {
    return ((float)step + 0.5f) / (float)steps;
}

static float snapped(double place, int steps) {
    return steps > 0 ? place_of_step((int64_t)fv_min(place * steps, steps - 1), steps)
                     : (float)place;
}

static float looped(double passes, int steps) {
    return snapped(fraction_of(passes), steps);
}

// Each end is one step like the rest, not one on the way there and another on the way back.
static float bounced(double passes, int steps) {
    double place = 1 - fabs(1 - 2 * fraction_of(passes / 2));
    return steps > 0 ? place_of_step((int64_t)(place * (steps - 1) + 0.5), steps) : (float)place;
}

static float in_order(uint32_t id, int steps) {
    return steps > 0 ? place_of_step(id % (uint32_t)steps, steps)
                     : (float)((id * FV_GOLDEN_STRIDE) >> 8) * 0x1p-24f;
}

// On an open pass, the first and last of a burst lie at its ends.
static float evenly(fv_rank rank, bool is_closed, int steps) {
    int gaps = is_closed ? rank.of : rank.of - 1;
    if (steps == 0) {
        return (float)rank.nth / (float)gaps;
    }
    return place_of_step(is_closed || rank.of > steps
                             ? (int64_t)rank.nth * steps / rank.of
                             : ((int64_t)rank.nth * (steps - 1) + gaps / 2) / gaps,
                         steps);
}

void fv_sweep_births(const fv_compiled_emitter *emitter, fv_ticks began, int steps,
                     fv_births *births) {
    fv_sweep_mode sweep = emitter->shape.sweep;
    if (sweep == FV_SWEEP_LOOP || sweep == FV_SWEEP_PING_PONG) {
        double per_tick = emitter->def->shape.sweep_speed / FV_TICKS_PER_SECOND;
        for (int i = 0; i < births->count; i++) {
            double passes = (double)(births->times[i] - began + FV_SWEEP_GRACE) * per_tick;
            births->places[i] =
                sweep == FV_SWEEP_LOOP ? looped(passes, steps) : bounced(passes, steps);
        }
        return;
    }
    for (int i = 0; i < births->count; i++) {
        births->places[i] = sweep == FV_SWEEP_EVEN && births->ranks[i].of > 1
                                ? evenly(births->ranks[i], emitter->shape.is_closed, steps)
                                : in_order(births->first_id + (uint32_t)i, steps);
    }
}
