// Compiles where particles are born and which way they head.
#ifndef FV_EFFECT_COMPILE_SHAPE_H
#define FV_EFFECT_COMPILE_SHAPE_H

#include "effect/compile_value.h"

/// `scope` is the emitter's and `path` the effect's. It takes in the fields of `start` that aim a
/// newborn.
void fv_compile_shape(fv_compiling *compiling, fv_scope scope, const char *path,
                      fv_compiled_emitter *emitter);

#endif
