// Compiles what only ribbons have.
#ifndef FV_EFFECT_COMPILE_RIBBON_H
#define FV_EFFECT_COMPILE_RIBBON_H

#include "effect/compile_value.h"

/// The emitter's births, start values and looks must be compiled.
void fv_compile_ribbon(fv_compiling *compiling, fv_scope scope, fv_compiled_emitter *emitter);

/// Notes what follows if a sub emitter's child is a ribbon.
void fv_link_trail(fv_compiled_emitter *parent, fv_child_op *op, fv_compiled_emitter *child);

#endif
