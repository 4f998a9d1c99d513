// Reads what a thing is given at the start and what a `set` can change.
#include "read.h"

#include <favilla/json.h>

#include <stdlib.h>
#include <strings.h>

static bool read_frame(scene_reader *reader, const fv_tree *space, thing_settings *settings) {
    static const char *const keys[] = {"node", NULL};
    settings->space = FV_SPACE_NODE;
    bool ok = fv_tree_check_members(space, keys, "", reader->error) &&
              require(space, "node", reader->error) &&
              read_reference(reader, space, "node", &settings->frame);
    return ok || fail_inside(reader->error, "space");
}

static bool read_space(scene_reader *reader, const fv_tree *object, thing_settings *settings) {
    static const char *const words[] = {
        [FV_SPACE_LOCAL] = "local", [FV_SPACE_WORLD] = "world", [FV_SPACE_ROOT] = "root"};
    const fv_tree *space = given(object, "space");
    settings->has_space = fv_tree_member(object, "space") != NULL;
    settings->overrides_space = space != NULL;
    if (!space) {
        return true;
    }
    if (space->type == FV_TREE_OBJECT) {
        return read_frame(reader, space, settings);
    }
    const char *choices = "\"local\", \"world\", \"root\" or { \"node\": name }";
    if (space->type != FV_TREE_STRING) {
        return fail_field(reader->error, "space", "must be %s", choices);
    }
    for (int type = FV_SPACE_LOCAL; type <= FV_SPACE_ROOT; type++) {
        if (strcasecmp(space->string, words[type]) == 0) {
            settings->space = (fv_space_type)type;
            return true;
        }
    }
    return fail_field(reader->error, "space", "unknown keyword \"%.60s\"; expected %s",
                      space->string, choices);
}

// The user's names differ by letter case, so each is read from an object that holds it alone.
static fv_tree only_member(const fv_tree *member) {
    return (fv_tree){.type = FV_TREE_OBJECT, .count = 1, .items = member};
}

// A list of keys, or an object with "palette" and "blend", as in an effect.
static fv_palette *read_inline_palette(const fv_tree *value, fv_error *error) {
    fv_tree keys = *value;
    keys.key = "palette";
    fv_tree object = value->type == FV_TREE_OBJECT ? *value : only_member(&keys);
    fv_tree file;
    if (!make_whole_file(&object, &file, error)) {
        return NULL;
    }
    fv_palette *palette = fv_palette_from_tree(&file, NULL, NULL, error);
    free((void *)file.items);
    return palette;
}

static fv_palette *load_palette_once(scene_reader *reader, const char *path) {
    name_entry *file = name_list_add(&reader->palettes, path, reader->error);
    if (!file) {
        return NULL;
    }
    file->value =
        file->value ? fv_palette_retain(file->value) : fv_palette_load(path, reader->error);
    return file->value;
}

static bool read_palette(scene_reader *reader, const fv_tree *member, palette_choice *choice) {
    choice->slot = member->key;
    if (member->type == FV_TREE_NULL) {
        return true;
    }
    if (member->type == FV_TREE_STRING) {
        char path[FV_MAX_PATH + 1];
        fv_tree object = only_member(member);
        if (!read_file_name(reader, &object, member->key, path)) {
            return false;
        }
        choice->palette = load_palette_once(reader, path);
    } else {
        choice->palette = read_inline_palette(member, reader->error);
    }
    return choice->palette || fail_field(reader->error, member->key, "%s", reader->error->message);
}

static bool check_map(const fv_tree *map, const char *key, int limit, fv_error *error) {
    if (!fv_tree_check_type(map, FV_TREE_OBJECT, key, error)) {
        return false;
    }
    return map->count <= limit ||
           fail_field(error, key, "has %d items; the limit is %d", map->count, limit);
}

