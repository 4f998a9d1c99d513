// Many births, and what share of them has some property.
#ifndef TESTS_CORE_SAMPLES_H
#define TESTS_CORE_SAMPLES_H

#include "core/support.h"

enum {
    SAMPLES = 100000
};

// A share of 100,000 samples is within this of its chance, but for one time in a million.
#define FAIR 0.008

static inline particles births(const char *members) {
    fv_world *world = new_world();
    fv_effect *effect = new_emitter("%s", members);
    set_json(effect, "emitters[0].start.speed", "1");
    assert_true(fv_instance_emit(world, play(world, effect), NULL, SAMPLES));
    particles all = particles_of(world);
    assert_int_equal(all.count, SAMPLES);
    return all;
}

// The share of `all` for which a condition on the position `p` and the velocity `v` holds.
#define assert_share(all, condition, expected, tolerance)                                          \
    do {                                                                                           \
        int hits = 0;                                                                              \
        for (int i = 0; i < (all).count; i++) {                                                    \
            fv_vec3 p = (all).at[i].position;                                                      \
            fv_vec3 v = (all).at[i].velocity;                                                      \
            (void)p, (void)v;                                                                      \
            hits += (condition) ? 1 : 0;                                                           \
        }                                                                                          \
        assert_near((double)hits / (all).count, expected, tolerance);                              \
    } while (0)
#define assert_all(all, condition) assert_share(all, condition, 1, 0)

static inline bool near(double a, double b) {
    return fabs(a - b) < 1e-5;
}

#endif
