// An animated character, with each decal at a random place on its skin at a random moment.
#include "workload.h"

#include <model.h>
#include <stdlib.h>
#include <string.h>

static mesh copy_mesh(const model_mesh *from) {
    mesh to = allocate_mesh(from->vertex_count, from->triangle_count, from->bone_count);
    size_t count = (size_t)from->vertex_count;
    memcpy(to.positions, from->positions, count * sizeof *to.positions);
    memcpy(to.normals, from->normals, count * sizeof *to.normals);
    memcpy(to.bones, from->joints, count * sizeof *to.bones);
    memcpy(to.weights, from->weights, count * sizeof *to.weights);
    memcpy(to.triangles, from->indices, (size_t)from->triangle_count * sizeof *to.triangles);
    return to;
}

// The heaviest bones of the two ends together.
static void blend_skins(mesh *m, uint32_t a, uint32_t b, uint32_t middle) {
    float *by_bone = allocate((size_t)m->bone_count, sizeof(float));
    for (int i = 0; i < INFLUENCES; i++) {
        by_bone[m->bones[a][i]] += m->weights[a][i];
        by_bone[m->bones[b][i]] += m->weights[b][i];
    }
    float sum = 0;
    for (int i = 0; i < INFLUENCES; i++) {
        int heaviest = 0;
        for (int bone = 1; bone < m->bone_count; bone++) {
            heaviest = by_bone[bone] > by_bone[heaviest] ? bone : heaviest;
        }
        m->bones[middle][i] = (uint16_t)heaviest;
        sum += m->weights[middle][i] = by_bone[heaviest];
        by_bone[heaviest] = 0;
    }
    for (int i = 0; i < INFLUENCES; i++) {
        m->weights[middle][i] /= sum;
    }
    free(by_bone);
}

// An old vertex starts a list of the middles of its edges to later ones. 0 ends a list.
typedef struct edge_link {
    uint32_t next;
    uint32_t far_end;
} edge_link;

static uint32_t middle_of(mesh *m, edge_link *links, uint32_t a, uint32_t b) {
    uint32_t near = a < b ? a : b;
    uint32_t far = a < b ? b : a;
    for (uint32_t known = links[near].next; known != 0; known = links[known].next) {
        if (links[known].far_end == far) {
            return known;
        }
    }
    uint32_t middle = (uint32_t)m->vertex_count++;
    links[middle] = (edge_link){links[near].next, far};
    links[near].next = middle;
    for (int k = 0; k < 3; k++) {
        m->positions[middle][k] = (m->positions[a][k] + m->positions[b][k]) / 2;
        m->normals[middle][k] = (m->normals[a][k] + m->normals[b][k]) / 2;
    }
    blend_skins(m, a, b, middle);
    return middle;
}

// Cuts each triangle in four, and frees the mesh that it is given.
static mesh subdivide(mesh from) {
    int room = from.vertex_count + 3 * from.triangle_count;
    mesh to = allocate_mesh(room, 4 * from.triangle_count, from.bone_count);
    edge_link *links = allocate((size_t)room, sizeof *links);
    size_t count = (size_t)(to.vertex_count = from.vertex_count);
    memcpy(to.positions, from.positions, count * sizeof *to.positions);
    memcpy(to.normals, from.normals, count * sizeof *to.normals);
    memcpy(to.bones, from.bones, count * sizeof *to.bones);
    memcpy(to.weights, from.weights, count * sizeof *to.weights);
    for (size_t i = 0; i < (size_t)from.triangle_count; i++) {
        const uint32_t *c = from.triangles[i];
        uint32_t ab = middle_of(&to, links, c[0], c[1]);
        uint32_t bc = middle_of(&to, links, c[1], c[2]);
        uint32_t ca = middle_of(&to, links, c[2], c[0]);
        uint32_t four[4][3] = {{c[0], ab, ca}, {c[1], bc, ab}, {c[2], ca, bc}, {ab, bc, ca}};
        memcpy(to.triangles + 4 * i, four, sizeof four);
    }
    free(links);
    free_mesh(&from);
    return to;
}

// Straight at a triangle's centre. Its direction is zero if the triangle has no area.
static shot aim_at(const mesh *m, const uint32_t *corners, const fv_mesh_pose *pose, double size) {
    fv_vec3 a = skin_vertex(m, corners[0], pose);
    fv_vec3 ab = fv_subtract(skin_vertex(m, corners[1], pose), a);
    fv_vec3 ac = fv_subtract(skin_vertex(m, corners[2], pose), a);
    return (shot){fv_add(a, fv_scale(fv_add(ab, ac), 1.0 / 3)), fv_cross(ac, ab), ab, size};
}

static void add_shots(workload *self, const model *source, double size) {
    fv_error error;
    model_pose animated;
    require(model_pose_create(&animated, source, &error), &error);
    size_t floats = 16 * (size_t)self->mesh.bone_count;
    self->shots = allocate((size_t)self->shot_count, sizeof(shot));
    self->poses = allocate((size_t)self->shot_count, floats * sizeof(float));
    uint64_t random = 1;
    for (int i = 0; i < self->shot_count; i++) {
        model_pose_set(&animated, 0, source->clips[0].duration * next_random(&random));
        memcpy(self->poses + (size_t)i * floats, animated.bones + source->parts[0].first_bone,
               floats * sizeof(float));
        fv_mesh_pose pose = pose_of(self, i);
        while (fv_length(self->shots[i].direction) == 0) {
            int triangle = (int)(self->mesh.triangle_count * next_random(&random));
            self->shots[i] = aim_at(&self->mesh, self->mesh.triangles[triangle], &pose, size);
        }
    }
    model_pose_free(&animated);
}

workload make_character(const char *path, int subdivisions, double size, int shot_count) {
    fv_error error;
    model *source = model_load(path, &error);
    require(source != NULL, &error);
    const model_mesh *first = &source->meshes[source->parts[0].mesh];
    fv_fail(&error, FV_ERROR_INVALID, "%s: needs normals, four bones a vertex and a clip", path);
    require(first->normals && first->influence_count == INFLUENCES && source->clip_count > 0,
            &error);

    workload self = {.mesh = copy_mesh(first), .shot_count = shot_count};
    for (int i = 0; i < subdivisions; i++) {
        self.mesh = subdivide(self.mesh);
    }
    add_shots(&self, source, size);
    model_free(source);
    return self;
}
