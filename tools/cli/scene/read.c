// Reads the top of a scene file: the camera, the nodes, the models and the instances.
#include "read.h"

#include "import.h"

#include <favilla/json.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define POSE_KEYS "name", "parent", "position", "rotation", "scale"

// One of the file's lists of things.
typedef struct thing_list {
    const char *key;
    const char *unnamed; // With a number after it, the name of one that has none.
    const char *required;
    const char *const *keys;
} thing_list;

static const thing_list thing_lists[THING_JOINT] = {
    [THING_NODE] = {"nodes", "node", "name", (const char *const[]){POSE_KEYS, NULL}},
    [THING_MODEL] = {"models", "model", "file",
                     (const char *const[]){POSE_KEYS, "file", "animation", NULL}},
    [THING_INSTANCE] = {"instances", "instance", "effect",
                        (const char *const[]){POSE_KEYS, "effect", "follow", "surface", "space",
                                              "seed", "palettes", "parameters", "data",
                                              "sort_layer", "time_scale", "priority", "stopped",
                                              NULL}},
};

static int compare_names(const void *a, const void *b) {
    return strcmp(((const name_index *)a)->name, ((const name_index *)b)->name);
}

static bool refuse_name(const scene_reader *reader, const char *key, const char *name) {
    for (int i = 0; i < reader->name_count; i++) {
        if (strcasecmp(reader->names[i].name, name) == 0) {
            return fail_field(reader->error, key,
                              "no node, model or instance is named \"%s\"; did you mean \"%s\"?",
                              name, reader->names[i].name);
        }
    }
    return fail_field(reader->error, key, "no node, model or instance is named \"%.*s\"",
                      FV_MAX_NAME, name);
}

int find_listed_thing(const scene_reader *reader, const char *name) {
    const name_index *found = bsearch(&(name_index){.name = name}, reader->names,
                                      (size_t)reader->name_count, sizeof *found, compare_names);
    return found ? found->thing : NOTHING;
}

bool read_reference(scene_reader *reader, const fv_tree *object, const char *key, int *thing) {
    const char *name = NULL;
    if (!read_text(object, key, &name, reader->error)) {
        return false;
    }
    if (!name) {
        return true;
    }
    *thing = strcmp(name, "root") == 0 ? ROOT : find_listed_thing(reader, name);
    if (*thing == NOTHING && !find_joint(reader, name, thing)) {
        return fail_after(reader->error, key);
    }
    return *thing != NOTHING || refuse_name(reader, key, name);
}

bool read_file_name(scene_reader *reader, const fv_tree *object, const char *key,
                    char path[FV_MAX_PATH + 1]) {
    const char *name = "";
    if (!read_text(object, key, &name, reader->error)) {
        return false;
    }
    if (!fv_resolve_path(reader->script->path, name, path, FV_MAX_PATH + 1)) {
        return fail_field(reader->error, key, "the path is over %d bytes long", FV_MAX_PATH);
    }
    return name_list_add(&reader->script->files, path, reader->error) != NULL;
}

bool make_whole_file(const fv_tree *object, fv_tree *file, fv_error *error) {
    fv_tree *members = calloc((size_t)object->count + 1, sizeof *members);
    *file = (fv_tree){.type = FV_TREE_OBJECT, .count = object->count, .items = members};
    if (!members) {
        return fail_memory(error);
    }
    for (int i = 0; i < object->count; i++) {
        members[i] = object->items[i];
    }
    if (!fv_tree_member(object, "favilla")) {
        members[file->count++] =
            (fv_tree){.type = FV_TREE_NUMBER, .key = "favilla", .number = FV_FORMAT_VERSION};
    }
    return true;
}

static bool read_camera(const fv_tree *object, scene_camera *camera, fv_error *error) {
    static const char *const keys[] = {"position", "target", "fov", "height", NULL};
    *camera = (scene_camera){.position = {0, 0, 5}, .fov = DEFAULT_FOV};
    camera->is_orthographic = given(object, "height") != NULL;
    if (!fv_tree_check_members(object, keys, "", error) ||
        !read_vector(object, "position", &camera->position, error) ||
        !read_vector(object, "target", &camera->target, error) ||
        !read_number(object, "fov", 0.001, 179, &camera->fov, error) ||
        !read_number(object, "height", 1e-6, FV_MAX_COORDINATE, &camera->height, error)) {
        return false;
    }
    if (camera->is_orthographic && given(object, "fov")) {
        return fail_field(error, "height", "a camera has \"fov\" or \"height\", not both");
    }
    fv_vec3 from = camera->position;
    fv_vec3 to = camera->target;
    return from.x != to.x || from.y != to.y || from.z != to.z ||
           fail_field(error, "target", "must not be the same point as \"position\"");
}

