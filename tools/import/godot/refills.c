// A CPU node with no explosiveness restarts a particle as soon as its random lifetime is over. The
// new one is cut off when its slot comes round, and may itself restart. These births become
// emitters that repeat the node's own, later. Times here are shares of a cycle.
#include "conversion.h"

#define MOMENTS 200
#define LIFETIMES 40
#define MOST_EXPLOSIVENESS 0.01 ///< Past this, a particle has stopped ageing before Godot tests it.
#define LEAST_ALIVE 0.02        ///< Of the node's amount. Fewer are not worth an emitter.

/// Sums over the restarts of one slot in one stretch of its cycle.
typedef struct restarts {
    double count;
    double time;
    double life;
    double life_squared;
    double progress; ///< How far along its curves each one gets, times its life.
} restarts;

static void add_restarts(restarts *sums, double count, double time, double lifetime) {
    double life = fmin(lifetime, 1 - time);
    sums->count += count;
    sums->time += count * time;
    sums->life += count * life;
    sums->life_squared += count * life * life;
    sums->progress += count * life * life / lifetime;
}

// Splits the time in which restarts happen into stretches, and returns how many.
static int sum_restarts(double randomness, restarts *stretches) {
    // A stretch's births all come at its mean time, which shows most if it is long and early.
    int count = (int)ceil(GD_MAX_REFILLS * randomness * randomness);
    double births[MOMENTS] = {1};
    for (int moment = 0; moment < MOMENTS; moment++) {
        double time = (double)moment / MOMENTS;
        int stretch = (int)fmax(count * (1 - (1 - time) / randomness), 0);
        for (int i = 0; births[moment] > 0 && i < LIFETIMES; i++) {
            double lifetime = 1 - randomness * (i + 0.5) / LIFETIMES;
            double next = moment + round(MOMENTS * lifetime);
            if (next < MOMENTS) {
                births[(int)next] += births[moment] / LIFETIMES;
            }
            if (moment > 0) {
                add_restarts(&stretches[stretch], births[moment] / LIFETIMES, time, lifetime);
            }
        }
    }
    return count;
}

static void slow_number(import_builder *builder, fv_number *number, double share) {
    number->min = import_retimed(builder, number->min, 1 / share, 0);
    number->max = import_retimed(builder, number->max, 1 / share, 0);
}

// Makes a life cover only the first `share` of every curve.
static void slow_curves(import_builder *builder, fv_emitter_def *emitter, double share) {
    fv_number *numbers[] = {&emitter->size,
                            &emitter->scale.x,
                            &emitter->scale.y,
                            &emitter->scale.z,
                            &emitter->rotation,
                            &emitter->hue,
                            &emitter->alpha,
                            &emitter->render.flipbook.progress,
                            NULL};
    for (int i = 0; numbers[i]; i++) {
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

static double hundredths(double value) {
    return round(value * 100) / 100;
}

// Their lifetimes become the even range with the same mean and deviation.
static bool make_refill(gd_conversion job, const restarts *sums, fv_emitter_def *refill) {
    job.emitter = *refill;
    if (sums->life < LEAST_ALIVE ||
        !gd_schedule_births(&job, job.amount * hundredths(sums->count),
                            job.cycle * hundredths(sums->time / sums->count))) {
        return false;
    }
    double mean = sums->life / sums->count;
    double variance = fmax(sums->life_squared / sums->count - mean * mean, 0);
    double half = fmin(sqrt(3 * variance), mean);
    *refill = job.emitter;
    refill->name =
        builder_name_emitter(job.builder, builder_format(job.builder, "%s refill", refill->name));
    refill->start.lifetime =
        import_range(job.cycle * hundredths(mean - half), job.cycle * hundredths(mean + half));
    slow_curves(job.builder, refill, hundredths(sums->progress / sums->life));
    return true;
}

int gd_convert_refills(const gd_conversion *job, const fv_emitter_def *first,
                       fv_emitter_def *refills) {
    if (!job->is_cpu || job->early_share < LEAST_ALIVE ||
        gd_share(job->object, "explosiveness", 0) > MOST_EXPLOSIVENESS) {
        return 0;
    }
    restarts stretches[GD_MAX_REFILLS] = {0};
    int stretch_count = sum_restarts(job->early_share, stretches);
    int count = 0;
    for (int i = 0; i < stretch_count; i++) {
        refills[count] = *first;
        count += make_refill(*job, &stretches[i], &refills[count]);
    }
    if (count > 0) {
        builder_note(job->builder, "lifetime_randomness: the particles that a CPU node restarts "
                                   "early are taken as further emitters");
    }
    return count;
}
