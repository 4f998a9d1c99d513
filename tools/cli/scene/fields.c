#include "fields.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

bool fail_field(fv_error *error, const char *key, const char *format, ...) {
    char cause[sizeof error->message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    return fv_fail(error, FV_ERROR_INVALID, "%.*s: %s", FV_MAX_NAME, key, cause);
}

bool fail_inside(fv_error *error, const char *key) {
    return fv_fail(error, error->status, "%s.%s", key, error->message);
}

bool fail_inside_item(fv_error *error, const char *list, int number) {
    return fv_fail(error, error->status, "%s[%d].%s", list, number, error->message);
}

void forget_file(fv_error *error, const char *path) {
    size_t length = strlen(path);
    if (strncmp(error->message, path, length) == 0 &&
        strncmp(error->message + length, ": ", 2) == 0) {
        fv_fail(error, error->status, "%s", error->message + length + 2);
    }
}

const fv_tree *given(const fv_tree *object, const char *key) {
    const fv_tree *member = fv_tree_member(object, key);
    return member && member->type != FV_TREE_NULL ? member : NULL;
}

bool require(const fv_tree *object, const char *key, fv_error *error) {
    return given(object, key) || fail_field(error, key, "is missing");
}

bool read_bool(const fv_tree *object, const char *key, bool *value, fv_error *error) {
    const fv_tree *member = given(object, key);
    if (member && !fv_tree_check_type(member, FV_TREE_BOOL, key, error)) {
        return false;
    }
    *value = member ? member->boolean : *value;
    return true;
}

static bool check_number(const fv_tree *value, const char *place, double min, double max,
                         fv_error *error) {
    if (!fv_tree_check_type(value, FV_TREE_NUMBER, place, error)) {
        return false;
    }
    if (value->number < min) {
        return fail_field(error, place, "must be at least %.12g, not %.12g", min, value->number);
    }
    if (value->number > max) {
        return fail_field(error, place, "must be at most %.12g, not %.12g", max, value->number);
    }
    return true;
}

bool read_number(const fv_tree *object, const char *key, double min, double max, double *value,
                 fv_error *error) {
    const fv_tree *member = given(object, key);
    if (member && !check_number(member, key, min, max, error)) {
        return false;
    }
    *value = member ? member->number : *value;
    return true;
}

bool read_whole_number(const fv_tree *object, const char *key, double max, double *value,
                       fv_error *error) {
    if (!read_number(object, key, 0, max, value, error)) {
        return false;
    }
    return *value == floor(*value) ||
           fail_field(error, key, "must be a whole number, not %.12g", *value);
}

bool read_text(const fv_tree *object, const char *key, const char **value, fv_error *error) {
    const fv_tree *member = given(object, key);
    if (!member) {
        return true;
    }
    if (!fv_tree_check_type(member, FV_TREE_STRING, key, error)) {
        return false;
    }
    if (member->string[0] == '\0') {
        return fail_field(error, key, "must not be empty");
    }
    for (const char *c = member->string; *c != '\0'; c++) {
        if ((unsigned char)*c < ' ') {
            return fail_field(error, key,
                              "has a control character; write a backslash as \\\\ or use /");
        }
    }
    *value = member->string;
    return true;
}

bool read_vector(const fv_tree *object, const char *key, fv_vec3 *value, fv_error *error) {
    const fv_tree *list = given(object, key);
    if (!list) {
        return true;
    }
    if (!fv_tree_check_type(list, FV_TREE_LIST, key, error)) {
        return false;
    }
    if (list->count != 3) {
        return fail_field(error, key, "must have 3 numbers, not %d", list->count);
    }
    for (int i = 0; i < 3; i++) {
        char place[32];
        snprintf(place, sizeof place, "%s[%d]", key, i);
        if (!check_number(&list->items[i], place, -FV_MAX_COORDINATE, FV_MAX_COORDINATE, error)) {
            return false;
        }
    }
    *value = (fv_vec3){list->items[0].number, list->items[1].number, list->items[2].number};
    return true;
}

bool read_numbers(const fv_tree *value, const char *key, double min, double max, double *numbers,
                  int capacity, int *count, fv_error *error) {
    if (value->type != FV_TREE_LIST) {
        numbers[0] = value->number;
        *count = 1;
        return check_number(value, key, min, max, error);
    }
    if (value->count < 1 || value->count > capacity) {
        fail_field(error, key, "must have 1 to %d numbers, not %d", capacity, value->count);
        return false;
    }
    for (*count = 0; *count < value->count; ++*count) {
        char place[FV_MAX_NAME + 16];
        snprintf(place, sizeof place, "%.*s[%d]", FV_MAX_NAME, key, *count);
        numbers[*count] = value->items[*count].number;
        if (!check_number(&value->items[*count], place, min, max, error)) {
            return false;
        }
    }
    return true;
}

bool read_color(const fv_tree *value, const char *key, fv_rgba *color, fv_error *error) {
    if (value->type == FV_TREE_STRING && fv_rgba_from_hex(value->string, color)) {
        return true;
    }
    if (value->type != FV_TREE_LIST || value->count < 3 || value->count > 4) {
        return fail_field(error, key, "must be \"#rrggbb\", or a list of 3 or 4 numbers");
    }
    double numbers[4] = {1, 1, 1, 1};
    int count;
    bool ok = read_numbers(value, key, 0, FV_MAX_NUMBER, numbers, 4, &count, error);
    *color = ok ? (fv_rgba){numbers[0], numbers[1], numbers[2], numbers[3]} : *color;
    return ok;
}

bool read_list(const fv_tree *object, const char *key, fv_tree *list, fv_error *error) {
    const fv_tree *member = given(object, key);
    *list = (fv_tree){.type = FV_TREE_LIST};
    if (!member) {
        return true;
    }
    if (!fv_tree_check_type(member, FV_TREE_LIST, key, error)) {
        return false;
    }
    for (int i = 0; i < member->count; i++) {
        char place[32];
        snprintf(place, sizeof place, "%s[%d]", key, i);
        if (!fv_tree_check_type(&member->items[i], FV_TREE_OBJECT, place, error)) {
            return false;
        }
    }
    *list = *member;
    return true;
}

static bool read_scale(const fv_tree *object, fv_vec3 *scale, fv_error *error) {
    const fv_tree *member = given(object, "scale");
    if (!member || member->type != FV_TREE_NUMBER) {
        return read_vector(object, "scale", scale, error);
    }
    *scale = (fv_vec3){member->number, member->number, member->number};
    return check_number(member, "scale", -FV_MAX_COORDINATE, FV_MAX_COORDINATE, error);
}

bool read_pose(const fv_tree *object, thing_pose *pose, bool is_given[CHANNEL_COUNT],
               fv_error *error) {
    is_given[CHANNEL_POSITION] = given(object, "position") != NULL;
    is_given[CHANNEL_ROTATION] = given(object, "rotation") != NULL;
    is_given[CHANNEL_SCALE] = given(object, "scale") != NULL;
    return read_vector(object, "position", &pose->channels[CHANNEL_POSITION], error) &&
           read_vector(object, "rotation", &pose->channels[CHANNEL_ROTATION], error) &&
           read_scale(object, &pose->channels[CHANNEL_SCALE], error);
}
