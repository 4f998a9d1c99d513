// Reads a scene's models, and makes things of the joints that it names.
#include "read.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool load_asset(scene_asset *asset, const char *path, fv_error *error) {
    asset->source = model_load(path, error);
    if (!asset->source) {
        return false;
    }
    asset->geometries = model_make_geometries(asset->source, error);
    return asset->geometries || fail_after(error, path);
}

void asset_free(scene_asset *asset) {
    if (asset) {
        model_free_geometries(asset->source, asset->geometries);
        model_free(asset->source);
    }
    free(asset);
}

static bool note_files(scene_script *script, const model *source, fv_error *error) {
    bool ok = true;
    for (int i = 0; ok && i < source->file_count; i++) {
        ok = name_list_add(&script->files, source->files[i], error) != NULL;
    }
    for (int i = 0; ok && i < source->image_count; i++) {
        const model_image *texture = &source->images[i];
        ok = texture->bytes || name_list_add(&script->files, texture->name, error) != NULL;
    }
    return ok;
}

const scene_asset *script_load_asset(scene_script *script, const char *path, fv_error *error) {
    name_entry *file = name_list_add(&script->assets, path, error);
    if (!file || file->value) {
        return file ? file->value : NULL;
    }
    scene_asset *asset = calloc(1, sizeof *asset);
    file->value = asset;
    if (!asset) {
        fail_memory(error);
        return NULL;
    }
    return load_asset(asset, path, error) && note_files(script, asset->source, error) ? asset
                                                                                      : NULL;
}

bool read_animation(const fv_tree *object, const model *source, int *clip, fv_error *error) {
    const fv_tree *value = given(object, "animation");
    *clip = REST_POSE;
    if (!value) {
        return true;
    }
    char number[32];
    snprintf(number, sizeof number, "%.12g", value->number);
    if (value->type != FV_TREE_STRING && value->type != FV_TREE_NUMBER) {
        return fail_field(error, "animation", "must be a number or a name");
    }
    return model_choose_clip(source, value->type == FV_TREE_STRING ? value->string : number, clip,
                             error) ||
           fail_after(error, "animation");
}

bool read_model(scene_reader *reader, const fv_tree *object, scene_thing *thing) {
    char path[FV_MAX_PATH + 1];
    if (!read_file_name(reader, object, "file", path)) {
        return false;
    }
    thing->asset = script_load_asset(reader->script, path, reader->error);
    if (!thing->asset) {
        return fail_after(reader->error, "file");
    }
    return read_animation(object, thing->asset->source, &thing->clip, reader->error);
}

// A model's own name may hold slashes, so each is tried.
static int find_owner(const scene_reader *reader, const char *name, const char **joint) {
    for (const char *slash = strchr(name, '/'); slash && slash - name <= FV_MAX_NAME;
         slash = strchr(slash + 1, '/')) {
        char owner[FV_MAX_NAME + 1];
        snprintf(owner, sizeof owner, "%.*s", (int)(slash - name), name);
        int thing = find_listed_thing(reader, owner);
        if (thing != NOTHING && reader->script->things[thing].kind == THING_MODEL) {
            *joint = slash + 1;
            return thing;
        }
    }
    return NOTHING;
}

static scene_thing *add_joint(scene_reader *reader, const char *name, int owner, int node) {
    scene_script *script = reader->script;
    if (script->thing_count == MAX_THINGS) {
        fv_fail(reader->error, FV_ERROR_LIMIT,
                "the scene has over %d nodes, models, joints and instances", MAX_THINGS);
        return NULL;
    }
    scene_thing *holder = &script->things[owner];
    scene_thing *joint = &script->things[script->thing_count];
    *joint = (scene_thing){.kind = THING_JOINT,
                           .name = strdup(name),
                           .list = holder->list,
                           .number = holder->number,
                           .pose = rest_pose(),
                           .settings = default_settings(),
                           .joint = node,
                           .next_joint = holder->next_joint};
    joint->settings.parent = owner;
    holder->next_joint = script->thing_count++;
    return joint->name || fail_memory(reader->error) ? joint : NULL;
}

bool find_joint(scene_reader *reader, const char *name, int *thing) {
    scene_script *script = reader->script;
    const char *joint = NULL;
    int owner = find_owner(reader, name, &joint);
    *thing = NOTHING;
    if (owner == NOTHING) {
        return true;
    }
    name_entry *known = name_list_add(&reader->joints, name, reader->error);
    if (known && !known->value) {
        int node = model_find_node(script->things[owner].asset->source, joint);
        if (node < 0) {
            return fv_fail(reader->error, FV_ERROR_NOT_FOUND,
                           "the model \"%s\" has no joint named \"%.*s\"",
                           script->things[owner].name, FV_MAX_NAME, joint);
        }
        known->value = add_joint(reader, name, owner, node);
    }
    if (!known || !known->value) {
        return false;
    }
    *thing = (int)((scene_thing *)known->value - script->things);
    return true;
}

// If the name is wrong, the world says so when the effect is played.
static void offer_joint(scene_reader *reader, const char *name) {
    int thing;
    if (name && find_listed_thing(reader, name) == NOTHING) {
        find_joint(reader, name, &thing);
    }
}

void offer_joints_to_effect(scene_reader *reader, const fv_effect *effect) {
    const fv_effect_def *def = fv_effect_definition(effect);
    for (int i = 0; i < def->emitter_count; i++) {
        offer_joint(reader, def->emitters[i].space.node);
    }
}

void offer_joints_to_value(scene_reader *reader, const fv_tree *value) {
    offer_joint(reader, value->string);
    for (int i = 0; i < value->count; i++) {
        offer_joints_to_value(reader, &value->items[i]);
    }
}