// Names come first, so that a thing can refer to one that is listed after it.
static bool read_name(const fv_tree *object, scene_thing *thing, fv_error *error) {
    const thing_list *list = &thing_lists[thing->kind];
    char numbered[32];
    snprintf(numbered, sizeof numbered, "%s%d", list->unnamed, thing->number);
    const char *name = numbered;
    if (!fv_tree_check_members(object, list->keys, "", error) ||
        !require(object, list->required, error) || !read_text(object, "name", &name, error)) {
        return false;
    }
    if (strlen(name) > FV_MAX_NAME) {
        return fail_field(error, "name", "is over %d bytes long", FV_MAX_NAME);
    }
    if (strcmp(name, "root") == 0) {
        return fail_field(error, "name", "\"root\" is the root's own name");
    }
    thing->name = strdup(name);
    return thing->name || fail_memory(error);
}

static bool add_things(scene_reader *reader, const fv_tree *list, thing_kind kind) {
    scene_script *script = reader->script;
    for (int i = 0; i < list->count; i++) {
        int index = script->thing_count++;
        scene_thing *added = &script->things[index];
        *added = (scene_thing){.kind = kind,
                               .list = thing_lists[kind].key,
                               .number = i,
                               .pose = rest_pose(),
                               .next_joint = NOTHING};
        if (!read_name(&list->items[i], added, reader->error)) {
            return fail_inside_item(reader->error, added->list, i);
        }
        reader->names[reader->name_count++] = (name_index){added->name, index};
    }
    return true;
}

static bool sort_names(scene_reader *reader) {
    const scene_script *script = reader->script;
    qsort(reader->names, (size_t)script->thing_count, sizeof *reader->names, compare_names);
    for (int i = 1; i < script->thing_count; i++) {
        if (compare_names(&reader->names[i - 1], &reader->names[i]) == 0) {
            int a = reader->names[i - 1].thing;
            int b = reader->names[i].thing;
            const scene_thing *first = &script->things[a < b ? a : b];
            const scene_thing *second = &script->things[a < b ? b : a];
            fail_field(reader->error, "name", "duplicate name: %s[%d] is also \"%s\"", first->list,
                       first->number, first->name);
            return fail_inside_item(reader->error, second->list, second->number);
        }
    }
    return true;
}

static bool read_inline_effect(scene_reader *reader, const fv_tree *object, scene_thing *instance) {
    fv_tree file;
    if (!make_whole_file(object, &file, reader->error)) {
        return false;
    }
    instance->effect = fv_effect_from_json_tree(&file, reader->script->path, NULL, reader->error);
    free((void *)file.items);
    if (!instance->effect) {
        forget_file(reader->error, reader->script->path);
        return fail_inside(reader->error, "effect");
    }
    return true;
}

// An effect's path starts with the scene's folder, unless it is absolute.
static const char *path_from_scene(const scene_script *script, const char *path) {
    size_t folder_length = (size_t)(file_base_name(script->path) - script->path);
    return strncmp(path, script->path, folder_length) == 0 ? path + folder_length : path;
}

// Instances of one file share one effect, and so one batch.
static fv_effect *load_effect_once(scene_reader *reader, const char *path) {
    name_entry *file = name_list_add(&reader->effects, path, reader->error);
    if (!file) {
        return NULL;
    }
    file->value = file->value ? fv_effect_retain(file->value) : fv_effect_load(path, reader->error);
    return file->value;
}

static bool read_effect(scene_reader *reader, const fv_tree *object, scene_thing *instance) {
    const fv_tree *effect = given(object, "effect");
    if (effect->type == FV_TREE_OBJECT) {
        return read_inline_effect(reader, effect, instance);
    }
    if (effect->type != FV_TREE_STRING) {
        return fail_field(reader->error, "effect", "must be a path or an effect");
    }
    char path[FV_MAX_PATH + 1];
    if (!read_file_name(reader, object, "effect", path)) {
        return false;
    }
    if (import_recognizes(path)) {
        return fail_field(reader->error, "effect",
                          "%s is another engine's file; convert it with `favilla import`", path);
    }
    instance->effect = load_effect_once(reader, path);
    if (!instance->effect) {
        return fail_after(reader->error, "effect");
    }
    instance->effect_file = path_from_scene(reader->script, fv_effect_path(instance->effect));
    return true;
}

