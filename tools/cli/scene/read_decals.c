// Reads a scene's kinds of decal and its limits, and the entries that launch and remove decals.
#include "read.h"

#include <favilla/json.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define SMALLEST_SIZE 1e-9

static bool read_count(const fv_tree *object, const char *key, double min, int *count,
                       fv_error *error) {
    double number = *count;
    bool ok = read_number(object, key, min, FV_MAX_NUMBER, &number, error) &&
              read_whole_number(object, key, FV_MAX_NUMBER, &number, error);
    *count = ok ? (int)number : *count;
    return ok;
}

static bool read_limits(const fv_tree *object, fv_decal_limits *limits, fv_error *error) {
    static const char *const keys[] = {"max_decals", "max_vertices",  "max_overlap",
                                       "fade_time",  "work_per_step", NULL};
    return fv_tree_check_members(object, keys, "", error) &&
           read_count(object, "max_decals", 1, &limits->max_decals, error) &&
           read_count(object, "max_vertices", 3, &limits->max_vertices, error) &&
           read_count(object, "max_overlap", 0, &limits->max_overlap, error) &&
           read_number(object, "fade_time", 0, FV_MAX_SECONDS, &limits->fade_time, error) &&
           read_count(object, "work_per_step", 1, &limits->work_per_step, error);
}

// They are read as an effect with no emitters.
static bool read_own_kinds(scene_script *script, fv_error *error) {
    fv_tree members[4] = {
        {.type = FV_TREE_NUMBER, .key = "favilla", .number = FV_FORMAT_VERSION},
        {.type = FV_TREE_LIST, .key = "emitters"},
    };
    fv_tree file = {.type = FV_TREE_OBJECT, .count = 2, .items = members};
    const fv_tree *parts[] = {given(script->tree, "palettes"), given(script->tree, "decals")};
    for (int i = 0; i < 2; i++) {
        if (parts[i]) {
            members[file.count++] = *parts[i];
        }
    }
    script->own_kinds = fv_effect_from_json_tree(&file, script->path, NULL, error);
    if (!script->own_kinds) {
        forget_file(error, script->path);
    }
    return script->own_kinds != NULL;
}

bool read_decal_setup(scene_script *script, fv_error *error) {
    const fv_tree *limits = given(script->tree, "decal_limits");
    script->decal_limits = fv_default_world_def().decals;
    if (limits && !fv_tree_check_type(limits, FV_TREE_OBJECT, "decal_limits", error)) {
        return false;
    }
    if (limits && !read_limits(limits, &script->decal_limits, error)) {
        return fail_inside(error, "decal_limits");
    }
    return read_own_kinds(script, error);
}

// Kinds.

// A name that is taken stays with the first kind that had it.
static bool add_kinds(scene_script *script, fv_effect *effect, fv_error *error) {
    const fv_effect_def *def = fv_effect_definition(effect);
    for (int i = 0; i < def->decal_count; i++) {
        name_entry *kind = name_list_add(&script->kinds, def->decals[i].name, error);
        if (!kind) {
            return false;
        }
        kind->value = kind->value ? kind->value : effect;
    }
    return true;
}

bool list_kinds(scene_script *script, fv_error *error) {
    bool ok = !script->own_kinds || add_kinds(script, script->own_kinds, error);
    for (int i = 0; ok && i < script->thing_count; i++) {
        ok = !script->things[i].effect || add_kinds(script, script->things[i].effect, error);
    }
    return ok;
}

static bool read_kind(scene_reader *reader, const fv_tree *object, decal_order *order) {
    const char *name = NULL;
    if (!read_text(object, "kind", &name, reader->error)) {
        return false;
    }
    order->kind = name ? name_list_find(&reader->script->kinds, name) : NULL;
    return !name || order->kind ||
           fail_field(reader->error, "kind",
                      "neither the scene nor its effects have \"%.*s\" in their \"decals\"",
                      FV_MAX_NAME, name);
}

// Launching.

// One number is all three, and with two the depth is the larger.
static bool read_size(const fv_tree *object, fv_vec3 *size, fv_error *error) {
    const fv_tree *value = given(object, "size");
    double sides[3];
    int count = 0;
    if (!value) {
        return true;
    }
    if (!read_numbers(value, "size", SMALLEST_SIZE, FV_MAX_NUMBER, sides, 3, &count, error)) {
        return false;
    }
    double height = sides[count > 1 ? 1 : 0];
    *size = (fv_vec3){sides[0], height, count == 3 ? sides[2] : fmax(sides[0], height)};
    return true;
}

static bool read_region(const fv_tree *object, fv_projection *box, fv_error *error) {
    const fv_tree *value = given(object, "uv");
    double corners[4] = {0, 0, 1, 1};
    int count = 4;
    if (value &&
        !read_numbers(value, "uv", -FV_MAX_NUMBER, FV_MAX_NUMBER, corners, 4, &count, error)) {
        return false;
    }
    for (int i = 0; i < 2; i++) {
        box->uv_min[i] = (float)corners[i];
        box->uv_max[i] = (float)corners[i + 2];
    }
    return count == 4 || fail_field(error, "uv", "must have 4 numbers, not %d", count);
}

