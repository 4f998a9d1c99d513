#include "measure.h"

#include "clock.h"
#include "failure.h"

#include <math.h>
#include <stdlib.h>

#define FRAME_SECONDS (1.0 / 60)

// The longest stretch that is run frame by frame, in the warm-up or in one round of a sample.
#define LONGEST_STRETCH_SECONDS 20.0
#define COARSE_STEPS 60

#define SHORTEST_SAMPLE_NS 2e7
#define ENOUGH_NS 1e9
#define FEWEST_SAMPLES 5
#define MOST_SAMPLES 25

typedef struct frame_meter {
    scene *stage;
    fv_draw_list *list;
    fv_decal_list *decals;
    clockid_t clock;
    bool replays;
    long frames;
    double particles; // The sum over those frames.
    fv_error *error;
} frame_meter;

static bool run_frame(frame_meter *meter) {
    if (!scene_step(meter->stage, FRAME_SECONDS, meter->error)) {
        return false;
    }
    if (!fv_world_draw(scene_world(meter->stage), NULL, meter->list)) {
        *meter->error = meter->list->error;
        return false;
    }
    if (scene_model_count(meter->stage) > 0 &&
        !fv_world_draw_decals(scene_world(meter->stage), NULL, meter->decals)) {
        *meter->error = meter->decals->error;
        return false;
    }
    meter->frames++;
    meter->particles += meter->list->particle_count;
    return true;
}

static bool run_frames(frame_meter *meter, double seconds) {
    long count = lround(fmax(1, fmin(seconds, LONGEST_STRETCH_SECONDS) / FRAME_SECONDS));
    for (long i = 0; i < count; i++) {
        if (!run_frame(meter)) {
            return false;
        }
    }
    return true;
}

// By scene_duration the live count has settled, or everything has finished.
static bool warm_up(frame_meter *meter) {
    double duration = scene_duration(meter->stage);
    double skipped = duration - LONGEST_STRETCH_SECONDS;
    for (int i = 0; skipped > 0 && i < COARSE_STEPS; i++) {
        if (!scene_step(meter->stage, skipped / COARSE_STEPS, meter->error)) {
            return false;
        }
    }
    if (!run_frames(meter, duration) || !run_frames(meter, 2 * FRAME_SECONDS)) {
        return false;
    }
    meter->replays = scene_effects_are_over(meter->stage);
    return true;
}

// One cycle of a scene that goes on, or one play of a scene whose effects finish.
static bool run_round(frame_meter *meter) {
    if (!meter->replays) {
        return run_frames(meter, scene_cycle(meter->stage));
    }
    if (scene_effects_are_over(meter->stage) && !scene_replay(meter->stage, meter->error)) {
        return false;
    }
    long last_frame = meter->frames + lround(LONGEST_STRETCH_SECONDS / FRAME_SECONDS);
    do {
        if (!run_frame(meter)) {
            return false;
        }
    } while (meter->frames < last_frame && !scene_effects_are_over(meter->stage));
    return true;
}

static int compare_doubles(const void *first, const void *second) {
    double a = *(const double *)first;
    double b = *(const double *)second;
    return (a > b) - (a < b);
}

static bool take_samples(frame_meter *meter, frame_cost *cost) {
    double samples[MOST_SAMPLES];
    int count = 0;
    double total_ns = 0;
    meter->frames = 0;
    meter->particles = 0;
    while (count < FEWEST_SAMPLES || (count < MOST_SAMPLES && total_ns < ENOUGH_NS)) {
        double particles_before = meter->particles;
        double start = clock_ns(meter->clock);
        double elapsed = 0;
        while (elapsed < SHORTEST_SAMPLE_NS) {
            if (!run_round(meter)) {
                return false;
            }
            elapsed = clock_ns(meter->clock) - start;
        }
        if (meter->particles == particles_before) {
            return fv_fail(meter->error, FV_ERROR_INVALID,
                           "%s: no particles are alive in the steady state, so there is nothing "
                           "to measure",
                           scene_file(meter->stage, 0));
        }
        samples[count++] = elapsed / (meter->particles - particles_before);
        total_ns += elapsed;
    }
    qsort(samples, (size_t)count, sizeof *samples, compare_doubles);
    *cost = (frame_cost){.live = meter->particles / (double)meter->frames,
                         .ns_per_particle = samples[count / 2],
                         .frames = meter->frames};
    return true;
}

bool measure_scene(scene *stage, int threads, frame_cost *cost, fv_error *error) {
    frame_meter meter = {.stage = stage,
                         .list = fv_draw_list_create(NULL),
                         .decals = fv_decal_list_create(NULL),
                         .clock = threads > 1 ? CLOCK_MONOTONIC : CLOCK_PROCESS_CPUTIME_ID,
                         .error = error};
    bool ok = meter.list && meter.decals ? warm_up(&meter) && take_samples(&meter, cost)
                                         : fail_memory(error);
    fv_draw_list_destroy(meter.list);
    fv_decal_list_destroy(meter.decals);
    return ok;
}
