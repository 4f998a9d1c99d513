#include "system.h"

#include <stdio.h>

#define LEAST_DURATION 1e-3
#define OLD_BURSTS 4
#define OLD_RATE_OVER_DISTANCE 1

enum {
    SPACE_LOCAL,
    SPACE_WORLD,
    SPACE_CUSTOM
};

static double seconds(const unity_system *system, double unity_seconds) {
    return import_tidy(fmin(fmax(unity_seconds, 0) / system->pace, FV_MAX_SECONDS));
}

static void convert_space(unity_system *system) {
    const unity_node *settings = system->settings;
    int space = unity_int(settings, "moveWithTransform", SPACE_LOCAL);
    // Until 5.5 this was a switch, with the opposite meaning.
    if (unity_int(settings, "serializedVersion", 1) < 5 &&
        !unity_get(settings, "simulationSpeed") &&
        !unity_get(settings, "moveWithCustomTransform")) {
        space = unity_int(settings, "moveWithTransform", 1) ? SPACE_LOCAL : SPACE_WORLD;
    }
    if (space == SPACE_CUSTOM) {
        builder_note(system->builder, "Simulation Space: Custom is taken as \"world\", the node "
                                      "that the game puts the instance in");
    }
    system->emitter.space.type = space == SPACE_LOCAL   ? FV_SPACE_LOCAL
                                 : space == SPACE_WORLD ? FV_SPACE_ROOT
                                                        : FV_SPACE_WORLD;
}

static void convert_times(unity_system *system) {
    const unity_node *settings = system->settings;
    fv_emitter_def *emitter = &system->emitter;
    emitter->duration =
        fmax(seconds(system, unity_number(settings, "lengthInSec", 5)), LEAST_DURATION);
    emitter->loop = unity_int(settings, "looping", 1) != 0;
    if (emitter->loop && unity_flag(settings, "prewarm")) {
        emitter->prewarm = emitter->duration;
    } else {
        fv_number delay = unity_read(system, settings, "startDelay", 0, 1);
        double least = fmax(import_curve_at(delay.min, 0), 0);
        emitter->delay = seconds(system, least);
        emitter->random_delay =
            delay.is_range ? seconds(system, import_curve_at(delay.max, 0) - least) : 0;
    }
    fv_number lifetime =
        unity_read(system, settings, "InitialModule.startLifetime", 5, 1 / system->pace);
    emitter->start.lifetime = import_clamped(system->builder, lifetime, 0, FV_MAX_SECONDS);
    if (unity_flag(settings, "ringBufferMode")) {
        unity_note_not_simulated(system, "Ring Buffer Mode",
                                 "particles die at the end of their lifetime");
    }
    if (unity_module(system, "LifetimeByEmitterSpeedModule")) {
        unity_note_not_simulated(system, "Lifetime by Emitter Speed",
                                 "make the lifetime a curve over a parameter that the game sets");
    }
}

// Unity never fires one that is past the duration, either. `room` is how many firings are left.
static void add_burst(unity_system *system, fv_burst_def *bursts, fv_burst_def burst,
                      double *room) {
    double left = system->emitter.duration - burst.time;
    burst.count = import_clamped(system->builder, burst.count, 0, FV_MAX_NUMBER);
    if (left < 1e-6 || unity_peak(burst.count) == 0) {
        return;
    }
    double fitting = ceil(left / burst.interval);
    double firings = burst.cycles == 0 ? fitting : fmin(burst.cycles, fitting);
    if (firings > *room) {
        unity_note_not_simulated(system, "Bursts", "those past 4,096 firings in a cycle");
        firings = *room;
    } else if (burst.cycles == 0) {
        *room -= firings;
        bursts[system->emitter.spawn.burst_count++] = burst;
        return;
    }
    if (firings > 0) {
        burst.cycles = (int)firings;
        burst.interval = burst.cycles == 1 ? fv_default_burst_def().interval : burst.interval;
        *room -= firings;
        bursts[system->emitter.spawn.burst_count++] = burst;
    }
}

