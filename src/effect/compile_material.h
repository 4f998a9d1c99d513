// Compiles what concerns drawing: the material, the flipbook and the channels of custom data.
#ifndef FV_EFFECT_COMPILE_MATERIAL_H
#define FV_EFFECT_COMPILE_MATERIAL_H

#include "effect/compile_value.h"

void fv_compile_material(fv_compiling *compiling, fv_scope scope, const fv_compiled *compiled,
                         fv_compiled_emitter *emitter);

#endif
