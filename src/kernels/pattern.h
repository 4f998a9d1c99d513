// Where an anchor is in a turbulence's pattern. That is worked out in doubles, so the pattern is as
// fine far out as near, on the CPU and on the GPU.
#ifndef FV_KERNELS_PATTERN_H
#define FV_KERNELS_PATTERN_H

#include "base/matrix.h"
#include "kernels/kernels.h"
#include "kernels/maths.h"

/// The lattice is turned and shifted, so that no floor, plume or origin lines up with it.
static const fv_matrix fv_to_lattice = {{2 / 3.0, 2 / 3.0, -1 / 3.0},
                                        {-1 / 3.0, 2 / 3.0, 2 / 3.0},
                                        {2 / 3.0, -1 / 3.0, 2 / 3.0},
                                        {0.31, 0.57, 0.83}};

/// It adds weight * v_curl_noise(start + frequency * point, salt), for a point from the anchor in
/// the lattice's axes.
typedef struct fv_octave {
    fv_vec3 start;
    float frequency;
    float weight;
    uint32_t salt;
} fv_octave;

typedef struct fv_pattern {
    fv_vec3 scroll; ///< Its velocity, in the root's units.
    fv_matrix back; ///< From the sum of the octaves to the flow, in the root's axes.
    fv_octave octaves[FV_MAX_OCTAVES];
} fv_pattern;

// Takes the whole cells out of a coordinate, and returns how many there were, wrapped.
static inline uint32_t fv_take_cells(double *coordinate) {
    double bounded = fv_clamp(*coordinate, -1e18, 1e18);
    int64_t cells = (int64_t)bounded;
    *coordinate = bounded - (double)cells;
    return (uint32_t)cells;
}

/// `anchor` is from the frame's origin, in the root's axes.
static inline void fv_find_pattern(const fv_placed_force *force, fv_vec3 anchor,
                                   fv_pattern *pattern) {
    const fv_force_def *def = force->op->def;
    pattern->scroll = fv_scale(def->scroll, force->scale);
    anchor = fv_subtract(anchor, fv_add(force->origin, fv_scale(pattern->scroll, force->time)));
    double frequency = def->frequency / fv_max(force->scale, 1e-9);
    double weight = 1;
    double power = 0;
    for (uint32_t n = 0; n < (uint32_t)def->octaves; n++) {
        fv_vec3 start = fv_map_point(&fv_to_lattice, fv_scale(anchor, frequency));
        uint32_t cell = fv_take_cells(&start.x) * FV_LATTICE_X +
                        fv_take_cells(&start.y) * FV_LATTICE_Y +
                        fv_take_cells(&start.z) * FV_LATTICE_Z;
        pattern->octaves[n] = (fv_octave){start, (float)frequency, (float)weight,
                                          force->salt + n * 0x27d4eb2fU + cell};
        power += weight * weight;
        weight *= def->roughness;
        frequency *= def->lacunarity;
    }

    fv_vec3 gain = fv_scale(def->weights, 1 / sqrt(power));
    fv_vec3 x = fv_scale(fv_to_lattice.x, gain.x);
    fv_vec3 y = fv_scale(fv_to_lattice.y, gain.y);
    fv_vec3 z = fv_scale(fv_to_lattice.z, gain.z);
    pattern->back = (fv_matrix){{x.x, y.x, z.x}, {x.y, y.y, z.y}, {x.z, y.z, z.z}, {0, 0, 0}};
}

#endif
