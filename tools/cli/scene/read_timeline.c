// Reads a scene's timeline, and puts it in order.
#include "read.h"

#include <stdlib.h>
#include <strings.h>

// The keys of each action: first the one that names it, then "time", then its own.
static const char *const *const action_keys[ACTION_COUNT] = {
    [ACTION_MOVE] = (const char *const[]){"move", "time", "position", "rotation", "scale", "over",
                                          "teleport", NULL},
    [ACTION_EMIT] = (const char *const[]){"emit", "time", "count", "emitter", NULL},
    [ACTION_SET] =
        (const char *const[]){"set", "time", "parent", "follow", "surface", "space", "time_scale",
                              "palettes", "parameters", "data", "sort_layer", "priority", "path",
                              "value", "animation", NULL},
    [ACTION_STOP] = (const char *const[]){"stop", "time", "clear", NULL},
    [ACTION_PAUSE] = (const char *const[]){"pause", "time", NULL},
    [ACTION_PLAY] = (const char *const[]){"play", "time", NULL},
    [ACTION_SEEK] = (const char *const[]){"seek", "time", "to", NULL},
    [ACTION_DESTROY] = (const char *const[]){"destroy", "time", "over", NULL},
    [ACTION_DECAL] =
        (const char *const[]){"decal", "time", "on", "kind", "position", "direction", "up", "size",
                              "offset", "max_angle", "fade_angle", "back_faces", "occlusion", "uv",
                              "color", "group", "lifetime", "queued", NULL},
    [ACTION_WIPE] = (const char *const[]){"wipe", "time", "kind", "group", NULL},
};

const char *action_name(entry_action action) {
    return action_keys[action][0];
}

static bool is_detail(const char *key) {
    for (int action = 0; action < ACTION_COUNT; action++) {
        for (const char *const *known = action_keys[action] + 1; *known; known++) {
            if (strcasecmp(key, *known) == 0) {
                return true;
            }
        }
    }
    return false;
}

// With no action, a key that nothing knows is most likely a misspelt one.
static bool refuse_no_action(const fv_tree *object, fv_error *error) {
    const char *names[ACTION_COUNT + 1] = {0};
    for (int action = 0; action < ACTION_COUNT; action++) {
        names[action] = action_name(action);
    }
    for (int i = 0; i < object->count; i++) {
        fv_tree alone = {.type = FV_TREE_OBJECT, .count = 1, .items = &object->items[i]};
        if (!is_detail(object->items[i].key) && !fv_tree_check_members(&alone, names, "", error)) {
            return false;
        }
    }
    return fail_field(error, "time",
                      "nothing happens then; add move, emit, set, stop, pause, play, seek, "
                      "destroy, decal or wipe");
}

static bool read_action(const fv_tree *object, scene_entry *entry, fv_error *error) {
    bool found = false;
    for (int action = 0; action < ACTION_COUNT; action++) {
        if (!fv_tree_member(object, action_name(action))) {
            continue;
        }
        if (found) {
            return fail_field(error, action_name(action),
                              "an entry does one thing, and this one also has \"%s\"",
                              action_name(entry->action));
        }
        entry->action = action;
        found = true;
    }
    return found ? fv_tree_check_members(object, action_keys[entry->action], "", error)
                 : refuse_no_action(object, error);
}

static bool check_subject(const scene_thing *subject, entry_action action, fv_error *error) {
    const char *key = action_name(action);
    if (action == ACTION_WIPE) {
        return subject->kind == THING_MODEL || fail_field(error, key, "\"%s\" is %s, not a model",
                                                          subject->name, describe_thing(subject));
    }
    if (subject->kind == THING_JOINT) {
        return fail_field(error, key, "\"%s\" is a joint, which only its model can change",
                          subject->name);
    }
    bool suits_any = action == ACTION_MOVE || action == ACTION_SET || action == ACTION_DESTROY;
    return subject->kind == THING_INSTANCE || suits_any ||
           fail_field(error, key, "\"%s\" is %s, not an instance", subject->name,
                      describe_thing(subject));
}

// A name that is both a thing's and a decal's means the thing.
static bool names_decals(const scene_reader *reader, const fv_tree *name) {
    return name->type == FV_TREE_STRING && name_list_find(&reader->decals, name->string) &&
           find_listed_thing(reader, name->string) == NOTHING;
}

static bool read_subject(scene_reader *reader, const fv_tree *object, scene_entry *entry) {
    const char *key = action_name(entry->action);
    entry->thing = NOTHING;
    if (!require(object, key, reader->error)) {
        return false;
    }
    if (entry->action == ACTION_DECAL ||
        (entry->action == ACTION_DESTROY && names_decals(reader, given(object, key)))) {
        return read_text(object, key, &entry->decal_name, reader->error);
    }
    if (!read_reference(reader, object, key, &entry->thing)) {
        return false;
    }
    if (entry->thing == ROOT) {
        return entry->action == ACTION_WIPE ||
               fail_field(reader->error, key, "the root cannot be changed");
    }
    return check_subject(&reader->script->things[entry->thing], entry->action, reader->error);
}

static bool read_destroy(const fv_tree *object, scene_entry *entry, fv_error *error) {
    if (!entry->decal_name && given(object, "over")) {
        return fail_field(error, "over", "only a decal can fade out");
    }
    return read_number(object, "over", 0, FV_MAX_SECONDS, &entry->over, error);
}

