#include "particles/schedule.h"

void fv_schedule_start(fv_schedule *schedule, const fv_compiled_emitter *emitter, fv_ticks now) {
    *schedule = (fv_schedule){
        .cycle_start = now + emitter->delay,
        .began = now + emitter->delay,
        .cycle = schedule->cycle + 1,
        .play = schedule->play + 1,
    };
}

void fv_schedule_change_delay(fv_schedule *schedule, fv_ticks now, fv_ticks change) {
    if (schedule->cycle_start > now) {
        schedule->cycle_start = schedule->began = fv_later(schedule->cycle_start + change, now);
    }
}

static float phase_at(fv_ticks time, fv_ticks duration) {
    return (float)((double)(time < duration ? time : time % duration) / (double)duration);
}

float fv_schedule_phase(const fv_schedule *schedule, const fv_compiled_emitter *emitter,
                        fv_ticks now) {
    if (fv_schedule_is_over(schedule, emitter, now)) {
        return 1;
    }
    return phase_at(fv_later(now - schedule->cycle_start, 0), emitter->duration);
}

static fv_flow *earlier_flow(fv_plan *plan) {
    fv_flow *flows = plan->flows;
    return &flows[flows[FV_FLOW_DISTANCE].next < flows[FV_FLOW_TIME].next ? FV_FLOW_DISTANCE
                                                                          : FV_FLOW_TIME];
}

bool fv_plan_births(fv_plan *plan, fv_schedule *schedule, const fv_kernels *kernels,
                    const fv_run *run, fv_ticks start, double distance) {
    const fv_compiled_emitter *emitter = run->emitter;
    fv_ticks elapsed = run->now - schedule->cycle_start;
    fv_flow_step step = {
        .start = fv_later(start - schedule->cycle_start, 0),
        .end = emitter->loops ? elapsed : fv_earlier(elapsed, emitter->duration),
        .units_per_tick = 1 / FV_TICKS_PER_SECOND,
        .play = schedule->play,
    };
    if (step.start >= step.end) {
        return false;
    }
    plan->origin = schedule->cycle_start;
    plan->end = step.end;
    plan->duration = emitter->duration;
    plan->needs_ranks = emitter->shape.sweep == FV_SWEEP_EVEN;
    for (int i = 0; i < FV_FLOW_COUNT; i++) {
        if (i == FV_FLOW_DISTANCE) {
            step.units_per_tick = distance > 0 ? distance / (double)(run->now - start) : 0;
        }
        fv_flow_begin(&plan->flows[i], kernels, run, &emitter->flows[i], &step, &schedule->owed[i]);
    }
    fv_bursts_begin(&plan->bursts, kernels, run, schedule->cycle, step.start, step.end);

    if (emitter->loops && elapsed >= emitter->duration) {
        fv_ticks cycles = elapsed / emitter->duration;
        schedule->cycle += (uint32_t)cycles;
        schedule->cycle_start += cycles * emitter->duration;
    }
    return fv_earlier(earlier_flow(plan)->next, plan->bursts.next) < plan->end;
}

int fv_plan_take(fv_plan *plan, int limit, fv_births *births, int first) {
    int count = 0;
    while (count < limit) {
        fv_flow *flow = earlier_flow(plan);
        fv_ticks time = fv_earlier(plan->bursts.next, flow->next);
        if (time >= plan->end) {
            break;
        }
        int together = 1;
        fv_rank rank = {0, 1};
        if (plan->bursts.next == time) {
            rank = (fv_rank){(int)(plan->bursts.size - plan->bursts.left), (int)plan->bursts.size};
            together = plan->bursts.left < limit - count ? (int)plan->bursts.left : limit - count;
            fv_bursts_take(&plan->bursts, together);
        } else {
            fv_flow_take(flow);
        }
        for (int i = 0; plan->needs_ranks && i < together; i++) {
            births->ranks[first + count + i] = (fv_rank){rank.nth + i, rank.of};
        }
        float phase = phase_at(time, plan->duration);
        for (; together > 0; together--, count++) {
            births->times[first + count] = plan->origin + time;
            births->phases[first + count] = phase;
        }
    }
    return count;
}

uint64_t fv_plan_skip(fv_plan *plan, fv_ticks time) {
    int64_t skipped = fv_bursts_skip(&plan->bursts, time - plan->origin);
    for (int i = 0; i < FV_FLOW_COUNT; i++) {
        skipped += fv_flow_skip(&plan->flows[i], time - plan->origin);
    }
    return (uint64_t)skipped;
}
