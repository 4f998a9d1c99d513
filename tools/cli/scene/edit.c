// A `set` by path, which changes one instance and leaves the others of its effect alone.
#include "fields.h"
#include "stage.h"

#include <favilla/json.h>

#include <stdlib.h>

// Frees the lists and objects under a value that move_paths made.
static void free_items(const fv_tree *value) {
    for (int i = 0; i < value->count; i++) {
        free_items(&value->items[i]);
    }
    free((void *)value->items);
}

// Copies a value, with the paths in it taken from `effect_file`. They are kept in `paths`.
static bool move_paths(const fv_tree *from, fv_tree *to, const char *effect_file, name_list *paths,
                       fv_error *error) {
    fv_tree *items = calloc((size_t)from->count + 1, sizeof *items);
    *to = *from;
    to->items = items;
    to->count = items ? from->count : 0;
    if (!items) {
        return fail_memory(error);
    }
    if (from->is_path) {
        char path[FV_MAX_PATH + 1];
        if (!fv_resolve_path(effect_file, from->string, path, sizeof path)) {
            return fv_fail(error, FV_ERROR_LIMIT, "a path is over %d bytes long", FV_MAX_PATH);
        }
        const name_entry *kept = name_list_add(paths, path, error);
        to->string = kept ? kept->name : NULL;
        return kept != NULL;
    }
    for (int i = 0; i < from->count; i++) {
        if (!move_paths(&from->items[i], &items[i], effect_file, paths, error)) {
            return false;
        }
    }
    return true;
}

// The same effect as if it stood in the scene's file, since a new value's paths start there.
static fv_effect *copy_into_scene(const scene_script *script, const scene_thing *instance,
                                  fv_error *error) {
    const fv_tree *original = fv_effect_get(instance->effect, "", error);
    fv_tree moved = {0};
    name_list paths = {0};
    fv_effect *copy = NULL;
    if (original && move_paths(original, &moved, instance->effect_file, &paths, error)) {
        copy = fv_effect_from_json_tree(&moved, script->path, NULL, error);
    }
    free_items(&moved);
    name_list_free(&paths);
    return copy;
}

bool stage_edit_effect(scene_stage *stage, stage_actor *actor, const scene_entry *entry,
                       fv_error *error) {
    fv_instance_info state = {0};
    fv_instance_get_info(stage->world, actor->instance, &state);
    fv_effect *effect = actor->thing->effect_file && !actor->is_edited
                            ? copy_into_scene(stage->script, actor->thing, error)
                            : fv_effect_clone(state.effect, error);
    if (!effect || !fv_effect_set_json_tree(effect, entry->path, entry->value, NULL, error)) {
        fv_effect_release(effect);
        forget_file(error, stage->script->path);
        return fail_after(error, "set");
    }
    bool ok = fv_instance_set_effect(stage->world, actor->instance, effect) ||
              stage_fail(stage, "set", error);
    fv_effect_release(effect);
    actor->is_edited = true;
    return ok;
}
