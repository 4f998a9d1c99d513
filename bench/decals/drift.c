// How far a decal's vertices stray from the points of the skin that they were cut at.
#include "workload.h"

#include <stdio.h>
#include <stdlib.h>

// Each decal is looked at in the poses of this many shots.
#define POSES 50

typedef struct drift {
    double by_weights, by_sources;
} drift;

static fv_vec3 point_of_skin(const mesh *m, const fv_decal_source *source,
                             const fv_mesh_pose *pose) {
    fv_vec3 sum = {0, 0, 0};
    for (int k = 0; k < 3; k++) {
        fv_vec3 corner = skin_vertex(m, m->triangles[source->triangle][k], pose);
        sum = fv_add(sum, fv_scale(corner, source->barycentric[k]));
    }
    return sum;
}

static void watch_decal(const workload *self, const fv_geometry *geometry,
                        const fv_decal_mesh *decal, drift *worst) {
    fv_error error;
    fv_decal_vertex *moved = allocate((size_t)decal->vertex_count, sizeof *moved);
    for (int moment = 0; moment < POSES && moment < self->shot_count; moment++) {
        fv_mesh_pose pose = pose_of(self, moment);
        require(fv_decal_mesh_follow_pose(decal, geometry, &pose, moved, &error), &error);
        for (int i = 0; i < decal->vertex_count; i++) {
            const fv_decal_skin *skin = &decal->skins[i];
            fv_vec3 truth = point_of_skin(&self->mesh, &decal->sources[i], &pose);
            fv_vec3 skinned = skin_point(decal->vertices[i].position, skin->bones, skin->weights,
                                         FV_MAX_INFLUENCES, &pose);
            fv_vec3 followed = {moved[i].position[0], moved[i].position[1], moved[i].position[2]};
            worst->by_weights = fmax(worst->by_weights, fv_length(fv_subtract(skinned, truth)));
            worst->by_sources = fmax(worst->by_sources, fv_length(fv_subtract(followed, truth)));
        }
    }
    free(moved);
}

static drift find_worst(const workload *self, int max_influences) {
    fv_error error;
    fv_mesh_def def = mesh_def_of(&self->mesh);
    fv_geometry *geometry = fv_geometry_from_mesh(&def, &error);
    require(geometry != NULL, &error);
    fv_cutter *cutter = fv_cutter_create(NULL);
    require(cutter != NULL, &(fv_error){.message = "out of memory"});
    drift worst = {0, 0};
    for (int i = 0; i < self->shot_count; i++) {
        fv_projection projection = projection_of(self, i);
        projection.lift = 0;
        projection.max_influences = max_influences;
        fv_projection_target target = {geometry, pose_of(self, i)};
        require(fv_cutter_project(cutter, &projection, &target, 1, &error), &error);
        fv_decal_mesh decal = fv_cutter_mesh(cutter, 0);
        watch_decal(self, geometry, &decal, &worst);
    }
    fv_cutter_destroy(cutter);
    fv_geometry_release(geometry);
    return worst;
}

void measure_drift(const workload *self) {
    drift four = find_worst(self, INFLUENCES);
    drift usual = find_worst(self, fv_default_projection().max_influences);
    printf("%g %g %g\n", four.by_weights * 1000, usual.by_weights * 1000,
           fmax(four.by_sources, usual.by_sources) * 1000);
}
