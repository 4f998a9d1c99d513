// The rules that span several fields, which the schema cannot state.
#ifndef FV_EFFECT_CHECK_H
#define FV_EFFECT_CHECK_H

#include <favilla/definition.h>

/// `names` has each emitter's name.
bool fv_check_effect(const fv_effect_def *def, const char *const *names, fv_error *error);

/// How often a burst fires in one cycle of that length.
int64_t fv_burst_firings(const fv_burst_def *burst, double duration);

#endif