static bool read_tint(const fv_tree *object, fv_projection *box, fv_error *error) {
    const fv_tree *value = given(object, "color");
    fv_rgba color = {1, 1, 1, 1};
    bool ok = !value || read_color(value, "color", &color, error);
    memcpy(box->color, (float[]){color.r, color.g, color.b, color.a}, sizeof box->color);
    return ok;
}

static bool read_projection(const fv_tree *object, fv_projection *box, fv_error *error) {
    return read_vector(object, "position", &box->position, error) &&
           read_vector(object, "direction", &box->direction, error) &&
           (fv_length(box->direction) > 0 || fail_field(error, "direction", "must not be zero")) &&
           read_vector(object, "up", &box->up, error) && read_size(object, &box->size, error) &&
           read_number(object, "offset", -FV_MAX_NUMBER, FV_MAX_NUMBER, &box->lift, error) &&
           read_number(object, "max_angle", 0.001, 90, &box->max_angle, error) &&
           read_number(object, "fade_angle", 0, 90, &box->fade_angle, error) &&
           read_bool(object, "back_faces", &box->back_faces, error) &&
           read_bool(object, "occlusion", &box->occlusion, error) &&
           read_region(object, box, error) && read_tint(object, box, error);
}

static bool read_receiver(scene_reader *reader, const fv_tree *item, const char *place,
                          int *thing) {
    fv_tree named = *item;
    named.key = place;
    fv_tree object = {.type = FV_TREE_OBJECT, .count = 1, .items = &named};
    if (!require(&object, place, reader->error) || !read_reference(reader, &object, place, thing)) {
        return false;
    }
    return (*thing >= 0 && reader->script->things[*thing].kind == THING_MODEL) ||
           fail_field(reader->error, place, "\"%s\" is not a model", item->string);
}

// One name, or a list of them.
static bool read_receivers(scene_reader *reader, const fv_tree *object, decal_order *order) {
    const fv_tree *on = given(object, "on");
    if (!on) {
        return true;
    }
    bool is_list = on->type == FV_TREE_LIST;
    if (is_list && on->count == 0) {
        return fail_field(reader->error, "on", "names no model; leave it out to mark them all");
    }
    order->receiver_count = is_list ? on->count : 1;
    order->receivers = calloc((size_t)order->receiver_count, sizeof *order->receivers);
    if (!order->receivers) {
        return fail_memory(reader->error);
    }
    for (int i = 0; i < order->receiver_count; i++) {
        char place[32];
        snprintf(place, sizeof place, is_list ? "on[%d]" : "on", i);
        if (!read_receiver(reader, is_list ? &on->items[i] : on, place, &order->receivers[i])) {
            return false;
        }
    }
    return true;
}

static decal_order *start_order(scene_reader *reader, const fv_tree *object, scene_entry *entry) {
    decal_order *order = calloc(1, sizeof *order);
    entry->decal = order;
    if (!order) {
        fail_memory(reader->error);
        return NULL;
    }
    order->def = fv_default_decal_def();
    order->has_group = given(object, "group") != NULL;
    bool ok = read_kind(reader, object, order) &&
              read_count(object, "group", 0, &order->def.group, reader->error);
    return ok ? order : NULL;
}

bool read_decal(scene_reader *reader, const fv_tree *object, scene_entry *entry) {
    fv_error *error = reader->error;
    decal_order *order = start_order(reader, object, entry);
    if (!order) {
        return false;
    }
    if (!order->kind) {
        order->def.projection.size = (fv_vec3){1, 1, 1};
    }
    order->def.permanent = !given(reader->script->tree, "decal_limits");
    return read_projection(object, &order->def.projection, error) &&
           read_receivers(reader, object, order) &&
           read_number(object, "lifetime", SMALLEST_SIZE, FV_MAX_SECONDS, &order->def.lifetime,
                       error) &&
           read_bool(object, "queued", &order->is_queued, error);
}

bool read_wipe(scene_reader *reader, const fv_tree *object, scene_entry *entry) {
    return start_order(reader, object, entry) != NULL;
}

bool link_decal_names(scene_script *script, fv_error *error) {
    name_list latest = {0}; // For each name, its last launch that no entry has destroyed.
    bool ok = true;
    for (int i = 0; ok && i < script->entry_count; i++) {
        scene_entry *entry = &script->entries[i];
        if (!entry->decal_name) {
            continue;
        }
        name_entry *name = name_list_add(&latest, entry->decal_name, error);
        ok = name != NULL;
        if (ok && entry->action == ACTION_DECAL) {
            entry->decal->number = script->decal_count++;
            entry->namesake = name->value;
            name->value = entry;
        } else if (ok) {
            entry->namesake = name->value;
            name->value = NULL;
            ok = entry->namesake ||
                 fail_field(error, "destroy", "there is no decal named \"%s\" by then",
                            name->name) ||
                 fail_inside_item(error, "timeline", entry->number);
        }
    }
    name_list_free(&latest);
    return ok;
}
