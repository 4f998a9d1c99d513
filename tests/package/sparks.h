// A world with a known number of particles, from the core alone.
#ifndef FAVILLA_TESTS_PACKAGE_SPARKS_H
#define FAVILLA_TESTS_PACKAGE_SPARKS_H

#include <favilla/favilla.h>

#define SPARK_COUNT 100

/// NULL on failure.
static inline fv_world *make_sparks(const fv_world_def *world_def, fv_error *error) {
    fv_emitter_def emitter = fv_default_emitter_def();
    emitter.spawn.rate = fv_number_constant(0);
    fv_effect_def def = {.emitters = &emitter, .emitter_count = 1};
    fv_effect *effect = fv_effect_create(&def, NULL, error);
    fv_world *world = effect ? fv_world_create(world_def, error) : NULL;
    if (world) {
        fv_instance_emit(world, fv_play(world, effect, NULL), NULL, SPARK_COUNT);
        fv_world_step(world, 0.01);
    }
    fv_effect_release(effect);
    return world;
}

#endif
