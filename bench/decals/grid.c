// A bumpy square of ground, with decals from above at random places and rolls.
#include "workload.h"

#define CELL 0.1
#define DECAL_SIZE 0.87

static double height_at(double x, double z) {
    return 0.05 * sin(3 * x) * cos(2.3 * z) + 0.01 * sin(17 * x + 11 * z);
}

static void set_vertex(mesh *grid, int vertex, double x, double z) {
    fv_vec3 normal = {height_at(x - CELL, z) - height_at(x + CELL, z), 2 * CELL,
                      height_at(x, z - CELL) - height_at(x, z + CELL)};
    normal = fv_scale(normal, 1 / fv_length(normal));
    grid->positions[vertex][0] = (float)x;
    grid->positions[vertex][1] = (float)height_at(x, z);
    grid->positions[vertex][2] = (float)z;
    grid->normals[vertex][0] = (float)normal.x;
    grid->normals[vertex][1] = (float)normal.y;
    grid->normals[vertex][2] = (float)normal.z;
}

static mesh make_ground(int cells) {
    int side = cells + 1;
    mesh grid = allocate_mesh(side * side, 2 * cells * cells, 0);
    for (int z = 0; z < side; z++) {
        for (int x = 0; x < side; x++) {
            set_vertex(&grid, z * side + x, x * CELL, z * CELL);
        }
    }
    for (int cell = 0; cell < cells * cells; cell++) {
        uint32_t near = (uint32_t)(cell / cells * side + cell % cells);
        uint32_t far = near + (uint32_t)side;
        uint32_t corners[6] = {near, far, near + 1, near + 1, far, far + 1};
        for (int k = 0; k < 6; k++) {
            grid.triangles[2 * cell + k / 3][k % 3] = corners[k];
        }
    }
    return grid;
}

workload make_grid(int triangle_count, int shot_count) {
    int cells = (int)ceil(sqrt(triangle_count / 2.0));
    workload self = {.mesh = make_ground(cells), .shot_count = shot_count};
    self.shots = allocate((size_t)shot_count, sizeof(shot));
    uint64_t random = 1;
    double span = cells * CELL - 2 * DECAL_SIZE;
    for (int i = 0; i < shot_count; i++) {
        double x = DECAL_SIZE + span * next_random(&random);
        double z = DECAL_SIZE + span * next_random(&random);
        double roll = 2 * M_PI * next_random(&random);
        self.shots[i] =
            (shot){{x, height_at(x, z), z}, {0, -1, 0}, {cos(roll), 0, sin(roll)}, DECAL_SIZE};
    }
    return self;
}
