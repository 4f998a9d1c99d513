// 500 drops at a time, sprayed from close by at a character with a new pose in each step. They
// bounce, and leave a splat at one impact in ten.
#include "timing.h"
#include "workload.h"

#include <favilla/favilla.h>
#include <favilla/json.h>

#include <stdio.h>
#include <string.h>

#define WARM_STEPS 90

static const char effect_text[] =
    "{\"favilla\": 1, \"decals\": {\"splat\": {\"size\": 0.04, \"lifetime\": 1}}, \"emitters\": [{"
    "\"spawn\": {\"rate\": 1000}, \"shape\": {\"type\": \"sphere\", \"radius\": 0.5, \"surface\": "
    "true},"
    "\"start\": {\"lifetime\": 0.5, \"speed\": -2.5},"
    "\"forces\": [{\"type\": \"acceleration\", \"vector\": [0, -2, 0]}], \"events\": "
    "{\"collision\": true},"
    "\"collision\": {\"receivers\": true, \"bounce\": 0.2, \"decal_chance\": 0.1}}]}";

static void measure_steps(const workload *work, fv_geometry *geometry, fv_effect *effect) {
    fv_error error;
    fv_bounds bounds;
    fv_mesh_pose pose = pose_of(work, 0);
    fv_world *world = fv_world_create(NULL, &error);
    require(world && fv_geometry_bounds(geometry, &pose, &bounds, &error), &error);
    fv_receiver_def receiver_def = fv_default_receiver_def();
    receiver_def.geometry = geometry;
    fv_receiver receiver = fv_receiver_create(world, &receiver_def);
    fv_play_def def = fv_default_play_def();
    def.transform.position = fv_scale(fv_add(bounds.min, bounds.max), 0.5);
    fv_play(world, effect, &def);

    double *times = allocate((size_t)work->shot_count, sizeof *times);
    double impacts = 0;
    for (int i = 0; i < work->shot_count; i++) {
        pose = pose_of(work, i);
        double start = cpu_nanoseconds();
        require(fv_receiver_set_bones(world, receiver, 0, pose.bones, pose.bone_count) &&
                    fv_world_step(world, 1.0 / 60),
                fv_world_error(world));
        times[i] = (cpu_nanoseconds() - start) / 1000;
        impacts += fv_world_events(world).count;
    }
    printf("%g %g ", median(times + WARM_STEPS, work->shot_count - WARM_STEPS),
           impacts / work->shot_count);
    free(times);
    fv_world_destroy(world);
}

void measure_drops(const workload *self) {
    fv_error error;
    fv_mesh_def def = mesh_def_of(&self->mesh);
    fv_geometry *geometry = fv_geometry_from_mesh(&def, &error);
    fv_effect *effect =
        geometry ? fv_effect_parse(effect_text, strlen(effect_text), NULL, NULL, &error) : NULL;
    require(effect != NULL, &error);
    measure_steps(self, geometry, effect);
    require(fv_effect_set_string(effect, "emitters[0].collision.decal", "splat", &error), &error);
    measure_steps(self, geometry, effect);
    printf("\n");
    fv_effect_release(effect);
    fv_geometry_release(geometry);
}
