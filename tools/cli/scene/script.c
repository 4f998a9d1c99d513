// What scripts are made of, and the scripts that stand for a bare effect or model.
#include "script.h"

#include "fields.h"
#include "json_text.h"

#include <favilla/json.h>

#include <stdlib.h>
#include <string.h>

thing_settings default_settings(void) {
    return (thing_settings){.parent = ROOT, .follow = NOTHING, .surface = NOTHING, .time_scale = 1};
}

thing_pose rest_pose(void) {
    return (thing_pose){.channels[CHANNEL_SCALE] = {1, 1, 1}};
}

thing_pose shifted_pose(thing_pose pose, fv_vec3 offset) {
    fv_vec3 *position = &pose.channels[CHANNEL_POSITION];
    *position = (fv_vec3){position->x + offset.x, position->y + offset.y, position->z + offset.z};
    return pose;
}

const char *describe_thing(const scene_thing *thing) {
    static const char *const words[] = {[THING_NODE] = "a node",
                                        [THING_MODEL] = "a model",
                                        [THING_INSTANCE] = "an instance",
                                        [THING_JOINT] = "a joint"};
    return words[thing->kind];
}

// "fire" for "effects/fire.json". A file's name need not be UTF-8, but an instance's must be.
static char *name_after_file(const char *path) {
    char *stem = strndup(file_base_name(path), (size_t)file_stem_length(path));
    char *quoted = json_quote(stem, NULL);
    if (!quoted) {
        free(stem);
        return strdup("effect");
    }
    fv_json_free(quoted);
    return stem;
}

// An effect may name frames that only a game has. Nodes at the origin stand in for them, since
// while nothing moves every space gives the same picture.
static bool add_stand_ins(scene_script *script, const fv_effect_def *def, fv_error *error) {
    name_list frames = {0};
    for (int i = 0; i < def->emitter_count; i++) {
        const fv_space_def *space = &def->emitters[i].space;
        if (space->type == FV_SPACE_NODE && strcmp(space->node, "root") != 0 &&
            !name_list_add(&frames, space->node, error)) {
            name_list_free(&frames);
            return false;
        }
    }
    bool ok = true;
    for (int i = 0; ok && i < frames.count; i++) {
        scene_thing *node = &script->things[script->thing_count++];
        *node = (scene_thing){.name = strdup(frames.entries[i]->name),
                              .list = "nodes",
                              .number = i,
                              .pose = rest_pose(),
                              .settings = default_settings()};
        ok = node->name || fail_memory(error);
    }
    name_list_free(&frames);
    return ok;
}

bool script_wrap_effect(scene_script *script, fv_effect *effect, fv_error *error) {
    const fv_effect_def *def = fv_effect_definition(effect);
    script->is_bare = true;
    script->decal_limits = fv_default_world_def().decals;
    script->things = calloc((size_t)def->emitter_count + 1, sizeof *script->things);
    if (!script->things) {
        return fail_memory(error);
    }
    if (!add_stand_ins(script, def, error)) {
        return false;
    }
    scene_thing *instance = &script->things[script->thing_count++];
    *instance = (scene_thing){.kind = THING_INSTANCE,
                              .name = name_after_file(script->files.entries[0]->name),
                              .list = "instances",
                              .pose = rest_pose(),
                              .settings = default_settings(),
                              .effect = fv_effect_retain(effect)};
    script->instance_count = 1;
    return instance->name ? script_find_order(script, error) : fail_memory(error);
}

bool script_wrap_model(scene_script *script, fv_error *error) {
    const scene_asset *asset = script_load_asset(script, script->path, error);
    if (!asset) {
        return false;
    }
    script->is_bare = true;
    script->decal_limits = fv_default_world_def().decals;
    script->things = calloc(1, sizeof *script->things);
    if (!script->things) {
        return fail_memory(error);
    }
    script->thing_count = script->model_count = 1;
    script->things[0] = (scene_thing){.kind = THING_MODEL,
                                      .name = strdup("model0"),
                                      .list = "models",
                                      .pose = rest_pose(),
                                      .settings = default_settings(),
                                      .asset = asset,
                                      .clip = asset->source->clip_count > 0 ? 0 : REST_POSE,
                                      .next_joint = NOTHING};
    return script->things[0].name ? script_find_order(script, error) : fail_memory(error);
}

static void free_settings(thing_settings *settings) {
    for (int i = 0; i < settings->palette_count; i++) {
        fv_palette_release(settings->palettes[i].palette);
    }
    free(settings->palettes);
}

static void free_order(decal_order *order) {
    if (order) {
        free(order->receivers);
    }
    free(order);
}

void script_free(scene_script *script) {
    for (int i = 0; i < script->thing_count; i++) {
        free(script->things[i].name);
        free_settings(&script->things[i].settings);
        fv_effect_release(script->things[i].effect);
    }
    for (int i = 0; i < script->entry_count; i++) {
        free_settings(&script->entries[i].settings);
        free_order(script->entries[i].decal);
    }
    for (int i = 0; i < script->assets.count; i++) {
        asset_free(script->assets.entries[i]->value);
    }
    name_list_free(&script->assets);
    name_list_free(&script->kinds);
    fv_effect_release(script->own_kinds);
    free(script->things);
    free(script->order);
    free(script->entries);
    name_list_free(&script->files);
    fv_json_free(script->tree);
    free(script->path);
}
