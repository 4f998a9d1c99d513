// favilla sim: steps a scene and prints its state as JSON.
#include "commands.h"
#include "cost_report.h"
#include "failure.h"
#include "graphics/gpu.h"
#include "json_text.h"
#include "scene.h"
#include "sim/print.h"

#include <favilla/json.h>

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define OUTPUT_BUFFER_SIZE (1 << 16)

// Events wait here, as text, for the next line that is printed.
typedef struct event_log {
    FILE *stream;
    char *text;
    size_t size;
} event_log;

static void print_bounds(fv_bounds bounds) {
    if (fv_bounds_is_empty(bounds)) {
        fputs(", \"bounds\": null", stdout);
        return;
    }
    print_vector(", \"bounds\": [", bounds.min);
    print_vector(", ", bounds.max);
    fputs("]", stdout);
}

static bool log_name(FILE *stream, const char *key, const char *name, fv_error *error) {
    char *quoted = json_quote(name, error);
    if (!quoted) {
        return false;
    }
    fprintf(stream, ", \"%s\": %s", key, quoted);
    fv_json_free(quoted);
    return true;
}

static bool log_particle(FILE *stream, const scene *stage, const fv_event *event, fv_error *error) {
    fv_instance_info state;
    const char *emitter = fv_instance_get_info(scene_world(stage), event->instance, &state)
                              ? fv_effect_emitter_name(state.effect, event->emitter)
                              : NULL;
    if (emitter && !log_name(stream, "emitter", emitter, error)) {
        return false;
    }
    fprintf(stream, ", \"id\": %" PRIu32, event->particle);
    write_vector(stream, ", \"position\": ", event->position);
    write_vector(stream, ", \"velocity\": ", event->velocity);
    if (event->type == FV_EVENT_COLLISION) {
        write_vector(stream, ", \"normal\": ", event->normal);
    }
    return true;
}

// A switch, so that the compiler points here when a type is added.
static const char *name_of(fv_event_type type) {
    switch (type) {
    case FV_EVENT_FINISHED:
        return "finished";
    case FV_EVENT_DECAL_COMPLETED:
        return "decal_completed";
    case FV_EVENT_DECAL_CANCELLED:
        return "decal_cancelled";
    case FV_EVENT_DECAL_EVICTED:
        return "decal_evicted";
    case FV_EVENT_BIRTH:
        return "birth";
    case FV_EVENT_DEATH:
        return "death";
    case FV_EVENT_COLLISION:
        return "collision";
    }
    return "";
}

static bool log_event(FILE *stream, const scene *stage, const fv_event *event, fv_error *error) {
    bool is_decal = event->decal.generation != 0;
    bool is_particle = !is_decal && event->type != FV_EVENT_FINISHED;
    const scene_decal *decal = scene_find_decal(stage, event->user_data);
    fprintf(stream, "%s{\"time\": %.12g, \"type\": \"%s\"", ftell(stream) > 0 ? ", " : "",
            is_particle ? event->time : scene_time(stage), name_of(event->type));
    bool ok = log_name(stream, is_decal ? "decal" : "instance",
                       decal ? decal->name : event->user_data, error) &&
              (!is_particle || log_particle(stream, stage, event, error));
    fputs("}", stream);
    return ok;
}

static bool log_events(event_log *log, const scene *stage, fv_error *error) {
    fv_events events = fv_world_events(scene_world(stage));
    for (int i = 0; i < events.count; i++) {
        if (!log_event(log->stream, stage, &events.items[i], error)) {
            return false;
        }
    }
    return true;
}

static bool print_events(event_log *log, fv_error *error) {
    if (fflush(log->stream) != 0 || ferror(log->stream)) {
        return fail_memory(error);
    }
    fputs(", \"events\": [", stdout);
    fwrite(log->text, 1, log->size, stdout);
    fputs("]", stdout);
    return fseek(log->stream, 0, SEEK_SET) == 0 || fail_memory(error);
}