static bool read_palettes(scene_reader *reader, const fv_tree *object, thing_settings *settings) {
    const fv_tree *map = given(object, "palettes");
    if (!map) {
        return true;
    }
    if (!check_map(map, "palettes", FV_MAX_PALETTES, reader->error)) {
        return false;
    }
    settings->palettes = calloc((size_t)map->count + 1, sizeof *settings->palettes);
    if (!settings->palettes) {
        return fail_memory(reader->error);
    }
    settings->palette_count = map->count;
    for (int i = 0; i < map->count; i++) {
        if (!read_palette(reader, &map->items[i], &settings->palettes[i])) {
            return fail_inside(reader->error, "palettes");
        }
    }
    return true;
}

static bool read_parameters(const fv_tree *object, thing_settings *settings, fv_error *error) {
    const fv_tree *map = given(object, "parameters");
    if (!map) {
        return true;
    }
    if (!check_map(map, "parameters", FV_MAX_PARAMETERS, error)) {
        return false;
    }
    for (int i = 0; i < map->count; i++) {
        if (!fv_tree_check_type(&map->items[i], FV_TREE_NUMBER, map->items[i].key, error)) {
            return fail_inside(error, "parameters");
        }
    }
    settings->parameters = map;
    return true;
}

static bool read_data(const fv_tree *object, thing_settings *settings, fv_error *error) {
    settings->data = given(object, "data");
    if (settings->data && !fv_tree_check_type(settings->data, FV_TREE_OBJECT, "data", error)) {
        return false;
    }
    for (int i = 0; settings->data && i < settings->data->count; i++) {
        const fv_tree *value = &settings->data->items[i];
        fv_rgba color;
        if (value->type != FV_TREE_NUMBER && value->type != FV_TREE_NULL &&
            !read_color(value, value->key, &color, error)) {
            return fail_inside(error, "data");
        }
    }
    return true;
}

// A whole number, at most `limit` from 0.
static bool read_level(const fv_tree *object, const char *key, int limit, int *value,
                       fv_error *error) {
    double level = 0;
    if (!read_number(object, key, -limit, limit, &level, error)) {
        return false;
    }
    *value = (int)level;
    return level == floor(level) ||
           fail_field(error, key, "must be a whole number, not %.12g", level);
}

static bool read_surface(scene_reader *reader, const fv_tree *object, thing_settings *settings) {
    const fv_tree *name = given(object, "surface");
    settings->has_surface = fv_tree_member(object, "surface") != NULL;
    if (!read_reference(reader, object, "surface", &settings->surface)) {
        return false;
    }
    return !name ||
           (settings->surface >= 0 &&
            reader->script->things[settings->surface].kind == THING_MODEL) ||
           fail_field(reader->error, "surface", "\"%s\" is not a model", name->string);
}

bool read_settings(scene_reader *reader, const fv_tree *object, thing_settings *settings) {
    *settings = default_settings();
    settings->has_parent = fv_tree_member(object, "parent") != NULL;
    settings->has_follow = fv_tree_member(object, "follow") != NULL;
    settings->has_time_scale = fv_tree_member(object, "time_scale") != NULL;
    settings->has_sort_layer = fv_tree_member(object, "sort_layer") != NULL;
    settings->has_priority = fv_tree_member(object, "priority") != NULL;
    return read_reference(reader, object, "parent", &settings->parent) &&
           read_reference(reader, object, "follow", &settings->follow) &&
           read_surface(reader, object, settings) && read_space(reader, object, settings) &&
           read_number(object, "time_scale", 0, FV_MAX_NUMBER, &settings->time_scale,
                       reader->error) &&
           read_palettes(reader, object, settings) &&
           read_parameters(object, settings, reader->error) &&
           read_data(object, settings, reader->error) &&
           read_level(object, "sort_layer", FV_MAX_LAYER, &settings->sort_layer, reader->error) &&
           read_level(object, "priority", FV_MAX_PRIORITY, &settings->priority, reader->error);
}
