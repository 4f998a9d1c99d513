// Reads numbers and colours in their four modes.
#include "effect/read.h"

#include "base/text.h"
#include "effect/names.h"

#include <stdlib.h>
#include <string.h>

// A key's time, with its place in the file to keep equal times in order.
typedef struct key_order {
    double time;
    int index;
} key_order;

static int compare_keys(const void *left, const void *right) {
    const key_order *a = left;
    const key_order *b = right;
    if (a->time != b->time) {
        return a->time < b->time ? -1 : 1;
    }
    return a->index - b->index;
}

// Checks that the tree is a list of keys that start with a time, and sorts them by it.
static const key_order *read_key_order(fv_reading *reading, const fv_tree *keys, const char *form,
                                       const fv_place *place) {
    if (!fv_read_count(reading, keys, FV_TREE_LIST, FV_MAX_KEYS, place)) {
        return NULL;
    }
    if (keys->count == 0) {
        (void)FV_FAIL_AT(reading->error, place, "needs at least one key, %s", form);
        return NULL;
    }
    key_order *order = fv_read_allocate(reading, keys->count, sizeof *order);
    if (!order) {
        return NULL;
    }
    for (int i = 0; i < keys->count; i++) {
        const fv_tree *key = &keys->items[i];
        fv_place item = fv_place_item(place, i);
        fv_place time = fv_place_item(&item, 0);
        if (key->type != FV_TREE_LIST || key->count < 2) {
            (void)FV_FAIL_AT(reading->error, &item, "a key must be %s", form);
            return NULL;
        }
        if (!fv_read_real(reading, &key->items[0], -FV_MAX_NUMBER, FV_MAX_NUMBER, &time,
                          &order[i].time)) {
            return NULL;
        }
        order[i].index = i;
    }
    qsort(order, (size_t)keys->count, sizeof *order, compare_keys);
    return order;
}

#define CURVE_KEY "[t, value] or [t, value, slope_in, slope_out]"

static bool read_curve_key(fv_reading *reading, const fv_tree *tree, const fv_field *field,
                           const fv_place *place, fv_curve_key *key) {
    if (tree->count != 2 && tree->count != 4) {
        return FV_FAIL_AT(reading->error, place, "a key must be " CURVE_KEY ", not %d numbers",
                          tree->count);
    }
    double parts[4] = {0};
    fv_place value = fv_place_item(place, 1);
    if (!fv_read_real(reading, &tree->items[1], field->min, field->max, &value, &parts[1]) ||
        !fv_read_reals(reading, tree, tree->count, -FV_MAX_NUMBER, FV_MAX_NUMBER, place, parts)) {
        return false;
    }
    *key = (fv_curve_key){parts[0], parts[1], tree->count == 4, parts[2], parts[3]};
    return true;
}

static bool read_curve_keys(fv_reading *reading, const fv_tree *tree, const fv_field *field,
                            const fv_place *place, fv_curve *curve) {
    const key_order *order = read_key_order(reading, tree, CURVE_KEY, place);
    fv_curve_key *keys = order ? fv_read_allocate(reading, tree->count, sizeof *keys) : NULL;
    if (!keys) {
        return false;
    }
    for (int i = 0; i < tree->count; i++) {
        fv_place item = fv_place_item(place, order[i].index);
        if (!read_curve_key(reading, &tree->items[order[i].index], field, &item, &keys[i])) {
            return false;
        }
    }
    *curve = (fv_curve){.keys = keys, .key_count = tree->count};
    return true;
}

// Checks that an object gives its value in exactly one of the ways that `forms` lists.
static bool check_one_form(fv_reading *reading, const fv_tree *object, const char *const *forms,
                           const fv_place *place) {
    bool has_min = fv_tree_given(object, "min") != NULL;
    if (has_min != (fv_tree_given(object, "max") != NULL)) {
        return FV_FAIL_AT(reading->error, place, "has \"%s\" but no \"%s\"",
                          has_min ? "min" : "max", has_min ? "max" : "min");
    }
    const char *chosen = NULL;
    for (int i = 0; forms[i]; i++) {
        if (!fv_tree_given(object, forms[i])) {
            continue;
        }
        if (chosen) {
            return FV_FAIL_AT(reading->error, place, "cannot have both \"%s\" and \"%s\"", chosen,
                              forms[i]);
        }
        chosen = forms[i];
    }
    return chosen ||
           FV_FAIL_AT(reading->error, place, "has no value%s", fv_hint_for("", forms).text);
}

