// What every importer fills its result with. Messages leave out the file's name: import_file puts
// it in front.
#ifndef FAVILLA_IMPORT_BUILDER_H
#define FAVILLA_IMPORT_BUILDER_H

#include "import.h"

#define COUNT_OF(array) ((int)(sizeof(array) / sizeof *(array)))

/// Memory from malloc that its holder frees.
typedef struct import_bytes {
    unsigned char *data;
    size_t size;
} import_bytes;

typedef struct import_builder {
    const char *path; ///< The file being converted, not a link to it.
    import_cache *cache;
    import_result *result;
    fv_error *error;    ///< Never NULL.
    bool out_of_memory; ///< Something was lost, so the import fails at its end.
    /// The node or object that is being converted, which starts each note. NULL for none.
    const char *subject;

    // The builder's own.
    struct builder_block *blocks;
    name_list noted;
    name_list emitter_names;
    name_list loaded; ///< Textures and meshes, by path.
} import_builder;

/// Converts the contents of `builder->path`. There is one for each format.
typedef bool import_converter(import_builder *builder, import_bytes file);

/// Frees the builder's own memory, but not the result.
void builder_free(import_builder *builder);

/// Zeroed memory that lasts as long as the builder, for what a definition points at. On failure
/// it returns NULL, and builder_finish will fail: callers need only carry on without it.
void *builder_allocate(import_builder *builder, size_t count, size_t size);

/// A copy of `count` items in such memory.
void *builder_copy(import_builder *builder, const void *items, size_t count, size_t size);

/// Text in such memory. On failure it is "".
const char *builder_format(import_builder *builder, const char *format, ...) FV_PRINTF(2, 3);

/// `wanted`, which may be any text, as a name that no emitter has yet: "Smoke", then "Smoke 2".
const char *builder_name_emitter(import_builder *builder, const char *wanted);

/// Reports a setting that was approximated or skipped, as "setting: what happened and why". One
/// that was skipped and would have changed births or motion says "not simulated; " and why. A note
/// that was given before is left out.
void builder_note(import_builder *builder, const char *format, ...) FV_PRINTF(2, 3);

/// Takes over `png`, even on failure. `wanted_name` may be any text from the file. Returns the
/// harmless name that the texture got, or NULL on failure. Equal files share a name, and others
/// never do.
const char *builder_add_texture(import_builder *builder, const char *wanted_name, import_bytes png);

/// The same for a file of any kind, whose name will end in `extension` (".obj").
const char *builder_add_asset(import_builder *builder, const char *wanted_name,
                              const char *extension, import_bytes contents);

/// Fails, as a file with more than FV_MAX_EMITTERS. `parts` is what the engine builds it from.
bool builder_refuse_as_full(import_builder *builder, const char *parts);

/// Checks the definition and makes it the result's effect.
bool builder_finish(import_builder *builder, const fv_effect_def *def);

bool import_no_memory(fv_error *error);

#endif
