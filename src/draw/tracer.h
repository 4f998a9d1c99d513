// Sorts a ribbon's particles into strands, gives those their heads, and puts them in order.
#ifndef FV_DRAW_TRACER_H
#define FV_DRAW_TRACER_H

#include "world/world.h"

#include <favilla/camera.h>

/// All zeroes is empty.
typedef struct fv_tracer {
    fv_buffer knots; ///< Of every ribbon in a draw list.
    int knot_count;

    // For the ribbon in hand.
    fv_buffer blocks;
    fv_buffer particles;
    fv_buffer strands;
    fv_buffer line; ///< One strand's knots, before they are smoothed.
    fv_ranker by_strand;
    fv_ranker by_depth;
} fv_tracer;

/// An emitter that has particles, and the camera to trace it for.
typedef struct fv_ribbon {
    const fv_world *world;
    const fv_instance_record *instance;
    int emitter;
    const fv_camera *camera;
} fv_ribbon;

/// Adds the ribbon's knots, which may be none. False if there is no memory.
bool fv_trace_ribbon(fv_tracer *tracer, const fv_allocator *allocator, const fv_ribbon *ribbon);

/// The knots that were added for this pool. It lasts until the tracer is next used.
fv_tracing fv_tracing_of(fv_tracer *tracer, const fv_pool *pool, int first, int count);

void fv_tracer_free(fv_tracer *tracer, const fv_allocator *allocator);

#endif
