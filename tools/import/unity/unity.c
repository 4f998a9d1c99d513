#include "unity.h"

#include "colors.h"
#include "file_names.h"
#include "system.h"

#include <stdlib.h>

#define TRANSPARENT_QUEUE 3000

typedef struct unity_effect {
    unity_world *world;
    import_builder *builder;
    unity_system *systems;
    int count;
    int emitter_count; ///< With their trails.
    bool has_switch;
} unity_effect;

static const char *name_system(unity_world *world, const unity_object *object) {
    const unity_object *owner =
        unity_follow(world, object, unity_get(object->settings, "m_GameObject"));
    return builder_name_emitter(world->builder,
                                unity_text(owner ? owner->settings : NULL, "m_Name"));
}

static bool add_system(void *user, const unity_object *object) {
    unity_effect *effect = user;
    unity_world *world = effect->world;
    unity_system system = {
        .world = world, .builder = effect->builder, .object = object, .settings = object->settings};
    system.pose = unity_find_pose(world, unity_sibling(world, object, UNITY_TRANSFORM));
    if (object->is_removed || system.pose.is_removed) {
        return true;
    }
    effect->emitter_count += unity_module(&system, "TrailModule") ? 2 : 1;
    if (effect->emitter_count > FV_MAX_EMITTERS) {
        return false;
    }
    system.renderer = unity_sibling(world, object, UNITY_PARTICLE_RENDERER);
    system.emitter = fv_default_emitter_def();
    system.emitter.name = name_system(world, object);
    effect->systems[effect->count++] = system;
    return true;
}

// The place of a prefab's root, or of a scene's only effect, is where it happened to be edited.
static void find_origin(unity_effect *effect) {
    const unity_pose *first = &effect->systems[0].pose;
    bool has_one_root = true;
    for (int i = 1; i < effect->count; i++) {
        has_one_root = has_one_root && effect->systems[i].pose.root == first->root;
    }
    for (int i = 0; has_one_root && i < effect->count; i++) {
        effect->systems[i].origin = first->root_position;
    }
}

// A model may be of any size, so a stand-in can hide the rest of the effect.
static void settle_lost_meshes(unity_effect *effect) {
    bool any_is_drawn = false;
    for (const unity_system *system = effect->systems; system < effect->systems + effect->count;
         system++) {
        any_is_drawn =
            any_is_drawn || (!system->lost_mesh && system->emitter.render.type != FV_RENDER_NONE);
    }
    for (unity_system *system = effect->systems; system < effect->systems + effect->count;
         system++) {
        effect->builder->subject = system->emitter.name;
        if (system->lost_mesh) {
            system->emitter.render.type = any_is_drawn ? FV_RENDER_NONE : FV_RENDER_BILLBOARD;
            builder_note(effect->builder, "Mesh: %s; %s",
                         any_is_drawn ? "not drawn" : "taken as " UNITY_STAND_IN,
                         system->lost_mesh);
        }
    }
}

typedef void system_step(unity_system *system);

static void for_each_system(unity_effect *effect, system_step *step) {
    for (int i = 0; i < effect->count; i++) {
        effect->builder->subject = effect->systems[i].emitter.name;
        step(&effect->systems[i]);
    }
    effect->builder->subject = NULL;
}

static void convert_system(unity_system *system) {
    unity_place_system(system);
    unity_convert_emission(system);
    unity_convert_shape(system);
    unity_convert_renderer(system);
    unity_convert_look(system);
    unity_convert_motion(system);
    unity_convert_collision(system);
}

static void finish_system(unity_system *system) {
    if (system->is_child) {
        unity_finish_child(system);
    } else if (!unity_shows(system) && !unity_module(system, "EmissionModule")) {
        // Artists put an empty system above the others, so that one button plays them all.
        system->emitter.spawn = fv_default_emitter_def().spawn;
    }
    unity_convert_trails(system);
}

// As Unity orders them: by sorting layer, order in layer, queue, and then the furthest first.
static int compare_order(const void *a, const void *b) {
    const unity_system *systems[] = {*(unity_system *const *)a, *(unity_system *const *)b};
    double keys[2][5];
    for (int i = 0; i < 2; i++) {
        const unity_node *renderer = systems[i]->renderer ? systems[i]->renderer->settings : NULL;
        double queue = unity_number(systems[i]->material.settings, "m_CustomRenderQueue", -1);
        keys[i][0] = unity_number(renderer, "m_SortingLayer", 0);
        keys[i][1] = unity_number(renderer, "m_SortingOrder", 0);
        keys[i][2] = queue >= 0 ? queue : systems[i]->material.is_opaque ? 0 : TRANSPARENT_QUEUE;
        keys[i][3] = systems[i]->frame.position.z - unity_number(renderer, "m_SortingFudge", 0);
        keys[i][4] = (double)(systems[i] - systems[0]);
    }
    int key = 0;
    while (key < 4 && keys[0][key] == keys[1][key]) {
        key++;
    }
    return (keys[0][key] > keys[1][key]) - (keys[0][key] < keys[1][key]);
}

