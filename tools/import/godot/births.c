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

static void convert_clock(gd_conversion *job) {
    fv_emitter_def *emitter = &job->emitter;
    double head_start = read_preprocess(job);
    bool is_one_shot = gd_bool(job->object, "one_shot", false);
    double running = job->window.length > 0 ? job->window.length + head_start : INFINITY;
    running = is_one_shot ? fmin(running, job->cycle) : running;
    emitter->loop = isinf(running);
    emitter->duration = import_tidy(emitter->loop ? job->cycle : running);
    emitter->delay = import_tidy(fmax(job->window.start - head_start, 0));
    emitter->prewarm = import_tidy(fmax(head_start - job->window.start, 0));
    if (!gd_bool(job->object, "emitting", true) && emitter->loop && job->window.start == 0) {
        builder_note(job->builder, "emitting: taken as true, since the game decides when to play");
    }
}

void gd_convert_births(gd_conversion *job) {
    fv_emitter_def *emitter = &job->emitter;
    job->early_share = gd_share(job->process, "lifetime_randomness", 0);
    job->mean_life = job->cycle * (1 - job->early_share / 2);
    emitter->start.lifetime = import_range(job->cycle * (1 - job->early_share), job->cycle);
    convert_clock(job);

    double count = job->amount * gd_share(job->object, "amount_ratio", 1);
    if (count == 0) {
        builder_note(job->builder, "amount_ratio: taken as 1, since at 0 there is nothing to see");
        count = job->amount;
    }
    count /= job->run_length;
    double share = import_tidy(1 - gd_share(job->object, "explosiveness", 0));
    double randomness = gd_share(job->object, "randomness", 0);
    if (share <= 1 - ONE_BURST) {
        spawn_bursts(job, fmax(count, 1));
        return;
    }
    spawn_pulses(job, count, share);
    // Godot holds each birth back by up to the time to the next, which shows only if that is long.
    double gap = randomness * share * job->cycle / job->amount;
    emitter->random_delay = gap >= 0.005 ? round(gap * 1000) / 1000 : 0;
}

static void slow_number(import_builder *builder, fv_number *number, double share) {
    number->min = gd_stretch_curve(builder, number->min, 1 / share);
    number->max = gd_stretch_curve(builder, number->max, 1 / share);
}

// Makes a life cover only the first `share` of every curve.
static void slow_curves(import_builder *builder, fv_emitter_def *emitter, double share) {
    fv_number *numbers[] = {&emitter->size,     &emitter->scale.x,
                            &emitter->scale.y,  &emitter->scale.z,
                            &emitter->rotation, &emitter->hue,
                            &emitter->alpha,    &emitter->render.flipbook.progress};
    for (size_t i = 0; i < sizeof numbers / sizeof numbers[0]; i++) {
        slow_number(builder, numbers[i], share);
    }
    fv_force_def *forces =
        builder_copy(builder, emitter->forces, emitter->force_count, sizeof *forces);
    for (int i = 0; forces && i < emitter->force_count; i++) {
        slow_number(builder, &forces[i].strength, share);
        slow_number(builder, &forces[i].speed, share);
    }
    emitter->forces = forces ? forces : emitter->forces;
    fv_color_source *color = &emitter->color.min;
    color->has_at = color->palette || color->gradient.key_count > 0;
    fv_curve_key line[] = {{.time = 0, .value = 0}, {.time = 1, .value = share}};
    color->at = import_scaled(builder, fv_number_curve(line, 2), 1, 0);
}

// On the CPU, a particle that dies early is reborn at once, and is cut off when its slot comes
// round.
bool gd_convert_refill(const gd_conversion *job, const fv_emitter_def *first,
                       fv_emitter_def *refill) {
    double gap = job->early_share * job->cycle;
    // They set in gradually, from the shortest lifetime to the longest. This start strays least.
    double wait = job->cycle - 0.57 * gap;
    bool has_time = first->loop || first->duration > wait + 1e-3;
    if (!job->is_cpu || job->early_share < 0.05 || !has_time ||
        gd_number(job->object, "explosiveness", 0) > 0.01) {
        return false;
    }
    *refill = *first;
    refill->name =
        builder_name_emitter(job->builder, builder_format(job->builder, "%s refill", first->name));
    refill->delay = import_tidy(first->delay + wait);
    refill->duration = first->loop ? first->duration : import_tidy(first->duration - wait);
    refill->start.lifetime = import_range(0, gap);
    // Of those that are alive at one moment, the mean lifetime is 2/3 of the longest.
    slow_curves(job->builder, refill, gap * 2 / 3 / job->mean_life);
    builder_note(job->builder, "lifetime_randomness: the particles that a CPU node restarts early "
                               "are taken as a second emitter");
    return true;
}
