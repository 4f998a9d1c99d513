// A scene's `budget`: reading it, and telling the world where it is seen from.
#include "read.h"
#include "stage.h"

#include <math.h>
#include <strings.h>

#define VIEWER_ASPECT (16.0 / 9)

static bool read_out_of_view(const fv_tree *object, fv_out_of_view *choice, fv_error *error) {
    static const char *const words[] = {[FV_OUT_OF_VIEW_DEFAULT] = "default",
                                        [FV_OUT_OF_VIEW_SIMULATE] = "simulate",
                                        [FV_OUT_OF_VIEW_PAUSE] = "pause",
                                        [FV_OUT_OF_VIEW_CATCH_UP] = "catch_up"};
    const char *word = words[FV_OUT_OF_VIEW_DEFAULT];
    if (!read_text(object, "out_of_view", &word, error)) {
        return false;
    }
    for (*choice = FV_OUT_OF_VIEW_DEFAULT; *choice <= FV_OUT_OF_VIEW_CATCH_UP; (*choice)++) {
        if (strcasecmp(word, words[*choice]) == 0) {
            return true;
        }
    }
    return fail_field(error, "out_of_view",
                      "unknown keyword \"%.60s\"; expected \"simulate\", \"pause\" or \"catch_up\"",
                      word);
}

static bool read_members(scene_reader *reader, const fv_tree *object) {
    static const char *const keys[] = {
        "particles",     "quality",     "distance_scale", "thin_distance",
        "cull_distance", "out_of_view", "viewer",         NULL};
    fv_budget *budget = &reader->script->budget;
    fv_error *error = reader->error;
    double particles = budget->particles;
    bool ok =
        fv_tree_check_members(object, keys, "", error) &&
        read_whole_number(object, "particles", FV_MAX_PARTICLES, &particles, error) &&
        read_number(object, "quality", 0, 1, &budget->quality, error) &&
        read_number(object, "distance_scale", 1e-6, 1e6, &budget->distance_scale, error) &&
        read_number(object, "thin_distance", 0, FV_MAX_NUMBER, &budget->thin_distance, error) &&
        read_number(object, "cull_distance", 0, FV_MAX_NUMBER, &budget->cull_distance, error) &&
        read_out_of_view(object, &budget->out_of_view, error) &&
        read_reference(reader, object, "viewer", &reader->script->viewer);
    budget->particles = (int)particles;
    return ok;
}

bool read_budget(scene_reader *reader) {
    scene_script *script = reader->script;
    const fv_tree *object = given(script->tree, "budget");
    if (!object) {
        return true;
    }
    script->has_budget = true;
    script->viewer = NOTHING;
    return fv_tree_check_type(object, FV_TREE_OBJECT, "budget", reader->error) &&
           (read_members(reader, object) || fail_inside(reader->error, "budget"));
}

// A node looks along its -z. False if there is no viewer, or no longer.
static bool aim_viewer(const scene_stage *stage, fv_camera *camera) {
    const scene_script *script = stage->script;
    if (script->viewer == NOTHING) {
        camera->origin = script->camera.position;
        fv_camera_look_at(camera, camera->origin, script->camera.target, (fv_vec3){0, 1, 0});
        return script->has_camera;
    }
    fv_node node =
        script->viewer == ROOT ? fv_world_root(stage->world) : stage->actors[script->viewer].node;
    fv_matrix pose;
    if (!fv_node_world_matrix(stage->world, node, &pose)) {
        return false;
    }
    fv_vec3 eye = camera->origin = pose.position;
    fv_vec3 target = {eye.x - pose.z.x, eye.y - pose.z.y, eye.z - pose.z.z};
    fv_camera_look_at(camera, eye, target, pose.y);
    return true;
}

bool stage_apply_budget(scene_stage *stage, fv_error *error) {
    const scene_script *script = stage->script;
    fv_camera camera = fv_default_camera();
    int viewers = script->has_budget && aim_viewer(stage, &camera);
    if (script->camera.is_orthographic) {
        fv_camera_orthographic(&camera, script->camera.height, VIEWER_ASPECT, -FV_MAX_NUMBER,
                               FV_MAX_NUMBER);
    } else {
        fv_camera_perspective(&camera, script->has_camera ? script->camera.fov : DEFAULT_FOV,
                              VIEWER_ASPECT, 1e-3, INFINITY);
    }
    return (fv_world_set_budget(stage->world, &script->budget) &&
            fv_world_set_viewers(stage->world, &camera, viewers)) ||
           stage_fail(stage, "budget", error);
}
