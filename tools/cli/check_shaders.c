#include "check_shaders.h"

#include "graphics/headless.h"
#include "graphics/screen_pass.h"
#include "material_list.h"
#include "shader_notes.h"

#include <favilla/gl.h>
#include <favilla/json.h>

#include <stdio.h>

// The real textures and meshes have been checked, and make no difference to the shaders.
static bool give_texture(void *user, const char *name, fv_gl_texture *texture, fv_error *error) {
    static const uint8_t pixel[4] = {0};
    (void)user;
    (void)name;
    (void)error;
    *texture = (fv_gl_texture){.pixels = pixel, .width = 1, .height = 1};
    return true;
}

static bool give_mesh(void *storage, const char *name, fv_gl_mesh *mesh, fv_error *error) {
    (void)name;
    (void)error;
    mesh->mesh = fv_builtin_mesh_build(FV_MESH_NONE, storage);
    return true;
}

static bool compile_effects(const material_list *list, fv_error *error) {
    fv_builtin_mesh_storage storage;
    fv_gl_renderer_def def = {.textures = {.load = give_texture},
                              .meshes = {.load = give_mesh, .user = &storage},
                              .shaders = fv_disk_reader()};
    fv_gl_renderer *renderer = fv_gl_renderer_create(&def, error);
    bool ok = renderer != NULL;
    for (int i = 0; ok && i < list->effect_count; i++) {
        ok = fv_gl_prepare_effect(renderer, list->effects[i]);
        if (!ok) {
            *error = *fv_gl_error(renderer);
        }
    }
    fv_gl_renderer_destroy(renderer);
    return ok;
}

/// In the context that headless_open made, which it closes.
static bool compile_and_close(const material_list *list, fv_error *error) {
    render_target target = {0};
    bool ok = target_resize(&target, GL_RGBA8, 1, 1, error) && compile_effects(list, error);
    target_free(&target);
    headless_close();
    return ok;
}

/// A machine with no driver says nothing about the file, and nor does a game have to run on ES.
static bool compile(const material_list *list, const char *path, fv_error *error) {
    fv_error cause;
    if (!headless_open(false, &cause)) {
        fprintf(stderr, "%s: note: its shaders were not compiled: %s\n", path, cause.message);
        return true;
    }
    if (!compile_and_close(list, &cause)) {
        return fv_fail(error, cause.status, "%s: shader %s", path, cause.message);
    }
    if (headless_open(true, &cause) && !compile_and_close(list, &cause)) {
        fprintf(stderr, "%s: note: it will not run on OpenGL ES or WebGL: %s\n", path,
                cause.message);
    }
    return true;
}

bool check_shaders(scene *stage, fv_error *error) {
    const char *path = scene_file(stage, 0);
    material_list list;
    fflush(stdout);
    bool ok = material_list_load(&list, stage, error) &&
              (list.shaders.count == 0 || compile(&list, path, error));
    if (ok) {
        print_shader_notes(&list, path);
    }
    material_list_free(&list);
    return ok;
}
