// Runs through a script without stepping, to find what is wrong with it and what it needs before
// anything is shown.
#ifndef FAVILLA_CLI_SCENE_REHEARSAL_H
#define FAVILLA_CLI_SCENE_REHEARSAL_H

#include "scene.h"
#include "script.h"

typedef struct script_facts {
    int emitter_count;
    bool is_planar;
    bool blends_srgb;
    double cycle;    ///< The longest of any looping emitter or clip, in the scene's seconds; or 0.
    double duration; ///< As scene_duration.
    double settled;  ///< When the last decal has come or gone.
    bool reads_backdrop;
    bool writes_depth;
    name_list textures;
    name_list meshes;
    name_list shape_meshes;
    name_list shaders;
} script_facts;

/// Also adds the effects' palette files to the script's. Free the facts even on failure.
bool rehearse_script(scene_script *script, script_facts *facts, fv_error *error);

/// As scene_visit_effects.
bool rehearse_effects(scene_script *script, effect_visitor *visit, void *user, fv_error *error);

void facts_free(script_facts *facts);

#endif
