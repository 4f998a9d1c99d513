// Reads the plain values that all others are made of.
#include "effect/read.h"

#include "base/text.h"

#include <math.h>
#include <string.h>

void *fv_read_allocate(fv_reading *reading, int count, size_t item_size) {
    void *memory = fv_arena_allocate(reading->arena, (size_t)count, item_size);
    if (!memory) {
        fv_fail_memory(reading->error);
    }
    return memory;
}

bool fv_read_count(fv_reading *reading, const fv_tree *tree, fv_tree_type type, int limit,
                   const fv_place *place) {
    if (!fv_expect_type(tree, type, place, reading->error)) {
        return false;
    }
    if (tree->count > limit) {
        return FV_FAIL_LIMIT_AT(reading->error, place, "has %d items; the limit is %d", tree->count,
                                limit);
    }
    if (tree->count < 0 || (tree->count > 0 && !tree->items)) {
        return FV_FAIL_AT(reading->error, place, "has a count of %d but no items", tree->count);
    }
    return true;
}

bool fv_read_real(fv_reading *reading, const fv_tree *tree, double min, double max,
                  const fv_place *place, double *value) {
    if (!fv_expect_type(tree, FV_TREE_NUMBER, place, reading->error)) {
        return false;
    }
    double number = tree->number;
    if (!isfinite(number)) {
        return FV_FAIL_AT(reading->error, place, "must be a finite number");
    }
    if (number < min || number > max) {
        double bound = number < min ? min : max;
        fv_fail(reading->error, fv_range_status(number, min, max), "must be at %s %s, not %s",
                number < min ? "least" : "most", fv_format_number(bound).text,
                fv_format_number(number).text);
        return fv_prefix_place(reading->error, place);
    }
    *value = number;
    return true;
}

bool fv_read_reals(fv_reading *reading, const fv_tree *tree, int count, double min, double max,
                   const fv_place *place, double *values) {
    if (!fv_expect_type(tree, FV_TREE_LIST, place, reading->error)) {
        return false;
    }
    if (tree->count != count) {
        return FV_FAIL_AT(reading->error, place, "must have %d numbers, not %d", count,
                          tree->count);
    }
    for (int i = 0; i < count; i++) {
        fv_place item = fv_place_item(place, i);
        if (!fv_read_real(reading, &tree->items[i], min, max, &item, &values[i])) {
            return false;
        }
    }
    return true;
}

bool fv_read_bool(fv_reading *reading, const fv_tree *tree, const fv_place *place, bool *value) {
    if (!fv_expect_type(tree, FV_TREE_BOOL, place, reading->error)) {
        return false;
    }
    *value = tree->boolean;
    return true;
}

// What HTML's canvas and melonJS call a blend mode. The nearest spelling is another mode.
static const char *our_word_for(const char *word) {
    return fv_same_word(word, "add") || fv_same_word(word, "lighter") ? "additive" : word;
}

bool fv_read_keyword(fv_reading *reading, const fv_tree *tree, const char *const *keywords,
                     const fv_place *place, int *index) {
    if (!fv_expect_type(tree, FV_TREE_STRING, place, reading->error)) {
        return false;
    }
    int found = fv_find_word(keywords, tree->string);
    found = found < 0 ? fv_find_word(keywords, our_word_for(tree->string)) : found;
    if (found < 0) {
        return FV_FAIL_AT(reading->error, place, "unknown keyword \"%.60s\"%s", tree->string,
                          fv_hint_for(tree->string, keywords).text);
    }
    *index = found;
    return true;
}

bool fv_read_string(fv_reading *reading, const fv_tree *tree, size_t limit, const fv_place *place,
                    const char **string) {
    if (!fv_expect_type(tree, FV_TREE_STRING, place, reading->error)) {
        return false;
    }
    size_t length = strlen(tree->string);
    if (length == 0) {
        return FV_FAIL_AT(reading->error, place, "must not be empty");
    }
    if (length > limit) {
        return FV_FAIL_LIMIT_AT(reading->error, place, "is %d bytes long; the limit is %d",
                                (int)length, (int)limit);
    }
    for (const char *c = tree->string; *c; c++) {
        if ((unsigned char)*c < ' ') {
            return FV_FAIL_AT(reading->error, place,
                              "has a control character; write a backslash as \\\\ or use /");
        }
    }
    *string = fv_arena_copy_string(reading->arena, tree->string);
    return *string || fv_fail_memory(reading->error);
}

bool fv_read_version(fv_reading *reading, const fv_tree *file) {
    fv_place place = fv_place_member(NULL, "favilla");
    const fv_tree *version = fv_tree_given(file, "favilla");
    if (!version) {
        return FV_FAIL_AT(reading->error, &place, "is missing; a file starts with \"favilla\": %d",
                          FV_FORMAT_VERSION);
    }
    if (!fv_expect_type(version, FV_TREE_NUMBER, &place, reading->error)) {
        return false;
    }
    if (version->number != FV_FORMAT_VERSION) {
        return FV_FAIL_AT(reading->error, &place,
                          "the file has format version %s, and Favilla %s reads version %d",
                          fv_format_number(version->number).text, FV_VERSION, FV_FORMAT_VERSION);
    }
    return true;
}
