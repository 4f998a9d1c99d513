#include "moments.h"

#include "graphics/survey.h"

#include <math.h>

#define LONGEST_STEP (1 / 60.0)
#define WATCHING_STEP (1 / 240.0)
#define LONGEST_WAIT 120 ///< Seconds. A slow rate may take many cycles to give a birth.
#define LONGEST_PASS 20
#define USUAL_LOOP 2

/// When there are particles.
typedef struct activity {
    double first;
    double last;
    bool is_endless; ///< It loops, with no pause between its cycles.
} activity;

static bool has_particles(const scene *stage) {
    return fv_world_get_stats(scene_world(stage)).alive > 0;
}

static bool wait_for_particles(scene *stage, fv_error *error) {
    double patience =
        fmin(fmax(scene_duration(stage), LONGEST_WAIT), MAX_STEPS_TO_MOMENT * WATCHING_STEP);
    while (!has_particles(stage)) {
        if (scene_is_finished(stage) || scene_time(stage) > patience) {
            return fv_fail(error, FV_ERROR_INVALID, "%s: there are no particles to bake",
                           scene_file(stage, 0));
        }
        if (!scene_step(stage, WATCHING_STEP, error)) {
            return false;
        }
    }
    return true;
}

/// Watches up to the end, or to just before the first particles come round again.
static bool watch(scene *stage, fv_simd simd, activity *seen, fv_error *error) {
    if (!scene_start(stage, simd, error) || !wait_for_particles(stage, error)) {
        return false;
    }
    *seen = (activity){.first = scene_time(stage), .last = scene_time(stage) + WATCHING_STEP};
    double cycle = scene_loops(stage) ? scene_cycle(stage) : INFINITY;
    double end = seen->first + fmin(cycle, LONGEST_PASS) - 2 * WATCHING_STEP;
    while (scene_time(stage) < end && !scene_is_finished(stage)) {
        if (!scene_step(stage, WATCHING_STEP, error)) {
            return false;
        }
        seen->last = has_particles(stage) ? scene_time(stage) + WATCHING_STEP : seen->last;
    }
    seen->is_endless =
        scene_loops(stage) && (has_particles(stage) || scene_duration(stage) > 2 * cycle);
    return true;
}

/// The start of a cycle by which the scene has filled out.
static double settled_time(const scene *stage, const activity *seen) {
    double time = fmin(scene_duration(stage), seen->first + LONGEST_PASS);
    double cycle = scene_cycle(stage);
    return cycle > LONGEST_PASS ? time : ceil(time / cycle) * cycle;
}

/// Whole cycles, so that what the emitters do in each lines up across the seam.
static double loop_length(const scene *stage) {
    double cycle = scene_cycle(stage);
    return cycle > LONGEST_PASS ? USUAL_LOOP : fmax(round(USUAL_LOOP / cycle), 1) * cycle;
}

static bool choose_range(const options *settings, moments *times, double *end, fv_error *error) {
    times->start = settings->start;
    times->loops = settings->loop;
    *end = settings->time;
    if (settings->has_start && settings->has_time) {
        return true;
    }
    activity seen;
    if (!watch(times->stage, times->simd, &seen, error)) {
        return false;
    }
    if (!settings->has_start) {
        bool settles = seen.is_endless && !settings->has_time;
        times->start = settles ? settled_time(times->stage, &seen) : seen.first;
        times->loops = times->loops || settles;
    }
    if (!settings->has_time) {
        *end = seen.is_endless ? times->start + loop_length(times->stage) : seen.last;
    }
    return true;
}

static double steps_in(double seconds) {
    return fmax(ceil(seconds / LONGEST_STEP - 1e-6), seconds > 0);
}

bool moments_choose(scene *stage, const options *settings, int frames, moments *times,
                    fv_error *error) {
    *times = (moments){.stage = stage, .simd = settings->simd, .frames = frames};
    double end = 0;
    if (!choose_range(settings, times, &end, error)) {
        return false;
    }
    if (end <= times->start) {
        return fv_fail(
            error, FV_ERROR_INVALID,
            "%s: there is nothing to bake from %.4g s to %.4g s; change --start or --time",
            scene_file(stage, 0), times->start, end);
    }
    times->interval = (end - times->start) / frames;
    times->overlap = times->loops ? frames / 2 : 0;
    double steps = steps_in(times->start) + steps_in(times->interval) * moments_count(times);
    return steps <= MAX_STEPS_TO_MOMENT ||
           fv_fail(error, FV_ERROR_LIMIT,
                   "%s: %.0f steps are more than the limit of %d; lower --start or --time",
                   scene_file(stage, 0), steps, MAX_STEPS_TO_MOMENT);
}

bool moments_reach(const moments *times, int moment, fv_error *error) {
    double seconds = moment == 0 ? times->start : times->interval;
    int steps = (int)steps_in(seconds);
    bool ok = moment > 0 || scene_start(times->stage, times->simd, error);
    for (int step = 0; ok && step < steps; step++) {
        ok = scene_step(times->stage, seconds / steps, error);
    }
    return ok;
}
