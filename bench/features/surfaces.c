// Things for particles to meet and be born on.
#include "trial.h"

#include <math.h>
#include <string.h>

enum {
    BONES = 16,
    TUBE_SIDE = 194,     // 75,272 triangles.
    TERRAIN_SIDE = 1025, // It lies under all the instances, with a sample in each unit.
};

typedef struct skin_vertex {
    float position[3];
    float normal[3];
    float weights[2];
    uint8_t bones[2];
} skin_vertex;

static skin_vertex tube_vertex(int column, int row, int side) {
    float angle = 6.2831853f * (float)column / (float)side;
    float along = (float)row / (float)(side + 1) * (BONES - 1);
    uint8_t bone = (uint8_t)along;
    return (skin_vertex){{1.5f + 0.4f * cosf(angle), 2 * along / BONES, 0.4f * sinf(angle)},
                         {cosf(angle), 0, sinf(angle)},
                         {1 - (along - (float)bone), along - (float)bone},
                         {bone, (uint8_t)(bone + 1)}};
}

// A skinned tube of `side` by `side` cells, as tall as a person, beside the first spray.
static fv_geometry *make_tube(int side) {
    int width = side + 1;
    skin_vertex *vertices = calloc((size_t)width * (size_t)width, sizeof *vertices);
    uint32_t(*cells)[6] = calloc((size_t)side * (size_t)side, sizeof *cells);
    require(vertices && cells, NULL);
    for (int i = 0; i < width * width; i++) {
        vertices[i] = tube_vertex(i % width, i / width, side);
    }
    for (int i = 0; i < side * side; i++) {
        uint32_t low = (uint32_t)(i + i / side);
        uint32_t high = low + (uint32_t)width;
        memcpy(cells[i], (uint32_t[]){low, high, low + 1, low + 1, high, high + 1}, sizeof *cells);
    }
    size_t stride = sizeof *vertices;
    fv_mesh_def def = {
        .vertex_count = width * width,
        .positions = {vertices->position, stride, FV_ARRAY_FLOAT},
        .normals = {vertices->normal, stride, FV_ARRAY_FLOAT},
        .index_count = 6 * side * side,
        .indices = {cells, 0, FV_ARRAY_UINT32},
        .bone_count = BONES,
        .influences[0] = {{vertices->bones, stride, FV_ARRAY_UINT8},
                          {vertices->weights, stride, FV_ARRAY_FLOAT},
                          2},
    };
    fv_error error;
    fv_geometry *geometry = fv_geometry_from_mesh(&def, &error);
    require(geometry != NULL, &error);
    free(vertices);
    free(cells);
    return geometry;
}

static fv_receiver add_receiver(trial *t, fv_geometry *geometry, fv_node node) {
    fv_receiver_def def = fv_default_receiver_def();
    def.geometry = geometry;
    def.node = node;
    fv_receiver receiver = fv_receiver_create(t->world, &def);
    require(receiver.generation, fv_world_error(t->world));
    fv_geometry_release(geometry);
    return receiver;
}

void sway_character(trial *t) {
    float bones[BONES][16] = {{0}};
    for (int i = 0; i < BONES; i++) {
        bones[i][0] = bones[i][5] = bones[i][10] = bones[i][15] = 1;
        bones[i][12] = 0.1f * sinf(0.4f * (float)i + 0.05f * (float)t->frame);
    }
    require(fv_receiver_set_bones(t->world, t->character, 0, bones[0], BONES),
            fv_world_error(t->world));
}

void add_character(trial *t) {
    fv_geometry *tube = make_tube(TUBE_SIDE);
    require(fv_world_set_shape_mesh(t->world, "tube", tube), fv_world_error(t->world));
    t->character = add_receiver(t, tube, (fv_node){0});
    for (int i = 0; i < t->instance_count; i++) {
        require(fv_instance_set_surface(t->world, t->instances[i], t->character),
                fv_world_error(t->world));
    }
    sway_character(t);
}

static fv_node add_terrain_at(trial *t, double height) {
    float *heights = malloc(sizeof(float) * TERRAIN_SIDE * TERRAIN_SIDE);
    require(heights, NULL);
    for (int i = 0; i < TERRAIN_SIDE * TERRAIN_SIDE; i++) {
        int row = i / TERRAIN_SIDE;
        heights[i] = 0.3f * sinf(0.7f * (float)(i % TERRAIN_SIDE)) * cosf(0.5f * (float)row);
    }
    fv_heightfield_def def = {
        .columns = TERRAIN_SIDE, .rows = TERRAIN_SIDE, .heights.data = heights, .scale = {1, 1, 1}};
    fv_error error;
    fv_geometry *terrain = fv_geometry_from_heightfield(&def, &error);
    require(terrain, &error);
    free(heights);
    fv_node node = fv_node_create(t->world, (fv_node){0}, fv_transform_at(-100, height, -900));
    add_receiver(t, terrain, node);
    return node;
}

void add_terrain(trial *t) {
    add_terrain_at(t, 0);
}

void add_far_terrain(trial *t) {
    add_terrain_at(t, -99);
}

void add_lift(trial *t) {
    t->lift = add_terrain_at(t, 0);
}

void raise_lift(trial *t) {
    fv_node_set_transform(t->world, t->lift,
                          fv_transform_at(-100, 0.3 * sin(0.05 * t->frame), -900));
}

static void cast_at_floor(void *user, fv_sweep *sweeps, int count, uint32_t mask) {
    (void)user;
    (void)mask;
    for (fv_sweep *sweep = sweeps; sweep < sweeps + count; sweep++) {
        if (sweep->from.y >= 0 && sweep->to.y < 0) {
            double share = sweep->from.y / (sweep->from.y - sweep->to.y);
            sweep->found = true;
            sweep->point =
                fv_add(sweep->from, fv_scale(fv_subtract(sweep->to, sweep->from), share));
            sweep->normal = (fv_vec3){0, 1, 0};
        }
    }
}

void add_host_floor(trial *t) {
    fv_world_set_ray_caster(t->world, cast_at_floor, NULL);
}
