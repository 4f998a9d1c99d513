// Two worlds that are given the same calls: one on the CPU, and one on the rig's GPU.
#ifndef FAVILLA_TESTS_GPU_TWINS_H
#define FAVILLA_TESTS_GPU_TWINS_H

#include "gl/rig.h"

typedef struct twins {
    fv_world *worlds[2]; ///< The CPU's comes first. Both hand out the same ids.
    fv_instance instance;
} twins;

/// Runs the statement that follows for each `world`.
#define FOR_BOTH(pair)                                                                             \
    for (fv_world *world = (pair).worlds[0]; world;                                                \
         world = world == (pair).worlds[0] ? (pair).worlds[1] : NULL)

/// Both play the effect, unless it is NULL. It must all run on the GPU in the second.
twins new_twins(fv_effect *effect);

/// Takes round(seconds * fps) steps, and submits the work after each.
void run_twins(twins pair, double seconds, double fps);

void submit(twins pair);

/// All of the second world's, by instance, emitter and id. They last until the next call.
particles gpu_particles(twins pair);

/// The same of the first.
particles cpu_particles(twins pair);

/// Checks that both have had the same births and have the same particles, each of whose numbers is
/// within `tolerance` of its twin's, or that share of it. All but `strays` of them, that is.
void check_twins(twins pair, double tolerance, int strays, const char *file, int line);
#define assert_twins(pair, tolerance) check_twins(pair, tolerance, 0, __FILE__, __LINE__)
#define assert_most_twins(pair, tolerance, strays)                                                 \
    check_twins(pair, tolerance, strays, __FILE__, __LINE__)

/// Draws both with the rig's camera. There must be something to see.
void assert_same_pixels(twins pair);

#endif
