// "builtin:campfire" names a file of the library of effects that comes with the command.
#ifndef FAVILLA_CLI_BUILTIN_EFFECTS_H
#define FAVILLA_CLI_BUILTIN_EFFECTS_H

#include <favilla/base.h>

/// The path that a FILE argument stands for, which the caller frees. NULL on failure: for an
/// unknown effect, the message lists those that there are.
char *builtin_effect_resolve(const char *argument, fv_error *error);

#endif
