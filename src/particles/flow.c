#include "particles/flow.h"

#include "base/real.h"
#include "kernels/maths.h"
#include "particles/ration.h"

// An integral that should be a whole number misses it by less than this.
#define ROUNDING 1e-9

// The curve's height at a time, and its area in ticks since the cycle's start.
static fv_integral_point curve_at(const fv_flow *flow, fv_ticks time) {
    const fv_integral *ends = flow->op->integrals;
    fv_ticks cycles = time / flow->duration;
    double phase = (double)(time - cycles * flow->duration) / (double)flow->duration;
    fv_integral_point min = fv_integral_at(&ends[0], phase);
    fv_integral_point max = flow->pick > 0 ? fv_integral_at(&ends[1], phase) : min;
    double area = (double)cycles * fv_lerp(ends[0].total, ends[1].total, flow->pick) +
                  fv_lerp(min.area, max.area, flow->pick);
    return (fv_integral_point){area * (double)flow->duration,
                               fv_lerp(min.height, max.height, flow->pick)};
}

// The integral of the rate from the step's start.
static double amount_by(const fv_flow *flow, fv_ticks time) {
    if (flow->op->follows_cycle) {
        return flow->gain * fv_max(curve_at(flow, time).area - flow->area_at_start, 0);
    }
    return flow->gain * (double)(time - flow->start);
}

static int64_t births_in(const fv_flow *flow, double amount) {
    double reached = flow->owed + amount - flow->slack;
    if (amount <= 0 || reached <= 0) {
        return 0;
    }
    int64_t whole = (int64_t)reached;
    return (double)whole < reached ? whole + 1 : whole;
}

// The last tick from `low` on at which the amount has not passed `target`. Newton's method finds
// it, with bisection wherever that would leave the bracket or is slow to close it.
static fv_ticks solve_curve(const fv_flow *flow, fv_ticks low, double target) {
    enum {
        NEWTON_TRIES = 8
    };
    fv_ticks high = flow->end;
    fv_ticks time = low;
    for (int attempt = 0; high - low > 1; attempt++) {
        fv_integral_point point = curve_at(flow, time);
        double excess = flow->gain * (point.area - flow->area_at_start) - target;
        *(excess > 0 ? &high : &low) = time;
        double slope = flow->gain * point.height;
        double jump = slope > 0 ? -excess / slope : HUGE_VAL;
        bool is_inside = jump > (double)(low - time) && jump < (double)(high - time);
        if (excess <= 0 && jump < 1) {
            break;
        }
        time = is_inside && attempt < NEWTON_TRIES ? fv_later(time + (fv_ticks)floor(jump), low + 1)
                                                   : low + (high - low) / 2;
    }
    return low;
}

static void find_next(fv_flow *flow) {
    double target = (double)flow->taken - flow->owed;
    if (flow->taken >= flow->count) {
        flow->next = flow->end;
    } else if (flow->op->follows_cycle) {
        flow->next = solve_curve(flow, flow->next, target + ROUNDING);
    } else {
        double last = (double)(flow->end - flow->start - 1);
        fv_ticks offset = (fv_ticks)fv_clamp(target / flow->gain + 0.5, 0, last);
        flow->next = fv_earlier(flow->start + offset, flow->end - 1);
    }
}

// Sets the gain and the pick from everything but a curve over the cycle.
static void find_gain(fv_flow *flow, const fv_kernels *kernels, const fv_run *run,
                      const fv_flow_step *step) {
    const fv_number_op *number = &flow->op->number;
    bool is_range = number->mode == FV_NUMBER_RANGE || number->mode == FV_NUMBER_CURVES;
    double rate = fv_number_factor(number, run->parameters);
    double limit = FV_MAX_NUMBER / FV_TICKS_PER_SECOND;
    flow->pick = is_range ? v_random(step->play, run->seed + number->purpose) : 0;
    if (flow->op->follows_cycle) {
        limit /= number->highest;
    } else if (number->mode <= FV_NUMBER_RANGE) {
        rate *= fv_lerp(flow->op->min, flow->op->max, flow->pick);
    } else {
        rate = kernels->sample(run, number, step->play, 0);
    }
    flow->gain = fv_clamp(rate * step->units_per_tick, 0, limit);
}

void fv_flow_begin(fv_flow *flow, const fv_kernels *kernels, const fv_run *run,
                   const fv_flow_op *op, const fv_flow_step *step, double *owed) {
    flow->count = flow->taken = 0;
    flow->next = flow->end = step->end;
    if (!op->is_used) {
        return;
    }
    flow->op = op;
    flow->next = flow->start = step->start;
    flow->duration = run->emitter->duration;
    flow->owed = *owed;
    find_gain(flow, kernels, run, step);
    flow->area_at_start = op->follows_cycle ? curve_at(flow, step->start).area : 0;

    double amount = amount_by(flow, step->end);
    if (run->ration) {
        fv_count_thinned(run->ration, amount * (1 - run->ration->share));
        amount *= run->ration->share;
        flow->gain *= run->ration->share;
    }
    // A birth within half a tick of the end belongs to the next step.
    double per_tick = op->follows_cycle ? amount / (double)(step->end - step->start) : flow->gain;
    flow->slack = ROUNDING + 0.5 * per_tick;
    flow->count = births_in(flow, amount);
    *owed = fv_clamp(flow->owed + (amount - (double)flow->count), -1, 1);
    find_next(flow);
}

void fv_flow_take(fv_flow *flow) {
    flow->taken++;
    find_next(flow);
}

int64_t fv_flow_skip(fv_flow *flow, fv_ticks time) {
    if (flow->next >= time || flow->taken >= flow->count) {
        return 0;
    }
    int64_t before = time >= flow->end ? flow->count : births_in(flow, amount_by(flow, time));
    int64_t skipped = (before < flow->count ? before : flow->count) - flow->taken;
    if (skipped <= 0) {
        return 0;
    }
    flow->taken += skipped;
    find_next(flow);
    return skipped;
}
