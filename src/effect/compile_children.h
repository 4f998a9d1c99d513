// Compiles sub emitters, and what an emitter reports.
#ifndef FV_EFFECT_COMPILE_CHILDREN_H
#define FV_EFFECT_COMPILE_CHILDREN_H

#include "effect/compile_value.h"

/// Ties together emitters that are otherwise compiled. Fails for a child that does not exist, and
/// for a cycle. Running out of memory is only noted.
bool fv_compile_children(fv_compiling *compiling, fv_compiled *compiled, fv_error *error);

#endif
