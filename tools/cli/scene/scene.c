// Opens any file that the commands take, and plays it.
#include "fields.h"
#include "opened.h"

#include <favilla/json.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

file_kind kind_of_file(const fv_tree *tree) {
    static const char *const scene_keys[] = {"instances", "nodes",  "timeline",
                                             "camera",    "models", NULL};
    if (fv_tree_member(tree, "emitters")) {
        return FILE_EFFECT;
    }
    for (const char *const *key = scene_keys; *key; key++) {
        if (fv_tree_member(tree, *key)) {
            return FILE_SCENE;
        }
    }
    // A list of instances under a misspelt key is best explained as a scene's mistake.
    for (int i = 0; tree->type == FV_TREE_OBJECT && i < tree->count; i++) {
        if (tree->items[i].count > 0 && fv_tree_member(tree->items[i].items, "effect")) {
            return FILE_SCENE;
        }
    }
    return fv_tree_member(tree, "palette") ? FILE_PALETTE : FILE_EFFECT;
}

static bool read_bare_effect(scene_script *script, fv_error *error) {
    fv_effect *effect = fv_effect_from_json_tree(script->tree, script->path, NULL, error);
    bool ok = effect && script_wrap_effect(script, effect, error);
    fv_effect_release(effect);
    return ok;
}

static bool read_contents(scene *self, fv_error *error) {
    scene_script *script = &self->script;
    if (!script->tree && model_recognizes(scene_file(self, 0))) {
        return script_wrap_model(script, error);
    }
    if (!script->tree) {
        return import_file(scene_file(self, 0), &self->imported, error) &&
               script_wrap_effect(script, self->imported.effect, error);
    }
    switch (kind_of_file(script->tree)) {
    case FILE_SCENE:
        return script_read(script, error) || fail_after(error, script->path);
    case FILE_PALETTE:
        return fv_fail(error, FV_ERROR_INVALID, "%s: this is a palette, not an effect or a scene",
                       script->path);
    default:
        return read_bare_effect(script, error);
    }
}

static bool set_path(scene_script *script, const char *path, fv_error *error) {
    char target[FV_MAX_PATH + 1];
    if (!name_list_add(&script->files, path, error) || !fv_file_follow_links(path, target, error)) {
        return false;
    }
    script->path = strdup(target);
    return script->path || fail_memory(error);
}

static void print_notes(const import_result *imported, const char *path) {
    for (int i = 0; i < imported->note_count; i++) {
        fprintf(stderr, "%s: note: %s\n", path, imported->notes[i]);
    }
}

// Takes the tree, which is NULL for a model or another engine's file.
static scene *open_scene(fv_tree *tree, const char *path, fv_error *error) {
    scene *opened = calloc(1, sizeof *opened);
    if (!opened) {
        fv_json_free(tree);
        fail_memory(error);
        return NULL;
    }
    scene_script *script = &opened->script;
    script->tree = tree;
    script->budget = fv_default_budget();
    bool ok = set_path(script, path, error) && read_contents(opened, error) &&
              (rehearse_script(script, &opened->facts, error) || fail_after(error, path)) &&
              scene_gather_files(opened, error) && scene_load_shape_meshes(opened, error);
    if (!ok) {
        scene_destroy(opened);
        return NULL;
    }
    print_notes(&opened->imported, path);
    return opened;
}

scene *scene_from_tree(fv_tree *tree, const char *path, fv_error *error) {
    return tree ? open_scene(tree, path, error) : NULL;
}

bool scene_is_foreign(const char *path) {
    return import_recognizes(path) || model_recognizes(path);
}

scene *scene_load(const char *path, fv_error *error) {
    return scene_is_foreign(path) ? open_scene(NULL, path, error)
                                  : scene_from_tree(fv_json_load(path, NULL, error), path, error);
}

