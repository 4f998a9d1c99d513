// Compiles where particles are born.
#ifndef FV_EFFECT_COMPILE_SHAPE_H
#define FV_EFFECT_COMPILE_SHAPE_H

#include "effect/compile_value.h"

fv_shape_op fv_compile_shape(fv_compiling *compiling, fv_scope scope, const fv_shape_def *def);

#endif
