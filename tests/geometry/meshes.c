// No expression here rolls twice: compilers differ in the order that they would do it.
#include "geometry/meshes.h"

#include <stdlib.h>
#include <string.h>

fv_vec3 cross(fv_vec3 a, fv_vec3 b) {
    return (fv_vec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

fv_vec3 unit(fv_vec3 v) {
    return fv_scale(v, 1 / fv_length(v));
}

fv_vec3 from_floats(const float v[3]) {
    return (fv_vec3){v[0], v[1], v[2]};
}

void to_floats(fv_vec3 v, float out[3]) {
    out[0] = (float)v.x;
    out[1] = (float)v.y;
    out[2] = (float)v.z;
}

void clear_mesh(test_mesh *mesh) {
    memset(mesh, 0, sizeof *mesh);
    mesh->has_normals = true;
}

static void add_triangle(test_mesh *mesh, int a, int b, int c) {
    uint16_t corners[3] = {(uint16_t)a, (uint16_t)b, (uint16_t)c};
    memcpy(mesh->triangles[mesh->triangle_count++], corners, sizeof corners);
}

void add_sheet(test_mesh *mesh, fv_vec3 center, fv_vec3 u, fv_vec3 v, int cells) {
    for (int y = 0; y <= cells; y++) {
        for (int x = 0; x <= cells; x++) {
            int vertex = mesh->vertex_count++;
            fv_vec3 offset =
                fv_add(fv_scale(u, 2.0 * x / cells - 1), fv_scale(v, 2.0 * y / cells - 1));
            to_floats(fv_add(center, offset), mesh->positions[vertex]);
            to_floats(unit(cross(u, v)), mesh->normals[vertex]);
            if (x > 0 && y > 0) {
                add_triangle(mesh, vertex - cells - 2, vertex - cells - 1, vertex);
                add_triangle(mesh, vertex - cells - 2, vertex, vertex - 1);
            }
        }
    }
}

void add_cube(test_mesh *mesh) {
    const fv_vec3 axes[3] = {{0.5, 0, 0}, {0, 0.5, 0}, {0, 0, 0.5}};
    for (int i = 0; i < 3; i++) {
        add_sheet(mesh, axes[i], axes[(i + 1) % 3], axes[(i + 2) % 3], 1);
        add_sheet(mesh, fv_scale(axes[i], -1), axes[(i + 2) % 3], axes[(i + 1) % 3], 1);
    }
}

fv_mesh_def def_of(test_mesh *mesh) {
    for (int i = 0; i < MORPHS; i++) {
        mesh->morphs[i] = (fv_morph_def){.positions = {.data = mesh->offsets[i]}};
    }
    return (fv_mesh_def){
        .vertex_count = mesh->vertex_count,
        .positions = {.data = mesh->positions},
        .normals = {.data = mesh->has_normals ? mesh->normals : NULL},
        .index_count = 3 * mesh->triangle_count,
        .indices = {.data = mesh->triangles, .type = FV_ARRAY_UINT16},
        .clockwise = mesh->clockwise,
        .bone_count = mesh->bone_count,
        .influences = {{.bones = {.data = mesh->bones, .type = FV_ARRAY_UINT8},
                        .weights = {.data = mesh->weights},
                        .count = mesh->bone_count > 0 ? FV_MAX_INFLUENCES : 0}},
        .morph_count = mesh->morph_count,
        .morphs = mesh->morphs,
    };
}

void set_bone(test_pose *pose, int bone, fv_transform transform) {
    fv_matrix m = fv_matrix_from_transform(transform);
    to_floats(m.x, pose->bones[bone]);
    to_floats(m.y, pose->bones[bone] + 4);
    to_floats(m.z, pose->bones[bone] + 8);
    to_floats(m.position, pose->bones[bone] + 12);
    pose->bones[bone][15] = 1;
}

test_pose rest_pose(void) {
    test_pose pose = {.matrix = fv_default_mesh_pose().matrix};
    for (int bone = 0; bone < MOST_BONES; bone++) {
        set_bone(&pose, bone, fv_transform_at(0, 0, 0));
    }
    return pose;
}

fv_mesh_pose mesh_pose_of(const test_pose *pose) {
    return (fv_mesh_pose){pose->matrix, pose->bones[0], MOST_BONES, pose->morph_weights, MORPHS};
}

fv_vec3 posed_vertex(const test_mesh *mesh, const test_pose *pose, int vertex) {
    fv_vec3 point = from_floats(mesh->positions[vertex]);
    for (int i = 0; i < mesh->morph_count; i++) {
        fv_vec3 offset = from_floats(mesh->offsets[i][vertex]);
        point = fv_add(point, fv_scale(offset, pose->morph_weights[i]));
    }
    fv_vec3 sum = {0, 0, 0};
    double total = 0;
    for (int i = 0; i < FV_MAX_INFLUENCES && mesh->bone_count > 0; i++) {
        const float *b = pose->bones[mesh->bones[vertex][i]];
        fv_matrix m = {from_floats(b), from_floats(b + 4), from_floats(b + 8), from_floats(b + 12)};
        sum = fv_add(sum, fv_scale(fv_matrix_map_point(&m, point), mesh->weights[vertex][i]));
        total += mesh->weights[vertex][i];
    }
    return fv_matrix_map_point(&pose->matrix, total > 0 ? fv_scale(sum, 1 / total) : point);
}

fv_vec3 posed_triangle(const test_mesh *mesh, const test_pose *pose, int triangle,
                       fv_vec3 corners[3]) {
    for (int k = 0; k < 3; k++) {
        corners[k] = posed_vertex(mesh, pose, mesh->triangles[triangle][k]);
    }
    const fv_matrix *m = &pose->matrix;
    bool mirrors = fv_dot(m->x, cross(m->y, m->z)) < 0;
    fv_vec3 normal =
        cross(fv_subtract(corners[1], corners[0]), fv_subtract(corners[2], corners[0]));
    return fv_scale(normal, mirrors != mesh->clockwise ? -1 : 1);
}

static void roll_sheet(dice *d, test_mesh *mesh) {
    int first = mesh->vertex_count;
    int cells = 1 + roll_below(d, 18);
    fv_vec3 center = roll_vector(d, -0.3, 0.3);
    fv_vec3 u = unit(roll_vector(d, -1, 1));
    add_sheet(mesh, center, u, unit(cross(u, roll_vector(d, -1, 1))), cells);
    double bump = roll(d, 0, 0.6) / cells;
    for (int i = first; i < mesh->vertex_count; i++) {
        fv_vec3 moved = fv_add(from_floats(mesh->positions[i]), roll_vector(d, -bump, bump));
        to_floats(moved, mesh->positions[i]);
    }
}

// Mostly bones in bands along x, as a limb has, or else any bones at all.
static void roll_skin(dice *d, test_mesh *mesh) {
    mesh->bone_count = 1 + roll_below(d, MOST_BONES);
    int influences = 1 + roll_below(d, FV_MAX_INFLUENCES);
    bool is_scattered = roll_below(d, 4) == 0;
    for (int vertex = 0; vertex < mesh->vertex_count; vertex++) {
        int band = (int)((mesh->positions[vertex][0] + 3) * 3);
        for (int i = 0; i < influences; i++) {
            int bone = is_scattered ? roll_below(d, MOST_BONES) : band + i;
            mesh->bones[vertex][i] = (uint8_t)(bone % mesh->bone_count);
            mesh->weights[vertex][i] = (float)roll(d, 0.01, 1) / (float)(1 + i * i);
        }
    }
}

void roll_mesh(dice *d, test_mesh *mesh) {
    clear_mesh(mesh);
    for (int sheets = 1 + roll_below(d, 3); sheets > 0; sheets--) {
        roll_sheet(d, mesh);
    }
    // Some of these use a vertex twice, and so have no area.
    for (int loose = roll_below(d, 12); loose > 0; loose--) {
        int a = roll_below(d, mesh->vertex_count);
        int b = roll_below(d, mesh->vertex_count);
        add_triangle(mesh, a, b, loose % 3 == 0 ? a : roll_below(d, mesh->vertex_count));
    }
    mesh->has_normals = roll_below(d, 2) == 0;
    mesh->clockwise = roll_below(d, 4) == 0;
    if (roll_below(d, 2) == 0) {
        roll_skin(d, mesh);
    }
    mesh->morph_count = roll_below(d, MORPHS + 1);
    for (int i = 0; i < mesh->morph_count; i++) {
        fv_vec3 push = roll_vector(d, -0.5, 0.5);
        for (int vertex = 0; vertex < mesh->vertex_count; vertex++) {
            fv_vec3 offset = fv_scale(push, mesh->positions[vertex][i] + 1);
            to_floats(fv_add(offset, roll_vector(d, -0.02, 0.02)), mesh->offsets[i][vertex]);
        }
    }
}

test_pose roll_mesh_pose(dice *d) {
    test_pose pose = {.matrix = fv_matrix_from_transform(roll_pose(d))};
    for (int bone = 0; bone < MOST_BONES; bone++) {
        fv_transform transform;
        transform.position = roll_vector(d, -0.2, 0.2);
        transform.rotation = fv_quat_from_euler(roll_vector(d, -25, 25));
        transform.scale = roll_vector(d, 0.8, 1.25);
        set_bone(&pose, bone, transform);
    }
    for (int i = 0; i < MORPHS; i++) {
        pose.morph_weights[i] = roll_below(d, 4) == 0 ? 0 : (float)roll(d, -1, 1.5);
    }
    return pose;
}

fv_projection roll_projection(dice *d, const test_mesh *mesh, const test_pose *pose) {
    fv_projection projection = fv_default_projection();
    fv_vec3 near = posed_vertex(mesh, pose, roll_below(d, mesh->vertex_count));
    projection.position = fv_add(near, roll_vector(d, -0.05, 0.05));
    projection.direction = roll_vector(d, -1, 1);
    projection.up = roll_vector(d, -1, 1);
    projection.size = roll_vector(d, 0.1, 1.5);
    projection.back_faces = roll_below(d, 2) == 0;
    projection.max_angle = roll(d, 50, 89);
    for (int i = 0; i < 2; i++) {
        projection.uv_min[i] = (float)roll(d, 0, 1);
        projection.uv_max[i] = (float)roll(d, 0, 1);
    }
    return projection;
}

uint64_t hash_random_decal(uint64_t seed) {
    static test_mesh mesh;
    dice d = {seed};
    roll_mesh(&d, &mesh);
    test_pose poses[2];
    poses[0] = roll_mesh_pose(&d);
    poses[1] = roll_mesh_pose(&d);
    fv_projection projection = roll_projection(&d, &mesh, &poses[0]);
    projection.occlusion = seed % 2 == 0;

    fv_mesh_def def = def_of(&mesh);
    fv_projection_target target = {fv_geometry_from_mesh(&def, NULL), mesh_pose_of(&poses[0])};
    fv_mesh_pose later = mesh_pose_of(&poses[1]);
    fv_ray ray = {projection.position, projection.direction, INFINITY, true};
    fv_ray_hit hit;
    fv_decal_mesh decal;
    if (!fv_project_mesh(&def, &target.pose, &projection, &decal, NULL) ||
        !fv_geometry_cast_ray(target.geometry, &target.pose, &ray, &hit, NULL)) {
        abort();
    }
    size_t count = (size_t)decal.vertex_count;
    fv_decal_vertex *moved = calloc(count + 1, sizeof *moved);
    if (!moved || !fv_decal_mesh_follow_pose(&decal, target.geometry, &later, moved, NULL)) {
        abort();
    }
    uint64_t hash = hash_bytes(1, decal.vertices, count * sizeof *decal.vertices);
    hash = hash_bytes(hash, decal.sources, count * sizeof *decal.sources);
    hash = hash_bytes(hash, decal.skins, count * sizeof *decal.skins);
    hash = hash_bytes(hash, decal.indices, (size_t)decal.index_count * sizeof *decal.indices);
    hash = hash_bytes(hash, moved, count * sizeof *moved);
    hash = hash_bytes(hash, &hit.point, sizeof hit.point);
    free(moved);
    fv_decal_mesh_free(&decal, NULL);
    fv_geometry_release((fv_geometry *)target.geometry);
    return hash;
}
