// The Sub Emitters module. In Unity a child's own Emission says how many are born, and here its
// parent's sub emitter does.
#include "system.h"

#define MOST_RATE 100000
#define MOST_COUNT 1000000
#define SHAPE_SPHERE_SHELL 1

enum {
    ON_BIRTH,
    ON_COLLISION,
    ON_DEATH
};

enum {
    INHERIT_COLOR = 1,
    INHERIT_SIZE = 2,
    INHERIT_ROTATION = 4,
    INHERIT_LIFETIME = 8,
    INHERIT_DURATION = 16,
};

// `seen` has a place for each system.
static bool leads_to(const unity_system *systems, const unity_system *from, const unity_system *to,
                     bool *seen) {
    bool is_found = from == to;
    for (int i = 0; !is_found && !seen[from - systems] && i < from->link_count; i++) {
        is_found = leads_to(systems, from->links[i].child, to, seen);
    }
    seen[from - systems] = true;
    return is_found;
}

static bool has_heading(const unity_system *system) {
    const unity_node *shape = unity_module(system, "ShapeModule");
    return shape ? unity_int(shape, "type", 0) > SHAPE_SPHERE_SHELL
                 : unity_peak(
                       unity_read(system, system->settings, "InitialModule.startSpeed", 5, 1)) > 0;
}

static bool moves(const unity_system *system) {
    const unity_node *initial = unity_get(system->settings, "InitialModule");
    return unity_peak(unity_read(system, initial, "startSpeed", 5, 1)) > 0 ||
           unity_peak(unity_read(system, initial, "gravityModifier", 0, 1)) > 0 ||
           unity_module(system, "VelocityModule") || unity_module(system, "ForceModule");
}

static void add_link(unity_system *systems, int count, unity_system *parent,
                     const unity_node *reference, unity_link link) {
    if (unity_file_id(reference) == 0) {
        return;
    }
    const unity_object *object = unity_follow(parent->world, parent->object, reference);
    for (int i = 0; i < count; i++) {
        link.child = systems[i].object == object ? &systems[i] : link.child;
    }
    bool seen[FV_MAX_EMITTERS] = {false};
    const char *problem = !link.child ? "it is not among this file's systems"
                          : leads_to(systems, link.child, parent, seen)
                              ? "it leads back to this system"
                          : parent->link_count == FV_MAX_SUB_EMITTERS ? "there are over 16"
                                                                      : NULL;
    if (problem) {
        unity_note_not_simulated(parent, "a Sub Emitter", problem);
        return;
    }
    parent->links[parent->link_count++] = link;
    link.child->is_child = true;
    link.child->is_aimed = has_heading(link.child) && moves(parent);
}

static void link_system(unity_system *systems, int count, unity_system *parent) {
    const unity_node *module = unity_module(parent, "SubModule");
    for (const unity_node *item = unity_first(module, "subEmitters"); item; item = item->next) {
        double probability =
            import_tidy(import_clamp(unity_number(item, "emitProbability", 1), 0, 1));
        add_link(systems, count, parent, unity_get(item, "emitter"),
                 (unity_link){NULL, unity_int(item, "type", ON_BIRTH),
                              unity_int(item, "properties", 0), probability});
    }
    // Until 5.5 there were two of each kind.
    static const char *const old_keys[] = {"subEmitterBirth",     "subEmitterBirth1",
                                           "subEmitterCollision", "subEmitterCollision1",
                                           "subEmitterDeath",     "subEmitterDeath1"};
    for (int i = 0; i < 6; i++) {
        add_link(systems, count, parent, unity_get(module, old_keys[i]),
                 (unity_link){NULL, i / 2, 0, 1});
    }
}

void unity_link_systems(unity_system *systems, int count) {
    for (int i = 0; i < count; i++) {
        systems[i].builder->subject = systems[i].emitter.name;
        link_system(systems, count, &systems[i]);
    }
}

fv_sub_emitter_def *unity_add_sub_emitter(unity_system *system, fv_trigger on, const char *child) {
    if (system->emitter.sub_emitter_count == FV_MAX_SUB_EMITTERS) {
        unity_note_not_simulated(system, "a Sub Emitter", "there are over 16");
        return NULL;
    }
    system->emitter.sub_emitters = system->sub_emitters;
    fv_sub_emitter_def *sub = &system->sub_emitters[system->emitter.sub_emitter_count++];
    *sub = fv_default_sub_emitter_def();
    sub->on = on;
    sub->emitter = child;
    return sub;
}

static fv_sub_emitter_def *add_for_link(unity_system *system, const unity_link *link,
                                        fv_trigger on) {
    const unity_system *child = link->child;
    fv_sub_emitter_def *sub = unity_add_sub_emitter(system, on, child->emitter.name);
    if (sub) {
        sub->probability = link->probability;
        sub->aim = child->is_aimed ? FV_CHILD_AIM_VELOCITY : FV_CHILD_AIM_NONE;
        sub->inherit_color = link->inherited & INHERIT_COLOR;
        sub->inherit_size = link->inherited & INHERIT_SIZE;
        sub->inherit_rotation = link->inherited & INHERIT_ROTATION;
        fv_number share =
            unity_read(child, unity_module(child, "InheritVelocityModule"), "m_Curve", 0, 1);
        sub->inherit_velocity =
            import_is_steady(share) ? share : import_constant(unity_mean(share));
    }
    return sub;
}

