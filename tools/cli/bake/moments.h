// The moments of a scene that a sheet shows, and playing the scene to each in turn.
#ifndef FAVILLA_CLI_BAKE_MOMENTS_H
#define FAVILLA_CLI_BAKE_MOMENTS_H

#include "options.h"
#include "scene.h"

/// Moment n is at `start` + n * `interval` seconds.
typedef struct moments {
    scene *stage;
    fv_simd simd;
    double start;
    double interval;
    int frames;
    bool loops;
    int overlap; ///< Moments past the last frame, which a loop fades into its first frames.
} moments;

/// Fills in what the command line leaves open by playing the scene.
bool moments_choose(scene *stage, const options *settings, int frames, moments *times,
                    fv_error *error);

static inline int moments_count(const moments *times) {
    return times->frames + times->overlap;
}

/// Moment 0 starts the scene again. Any other must follow the one before it.
bool moments_reach(const moments *times, int moment, fv_error *error);

#endif
