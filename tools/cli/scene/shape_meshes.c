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
                           .indices = {.data = flat.indices, .type = FV_NUMBER_UINT32}};
        geometry = fv_geometry_from_mesh(&def, error);
    }
    flat_mesh_free(&flat);
    return geometry;
}

bool scene_load_shape_meshes(scene *self, fv_error *error) {
    const name_list *meshes = &self->facts.shape_meshes;
    for (int i = 0; i < meshes->count; i++) {
        name_entry *mesh = meshes->entries[i];
        const scene_asset *asset = script_load_asset(&self->script, mesh->name, error);
        mesh->value = asset ? make_geometry(asset->source, error) : NULL;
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
