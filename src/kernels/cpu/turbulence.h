// Samples curl noise over a tile.
#ifndef FV_KERNELS_CPU_TURBULENCE_H
#define FV_KERNELS_CPU_TURBULENCE_H

#include "kernels/cpu/moving.h"

// The lattice is turned and shifted, so that no floor, plume or origin lines up with it.
static const fv_matrix to_lattice = {{2 / 3.0, 2 / 3.0, -1 / 3.0},
                                     {-1 / 3.0, 2 / 3.0, 2 / 3.0},
                                     {2 / 3.0, -1 / 3.0, 2 / 3.0},
                                     {0.31, 0.57, 0.83}};

// Takes the whole cells out of a coordinate, and returns how many there were, wrapped.
static uint32_t take_cells(double *coordinate) {
    double bounded = fv_clamp(*coordinate, -1e18, 1e18);
    int64_t cells = (int64_t)bounded;
    *coordinate = bounded - (double)cells;
    return (uint32_t)cells;
}

// The anchor's place in the pattern is a double, so the pattern is as fine far out as near.
static void add_octave(const tile *t, fv_vec3 anchor, double frequency, float weight, uint32_t salt,
                       triple points, triple sums) {
    fv_vec3 start = fv_map_point(&to_lattice, fv_scale(anchor, frequency));
    salt += take_cells(&start.x) * FV_LATTICE_X + take_cells(&start.y) * FV_LATTICE_Y +
            take_cells(&start.z) * FV_LATTICE_Z;
    vvec3 offset = splat_vector(start);
    vfloat scale = v_splat((float)frequency);
    for (int i = 0; i < t->vectors; i++) {
        vvec3 flow = v_curl_noise(v3_add_scaled(offset, get(points, i), scale), salt);
        put(sums, i, v3_add_scaled(get(sums, i), flow, v_splat(weight)));
    }
}

/// The flow at each particle, with a root mean square length of 1 before its weights.
static void find_turbulence(const tile *t, const fv_placed_force *force, moving *m, triple flows) {
    const fv_force_def *def = force->op->def;
    fv_vec3 scroll = fv_scale(def->scroll, force->scale);
    column spare[3];
    triple points = column_triple(spare);
    vmat3 turn = splat_axes(&to_lattice);
    for (int i = 0; i < t->vectors; i++) {
        vvec3 point = v3_add_scaled(get(column_triple(m->halfway), i), splat_vector(scroll),
                                    time_to_go(m, i, 0.5f));
        put(points, i, v3_map(turn, point));
        put(flows, i, v3_splat(0.0f, 0.0f, 0.0f));
    }

    fv_vec3 anchor = fv_subtract(m->anchor, fv_add(force->origin, fv_scale(scroll, force->time)));
    double frequency = def->frequency / fv_max(force->scale, 1e-9);
    double weight = 1;
    double power = 0;
    for (uint32_t octave = 0; octave < (uint32_t)def->octaves; octave++) {
        add_octave(t, anchor, frequency, (float)weight, force->salt + octave * 0x27d4eb2fU, points,
                   flows);
        power += weight * weight;
        weight *= def->roughness;
        frequency *= def->lacunarity;
    }

    fv_vec3 gain = fv_scale(def->weights, 1 / sqrt(power));
    fv_vec3 x = fv_scale(to_lattice.x, gain.x);
    fv_vec3 y = fv_scale(to_lattice.y, gain.y);
    fv_vec3 z = fv_scale(to_lattice.z, gain.z);
    fv_matrix back = {{x.x, y.x, z.x}, {x.y, y.y, z.y}, {x.z, y.z, z.z}, {0, 0, 0}};
    map_vectors(t, &back, flows, flows);
}

#endif
