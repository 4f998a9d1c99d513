#include "cart.h"

#include "assets.h"

#define TRACK_Z (-6.2)
#define TRACK_LENGTH 17
#define SMOKE_SCALE 0.5

static const block cart_blocks[] = {
    {FV_MESH_CUBE, TIMBER, {0, 0.56, 0}, {1.9, 0.12, 1}, {0, 0, 0}},
    {FV_MESH_CUBE, RED_STEEL, {0, 0.95, 0.52}, {1.7, 0.72, 0.05}, {10, 0, 0}},
    {FV_MESH_CUBE, RED_STEEL, {0, 0.95, -0.52}, {1.7, 0.72, 0.05}, {-10, 0, 0}},
    {FV_MESH_CUBE, RED_STEEL, {0.8, 0.95, 0}, {0.05, 0.72, 1.04}, {0, 0, -6}},
    {FV_MESH_CUBE, RED_STEEL, {-0.8, 0.95, 0}, {0.05, 0.72, 1.04}, {0, 0, 6}},
    {FV_MESH_CUBE, STEEL, {0, 1.31, 0.58}, {1.8, 0.07, 0.1}, {0, 0, 0}},
    {FV_MESH_CUBE, STEEL, {0, 1.31, -0.58}, {1.8, 0.07, 0.1}, {0, 0, 0}},
    {FV_MESH_CYLINDER, STEEL, {0.55, 0.38, 0.53}, {0.48, 0.08, 0.48}, {90, 0, 0}},
    {FV_MESH_CYLINDER, STEEL, {-0.55, 0.38, 0.53}, {0.48, 0.08, 0.48}, {90, 0, 0}},
    {FV_MESH_CYLINDER, STEEL, {0.55, 0.38, -0.53}, {0.48, 0.08, 0.48}, {90, 0, 0}},
    {FV_MESH_CYLINDER, STEEL, {-0.55, 0.38, -0.53}, {0.48, 0.08, 0.48}, {90, 0, 0}},
};

static void lay_track(scene *stage) {
    static const block rails[] = {
        {FV_MESH_CUBE, STEEL, {0, 0.1, TRACK_Z + 0.53}, {TRACK_LENGTH, 0.08, 0.06}, {0, 0, 0}},
        {FV_MESH_CUBE, STEEL, {0, 0.1, TRACK_Z - 0.53}, {TRACK_LENGTH, 0.08, 0.06}, {0, 0, 0}},
    };
    fv_node root = fv_world_root(stage->world);
    scene_add_blocks(stage, root, rails, COUNT_OF(rails));
    for (int i = 0; i < TRACK_LENGTH; i++) {
        fv_vec3 center = {i + 0.5 - TRACK_LENGTH / 2.0, 0.02, TRACK_Z};
        block sleeper = {FV_MESH_CUBE, TIMBER, center, {0.24, 0.08, 1.6}, {0, 0, 0}};
        scene_add_blocks(stage, root, &sleeper, 1);
    }
}

static fv_transform place_at(double time) {
    return fv_transform_at(1 + 5.5 * sin(0.4 * time), 0, TRACK_Z);
}

// The smoke's emitters are in "world" space, which means the node that the instance sits in.
static fv_instance light_fire(fv_world *world, fv_node parent) {
    fv_effect *effect = require_effect(LIBRARY_FILE("smoke.json"));
    fv_play_def def = fv_default_play_def();
    def.parent = parent;
    def.transform = fv_transform_at(0, 1.1, 0);
    def.transform.scale = (fv_vec3){SMOKE_SCALE, SMOKE_SCALE, SMOKE_SCALE};
    fv_instance smoke = fv_play(world, effect, &def);
    fv_effect_release(effect); // The instance has its own reference.
    require(fv_instance_set_parameter(world, smoke, "wind", 0), fv_world_error(world));
    return smoke;
}

void cart_init(cart *self, scene *stage) {
    lay_track(stage);
    self->node = fv_node_create(stage->world, fv_world_root(stage->world), place_at(0));
    scene_add_blocks(stage, self->node, cart_blocks, COUNT_OF(cart_blocks));
    self->smoke = light_fire(stage->world, self->node);
    self->carries_smoke = true;
}

void cart_update(const cart *self, fv_world *world, double time) {
    fv_node_set_transform(world, self->node, place_at(time));
}

void cart_switch_frame(cart *self, fv_world *world) {
    self->carries_smoke = !self->carries_smoke;
    fv_space root = {.type = FV_SPACE_ROOT};
    fv_instance_set_space(world, self->smoke, self->carries_smoke ? NULL : &root);
}
