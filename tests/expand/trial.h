// A batch that a test fills in itself, and room to expand it into.
#ifndef FAVILLA_TESTS_EXPAND_TRIAL_H
#define FAVILLA_TESTS_EXPAND_TRIAL_H

#include "common/checks.h"
#include "model.h"

#define TRIAL_PARTICLES 37
#define TRIAL_VERTICES (TRIAL_PARTICLES * 2 * FV_BUILTIN_MESH_INDICES)

/// Every byte of the room starts as this.
#define UNTOUCHED 0xa5

typedef struct host_vertex {
    float uv[2];
    uint8_t own[4]; ///< The host's own member.
    union {
        float floats[4];
        uint8_t bytes[4];
    } color;
    float position[3];
    float normal[3];
} host_vertex;

typedef struct trial {
    model_view view;
    fv_material material;
    model_particle particles[TRIAL_PARTICLES];
    int count;
    bool is_on_gpu;
    fv_expander_def def;
    fv_expand_source source;
    fv_expand_target target;

    fv_expand_counts measured;
    fv_expand_counts done;
    fv_error error;
    host_vertex vertices[TRIAL_VERTICES];
    union {
        uint32_t longs[TRIAL_VERTICES];
        uint16_t shorts[TRIAL_VERTICES];
    } indices;
} trial;

/// One white billboard of size 1 at the origin, seen from +z with no perspective in a viewport of
/// 240x120, which is 10 pixels to the unit. It lasts until the next trial.
trial *plain_trial(void);

/// Anything at all.
trial *random_trial(uint32_t seed);

/// Returns what fv_expand does.
bool run_trial(trial *t);

/// The vertex at a place in the list of triangles.
const host_vertex *corner_at(const trial *t, size_t place);

/// Exact for numbers with few bits.
fv_half to_half(double value);

#endif