static bool read_move(const fv_tree *object, scene_entry *entry, fv_error *error) {
    if (!read_pose(object, &entry->target, entry->moves, error) ||
        !read_number(object, "over", 0, FV_MAX_SECONDS, &entry->over, error) ||
        !read_bool(object, "teleport", &entry->teleport, error)) {
        return false;
    }
    const bool *moves = entry->moves;
    return moves[CHANNEL_POSITION] || moves[CHANNEL_ROTATION] || moves[CHANNEL_SCALE] ||
           fail_field(error, "move", "needs a position, a rotation or a scale");
}

static bool read_emit(const fv_tree *object, scene_entry *entry, fv_error *error) {
    double count = 1;
    if (!read_whole_number(object, "count", FV_MAX_NUMBER, &count, error)) {
        return false;
    }
    entry->count = (int)count;
    return read_text(object, "emitter", &entry->emitter, error);
}

static bool check_setting(const scene_thing *subject, const char *key, fv_error *error) {
    bool is_animation = strcasecmp(key, "animation") == 0;
    if (subject->kind == THING_INSTANCE) {
        return !is_animation ||
               fail_field(error, key, "\"%s\" is an instance, not a model", subject->name);
    }
    bool is_model = subject->kind == THING_MODEL;
    return strcasecmp(key, "parent") == 0 || (is_model && is_animation) ||
           fail_field(error, key, "\"%s\" is %s, and only its parent%s can be set", subject->name,
                      describe_thing(subject), is_model ? " and animation" : "");
}

static bool read_set(scene_reader *reader, const fv_tree *object, scene_entry *entry) {
    fv_error *error = reader->error;
    const scene_thing *subject = &reader->script->things[entry->thing];
    int changes = 0;
    for (int i = 0; i < object->count; i++) {
        const char *key = object->items[i].key;
        if (strcasecmp(key, "set") == 0 || strcasecmp(key, "time") == 0) {
            continue;
        }
        if (!check_setting(subject, key, error)) {
            return false;
        }
        changes++;
    }
    if (changes == 0) {
        return fail_field(error, "set", "says nothing to change");
    }
    entry->value = fv_tree_member(object, "value");
    if (!read_text(object, "path", &entry->path, error) ||
        (entry->value && !require(object, "path", error))) {
        return false;
    }
    if (entry->path && !entry->value) {
        return fail_field(error, "value", "is missing; null resets the field");
    }
    if (entry->value) {
        offer_joints_to_value(reader, entry->value);
    }
    entry->has_clip = fv_tree_member(object, "animation") != NULL;
    return (!entry->has_clip ||
            read_animation(object, subject->asset->source, &entry->clip, error)) &&
           read_settings(reader, object, &entry->settings);
}

static bool read_entry(scene_reader *reader, const fv_tree *object, scene_entry *entry) {
    fv_error *error = reader->error;
    if (!read_action(object, entry, error) || !read_subject(reader, object, entry) ||
        !read_number(object, "time", 0, FV_MAX_SECONDS, &entry->time, error)) {
        return false;
    }
    switch (entry->action) {
    case ACTION_MOVE:
        return read_move(object, entry, error);
    case ACTION_EMIT:
        return read_emit(object, entry, error);
    case ACTION_SET:
        return read_set(reader, object, entry);
    case ACTION_STOP:
        return read_bool(object, "clear", &entry->clear, error);
    case ACTION_SEEK:
        return require(object, "to", error) &&
               read_number(object, "to", 0, FV_MAX_SECONDS, &entry->to, error);
    case ACTION_DESTROY:
        return read_destroy(object, entry, error);
    case ACTION_DECAL:
        return read_decal(reader, object, entry);
    case ACTION_WIPE:
        return read_wipe(reader, object, entry);
    default:
        return true;
    }
}

static int compare_entries(const void *first, const void *second) {
    const scene_entry *a = first;
    const scene_entry *b = second;
    if (a->time != b->time) {
        return a->time < b->time ? -1 : 1;
    }
    return a->number - b->number;
}

// They come first, since an entry may destroy a decal that is listed after it.
static bool list_decal_names(scene_reader *reader, const fv_tree *list) {
    for (int i = 0; i < list->count; i++) {
        const fv_tree *name = given(&list->items[i], "decal");
        if (name && name->type == FV_TREE_STRING &&
            !name_list_add(&reader->decals, name->string, reader->error)) {
            return false;
        }
    }
    return true;
}

bool read_timeline(scene_reader *reader, const fv_tree *list) {
    scene_script *script = reader->script;
    script->entries = calloc((size_t)list->count + 1, sizeof *script->entries);
    if (!script->entries) {
        return fail_memory(reader->error);
    }
    if (!list_decal_names(reader, list)) {
        return false;
    }
    for (int i = 0; i < list->count; i++) {
        scene_entry *entry = &script->entries[script->entry_count++];
        entry->number = i;
        if (!read_entry(reader, &list->items[i], entry)) {
            return fail_inside_item(reader->error, "timeline", i);
        }
    }
    qsort(script->entries, (size_t)script->entry_count, sizeof *script->entries, compare_entries);
    return link_decal_names(script, reader->error);
}
