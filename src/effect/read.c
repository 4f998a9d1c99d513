// Reads records by walking the schema.
#include "effect/read.h"

#include "base/text.h"

#include <math.h>
#include <string.h>

static bool read_record(fv_reading *reading, const fv_tree *tree, const fv_record *record,
                        const fv_place *place, void *value);

static bool read_integer(fv_reading *reading, const fv_tree *tree, const fv_field *field,
                         const fv_place *place, int *value) {
    double number = 0;
    if (!fv_read_real(reading, tree, field->min, field->max, place, &number)) {
        return false;
    }
    if (number != floor(number)) {
        return FV_FAIL_AT(reading->error, place, "must be a whole number, not %s",
                          fv_format_number(number).text);
    }
    *value = (int)number;
    return true;
}

static bool read_vector(fv_reading *reading, const fv_tree *tree, const fv_field *field,
                        const fv_place *place, fv_vec3 *vector) {
    double parts[3] = {0};
    if (!fv_read_reals(reading, tree, 3, field->min, field->max, place, parts)) {
        return false;
    }
    *vector = (fv_vec3){parts[0], parts[1], parts[2]};
    return true;
}

static bool read_file_name(fv_reading *reading, const fv_tree *tree, const fv_field *field,
                           const fv_place *place, const char **name) {
    if (!fv_read_string(reading, tree, FV_MAX_PATH, place, name)) {
        return false;
    }
    if (fv_names_file(*name)) {
        return true;
    }
    if (!field->keywords) {
        return FV_FAIL_AT(reading->error, place, "must be a file; none is built in");
    }
    int index = 0;
    if (!fv_read_keyword(reading, tree, field->keywords, place, &index)) {
        return false;
    }
    *name = field->keywords[index];
    return true;
}

static bool read_space(fv_reading *reading, const fv_tree *tree, const fv_place *place,
                       fv_space_def *space) {
    static const char *const keys[] = {"node", NULL};
    if (tree->type == FV_TREE_OBJECT) {
        fv_place node = fv_place_member(place, "node");
        space->type = FV_SPACE_NODE;
        return fv_expect_members(tree, keys, place, reading->error) &&
               fv_read_string(reading, fv_tree_given(tree, "node"), FV_MAX_NAME, &node,
                              &space->node);
    }
    int type = 0;
    bool is_read = fv_read_keyword(reading, tree, fv_space_keywords, place, &type);
    space->type = (fv_space_type)type;
    return is_read;
}

// Checks a list's or a map's length, and gives its owner that many zeroed items.
static char *read_items(fv_reading *reading, const fv_tree *tree, fv_tree_type type,
                        const fv_field *field, size_t item_size, const fv_place *place,
                        char *owner) {
    if (!fv_read_count(reading, tree, type, (int)field->max, place)) {
        return NULL;
    }
    char *items = fv_read_allocate(reading, tree->count, item_size);
    memcpy(owner + field->offset, (const void *)&items, sizeof items);
    *(int *)(owner + field->extra_offset) = tree->count;
    return items;
}

static bool read_list_item(fv_reading *reading, const fv_tree *tree, const fv_field *field,
                           const fv_place *place, void *item) {
    static const fv_field any = {.min = -FV_MAX_NUMBER, .max = FV_MAX_NUMBER};
    switch (field->type) {
    case FV_FIELD_VECTORS:
        return read_vector(reading, tree, &any, place, item);
    case FV_FIELD_COLORS:
        return fv_read_rgba(reading, tree, place, item);
    default:
        return read_record(reading, tree, field->record, place, item);
    }
}

static bool read_list(fv_reading *reading, const fv_tree *tree, const fv_field *field,
                      const fv_place *place, char *owner) {
    size_t size = fv_item_size(field);
    char *items = read_items(reading, tree, FV_TREE_LIST, field, size, place, owner);
    for (int i = 0; items && i < tree->count; i++) {
        fv_place at = fv_place_item(place, i);
        if (!read_list_item(reading, &tree->items[i], field, &at, items + i * size)) {
            return false;
        }
    }
    return items != NULL;
}

