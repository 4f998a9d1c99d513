#include "effect/write.h"

#include "effect/color.h"
#include "effect/schema.h"

#include <string.h>

// Running out of memory is noted here and checked once, at the end.
typedef struct writing {
    fv_arena *arena;
    bool has_failed;
} writing;

// A list or an object that is being filled.
typedef struct container {
    fv_tree tree;
    fv_tree *items; // NULL if there is no memory for them.
} container;

static container begin(writing *out, fv_tree_type type, int capacity) {
    fv_tree *items = fv_arena_allocate(out->arena, (size_t)capacity, sizeof *items);
    out->has_failed |= !items;
    return (container){{.type = type, .items = items}, items};
}

static void add(container *parent, const char *key, fv_tree item) {
    if (parent->items) {
        item.key = key;
        parent->items[parent->tree.count++] = item;
    }
}

static void add_if_given(container *parent, const char *key, fv_tree item) {
    if (item.type != FV_TREE_NULL) {
        add(parent, key, item);
    }
}

static fv_tree marked(fv_tree tree, bool is_default) {
    tree.is_default = is_default;
    return tree;
}

static fv_tree write_real(double number) {
    return (fv_tree){.type = FV_TREE_NUMBER, .number = number};
}

static fv_tree write_bool(bool value) {
    return (fv_tree){.type = FV_TREE_BOOL, .boolean = value};
}

static fv_tree write_string(const char *string) {
    return (fv_tree){.type = string ? FV_TREE_STRING : FV_TREE_NULL, .string = string};
}

static fv_tree write_path(const char *path) {
    fv_tree tree = write_string(path);
    tree.is_path = fv_names_file(path);
    return tree;
}

static fv_tree write_keyword(const char *const *keywords, int index) {
    for (int i = 0; keywords[i]; i++) {
        if (i == index) {
            return write_string(keywords[i]);
        }
    }
    return write_string("(out of range)");
}

static fv_tree write_reals(writing *out, const double *values, int count) {
    container list = begin(out, FV_TREE_LIST, count);
    for (int i = 0; i < count; i++) {
        add(&list, NULL, write_real(values[i]));
    }
    return list.tree;
}

static fv_tree write_vector(writing *out, const fv_vec3 *vector) {
    return write_reals(out, (const double[]){vector->x, vector->y, vector->z}, 3);
}

static bool can_walk(const void *items, int count, int limit) {
    return count == 0 || (items && count > 0 && count <= limit);
}

// Stands for an array that cannot be walked. The reader refuses it by its count.
static fv_tree write_count_only(fv_tree_type type, int count) {
    return (fv_tree){.type = type, .count = count};
}

static fv_tree write_curve_keys(writing *out, const fv_curve *curve) {
    if (!can_walk(curve->keys, curve->key_count, FV_MAX_KEYS)) {
        return write_count_only(FV_TREE_LIST, curve->key_count);
    }
    container list = begin(out, FV_TREE_LIST, curve->key_count);
    for (int i = 0; i < curve->key_count; i++) {
        const fv_curve_key *key = &curve->keys[i];
        double parts[] = {key->time, key->value, key->slope_in, key->slope_out};
        add(&list, NULL, write_reals(out, parts, key->has_slopes ? 4 : 2));
    }
    return list.tree;
}

static void add_curve(writing *out, container *object, const fv_curve *curve) {
    if (curve->key_count != 0) {
        add(object, "curve", write_curve_keys(out, curve));
    } else {
        add(object, "value", write_real(curve->constant));
    }
}

// An object whose one member is "value" is written as that value.
static fv_tree shortest_form(const container *object) {
    bool is_plain = object->tree.count == 1 && strcmp(object->items[0].key, "value") == 0;
    return is_plain ? object->items[0] : object->tree;
}

static fv_tree write_number_end(writing *out, const fv_curve *curve) {
    container object = begin(out, FV_TREE_OBJECT, 1);
    add_curve(out, &object, curve);
    return shortest_form(&object);
}

static fv_tree write_number(writing *out, const fv_number *number) {
    container object = begin(out, FV_TREE_OBJECT, 4);
    if (number->is_range) {
        add(&object, "min", write_number_end(out, &number->min));
        add(&object, "max", write_number_end(out, &number->max));
    } else {
        add_curve(out, &object, &number->min);
    }
    add_if_given(&object, "over", write_string(number->over));
    add_if_given(&object, "times", write_string(number->times));
    return shortest_form(&object);
}

static fv_tree write_rgba(writing *out, fv_rgba color) {
    char hex[FV_HEX_SIZE];
    if (fv_rgba_to_hex(color, hex)) {
        const char *copy = fv_arena_copy_string(out->arena, hex);
        out->has_failed |= !copy;
        return write_string(copy);
    }
    double parts[] = {color.r, color.g, color.b, color.a};
    return write_reals(out, parts, color.a == 1 ? 3 : 4);
}

