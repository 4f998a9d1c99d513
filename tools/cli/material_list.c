#include "material_list.h"

#include "import.h"
#include "scene/fields.h"
#include "scene/script.h"

#include <favilla/json.h>

#include <stdlib.h>
#include <string.h>

static bool load_shader(material_list *list, listed_material *item, fv_error *error) {
    const char *path = item->pipeline.material->shader;
    name_entry *entry = name_list_add(&list->shaders, path, error);
    if (entry && !entry->value) {
        fv_file_reader disk = fv_disk_reader();
        entry->value = fv_shader_load(path, &disk, NULL, error);
    }
    item->pipeline.shader = entry ? entry->value : NULL;
    return item->pipeline.shader != NULL;
}

static bool add_materials(material_list *list, const fv_effect *effect, fv_error *error) {
    int count = fv_effect_material_count(effect);
    listed_material *items = realloc(list->items, (list->count + count + 1) * sizeof *items);
    if (!items) {
        return fail_memory(error);
    }
    list->items = items;
    const fv_effect_def *def = fv_effect_definition(effect);
    for (int i = 0; i < count; i++) {
        const fv_material *material = fv_effect_material(effect, i);
        const char *name = i < def->emitter_count ? fv_effect_emitter_name(effect, i)
                                                  : def->decals[i - def->emitter_count].name;
        listed_material item = {effect, name, {.material = material}};
        if (material->type == FV_RENDER_NONE) {
            continue;
        }
        if (material->shader && !load_shader(list, &item, error)) {
            return false;
        }
        items[list->count++] = item;
    }
    return true;
}

/// Holds on to the effect. Instances that share one add it once.
static bool add_effect(material_list *list, fv_effect *effect, fv_error *error) {
    for (int i = list->effect_count - 1; i >= 0; i--) {
        if (list->effects[i] == effect) {
            return true;
        }
    }
    fv_effect **effects = realloc(list->effects, (list->effect_count + 1) * sizeof(fv_effect *));
    if (!effects) {
        return fail_memory(error);
    }
    list->effects = effects;
    effects[list->effect_count++] = fv_effect_retain(effect);
    return add_materials(list, effect, error);
}

/// Takes the tree.
static bool add_scene(material_list *list, fv_tree *tree, const char *path, fv_error *error) {
    scene_script script = {.path = strdup(path), .tree = tree};
    bool ok =
        script.path ? script_read(&script, error) || fail_after(error, path) : fail_memory(error);
    for (int i = 0; ok && i < script.thing_count; i++) {
        ok = !script.things[i].effect || add_effect(list, script.things[i].effect, error);
    }
    ok = ok && (!script.own_kinds || add_effect(list, script.own_kinds, error));
    script_free(&script);
    return ok;
}

static bool add_import(material_list *list, const char *path, fv_error *error) {
    import_result result;
    if (!import_file(path, &result, error)) {
        return false;
    }
    bool ok = add_effect(list, result.effect, error);
    import_result_free(&result);
    return ok;
}

bool material_list_load(material_list *list, const char *path, fv_error *error) {
    *list = (material_list){0};
    if (import_recognizes(path)) {
        return add_import(list, path, error);
    }
    char target[FV_MAX_PATH + 1];
    fv_tree *tree = fv_json_load(path, NULL, error);
    if (!tree || !fv_file_follow_links(path, target, error)) {
        fv_json_free(tree);
        return false;
    }
    if (kind_of_file(tree) == FILE_SCENE) {
        return add_scene(list, tree, target, error);
    }
    fv_effect *effect = fv_effect_from_json_tree(tree, target, NULL, error);
    bool ok = effect && add_effect(list, effect, error);
    fv_effect_release(effect);
    fv_json_free(tree);
    return ok;
}

void material_list_free(material_list *list) {
    for (int i = 0; i < list->effect_count; i++) {
        fv_effect_release(list->effects[i]);
    }
    for (int i = 0; i < list->shaders.count; i++) {
        fv_shader_destroy(list->shaders.entries[i]->value);
    }
    name_list_free(&list->shaders);
    free(list->effects);
    free(list->items);
}
