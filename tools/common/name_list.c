#include "name_list.h"

#include "failure.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

static int compare_entries(const void *a, const void *b) {
    return strcmp(((const name_entry *)a)->name, ((const name_entry *)b)->name);
}

name_entry *name_list_find(const name_list *list, const char *name) {
    name_entry **found = tfind(&(name_entry){.name = name}, &list->search_tree, compare_entries);
    return found ? *found : NULL;
}

static bool make_room(name_list *list) {
    if (list->count < list->capacity) {
        return true;
    }
    int capacity = 2 * list->capacity + 8;
    name_entry **entries = realloc(list->entries, (size_t)capacity * sizeof(name_entry *));
    if (entries) {
        list->entries = entries;
        list->capacity = capacity;
    }
    return entries != NULL;
}

// The name's bytes follow the entry, in one block.
static name_entry *make_entry(const char *name) {
    size_t size = strlen(name) + 1;
    name_entry *entry = malloc(sizeof *entry + size);
    if (entry) {
        *entry = (name_entry){.name = memcpy(entry + 1, name, size)};
    }
    return entry;
}

name_entry *name_list_add(name_list *list, const char *name, fv_error *error) {
    name_entry *entry = name_list_find(list, name);
    if (entry) {
        return entry;
    }
    entry = make_room(list) ? make_entry(name) : NULL;
    if (!entry || !tsearch(entry, &list->search_tree, compare_entries)) {
        free(entry);
        fail_memory(error);
        return NULL;
    }
    list->entries[list->count++] = entry;
    return entry;
}

void name_list_free(name_list *list) {
    for (int i = 0; i < list->count; i++) {
        tdelete(list->entries[i], &list->search_tree, compare_entries);
        free(list->entries[i]);
    }
    free(list->entries);
    *list = (name_list){0};
}
