#include "json_text.h"

#include "failure.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define DIGITS 10

static char *end_line(const char *text, fv_error *error) {
    size_t size = strlen(text) + sizeof "\n";
    char *ended = malloc(size);
    if (!ended) {
        fail_memory(error);
        return NULL;
    }
    snprintf(ended, size, "%s\n", text);
    return ended;
}

char *json_to_text(json_t *value, const char *path, fv_error *error) {
    char *packed = json_dumps(value, JSON_COMPACT | JSON_REAL_PRECISION(DIGITS));
    json_decref(value);
    if (!packed) {
        fv_fail(error, FV_ERROR_INVALID, "%s: a name in it is not UTF-8, or memory ran out", path);
        return NULL;
    }
    fv_tree *tree = fv_json_parse(packed, strlen(packed), path, NULL, error);
    char *text = tree ? fv_json_write(tree, NULL, error) : NULL;
    char *lines = text ? end_line(text, error) : NULL;
    fv_json_free(text);
    fv_json_free(tree);
    free(packed);
    return lines;
}

char *json_quote(const char *name, fv_error *error) {
    return fv_json_write(&(fv_tree){.type = FV_TREE_STRING, .string = name}, NULL, error);
}