void scene_destroy(scene *self) {
    if (!self) {
        return;
    }
    stage_free(&self->stage);
    fv_thread_pool_destroy(self->threads);
    script_free(&self->script);
    scene_free_meshes(self);
    scene_free_shape_meshes(self);
    facts_free(&self->facts);
    import_result_free(&self->imported);
    free(self);
}

bool scene_use_threads(scene *self, int count, fv_error *error) {
    self->threads = fv_thread_pool_create(count, NULL, error);
    return self->threads != NULL;
}

void scene_set_quality(scene *self, double quality) {
    self->script.budget.quality = quality;
}

void scene_set_timer(scene *self, fv_timer *timer) {
    fv_world_set_timer(self->stage.world, timer, NULL);
}

void scene_set_driver(scene *self, scene_driver driver) {
    self->driver = driver;
}

static bool let_driver_follow(scene *self, fv_error *error) {
    return !self->driver.follow || self->driver.follow(self->driver.user, self->stage.world, error);
}

static bool start_spaced(scene *self, fv_simd simd, int copies, double spacing, fv_error *error) {
    const scene_script *script = &self->script;
    scene_stage *stage = &self->stage;
    fv_world_def def = fv_default_world_def();
    def.simd = simd;
    def.tasks = fv_thread_pool_tasks(self->threads);
    stage_free(stage);
    // The step of 0 does the prewarm, and makes the first poses the ones that moves start from.
    bool ok = stage_build(stage, script, &def, copies, spacing, error) &&
              scene_supply_shape_meshes(self, error) &&
              (!self->driver.start || self->driver.start(self->driver.user, stage->world, error)) &&
              (fv_world_step(stage->world, 0) || stage_fail(stage, "prewarm", error)) &&
              stage_apply_due_entries(stage, error) && let_driver_follow(self, error);
    if (!ok) {
        stage_free(stage);
        return fail_after(error, script->path);
    }
    return true;
}

bool scene_start(scene *self, fv_simd simd, fv_error *error) {
    return start_spaced(self, simd, 1, 0, error);
}

// Plays one copy through, to find how far apart others must be for none to reach another.
static bool find_spacing(scene *self, fv_simd simd, double *spacing, fv_error *error) {
    const int most_steps = 120;
    const double closest = 10;
    const double furthest = 1e6;
    if (!scene_start(self, simd, error)) {
        return false;
    }
    double duration = scene_duration(self);
    int steps = (int)fmin(ceil(60 * duration), most_steps);
    fv_bounds all = scene_model_bounds(self);
    for (int i = 0; i < steps; i++) {
        if (!scene_step(self, duration / steps, error)) {
            return false;
        }
        all = fv_bounds_union(all, fv_world_bounds(scene_world(self)));
        all = fv_bounds_union(all, scene_model_bounds(self));
    }
    // Other seeds go a little further.
    double width = 1.25 * fmax(all.max.x - all.min.x, all.max.z - all.min.z);
    *spacing = fmin(fmax(width, closest), furthest);
    return true;
}

bool scene_start_copies(scene *self, fv_simd simd, int copies, fv_error *error) {
    const scene_script *script = &self->script;
    if ((double)copies * (script->thing_count + script->decal_count) > MAX_SCENE_COPIES) {
        return fv_fail(error, FV_ERROR_LIMIT,
                       "%s: %d copies would pass the limit of %d nodes, instances and decals",
                       script->path, copies, MAX_SCENE_COPIES);
    }
    double spacing = 0;
    return (copies == 1 || find_spacing(self, simd, &spacing, error)) &&
           start_spaced(self, simd, copies, spacing, error);
}

bool scene_replay(scene *self, fv_error *error) {
    scene_stage *stage = &self->stage;
    if (self->script.entry_count > 0) {
        return start_spaced(self, fv_world_get_stats(stage->world).simd, stage->copies,
                            stage->spacing, error);
    }
    for (int i = 0; i < stage->copies * self->script.thing_count; i++) {
        const stage_actor *actor = &stage->actors[i];
        if (actor->thing->effect && !actor->thing->stopped &&
            !fv_instance_play(stage->world, actor->instance)) {
            return stage_fail(stage, self->script.path, error);
        }
    }
    return true;
}

