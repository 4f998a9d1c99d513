// The mesh files that a scene's particles are born on.
#include "fields.h"
#include "flat_mesh.h"
#include "opened.h"

// All of the model's parts, at rest. NULL on failure.
static fv_geometry *make_geometry(const model *source, fv_error *error) {
    flat_mesh flat = {0};
    fv_geometry *geometry = NULL;
    if (model_flatten(source, &flat, error)) {
        fv_mesh_def def = {.vertex_count = flat.vertex_count,
                           .positions.data = flat.positions,
                           .normals.data = flat.normals,
                           .index_count = flat.index_count,
                           .indices = {.data = flat.indices, .type = FV_ARRAY_UINT32}};
        geometry = fv_geometry_from_mesh(&def, error);
    }
    flat_mesh_free(&flat);
    return geometry;
}

// An import holds its meshes in memory.
static fv_geometry *load_geometry(scene *self, const char *name, fv_error *error) {
    const import_asset *embedded = import_find_asset(&self->imported, name);
    if (!embedded) {
        const scene_asset *asset = script_load_asset(&self->script, name, error);
        return asset ? make_geometry(asset->source, error) : NULL;
    }
    model *source = model_parse(name, (fv_bytes){embedded->bytes, embedded->size}, error);
    fv_geometry *geometry = source ? make_geometry(source, error) : NULL;
    model_free(source);
    return geometry;
}

bool scene_load_shape_meshes(scene *self, fv_error *error) {
    const name_list *meshes = &self->facts.shape_meshes;
    for (int i = 0; i < meshes->count; i++) {
        name_entry *mesh = meshes->entries[i];
        mesh->value = load_geometry(self, mesh->name, error);
        if (!mesh->value) {
            fail_after(error, "shape.mesh");
            return fail_after(error, scene_file(self, 0));
        }
    }
    return true;
}

bool scene_supply_shape_meshes(scene *self, fv_error *error) {
    const name_list *meshes = &self->facts.shape_meshes;
    for (int i = 0; i < meshes->count; i++) {
        const name_entry *mesh = meshes->entries[i];
        if (!fv_world_set_shape_mesh(self->stage.world, mesh->name, mesh->value)) {
            return stage_fail(&self->stage, "shape.mesh", error);
        }
    }
    return true;
}

void scene_free_shape_meshes(scene *self) {
    for (int i = 0; i < self->facts.shape_meshes.count; i++) {
        fv_geometry_release(self->facts.shape_meshes.entries[i]->value);
    }
}
