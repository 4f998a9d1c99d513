// favilla check: validates files, and lists the files that they need.
#include "check_shaders.h"
#include "commands.h"
#include "scene.h"

#include <favilla/json.h>

#include <stdio.h>

// Takes the scene, which is NULL if loading it failed.
static bool check_scene(scene *stage, bool lists_files, fv_error *error) {
    bool ok = stage != NULL;
    for (int i = 1; ok && lists_files && i < scene_file_count(stage); i++) {
        puts(scene_file(stage, i));
    }
    ok = ok && scene_check_extras(stage, error) && scene_check_materials(stage, error) &&
         check_shaders(stage, error);
    scene_destroy(stage);
    return ok;
}

static bool check_file(const char *path, bool lists_files, fv_error *error) {
    if (scene_is_foreign(path)) {
        return check_scene(scene_load(path, error), lists_files, error);
    }
    fv_tree *tree = fv_json_load(path, NULL, error);
    if (!tree || kind_of_file(tree) != FILE_PALETTE) {
        return check_scene(scene_from_tree(tree, path, error), lists_files, error);
    }
    fv_palette *palette = fv_palette_from_tree(tree, path, NULL, error);
    bool ok = palette != NULL;
    fv_palette_release(palette);
    fv_json_free(tree);
    return ok;
}

bool command_check(const options *settings, fv_error *error) {
    bool all_good = true;
    for (int i = 0; i < settings->file_count; i++) {
        if (!check_file(settings->files[i], settings->deps, error)) {
            fflush(stdout);
            fprintf(stderr, "%s\n", error->message);
            all_good = false;
        } else if (!settings->deps) {
            printf("%s: ok\n", settings->files[i]);
        }
    }
    error->message[0] = '\0';
    return all_good;
}