bool scene_step(scene *self, double dt, fv_error *error) {
    return (stage_step(&self->stage, dt, error) && let_driver_follow(self, error)) ||
           fail_after(error, self->script.path);
}

void scene_visit_instances(const scene *self, instance_visitor *visit, void *user) {
    for (int i = 0; i < self->script.thing_count; i++) {
        const stage_actor *actor = &self->stage.actors[i];
        if (actor->thing->kind == THING_INSTANCE) {
            visit(user, actor->thing->name, actor->instance);
        }
    }
}

const fv_world *scene_world(const scene *self) {
    return self->stage.world;
}

double scene_time(const scene *self) {
    return self->stage.time;
}

bool scene_effects_are_over(const scene *self) {
    const scene_stage *stage = &self->stage;
    if (stage->next_entry < self->script.entry_count || stage->time < self->facts.settled) {
        return false;
    }
    for (int i = 0; i < stage->copies * self->script.thing_count; i++) {
        fv_instance_info state;
        if (fv_instance_get_info(stage->world, stage->actors[i].instance, &state) &&
            (state.emitting || state.alive > 0)) {
            return false;
        }
    }
    return true;
}

bool scene_is_finished(const scene *self) {
    const scene_stage *stage = &self->stage;
    fv_decal_stats decals = fv_world_get_decal_stats(stage->world);
    if (decals.waiting > 0 || decals.fading > 0) {
        return false;
    }
    for (int i = 0; i < stage->copies * self->script.thing_count; i++) {
        if (stage_is_animated(stage, &stage->actors[i])) {
            return false;
        }
    }
    return scene_effects_are_over(self);
}

int scene_model_count(const scene *self) {
    return self->stage.model_count;
}

const scene_model *scene_get_model(const scene *self, int index) {
    return &self->stage.models[index];
}

fv_bounds scene_model_bounds(const scene *self) {
    const scene_stage *stage = &self->stage;
    fv_bounds bounds = fv_bounds_empty();
    for (int i = 0; i < stage->model_count; i++) {
        fv_matrix placement;
        if (fv_node_world_matrix(stage->world, stage->models[i].node, &placement)) {
            bounds = fv_bounds_union(bounds, model_pose_bounds(&stage->models[i].pose, &placement));
        }
    }
    return bounds;
}

int scene_decal_count(const scene *self) {
    return self->stage.decal_count;
}

const scene_decal *scene_get_decal(const scene *self, int index) {
    return &self->stage.decals[index];
}

const scene_decal *scene_find_decal(const scene *self, const void *user_data) {
    uintptr_t offset = (uintptr_t)user_data - (uintptr_t)self->stage.decals;
    return offset < (size_t)self->stage.decal_count * sizeof(scene_decal) ? user_data : NULL;
}

int scene_kind_count(const scene *self) {
    return self->script.kinds.count;
}

const char *scene_kind(const scene *self, int index) {
    return self->script.kinds.entries[index]->name;
}

bool scene_stamp(scene *self, int kind, const fv_decal_def *def, fv_error *error) {
    fv_decal_def copy = *def;
    const name_entry *entry = kind >= 0 ? self->script.kinds.entries[kind] : NULL;
    return stage_stamp(&self->stage, entry, &copy, error);
}

bool scene_reads_backdrop(const scene *self) {
    return self->facts.reads_backdrop;
}

const scene_camera *scene_get_camera(const scene *self) {
    return self->script.has_camera ? &self->script.camera : NULL;
}

bool scene_is_planar(const scene *self) {
    return self->facts.is_planar;
}

bool scene_blends_srgb(const scene *self) {
    return self->facts.blends_srgb;
}

bool scene_loops(const scene *self) {
    return self->facts.cycle > 0;
}

double scene_cycle(const scene *self) {
    return self->facts.cycle;
}

double scene_duration(const scene *self) {
    return self->facts.duration;
}
