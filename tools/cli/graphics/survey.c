#include "survey.h"

#include "framing.h"

#include <math.h>

#define LONGEST_PASS_SECONDS 20
#define SHORTEST_WAIT_SECONDS 120 ///< A slow rate may take many cycles to give a birth.
#define FRAMED_MOMENTS 120
#define POINTS_PER_MOMENT 256
#define POINTS_OF_ONE_MOMENT 8192

/// Steps are merged while there are many particles, so that a survey looks at about this many in
/// all, and costs no more than a few frames.
#define PARTICLES_PER_SURVEY 2400000

static scene_camera choose_shot(const scene *stage, subject *seen, double aspect) {
    const scene_camera *own = scene_get_camera(stage);
    return own ? *own : subject_frame(seen, scene_is_planar(stage), aspect);
}

static bool has_births(const scene *stage) {
    return fv_world_get_stats(scene_world(stage)).born > 0;
}

/// Models are there from the start, so with one there is nothing to wait for.
static bool has_begun(const scene *stage) {
    return has_births(stage) || scene_model_count(stage) > 0;
}

typedef struct decal_tally {
    const fv_world *world;
    double alpha;
} decal_tally;

static void add_decal(void *user, fv_decal decal) {
    decal_tally *tally = user;
    fv_decal_info info;
    tally->alpha += fv_decal_get_info(tally->world, decal, &info) ? info.alpha : 0;
}

/// Too little to outweigh any particle, but enough to choose among moments that have none.
static double fullness_of_models(const scene *stage) {
    decal_tally tally = {scene_world(stage), scene_model_count(stage)};
    fv_world_visit_decals(tally.world, add_decal, &tally);
    return 1e-30 * tally.alpha;
}

/// Looks at the world as it is now. Every moment may be the fullest, but the frame needs only a
/// few, so the points are dropped again unless `is_framed`.
static bool look(const scene *stage, subject *seen, bool is_framed, double *fullness,
                 fv_error *error) {
    size_t first = seen->count;
    if (!subject_add(seen, stage, POINTS_PER_MOMENT, error)) {
        return false;
    }
    if (is_framed) {
        subject_add_models(seen, stage);
    }
    *fullness = subject_fullness(seen, first) + fullness_of_models(stage);
    seen->count = is_framed ? seen->count : first;
    return true;
}

/// Takes steps until one gives a birth, and counts those before it.
static bool wait_for_birth(scene *stage, double fps, long *idle_steps, fv_error *error) {
    double most_steps =
        fmin(fmax(scene_duration(stage), SHORTEST_WAIT_SECONDS) * fps, MAX_STEPS_TO_MOMENT);
    for (*idle_steps = 0; (double)*idle_steps < most_steps; ++*idle_steps) {
        if (!scene_step(stage, 1 / fps, error)) {
            return false;
        }
        if (has_begun(stage) || scene_is_finished(stage)) {
            break;
        }
    }
    return true;
}

/// Watches from the present step up to step number `last`.
static bool watch_steps(scene *stage, double fps, long last, subject *seen, survey *result,
                        fv_error *error) {
    long step = lround(scene_time(stage) * fps);
    long length = last - step + 1;
    long next_framed = step;
    double greatest_fullness = 0;
    for (;;) {
        double fullness = 0;
        if (!look(stage, seen, step >= next_framed, &fullness, error)) {
            return false;
        }
        if (fullness > 0 && step >= next_framed) {
            next_framed = step + 1 + length / FRAMED_MOMENTS;
        }
        result->end_time = (double)step / fps;
        if (fullness > greatest_fullness || greatest_fullness == 0) {
            greatest_fullness = fullness;
            result->fullest_time = result->end_time;
        }
        if (step >= last || scene_is_finished(stage)) {
            return true;
        }
        double alive = fv_world_get_stats(scene_world(stage)).alive;
        long steps =
            (long)fmin(1 + alive * (double)length / PARTICLES_PER_SURVEY, (double)(last - step));
        if (!scene_step(stage, (double)steps / fps, error)) {
            return false;
        }
        step += steps;
    }
}

static bool watch_one_pass(scene *stage, double fps, subject *seen, survey *result,
                           fv_error *error) {
    long idle_steps = 0;
    if (!wait_for_birth(stage, fps, &idle_steps, error)) {
        return false;
    }
    if (!has_begun(stage)) {
        // Either nothing is ever born, or it is later than anyone can step to.
        result->fullest_time = result->end_time = scene_duration(stage);
        return true;
    }
    result->start_time = (double)idle_steps / fps;
    double steps = ceil(fmin(scene_duration(stage), LONGEST_PASS_SECONDS) * fps);
    // An entry at the very end needs one more, and only decals show in it.
    steps += fv_world_get_decal_stats(scene_world(stage)).receivers > 0 && !scene_loops(stage);
    return watch_steps(stage, fps, idle_steps + (long)fmin(steps, MAX_STEPS_TO_MOMENT), seen,
                       result, error);
}

bool survey_scene(scene *stage, const survey_plan *plan, survey *result, fv_error *error) {
    *result = (survey){0};
    subject seen = {0};
    long steps = lround(plan->seconds * plan->fps);
    bool watched = scene_start(stage, plan->simd, error) &&
                   (steps > 0 ? watch_steps(stage, plan->fps, steps, &seen, result, error)
                              : watch_one_pass(stage, plan->fps, &seen, result, error));
    if (watched) {
        result->missed_births = seen.count == 0 && has_births(stage);
        result->shot = choose_shot(stage, &seen, plan->aspect);
    }
    subject_free(&seen);
    return watched;
}

bool survey_moment(const scene *stage, double aspect, scene_camera *shot, fv_error *error) {
    subject seen = {0};
    subject_add_models(&seen, stage);
    bool gathered =
        scene_get_camera(stage) || subject_add(&seen, stage, POINTS_OF_ONE_MOMENT, error);
    if (gathered) {
        *shot = choose_shot(stage, &seen, aspect);
    }
    subject_free(&seen);
    return gathered;
}