static bool read_parameter_name(fv_reading *reading, const fv_tree *tree, const fv_place *place,
                                const char **name) {
    if (!fv_read_string(reading, tree, FV_MAX_NAME, place, name)) {
        return false;
    }
    return fv_find_parameter(reading->def, *name, reading->error) >= 0 ||
           fv_prefix_place(reading->error, place);
}

static bool read_times(fv_reading *reading, const fv_tree *object, const fv_place *parent,
                       const char **times) {
    const fv_tree *tree = fv_tree_given(object, "times");
    fv_place place = fv_place_member(parent, "times");
    return !tree || read_parameter_name(reading, tree, &place, times);
}

static bool read_over(fv_reading *reading, const fv_tree *object, const fv_field *field,
                      bool has_keys, const fv_place *parent, const char **over) {
    const fv_tree *tree = fv_tree_given(object, "over");
    fv_place place = fv_place_member(parent, "over");
    if (!tree) {
        return true;
    }
    if (!fv_expect_type(tree, FV_TREE_STRING, &place, reading->error)) {
        return false;
    }
    if (!has_keys) {
        return FV_FAIL_AT(reading->error, &place, "has no curve, gradient or palette to act on");
    }
    if (!fv_same_word(tree->string, "speed")) {
        return read_parameter_name(reading, tree, &place, over);
    }
    if (fv_find_parameter(reading->def, tree->string, NULL) >= 0 ||
        fv_find_parameter(reading->def, "speed", NULL) >= 0) {
        return FV_FAIL_AT(reading->error, &place,
                          "could mean the particle's speed or the parameter; rename the parameter");
    }
    if (field->at_birth) {
        return FV_FAIL_AT(reading->error, &place, "a particle has no speed before its birth");
    }
    *over = "speed";
    return true;
}

// Reads the "value" or "curve" of an object whose members have been checked.
static bool read_curve_member(fv_reading *reading, const fv_tree *object, const fv_field *field,
                              const fv_place *parent, fv_curve *curve) {
    const fv_tree *keys = fv_tree_given(object, "curve");
    fv_place place = fv_place_member(parent, keys ? "curve" : "value");
    if (keys) {
        return read_curve_keys(reading, keys, field, &place, curve);
    }
    return fv_read_real(reading, fv_tree_given(object, "value"), field->min, field->max, &place,
                        &curve->constant);
}

static bool read_number_end(fv_reading *reading, const fv_tree *range, const char *end,
                            const fv_field *field, const fv_place *parent, fv_curve *curve) {
    static const char *const forms[] = {"value", "curve", NULL};
    const fv_tree *tree = fv_tree_given(range, end);
    fv_place place = fv_place_member(parent, end);
    if (tree->type != FV_TREE_OBJECT) {
        return fv_read_real(reading, tree, field->min, field->max, &place, &curve->constant);
    }
    return fv_expect_members(tree, forms, &place, reading->error) &&
           check_one_form(reading, tree, forms, &place) &&
           read_curve_member(reading, tree, field, &place, curve);
}

bool fv_read_number(fv_reading *reading, const fv_tree *tree, const fv_field *field,
                    const fv_place *place, fv_number *number) {
    static const char *const keys[] = {"value", "curve", "min", "max", "over", "times", NULL};
    static const char *const forms[] = {"value", "curve", "min", NULL};
    *number = (fv_number){0};
    if (tree->type == FV_TREE_LIST) {
        return FV_FAIL_AT(reading->error, place,
                          "must be a number, {\"min\": ..., \"max\": ...} or {\"curve\": [...]}, "
                          "not a bare list");
    }
    if (tree->type != FV_TREE_OBJECT) {
        return fv_read_real(reading, tree, field->min, field->max, place, &number->min.constant);
    }
    if (!fv_expect_members(tree, keys, place, reading->error) ||
        !check_one_form(reading, tree, forms, place)) {
        return false;
    }
    number->is_range = fv_tree_given(tree, "min") != NULL;
    bool has_value = number->is_range
                         ? read_number_end(reading, tree, "min", field, place, &number->min) &&
                               read_number_end(reading, tree, "max", field, place, &number->max)
                         : read_curve_member(reading, tree, field, place, &number->min);
    bool has_keys = number->min.key_count > 0 || number->max.key_count > 0;
    return has_value && read_over(reading, tree, field, has_keys, place, &number->over) &&
           read_times(reading, tree, place, &number->times);
}

