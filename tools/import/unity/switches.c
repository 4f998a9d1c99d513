// Systems that are switched off, or that have no emission, as they are saved.
#include "system.h"

#define STAND_IN_BURST 10

// Scripts that draw particles in a user interface switch all the renderers off.
void unity_settle_renderers(unity_system *systems, int count) {
    bool any_is_drawn = false;
    for (unity_system *system = systems; system < systems + count; system++) {
        system->is_drawn =
            !system->renderer || unity_int(system->renderer->settings, "m_Enabled", 1) != 0;
        any_is_drawn = any_is_drawn || system->is_drawn;
    }
    for (unity_system *system = systems; !any_is_drawn && system < systems + count; system++) {
        if (unity_file_id(unity_first(system->renderer->settings, "m_Materials")) != 0) {
            system->is_drawn = true;
            system->builder->subject = system->emitter.name;
            builder_note(system->builder,
                         "Renderer: it is off; it is drawn here, as nothing else is");
        }
    }
}

static bool has_births_at_rest(const fv_spawn_def *spawn) {
    return spawn->burst_count > 0 || unity_peak(spawn->rate) > 0;
}

static bool has_births(const fv_spawn_def *spawn) {
    return has_births_at_rest(spawn) || unity_peak(spawn->per_distance) > 0;
}

static bool is_on(const unity_system *system) {
    return system->pose.is_active && unity_module(system, "EmissionModule");
}

static void switch_off(unity_system *system) {
    fv_spawn_def *spawn = &system->emitter.spawn;
    spawn->rate.times = unity_peak(spawn->rate) > 0 ? UNITY_SWITCH : NULL;
    spawn->per_distance.times = unity_peak(spawn->per_distance) > 0 ? UNITY_SWITCH : NULL;
    fv_burst_def *bursts =
        builder_copy(system->builder, spawn->bursts, spawn->burst_count, sizeof *bursts);
    for (int i = 0; bursts && i < spawn->burst_count; i++) {
        bursts[i].count.times = UNITY_SWITCH;
    }
    spawn->bursts = bursts ? bursts : spawn->bursts;
}

static void add_stand_in_burst(unity_system *system) {
    fv_burst_def burst = fv_default_burst_def();
    burst.count = fv_number_constant(STAND_IN_BURST);
    system->emitter.spawn.bursts = builder_copy(system->builder, &burst, 1, sizeof burst);
    system->emitter.spawn.burst_count = system->emitter.spawn.bursts ? 1 : 0;
}

bool unity_shows(const unity_system *system) {
    return system->emitter.render.type != FV_RENDER_NONE || system->link_count > 0 ||
           unity_module(system, "TrailModule");
}

// Such an effect looks empty in `favilla view`.
static void note_if_nothing_plays_at_rest(const unity_system *systems, int count, bool any_is_on) {
    for (const unity_system *system = systems; system < systems + count; system++) {
        if (!system->is_child && unity_shows(system) && (is_on(system) || !any_is_on) &&
            has_births_at_rest(&system->emitter.spawn)) {
            return;
        }
    }
    systems->builder->subject = NULL;
    builder_note(systems->builder,
                 "Emission: it is all over distance, so nothing shows until the instance moves");
}

// Scripts switch systems on, and emit from them. An effect in which nothing else would show plays
// those systems, and otherwise the game decides.
bool unity_settle_switches(unity_system *systems, int count) {
    bool any_plays = false;
    bool any_has_births = false;
    for (const unity_system *system = systems; system < systems + count; system++) {
        bool counts =
            !system->is_child && unity_shows(system) && has_births(&system->emitter.spawn);
        any_has_births = any_has_births || counts;
        any_plays = any_plays || (counts && is_on(system));
    }
    if (any_has_births) {
        note_if_nothing_plays_at_rest(systems, count, any_plays);
    }
    bool has_switch = false;
    for (unity_system *system = systems; system < systems + count; system++) {
        const char *what =
            system->pose.is_active ? "Emission: it is off" : "GameObject: it is inactive";
        system->builder->subject = system->emitter.name;
        if (system->is_child || !unity_shows(system)) {
            continue;
        }
        if (!has_births(&system->emitter.spawn) && !any_has_births) {
            add_stand_in_burst(system);
            builder_note(system->builder,
                         "Emission: it has none, as if a script emits; given a burst of %d",
                         STAND_IN_BURST);
        } else if (!has_births(&system->emitter.spawn)) {
            builder_note(system->builder,
                         "Emission: it has none; the game can emit with fv_instance_emit");
        } else if (!is_on(system) && any_plays) {
            switch_off(system);
            has_switch = true;
            builder_note(system->builder, "%s; set the parameter " UNITY_SWITCH " to 1 to see it",
                         what);
        } else if (!is_on(system)) {
            builder_note(system->builder, "%s; it plays here, as nothing else does", what);
        }
    }
    return has_switch;
}
