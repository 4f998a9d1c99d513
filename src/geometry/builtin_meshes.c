// The meshes that effects name as "builtin:cube" and the like.
#include <favilla/mesh.h>

#include "base/matrix.h"

#define SEGMENTS 20
#define SPHERE_BANDS 10

typedef struct builder {
    fv_builtin_mesh_storage *storage;
    int vertex_count;
    int index_count;
} builder;

static void add_vertex(builder *mesh, fv_vec3 position, fv_vec3 normal, double u, double v) {
    int vertex = mesh->vertex_count++;
    fv_vec3_to_floats(position, mesh->storage->positions + 3 * vertex);
    fv_vec3_to_floats(fv_normalize(normal), mesh->storage->normals + 3 * vertex);
    mesh->storage->uvs[2 * vertex] = (float)u;
    mesh->storage->uvs[2 * vertex + 1] = (float)v;
}

static void add_triangle(builder *mesh, int a, int b, int c) {
    uint32_t *indices = mesh->storage->indices + mesh->index_count;
    indices[0] = (uint32_t)a;
    indices[1] = (uint32_t)b;
    indices[2] = (uint32_t)c;
    mesh->index_count += 3;
}

// It shows the whole texture, and lies `height` from the middle.
static void add_square(builder *mesh, fv_vec3 right, fv_vec3 up, double height) {
    int first = mesh->vertex_count;
    fv_vec3 normal = fv_cross(right, up);
    for (int corner = 0; corner < 4; corner++) {
        int u = corner / 2;
        int v = corner % 2;
        fv_vec3 across = fv_add(fv_scale(right, u - 0.5), fv_scale(up, 0.5 - v));
        add_vertex(mesh, fv_add(across, fv_scale(normal, height)), normal, u, v);
    }
    add_triangle(mesh, first, first + 1, first + 2);
    add_triangle(mesh, first + 2, first + 1, first + 3);
}

static void add_cube(builder *mesh) {
    static const fv_vec3 faces[6][2] = {
        {{1, 0, 0}, {0, 1, 0}}, {{0, 0, -1}, {0, 1, 0}}, {{-1, 0, 0}, {0, 1, 0}},
        {{0, 0, 1}, {0, 1, 0}}, {{1, 0, 0}, {0, 0, -1}}, {{1, 0, 0}, {0, 0, 1}},
    };
    for (int face = 0; face < 6; face++) {
        add_square(mesh, faces[face][0], faces[face][1], 0.5);
    }
}

// A circle about the y axis, and the surface's normal there.
typedef struct ring {
    double radius;
    double y;
    double outward;
    double upward;
} ring;

// The texture wraps round with its middle toward +z, or lies flat on a cap.
static void add_ring(builder *mesh, ring circle, double v, bool is_cap) {
    for (int segment = 0; segment <= SEGMENTS; segment++) {
        double u = (double)segment / SEGMENTS;
        double x = -fv_sin_degrees(360 * u);
        double z = -fv_cos_degrees(360 * u);
        fv_vec3 position = {x * circle.radius, circle.y, z * circle.radius};
        add_vertex(mesh, position, (fv_vec3){x * circle.outward, circle.upward, z * circle.outward},
                   is_cap ? 0.5 + position.x : u, is_cap ? 0.5 + position.z * circle.upward : v);
    }
}

// A smooth surface through rings that run from the top to the bottom.
static void add_turned(builder *mesh, const ring *rings, int count) {
    int first = mesh->vertex_count;
    bool is_cap = rings[0].y == rings[count - 1].y;
    for (int i = 0; i < count; i++) {
        add_ring(mesh, rings[i], (double)i / (count - 1), is_cap);
    }
    for (int band = 0; band + 1 < count; band++) {
        for (int segment = 0; segment < SEGMENTS; segment++) {
            int upper = first + band * (SEGMENTS + 1) + segment;
            int lower = upper + SEGMENTS + 1;
            if (rings[band].radius > 0) {
                add_triangle(mesh, upper, lower, upper + 1);
            }
            if (rings[band + 1].radius > 0) {
                add_triangle(mesh, upper + 1, lower, lower + 1);
            }
        }
    }
}

static void add_sphere(builder *mesh) {
    ring rings[SPHERE_BANDS + 1];
    for (int i = 0; i <= SPHERE_BANDS; i++) {
        double outward = fv_sin_degrees(180.0 * i / SPHERE_BANDS);
        double upward = fv_cos_degrees(180.0 * i / SPHERE_BANDS);
        rings[i] = (ring){outward / 2, upward / 2, outward, upward};
    }
    add_turned(mesh, rings, SPHERE_BANDS + 1);
}

static const ring base[] = {{0.5, -0.5, 0, -1}, {0, -0.5, 0, -1}};

static void add_cylinder(builder *mesh) {
    static const ring lid[] = {{0, 0.5, 0, 1}, {0.5, 0.5, 0, 1}};
    static const ring side[] = {{0.5, 0.5, 1, 0}, {0.5, -0.5, 1, 0}};
    add_turned(mesh, lid, 2);
    add_turned(mesh, side, 2);
    add_turned(mesh, base, 2);
}

static void add_cone(builder *mesh) {
    static const ring side[] = {{0, 0.5, 2, 1}, {0.5, -0.5, 2, 1}};
    add_turned(mesh, side, 2);
    add_turned(mesh, base, 2);
}

// The texture is laid on from the front.
static void add_facet(builder *mesh, const fv_vec3 corners[3]) {
    int first = mesh->vertex_count;
    fv_vec3 normal =
        fv_cross(fv_subtract(corners[1], corners[0]), fv_subtract(corners[2], corners[0]));
    for (int i = 0; i < 3; i++) {
        add_vertex(mesh, corners[i], normal, 0.5 + corners[i].x, 0.5 - corners[i].y);
    }
    add_triangle(mesh, first, first + 1, first + 2);
}

// Two uneven points over an uneven belt.
static void add_shard(builder *mesh) {
    static const fv_vec3 top = {0.14, 0.5, -0.08};
    static const fv_vec3 bottom = {-0.12, -0.5, 0.06};
    static const fv_vec3 belt[5] = {
        {-0.16, 0.14, 0.5},   {0.42, -0.2, 0.26}, {0.5, 0.06, -0.22},
        {-0.06, -0.16, -0.5}, {-0.5, 0.1, -0.1},
    };
    for (int i = 0; i < 5; i++) {
        add_facet(mesh, (fv_vec3[]){top, belt[i], belt[(i + 1) % 5]});
        add_facet(mesh, (fv_vec3[]){bottom, belt[(i + 1) % 5], belt[i]});
    }
}

static void add_quad(builder *mesh) {
    add_square(mesh, (fv_vec3){1, 0, 0}, (fv_vec3){0, 1, 0}, 0);
}

fv_particle_mesh fv_builtin_mesh_build(fv_builtin_mesh mesh, fv_builtin_mesh_storage *storage) {
    static void (*const shapes[FV_MESH_COUNT])(builder *) = {
        [FV_MESH_NONE] = add_quad,         [FV_MESH_CUBE] = add_cube, [FV_MESH_SPHERE] = add_sphere,
        [FV_MESH_CYLINDER] = add_cylinder, [FV_MESH_CONE] = add_cone, [FV_MESH_SHARD] = add_shard,
    };
    builder built = {.storage = storage};
    if ((unsigned)mesh < FV_MESH_COUNT) {
        shapes[mesh](&built);
    }
    return (fv_particle_mesh){storage->positions, storage->normals, storage->uvs,
                              built.vertex_count, storage->indices, built.index_count};
}
