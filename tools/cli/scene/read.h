// What the parts of the scene reader share. Messages start with a field, as in fields.h.
#ifndef FAVILLA_CLI_SCENE_READ_H
#define FAVILLA_CLI_SCENE_READ_H

#include "fields.h"

typedef struct name_index {
    const char *name;
    int thing;
} name_index;

typedef struct scene_reader {
    scene_script *script;
    name_index *names; ///< One for each thing that is listed, sorted.
    int name_count;
    name_list joints;   ///< The names of the others, each with its scene_thing.
    name_list decals;   ///< The names that the timeline gives to decals.
    name_list effects;  ///< The files read so far, each with its fv_effect, borrowed.
    name_list palettes; ///< The same, with each fv_palette.
    fv_error *error;
} scene_reader;

/// The node, model or instance with this name, or NOTHING.
int find_listed_thing(const scene_reader *reader, const char *name);

/// Reads a field that names a thing or the root.
bool read_reference(scene_reader *reader, const fv_tree *object, const char *key, int *thing);

/// Reads a field that names a file, and adds the file to the script's.
bool read_file_name(scene_reader *reader, const fv_tree *object, const char *key,
                    char path[FV_MAX_PATH + 1]);

/// The object with "favilla" added if it lacks it, as its own file would be. Free the items.
bool make_whole_file(const fv_tree *object, fv_tree *file, fv_error *error);

/// Reads those of the settings that the object has. Null puts one back to its default.
bool read_settings(scene_reader *reader, const fv_tree *object, thing_settings *settings);

bool read_timeline(scene_reader *reader, const fv_tree *list);

bool read_budget(scene_reader *reader);

// Models.

bool read_model(scene_reader *reader, const fv_tree *object, scene_thing *thing);

/// With no `animation`, the clip is REST_POSE.
bool read_animation(const fv_tree *object, const model *source, int *clip, fv_error *error);

/// Finds "hero/hand", and makes a thing of it the first time. It is NOTHING if the name starts
/// with no model's. The message starts with no field.
bool find_joint(scene_reader *reader, const char *name, int *thing);

/// Make things of the joints that an effect, or a new value for one, may name as frames.
void offer_joints_to_effect(scene_reader *reader, const fv_effect *effect);
void offer_joints_to_value(scene_reader *reader, const fv_tree *value);

// Decals.

/// Reads the top of the file: `decals`, their `palettes`, and `decal_limits`.
bool read_decal_setup(scene_script *script, fv_error *error);

/// Fills in `kinds`, once the instances have been read.
bool list_kinds(scene_script *script, fv_error *error);

bool read_decal(scene_reader *reader, const fv_tree *object, scene_entry *entry);
bool read_wipe(scene_reader *reader, const fv_tree *object, scene_entry *entry);

/// Numbers the launches and fills in each `namesake`, once the timeline is in order.
bool link_decal_names(scene_script *script, fv_error *error);

#endif
