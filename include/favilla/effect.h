// Effects: making, reading and editing them.
//
// An effect is a reference-counted handle to a checked, compiled definition. An edit compiles a
// new definition and swaps it in whole, so a failed edit changes nothing. Live instances take it
// up at the start of their world's next step (a step of 0 will do). They keep their particles,
// matched by emitter name, and the living keep the start values that they were born with.
//
// Worlds on different threads may share an effect, but nothing may use it during an edit.
#ifndef FAVILLA_EFFECT_H
#define FAVILLA_EFFECT_H

#include <favilla/definition.h>
#include <favilla/material.h>
#include <favilla/palette.h>
#include <favilla/tree.h>

FV_BEGIN_DECLS

typedef struct fv_effect fv_effect;

/// Where an effect comes from. Every field may be zero, and NULL stands for that.
typedef struct fv_effect_source {
    const char *path;      ///< Starts each message. Paths in the effect are relative to it.
    fv_tree_loader loader; ///< Reads the palette files that it names, during the call only.
    fv_allocator allocator;
} fv_effect_source;

/// Checks and copies a definition. NULL on failure.
FV_API fv_effect *fv_effect_create(const fv_effect_def *def, const fv_effect_source *source,
                                   fv_error *error);

/// Reads the tree of an effect file. NULL on failure.
FV_API fv_effect *fv_effect_from_tree(const fv_tree *tree, const fv_effect_source *source,
                                      fv_error *error);

/// An independent copy: later edits of either leave the other alone. NULL on failure.
FV_API fv_effect *fv_effect_clone(const fv_effect *effect, fv_error *error);

/// Adds a reference, and returns `effect`.
FV_API fv_effect *fv_effect_retain(fv_effect *effect);

/// Drops a reference. Instances and draw lists hold their own. NULL is ignored.
FV_API void fv_effect_release(fv_effect *effect);

// Reading. What these return lasts until the effect is next edited or is freed.

/// The checked definition, with keys sorted by time.
FV_API const fv_effect_def *fv_effect_definition(const fv_effect *effect);

/// The path that the effect was loaded from, or NULL.
FV_API const char *fv_effect_path(const fv_effect *effect);

/// The allocator that the effect was made with.
FV_API const fv_allocator *fv_effect_allocator(const fv_effect *effect);

/// The name of emitter number `index`, also for one that has none in the definition. NULL if
/// there is no such emitter.
FV_API const char *fv_effect_emitter_name(const fv_effect *effect, int index);

/// How many materials it has: one for each emitter, and then one for each kind of decal.
FV_API int fv_effect_material_count(const fv_effect *effect);

/// NULL if there is no such material.
FV_API const fv_material *fv_effect_material(const fv_effect *effect, int index);

/// The value at a path such as `emitters[0].spawn.rate` or `emitters["sparks"].size.curve[1]`,
/// as a file would hold it, defaults included. "" is the whole effect. NULL on failure.
FV_API const fv_tree *fv_effect_get(const fv_effect *effect, const char *path, fv_error *error);

/// fv_effect_get, for a value that is a plain number.
FV_API bool fv_effect_get_number(const fv_effect *effect, const char *path, double *number,
                                 fv_error *error);

// Editing.

/// Replaces the value at a path. A null tree resets a field or removes an item, and an index
/// one past the end appends. `loader` may be NULL unless the value names a new palette file.
FV_API bool fv_effect_set(fv_effect *effect, const char *path, const fv_tree *value,
                          const fv_tree_loader *loader, fv_error *error);

FV_API bool fv_effect_set_number(fv_effect *effect, const char *path, double number,
                                 fv_error *error);

FV_API bool fv_effect_set_bool(fv_effect *effect, const char *path, bool value, fv_error *error);

/// For names, keywords and "#rrggbb" colours.
FV_API bool fv_effect_set_string(fv_effect *effect, const char *path, const char *string,
                                 fv_error *error);

/// Recolours every instance that has no palette of its own in this slot, live particles too.
FV_API bool fv_effect_set_palette(fv_effect *effect, const char *slot, const fv_palette *palette,
                                  fv_error *error);

/// Gives `effect` the contents and path of `source`. This is the second half of a reload.
FV_API void fv_effect_assign(fv_effect *effect, const fv_effect *source);

FV_END_DECLS

#endif
