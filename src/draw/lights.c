// Lists the lights that particles give off.
#include "world/consequences.h"

#include "space/camera.h"
#include "world/inspect.h"

#include <favilla/lights.h>

typedef struct listing {
    const fv_world *world;
    const fv_frustum *frustum; // Or NULL.
    fv_particle_light *lights; // Once full, a heap with the least first.
    int capacity;
    int found;

    // Of the emitter in hand.
    fv_run run;
    int emitter;
    double scale;
} listing;

static double weight_of(const fv_particle_light *light) {
    return (double)light->intensity * light->range * light->range;
}

static void sift_down(fv_particle_light *heap, int count, int at) {
    fv_particle_light moving = heap[at];
    for (int child = 2 * at + 1; child < count; child = 2 * at + 1) {
        child += child + 1 < count && weight_of(&heap[child + 1]) < weight_of(&heap[child]);
        if (weight_of(&heap[child]) >= weight_of(&moving)) {
            break;
        }
        heap[at] = heap[child];
        at = child;
    }
    heap[at] = moving;
}

static void add_light(listing *list, const fv_particle_light *light) {
    int index = list->found++;
    if (index < list->capacity) {
        list->lights[index] = *light;
        return;
    }
    for (int at = list->capacity / 2 - 1; index == list->capacity && at >= 0; at--) {
        sift_down(list->lights, list->capacity, at);
    }
    if (list->capacity > 0 && weight_of(light) > weight_of(&list->lights[0])) {
        list->lights[0] = *light;
        sift_down(list->lights, list->capacity, 0);
    }
}

static bool has_light(void *user, uint32_t id) {
    const listing *list = user;
    const fv_compiled_emitter *emitter = list->run.emitter;
    return fv_chance(list->world, &list->run, emitter->light.purpose, id) <
           emitter->def->light.share;
}

static void light_particle(void *user, const fv_particle *p) {
    listing *list = user;
    const fv_compiled_emitter *emitter = list->run.emitter;
    const fv_kernels *kernels = list->world->store.kernels;
    float life = (float)fv_min(p->age / p->lifetime, 1);
    float unit = emitter->def->light.by_size ? p->size[0] : (float)list->scale;
    fv_particle_light light = {
        .position = p->position,
        .color = {p->color[0], p->color[1], p->color[2]},
        .intensity = p->alpha * p->emission *
                     kernels->sample(&list->run, &emitter->light.intensity, p->id, life),
        .range = unit * kernels->sample(&list->run, &emitter->light.range, p->id, life),
        .instance = p->instance,
        .user_data = p->user_data,
        .emitter = list->emitter,
        .id = p->id,
    };
    fv_vec3 reach = {light.range, light.range, light.range};
    fv_bounds lit = {fv_subtract(p->position, reach), fv_add(p->position, reach)};
    if (weight_of(&light) > 0 && (!list->frustum || fv_frustum_sees(list->frustum, lit))) {
        add_light(list, &light);
    }
}

static void list_instance(listing *list, const fv_instance_record *instance) {
    for (int emitter = 0; emitter < fv_emitter_count(instance); emitter++) {
        const fv_pool *pool = &instance->parts.emitters[emitter].pool;
        const fv_emitter_def *def = &instance->parts.compiled->def.emitters[emitter];
        if (pool->chunks.count == 0 || !def->has_light || def->light.share == 0) {
            continue;
        }
        fv_pool_context context = fv_context_of(list->world, instance, emitter);
        list->run = fv_pool_run(pool, &context);
        list->emitter = emitter;
        list->scale = context.placement.instance->scale;
        fv_visit_chosen(list->world, instance, emitter, (fv_choice){has_light, def->light.most},
                        light_particle, list);
    }
}

int fv_world_get_lights(const fv_world *world, const fv_camera *camera, fv_particle_light *lights,
                        int capacity) {
    listing list = {
        .world = world, .lights = lights, .capacity = lights && capacity > 0 ? capacity : 0};
    fv_frustum frustum;
    if (camera && camera->cull) {
        frustum = fv_camera_frustum(camera);
        list.frustum = &frustum;
    }
    for (int index = world->first; index != FV_NONE; index = fv_record_at(world, index)->next) {
        const fv_instance_record *instance = fv_record_at(world, index);
        if (!fv_is_blank(instance) && instance->parts.compiled->has_lights &&
            (!camera || (instance->layers & camera->layer_mask))) {
            list_instance(&list, instance);
        }
    }
    return list.found;
}
