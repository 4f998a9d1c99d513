// One function for each command. On failure it fills in `error` and returns false; main prints
// the message and exits with status 1. A command that has printed its own messages, one for each
// bad file, leaves the message empty.
#ifndef FAVILLA_CLI_COMMANDS_H
#define FAVILLA_CLI_COMMANDS_H

#include "options.h"
#include "scene.h"

bool command_view(const options *settings, fv_error *error);
bool command_render(const options *settings, fv_error *error);
bool command_bake(const options *settings, fv_error *error);
bool command_shaders(const options *settings, fv_error *error);
bool command_decal(const options *settings, fv_error *error);
bool command_sim(const options *settings, fv_error *error);
bool command_check(const options *settings, fv_error *error);
bool command_import(const options *settings, fv_error *error);
bool command_bench(const options *settings, fv_error *error);

/// Gives a scene that has not been started the options on how to simulate.
static inline bool apply_simulation_options(scene *stage, const options *settings,
                                            fv_error *error) {
    if (settings->has_quality) {
        scene_set_quality(stage, settings->quality);
    }
    return scene_use_threads(stage, settings->threads, error);
}

/// The part of `bench` that --gpu replaces.
bool gpu_bench(scene *stage, const options *settings, fv_error *error);

#endif
