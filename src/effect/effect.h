// What is behind the public effect and palette handles.
#ifndef FV_EFFECT_EFFECT_H
#define FV_EFFECT_EFFECT_H

#include "effect/compiled.h"

#include <favilla/effect.h>

struct fv_effect {
    fv_references references;
    fv_allocator allocator;
    fv_compiled *compiled; ///< Replaced by each edit.
};

struct fv_palette {
    fv_references references;
    fv_arena arena; ///< Holds this struct and all that it points to.
    fv_gradient ramp;
    const fv_tree *tree;
    const fv_spline *spline;
};

/// An edit that gives the effect a whole new definition, which may point into its old one.
bool fv_redefine(fv_effect *effect, const fv_effect_def *def, fv_error *error);

#endif