static void add_bursts(unity_system *system, const unity_link *link, fv_trigger on) {
    const fv_emitter_def *child = &link->child->emitter;
    double least = 0;
    double most = 0;
    bool is_spread = child->delay > 0;
    for (int i = 0; i < child->spawn.burst_count; i++) {
        const fv_burst_def *burst = &child->spawn.bursts[i];
        double firings =
            burst->cycles > 0 ? burst->cycles : ceil(child->duration / burst->interval);
        least += firings * burst->probability * import_curve_at(burst->count.min, 0);
        most += firings * burst->probability *
                import_curve_at(burst->count.is_range ? burst->count.max : burst->count.min, 0);
        is_spread = is_spread || burst->time > 0 || firings > 1;
    }
    fv_sub_emitter_def *sub = most > 0 ? add_for_link(system, link, on) : NULL;
    if (sub) {
        sub->count = import_range(fmin(least, MOST_COUNT), fmin(most, MOST_COUNT));
    }
    if (sub && is_spread) {
        builder_note(system->builder,
                     "Sub Emitter \"%s\": its bursts all come at once, with no delay", child->name);
    }
}

typedef struct child_clock {
    const fv_emitter_def *child;
    fv_number rate;
    double parent_lifetime;
    double duration;
} child_clock;

// The child's rate as a share of its highest, at a place in its parent's life.
static double find_share(const void *user, double life) {
    const child_clock *clock = user;
    double cycles = (life * clock->parent_lifetime - clock->child->delay) / clock->duration;
    if (cycles < 0 || (cycles > 1 && !clock->child->loop)) {
        return 0;
    }
    return unity_value_at(clock->rate, cycles > 1 ? cycles - floor(cycles) : cycles) /
           unity_peak(clock->rate);
}

static void add_path(unity_system *system, const unity_link *link, bool by_distance) {
    const fv_emitter_def *child = &link->child->emitter;
    double lifetime = fmax(unity_mean(system->emitter.start.lifetime), 1e-6);
    child_clock clock = {child, by_distance ? child->spawn.per_distance : child->spawn.rate,
                         lifetime, link->inherited & INHERIT_DURATION ? lifetime : child->duration};
    double peak = import_tidy(fmin(unity_peak(clock.rate), MOST_RATE));
    fv_sub_emitter_def *sub = peak > 0 ? add_for_link(system, link, FV_ON_PATH) : NULL;
    if (sub) {
        *(by_distance ? &sub->per_distance : &sub->rate) = peak;
        sub->count = import_clamped(
            system->builder, (fv_number){.min = import_fit(system->builder, find_share, &clock)}, 0,
            1);
    }
}

void unity_convert_links(unity_system *system) {
    for (const unity_link *link = system->links; link < system->links + system->link_count;
         link++) {
        if (!unity_module(link->child, "EmissionModule")) {
            continue;
        }
        if (link->type == ON_BIRTH) {
            add_bursts(system, link, FV_ON_BIRTH);
            add_path(system, link, false);
            add_path(system, link, true);
        } else if (link->type == ON_COLLISION || link->type == ON_DEATH) {
            add_bursts(system, link, link->type == ON_DEATH ? FV_ON_DEATH : FV_ON_COLLISION);
        } else {
            builder_note(system->builder,
                         "Sub Emitter \"%s\": the game sets it off, with fv_instance_emit_at",
                         link->child->emitter.name);
        }
        link->child->parent = system;
        link->child->parent_link = *link;
    }
}

static fv_number at_start(fv_number number) {
    return import_range(import_curve_at(number.min, 0), import_curve_at(import_upper(number), 0));
}

// A child's start curves run over its parent's life here, and a burst reads Unity's at 0.
static void freeze_start(fv_start_def *start) {
    start->lifetime = at_start(start->lifetime);
    start->speed = at_start(start->speed);
    start->size = at_start(start->size);
    fv_color_source *ends[] = {&start->color.min, &start->color.max};
    for (int i = 0; i < 2; i++) {
        if (ends[i]->gradient.key_count > 0 && !ends[i]->has_at) {
            *ends[i] = (fv_color_source){.constant = ends[i]->gradient.keys[0].color};
        }
    }
}

void unity_finish_child(unity_system *system) {
    fv_emitter_def *emitter = &system->emitter;
    const fv_emitter_def plain = fv_default_emitter_def();
    emitter->spawn = plain.spawn;
    emitter->duration = plain.duration;
    emitter->loop = plain.loop;
    emitter->delay = emitter->random_delay = emitter->prewarm = 0;
    const unity_system *parent = system->parent;
    if (!parent) {
        return;
    }
    if (system->parent_link.type != ON_BIRTH) {
        freeze_start(&emitter->start);
    }
    // The parent's width has been scaled already.
    if (system->parent_link.inherited & INHERIT_SIZE) {
        emitter->start.size =
            import_scaled(system->builder, emitter->start.size, 1 / parent->size_factor, 0);
    }
    if (system->parent_link.inherited & INHERIT_LIFETIME) {
        double lifetime = unity_mean(parent->emitter.start.lifetime) * parent->pace;
        emitter->start.lifetime = import_clamped(
            system->builder, import_scaled(system->builder, emitter->start.lifetime, lifetime, 0),
            0, FV_MAX_SECONDS);
        builder_note(system->builder, "Inherit Lifetime: the parents' average lifetime is taken");
    }
}
