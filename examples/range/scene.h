// Everything that the game draws itself. Favilla's nodes serve as its scene graph, and each solid
// object is also a receiver: it stops rays and sparks, and takes decals.
#ifndef RANGE_SCENE_H
#define RANGE_SCENE_H

#include "mesh.h"

#define MAX_OBJECTS 512

/// What an object is made of. shaders/surface.frag has the same list.
typedef enum substance {
    EARTH,
    ROCK,
    CONCRETE,
    TIMBER,
    STEEL,
    RED_STEEL,
    NEEDLES,
    CLAY,
} substance;

typedef struct object {
    const mesh *mesh;
    fv_node node;
    substance substance;
    bool is_solid; ///< It casts a shadow, and is a receiver with this object as its `user_data`.
    fv_receiver receiver;
} object;

/// One of Favilla's built-in meshes, stretched to a size.
typedef struct block {
    fv_builtin_mesh shape;
    substance substance;
    fv_vec3 center;
    fv_vec3 size;
    fv_vec3 degrees;
} block;

typedef struct scene {
    fv_world *world;
    mesh shapes[FV_MESH_COUNT];
    fv_geometry *shape_geometries[FV_MESH_COUNT];
    object objects[MAX_OBJECTS];
    int object_count;
} scene;

/// Receivers point into the scene, so it must stay where it is.
void scene_init(scene *self);
void scene_free(scene *self);

/// `geometry` has the same triangles as `triangles`, or is NULL for an object that is not solid.
object *scene_add(scene *self, fv_node node, const mesh *triangles, fv_geometry *geometry,
                  substance made_of);

/// Adds solid blocks, or blocks that are only seen, each in a new node under `parent`.
void scene_add_blocks(scene *self, fv_node parent, const block *blocks, int count);
void scene_add_ornaments(scene *self, fv_node parent, const block *blocks, int count);

/// The nearest solid object on the way, if `surface.found` is set.
fv_receiver_hit scene_cast_ray(const scene *self, fv_vec3 from, fv_vec3 direction, double reach);

#endif
