#include "system.h"

#include <stdlib.h>

#define COLLIDE_WITH_WORLD 1
#define OLD_PLANES 6
#define NO_KILL_SPEED 10000
#define TRIGGER_KILL 1
#define MOST_BOUNCE 10

static void add_plane(unity_system *system, const unity_node *reference, fv_plane_def *planes) {
    fv_collision_def *collision = &system->emitter.collision;
    if (unity_file_id(reference) == 0) {
        return;
    }
    const unity_object *transform = unity_follow(system->world, system->object, reference);
    if (!transform || collision->plane_count == FV_MAX_COLLIDERS) {
        unity_note_not_simulated(system, "Collision, Planes",
                                 transform ? "those past 16"
                                           : "one's Transform is not in this file");
        return;
    }
    unity_pose pose = unity_find_pose(system->world, transform);
    planes[collision->plane_count++] =
        (fv_plane_def){import_vector(fv_subtract(pose.matrix.position, system->origin)),
                       import_vector(pose.turn.y)};
}

static void convert_planes(unity_system *system, const unity_node *module) {
    fv_plane_def *planes = builder_allocate(system->builder, FV_MAX_COLLIDERS, sizeof *planes);
    if (!planes) {
        return;
    }
    system->emitter.collision.planes = planes;
    for (const unity_node *item = unity_first(module, "m_Planes"); item; item = item->next) {
        add_plane(system, item, planes);
    }
    for (int i = 0; i < OLD_PLANES; i++) {
        add_plane(system, unity_get(module, builder_format(system->builder, "plane%d", i)), planes);
    }
}

// Until 5.3 these were plain numbers with other keys.
static fv_number read_response(const unity_system *system, const unity_node *module,
                               const char *key, const char *old_key, double fallback,
                               double highest) {
    fv_number number = unity_read(system, module, key, unity_number(module, old_key, fallback), 1);
    return import_clamped(system->builder, number, 0, highest);
}

static void convert_response(unity_system *system, const unity_node *module) {
    import_builder *builder = system->builder;
    fv_collision_def *collision = &system->emitter.collision;
    fv_number bounce = read_response(system, module, "m_Bounce", "bounce", 1, MOST_BOUNCE);
    fv_number dampen = read_response(system, module, "m_Dampen", "dampen", 0, 1);
    bounce = unity_product(builder, bounce, import_scaled(builder, dampen, -1, 1));
    collision->bounce = import_clamped(builder, bounce, 0, MOST_BOUNCE);
    collision->friction = import_scaled(builder, dampen, 1 / (1 + fmax(unity_mean(bounce), 0)), 0);
    if (unity_peak(dampen) > 0) {
        builder_note(builder, "Collision, Dampen: along the surface it is taken as friction, which "
                              "is exact for an impact at 45 degrees");
    }
    collision->life_loss =
        read_response(system, module, "m_EnergyLossOnCollision", "energyLossOnCollision", 0, 1);
    collision->size_radius = import_tidy(fmax(unity_number(module, "radiusScale", 1), 0));
    system->emitter.events.collision = unity_flag(module, "collisionMessages");
    if (unity_number(module, "minKillSpeed", 0) > 0 ||
        unity_number(module, "maxKillSpeed", NO_KILL_SPEED) < NO_KILL_SPEED) {
        unity_note_not_simulated(system, "Collision, Kill Speed", "particles live on at any speed");
    }
    if (unity_number(module, "colliderForce", 0) != 0) {
        builder_note(builder,
                     "Collision, Collider Force: skipped; the game can push from collision events");
    }
}

static void note_triggers(const unity_system *system, const unity_node *module) {
    static const char *const actions[] = {"inside", "outside", "enter", "exit"};
    bool has_collider = unity_file_id(unity_first(module, "primitives")) != 0 ||
                        unity_file_id(unity_get(module, "collisionShape0")) != 0;
    for (int i = 0; i < 4; i++) {
        int action = unity_int(module, actions[i], 0);
        if (action == TRIGGER_KILL && has_collider) {
            unity_note_not_simulated(system, "Triggers, Kill",
                                     "use a collider with a life_loss of 1");
        } else if (action > TRIGGER_KILL) {
            builder_note(system->builder,
                         "Triggers, Callback: skipped; see fv_instance_edit_particles");
        }
    }
}

void unity_convert_collision(unity_system *system) {
    note_triggers(system, unity_module(system, "TriggerModule"));
    const unity_node *module = unity_module(system, "CollisionModule");
    fv_collision_def *collision = &system->emitter.collision;
    if (unity_int(module, "type", 0) == COLLIDE_WITH_WORLD) {
        collision->receivers = collision->host = true;
        collision->mask = (int32_t)strtoll(unity_text(module, "collidesWith.m_Bits"), NULL, 10);
        collision->mask = unity_get(module, "collidesWith.m_Bits") ? collision->mask : -1;
    } else if (module) {
        convert_planes(system, module);
    }
    if (collision->receivers || collision->plane_count > 0) {
        convert_response(system, module);
    }
}