// Reads the key of a map's item. These are the user's own names, so their case matters.
static bool read_item_name(fv_reading *reading, const fv_tree *map, int index,
                           const fv_place *place, const char **name) {
    fv_tree key = {.type = FV_TREE_STRING, .string = map->items[index].key};
    if (!fv_read_string(reading, &key, FV_MAX_NAME, place, name)) {
        return false;
    }
    for (int i = 0; i < index; i++) {
        if (strcmp(map->items[i].key, *name) == 0) {
            return FV_FAIL_AT(reading->error, place, "duplicate key: the name is used twice");
        }
    }
    return true;
}

static bool read_item_value(fv_reading *reading, const fv_tree *tree, const fv_field *field,
                            const fv_place *place, const char *name, void *item) {
    if (field->type >= FV_FIELD_CHANNELS && !fv_check_shader_name(reading, name, place)) {
        return false;
    }
    switch (field->type) {
    case FV_FIELD_PALETTES:
        ((fv_palette_def *)item)->name = name;
        return fv_read_palette_slot(reading, tree, place, item);
    case FV_FIELD_PARAMETERS:
        return fv_read_real(reading, tree, -FV_MAX_NUMBER, FV_MAX_NUMBER, place,
                            &((fv_parameter_def *)item)->value);
    case FV_FIELD_CHANNELS:
        return fv_read_channel(reading, tree, place, item);
    case FV_FIELD_TEXTURES:
        return read_file_name(reading, tree, field, place, &((fv_texture_def *)item)->texture);
    case FV_FIELD_UNIFORMS:
        return fv_read_uniform(reading, tree, place, item);
    default:
        return read_record(reading, tree, field->record, place, item);
    }
}

// Reads items whose structs start with their names.
static bool read_map(fv_reading *reading, const fv_tree *tree, const fv_field *field,
                     const fv_place *place, char *owner) {
    size_t size = fv_item_size(field);
    char *items = read_items(reading, tree, FV_TREE_OBJECT, field, size, place, owner);
    for (int i = 0; items && i < tree->count; i++) {
        fv_place at = {place, tree->items[i].key, i};
        const char *name = NULL;
        if (!read_item_name(reading, tree, i, &at, &name) ||
            !read_item_value(reading, &tree->items[i], field, &at, name, items + i * size)) {
            return false;
        }
        memcpy(items + i * size, (const void *)&name, sizeof name);
    }
    return items != NULL;
}

static bool read_field(fv_reading *reading, const fv_tree *tree, const fv_field *field,
                       const fv_place *place, char *owner) {
    void *value = owner + field->offset;
    if (field->is_optional) {
        *(bool *)(owner + field->extra_offset) = true;
    }
    switch (field->type) {
    case FV_FIELD_BOOL:
        return fv_read_bool(reading, tree, place, value);
    case FV_FIELD_INTEGER:
        return read_integer(reading, tree, field, place, value);
    case FV_FIELD_REAL:
        return fv_read_real(reading, tree, field->min, field->max, place, value);
    case FV_FIELD_VECTOR:
        return read_vector(reading, tree, field, place, value);
    case FV_FIELD_KEYWORD:
        return fv_read_keyword(reading, tree, field->keywords, place, value);
    case FV_FIELD_NAME:
        return fv_read_string(reading, tree, FV_MAX_NAME, place, value);
    case FV_FIELD_FILE:
        return read_file_name(reading, tree, field, place, value);
    case FV_FIELD_SPACE:
        return read_space(reading, tree, place, value);
    case FV_FIELD_NUMBER:
        return fv_read_number(reading, tree, field, place, value);
    case FV_FIELD_COLOR:
        return fv_read_color(reading, tree, field, place, value);
    case FV_FIELD_RECORD:
        return read_record(reading, tree, field->record, place, value);
    case FV_FIELD_VECTORS:
    case FV_FIELD_COLORS:
    case FV_FIELD_LIST:
        return read_list(reading, tree, field, place, owner);
    default:
        return read_map(reading, tree, field, place, owner);
    }
}

