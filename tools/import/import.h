// Converts other engines' particle files to effects, in memory. Nothing here writes a file.
#ifndef FAVILLA_IMPORT_H
#define FAVILLA_IMPORT_H

#include "name_list.h"

#include <favilla/effect.h>

// Limits. Input past one of them is refused with FV_ERROR_LIMIT.
#define IMPORT_MAX_FILE_BYTES (32 << 20)     ///< In a particle file.
#define IMPORT_MAX_SCENE_BYTES (512 << 20)   ///< In a Unity scene or prefab.
#define IMPORT_MAX_UNPACKED_BYTES (80 << 20) ///< In an embedded image once it is inflated.
#define IMPORT_MAX_DEPTH 32                  ///< Levels of nesting in a file.

/// The status of a file that is sound, but holds no particles. A folder's import passes it by, so
/// no other failure may have this status.
#define IMPORT_NO_PARTICLES FV_ERROR_NOT_FOUND

/// What can be imported, for messages.
#define IMPORT_FORMATS                                                                             \
    "a Godot .tscn or .tres, a Unity .prefab or .unity, a Particle Designer .plist or a Starling " \
    ".pex"

/// Effects from 2D engines come out at this many pixels to one unit.
#define IMPORT_PIXELS_PER_UNIT 100

/// A file that belongs beside the effect: a texture as PNG, or a mesh as OBJ.
typedef struct import_asset {
    char *name; ///< A plain file name, by which the effect refers to it.
    unsigned char *bytes;
    size_t size;
} import_asset;

/// Owns everything that it points at.
typedef struct import_result {
    fv_effect *effect; ///< It has no path. Retain it to keep it past import_result_free.
    import_asset *assets;
    int asset_count;
    char **notes; ///< One line for each setting that was approximated or skipped, with the reason.
    int note_count;
    name_list files;       ///< The other files that it needs, whether or not they could be read.
    fv_error lost_texture; ///< Why a built-in stands in for the file's own texture, or FV_OK.
} import_result;

/// What imports from one project can share, for as long as its files do not change. All zeroes is
/// an empty one.
typedef struct import_cache {
    void *contents; ///< The Unity importer's.
    void (*release)(void *contents);
} import_cache;

/// Whether the name ends as the files of a supported engine do, in any letter case.
bool import_recognizes(const char *path);

/// Reads the file and the textures that it names. On failure `result` is all zeroes.
bool import_file(const char *path, import_result *result, fv_error *error);

/// The same, for one file of many.
bool import_file_cached(const char *path, import_cache *cache, import_result *result,
                        fv_error *error);

/// Leaves it empty.
void import_cache_free(import_cache *cache);

/// The texture or mesh that the effect calls `name`, or NULL if it is not one of the result's.
const import_asset *import_find_asset(const import_result *result, const char *name);

/// Frees the contents and zeroes the struct. All zeroes is fine.
void import_result_free(import_result *result);

#endif
