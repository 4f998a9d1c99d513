// From a tree to a checked definition. Everything that enters the library comes this way: files,
// edits, and definitions made in C, which are first written as a tree.
#ifndef FV_EFFECT_READ_H
#define FV_EFFECT_READ_H

#include "base/memory.h"
#include "effect/schema.h"
#include "effect/tree.h"

typedef struct fv_reading {
    fv_arena *arena; ///< Holds the result.
    fv_error *error;
    const char *path;           ///< Of the file being read, or NULL.
    fv_tree_loader loader;      ///< For palette files.
    const fv_effect_def *known; ///< Palette files that this definition holds are not loaded again.
    const fv_tree *retyped;     ///< An edit changed this object's type: drop what no longer fits.
    fv_effect_def *def;         ///< The result so far.
} fv_reading;

/// Fills in `reading->def`.
bool fv_read_effect(fv_reading *reading, const fv_tree *tree);

/// Reads the whole tree of a palette file.
bool fv_read_palette_file(fv_reading *reading, const fv_tree *tree, fv_gradient *ramp);

// The parts. Each returns false once it has filled in the error.

/// Zeroed memory in the result, or NULL.
void *fv_read_allocate(fv_reading *reading, int count, size_t item_size);

/// Checks that the tree has this type and at most `limit` items.
bool fv_read_count(fv_reading *reading, const fv_tree *tree, fv_tree_type type, int limit,
                   const fv_place *place);

bool fv_read_real(fv_reading *reading, const fv_tree *tree, double min, double max,
                  const fv_place *place, double *value);

/// Reads a list of `count` numbers.
bool fv_read_reals(fv_reading *reading, const fv_tree *tree, int count, double min, double max,
                   const fv_place *place, double *values);

bool fv_read_bool(fv_reading *reading, const fv_tree *tree, const fv_place *place, bool *value);

bool fv_read_keyword(fv_reading *reading, const fv_tree *tree, const char *const *keywords,
                     const fv_place *place, int *index);

/// Copies a string of 1 to `limit` bytes.
bool fv_read_string(fv_reading *reading, const fv_tree *tree, size_t limit, const fv_place *place,
                    const char **string);

/// Checks the "favilla" member that starts every file.
bool fv_read_version(fv_reading *reading, const fv_tree *file);

bool fv_read_number(fv_reading *reading, const fv_tree *tree, const fv_field *field,
                    const fv_place *place, fv_number *number);

/// Reads a constant colour.
bool fv_read_rgba(fv_reading *reading, const fv_tree *tree, const fv_place *place, fv_rgba *color);

bool fv_read_color(fv_reading *reading, const fv_tree *tree, const fv_field *field,
                   const fv_place *place, fv_color *color);

/// Reads a list of colour keys.
bool fv_read_gradient(fv_reading *reading, const fv_tree *tree, const fv_place *place,
                      fv_gradient *gradient);

/// Reads an object's "blend", if it has one.
bool fv_read_gradient_blend(fv_reading *reading, const fv_tree *object, const fv_place *place,
                            fv_gradient *gradient);

/// Reads one slot of "palettes": a file's path, a list of keys, or an object.
bool fv_read_palette_slot(fv_reading *reading, const fv_tree *tree, const fv_place *place,
                          fv_palette_def *palette);

/// Checks that a name can be part of one in GLSL.
bool fv_check_shader_name(fv_reading *reading, const char *name, const fv_place *place);

// These leave the name to their caller.

bool fv_read_channel(fv_reading *reading, const fv_tree *tree, const fv_place *place,
                     fv_channel_def *channel);

bool fv_read_uniform(fv_reading *reading, const fv_tree *tree, const fv_place *place,
                     fv_uniform_def *uniform);

#endif
