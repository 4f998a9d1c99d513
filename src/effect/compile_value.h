// Compiles numbers and colours.
#ifndef FV_EFFECT_COMPILE_VALUE_H
#define FV_EFFECT_COMPILE_VALUE_H

#include "effect/compiled.h"

#include <favilla/schema.h>

typedef struct fv_compiling {
    fv_arena *arena;
    const fv_effect_def *def;
    bool is_out_of_memory; ///< Noted as it happens and checked at the end.
} fv_compiling;

/// A hash of an emitter's name and a field's path. Random purposes come from it, so that adding
/// a field or an emitter changes no other's numbers.
typedef uint64_t fv_scope;

fv_scope fv_scope_member(fv_scope parent, const char *key);
fv_scope fv_scope_item(fv_scope parent, int index);

/// Zeroed memory, or NULL with the failure noted.
void *fv_compile_allocate(fv_compiling *compiling, int count, size_t item_size);

/// The file that a name stands for: NULL for none and for a built-in one.
const char *fv_compile_path(fv_compiling *compiling, const char *from, const char *name);

/// Compiles the member `number` of the struct `owner`, which `record` describes.
fv_number_op fv_compile_number(fv_compiling *compiling, fv_scope scope, const fv_record *record,
                               const void *owner, const fv_number *number);

/// Compiles a number that may have any value.
fv_number_op fv_compile_any_number(fv_compiling *compiling, fv_scope scope,
                                   const fv_number *number);

fv_color_op fv_compile_color(fv_compiling *compiling, fv_scope scope, const fv_color *color,
                             fv_number_op numbers[FV_COLOR_NUMBER_COUNT]);

#endif
