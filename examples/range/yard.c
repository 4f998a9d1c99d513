#include "yard.h"

#include "assets.h"
#include "terrain.h"

#define TREE_COUNT 44

static const block props[] = {
    {FV_MESH_CUBE, CONCRETE, {-3.1, 1.2, -3.6}, {4.4, 2.4, 0.35}, {0, 14, 0}},
    {FV_MESH_CUBE, CONCRETE, {-5.3, 1.3, -3.05}, {0.55, 2.6, 0.55}, {0, 14, 0}},
    {FV_MESH_CUBE, CONCRETE, {-0.9, 1.3, -4.15}, {0.55, 2.6, 0.55}, {0, 14, 0}},
    {FV_MESH_CUBE, CONCRETE, {7.6, 0.9, -2.2}, {3.4, 1.8, 0.35}, {0, -18, 0}},
    {FV_MESH_CUBE, TIMBER, {-4.9, 0.45, -1.3}, {0.9, 0.9, 0.9}, {0, 24, 0}},
    {FV_MESH_CUBE, TIMBER, {-4.95, 1.2, -1.35}, {0.6, 0.6, 0.6}, {0, -8, 0}},
    {FV_MESH_CUBE, TIMBER, {-4, 0.3, -0.7}, {0.6, 0.6, 0.6}, {0, 50, 0}},
    {FV_MESH_CYLINDER, RED_STEEL, {4.5, 0.45, -2.6}, {0.6, 0.9, 0.6}, {0, 0, 0}},
    {FV_MESH_CYLINDER, STEEL, {5.15, 0.45, -3}, {0.6, 0.9, 0.6}, {0, 0, 0}},
    {FV_MESH_CYLINDER, RED_STEEL, {5, 0.3, -1.5}, {0.6, 0.9, 0.6}, {90, 60, 0}},
    {FV_MESH_SHARD, ROCK, {0.6, 0.35, -12}, {1.8, 2.2, 1.5}, {20, 40, 70}},
    {FV_MESH_SHARD, ROCK, {10.5, 0.6, -10}, {2.2, 2.4, 1.7}, {80, 10, 30}},
    {FV_MESH_SHARD, ROCK, {-9, 0.4, -9.5}, {2.4, 2, 2}, {40, 70, 10}},
};

static const fv_vec3 target_places[] = {{-4.05, 1.35, -3.2}, {-2.1, 1.35, -3.7}, {7.55, 1, -2.03}};

static void add_tree(scene *stage, double x, double z, double height) {
    static const block tree[] = {
        {FV_MESH_CYLINDER, TIMBER, {0, 0.05, 0}, {0.06, 0.3, 0.06}, {0, 0, 0}},
        {FV_MESH_CONE, NEEDLES, {0, 0.38, 0}, {0.48, 0.48, 0.48}, {0, 0, 0}},
        {FV_MESH_CONE, NEEDLES, {0, 0.6, 0}, {0.36, 0.42, 0.36}, {0, 0, 0}},
        {FV_MESH_CONE, NEEDLES, {0, 0.82, 0}, {0.23, 0.36, 0.23}, {0, 0, 0}},
    };
    fv_transform place = fv_transform_at(x, terrain_height(x, z), z);
    place.scale = (fv_vec3){height, height, height};
    fv_node foot = fv_node_create(stage->world, fv_world_root(stage->world), place);
    scene_add_blocks(stage, foot, tree, COUNT_OF(tree));
}

// Each target is a decal that the world's limits never evict.
static void paint_targets(scene *stage) {
    fv_effect *effect = require_effect(RANGE_FILE("effects/target.json"));
    shade_decals(effect, "target");
    fv_decal_def def = fv_default_decal_def();
    def.material =
        fv_decal_material_create(stage->world, &(fv_decal_material_def){.effect = effect});
    require(fv_decal_material_is_valid(stage->world, def.material), fv_world_error(stage->world));
    def.permanent = true;
    def.group = 1;             // Apart from what the player can clean.
    fv_effect_release(effect); // The material has its own reference.

    const fv_vec3 eye = {0, 1.3, 4};
    for (int i = 0; i < COUNT_OF(target_places); i++) {
        fv_receiver_hit hit = scene_cast_ray(stage, eye, fv_subtract(target_places[i], eye), 20);
        fv_stamp_hit(stage->world, &hit, &def);
    }
}

void yard_add(scene *stage) {
    scene_add_blocks(stage, fv_world_root(stage->world), props, COUNT_OF(props));
    paint_targets(stage);
    for (int i = 0; i < TREE_COUNT; i++) {
        double angle = 2.4 * i; // About the golden angle, which never repeats.
        double distance = 17 + 15.0 * i / TREE_COUNT;
        add_tree(stage, distance * cos(angle), distance * sin(angle), 4.6 + 1.3 * sin(7 * i));
    }
}
