// A script at play: its world, and what the timeline has done so far. Messages start with a
// place in the scene file.
#ifndef FAVILLA_CLI_SCENE_STAGE_H
#define FAVILLA_CLI_SCENE_STAGE_H

#include "motion.h"

/// A thing at play.
typedef struct stage_actor {
    const scene_thing *thing;
    fv_node node;
    fv_instance instance; ///< Null unless it is one.
    fv_node leader;       ///< What it follows, while that node exists.
    node_motion motion;
    fv_vec3 offset;     ///< Added to its positions, to keep copies of the scene apart.
    bool is_stopped;    ///< From the start or by a `stop`, and not played since.
    bool is_edited;     ///< Its effect is its own, with paths that are relative to the scene.
    scene_model *shown; ///< NULL unless it is a model.
    double clip_start;  ///< The time at which its animation began.
} stage_actor;

typedef struct scene_stage {
    const scene_script *script;
    fv_world *world;
    stage_actor *actors; ///< For each copy of the scene, one for each thing.
    int copies;
    double spacing; ///< Between them.
    int next_entry;
    double time;
    double time_error; ///< What rounding has added to `time`.
    double seek_step;  ///< The latest step, which a `seek` takes too.
    bool has_moves;    ///< Whether any may be running.

    scene_model *models;
    int model_count;
    scene_decal *decals;          ///< For each of the timeline's launches, one for each copy.
    int decal_count;              ///< Launched so far.
    fv_decal_material *materials; ///< Room for one of each kind.
    name_list materials_by_kind;  ///< Those that have been made.
} scene_stage;

/// Makes the world and puts everything in it, but does not step it. Free it even on failure.
bool stage_build(scene_stage *stage, const scene_script *script, const fv_world_def *def,
                 int copies, double spacing, fv_error *error);

void stage_free(scene_stage *stage);

/// The actors of one copy of the scene.
stage_actor *stage_cast(const scene_stage *stage, int copy);

/// How far that copy is from the first.
fv_vec3 stage_copy_offset(const scene_stage *stage, int copy);

/// Changes an actor. `cast` is the actors of its copy of the scene.
bool stage_apply_settings(scene_stage *stage, stage_actor *cast, stage_actor *actor,
                          const thing_settings *settings, fv_error *error);

/// Gives an actor an effect of its own, with one value changed.
bool stage_edit_effect(scene_stage *stage, stage_actor *actor, const scene_entry *entry,
                       fv_error *error);

/// Applies the next entry of the timeline.
bool stage_apply_entry(scene_stage *stage, fv_error *error);

/// Applies those whose time has come.
bool stage_apply_due_entries(scene_stage *stage, fv_error *error);

/// Passes on the world's latest error as the fault of an actor's pose, and returns false.
bool stage_fail_pose(const scene_stage *stage, const stage_actor *actor, fv_error *error);

/// Gives the world the script's budget, and the viewer as it is now.
bool stage_apply_budget(scene_stage *stage, fv_error *error);

bool stage_step(scene_stage *stage, double dt, fv_error *error);

/// Passes on the world's latest error as the fault of the field `key`, and returns false.
bool stage_fail(const scene_stage *stage, const char *key, fv_error *error);

/// Fails if an earlier entry destroyed the thing that the field `key` names.
bool stage_check_alive(const scene_stage *stage, const stage_actor *cast, int thing,
                       const char *key, fv_error *error);

// Models. Those with no `error` leave theirs in the world.

/// Gives an actor that has its node a pose and a receiver.
bool stage_make_model(scene_stage *stage, stage_actor *actor, fv_error *error);

/// Puts a joint where its model's pose has it.
bool stage_place_joint(scene_stage *stage, stage_actor *cast, const stage_actor *joint);

/// Gives a model, with its joints, the pose of the stage's time.
bool stage_pose_model(scene_stage *stage, stage_actor *cast, stage_actor *actor, fv_error *error);

/// Does that for each one that is animated.
bool stage_animate_models(scene_stage *stage, fv_error *error);

bool stage_is_animated(const scene_stage *stage, const stage_actor *actor);

bool stage_destroy_model(scene_stage *stage, stage_actor *cast, stage_actor *actor);

// Decals: the three entries that concern them, for one copy of the scene.

bool stage_launch_decal(scene_stage *stage, int copy, const scene_entry *entry, fv_error *error);
void stage_destroy_decals(scene_stage *stage, int copy, const scene_entry *entry);
bool stage_wipe_decals(scene_stage *stage, int copy, const scene_entry *entry, fv_error *error);

/// Stamps a decal that the timeline does not have. `kind` is one of the script's, or NULL.
bool stage_stamp(scene_stage *stage, const name_entry *kind, fv_decal_def *def, fv_error *error);

#endif
