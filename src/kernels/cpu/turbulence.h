// Samples curl noise over a tile.
#ifndef FV_KERNELS_CPU_TURBULENCE_H
#define FV_KERNELS_CPU_TURBULENCE_H

#include "kernels/cpu/moving.h"
#include "kernels/pattern.h"

static void add_octave(const tile *t, fv_octave octave, triple points, triple sums) {
    vvec3 start = splat_vector(octave.start);
    vfloat scale = v_splat(octave.frequency);
    for (int i = 0; i < t->vectors; i++) {
        vvec3 flow = v_curl_noise(v3_add_scaled(start, get(points, i), scale), octave.salt);
        put(sums, i, v3_add_scaled(get(sums, i), flow, v_splat(octave.weight)));
    }
}

/// The flow at each particle, with a root mean square length of 1 before its weights.
static void find_turbulence(const tile *t, const fv_placed_force *force, moving *m, triple flows) {
    fv_pattern pattern;
    fv_find_pattern(force, m->anchor, &pattern);
    column spare[3];
    triple points = column_triple(spare);
    vmat3 turn = splat_axes(&fv_to_lattice);
    vvec3 scroll = splat_vector(pattern.scroll);
    for (int i = 0; i < t->vectors; i++) {
        vvec3 point =
            v3_add_scaled(get(column_triple(m->halfway), i), scroll, time_to_go(m, i, 0.5f));
        put(points, i, v3_map(turn, point));
        put(flows, i, v3_splat(0.0f, 0.0f, 0.0f));
    }
    for (int n = 0; n < force->op->def->octaves; n++) {
        add_octave(t, pattern.octaves[n], points, flows);
    }
    map_vectors(t, &pattern.back, flows, flows);
}

#endif
