// A scene stages effects, models and decals for the commands. A bare effect, or another engine's
// file, is a scene with one instance. Link favilla_cli_scene.
#ifndef FAVILLA_CLI_SCENE_H
#define FAVILLA_CLI_SCENE_H

#include "files.h"
#include "model.h"

#include <favilla/favilla.h>

/// Nodes, instances and decals in all the copies of a scene together.
#define MAX_SCENE_COPIES 1000000

typedef struct scene scene;

typedef enum file_kind {
    FILE_EFFECT,
    FILE_PALETTE,
    FILE_SCENE,
} file_kind;

typedef struct scene_camera {
    fv_vec3 position; ///< Never the same point as `target`. Up is +y.
    fv_vec3 target;
    bool is_orthographic;
    double fov;    ///< Vertical degrees, unless it is orthographic.
    double height; ///< Units from the bottom of the view to the top, if it is orthographic.
} scene_camera;

/// Reads and checks the file, with the effects, palettes and models that it names. NULL on failure.
/// For another engine's file, it prints the import's notes to stderr.
scene *scene_load(const char *path, fv_error *error);

/// Whether the path is that of a model or another engine's file, and so not of our JSON.
bool scene_is_foreign(const char *path);

/// Tells our files apart by their keys. What is nothing else counts as an effect.
file_kind kind_of_file(const fv_tree *tree);

/// scene_load, for a file that fv_json_load has read. It takes the tree, even on failure.
scene *scene_from_tree(fv_tree *tree, const char *path, fv_error *error);

/// Frees the scene and its world. NULL is ignored.
void scene_destroy(scene *self);

// Playing.

/// Starts the threads that all its worlds will share. Call it at most once, before any is made.
bool scene_use_threads(scene *self, int count, fv_error *error);

/// Replaces the quality of its budget, from 0 to 1, when it is next started.
void scene_set_quality(scene *self, double quality);

/// Gives its present world a timer.
void scene_set_timer(scene *self, fv_timer *timer);

/// What else is done to a scene's worlds. Each hook returns false, with `error` set, to stop.
typedef struct scene_driver {
    bool (*start)(void *user, fv_world *world, fv_error *error);  ///< Before the prewarm.
    bool (*follow)(void *user, fv_world *world, fv_error *error); ///< After that, and each step.
    void *user;
} scene_driver;

/// It applies from the next start. All zeroes is none.
void scene_set_driver(scene *self, scene_driver driver);

/// Makes a new world at time 0, with prewarm done, in place of any earlier one.
bool scene_start(scene *self, fv_simd simd, fv_error *error);

/// scene_start with several copies in the one world, each with its own seeds, and far enough
/// apart that they do not overlap.
bool scene_start_copies(scene *self, fv_simd simd, int copies, fv_error *error);

/// Plays a finished scene again: in the same world, unless it has a timeline to rewind.
bool scene_replay(scene *self, fv_error *error);

/// Applies the timeline entries that are due, then steps the world by `dt` seconds.
bool scene_step(scene *self, double dt, fv_error *error);

/// NULL until scene_start. An instance's user data is its name.
const fv_world *scene_world(const scene *self);

typedef void instance_visitor(void *user, const char *name, fv_instance instance);

/// Shows the visitor the instances of the scene's first copy. Their ids may be stale.
void scene_visit_instances(const scene *self, instance_visitor *visit, void *user);

/// Seconds stepped since the start.
double scene_time(const scene *self);

/// Whether the timeline has run out and every instance has finished.
bool scene_effects_are_over(const scene *self);

/// Whether nothing more will happen: the effects are over, no model is animated and no decal is
/// changing.
bool scene_is_finished(const scene *self);

/// A model at play. It is also its receiver's user data.
typedef struct scene_model {
    model_pose pose;
    int clip;
    fv_node node; ///< Its frame. Stale once it has been destroyed.
    fv_receiver receiver;
} scene_model;

/// They last until the scene is next started.
int scene_model_count(const scene *self);
const scene_model *scene_get_model(const scene *self, int index);

/// A box in the root's frame around them all, as they are posed.
fv_bounds scene_model_bounds(const scene *self);

/// A decal that the timeline has launched. It is also that decal's user data.
typedef struct scene_decal {
    const char *name;
    fv_decal id;
    bool has_marked; ///< If it has no marks now, they have been removed.
} scene_decal;

/// In the order of launching.
int scene_decal_count(const scene *self);
const scene_decal *scene_get_decal(const scene *self, int index);

/// The one with this user data, or NULL. A decal that a particle left has its instance's name.
const scene_decal *scene_find_decal(const scene *self, const void *user_data);

/// Stamps a decal of one of the scene's kinds or, for -1, a plain one.
bool scene_stamp(scene *self, int kind, const fv_decal_def *def, fv_error *error);

// What the file says.

/// NULL if the scene gives none.
const scene_camera *scene_get_camera(const scene *self);

/// Whether there are emitters and no models, and all the emitters keep to the xy plane.
bool scene_is_planar(const scene *self);

/// Whether there are emitters and no models, and all were made to be blended as sRGB values.
bool scene_blends_srgb(const scene *self);

/// Whether any material does more than cover or add to what is behind it.
bool scene_reads_backdrop(const scene *self);

/// Whether any material has opaque meshes, which need a depth buffer.
bool scene_has_solid_particles(const scene *self);

/// The names of its kinds of decal: its own, then its effects'.
int scene_kind_count(const scene *self);
const char *scene_kind(const scene *self, int index);

/// Whether any emitter loops, or any model is animated.
bool scene_loops(const scene *self);

/// Seconds in the longest cycle of an emitter that loops or of an animation, or 0.
double scene_cycle(const scene *self);

/// Seconds that show it all once: the timeline, then the longest delay, cycle and lifetime. By
/// then what loops is in its steady state, and what does not has finished.
double scene_duration(const scene *self);

/// The files that it was made from or draws with, each once: its own first, then models,
/// effects, palettes, textures, meshes and shaders.
int scene_file_count(const scene *self);
const char *scene_file(const scene *self, int index);

/// Fails if writing to `output` would replace one of them.
bool scene_check_output(const scene *self, const char *output, fv_error *error);

/// Returns false, with `error` set, to stop.
typedef bool effect_visitor(void *user, fv_effect *effect, bool is_edited, fv_error *error);

/// Shows the visitor each instance's effect, what each `set` makes of it, and the scene's own kinds
/// of decal. It must retain those that it keeps.
bool scene_visit_effects(scene *self, effect_visitor *visit, void *user, fv_error *error);

/// The model that a material's `mesh` names, or NULL if it could not be loaded.
const model *scene_find_mesh(const scene *self, const char *name, fv_error *error);

/// Fails if one of its materials' textures, meshes or shaders cannot be loaded.
bool scene_check_materials(const scene *self, fv_error *error);

/// Fails for what can be drawn without: the texture of another engine's file, and the materials
/// and textures of models.
bool scene_check_extras(const scene *self, fv_error *error);

/// Decodes the image that a material's `texture` names: a file, or one that was embedded in another
/// engine's file. The caller frees `result->pixels`.
bool scene_load_texture(const scene *self, const char *name, image *result, fv_error *error);

#endif
