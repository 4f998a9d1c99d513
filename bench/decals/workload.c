#include "workload.h"

#include <stdio.h>
#include <stdlib.h>

void *allocate(size_t count, size_t size) {
    void *memory = calloc(count + 1, size);
    require(memory != NULL, &(fv_error){.message = "out of memory"});
    return memory;
}

double next_random(uint64_t *state) {
    *state = *state * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return (double)(*state >> 11) * 0x1p-53;
}

mesh allocate_mesh(int vertex_count, int triangle_count, int bone_count) {
    mesh self = {
        .vertex_count = vertex_count, .triangle_count = triangle_count, .bone_count = bone_count};
    self.positions = allocate((size_t)vertex_count, sizeof *self.positions);
    self.normals = allocate((size_t)vertex_count, sizeof *self.normals);
    self.triangles = allocate((size_t)triangle_count, sizeof *self.triangles);
    if (bone_count > 0) {
        self.bones = allocate((size_t)vertex_count, sizeof *self.bones);
        self.weights = allocate((size_t)vertex_count, sizeof *self.weights);
    }
    return self;
}

void free_mesh(mesh *self) {
    free(self->positions);
    free(self->normals);
    free(self->triangles);
    free(self->bones);
    free(self->weights);
}

void free_workload(workload *self) {
    free_mesh(&self->mesh);
    free(self->shots);
    free(self->poses);
}

fv_mesh_def mesh_def_of(const mesh *self) {
    return (fv_mesh_def){
        .vertex_count = self->vertex_count,
        .positions = {.data = self->positions},
        .normals = {.data = self->normals},
        .index_count = 3 * self->triangle_count,
        .indices = {.data = self->triangles, .type = FV_ARRAY_UINT32},
        .bone_count = self->bone_count,
        .influences = {{.bones = {.data = self->bones, .type = FV_ARRAY_UINT16},
                        .weights = {.data = self->weights},
                        .count = self->bones ? INFLUENCES : 0}},
    };
}

fv_mesh_pose pose_of(const workload *self, int index) {
    fv_mesh_pose pose = fv_default_mesh_pose();
    if (self->poses) {
        pose.bone_count = self->mesh.bone_count;
        pose.bones = self->poses + (size_t)index * (size_t)pose.bone_count * 16;
    }
    return pose;
}

fv_projection projection_of(const workload *self, int index) {
    const shot *s = &self->shots[index];
    fv_projection projection = fv_default_projection();
    projection.position = s->position;
    projection.direction = s->direction;
    projection.up = s->up;
    projection.size = (fv_vec3){s->size, s->size, s->size};
    projection.max_influences = INFLUENCES;
    if (self->marks_all) {
        projection.back_faces = true;
        projection.max_angle = 90;
    }
    return projection;
}

fv_vec3 skin_point(const float point[3], const uint16_t *bones, const float *weights, int count,
                   const fv_mesh_pose *pose) {
    double sum[3] = {0, 0, 0};
    for (int i = 0; i < count; i++) {
        const float *m = pose->bones + (size_t)bones[i] * 16;
        for (int k = 0; k < 3; k++) {
            sum[k] += weights[i] * ((double)m[k] * point[0] + (double)m[4 + k] * point[1] +
                                    (double)m[8 + k] * point[2] + m[12 + k]);
        }
    }
    return (fv_vec3){sum[0], sum[1], sum[2]};
}

fv_vec3 skin_vertex(const mesh *self, uint32_t vertex, const fv_mesh_pose *pose) {
    return skin_point(self->positions[vertex], self->bones[vertex], self->weights[vertex],
                      INFLUENCES, pose);
}

void write_workload(const workload *self, const char *path) {
    const mesh *m = &self->mesh;
    fv_error error;
    fv_fail(&error, FV_ERROR_FILE, "%s: cannot be written", path);
    FILE *file = fopen(path, "wb");
    require(file != NULL, &error);
    int32_t counts[4] = {m->vertex_count, m->triangle_count, m->bone_count, self->shot_count};
    size_t vertices = (size_t)m->vertex_count;
    fwrite(counts, sizeof counts, 1, file);
    fwrite(self->shots, sizeof *self->shots, (size_t)self->shot_count, file);
    fwrite(m->positions, sizeof *m->positions, vertices, file);
    fwrite(m->normals, sizeof *m->normals, vertices, file);
    fwrite(m->triangles, sizeof *m->triangles, (size_t)m->triangle_count, file);
    if (m->bone_count > 0) {
        fwrite(m->bones, sizeof *m->bones, vertices, file);
        fwrite(m->weights, sizeof *m->weights, vertices, file);
        fwrite(self->poses, 16 * sizeof(float), (size_t)self->shot_count * m->bone_count, file);
    }
    bool has_failed = ferror(file);
    require(fclose(file) == 0 && !has_failed, &error);
}