static fv_burst_def read_burst(const unity_system *system, const unity_node *node) {
    fv_burst_def burst = fv_default_burst_def();
    burst.time = seconds(system, unity_number(node, "time", 0));
    burst.count = unity_get(node, "countCurve") ? unity_read(system, node, "countCurve", 0, 1)
                                                : import_range(unity_number(node, "minCount", 0),
                                                               unity_number(node, "maxCount", 0));
    burst.cycles = (int)fmax(unity_number(node, "cycleCount", 1), 0);
    burst.interval = fmax(seconds(system, unity_number(node, "repeatInterval", 0.01)), 1e-4);
    burst.probability = import_tidy(import_clamp(unity_number(node, "probability", 1), 0, 1));
    return burst;
}

// Until 5.6 there were four, each with keys of its own.
static fv_burst_def read_old_burst(const unity_system *system, const unity_node *module,
                                   int index) {
    import_builder *builder = system->builder;
    fv_burst_def burst = fv_default_burst_def();
    burst.time = seconds(system, unity_number(module, builder_format(builder, "time%d", index), 0));
    double least = unity_number(module, builder_format(builder, "cnt%d", index), 0);
    burst.count = import_range(
        least, unity_number(module, builder_format(builder, "cntmax%d", index), least));
    return burst;
}

static void convert_bursts(unity_system *system, const unity_node *module) {
    bool is_old = !unity_get(module, "m_Bursts");
    int listed = 0;
    for (const unity_node *item = unity_first(module, "m_Bursts"); item; item = item->next) {
        listed++;
    }
    int count = (int)fmin(unity_int(module, "m_BurstCount", listed), is_old ? OLD_BURSTS : listed);
    fv_burst_def *bursts = builder_allocate(system->builder, count > 0 ? count : 0, sizeof *bursts);
    system->emitter.spawn.bursts = bursts;
    double room = FV_MAX_BURSTS;
    const unity_node *item = unity_first(module, "m_Bursts");
    for (int i = 0; bursts && i < count; i++) {
        add_burst(system, bursts,
                  item ? read_burst(system, item) : read_old_burst(system, module, i), &room);
        item = item ? item->next : NULL;
    }
}

static void convert_rates(unity_system *system, const unity_node *module) {
    // Until 5.5 there was one rate, of either kind.
    const char *over_time = "rateOverTime";
    const char *over_distance = "rateOverDistance";
    if (unity_get(module, "rate")) {
        *(unity_int(module, "m_Type", 0) == OLD_RATE_OVER_DISTANCE ? &over_distance : &over_time) =
            "rate";
    }
    fv_spawn_def *spawn = &system->emitter.spawn;
    spawn->rate = import_clamped(
        system->builder, unity_read(system, module, over_time, 0, system->pace), 0, FV_MAX_NUMBER);
    spawn->per_distance = import_clamped(
        system->builder, unity_read(system, module, over_distance, 0, 1), 0, FV_MAX_NUMBER);
}

// Every system has a cap, and one that it cannot reach is clutter.
static void convert_cap(unity_system *system) {
    fv_emitter_def *emitter = &system->emitter;
    double lifetime = unity_peak(emitter->start.lifetime);
    double cycles = emitter->loop ? ceil(lifetime / emitter->duration) + 1 : 1;
    double most = ceil(unity_peak(emitter->spawn.rate) * lifetime);
    for (int i = 0; i < emitter->spawn.burst_count; i++) {
        const fv_burst_def *burst = &emitter->spawn.bursts[i];
        double firings =
            burst->cycles > 0 ? burst->cycles : ceil(emitter->duration / burst->interval);
        most += unity_peak(burst->count) * firings * cycles;
    }
    double cap = fmax(unity_number(system->settings, "InitialModule.maxNumParticles", 1000), 0);
    if (most > cap || system->is_child || unity_peak(emitter->spawn.per_distance) > 0) {
        emitter->max_particles = (int)fmin(cap, FV_MAX_PARTICLES);
    }
}

void unity_convert_emission(unity_system *system) {
    convert_space(system);
    convert_times(system);
    // One that is switched off is read too, and switches.c decides whether it plays.
    const unity_node *module = unity_get(system->settings, "EmissionModule");
    convert_rates(system, module);
    convert_bursts(system, module);
    convert_cap(system);
}
