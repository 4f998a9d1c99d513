// What a frame of a scene costs once it is steady: a step of 1/60 s, and a draw list with nothing
// culled. Link favilla_cli_scene.
#ifndef FAVILLA_CLI_MEASURE_H
#define FAVILLA_CLI_MEASURE_H

#include "scene.h"

typedef struct frame_cost {
    double live;            ///< Particles in the mean frame.
    double ns_per_particle; ///< The median of several samples.
    long frames;            ///< In all the samples.
} frame_cost;

/// Warms up a scene that has been started, and then times it for about a second. A sample spans
/// whole cycles; a scene that finishes is played again, and a sample spans whole plays.
/// The time is the CPU's for one thread, and the clock's for more.
bool measure_scene(scene *stage, int threads, frame_cost *cost, fv_error *error);

#endif