static fv_tree write_gradient_keys(writing *out, const fv_gradient *gradient) {
    if (!can_walk(gradient->keys, gradient->key_count, FV_MAX_KEYS)) {
        return write_count_only(FV_TREE_LIST, gradient->key_count);
    }
    container list = begin(out, FV_TREE_LIST, gradient->key_count);
    for (int i = 0; i < gradient->key_count; i++) {
        container key = begin(out, FV_TREE_LIST, 2);
        add(&key, NULL, write_real(gradient->keys[i].time));
        add(&key, NULL, write_rgba(out, gradient->keys[i].color));
        add(&list, NULL, key.tree);
    }
    return list.tree;
}

static void add_gradient(writing *out, container *object, const char *key,
                         const fv_gradient *gradient) {
    add(object, key, write_gradient_keys(out, gradient));
    if (gradient->blend != FV_GRADIENT_LINEAR) {
        add(object, "blend", write_keyword(fv_gradient_blend_keywords, (int)gradient->blend));
    }
}

static void add_color_source(writing *out, container *object, const fv_color_source *source) {
    if (source->palette) {
        add(object, "palette", write_string(source->palette));
    } else if (source->gradient.key_count != 0) {
        add_gradient(out, object, "gradient", &source->gradient);
    } else {
        add(object, "value", write_rgba(out, source->constant));
    }
    if (source->has_at) {
        add(object, "at", write_number(out, &source->at));
    }
}

static fv_tree write_color_end(writing *out, const fv_color_source *source) {
    container object = begin(out, FV_TREE_OBJECT, 3);
    add_color_source(out, &object, source);
    return shortest_form(&object);
}

static fv_tree write_color(writing *out, const fv_color *color) {
    container object = begin(out, FV_TREE_OBJECT, 6);
    if (color->is_range) {
        add(&object, "min", write_color_end(out, &color->min));
        add(&object, "max", write_color_end(out, &color->max));
    } else {
        add_color_source(out, &object, &color->min);
    }
    if (color->per_channel) {
        add(&object, "per_channel", write_bool(true));
    }
    add_if_given(&object, "over", write_string(color->over));
    add_if_given(&object, "times", write_string(color->times));
    return shortest_form(&object);
}

static fv_tree write_space(writing *out, const fv_space_def *space) {
    if (space->type != FV_SPACE_NODE) {
        return write_keyword(fv_space_keywords, (int)space->type);
    }
    container object = begin(out, FV_TREE_OBJECT, 1);
    add(&object, "node", write_string(space->node));
    return object.tree;
}

static fv_tree write_palette_slot(writing *out, const fv_palette_def *palette) {
    if (palette->file) {
        return write_path(palette->file);
    }
    container object = begin(out, FV_TREE_OBJECT, 2);
    add_gradient(out, &object, "palette", &palette->ramp);
    return object.tree.count == 1 ? object.items[0] : object.tree;
}

static fv_tree write_channel(writing *out, const fv_channel_def *channel) {
    fv_tree value =
        channel->is_color ? write_color(out, &channel->color) : write_number(out, &channel->number);
    if (!channel->per_particle) {
        return value;
    }
    container object = begin(out, FV_TREE_OBJECT, value.count + 2);
    if (value.type != FV_TREE_OBJECT) {
        add(&object, "value", value);
    }
    for (int i = 0; value.type == FV_TREE_OBJECT && i < value.count; i++) {
        add(&object, value.items[i].key, value.items[i]);
    }
    add(&object, "per_particle", write_bool(true));
    return object.tree;
}

static fv_tree write_uniform(writing *out, const fv_uniform_def *uniform) {
    if (!can_walk(uniform->values, uniform->count, FV_COUNT_OF(uniform->values))) {
        return write_count_only(FV_TREE_LIST, uniform->count);
    }
    return uniform->count == 1 ? write_real(uniform->values[0])
                               : write_reals(out, uniform->values, uniform->count);
}

static fv_tree write_record(writing *out, const fv_record *record, const char *value);

static fv_tree write_item(writing *out, const fv_field *field, const void *item) {
    switch (field->type) {
    case FV_FIELD_VECTORS:
        return write_vector(out, item);
    case FV_FIELD_COLORS:
        return write_rgba(out, *(const fv_rgba *)item);
    case FV_FIELD_PALETTES:
        return write_palette_slot(out, item);
    case FV_FIELD_PARAMETERS:
        return write_real(((const fv_parameter_def *)item)->value);
    case FV_FIELD_CHANNELS:
        return write_channel(out, item);
    case FV_FIELD_TEXTURES:
        return write_path(((const fv_texture_def *)item)->texture);
    case FV_FIELD_UNIFORMS:
        return write_uniform(out, item);
    default:
        return write_record(out, field->record, item);
    }
}

