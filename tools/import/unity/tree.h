// The settings of one Unity object, read from YAML.
//
// A path is written as in a prefab's modifications: "InitialModule.startSize.scalar" or
// "m_Materials.Array.data[0]". Whatever reads a node takes NULL too, as a setting that is absent.
#ifndef FAVILLA_IMPORT_UNITY_TREE_H
#define FAVILLA_IMPORT_UNITY_TREE_H

#include "builder.h"

#include <favilla/reader.h>

#define UNITY_MAX_ITEMS 4096 ///< That a modification can give a list.

typedef struct unity_node {
    const char *key;  ///< "" in a list.
    const char *text; ///< "" for a list or a record.
    struct unity_node *first;
    struct unity_node *next;
    /// For a reference that a modification put here, the prefab that it is a reference into.
    struct unity_scope *scope;
} unity_node;

/// Nodes are the builder's memory. `line` is where the text starts in its file, and is for
/// messages. With `is_numeric`, a setting that is neither a number nor a name is an error.
unity_node *unity_parse(import_builder *builder, fv_bytes text, int line, bool is_numeric,
                        fv_error *error);

/// Fails unless `text` is a number or the setting at `path` holds a name.
bool unity_check_number(const char *path, const char *text, fv_error *error);

const unity_node *unity_get(const unity_node *node, const char *path);

/// The first item of the list at the path.
const unity_node *unity_first(const unity_node *node, const char *path);

/// "" if it is absent.
const char *unity_text(const unity_node *node, const char *path);

/// Held to FV_MAX_NUMBER either way, which is what Infinity becomes.
double unity_number(const unity_node *node, const char *path, double fallback);

int unity_int(const unity_node *node, const char *path, int fallback);

/// False if it is absent.
bool unity_flag(const unity_node *node, const char *path);

/// In Unity's own axes. Each part that is absent is `fallback`.
fv_vec3 unity_vector(const unity_node *node, const char *path, double fallback);

/// The fileID of a reference. 0 is no object.
int64_t unity_file_id(const unity_node *reference);

unity_node *unity_copy(import_builder *builder, const unity_node *node);

/// Applies one of a prefab instance's modifications, whose references lead into `scope`.
void unity_modify(import_builder *builder, unity_node *object, const unity_node *modification,
                  struct unity_scope *scope);

#endif