#define COLOR_FORMS "\"#rgb\", \"#rrggbb\", \"#rrggbbaa\", [r, g, b] or [r, g, b, a]"

bool fv_read_rgba(fv_reading *reading, const fv_tree *tree, const fv_place *place, fv_rgba *color) {
    if (tree->type == FV_TREE_STRING && tree->string) {
        return fv_rgba_from_hex(tree->string, color) ||
               FV_FAIL_AT(reading->error, place, "\"%.60s\" is not a colour; write " COLOR_FORMS,
                          tree->string);
    }
    if (tree->type != FV_TREE_LIST || (tree->count != 3 && tree->count != 4)) {
        return FV_FAIL_AT(reading->error, place, "must be a colour: " COLOR_FORMS);
    }
    double parts[4] = {0, 0, 0, 1};
    if (!fv_read_reals(reading, tree, tree->count, 0, FV_MAX_NUMBER, place, parts)) {
        return false;
    }
    if (parts[3] > 1) {
        return FV_FAIL_AT(reading->error, place, "has an alpha of %s; alpha runs from 0 to 1",
                          fv_format_number(parts[3]).text);
    }
    *color = (fv_rgba){parts[0], parts[1], parts[2], parts[3]};
    return true;
}

bool fv_read_gradient(fv_reading *reading, const fv_tree *tree, const fv_place *place,
                      fv_gradient *gradient) {
    const key_order *order = read_key_order(reading, tree, "[t, colour]", place);
    fv_gradient_key *keys = order ? fv_read_allocate(reading, tree->count, sizeof *keys) : NULL;
    if (!keys) {
        return false;
    }
    for (int i = 0; i < tree->count; i++) {
        const fv_tree *key = &tree->items[order[i].index];
        fv_place item = fv_place_item(place, order[i].index);
        fv_place color = fv_place_item(&item, 1);
        if (key->count != 2) {
            return FV_FAIL_AT(reading->error, &item, "a key must be [t, colour], not %d items",
                              key->count);
        }
        keys[i].time = order[i].time;
        if (!fv_read_rgba(reading, &key->items[1], &color, &keys[i].color)) {
            return false;
        }
    }
    gradient->keys = keys;
    gradient->key_count = tree->count;
    return true;
}

bool fv_read_gradient_blend(fv_reading *reading, const fv_tree *object, const fv_place *place,
                            fv_gradient *gradient) {
    const fv_tree *tree = fv_tree_given(object, "blend");
    fv_place member = fv_place_member(place, "blend");
    int blend = FV_GRADIENT_LINEAR;
    if (tree && gradient->key_count == 0) {
        return FV_FAIL_AT(reading->error, &member, "belongs beside a gradient's or palette's keys");
    }
    if (tree && !fv_read_keyword(reading, tree, fv_gradient_blend_keywords, &member, &blend)) {
        return false;
    }
    gradient->blend = (fv_gradient_blend)blend;
    return true;
}

static bool has_ramp(const fv_color_source *source) {
    return source->palette || source->gradient.key_count > 0;
}

static bool read_at(fv_reading *reading, const fv_tree *object, const fv_field *field,
                    const fv_place *parent, fv_color_source *source) {
    const fv_tree *tree = fv_tree_given(object, "at");
    fv_place place = fv_place_member(parent, "at");
    if (!tree) {
        return true;
    }
    if (!has_ramp(source)) {
        return FV_FAIL_AT(reading->error, &place, "belongs beside a \"palette\" or \"gradient\"");
    }
    fv_field at = {.min = -FV_MAX_NUMBER, .max = FV_MAX_NUMBER, .at_birth = field->at_birth};
    source->has_at = true;
    return fv_read_number(reading, tree, &at, &place, &source->at);
}

