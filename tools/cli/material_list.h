// The materials that a file's effects start with, each with its shader loaded.
#ifndef FAVILLA_CLI_MATERIAL_LIST_H
#define FAVILLA_CLI_MATERIAL_LIST_H

#include "name_list.h"

#include <favilla/effect.h>
#include <favilla/shading.h>

typedef struct listed_material {
    const fv_effect *effect;
    const char *name; ///< Of the emitter, or of the kind of decal.
    fv_pipeline pipeline;
} listed_material;

/// All that it points to lasts until it is freed.
typedef struct material_list {
    listed_material *items; ///< Those that are drawn.
    int count;
    fv_effect **effects;
    int effect_count;
    name_list shaders; ///< Each file, with its fv_shader.
} material_list;

/// Takes an effect, a scene or another engine's file. Free the list even after a failure.
bool material_list_load(material_list *list, const char *path, fv_error *error);

void material_list_free(material_list *list);

#endif