static fv_tree write_items(writing *out, const fv_field *field, const char *owner) {
    const void *items = NULL;
    memcpy((void *)&items, owner + field->offset, sizeof items);
    int count = *(const int *)(owner + field->extra_offset);
    fv_tree_type type = field->type <= FV_FIELD_LIST ? FV_TREE_LIST : FV_TREE_OBJECT;
    if (!can_walk(items, count, (int)field->max)) {
        return write_count_only(type, count);
    }
    container all = begin(out, type, count);
    for (int i = 0; i < count; i++) {
        const char *item = (const char *)items + i * fv_item_size(field);
        const char *name = NULL;
        if (type == FV_TREE_OBJECT) {
            memcpy((void *)&name, item, sizeof name);
        }
        add(&all, name, write_item(out, field, item));
    }
    return all.tree;
}

static fv_tree write_field(writing *out, const fv_field *field, const char *owner) {
    const void *value = owner + field->offset;
    if (field->is_optional && !*(const bool *)(owner + field->extra_offset)) {
        return (fv_tree){.type = FV_TREE_NULL};
    }
    switch (field->type) {
    case FV_FIELD_BOOL:
        return write_bool(*(const bool *)value);
    case FV_FIELD_INTEGER:
        return write_real(*(const int *)value);
    case FV_FIELD_REAL:
        return write_real(*(const double *)value);
    case FV_FIELD_VECTOR:
        return write_vector(out, value);
    case FV_FIELD_KEYWORD:
        return write_keyword(field->keywords, *(const int *)value);
    case FV_FIELD_NAME:
        return write_string(*(const char *const *)value);
    case FV_FIELD_FILE:
        return write_path(*(const char *const *)value);
    case FV_FIELD_SPACE:
        return write_space(out, value);
    case FV_FIELD_NUMBER:
        return write_number(out, value);
    case FV_FIELD_COLOR:
        return write_color(out, value);
    case FV_FIELD_RECORD:
        return write_record(out, field->record, value);
    default:
        return write_items(out, field, owner);
    }
}

// Whether a field's tree says only what leaving it out would.
static bool says_default(const fv_tree *tree, const fv_field *field) {
    if (field->is_required || field->is_optional || tree->type == FV_TREE_NULL) {
        return tree->type == FV_TREE_NULL;
    }
    if (field->type == FV_FIELD_COLOR) {
        return tree->type == FV_TREE_STRING && strcmp(tree->string, "#ffffff") == 0;
    }
    if (field->type == FV_FIELD_KEYWORD || field->type == FV_FIELD_SPACE) {
        return tree->string == field->keywords[(int)field->initial];
    }
    switch (tree->type) {
    case FV_TREE_BOOL:
        return tree->boolean == (field->initial != 0);
    case FV_TREE_NUMBER:
        return tree->number == field->initial;
    case FV_TREE_STRING:
        return false;
    default:
        break;
    }
    for (int i = 0; i < tree->count; i++) {
        bool is_vector = field->type == FV_FIELD_VECTOR;
        if (!tree->items ||
            !(is_vector ? tree->items[i].number == field->initial : tree->items[i].is_default)) {
            return false;
        }
    }
    return true;
}

static void add_fields(writing *out, container *object, const fv_record *record,
                       const char *value) {
    for (int i = 0; i < record->field_count; i++) {
        const fv_field *field = &record->fields[i];
        if (fv_field_applies(field, record, value)) {
            fv_tree tree = write_field(out, field, value);
            add(object, field->name, marked(tree, says_default(&tree, field)));
        }
    }
}

static fv_tree write_record(writing *out, const fv_record *record, const char *value) {
    container object = begin(out, FV_TREE_OBJECT, record->field_count);
    add_fields(out, &object, record, value);
    return object.tree;
}

static container begin_file(writing *out, int member_count) {
    container file = begin(out, FV_TREE_OBJECT, member_count + 1);
    add(&file, "favilla", write_real(FV_FORMAT_VERSION));
    return file;
}

static const fv_tree *finish_file(writing *out, const container *file, fv_error *error) {
    container top = begin(out, FV_TREE_LIST, 1);
    add(&top, NULL, file->tree);
    if (out->has_failed) {
        fv_fail_memory(error);
        return NULL;
    }
    return top.items;
}

const fv_tree *fv_write_effect(fv_arena *arena, const fv_effect_def *def, fv_error *error) {
    writing out = {arena, false};
    container file = begin_file(&out, fv_effect_schema()->field_count);
    add_fields(&out, &file, fv_effect_schema(), (const char *)def);
    return finish_file(&out, &file, error);
}

const fv_tree *fv_write_palette_file(fv_arena *arena, const fv_gradient *ramp, fv_error *error) {
    writing out = {arena, false};
    container file = begin_file(&out, 2);
    add_gradient(&out, &file, "palette", ramp);
    return finish_file(&out, &file, error);
}
