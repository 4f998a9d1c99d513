#include "tree.h"

#include "numbers.h"

#include <stdlib.h>
#include <string.h>

#define ITEM_STEP "Array.data["
#define SIZE_STEP "Array.size"

/// One step along a path: a key, or else an index.
typedef struct path_step {
    const char *key;
    size_t length;
    long index;
} path_step;

static path_step take_step(const char **path) {
    path_step step = {*path, strcspn(*path, "."), 0};
    if (strncmp(*path, ITEM_STEP, strlen(ITEM_STEP)) == 0) {
        const char *digits = *path + strlen(ITEM_STEP);
        step =
            (path_step){NULL, strlen(ITEM_STEP) + strcspn(digits, "."), strtol(digits, NULL, 10)};
    }
    *path += step.length;
    *path += **path == '.';
    return step;
}

static unity_node *find_child(const unity_node *node, path_step step) {
    long index = 0;
    for (unity_node *child = node->first; child; child = child->next) {
        if (step.key ? strncmp(child->key, step.key, step.length) == 0 && !child->key[step.length]
                     : index++ == step.index) {
            return child;
        }
    }
    return NULL;
}

const unity_node *unity_get(const unity_node *node, const char *path) {
    while (node && *path) {
        node = find_child(node, take_step(&path));
    }
    return node;
}

const unity_node *unity_first(const unity_node *node, const char *path) {
    node = unity_get(node, path);
    return node ? node->first : NULL;
}

const char *unity_text(const unity_node *node, const char *path) {
    node = unity_get(node, path);
    return node ? node->text : "";
}

double unity_number(const unity_node *node, const char *path, double fallback) {
    const char *text = unity_text(node, path);
    char *end;
    double number = strtod(text, &end);
    return end == text || isnan(number) ? fallback
                                        : import_clamp(number, -FV_MAX_NUMBER, FV_MAX_NUMBER);
}

int unity_int(const unity_node *node, const char *path, int fallback) {
    return (int)unity_number(node, path, fallback);
}

bool unity_flag(const unity_node *node, const char *path) {
    return unity_number(node, path, 0) != 0;
}

fv_vec3 unity_vector(const unity_node *node, const char *path, double fallback) {
    node = unity_get(node, path);
    return (fv_vec3){unity_number(node, "x", fallback), unity_number(node, "y", fallback),
                     unity_number(node, "z", fallback)};
}

int64_t unity_file_id(const unity_node *reference) {
    return strtoll(unity_text(reference, "fileID"), NULL, 10);
}

unity_node *unity_copy(import_builder *builder, const unity_node *node) {
    unity_node *copy = builder_copy(builder, node, 1, sizeof *node);
    if (!copy) {
        return NULL;
    }
    copy->next = NULL;
    for (unity_node **link = &copy->first; *link;) {
        unity_node *rest = (*link)->next;
        *link = unity_copy(builder, *link);
        if (*link) {
            (*link)->next = rest;
            link = &(*link)->next;
        }
    }
    return copy;
}

// As in Unity, a list grows by copies of its last item.
static void resize_list(import_builder *builder, unity_node *list, int size) {
    const unity_node *last = &(const unity_node){.key = "", .text = ""};
    unity_node **link = &list->first;
    for (int i = 0; i < size && i < UNITY_MAX_ITEMS; i++) {
        *link = *link ? *link : unity_copy(builder, last);
        if (!*link) {
            return;
        }
        last = *link;
        link = &(*link)->next;
    }
    *link = NULL;
}

// A prefab that an older Unity saved may lack a setting that an instance of it has.
static unity_node *find_or_add_child(import_builder *builder, unity_node *node, path_step step) {
    unity_node *child = find_child(node, step);
    if (child || !step.key) {
        return child;
    }
    const char *key = builder_format(builder, "%.*s", (int)step.length, step.key);
    child = builder_copy(builder, &(unity_node){.key = key, .text = "", .next = node->first}, 1,
                         sizeof *child);
    node->first = child ? child : node->first;
    return child;
}

void unity_modify(import_builder *builder, unity_node *object, const unity_node *modification,
                  struct unity_scope *scope) {
    const char *path = unity_text(modification, "propertyPath");
    unity_node *node = *path ? object : NULL;
    for (int depth = 0; node && *path; depth++) {
        if (strcmp(path, SIZE_STEP) == 0) {
            resize_list(builder, node, unity_int(modification, "value", 0));
            return;
        }
        node = depth < IMPORT_MAX_DEPTH ? find_or_add_child(builder, node, take_step(&path)) : NULL;
    }
    if (!node) {
        return;
    }
    node->text = unity_text(modification, "value");
    const unity_node *reference = unity_get(modification, "objectReference");
    if (reference && !*node->text) {
        const unity_node *copy = unity_copy(builder, reference);
        node->first = copy ? copy->first : NULL;
        node->scope = scope;
    }
}
