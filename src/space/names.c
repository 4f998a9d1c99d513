// Finding nodes by name.
#include "base/hash.h"
#include "space/nodes.h"

#include <string.h>

static fv_index_entry *find_entry(const fv_nodes *nodes, const char *name) {
    uint64_t key = fv_hash_string(FV_HASH_START, name);
    fv_index_entry *entry = fv_index_find(&nodes->names, key, NULL);
    while (entry && strcmp(fv_nodes_at(nodes, entry->value)->name, name) != 0) {
        entry = fv_index_find(&nodes->names, key, entry);
    }
    return entry;
}

int fv_nodes_find(const fv_nodes *nodes, const char *name) {
    if (strcmp(name, "root") == 0) {
        return FV_ROOT_NODE;
    }
    const fv_index_entry *entry = find_entry(nodes, name);
    return entry ? entry->value : FV_NONE;
}

static void remove_name(fv_nodes *nodes, fv_node_record *node) {
    if (node->name) {
        fv_index_remove(&nodes->names, find_entry(nodes, node->name));
        fv_release(&nodes->allocator, node->name, strlen(node->name) + 1);
        node->name = NULL;
    }
}

bool fv_nodes_set_name(fv_nodes *nodes, int index, const char *name, fv_error *error) {
    fv_node_record *node = fv_nodes_at(nodes, index);
    if (!name) {
        remove_name(nodes, node);
        return true;
    }
    size_t length = strlen(name);
    if (length == 0 || length > FV_MAX_NAME) {
        return fv_fail(error, length == 0 ? FV_ERROR_INVALID : FV_ERROR_LIMIT,
                       "a node's name must have 1 to %d bytes", FV_MAX_NAME);
    }
    int owner = fv_nodes_find(nodes, name);
    if (owner != FV_NONE) {
        return owner == index ||
               fv_fail(error, FV_ERROR_INVALID, "another node is named \"%s\"", name);
    }
    char *copy = fv_index_reserve(&nodes->names, &nodes->allocator)
                     ? fv_allocate(&nodes->allocator, length + 1)
                     : NULL;
    if (!copy) {
        return fv_fail_memory(error);
    }
    memcpy(copy, name, length + 1);
    remove_name(nodes, node);
    node->name = copy;
    fv_index_add(&nodes->names, fv_hash_string(FV_HASH_START, copy), index);
    return true;
}
