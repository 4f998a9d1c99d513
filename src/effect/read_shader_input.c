// Reads what an effect gives its shaders by name: channels, textures and uniforms.
#include "effect/read.h"

#include "base/text.h"

#include <string.h>

bool fv_check_shader_name(fv_reading *reading, const char *name, const fv_place *place) {
    static const char allowed[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_";
    return name[strspn(name, allowed)] == '\0' ||
           FV_FAIL_AT(reading->error, place,
                      "a name for a shader may have only ASCII letters, digits and underscores");
}

// Colours are strings and lists, or objects that are made of those or have a ramp.
static bool looks_like_color(const fv_tree *tree) {
    static const char *const parts[] = {"value", "min", "max"};
    if (tree->type == FV_TREE_STRING) {
        return tree->string && strspn(tree->string, "0123456789+-.,") < strlen(tree->string);
    }
    if (tree->type == FV_TREE_LIST) {
        return tree->count > 0 && tree->items && tree->items[0].type != FV_TREE_LIST;
    }
    for (int i = 0; i < FV_COUNT_OF(parts); i++) {
        const fv_tree *part = fv_tree_given(tree, parts[i]);
        if (part && looks_like_color(part)) {
            return true;
        }
    }
    return fv_tree_given(tree, "gradient") || fv_tree_given(tree, "palette");
}

// Reads "per_particle", and takes it out of the object so that what is left is a value.
static bool read_per_particle(fv_reading *reading, fv_tree *value, const fv_place *place,
                              bool *per_particle) {
    const fv_tree *flag = fv_tree_member(value, "per_particle");
    if (!flag) {
        return true;
    }
    fv_place at = fv_place_member(place, "per_particle");
    fv_tree *items = fv_read_allocate(reading, value->count, sizeof *items);
    if (!items || !fv_read_bool(reading, flag, &at, per_particle)) {
        return false;
    }
    int count = 0;
    for (int i = 0; i < value->count; i++) {
        if (&value->items[i] != flag) {
            items[count++] = value->items[i];
        }
    }
    *value = (fv_tree){
        .type = count > 0 ? FV_TREE_OBJECT : FV_TREE_NUMBER, .items = items, .count = count};
    return true;
}

bool fv_read_channel(fv_reading *reading, const fv_tree *tree, const fv_place *place,
                     fv_channel_def *channel) {
    static const fv_field any = {.min = -FV_MAX_NUMBER, .max = FV_MAX_NUMBER};
    fv_tree value = *tree;
    if (!read_per_particle(reading, &value, place, &channel->per_particle)) {
        return false;
    }
    channel->is_color = looks_like_color(&value);
    return channel->is_color ? fv_read_color(reading, &value, &any, place, &channel->color)
                             : fv_read_number(reading, &value, &any, place, &channel->number);
}

bool fv_read_uniform(fv_reading *reading, const fv_tree *tree, const fv_place *place,
                     fv_uniform_def *uniform) {
    fv_rgba color;
    if (tree->type == FV_TREE_STRING && tree->string && fv_rgba_from_hex(tree->string, &color)) {
        *uniform = (fv_uniform_def){.count = 4, .values = {color.r, color.g, color.b, color.a}};
        return true;
    }
    if (tree->type == FV_TREE_NUMBER) {
        uniform->count = 1;
        return fv_read_real(reading, tree, -FV_MAX_NUMBER, FV_MAX_NUMBER, place, uniform->values);
    }
    if (tree->type != FV_TREE_LIST || tree->count < 1 || tree->count > 4) {
        return FV_FAIL_AT(reading->error, place,
                          "must be a number, a list of up to 4, or a \"#rrggbb\" colour; "
                          "a value that varies belongs in \"data\"");
    }
    uniform->count = tree->count;
    return fv_read_reals(reading, tree, tree->count, -FV_MAX_NUMBER, FV_MAX_NUMBER, place,
                         uniform->values);
}
