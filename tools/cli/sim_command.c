// favilla sim: steps a scene and prints its state as JSON.
#include "commands.h"
#include "cost_report.h"
#include "scene.h"
#include "sim/print.h"

#include <favilla/json.h>

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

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

static bool fail_memory(fv_error *error) {
    return fv_fail(error, FV_ERROR_MEMORY, "out of memory");
}

static bool log_name(FILE *stream, const char *key, const char *name, fv_error *error) {
    char *quoted = quote(name, error);
    if (!quoted) {
        return false;
    }
    fprintf(stream, ", \"%s\": %s", key, quoted);
    fv_json_free(quoted);
    return true;
}

static bool log_particle(FILE *stream, const scene *stage, const fv_event *event, fv_error *error) {
    fv_instance_state state;
    const char *emitter = fv_instance_get_state(scene_world(stage), event->instance, &state)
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

static bool print_state(const scene *stage, const options *settings, event_log *log,
                        fv_error *error) {
    const fv_world *world = scene_world(stage);
    fv_world_stats stats = fv_world_get_stats(world);
    printf("{\"time\": %.12g, \"born\": %" PRIu64 ", \"alive\": %d", scene_time(stage), stats.born,
           stats.alive);
    if (stats.dropped > 0) {
        printf(", \"dropped\": %" PRIu64, stats.dropped);
    }
    print_losses_as_json(world);
    printf(", \"hash\": \"%016" PRIx64 "\"", fv_world_hash(world));
    print_bounds(fv_world_bounds(world));
    if ((!settings->summary && !(print_particles(stage, error) && print_decals(stage, error))) ||
        !print_events(log, error)) {
        return false;
    }
    fputs("}\n", stdout);
    return !ferror(stdout) || flush_output(error);
}

static bool simulate(scene *stage, const options *settings, event_log *log, fv_error *error) {
    if (!scene_start(stage, settings->simd, error) || !log_events(log, stage, error)) {
        return false;
    }
    long steps = lround(settings->time * settings->fps);
    for (long step = 1; step <= steps; step++) {
        if (!scene_step(stage, 1 / settings->fps, error) || !log_events(log, stage, error) ||
            (settings->every && step < steps && !print_state(stage, settings, log, error))) {
            return false;
        }
    }
    return print_state(stage, settings, log, error);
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
    bool ok = log.stream ? simulate(stage, settings, &log, error) : fail_memory(error);
    if (log.stream) {
        fclose(log.stream);
    }
    free(log.text);
    scene_destroy(stage);
    return ok;
}
