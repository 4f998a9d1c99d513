#include "values.h"

#include "embedded.h"
#include "numbers.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static import_builder *builder_of(const gd_value *value) {
    return value->file->project->builder;
}

void gd_fail(const gd_value *value, fv_status status, const char *format, ...) {
    gd_project *project = value->file->project;
    if (project->has_failed) {
        return;
    }
    char cause[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    const char *label = value->file->label;
    fv_fail(project->builder->error, status, "%.200s%sline %d: %.100s: %s", label,
            *label ? ": " : "", gd_line_of(value->file, value->text), value->key, cause);
    project->has_failed = true;
}

static void fail_as_not(const gd_value *value, const char *expected) {
    int length = value->end - value->text < 40 ? (int)(value->end - value->text) : 40;
    gd_fail(value, FV_ERROR_INVALID, "expected %s, not `%.*s`", expected, length, value->text);
}

bool gd_is_word(const gd_value *value, const char *word) {
    return (size_t)(value->end - value->text) == strlen(word) && gd_starts_with(value->text, word);
}

const gd_value *gd_get(const gd_object *object, const char *key) {
    const gd_value *found = NULL;
    for (; object; object = object->base) {
        for (int i = object->count - 1; i >= 0; i--) {
            gd_value *value = &object->values[i];
            if (value->key[0] == key[0] && strcmp(value->key, key) == 0) {
                value->is_read = true;
                found = found ? found : value;
            }
        }
    }
    return found && !gd_is_word(found, "null") ? found : NULL;
}

bool gd_is(const gd_object *object, const char *types) {
    size_t length = object ? strlen(object->type) : 0;
    for (const char *at = types; length > 0 && (at = strstr(at, object->type)); at += length) {
        if ((at == types || at[-1] == ' ') && (at[length] == ' ' || at[length] == '\0')) {
            return true;
        }
    }
    return false;
}

bool gd_starts_with(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

// Moves `*at` past the next number. Other words, such as Vector2, are passed by.
static bool next_number(const gd_value *value, const char **at, double *number) {
    while (*at < value->end) {
        const char *word = *at;
        if (!gd_is_word_letter(*word)) {
            *at = *word == '"'   ? gd_skip_value(word)
                  : *word == ';' ? gd_skip_space(word)
                                 : word + 1;
            continue;
        }
        while (gd_is_word_letter(**at)) {
            ++*at;
        }
        if (isupper((unsigned char)*word)) {
            continue;
        }
        char *end;
        *number = strtod(word, &end);
        if (end == *at && isfinite(*number)) {
            return true;
        }
        fail_as_not(value, "finite numbers");
        break;
    }
    return false;
}

static int scan_numbers(const gd_value *value, double *numbers, int most) {
    int count = 0;
    double number;
    for (const char *at = value->text; next_number(value, &at, &number); count++) {
        if (fabs(number) > GD_MAX_NUMBER) {
            gd_fail(value, FV_ERROR_LIMIT, "%g is further from 0 than %.0f", number, GD_MAX_NUMBER);
            number = 0;
        }
        if (count < most) {
            numbers[count] = number;
        }
    }
    return count;
}

const double *gd_numbers(const gd_value *value, int *count) {
    *count = 0;
    if (!value) {
        return NULL;
    }
    int room = scan_numbers(value, NULL, 0);
    double *numbers = builder_allocate(builder_of(value), room, sizeof *numbers);
    *count = numbers ? scan_numbers(value, numbers, room) : 0;
    return numbers;
}

bool gd_read_numbers(const gd_value *value, int least, int most, double *numbers) {
    int count = value ? scan_numbers(value, NULL, 0) : 0;
    if (value && (count < least || count > most)) {
        char expected[32];
        snprintf(expected, sizeof expected, most == 1 ? "a number" : "%d numbers", most);
        fail_as_not(value, expected);
        return false;
    }
    return value && scan_numbers(value, numbers, most) > 0;
}

double gd_as_number(const gd_value *value, double fallback) {
    if (value && (gd_is_word(value, "true") || gd_is_word(value, "false"))) {
        return gd_is_word(value, "true");
    }
    gd_read_numbers(value, 1, 1, &fallback);
    return fallback;
}

bool gd_as_bool(const gd_value *value, bool fallback) {
    if (value && !isdigit((unsigned char)*value->text) && !gd_is_word(value, "true") &&
        !gd_is_word(value, "false")) {
        fail_as_not(value, "true or false");
    }
    return gd_as_number(value, fallback) != 0;
}

const char *gd_as_text(const gd_value *value) {
    if (!value || !value->text) {
        return "";
    }
    const char *at = value->text;
    const char *quote = memchr(at, '"', value->end - at);
    const char *end = quote ? gd_skip_value(quote) : NULL;
    if (end) {
        at = quote + 1;
        end--;
    } else {
        // Godot 3's ids are bare numbers.
        const char *bracket = memchr(value->text, '(', value->end - value->text);
        at = bracket ? gd_skip_space(bracket + 1) : value->text;
        end = at + strcspn(at, " \t\r\n)]");
        end = end < value->end ? end : value->end;
    }
    char *text = builder_allocate(builder_of(value), end - at + 1, 1);
    for (char *letter = text; text && at < end; at++) {
        bool is_escaped = *at == '\\';
        at += is_escaped;
        *letter++ = (char)(is_escaped && *at == 'n' ? '\n' : *at);
    }
    return text ? text : "";
}

static import_bytes decode_bytes(const gd_value *value) {
    const char *text = gd_as_text(value);
    import_bytes decoded = {0};
    fv_error cause;
    if (*text && !embedded_decode_base64(text, strlen(text), &decoded, &cause)) {
        gd_fail(value, cause.status, "%s", cause.message);
        return (import_bytes){0};
    }
    unsigned char *kept = builder_copy(builder_of(value), decoded.data, decoded.size, 1);
    free(decoded.data);
    return (import_bytes){kept, kept ? decoded.size : 0};
}

import_bytes gd_as_bytes(const gd_value *value) {
    if (!value) {
        return (import_bytes){0};
    }
    if (memchr(value->text, '"', value->end - value->text)) {
        return decode_bytes(value);
    }
    import_bytes bytes = {builder_allocate(builder_of(value), value->end - value->text, 1), 0};
    double number;
    for (const char *at = value->text; bytes.data && next_number(value, &at, &number);) {
        bytes.data[bytes.size++] = (unsigned char)import_clamp(number, 0, 255);
    }
    return bytes;
}

double gd_number(const gd_object *object, const char *key, double fallback) {
    return gd_as_number(gd_get(object, key), fallback);
}

double gd_share(const gd_object *object, const char *key, double fallback) {
    return import_clamp(gd_number(object, key, fallback), 0, 1);
}

int gd_integer(const gd_object *object, const char *key, int fallback) {
    return (int)gd_number(object, key, fallback);
}

uint64_t gd_mask(const gd_object *object, const char *key, uint64_t fallback) {
    const gd_value *value = gd_get(object, key);
    return value ? strtoull(value->text, NULL, 10) : fallback;
}

bool gd_bool(const gd_object *object, const char *key, bool fallback) {
    return gd_as_bool(gd_get(object, key), fallback);
}

fv_vec3 gd_vector(const gd_object *object, const char *key, fv_vec3 fallback) {
    double parts[3] = {0};
    bool is_given = gd_read_numbers(gd_get(object, key), 2, 3, parts);
    return is_given ? (fv_vec3){parts[0], parts[1], parts[2]} : fallback;
}

fv_rgba gd_color(const gd_object *object, const char *key) {
    double parts[4] = {1, 1, 1, 1};
    gd_read_numbers(gd_get(object, key), 3, 4, parts);
    return (fv_rgba){parts[0], parts[1], parts[2], parts[3]};
}

const char *gd_text(const gd_object *object, const char *key) {
    return gd_as_text(gd_get(object, key));
}

bool gd_next_item(const gd_value *list, gd_value *item) {
    if (!list) {
        return false;
    }
    const char *at = item->end;
    if (!at) {
        // A typed list, Array[int]([1, 2]), is opened twice.
        bool is_typed = gd_starts_with(list->text, "Array[");
        const char *arguments = is_typed ? strstr(list->text, "](") : NULL;
        at = arguments && arguments < list->end ? arguments + 2 : list->text;
        at += strcspn(at, "([{") + 1;
    }
    if (at >= list->end) {
        return false;
    }
    at = gd_skip_space(at);
    at = *at == ',' || *at == ':' ? gd_skip_space(at + 1) : at;
    *item = (gd_value){.key = list->key, .text = at, .end = gd_skip_value(at), .file = list->file};
    return item->end && item->end < list->end;
}

const gd_object *gd_as_object(const gd_value *dictionary) {
    if (!dictionary) {
        return NULL;
    }
    int items = 0;
    for (gd_value item = {0}; gd_next_item(dictionary, &item);) {
        items++;
    }
    gd_object *object = builder_allocate(builder_of(dictionary), 1, sizeof *object);
    gd_value *values = builder_allocate(builder_of(dictionary), items / 2, sizeof *values);
    if (!object || !values) {
        return NULL;
    }
    *object = (gd_object){.type = "", .file = dictionary->file, .values = values};
    for (gd_value item = {0}; object->count < items / 2; object->count++) {
        gd_next_item(dictionary, &item);
        const char *key = gd_as_text(&item);
        gd_next_item(dictionary, &item);
        values[object->count] = item;
        values[object->count].key = key;
    }
    return object;
}
