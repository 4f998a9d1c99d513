// Compiles forces and collision.
#ifndef FV_EFFECT_COMPILE_MOTION_H
#define FV_EFFECT_COMPILE_MOTION_H

#include "effect/compile_value.h"

/// The emitter's material must have been compiled.
void fv_compile_motion(fv_compiling *compiling, fv_scope scope, const fv_compiled *compiled,
                       fv_compiled_emitter *emitter);

#endif
