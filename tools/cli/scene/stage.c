// Sets a script up in a world.
#include "stage.h"

#include "fields.h"

#include <stdlib.h>
#include <string.h>

#define COPIES_IN_A_ROW 32

bool stage_fail(const scene_stage *stage, const char *key, fv_error *error) {
    *error = *fv_world_error(stage->world);
    forget_file(error, stage->script->path);
    return fail_after(error, key);
}

bool stage_fail_pose(const scene_stage *stage, const stage_actor *actor, fv_error *error) {
    stage_fail(stage, "position", error);
    return fail_inside_item(error, actor->thing->list, actor->thing->number);
}

bool stage_check_alive(const scene_stage *stage, const stage_actor *cast, int thing,
                       const char *key, fv_error *error) {
    return fv_node_is_valid(stage->world, cast[thing].node) ||
           fail_field(error, key, "\"%s\" has been destroyed by then",
                      stage->script->things[thing].name);
}

stage_actor *stage_cast(const scene_stage *stage, int copy) {
    return stage->actors + copy * stage->script->thing_count;
}

fv_vec3 stage_copy_offset(const scene_stage *stage, int copy) {
    int row = copy / COPIES_IN_A_ROW;
    return (fv_vec3){stage->spacing * (copy % COPIES_IN_A_ROW), 0, -stage->spacing * row};
}

static bool find_node(const scene_stage *stage, const stage_actor *cast, int thing, const char *key,
                      fv_node *node, fv_error *error) {
    if (thing == ROOT || thing == NOTHING) {
        *node = thing == ROOT ? fv_world_root(stage->world) : (fv_node){0};
        return true;
    }
    *node = cast[thing].node;
    return stage_check_alive(stage, cast, thing, key, error);
}

static bool apply_links(scene_stage *stage, stage_actor *cast, stage_actor *actor,
                        const thing_settings *settings, fv_error *error) {
    if (settings->has_parent) {
        fv_node node;
        if (!find_node(stage, cast, settings->parent, "parent", &node, error)) {
            return false;
        }
        if (!fv_node_set_parent(stage->world, actor->node, node)) {
            return stage_fail(stage, "parent", error);
        }
    }
    return !settings->has_follow ||
           (find_node(stage, cast, settings->follow, "follow", &actor->leader, error) &&
            (fv_instance_follow(stage->world, actor->instance, actor->leader) ||
             stage_fail(stage, "follow", error)));
}

static bool apply_space(scene_stage *stage, stage_actor *cast, stage_actor *actor,
                        const thing_settings *settings, fv_error *error) {
    fv_space space = {.type = settings->space};
    if (space.type == FV_SPACE_NODE &&
        !find_node(stage, cast, settings->frame, "space", &space.node, error)) {
        return false;
    }
    const fv_space *override = settings->overrides_space ? &space : NULL;
    return fv_instance_set_space(stage->world, actor->instance, override) ||
           stage_fail(stage, settings->has_space ? "space" : "effect", error);
}

static bool apply_surface(scene_stage *stage, const stage_actor *cast, const stage_actor *actor,
                          const thing_settings *settings, fv_error *error) {
    if (!settings->has_surface) {
        return true;
    }
    fv_receiver receiver = {0};
    if (settings->surface != NOTHING) {
        if (!stage_check_alive(stage, cast, settings->surface, "surface", error)) {
            return false;
        }
        receiver = cast[settings->surface].shown->receiver;
    }
    return fv_instance_set_surface(stage->world, actor->instance, receiver) ||
           stage_fail(stage, "surface", error);
}

static bool apply_data(fv_world *world, fv_instance instance, const fv_tree *value) {
    if (value->type == FV_TREE_NULL) {
        return fv_instance_clear_data(world, instance, NULL, value->key);
    }
    if (value->type == FV_TREE_NUMBER) {
        return fv_instance_set_data(world, instance, NULL, value->key, value->number);
    }
    fv_rgba color = {0};
    read_color(value, value->key, &color, NULL);
    return fv_instance_set_data_color(world, instance, NULL, value->key, color);
}

static bool apply_look(scene_stage *stage, stage_actor *actor, const thing_settings *settings,
                       fv_error *error) {
    for (int i = 0; i < settings->palette_count; i++) {
        const palette_choice *choice = &settings->palettes[i];
        if (!fv_instance_set_palette(stage->world, actor->instance, choice->slot,
                                     choice->palette)) {
            return stage_fail(stage, "palettes", error);
        }
    }
    for (int i = 0; settings->parameters && i < settings->parameters->count; i++) {
        const fv_tree *value = &settings->parameters->items[i];
        if (!fv_instance_set_parameter(stage->world, actor->instance, value->key, value->number)) {
            return stage_fail(stage, "parameters", error);
        }
    }
    for (int i = 0; settings->data && i < settings->data->count; i++) {
        if (!apply_data(stage->world, actor->instance, &settings->data->items[i])) {
            return stage_fail(stage, "data", error);
        }
    }
    if (settings->has_sort_layer &&
        !fv_instance_set_sort_layer(stage->world, actor->instance, settings->sort_layer)) {
        return stage_fail(stage, "sort_layer", error);
    }
    if (settings->has_priority &&
        !fv_instance_set_priority(stage->world, actor->instance, settings->priority)) {
        return stage_fail(stage, "priority", error);
    }
    return !settings->has_time_scale ||
           fv_instance_set_time_scale(stage->world, actor->instance, settings->time_scale) ||
           stage_fail(stage, "time_scale", error);
}

bool stage_apply_settings(scene_stage *stage, stage_actor *cast, stage_actor *actor,
                          const thing_settings *settings, fv_error *error) {
    return apply_links(stage, cast, actor, settings, error) &&
           (!settings->has_space || apply_space(stage, cast, actor, settings, error)) &&
           apply_surface(stage, cast, actor, settings, error) &&
           apply_look(stage, actor, settings, error);
}

