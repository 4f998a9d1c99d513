#include "effect/names.h"

#include "base/text.h"

#include <stdio.h>
#include <string.h>

int fv_find_name(const char *const *names, const char *name, const char *kind, fv_error *error) {
    name = name ? name : "";
    for (int i = 0; names[i]; i++) {
        if (strcmp(names[i], name) == 0) {
            return i;
        }
    }
    if (error) {
        fv_fail(error, FV_ERROR_NOT_FOUND, "the effect has no %s \"%.*s\"%s", kind, FV_MAX_NAME,
                name, fv_hint_for(name, names).text);
    }
    return -1;
}

int fv_find_parameter(const fv_effect_def *def, const char *name, fv_error *error) {
    const char *names[FV_MAX_PARAMETERS + 1];
    for (int i = 0; i < def->parameter_count; i++) {
        names[i] = def->parameters[i].name;
    }
    names[def->parameter_count] = NULL;
    return fv_find_name(names, name, "parameter", error);
}

int fv_find_palette(const fv_effect_def *def, const char *name, fv_error *error) {
    const char *names[FV_MAX_PALETTES + 1];
    for (int i = 0; i < def->palette_count; i++) {
        names[i] = def->palettes[i].name;
    }
    names[def->palette_count] = NULL;
    return fv_find_name(names, name, "palette", error);
}

int fv_find_decal_kind(const fv_effect_def *def, const char *name, fv_error *error) {
    const char *names[FV_MAX_DECAL_KINDS + 1];
    for (int i = 0; i < def->decal_count; i++) {
        names[i] = def->decals[i].name;
    }
    names[def->decal_count] = NULL;
    return fv_find_name(names, name, "kind of decal", error);
}

fv_short_name fv_unnamed_emitter(int index) {
    fv_short_name name;
    (void)snprintf(name.text, sizeof name.text, "emitter%d", index);
    return name;
}
