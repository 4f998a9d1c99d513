// Finding an effect's palettes, parameters and emitters by name.
#ifndef FV_EFFECT_NAMES_H
#define FV_EFFECT_NAMES_H

#include <favilla/definition.h>

/// Each returns an index, or -1 with an error that suggests the name that was meant.
int fv_find_parameter(const fv_effect_def *def, const char *name, fv_error *error);
int fv_find_palette(const fv_effect_def *def, const char *name, fv_error *error);
int fv_find_decal_kind(const fv_effect_def *def, const char *name, fv_error *error);

/// The same, in a list of names that ends in NULL. `kind` is what they are names of.
int fv_find_name(const char *const *names, const char *name, const char *kind, fv_error *error);

typedef struct fv_short_name {
    char text[24];
} fv_short_name;

/// The name of an emitter that was given none.
fv_short_name fv_unnamed_emitter(int index);

#endif
