// A whole model as one mesh.
#include "failure.h"
#include "flat_mesh.h"
#include "matrices.h"

#include <stdlib.h>
#include <string.h>

static bool allocate(const model *source, flat_mesh *flat) {
    size_t vertices = 1;
    size_t triangles = 1;
    bool all_have_normals = true;
    bool any_has_colors = false;
    for (int p = 0; p < source->part_count; p++) {
        const model_mesh *mesh = &source->meshes[source->parts[p].mesh];
        vertices += (size_t)mesh->vertex_count;
        triangles += (size_t)mesh->triangle_count;
        all_have_normals = all_have_normals && mesh->normals;
        any_has_colors = any_has_colors || mesh->colors;
    }
    flat->positions = calloc(vertices, sizeof(float[3]));
    flat->normals = all_have_normals ? calloc(vertices, sizeof(float[3])) : NULL;
    flat->uvs = calloc(vertices, sizeof(float[2]));
    flat->colors = any_has_colors ? calloc(vertices, sizeof(float[4])) : NULL;
    flat->indices = triangles <= INT32_MAX / 3 ? calloc(triangles, sizeof(uint32_t[3])) : NULL;
    return flat->positions && flat->uvs && flat->indices && (flat->normals || !all_have_normals) &&
           (flat->colors || !any_has_colors);
}

void flat_mesh_add_triangles(flat_mesh *flat, const uint32_t *indices, int count, bool reverses) {
    for (int i = 0; i < count; i++) {
        int corner = reverses ? 2 - i % 3 : i % 3;
        flat->indices[flat->index_count++] =
            (uint32_t)flat->vertex_count + indices[i - i % 3 + corner];
    }
}

static void add_part(flat_mesh *flat, const model_pose *pose, int part) {
    const model_mesh *mesh = &pose->source->meshes[pose->source->parts[part].mesh];
    fv_matrix matrix = model_part_matrix(pose, part);
    float *positions = flat->positions + 3 * (size_t)flat->vertex_count;
    float *normals = flat->normals ? flat->normals + 3 * (size_t)flat->vertex_count : NULL;
    model_part_vertices(pose, part, positions, normals);
    flat_mesh_add_triangles(flat, mesh->indices, 3 * mesh->triangle_count, matrix_mirrors(&matrix));
    for (size_t v = 0; v < (size_t)mesh->vertex_count; v++) {
        size_t place = (size_t)flat->vertex_count++;
        float *position = &positions[3 * v];
        fv_vec3_to_floats(fv_matrix_map_point(&matrix, fv_vec3_from_floats(position)), position);
        if (normals) {
            float *normal = &normals[3 * v];
            fv_vec3_to_floats(matrix_map_normal(&matrix, fv_vec3_from_floats(normal)), normal);
        }
        if (mesh->uvs) {
            memcpy(&flat->uvs[2 * place], &mesh->uvs[2 * v], sizeof(float[2]));
        }
        for (size_t i = 0; flat->colors && i < 4; i++) {
            flat->colors[4 * place + i] = mesh->colors && i < 3 ? mesh->colors[3 * v + i] : 1;
        }
    }
}

bool model_flatten(const model *source, flat_mesh *flat, fv_error *error) {
    model_pose pose;
    *flat = (flat_mesh){0};
    bool ok = model_pose_create(&pose, source, error);
    if (ok && !allocate(source, flat)) {
        fail_memory(error);
        ok = false;
    }
    for (int part = 0; ok && part < source->part_count; part++) {
        add_part(flat, &pose, part);
    }
    model_pose_free(&pose);
    return ok;
}

void flat_mesh_free(flat_mesh *flat) {
    free(flat->positions);
    free(flat->normals);
    free(flat->tangents);
    free(flat->uvs);
    free(flat->colors);
    free(flat->indices);
    *flat = (flat_mesh){0};
}
