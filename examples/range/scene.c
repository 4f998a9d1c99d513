#include "scene.h"

#include "assets.h"

// Any number of receivers can share one geometry, each at its own scale.
static void make_shape(scene *self, fv_builtin_mesh shape) {
    fv_builtin_mesh_storage storage;
    fv_particle_mesh built = fv_builtin_mesh_build(shape, &storage);
    fv_mesh_def triangles = {
        .vertex_count = built.vertex_count,
        .positions = {.data = built.positions},
        .normals = {.data = built.normals},
        .index_count = built.index_count,
        .indices = {.data = built.indices, .type = FV_ARRAY_UINT32},
    };
    fv_error error;
    self->shapes[shape] = mesh_create(&triangles);
    self->shape_geometries[shape] = fv_geometry_from_mesh(&triangles, &error);
    require(self->shape_geometries[shape] != NULL, &error);
}

void scene_init(scene *self) {
    fv_error error;
    self->object_count = 0;
    self->world = fv_world_create(NULL, &error);
    require(self->world != NULL, &error);
    for (fv_builtin_mesh shape = 0; shape < FV_MESH_COUNT; shape++) {
        make_shape(self, shape);
    }
}

void scene_free(scene *self) {
    for (fv_builtin_mesh shape = 0; shape < FV_MESH_COUNT; shape++) {
        mesh_destroy(&self->shapes[shape]);
        fv_geometry_release(self->shape_geometries[shape]);
    }
    fv_world_destroy(self->world);
}

object *scene_add(scene *self, fv_node node, const mesh *triangles, fv_geometry *geometry,
                  substance made_of) {
    if (self->object_count == MAX_OBJECTS) {
        give_up("the scene has more than MAX_OBJECTS objects");
    }
    object *added = &self->objects[self->object_count++];
    *added = (object){.mesh = triangles, .node = node, .substance = made_of};
    if (geometry) {
        fv_receiver_def def = fv_default_receiver_def();
        def.geometry = geometry;
        def.node = node;
        def.user_data = added;
        added->is_solid = true;
        added->receiver = fv_receiver_create(self->world, &def);
        require(fv_receiver_is_valid(self->world, added->receiver), fv_world_error(self->world));
    }
    return added;
}

static void add_block(scene *self, fv_node parent, const block *piece, fv_geometry *geometry) {
    fv_transform place = {piece->center, fv_quat_from_euler(piece->degrees), piece->size};
    fv_node node = fv_node_create(self->world, parent, place);
    scene_add(self, node, &self->shapes[piece->shape], geometry, piece->substance);
}

void scene_add_blocks(scene *self, fv_node parent, const block *blocks, int count) {
    for (int i = 0; i < count; i++) {
        add_block(self, parent, &blocks[i], self->shape_geometries[blocks[i].shape]);
    }
}

void scene_add_ornaments(scene *self, fv_node parent, const block *blocks, int count) {
    for (int i = 0; i < count; i++) {
        add_block(self, parent, &blocks[i], NULL);
    }
}

fv_receiver_hit scene_cast_ray(const scene *self, fv_vec3 from, fv_vec3 direction, double reach) {
    fv_ray ray = {.origin = from, .direction = direction, .max_distance = reach};
    fv_receiver_hit hit;
    fv_error error;
    require(fv_world_cast_ray(self->world, &ray, UINT32_MAX, &hit, &error), &error);
    return hit;
}
