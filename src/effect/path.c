#include "effect/path.h"

#include "base/text.h"
#include "effect/names.h"
#include "effect/tree.h"

#include <string.h>

typedef struct cursor {
    const char *path;
    const char *next; // The rest of the path.
    char name[FV_MAX_NAME + 1];
    int index; // Of the step just read, or -1 if it was a name.
    fv_error *error;
} cursor;

static bool fail_syntax(const cursor *at, const char *expected) {
    return fv_fail(at->error, FV_ERROR_INVALID, "%.300s: expected %s at character %d", at->path,
                   expected, (int)(at->next - at->path) + 1);
}

static bool read_name(cursor *at, const char *stoppers) {
    size_t length = strcspn(at->next, stoppers);
    if (length == 0 || length > FV_MAX_NAME) {
        return fail_syntax(at, "a name");
    }
    memcpy(at->name, at->next, length);
    at->name[length] = '\0';
    at->next += length;
    return true;
}

static bool read_index(cursor *at) {
    size_t digits = strspn(at->next, "0123456789");
    if (digits == 0 || digits > 9) {
        return fail_syntax(at, "an index or a name in quotes");
    }
    at->index = 0;
    for (; digits > 0; digits--) {
        at->index = at->index * 10 + (*at->next++ - '0');
    }
    return true;
}

static bool accept(cursor *at, char c) {
    bool is_next = *at->next == c;
    at->next += is_next;
    return is_next;
}

static bool expect(cursor *at, char c, const char *description) {
    return accept(at, c) || fail_syntax(at, description);
}

// Reads `name`, `.name`, `[3]` or `["name"]`.
static bool read_step(cursor *at) {
    bool is_first = at->next == at->path;
    at->index = -1;
    if (!accept(at, '[')) {
        return (is_first || expect(at, '.', "\".\" or \"[\"")) && read_name(at, ".[]");
    }
    bool is_read = accept(at, '"') ? read_name(at, "\"") && expect(at, '"', "a closing quote")
                                   : read_index(at);
    return is_read && expect(at, ']', "\"]\"");
}

// These have the user's names for keys, in which case matters.
static bool has_users_keys(const fv_tree *object) {
    static const char *const maps[] = {"palettes", "parameters", "decals", "data",
                                       "textures", "uniforms",   NULL};
    return object->key && fv_find_word(maps, object->key) >= 0;
}

static bool is_named(const fv_tree *parent, int index, const char *name) {
    const fv_tree *item = &parent->items[index];
    if (parent->type == FV_TREE_OBJECT) {
        return has_users_keys(parent) ? strcmp(item->key, name) == 0
                                      : fv_same_word(item->key, name);
    }
    const fv_tree *own = fv_tree_member(item, "name");
    return own && strcmp(own->string ? own->string : fv_unnamed_emitter(index).text, name) == 0;
}

// The item that the step names, or an index past the last if there is none.
static int find_item(const fv_tree *parent, const cursor *at) {
    if (at->index >= 0) {
        return parent->type == FV_TREE_LIST ? at->index : parent->count;
    }
    int index = 0;
    while (index < parent->count && !is_named(parent, index, at->name)) {
        index++;
    }
    return index;
}

static bool fail_missing(const fv_tree *parent, const cursor *at) {
    fv_error cause;
    if (parent->type == FV_TREE_OBJECT && at->index < 0) {
        const char *keys[FV_MAX_PARAMETERS + 1] = {0};
        for (int i = 0; i < parent->count && i < FV_MAX_PARAMETERS; i++) {
            keys[i] = parent->items[i].key;
        }
        fv_fail(&cause, FV_OK, "unknown field%s", fv_hint_for(at->name, keys).text);
    } else if (parent->type == FV_TREE_LIST && at->index >= 0) {
        fv_fail(&cause, FV_OK, "no such item; the list has %d", parent->count);
    } else if (parent->type == FV_TREE_LIST) {
        fv_fail(&cause, FV_OK, "no item of the list has that name");
    } else {
        fv_fail(&cause, FV_OK, "no such part; the value is %s", fv_tree_type_name(parent->type));
    }
    return fv_fail(at->error, FV_ERROR_NOT_FOUND, "%.*s: %s", (int)(at->next - at->path), at->path,
                   cause.message);
}

const fv_tree *fv_path_find(const fv_tree *root, const char *path, fv_error *error) {
    cursor at = {.path = path, .next = path, .error = error};
    const fv_tree *tree = root;
    while (*at.next) {
        if (!read_step(&at)) {
            return NULL;
        }
        int index = find_item(tree, &at);
        if (index >= tree->count) {
            fail_missing(tree, &at);
            return NULL;
        }
        tree = &tree->items[index];
    }
    return tree;
}

// Gives the tree items of its own, with room for one more.
static fv_tree *copy_items(fv_arena *arena, fv_tree *tree) {
    fv_tree *items = fv_arena_allocate(arena, (size_t)tree->count + 1, sizeof *items);
    if (items && tree->count > 0) {
        memcpy(items, tree->items, (size_t)tree->count * sizeof *items);
    }
    tree->items = items;
    return items;
}

// Whether the last step of a path may add the item that it did not find.
static bool can_add(const fv_tree *parent, const cursor *at, const fv_tree *value) {
    if (value->type == FV_TREE_NULL) {
        return false;
    }
    return parent->type == FV_TREE_OBJECT
               ? at->index < 0
               : parent->type == FV_TREE_LIST && at->index == parent->count;
}

static void put_item(fv_tree *parent, fv_tree *items, int index, const fv_tree *value) {
    if (value->type == FV_TREE_NULL) {
        parent->count--;
        memmove(&items[index], &items[index + 1], (size_t)(parent->count - index) * sizeof *items);
        return;
    }
    const char *key = items[index].key;
    items[index] = *value;
    items[index].key = key;
    parent->count += index == parent->count;
}

bool fv_path_replace(fv_arena *arena, const fv_tree *root, const char *path, const fv_tree *value,
                     fv_edited_tree *edited, fv_error *error) {
    fv_tree *tree = fv_arena_allocate(arena, 1, sizeof *tree);
    if (!tree) {
        return fv_fail_memory(error);
    }
    *tree = *path ? *root : *value;
    *edited = (fv_edited_tree){.root = tree};

    cursor at = {.path = path, .next = path, .error = error};
    while (*at.next) {
        if (!read_step(&at)) {
            return false;
        }
        bool is_last = *at.next == '\0';
        int index = find_item(tree, &at);
        bool is_new = index >= tree->count;
        if (is_new && !(is_last && can_add(tree, &at, value))) {
            return fail_missing(tree, &at);
        }
        fv_tree *items = copy_items(arena, tree);
        if (!items || (is_new && !(items[index].key = fv_arena_copy_string(arena, at.name)))) {
            return fv_fail_memory(error);
        }
        if (is_last) {
            bool sets_type =
                at.index < 0 && (fv_same_word(at.name, "type") || fv_same_word(at.name, "on"));
            edited->retyped = sets_type && value->type != FV_TREE_NULL ? tree : NULL;
            put_item(tree, items, index, value);
        }
        tree = &items[index];
    }
    return true;
}
