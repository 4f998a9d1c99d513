// The materials that a scene can draw, each with its shader loaded.
#ifndef FAVILLA_CLI_MATERIAL_LIST_H
#define FAVILLA_CLI_MATERIAL_LIST_H

#include "name_list.h"
#include "scene.h"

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
    name_list keys;    ///< The pipeline key of each item.
} material_list;

/// Free the list even after a failure.
bool material_list_load(material_list *list, scene *stage, fv_error *error);

void material_list_free(material_list *list);

#endif
