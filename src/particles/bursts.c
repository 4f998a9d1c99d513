#include "particles/bursts.h"

#include "base/real.h"
#include "kernels/maths.h"
#include "particles/ration.h"

enum {
    MOST_COUNTED = 1 << 16,
    MOST_MISSES = 1 << 18
};

static int64_t nearest_count(double value) {
    return (int64_t)(fv_clamp(value, 0, FV_MAX_NUMBER) + 0.5);
}

static int64_t births_of(const fv_bursts *bursts, int64_t cycle, int index) {
    const fv_run *run = bursts->run;
    const fv_firing *firing = &run->emitter->firings[index];
    const fv_burst_op *burst = &run->emitter->bursts[firing->burst];
    const fv_number_op *count = &burst->count;
    uint32_t id =
        (bursts->first_cycle + (uint32_t)cycle) * FV_MAX_BURSTS + (uint32_t)firing->repeat;
    uint32_t salt = run->seed + count->purpose;
    if (v_random_nth(id, salt, 1) >= burst->probability) {
        return 0;
    }
    if (count->mode > FV_NUMBER_RANGE) {
        double phase = (double)firing->time / (double)run->emitter->duration;
        return nearest_count(bursts->kernels->sample(run, count, id, (float)phase));
    }
    // Every whole number of a range is as likely as any other, its ends too.
    double factor = fv_number_factor(count, run->parameters);
    int64_t least = nearest_count(fv_min(count->min * factor, count->max * factor));
    int64_t most = nearest_count(fv_max(count->min * factor, count->max * factor));
    return least + (int64_t)(v_random(id, salt) * (double)(most - least + 1));
}

static void find_next(fv_bursts *bursts) {
    const fv_compiled_emitter *emitter = bursts->run->emitter;
    for (; bursts->misses_left > 0; bursts->misses_left--) {
        if (bursts->firing == emitter->firing_count) {
            bursts->firing = 0;
            bursts->cycle++;
        }
        bursts->next = bursts->cycle * emitter->duration + emitter->firings[bursts->firing].time;
        if (bursts->next >= bursts->end) {
            break;
        }
        bursts->left = bursts->size =
            fv_thin_burst(bursts->run->ration, births_of(bursts, bursts->cycle, bursts->firing++));
        if (bursts->left > 0) {
            return;
        }
    }
    bursts->next = bursts->end;
    bursts->left = 0;
}

int fv_firings_before(const fv_compiled_emitter *emitter, fv_ticks time) {
    int low = 0;
    int high = emitter->firing_count;
    while (low < high) {
        int middle = (low + high) / 2;
        if (emitter->firings[middle].time < time) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

void fv_bursts_begin(fv_bursts *bursts, const fv_kernels *kernels, const fv_run *run,
                     uint32_t first_cycle, fv_ticks start, fv_ticks end) {
    const fv_compiled_emitter *emitter = run->emitter;
    bursts->next = bursts->end = end;
    bursts->left = 0;
    if (emitter->firing_count == 0) {
        return;
    }
    bursts->kernels = kernels;
    bursts->run = run;
    bursts->first_cycle = first_cycle;
    bursts->cycle = start < emitter->duration ? 0 : start / emitter->duration;
    bursts->firing = fv_firings_before(emitter, start - bursts->cycle * emitter->duration);
    bursts->misses_left = MOST_MISSES;
    find_next(bursts);
}

void fv_bursts_take(fv_bursts *bursts, int64_t count) {
    bursts->left -= count;
    if (bursts->left == 0) {
        find_next(bursts);
    }
}

// Jumps whole cycles where there are too many firings before `time` to count one by one.
static int64_t skip_cycles(fv_bursts *bursts, fv_ticks time) {
    const fv_compiled_emitter *emitter = bursts->run->emitter;
    int64_t cycles = time / emitter->duration - bursts->cycle - 1;
    int64_t counted = MOST_COUNTED / emitter->firing_count;
    if (cycles <= counted) {
        return 0;
    }
    double sum = 0;
    for (int64_t cycle = 0; cycle < counted; cycle++) {
        for (int index = 0; index < emitter->firing_count; index++) {
            sum += (double)fv_thin_burst(bursts->run->ration,
                                         births_of(bursts, bursts->cycle + cycle, index));
        }
    }
    bursts->cycle += cycles;
    return (int64_t)fv_min(sum / (double)counted * (double)cycles + 0.5, 1e18);
}

int64_t fv_bursts_skip(fv_bursts *bursts, fv_ticks time) {
    time = fv_earlier(time, bursts->end);
    if (bursts->next >= time) {
        return 0;
    }
    int64_t skipped = skip_cycles(bursts, time);
    while (bursts->next < time) {
        skipped += bursts->left;
        find_next(bursts);
    }
    return skipped;
}
