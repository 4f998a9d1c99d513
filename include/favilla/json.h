// Effects and palettes as JSON files. Link favilla::json.
//
// Text is UTF-8, with or without a byte order mark, and is read the same in every locale. A call
// that fails gives one message with the file, the place and the cause, and changes nothing.
//
// A symbolic link stands for the file that it leads to, in loading and saving alike. The paths in
// an effect are relative to that file, and fv_effect_path names it.
#ifndef FAVILLA_JSON_H
#define FAVILLA_JSON_H

#include <favilla/effect.h>
#include <favilla/reader.h>

// Limits. Input past one of them is refused with FV_ERROR_LIMIT.
#define FV_MAX_JSON_BYTES (16 << 20) ///< In one file.
#define FV_MAX_JSON_VALUES (1 << 20) ///< In one file. Each list and object is one too.
#define FV_MAX_JSON_DEPTH 64         ///< Lists and objects inside each other.

FV_BEGIN_DECLS

/// Reads from the file system, up to FV_MAX_JSON_BYTES a file. For shaders, say.
FV_API fv_file_reader fv_disk_reader(void);

/// Every field may be zero, and NULL stands for that.
typedef struct fv_json_options {
    /// For all that a call returns. The parser's scratch memory comes from jansson's allocator.
    fv_allocator allocator;
    fv_file_reader reader; ///< All zeroes means the file system.
} fv_json_options;

// Effects. Those that return one return NULL on failure; release it with fv_effect_release.

/// Reads an effect file, and the palette files that it names.
FV_API fv_effect *fv_effect_load(const char *path, fv_error *error);

FV_API fv_effect *fv_effect_load_with(const char *path, const fv_json_options *options,
                                      fv_error *error);

/// Reads `size` bytes of text, which need not end in a zero. `path` names it in messages and is
/// what the paths in it are relative to; it may be NULL.
FV_API fv_effect *fv_effect_parse(const char *text, size_t size, const char *path,
                                  const fv_json_options *options, fv_error *error);

/// Reads the effect's file again, in place, with the effect's own allocator. Live instances take
/// it up at their next step. `reader` may be NULL.
FV_API bool fv_effect_reload(fv_effect *effect, const fv_file_reader *reader, fv_error *error);

/// Replaces the file atomically with text that loads as the same effect, bit for bit. Defaults
/// are left out. If the effect has a path, the relative paths in it are rewritten so that they
/// name the same files from the new place.
FV_API bool fv_effect_save(const fv_effect *effect, const char *path, fv_error *error);

/// The text of the effect's file, with paths as written. Free it with fv_json_free.
FV_API char *fv_effect_to_json(const fv_effect *effect, fv_error *error);

/// fv_effect_get as text, defaults included. Free it with fv_json_free.
FV_API char *fv_effect_get_json(const fv_effect *effect, const char *path, fv_error *error);

/// fv_effect_set from text, such as `{ "min": 1, "max": 2 }`. `reader` may be NULL.
FV_API bool fv_effect_set_json(fv_effect *effect, const char *path, const char *json,
                               const fv_file_reader *reader, fv_error *error);

// Palettes, in the same manner. Release them with fv_palette_release.

FV_API fv_palette *fv_palette_load(const char *path, fv_error *error);

FV_API fv_palette *fv_palette_load_with(const char *path, const fv_json_options *options,
                                        fv_error *error);

FV_API fv_palette *fv_palette_parse(const char *text, size_t size, const char *path,
                                    const fv_json_options *options, fv_error *error);

FV_API bool fv_palette_save(const fv_palette *palette, const char *path, fv_error *error);

// Any JSON, for formats of your own that hold effects. Free what these return with fv_json_free.

FV_API fv_tree *fv_json_load(const char *path, const fv_json_options *options, fv_error *error);

/// `path` names the text in messages, and may be NULL.
FV_API fv_tree *fv_json_parse(const char *text, size_t size, const char *path,
                              const fv_json_options *options, fv_error *error);

/// Lays the tree out as a person would, leaving out members that have `is_default`. Numbers get
/// the fewest digits that read back exactly. `allocator` may be NULL.
FV_API char *fv_json_write(const fv_tree *tree, const fv_allocator *allocator, fv_error *error);

/// Frees a tree or text from this header. NULL is ignored.
FV_API void fv_json_free(void *tree_or_text);

/// fv_effect_from_tree, with palette files read as JSON. For an effect inside the file `path`.
FV_API fv_effect *fv_effect_from_json_tree(const fv_tree *tree, const char *path,
                                           const fv_json_options *options, fv_error *error);

/// fv_effect_set, with palette files read as JSON. `reader` may be NULL.
FV_API bool fv_effect_set_json_tree(fv_effect *effect, const char *path, const fv_tree *value,
                                    const fv_file_reader *reader, fv_error *error);

// Whole files of any kind, such as textures. Messages start with the path.

/// Returns the file's bytes with a zero after them, or NULL. Free them with free(). It stops
/// reading once past `limit`, a whole number of MiB in bytes, so an endless file is refused too.
FV_API void *fv_file_read(const char *path, size_t limit, size_t *size, fv_error *error);

/// What to do if the path to write is a symbolic link, a pipe or a device.
typedef enum fv_link_rule {
    FV_LINK_FOLLOW,  ///< Leave it, and write to where it leads.
    FV_LINK_REPLACE, ///< Put the file in its place, so that nothing outside its folder changes.
} fv_link_rule;

/// Replaces the file atomically, keeping its permissions. Its folder must exist.
FV_API bool fv_file_replace(const char *path, const void *bytes, size_t size, fv_link_rule rule,
                            fv_error *error);

/// Writes the path of the file that `path` leads to, which need not exist. That is `path` itself
/// unless it names a symbolic link. Links to folders, pipes and devices stay as they are.
FV_API bool fv_file_follow_links(const char *path, char target[FV_MAX_PATH + 1], fv_error *error);

FV_END_DECLS

#endif
