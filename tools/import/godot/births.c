// Godot has `amount` slots, and each is reborn once in a cycle of `lifetime`. Explosiveness packs
// those births into the start of the cycle.
#include "conversion.h"

#define MAX_PULSES 64
#define ONE_BURST 0.999 ///< From this explosiveness on.

// Rounds down, so that a cycle never has one birth too many.
static double tidy_rate(double count, double seconds) {
    double exact = count / seconds;
    double rate = import_tidy(exact);
    return rate > exact * (1 + 1e-12) ? import_tidy(rate - pow(10, floor(log10(exact)) - 4)) : rate;
}

static void spawn_bursts(gd_conversion *job, double count) {
    fv_burst_def burst = fv_default_burst_def();
    burst.count = fv_number_constant(round(count));
    if (job->emitter.duration > job->cycle * 1.001) {
        burst.cycles = (int)fmin(ceil(job->emitter.duration / job->cycle - 1e-3), FV_MAX_BURSTS);
        burst.interval = import_tidy(job->cycle);
    }
    job->emitter.spawn.bursts = builder_copy(job->builder, &burst, 1, sizeof burst);
    job->emitter.spawn.burst_count = job->emitter.spawn.bursts ? 1 : 0;
}

// A rate that is on for the first `share` of each of Godot's cycles.
static void spawn_pulses(gd_conversion *job, double count, double share) {
    fv_emitter_def *emitter = &job->emitter;
    double period = emitter->loop ? 1 : job->cycle / emitter->duration;
    if (share == 1 || period < 1.0 / MAX_PULSES) {
        double seconds = emitter->loop ? emitter->duration : import_tidy(job->cycle);
        emitter->spawn.rate = fv_number_constant(tidy_rate(count, seconds));
        return;
    }
    double length = import_tidy(share * period);
    if (!emitter->loop && period > 0.999) {
        double seconds = import_tidy(share * job->cycle);
        emitter->duration = fmin(emitter->duration, seconds);
        emitter->spawn.rate = fv_number_constant(tidy_rate(count, seconds));
        return;
    }
    double rate = tidy_rate(count, length * emitter->duration);
    fv_curve_key keys[4 * MAX_PULSES];
    int used = 0;
    for (int pulse = 0; pulse * period < 0.999; pulse++) {
        double start = pulse * period;
        if (pulse > 0) {
            keys[used++] = (fv_curve_key){.time = start, .value = 0};
            keys[used++] = (fv_curve_key){.time = start, .value = rate};
        }
        keys[used++] = (fv_curve_key){.time = start + length, .value = rate};
        keys[used++] = (fv_curve_key){.time = start + length, .value = 0};
    }
    emitter->spawn.rate.min = import_curve(job->builder, fv_number_curve(keys, used).min, 1, 0);
}

// Godot takes whole steps, and one more than fit.
static double read_preprocess(const gd_conversion *job) {
    double seconds = gd_number(job->object, "preprocess", 0);
    double fps = gd_number(job->object, "fixed_fps", 0);
    fps = fps > 0 ? fps : 30;
    bool is_stepped = seconds > 0 && seconds < 0.5 * job->cycle + 1;
    return is_stepped ? ceil(seconds * fps - 1e-3) / fps : fmax(seconds, 0);
}

// False if the node has stopped by the time that `wait` is over.
static bool convert_clock(gd_conversion *job, double wait) {
    fv_emitter_def *emitter = &job->emitter;
    double head_start = read_preprocess(job);
    bool is_one_shot = gd_bool(job->object, "one_shot", false);
    double running = job->window.length > 0 ? job->window.length + head_start : INFINITY;
    running = (is_one_shot ? fmin(running, job->cycle) : running) - wait;
    double start = job->window.start - head_start + wait;
    emitter->loop = isinf(running);
    emitter->duration = import_tidy(emitter->loop ? job->cycle : running);
    emitter->delay = import_tidy(fmax(start, 0));
    emitter->prewarm = import_tidy(fmax(-start, 0));
    if (!gd_bool(job->object, "emitting", true) && emitter->loop && job->window.start == 0) {
        builder_note(job->builder, "emitting: taken as true, since the game decides when to play");
    }
    return running >= 1e-6;
}

bool gd_schedule_births(gd_conversion *job, double count, double wait) {
    if (!convert_clock(job, wait)) {
        return false;
    }
    double share = import_tidy(1 - gd_share(job->object, "explosiveness", 0));
    double randomness = gd_share(job->object, "randomness", 0);
    if (share <= 1 - ONE_BURST) {
        spawn_bursts(job, fmax(count, 1));
        return true;
    }
    spawn_pulses(job, count, share);
    // Godot holds each birth back by up to the time to the next, which shows only if that is long.
    double gap = randomness * share * job->cycle / job->amount;
    job->emitter.random_delay = gap >= 0.005 ? round(gap * 1000) / 1000 : 0;
    return true;
}

void gd_convert_births(gd_conversion *job) {
    job->early_share = gd_share(job->process, "lifetime_randomness", 0);
    job->mean_life = job->cycle * (1 - job->early_share / 2);
    job->emitter.start.lifetime = import_range(job->cycle * (1 - job->early_share), job->cycle);
    double count = job->amount * gd_share(job->object, "amount_ratio", 1);
    if (count == 0) {
        builder_note(job->builder, "amount_ratio: taken as 1, since at 0 there is nothing to see");
        count = job->amount;
    }
    gd_schedule_births(job, count / job->run_length, 0);
}