static void hash_particle(void *user, const fv_particle *particle) {
    const double numbers[] = {particle->id,         particle->position.x, particle->position.y,
                              particle->position.z, particle->size[0],    particle->color[0],
                              particle->color[1],   particle->color[2],   particle->alpha};
    unsigned char bytes[sizeof numbers];
    memcpy(bytes, numbers, sizeof bytes);
    uint64_t *hash = user;
    for (size_t i = 0; i < sizeof bytes; i++) {
        *hash = (*hash ^ bytes[i]) * UINT64_C(0x100000001b3);
    }
}

// The hash goes on through the GPU's particles, and holds for one driver only.
static bool print_hash(const fv_world *world, fv_gl_renderer *gpu, fv_error *error) {
    uint64_t hash = fv_world_hash(world);
    if (gpu &&
        !gpu_check(gpu, fv_gl_visit_particles(gpu, world, hash_particle, &hash, NULL), error)) {
        return false;
    }
    printf(", \"hash\": \"%016" PRIx64 "\"", hash);
    if (gpu) {
        printf(", \"gpu_emitters\": %d", fv_world_get_gpu_stats(world).emitters);
    }
    return !gpu || log_name(stdout, "renderer", gpu_name(), error);
}

// `gpu` is NULL without --gpu.
static bool print_state(const scene *stage, const options *settings, fv_gl_renderer *gpu,
                        event_log *log, fv_error *error) {
    const fv_world *world = scene_world(stage);
    fv_world_stats stats;
    if (!gpu_get_stats(gpu, stage, &stats, error)) {
        return false;
    }
    printf("{\"time\": %.12g, \"born\": %" PRIu64 ", \"alive\": %d", scene_time(stage), stats.born,
           stats.alive);
    if (stats.dropped > 0) {
        printf(", \"dropped\": %" PRIu64, stats.dropped);
    }
    print_losses_as_json(world);
    if (!print_hash(world, gpu, error)) {
        return false;
    }
    print_bounds(fv_world_bounds(world));
    if ((!settings->summary &&
         !(print_particles(stage, gpu, error) && print_decals(stage, error))) ||
        !print_events(log, error)) {
        return false;
    }
    fputs("}\n", stdout);
    return !ferror(stdout) || flush_output(error);
}

static bool simulate(scene *stage, const options *settings, fv_gl_renderer *gpu, event_log *log,
                     fv_error *error) {
    if (gpu) {
        gpu_drive(stage, gpu);
    }
    if (!scene_start(stage, settings->simd, error) || !log_events(log, stage, error)) {
        return false;
    }
    if (gpu) {
        gpu_note_exceptions(stage);
    }
    long steps = lround(settings->time * settings->fps);
    for (long step = 1; step <= steps; step++) {
        if (!scene_step(stage, 1 / settings->fps, error) || !log_events(log, stage, error) ||
            (settings->every && step < steps && !print_state(stage, settings, gpu, log, error))) {
            return false;
        }
    }
    return print_state(stage, settings, gpu, log, error);
}

bool command_sim(const options *settings, fv_error *error) {
    static char output_buffer[OUTPUT_BUFFER_SIZE];
    scene *stage = scene_load(settings->files[0], error);
    if (!stage || !apply_simulation_options(stage, settings, error)) {
        scene_destroy(stage);
        return false;
    }
    setvbuf(stdout, output_buffer, _IOFBF, sizeof output_buffer);
    event_log log = {0};
    log.stream = open_memstream(&log.text, &log.size);
    fv_gl_renderer *gpu = settings->gpu ? gpu_open(error) : NULL;
    bool ok = (gpu || !settings->gpu) &&
              (log.stream ? simulate(stage, settings, gpu, &log, error) : fail_memory(error));
    gpu_close(gpu);
    if (log.stream) {
        fclose(log.stream);
    }
    free(log.text);
    scene_destroy(stage);
    return ok;
}
