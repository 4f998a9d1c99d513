#include "lighting.h"

static fv_lighting default_lighting(const fv_camera *camera) {
    fv_view_uniforms view = fv_camera_uniforms(camera);
    const float *key = view.lights[0];
    return (fv_lighting){
        .ambient = {view.ambient[0], view.ambient[1], view.ambient[2]},
        .lights = {{.direction = {-key[0], -key[1], -key[2]}, .color = {key[4], key[5], key[6]}}},
        .light_count = 1,
    };
}

fv_lighting picture_lighting(const fv_world *world, const fv_camera *camera) {
    enum {
        ROOM = FV_MAX_LIGHTS - 1
    };
    fv_particle_light found[ROOM];
    int count = fv_world_get_lights(world, camera, found, ROOM);

    fv_lighting lighting = default_lighting(camera);
    for (int i = 0; i < count && i < ROOM; i++) {
        fv_light *light = &lighting.lights[lighting.light_count++];
        *light = (fv_light){
            .type = FV_LIGHT_POINT, .position = found[i].position, .range = found[i].range};
        for (int c = 0; c < 3; c++) {
            light->color[c] = (double)found[i].color[c] * found[i].intensity;
        }
    }
    return lighting;
}