// `extra` is one more key to allow, or NULL.
static bool check_members(fv_reading *reading, const fv_tree *tree, const fv_record *record,
                          const char *extra, const fv_place *place) {
    const char *keys[FV_MAX_FIELDS + 2] = {0};
    for (int i = 0; i < record->field_count; i++) {
        keys[i] = record->fields[i].name;
    }
    keys[record->field_count] = extra;
    return fv_expect_members(tree, keys, place, reading->error);
}

static bool fail_wrong_type(fv_reading *reading, const fv_record *record, const char *value,
                            const fv_place *place) {
    const fv_field *type = &record->fields[0];
    return FV_FAIL_AT(reading->error, place, "a %s %s%s \"%s\" has no such field", record->name,
                      strcmp(type->name, "type") == 0 ? "of " : "", type->name,
                      type->keywords[*(const int *)(value + type->offset)]);
}

// Elsewhere a null is more likely a NaN that some program saved than a wish for the default.
static bool may_be_null(const fv_field *field) {
    return field->is_optional || field->type == FV_FIELD_NAME || field->type == FV_FIELD_FILE;
}

static bool read_fields(fv_reading *reading, const fv_tree *tree, const fv_record *record,
                        const fv_place *place, void *value) {
    bool is_retyped = tree == reading->retyped;
    fv_record_reset(record, value);
    for (int i = 0; i < record->field_count; i++) {
        const fv_field *field = &record->fields[i];
        const fv_tree *member = may_be_null(field) ? fv_tree_given(tree, field->name)
                                                   : fv_tree_member(tree, field->name);
        fv_place at = fv_place_member(place, field->name);
        if (!fv_field_applies(field, record, value)) {
            if (member && !is_retyped) {
                return fail_wrong_type(reading, record, value, &at);
            }
        } else if (member) {
            if (!read_field(reading, member, field, &at, value)) {
                return false;
            }
        } else if (field->is_required && !is_retyped) {
            return FV_FAIL_AT(reading->error, &at, "is missing%s",
                              field->keywords ? fv_hint_for("", field->keywords).text : "");
        }
    }
    return true;
}

// Reads a record from a list of its fields' values. The last may be left out if it is a z.
static bool read_listed(fv_reading *reading, const fv_tree *tree, const fv_record *record,
                        const fv_place *place, void *value) {
    bool is_flat = tree->count == 2 && record->field_count == 3;
    if (!tree->items || (tree->count != record->field_count && !is_flat)) {
        return FV_FAIL_AT(reading->error, place, "must have %d items, not %d", record->field_count,
                          tree->count);
    }
    fv_record_reset(record, value);
    for (int i = 0; i < tree->count; i++) {
        fv_place item = fv_place_item(place, i);
        if (!read_field(reading, &tree->items[i], &record->fields[i], &item, value)) {
            return false;
        }
    }
    return true;
}

static bool read_record(fv_reading *reading, const fv_tree *tree, const fv_record *record,
                        const fv_place *place, void *value) {
    if (record->may_be_list && tree->type == FV_TREE_LIST) {
        return read_listed(reading, tree, record, place, value);
    }
    return check_members(reading, tree, record, NULL, place) &&
           read_fields(reading, tree, record, place, value);
}

bool fv_read_effect(fv_reading *reading, const fv_tree *tree) {
    if (!tree || tree->type != FV_TREE_OBJECT) {
        return fv_fail(reading->error, FV_ERROR_INVALID,
                       "an effect must be an object with \"favilla\" and \"emitters\"");
    }
    if (fv_tree_member(tree, "palette") && !fv_tree_member(tree, "emitters")) {
        return fv_fail(reading->error, FV_ERROR_INVALID, "this is a palette, not an effect");
    }
    // A newer version explains any unknown field, so it is reported first.
    if (fv_tree_given(tree, "favilla") && !fv_read_version(reading, tree)) {
        return false;
    }
    return check_members(reading, tree, fv_effect_schema(), "favilla", NULL) &&
           fv_read_version(reading, tree) &&
           read_fields(reading, tree, fv_effect_schema(), NULL, reading->def);
}
