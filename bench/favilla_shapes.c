// Times births in each shape. Lives are so short that a step does little else.
#include "timing.h"

#include <favilla/favilla.h>
#include <favilla/json.h>

#include <math.h>
#include <stdio.h>
#include <string.h>

#define COUNT_OF(array) ((int)(sizeof(array) / sizeof((array)[0])))

enum {
    ROUNDS = 21,
    BONES = 16,
    MANY = 10000, // Births in a step.
    FEW = 4,
};

static void require(bool has_worked, const fv_error *error) {
    if (!has_worked) {
        fprintf(stderr, "%s\n", error->message);
        exit(EXIT_FAILURE);
    }
}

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
    return (skin_vertex){{cosf(angle), along, sinf(angle)},
                         {cosf(angle), 0, sinf(angle)},
                         {1 - (along - (float)bone), along - (float)bone},
                         {bone, (uint8_t)(bone + 1)}};
}

// A skinned tube of `side` by `side` cells.
static fv_geometry *make_tube(int side) {
    int width = side + 1;
    skin_vertex *vertices = calloc((size_t)width * (size_t)width, sizeof *vertices);
    uint32_t(*cells)[6] = calloc((size_t)side * (size_t)side, sizeof *cells);
    require(vertices && cells, &(fv_error){.message = "out of memory"});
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
        .positions = {vertices->position, stride, FV_NUMBER_FLOAT},
        .normals = {vertices->normal, stride, FV_NUMBER_FLOAT},
        .index_count = 6 * side * side,
        .indices = {cells, 0, FV_NUMBER_UINT32},
        .bone_count = BONES,
        .influences[0] = {{vertices->bones, stride, FV_NUMBER_UINT8},
                          {vertices->weights, stride, FV_NUMBER_FLOAT},
                          2},
    };
    fv_error error;
    fv_geometry *geometry = fv_geometry_from_mesh(&def, &error);
    require(geometry != NULL, &error);
    free(vertices);
    free(cells);
    return geometry;
}

// The bones sway from side to side, which stretches the tube by up to a third.
static fv_receiver add_swaying(fv_world *world, fv_geometry *tube) {
    fv_receiver_def def = fv_default_receiver_def();
    def.geometry = tube;
    fv_receiver receiver = fv_receiver_create(world, &def);
    float bones[BONES][16] = {{0}};
    for (int i = 0; i < BONES; i++) {
        bones[i][0] = bones[i][5] = bones[i][10] = bones[i][15] = 1;
        bones[i][12] = sinf((float)i);
    }
    require(fv_receiver_set_bones(world, receiver, 0, bones[0], BONES), fv_world_error(world));
    return receiver;
}

static double nanoseconds_per_birth(const char *members, fv_geometry *tube, int births) {
    char json[512];
    snprintf(json, sizeof json,
             "{'favilla': 1, 'emitters': [{'spawn': {'rate': %d}, 'shape': %s}]}", 60 * births,
             members);
    for (char *quote = json; (quote = strchr(quote, '\''));) {
        *quote = '"';
    }
    fv_error error;
    fv_effect *effect = fv_effect_parse(json, strlen(json), NULL, NULL, &error);
    require(effect && fv_effect_set_number(effect, "emitters[0].start.lifetime", 0.017, &error),
            &error);
    fv_world *world = fv_world_create(NULL, &error);
    require(world != NULL, &error);
    require(
        fv_world_set_shape_mesh(world, "tube", tube) &&
            fv_instance_set_surface(world, fv_play(world, effect, NULL), add_swaying(world, tube)),
        fv_world_error(world));
    int steps = 5 * MANY / births;
    double times[ROUNDS];
    for (int round = 0; round < ROUNDS; round++) {
        double start = cpu_nanoseconds();
        for (int i = 0; i < steps; i++) {
            require(fv_world_step(world, 1.0 / 60), fv_world_error(world));
        }
        times[round] = (cpu_nanoseconds() - start) / steps / births;
    }
    fv_world_destroy(world);
    fv_effect_release(effect);
    return median(times, ROUNDS);
}

static void print_row(const char *members, fv_geometry *tube) {
    printf("%8.1f %8.1f  %s\n", nanoseconds_per_birth(members, tube, MANY),
           nanoseconds_per_birth(members, tube, FEW), members);
}

int main(void) {
    static const char *const plain[] = {
        "{'type': 'point'}",
        "{'type': 'line'}",
        "{'type': 'circle'}",
        "{'type': 'circle', 'thickness': 0.2, 'height': 1, 'taper': 0.5}",
        "{'type': 'circle', 'sweep': 'loop'}",
        "{'type': 'circle', 'sweep': 'ping_pong', 'steps': 9}",
        "{'type': 'circle', 'sweep': 'even'}",
        "{'type': 'box'}",
        "{'type': 'box', 'edges': true}",
        "{'type': 'sphere'}",
        "{'type': 'sphere', 'thickness': 0.2}",
        "{'type': 'cone'}",
        "{'type': 'torus'}",
        "{'type': 'box', 'outward': 0.5, 'offset': 1, 'jitter': 1, 'scale': [1, 2, 3]}",
        "{'type': 'point'}, 'start': {'spread': 30, 'flatness': 0.5, 'random_direction': 0.1}",
        "{'type': 'points', 'points': [[0, 0, 0], [1, 0, 0]], 'colors': ['#f00', '#00f']}",
        "{'type': 'mesh', 'mesh': 'builtin:sphere'}",
    };
    static const char *const on_tube[] = {
        "{'type': 'mesh', 'mesh': 'tube'}",
        "{'type': 'mesh', 'mesh': 'tube', 'edges': true}",
        "{'type': 'mesh', 'mesh': 'tube', 'vertices': true}",
        "{'type': 'receiver'}",
    };
    static const int sides[] = {50, 194, 708};
    printf("Nanoseconds for each birth, at %d and at %d in a step\n", MANY, FEW);
    for (int size = 0; size < COUNT_OF(sides); size++) {
        fv_geometry *tube = make_tube(sides[size]);
        for (int i = 0; size == 0 && i < COUNT_OF(plain); i++) {
            print_row(plain[i], tube);
        }
        printf("A tube of %d triangles\n", 2 * sides[size] * sides[size]);
        for (int i = 0; i < COUNT_OF(on_tube); i++) {
            print_row(on_tube[i], tube);
        }
        fv_geometry_release(tube);
    }
    return 0;
}
