// What budgets and viewers may do to an effect.
#ifndef FV_EFFECT_COMPILE_BUDGET_H
#define FV_EFFECT_COMPILE_BUDGET_H

#include "effect/compiled.h"

/// The emitters must be compiled, with their links to parents and children.
void fv_compile_budget(fv_compiled *compiled);

#endif
