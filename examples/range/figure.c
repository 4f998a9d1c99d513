#include "figure.h"

#include "assets.h"

#include <stdlib.h>

#define PATH_RADIUS 1.7
#define TURN_RATE 27.0 // Degrees a second, which suits the clip's stride.

static const fv_vec3 path_center = {1.3, 0, -1.6};

// The geometry is the bind pose, with the bones and weights of each vertex.
static fv_mesh_def describe(const model_mesh *source) {
    return (fv_mesh_def){
        .vertex_count = source->vertex_count,
        .positions = {.data = source->positions},
        .normals = {.data = source->normals},
        .index_count = 3 * source->triangle_count,
        .indices = {.data = source->indices, .type = FV_ARRAY_UINT32},
        .bone_count = source->bone_count,
        .influences = {{
            .bones = {.data = source->joints, .type = FV_ARRAY_UINT16},
            .weights = {.data = source->weights},
            .count = source->influence_count,
        }},
    };
}

static fv_transform place_at(double time) {
    fv_transform place = fv_transform_at(path_center.x, path_center.y, path_center.z);
    place.rotation = fv_quat_from_euler((fv_vec3){0, TURN_RATE * time, 0});
    fv_matrix turn = fv_matrix_from_transform(place);
    place.position = fv_matrix_map_point(&turn, (fv_vec3){-PATH_RADIUS, 0, 0});
    return place;
}

void figure_init(figure *self, scene *stage) {
    fv_error error;
    self->model = model_load(LIBRARY_FILE("scenes/models/mannequin.gltf"), &error);
    require(self->model != NULL, &error);
    require(model_choose_clip(self->model, "walk", &self->walk, &error), &error);
    require(model_pose_create(&self->pose, self->model, &error), &error);

    fv_mesh_def triangles = describe(&self->model->meshes[0]);
    self->skin = mesh_create(&triangles);
    self->positions = calloc(triangles.vertex_count, sizeof(float[3]));
    self->normals = calloc(triangles.vertex_count, sizeof(float[3]));
    if (!self->positions || !self->normals) {
        give_up("out of memory");
    }

    fv_geometry *geometry = fv_geometry_from_mesh(&triangles, &error);
    require(geometry != NULL, &error);
    fv_node feet = fv_node_create(stage->world, fv_world_root(stage->world), place_at(0));
    self->body = scene_add(stage, feet, &self->skin, geometry, CLAY);
    fv_geometry_release(geometry);
    figure_update(self, stage->world, 0);
}

void figure_free(figure *self) {
    free(self->positions);
    free(self->normals);
    mesh_destroy(&self->skin);
    model_pose_free(&self->pose);
    model_free(self->model);
}

void figure_update(figure *self, fv_world *world, double time) {
    // The game animates and skins the figure as it would without Favilla,
    model_pose_set(&self->pose, self->walk, time);
    model_part_vertices(&self->pose, 0, self->positions, self->normals);
    mesh_set_vertices(&self->skin, self->positions, self->normals);
    fv_node_set_transform(world, self->body->node, place_at(time));

    // and this one call keeps rays, particles and decals on its skin.
    fv_receiver_set_bones(world, self->body->receiver, FV_ALL_PARTS, self->pose.bones[0],
                          self->model->bone_count);
}
