#include "terrain.h"

#include "assets.h"

#include <string.h>

#define SIDE 73     // Samples along x and along z.
#define SPACING 1.0 // Metres between them.
#define CORNER (-SPACING * (SIDE - 1) / 2)

static double smooth_step(double from, double to, double value) {
    double t = fmin(fmax((value - from) / (to - from), 0), 1);
    return t * t * (3 - 2 * t);
}

double terrain_height(double x, double z) {
    double from_yard = hypot(x / 1.25, z + 2);
    double bank = 2.2 * smooth_step(9, 13.5, from_yard);
    double hills = smooth_step(13, 32, from_yard) * (3.5 + 2 * sin(0.16 * x + 2) + cos(0.2 * z));
    double bumps = 0.2 * sin(0.9 * x + sin(0.6 * z)) * cos(0.8 * z + 0.3 * x);
    return bank + hills + bumps * smooth_step(8.5, 12, from_yard);
}

static void write_vertex(double x, double z, float position[3], float normal[3]) {
    fv_vec3 up = fv_normalize(
        (fv_vec3){terrain_height(x - SPACING, z) - terrain_height(x + SPACING, z), 2 * SPACING,
                  terrain_height(x, z - SPACING) - terrain_height(x, z + SPACING)});
    fv_vec3_to_floats((fv_vec3){x - CORNER, terrain_height(x, z), z - CORNER}, position);
    fv_vec3_to_floats(up, normal);
}

// Decals lie on the heightfield's triangles, so the mesh must split each cell in the same way.
static void write_cell(uint32_t x, uint32_t z, uint32_t indices[6]) {
    uint32_t first = z * SIDE + x;
    uint32_t opposite = first + SIDE + 1;
    memcpy(indices, (uint32_t[]){first, first + SIDE, opposite, first, opposite, first + 1},
           sizeof(uint32_t[6]));
}

void terrain_add(scene *stage, mesh *ground) {
    static float positions[SIDE][SIDE][3];
    static float normals[SIDE][SIDE][3];
    static uint32_t indices[SIDE - 1][SIDE - 1][6];
    for (int z = 0; z < SIDE; z++) {
        for (int x = 0; x < SIDE; x++) {
            write_vertex(CORNER + x * SPACING, CORNER + z * SPACING, positions[z][x],
                         normals[z][x]);
            if (x < SIDE - 1 && z < SIDE - 1) {
                write_cell(x, z, indices[z][x]);
            }
        }
    }
    *ground = mesh_create(&(fv_mesh_def){
        .vertex_count = SIDE * SIDE,
        .positions = {.data = positions},
        .normals = {.data = normals},
        .index_count = (SIDE - 1) * (SIDE - 1) * 6,
        .indices = {.data = indices, .type = FV_ARRAY_UINT32},
    });

    fv_heightfield_def field = {
        .columns = SIDE,
        .rows = SIDE,
        .heights = {.data = &positions[0][0][1], .stride = sizeof(float[3])},
        .scale = {SPACING, 1, SPACING},
        .diagonal = FV_DIAGONAL_MAIN,
    };
    fv_error error;
    fv_geometry *geometry = fv_geometry_from_heightfield(&field, &error);
    require(geometry != NULL, &error);
    fv_node root = fv_world_root(stage->world);
    fv_node corner = fv_node_create(stage->world, root, fv_transform_at(CORNER, 0, CORNER));
    scene_add(stage, corner, ground, geometry, EARTH);
    fv_geometry_release(geometry); // The receiver has its own reference.
}
