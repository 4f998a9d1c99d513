// What a scene holds.
#ifndef FAVILLA_CLI_SCENE_OPENED_H
#define FAVILLA_CLI_SCENE_OPENED_H

#include "import.h"
#include "rehearsal.h"
#include "stage.h"

struct scene {
    scene_script script;
    script_facts facts;     ///< Each of its `meshes` has its model, owned, or NULL.
    import_result imported; ///< All zeroes, unless the file is another engine's.
    fv_error lost_material; ///< Why the first mesh or shader that could not be loaded was not.
    scene_stage stage;
    scene_driver driver;
    fv_thread_pool *threads; ///< Or NULL.
};

/// Adds what its materials need to the script's files. A file that cannot be loaded is no failure
/// here, since only drawing needs it.
bool scene_gather_files(scene *self, fv_error *error);

void scene_free_meshes(scene *self);

// The geometries of the facts' `shape_meshes`. Births need them, so one that is missing is an
// error.

bool scene_load_shape_meshes(scene *self, fv_error *error);

/// Gives them to the stage's world.
bool scene_supply_shape_meshes(scene *self, fv_error *error);

void scene_free_shape_meshes(scene *self);

#endif
