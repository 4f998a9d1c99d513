// A mesh and the decals to put on it, which Favilla and its peer both get.
#ifndef BENCH_DECALS_WORKLOAD_H
#define BENCH_DECALS_WORKLOAD_H

#include "require.h"

#include <favilla/projection.h>
#include <stdio.h>
#include <stdlib.h>

/// Bones for each vertex of a skinned mesh, which is all that three.js takes.
#define INFLUENCES 4

typedef struct mesh {
    int vertex_count, triangle_count, bone_count;
    float (*positions)[3];
    float (*normals)[3];
    uint32_t (*triangles)[3];
    uint16_t (*bones)[INFLUENCES]; ///< NULL with no skin, as are the weights.
    float (*weights)[INFLUENCES];
} mesh;

/// A cube.
typedef struct shot {
    fv_vec3 position, direction, up;
    double size;
} shot;

typedef struct workload {
    mesh mesh;
    int shot_count;
    shot *shots;
    float *poses;   ///< The bones' matrices for each shot.
    bool marks_all; ///< With no facing test, as three.js does.
} workload;

/// Zeroed. Ends the program if there is no memory.
void *allocate(size_t count, size_t size);

/// The next number of a fixed sequence, from 0 to 1.
double next_random(uint64_t *state);

mesh allocate_mesh(int vertex_count, int triangle_count, int bone_count);
void free_mesh(mesh *self);
void free_workload(workload *self);

fv_mesh_def mesh_def_of(const mesh *self);
fv_mesh_pose pose_of(const workload *self, int index);
fv_projection projection_of(const workload *self, int index);

/// Where the bones take a point.
fv_vec3 skin_point(const float point[3], const uint16_t *bones, const float *weights, int count,
                   const fv_mesh_pose *pose);
fv_vec3 skin_vertex(const mesh *self, uint32_t vertex, const fv_mesh_pose *pose);

/// In the layout that web/bench/workload.js reads.
void write_workload(const workload *self, const char *path);

workload make_grid(int triangle_count, int shot_count);

/// The first part of a skinned model, through its first clip.
workload make_character(const char *path, int subdivisions, double size, int shot_count);

/// Prints, in millimetres, how far decals stray through four weights, through the default number of
/// them, and through their sources.
void measure_drift(const workload *self);

/// Prints the microseconds and the impacts in a step of 500 drops: without decals, then with them.
void measure_drops(const workload *self);

#endif