static bool build(unity_effect *effect) {
    unity_system *order[FV_MAX_EMITTERS];
    for (int i = 0; i < effect->count; i++) {
        order[i] = &effect->systems[i];
    }
    qsort(order, effect->count, sizeof(unity_system *), compare_order);
    fv_emitter_def *emitters =
        builder_allocate(effect->builder, 2 * effect->count, sizeof *emitters);
    if (!emitters) {
        return import_no_memory(effect->builder->error);
    }
    int count = 0;
    for (int i = 0; i < effect->count; i++) {
        if (order[i]->has_trails) {
            emitters[count++] = order[i]->trails;
        }
        emitters[count++] = order[i]->emitter;
    }
    fv_effect_def def = builder_share_ramps(effect->builder, emitters, count, NULL);
    def.parameters = &(fv_parameter_def){UNITY_SWITCH, 0};
    def.parameter_count = effect->has_switch;
    bool is_gamma = effect->world->project->color_space == UNITY_GAMMA;
    def.blend_space = is_gamma ? FV_BLEND_SPACE_SRGB : FV_BLEND_SPACE_LINEAR;
    return builder_finish(effect->builder, &def);
}

static const struct {
    int class_id;
    const char *name;
    const char *advice;
} others[] = {
    {UNITY_VISUAL_EFFECT, "a Visual Effect Graph", "only Particle Systems can be imported"},
    {UNITY_LEGACY_PARTICLES, "a legacy particle emitter",
     "convert it to a Particle System in Unity"},
    {UNITY_TRAIL_RENDERER, "a Trail Renderer", "an emitter that draws a ribbon does the same"},
    {UNITY_ANIMATOR, "an Animator", "objects stay as they were saved"},
    {UNITY_ANIMATION, "an Animation", "objects stay as they were saved"},
    {UNITY_FORCE_FIELD, "a Force Field", "an emitter with \"field\": true does the same"},
    {UNITY_WIND_ZONE, "a Wind Zone", "an emitter with \"field\": true does the same"},
};

static bool refuse_empty(const unity_world *world) {
    const char *advice = world->lost_prefabs > 0
                             ? "some of its nested prefabs cannot be found or read, so import it "
                               "where it is in its project"
                             : "import the prefab or scene that has the effect";
    for (int i = 0; i < 2; i++) {
        if (unity_file_has(unity_world_file(world), others[i].class_id)) {
            advice = builder_format(world->builder, "it has %s, and %s", others[i].name,
                                    others[i].advice);
        }
    }
    return fv_fail(world->builder->error, IMPORT_NO_PARTICLES,
                   "there is no Particle System in it; %s", advice);
}

static bool convert(unity_world *world) {
    import_builder *builder = world->builder;
    unity_effect effect = {.world = world, .builder = builder};
    effect.systems = builder_allocate(builder, FV_MAX_EMITTERS, sizeof *effect.systems);
    if (!effect.systems) {
        return import_no_memory(builder->error);
    }
    unity_visit_systems(world, add_system, &effect);
    if (world->has_failed || effect.count == 0) {
        return !world->has_failed && refuse_empty(world);
    }
    if (effect.emitter_count > FV_MAX_EMITTERS) {
        return builder_refuse_as_full(builder, "prefabs");
    }
    for (int i = 0; i < COUNT_OF(others); i++) {
        if (unity_file_has(unity_world_file(world), others[i].class_id)) {
            builder_note(builder, "%s: skipped; %s", others[i].name, others[i].advice);
        }
    }
    find_origin(&effect);
    unity_link_systems(effect.systems, effect.count);
    unity_settle_renderers(effect.systems, effect.count);
    for_each_system(&effect, convert_system);
    settle_lost_meshes(&effect);
    effect.has_switch = unity_settle_switches(effect.systems, effect.count);
    for_each_system(&effect, unity_convert_links);
    for_each_system(&effect, finish_system);
    return !world->has_failed && build(&effect);
}

bool unity_import(import_builder *builder, import_bytes file) {
    unity_world world;
    bool ok =
        unity_world_open(&world, builder, (fv_bytes){file.data, file.size}) && convert(&world);
    unity_world_close(&world);
    return ok;
}
