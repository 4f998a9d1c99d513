// The files that a scene needs in order to be drawn.
#include "fields.h"
#include "opened.h"

#include <favilla/json.h>
#include <favilla/shader.h>

#include <stdlib.h>

static bool add_all(name_list *list, const name_list *names, fv_error *error) {
    for (int i = 0; i < names->count; i++) {
        if (!name_list_add(list, names->entries[i]->name, error)) {
            return false;
        }
    }
    return true;
}

static void note_loss(scene *self, const char *what, const fv_error *cause) {
    if (self->lost_material.status == FV_OK) {
        fv_fail(&self->lost_material, cause->status, "%s: %s %s", scene_file(self, 0), what,
                cause->message);
    }
}

static bool load_mesh(scene *self, name_entry *mesh, fv_error *error) {
    fv_error cause;
    const import_asset *embedded = import_find_asset(&self->imported, mesh->name);
    if (embedded) {
        mesh->value = model_parse(mesh->name, (fv_bytes){embedded->bytes, embedded->size}, error);
        return mesh->value != NULL;
    }
    const model *source = mesh->value = model_load(mesh->name, &cause);
    if (!source) {
        note_loss(self, "mesh", &cause);
    }
    bool ok = name_list_add(&self->script.files, mesh->name, error) != NULL;
    for (int i = 0; ok && source && i < source->file_count; i++) {
        ok = name_list_add(&self->script.files, source->files[i], error) != NULL;
    }
    return ok;
}

// Lists each file that is asked for, so that one that is missing is watched too.
static bool read_and_list(void *user, const char *path, fv_bytes *bytes, fv_error *error) {
    fv_file_reader disk = fv_disk_reader();
    return name_list_add(user, path, error) && disk.read(disk.user, path, bytes, error);
}

static void release_listed(void *user, fv_bytes bytes) {
    (void)user;
    fv_file_reader disk = fv_disk_reader();
    disk.release(disk.user, bytes);
}

static void list_shader(scene *self, const char *path) {
    fv_file_reader reader = {read_and_list, release_listed, &self->script.files};
    fv_error cause;
    fv_shader *shader = fv_shader_load(path, &reader, NULL, &cause);
    if (!shader) {
        note_loss(self, "shader", &cause);
    }
    fv_shader_destroy(shader);
}

bool scene_gather_files(scene *self, fv_error *error) {
    if (!add_all(&self->script.files, &self->imported.files, error)) {
        return false;
    }
    const name_list *textures = &self->facts.textures;
    for (int i = 0; i < textures->count; i++) {
        if (!import_find_asset(&self->imported, textures->entries[i]->name) &&
            !name_list_add(&self->script.files, textures->entries[i]->name, error)) {
            return false;
        }
    }
    for (int i = 0; i < self->facts.meshes.count; i++) {
        if (!load_mesh(self, self->facts.meshes.entries[i], error)) {
            return false;
        }
    }
    for (int i = 0; i < self->facts.shaders.count; i++) {
        list_shader(self, self->facts.shaders.entries[i]->name);
    }
    return true;
}

void scene_free_meshes(scene *self) {
    for (int i = 0; i < self->facts.meshes.count; i++) {
        model_free(self->facts.meshes.entries[i]->value);
    }
}

int scene_file_count(const scene *self) {
    return self->script.files.count;
}

const char *scene_file(const scene *self, int index) {
    return self->script.files.entries[index]->name;
}

bool scene_check_output(const scene *self, const char *output, fv_error *error) {
    for (int i = 0; i < scene_file_count(self); i++) {
        if (file_is_same(scene_file(self, i), output)) {
            return fv_fail(error, FV_ERROR_FILE,
                           "%s: is an input, and the output would replace it; change -o",
                           scene_file(self, i));
        }
    }
    return true;
}

bool scene_has_solid_particles(const scene *self) {
    return self->facts.writes_depth;
}

bool scene_visit_effects(scene *self, effect_visitor *visit, void *user, fv_error *error) {
    return rehearse_effects(&self->script, visit, user, error);
}

const model *scene_find_mesh(const scene *self, const char *name, fv_error *error) {
    const name_entry *mesh = name_list_find(&self->facts.meshes, name);
    if (!mesh || !mesh->value) {
        fv_fail(error, FV_ERROR_FILE, "%s: the mesh could not be loaded", name);
        return NULL;
    }
    return mesh->value;
}

bool scene_check_materials(const scene *self, fv_error *error) {
    for (int i = 0; i < self->facts.textures.count; i++) {
        image texture = {0};
        if (!scene_load_texture(self, self->facts.textures.entries[i]->name, &texture, error)) {
            return fv_fail(error, error->status, "%s: texture %s", scene_file(self, 0),
                           error->message);
        }
        free(texture.pixels);
    }
    const fv_error *lost = &self->lost_material;
    return lost->status == FV_OK || fv_fail(error, lost->status, "%s", lost->message);
}

static bool check_model(const model *source, fv_error *error) {
    if (source->lost_materials) {
        return fv_fail(error, FV_ERROR_FILE, "materials %s", source->lost_materials);
    }
    for (int i = 0; i < source->image_count; i++) {
        image picture = {0};
        if (!model_decode_image(&source->images[i], &picture, error)) {
            return fv_fail(error, error->status, "texture %s", error->message);
        }
        free(picture.pixels);
    }
    return true;
}

bool scene_check_extras(const scene *self, fv_error *error) {
    for (int i = 0; i < self->script.assets.count; i++) {
        const scene_asset *asset = self->script.assets.entries[i]->value;
        if (!check_model(asset->source, error)) {
            return fail_after(error, scene_file(self, 0));
        }
    }
    const fv_error *lost = &self->imported.lost_texture;
    return lost->status == FV_OK ||
           fv_fail(error, lost->status, "%s: %s", scene_file(self, 0), lost->message);
}

bool scene_load_texture(const scene *self, const char *name, image *result, fv_error *error) {
    const import_asset *embedded = import_find_asset(&self->imported, name);
    model_image source = {name, embedded ? embedded->bytes : NULL, embedded ? embedded->size : 0};
    return model_decode_image(&source, result, error);
}
