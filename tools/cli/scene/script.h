// What a scene file says, checked and with its names resolved. Playing never changes it.
#ifndef FAVILLA_CLI_SCENE_SCRIPT_H
#define FAVILLA_CLI_SCENE_SCRIPT_H

#include "name_list.h"
#include "scene.h"

/// Nodes, models, instances and the joints that are named, together.
#define MAX_THINGS 16384

#define DEFAULT_FOV 50

/// In place of a thing's index: the root as a parent or frame, or nothing to follow.
#define ROOT (-1)
#define NOTHING (-2)

typedef enum channel {
    CHANNEL_POSITION,
    CHANNEL_ROTATION, ///< Degrees, Rz * Ry * Rx.
    CHANNEL_SCALE,
    CHANNEL_COUNT,
} channel;

typedef struct thing_pose {
    fv_vec3 channels[CHANNEL_COUNT];
} thing_pose;

typedef struct palette_choice {
    const char *slot;
    fv_palette *palette; ///< Owned. NULL goes back to the effect's own.
} palette_choice;

/// What a thing is given at the start, and what a `set` can change.
typedef struct thing_settings {
    bool has_parent;
    int parent;
    bool has_follow;
    int follow;
    bool has_surface;
    int surface; ///< The model that particles are born on, or NOTHING.
    bool has_space;
    bool overrides_space; ///< False to go back to each emitter's own.
    fv_space_type space;
    int frame; ///< For FV_SPACE_NODE.
    bool has_time_scale;
    double time_scale;
    palette_choice *palettes;
    int palette_count;
    const fv_tree *parameters; ///< An object of numbers, or NULL.
    const fv_tree *data;       ///< An object of numbers, colours and nulls, or NULL.
    bool has_sort_layer;
    int sort_layer;
    bool has_priority;
    int priority;
} thing_settings;

/// A model's file, which all its uses share.
typedef struct scene_asset {
    model *source;
    fv_geometry **geometries; ///< For each mesh that a part uses.
} scene_asset;

typedef enum thing_kind {
    THING_NODE,
    THING_MODEL,
    THING_INSTANCE,
    THING_JOINT, ///< One of a model's nodes. Its parent is the model, which alone moves it.
} thing_kind;

typedef struct scene_thing {
    thing_kind kind;
    char *name;
    const char *list; ///< Such as "nodes", which with `number` is its place in the file.
    int number;
    thing_pose pose;
    thing_settings settings;

    fv_effect *effect;       ///< Owned. NULL unless it is an instance.
    const char *effect_file; ///< Its path from the scene's file; NULL if the effect is inline.
    uint32_t seed;
    bool stopped;

    const scene_asset *asset; ///< NULL unless it is a model.
    int clip;
    int joint;      ///< A joint's place among its model's nodes.
    int next_joint; ///< A model's first joint, or a joint's next; or NOTHING.
} scene_thing;

/// What a `decal` launches, or what a `wipe` removes.
typedef struct decal_order {
    int number;             ///< Counts the timeline's launches, in the order in which they apply.
    fv_decal_def def;       ///< With no material and no receivers yet.
    const name_entry *kind; ///< One of the script's `kinds`, or NULL.
    int *receivers;         ///< Owned. Models' indices, or NULL for all.
    int receiver_count;
    bool is_queued;
    bool has_group;
} decal_order;

typedef enum entry_action {
    ACTION_MOVE,
    ACTION_EMIT,
    ACTION_SET,
    ACTION_STOP,
    ACTION_PAUSE,
    ACTION_PLAY,
    ACTION_SEEK,
    ACTION_DESTROY,
    ACTION_DECAL,
    ACTION_WIPE,
    ACTION_COUNT,
} entry_action;

/// One line of the timeline.
typedef struct scene_entry {
    int number; ///< Its place in the file.
    double time;
    entry_action action;
    int thing; ///< NOTHING if it names decals.

    // move
    bool moves[CHANNEL_COUNT];
    thing_pose target;
    double over;
    bool teleport;

    // emit
    const char *emitter; ///< NULL for each.
    int count;

    // set
    thing_settings settings;
    const char *path; ///< NULL unless it edits the effect.
    const fv_tree *value;
    bool has_clip;
    int clip;

    // seek
    double to;

    // stop
    bool clear;

    // decal, wipe, and a destroy of decals
    decal_order *decal; ///< Owned. NULL for a destroy.
    const char *decal_name;
    const struct scene_entry *namesake; ///< The latest earlier launch with that name, or NULL.
} scene_entry;

typedef struct scene_script {
    char *path;    ///< The file itself, not a link to it.
    fv_tree *tree; ///< Owned. The strings and values above point into it.
    bool has_camera;
    scene_camera camera;
    scene_thing *things; ///< Nodes, models and instances, each as listed, and then joints.
    int thing_count;
    int instance_count;
    int model_count;
    int *order;           ///< The things' indices, in the order in which to make them.
    scene_entry *entries; ///< In the order in which they apply.
    int entry_count;
    name_list files;
    name_list assets;     ///< Each model's file, with its scene_asset, owned.
    fv_effect *own_kinds; ///< Owned, or NULL. It holds the scene's own kinds of decal.
    name_list kinds;      ///< Those, then its instances', each with its fv_effect, borrowed.
    fv_decal_limits decal_limits;
    fv_budget budget;
    bool has_budget; ///< The file gives one, and so the world has a viewer if there can be one.
    int viewer;      ///< The thing that it is seen from, or NOTHING for the camera.
    int decal_count; ///< Launches in the timeline.
    bool is_bare;    ///< Made up around one effect or model.
} scene_script;

/// In the root, following nothing and changing nothing.
thing_settings default_settings(void);

thing_pose rest_pose(void);

thing_pose shifted_pose(thing_pose pose, fv_vec3 offset);

/// "a node", "a model", "an instance" or "a joint".
const char *describe_thing(const scene_thing *thing);

/// The key that names it in a file.
const char *action_name(entry_action action);

/// Fills in a script that has only its path and tree. Messages do not name the scene's file.
bool script_read(scene_script *script, fv_error *error);

/// Fills in a script that has only its path, with one instance of `effect`.
bool script_wrap_effect(scene_script *script, fv_effect *effect, fv_error *error);

/// Likewise with the model in its own file, playing its first clip.
bool script_wrap_model(scene_script *script, fv_error *error);

/// Loads a model's file once for all its uses, and adds what it needs to `files`.
const scene_asset *script_load_asset(scene_script *script, const char *path, fv_error *error);

/// Fills in `order`, or fails if parents and followers make a cycle.
bool script_find_order(scene_script *script, fv_error *error);

/// NULL is ignored.
void asset_free(scene_asset *asset);

/// Frees the contents, also after a failure.
void script_free(scene_script *script);

#endif
