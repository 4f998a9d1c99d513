// A Unity text file: a list of objects, each of which is parsed only if it is asked for.
#ifndef FAVILLA_IMPORT_UNITY_FILE_H
#define FAVILLA_IMPORT_UNITY_FILE_H

#include "tree.h"

#define UNITY_GUID_LENGTH 32

/// Unity's numbers for the classes that matter here.
enum {
    UNITY_TRANSFORM = 4,
    UNITY_MATERIAL = 21,
    UNITY_LEGACY_PARTICLES = 26,
    UNITY_MESH_FILTER = 33,
    UNITY_MESH = 43,
    UNITY_ANIMATOR = 95,
    UNITY_TRAIL_RENDERER = 96,
    UNITY_ANIMATION = 111,
    UNITY_WIND_ZONE = 182,
    UNITY_PARTICLE_SYSTEM = 198,
    UNITY_PARTICLE_RENDERER = 199,
    UNITY_RECT_TRANSFORM = 224,
    UNITY_FORCE_FIELD = 330,
    UNITY_PREFAB_INSTANCE = 1001,
    UNITY_VISUAL_EFFECT = 2083052967,
};

typedef struct unity_entry {
    int64_t id;
    int class_id;
    bool is_stripped; ///< It only stands for an object of a nested prefab.
    int line;         ///< Where `text` starts.
    fv_bytes text;
    const unity_node *settings; ///< NULL until it is parsed.
} unity_entry;

/// It points into the file's text and the builder's memory.
typedef struct unity_file {
    const char *path;
    unity_entry *entries; ///< In the file's order.
    unity_entry **by_id;
    int count;
} unity_file;

/// Fails, with advice, for a file that is not Unity's text. Messages leave out the path.
bool unity_file_index(import_builder *builder, fv_bytes text, unity_file *file, fv_error *error);

#define UNITY_LFS_ADVICE "it is only a Git LFS pointer; run `git lfs pull` for the file itself"

bool unity_is_lfs_pointer(fv_bytes file);

/// NULL if there is none.
unity_entry *unity_file_find(const unity_file *file, int64_t id);

bool unity_file_has(const unity_file *file, int class_id);

/// NULL on failure.
const unity_node *unity_entry_parse(import_builder *builder, unity_entry *entry, fv_error *error);

/// Where `wanted` first is in the text, or NULL.
const char *unity_search(fv_bytes text, const char *wanted);

/// Copies the GUID of the first "guid: " in the text after `marker`, without parsing it.
bool unity_find_guid(fv_bytes text, const char *marker, char guid[UNITY_GUID_LENGTH + 1]);

#endif