// Reads whichever of "value", "gradient" and "palette" the object has.
static bool read_color_member(fv_reading *reading, const fv_tree *object, const fv_place *parent,
                              fv_color_source *source) {
    const fv_tree *value = fv_tree_given(object, "value");
    const fv_tree *gradient = fv_tree_given(object, "gradient");
    const fv_tree *palette = fv_tree_given(object, "palette");
    if (value) {
        fv_place place = fv_place_member(parent, "value");
        return fv_read_rgba(reading, value, &place, &source->constant);
    }
    if (gradient) {
        fv_place place = fv_place_member(parent, "gradient");
        return fv_read_gradient(reading, gradient, &place, &source->gradient);
    }
    if (palette) {
        fv_place place = fv_place_member(parent, "palette");
        return fv_read_string(reading, palette, FV_MAX_NAME, &place, &source->palette) &&
               (fv_find_palette(reading->def, source->palette, reading->error) >= 0 ||
                fv_prefix_place(reading->error, &place));
    }
    return true;
}

static bool read_color_source(fv_reading *reading, const fv_tree *object, const fv_field *field,
                              const fv_place *place, fv_color_source *source) {
    return read_color_member(reading, object, place, source) &&
           fv_read_gradient_blend(reading, object, place, &source->gradient) &&
           read_at(reading, object, field, place, source);
}

static bool read_color_end(fv_reading *reading, const fv_tree *range, const char *end,
                           const fv_field *field, const fv_place *parent, fv_color_source *source) {
    static const char *const keys[] = {"value", "gradient", "palette", "blend", "at", NULL};
    static const char *const forms[] = {"value", "gradient", "palette", NULL};
    const fv_tree *tree = fv_tree_given(range, end);
    fv_place place = fv_place_member(parent, end);
    if (tree->type != FV_TREE_OBJECT) {
        return fv_read_rgba(reading, tree, &place, &source->constant);
    }
    return fv_expect_members(tree, keys, &place, reading->error) &&
           check_one_form(reading, tree, forms, &place) &&
           read_color_source(reading, tree, field, &place, source);
}

static bool read_color_range(fv_reading *reading, const fv_tree *tree, const fv_field *field,
                             const fv_place *place, fv_color *color) {
    const fv_tree *per_channel = fv_tree_given(tree, "per_channel");
    fv_place member = fv_place_member(place, "per_channel");
    color->is_range = fv_tree_given(tree, "min") != NULL;
    if (!color->is_range) {
        return !per_channel || FV_FAIL_AT(reading->error, &member, "needs \"min\" and \"max\"");
    }
    return read_color_end(reading, tree, "min", field, place, &color->min) &&
           read_color_end(reading, tree, "max", field, place, &color->max) &&
           (!per_channel || fv_read_bool(reading, per_channel, &member, &color->per_channel));
}

// Whether the colour's own "over" decides anything about this source.
static bool reads_input(const fv_color_source *source) {
    if (!source->has_at) {
        return has_ramp(source);
    }
    return !source->at.over && (source->at.min.key_count > 0 || source->at.max.key_count > 0);
}

bool fv_read_color(fv_reading *reading, const fv_tree *tree, const fv_field *field,
                   const fv_place *place, fv_color *color) {
    static const char *const keys[] = {"value", "gradient",    "palette", "blend", "at", "min",
                                       "max",   "per_channel", "over",    "times", NULL};
    static const char *const forms[] = {"value", "gradient", "palette", "min", NULL};
    *color = (fv_color){0};
    if (tree->type != FV_TREE_OBJECT) {
        return fv_read_rgba(reading, tree, place, &color->min.constant);
    }
    return fv_expect_members(tree, keys, place, reading->error) &&
           check_one_form(reading, tree, forms, place) &&
           read_color_source(reading, tree, field, place, &color->min) &&
           read_color_range(reading, tree, field, place, color) &&
           read_over(reading, tree, field, reads_input(&color->min) || reads_input(&color->max),
                     place, &color->over) &&
           read_times(reading, tree, place, &color->times);
}
