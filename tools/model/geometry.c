// Models as the library's geometry.
#include "failure.h"
#include "model.h"

#include <stdlib.h>

static fv_geometry *make_geometry(const model_mesh *mesh, fv_error *error) {
    fv_morph_def morphs[MAX_MODEL_MORPHS];
    for (int i = 0; i < mesh->morph_count; i++) {
        morphs[i] = (fv_morph_def){.positions.data = mesh->morphs[i].positions,
                                   .normals.data = mesh->morphs[i].normals};
    }
    fv_mesh_def def = {
        .vertex_count = mesh->vertex_count,
        .positions.data = mesh->positions,
        .normals.data = mesh->normals,
        .index_count = 3 * mesh->triangle_count,
        .indices = {.data = mesh->indices, .type = FV_ARRAY_UINT32},
        .bone_count = mesh->bone_count,
        .influences[0] = {.bones = {.data = mesh->joints, .type = FV_ARRAY_UINT16},
                          .weights.data = mesh->weights,
                          .count = mesh->influence_count},
        .morph_count = mesh->morph_count,
        .morphs = morphs,
    };
    return fv_geometry_from_mesh(&def, error);
}

fv_geometry **model_make_geometries(const model *self, fv_error *error) {
    fv_geometry **geometries = calloc((size_t)self->mesh_count, sizeof(fv_geometry *));
    if (!geometries) {
        fail_memory(error);
        return NULL;
    }
    for (int i = 0; i < self->part_count; i++) {
        int mesh = self->parts[i].mesh;
        geometries[mesh] =
            geometries[mesh] ? geometries[mesh] : make_geometry(&self->meshes[mesh], error);
        if (!geometries[mesh]) {
            model_free_geometries(self, geometries);
            return NULL;
        }
    }
    return geometries;
}

void model_free_geometries(const model *self, fv_geometry **geometries) {
    for (int i = 0; geometries && i < self->mesh_count; i++) {
        fv_geometry_release(geometries[i]);
    }
    free(geometries);
}

fv_mesh_pose model_part_pose(const model_pose *pose, int part) {
    const model *source = pose->source;
    const model_part *chosen = &source->parts[part];
    const model_mesh *mesh = &source->meshes[chosen->mesh];
    const float *weights = &pose->weights[source->nodes[chosen->node].first_weight];
    return (fv_mesh_pose){
        .matrix = model_part_matrix(pose, part),
        .bones = mesh->bone_count > 0 ? pose->bones[chosen->first_bone] : NULL,
        .bone_count = mesh->bone_count,
        .morph_weights = mesh->morph_count > 0 ? weights : NULL,
        .morph_count = mesh->morph_count,
    };
}
