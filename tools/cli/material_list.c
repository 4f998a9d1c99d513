#include "material_list.h"

#include "failure.h"

#include <favilla/json.h>

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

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

/// An edit leaves most of an effect's pipelines as they were, and those are not listed again.
static bool add_material(material_list *list, listed_material item, bool is_edited,
                         fv_error *error) {
    if (item.pipeline.material->shader && !load_shader(list, &item, error)) {
        return false;
    }
    char key[sizeof "0123456789abcdef"];
    snprintf(key, sizeof key, "%016" PRIx64, fv_pipeline_key(&item.pipeline));
    if (!is_edited || !name_list_find(&list->keys, key)) {
        list->items[list->count++] = item;
    }
    return name_list_add(&list->keys, key, error) != NULL;
}

static bool add_materials(material_list *list, const fv_effect *effect, bool is_edited,
                          fv_error *error) {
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
        if (material->type != FV_RENDER_NONE && !add_material(list, item, is_edited, error)) {
            return false;
        }
    }
    return true;
}

/// Holds on to the effect if it adds anything. Instances that share one add it once.
static bool add_effect(void *user, fv_effect *effect, bool is_edited, fv_error *error) {
    material_list *list = user;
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
    int count = list->count;
    bool ok = add_materials(list, effect, is_edited, error);
    if (list->count > count) {
        effects[list->effect_count++] = fv_effect_retain(effect);
    }
    return ok;
}

bool material_list_load(material_list *list, scene *stage, fv_error *error) {
    *list = (material_list){0};
    return scene_visit_effects(stage, add_effect, list, error);
}

void material_list_free(material_list *list) {
    for (int i = 0; i < list->effect_count; i++) {
        fv_effect_release(list->effects[i]);
    }
    for (int i = 0; i < list->shaders.count; i++) {
        fv_shader_destroy(list->shaders.entries[i]->value);
    }
    name_list_free(&list->shaders);
    name_list_free(&list->keys);
    free(list->effects);
    free(list->items);
}