static fv_node node_or_null(const stage_actor *cast, int thing) {
    return thing >= 0 ? cast[thing].node : (fv_node){0};
}

static int carrier_of(const scene_thing *thing) {
    return thing->settings.follow != NOTHING ? thing->settings.follow : thing->settings.parent;
}

static bool make_instance(scene_stage *stage, stage_actor *cast, stage_actor *actor, int copy) {
    const scene_thing *thing = actor->thing;
    fv_play_def def = fv_default_play_def();
    def.parent = node_or_null(cast, thing->settings.parent);
    def.follow = thing->settings.follow == ROOT ? fv_world_root(stage->world)
                                                : node_or_null(cast, thing->settings.follow);
    // Its real frame may not exist yet.
    def.space = &(const fv_space){.type = FV_SPACE_ROOT};
    def.seed = thing->seed + (uint32_t)(copy * stage->script->instance_count);
    def.keep = true;
    def.stopped = thing->stopped;
    def.user_data = thing->name;
    actor->leader = def.follow;
    actor->is_stopped = thing->stopped;
    actor->instance = fv_play(stage->world, thing->effect, &def);
    actor->node = fv_instance_node(stage->world, actor->instance);
    return fv_instance_is_valid(stage->world, actor->instance);
}

static bool make_node(scene_stage *stage, stage_actor *cast, stage_actor *actor) {
    fv_node parent = node_or_null(cast, actor->thing->settings.parent);
    actor->node = fv_node_create(stage->world, parent, fv_transform_at(0, 0, 0));
    return fv_node_is_valid(stage->world, actor->node);
}

static bool place_actor(scene_stage *stage, stage_actor *cast, stage_actor *actor, int copy) {
    const scene_thing *thing = actor->thing;
    if (thing->kind == THING_JOINT) {
        actor->motion.step_start = -1; // It never moves as the timeline says.
        return stage_place_joint(stage, cast, actor);
    }
    actor->offset = stage_copy_offset(stage, carrier_of(thing) == ROOT ? copy : 0);
    return motion_start(&actor->motion, stage->world, actor->node,
                        shifted_pose(thing->pose, actor->offset));
}

static bool make_actor(scene_stage *stage, stage_actor *cast, stage_actor *actor, int copy,
                       fv_error *error) {
    const scene_thing *thing = actor->thing;
    if (!(thing->effect ? make_instance(stage, cast, actor, copy)
                        : make_node(stage, cast, actor))) {
        return stage_fail(stage, thing->effect ? "effect" : "name", error);
    }
    if (!place_actor(stage, cast, actor, copy)) {
        return stage_fail(stage, "position", error);
    }
    if (thing->kind == THING_MODEL && !stage_make_model(stage, actor, error)) {
        return false;
    }
    // A file's name is no name for a node: it might be "root".
    bool is_named = copy == 0 && !(stage->script->is_bare && thing->effect) &&
                    strlen(thing->name) <= FV_MAX_NAME;
    return !is_named || fv_node_set_name(stage->world, actor->node, thing->name) ||
           stage_fail(stage, "name", error);
}

static bool build_copy(scene_stage *stage, int copy, fv_error *error) {
    const scene_script *script = stage->script;
    stage_actor *cast = stage_cast(stage, copy);
    for (int i = 0; i < script->thing_count; i++) {
        stage_actor *actor = &cast[script->order[i]];
        actor->thing = &script->things[script->order[i]];
        if (!make_actor(stage, cast, actor, copy, error)) {
            return fail_inside_item(error, actor->thing->list, actor->thing->number);
        }
    }
    // Spaces come last, because anything can be a frame: even a node inside the instance.
    for (int i = 0; i < script->thing_count; i++) {
        const scene_thing *thing = &script->things[i];
        if (thing->effect && !(apply_space(stage, cast, &cast[i], &thing->settings, error) &&
                               apply_surface(stage, cast, &cast[i], &thing->settings, error) &&
                               apply_look(stage, &cast[i], &thing->settings, error))) {
            return fail_inside_item(error, thing->list, thing->number);
        }
    }
    return true;
}

bool stage_build(scene_stage *stage, const scene_script *script, const fv_world_def *def,
                 int copies, double spacing, fv_error *error) {
    *stage = (scene_stage){
        .script = script, .copies = copies, .spacing = spacing, .seek_step = 1.0 / 60};
    fv_world_def limited = *def;
    limited.decals = script->decal_limits;
    stage->world = fv_world_create(&limited, error);
    if (!stage->world) {
        return false;
    }
    stage->actors = calloc((size_t)copies * (size_t)script->thing_count + 1, sizeof(stage_actor));
    stage->models = calloc((size_t)copies * (size_t)script->model_count + 1, sizeof(scene_model));
    stage->decals = calloc((size_t)copies * (size_t)script->decal_count + 1, sizeof(scene_decal));
    stage->materials = calloc((size_t)script->kinds.count + 1, sizeof(fv_decal_material));
    if (!stage->actors || !stage->models || !stage->decals || !stage->materials) {
        return fail_memory(error);
    }
    for (int copy = 0; copy < copies; copy++) {
        if (!build_copy(stage, copy, error)) {
            return false;
        }
    }
    return stage_apply_budget(stage, error);
}

void stage_free(scene_stage *stage) {
    fv_world_destroy(stage->world);
    for (int i = 0; i < stage->model_count; i++) {
        model_pose_free(&stage->models[i].pose);
    }
    name_list_free(&stage->materials_by_kind);
    free(stage->materials);
    free(stage->decals);
    free(stage->models);
    free(stage->actors);
    *stage = (scene_stage){0};
}
