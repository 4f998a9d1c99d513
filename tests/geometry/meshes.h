// Meshes and poses for the tests, with slow, plain posing in doubles. It needs only the core, and
// gives the same results with every compiler.
#ifndef TESTS_GEOMETRY_MESHES_H
#define TESTS_GEOMETRY_MESHES_H

#include "core/random_effect.h"

enum {
    MOST_VERTICES = 1800,
    MOST_TRIANGLES = 2400,
    MOST_BONES = 24,
    MORPHS = 2,
};

typedef struct test_mesh {
    int vertex_count, triangle_count, bone_count, morph_count;
    bool has_normals, clockwise;
    float positions[MOST_VERTICES][3];
    float normals[MOST_VERTICES][3];
    uint16_t triangles[MOST_TRIANGLES][3];
    uint8_t bones[MOST_VERTICES][FV_MAX_INFLUENCES];
    float weights[MOST_VERTICES][FV_MAX_INFLUENCES]; ///< They need not add up to 1.
    float offsets[MORPHS][MOST_VERTICES][3];
    fv_morph_def morphs[MORPHS];
} test_mesh;

typedef struct test_pose {
    fv_matrix matrix;
    float bones[MOST_BONES][16];
    float morph_weights[MORPHS];
} test_pose;

fv_vec3 cross(fv_vec3 a, fv_vec3 b);
fv_vec3 unit(fv_vec3 v);
fv_vec3 from_floats(const float v[3]);
void to_floats(fv_vec3 v, float out[3]);

/// Empties the mesh. It has normals.
void clear_mesh(test_mesh *mesh);

/// A parallelogram of `cells` by `cells`, from its centre and half edges. It faces cross(u, v).
void add_sheet(test_mesh *mesh, fv_vec3 center, fv_vec3 u, fv_vec3 v, int cells);

/// From -0.5 to 0.5, with vertices of its own for each side.
void add_cube(test_mesh *mesh);

/// It points into the mesh.
fv_mesh_def def_of(test_mesh *mesh);

test_pose rest_pose(void);
void set_bone(test_pose *pose, int bone, fv_transform transform);

/// It points into the pose.
fv_mesh_pose mesh_pose_of(const test_pose *pose);

/// In the root's frame.
fv_vec3 posed_vertex(const test_mesh *mesh, const test_pose *pose, int vertex);

/// Writes the corners in the root's frame, and returns the front's normal, as long as twice the
/// area. No bone may mirror.
fv_vec3 posed_triangle(const test_mesh *mesh, const test_pose *pose, int triangle,
                       fv_vec3 corners[3]);

/// Crumpled sheets and loose triangles around the origin, often with bones and morph targets.
void roll_mesh(dice *d, test_mesh *mesh);
test_pose roll_mesh_pose(dice *d);

/// Near a random vertex of the posed mesh.
fv_projection roll_projection(dice *d, const test_mesh *mesh, const test_pose *pose);

/// Projects onto a random mesh, follows it and casts a ray at it, and hashes all the results.
uint64_t hash_random_decal(uint64_t seed);

#endif