static bool read_instance(scene_reader *reader, const fv_tree *object, scene_thing *instance) {
    double seed = instance->number;
    if (!read_whole_number(object, "seed", UINT32_MAX, &seed, reader->error) ||
        !read_bool(object, "stopped", &instance->stopped, reader->error) ||
        !read_effect(reader, object, instance)) {
        return false;
    }
    instance->seed = (uint32_t)seed;
    offer_joints_to_effect(reader, instance->effect);
    return true;
}

static bool read_thing(scene_reader *reader, const fv_tree *object, scene_thing *thing) {
    bool is_given[CHANNEL_COUNT];
    return read_pose(object, &thing->pose, is_given, reader->error) &&
           read_settings(reader, object, &thing->settings) &&
           (thing->kind != THING_INSTANCE || read_instance(reader, object, thing));
}

// Models' files come first, since anything can sit in one of their joints.
static bool read_things(scene_reader *reader, const fv_tree lists[THING_JOINT]) {
    scene_thing *things = reader->script->things;
    for (scene_thing *thing = things; thing < things + reader->name_count; thing++) {
        if (thing->kind == THING_MODEL &&
            !read_model(reader, &lists[THING_MODEL].items[thing->number], thing)) {
            return fail_inside_item(reader->error, thing->list, thing->number);
        }
    }
    for (scene_thing *thing = things; thing < things + reader->name_count; thing++) {
        if (!read_thing(reader, &lists[thing->kind].items[thing->number], thing)) {
            return fail_inside_item(reader->error, thing->list, thing->number);
        }
    }
    return true;
}

static bool read_cast(scene_reader *reader, const fv_tree *file) {
    scene_script *script = reader->script;
    fv_tree lists[THING_JOINT];
    size_t count = 0;
    for (int kind = 0; kind < THING_JOINT; kind++) {
        if (!read_list(file, thing_lists[kind].key, &lists[kind], reader->error)) {
            return false;
        }
        count += (size_t)lists[kind].count;
    }
    if (count > MAX_THINGS) {
        return fv_fail(reader->error, FV_ERROR_LIMIT,
                       "the scene has %zu nodes, models and instances; the limit is %d", count,
                       MAX_THINGS);
    }
    script->instance_count = lists[THING_INSTANCE].count;
    script->model_count = lists[THING_MODEL].count;
    // Joints are added as they are named, and must not move the others.
    script->things =
        calloc(script->model_count > 0 ? MAX_THINGS : count + 1, sizeof *script->things);
    reader->names = calloc(count + 1, sizeof *reader->names);
    if (!script->things || !reader->names) {
        return fail_memory(reader->error);
    }
    for (int kind = 0; kind < THING_JOINT; kind++) {
        if (!add_things(reader, &lists[kind], kind)) {
            return false;
        }
    }
    return sort_names(reader) && read_things(reader, lists);
}

static bool read_header(scene_script *script, fv_error *error) {
    static const char *const keys[] = {"favilla",      "camera", "nodes",  "instances",
                                       "timeline",     "models", "decals", "palettes",
                                       "decal_limits", "budget", NULL};
    const fv_tree *file = script->tree;
    double version = 0;
    if (!fv_tree_check_members(file, keys, "", error) || !require(file, "favilla", error) ||
        !read_number(file, "favilla", -FV_MAX_NUMBER, FV_MAX_NUMBER, &version, error)) {
        return false;
    }
    if (version != FV_FORMAT_VERSION) {
        return fail_field(error, "favilla", "the file has format version %g, not %d", version,
                          FV_FORMAT_VERSION);
    }
    const fv_tree *camera = given(file, "camera");
    script->has_camera = camera != NULL;
    return !camera ||
           (fv_tree_check_type(camera, FV_TREE_OBJECT, "camera", error) &&
            (read_camera(camera, &script->camera, error) || fail_inside(error, "camera")));
}

bool script_read(scene_script *script, fv_error *error) {
    scene_reader reader = {.script = script, .error = error};
    fv_tree timeline;
    bool ok = read_header(script, error) && read_decal_setup(script, error) &&
              read_cast(&reader, script->tree) && list_kinds(script, error) &&
              read_budget(&reader) && read_list(script->tree, "timeline", &timeline, error) &&
              read_timeline(&reader, &timeline) && script_find_order(script, error);
    free(reader.names);
    name_list_free(&reader.joints);
    name_list_free(&reader.decals);
    name_list_free(&reader.effects);
    name_list_free(&reader.palettes);
    return ok;
}
