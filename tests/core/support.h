// What the core's tests share. JSON here is written with ' for ", and is a printf format.
#ifndef TESTS_CORE_SUPPORT_H
#define TESTS_CORE_SUPPORT_H

#include "common/checks.h"
#include "common/ledger.h"
#include "core/random_effect.h"

#include <favilla/favilla.h>
#include <favilla/json.h>

#include <math.h>
#include <string.h>

#define PI 3.14159265358979323846

/// A test whose worlds, effects and particle lists are freed for it.
#define TEST(name) static void name(void **state __attribute__((unused)))
#define ENTRY(name) cmocka_unit_test_teardown(name, clean_up)
int clean_up(void **state);

void check_near_vector(fv_vec3 actual, fv_vec3 expected, double tolerance, const char *file,
                       int line);
#define assert_near_vector(actual, expected, tolerance)                                            \
    check_near_vector(actual, expected, tolerance, __FILE__, __LINE__)

fv_vec3 vec(double x, double y, double z);
fv_vec3 scaled(fv_vec3 v, double factor);
double length_of(fv_vec3 v);
fv_transform pose(fv_vec3 position, fv_vec3 degrees, fv_vec3 scale);

fv_world *new_world(void);
fv_world *new_world_with(const fv_world_def *def);
fv_draw_list *new_list(void);

/// Frees the effect with the test. It must not be NULL.
fv_effect *own_effect(fv_effect *effect, const fv_error *error);

/// From the members of an effect, without "favilla". NULL, with the error, if it is refused.
fv_effect *try_effect(fv_error *error, const char *members);
fv_effect *new_effect(const char *members, ...) FV_PRINTF(1, 2);

/// From the members of its one emitter. It has a parameter "p" that is 1.
fv_effect *new_emitter(const char *members, ...) FV_PRINTF(1, 2);

void set_json(fv_effect *effect, const char *path, const char *json);
const fv_tree *load_oracle(const char *name);
double number_in(const fv_tree *object, const char *key);

/// Plays an instance that is kept, with seed 0.
fv_instance play(fv_world *world, fv_effect *effect);
fv_instance play_with(fv_world *world, fv_effect *effect, fv_play_def def);

/// A new world with the effect playing in it.
fv_world *world_playing(fv_effect *effect);

/// Takes round(seconds * fps) steps.
void run(fv_world *world, double seconds, double fps);
void step(fv_world *world, double dt);
int alive(const fv_world *world);
uint64_t born(const fv_world *world);

typedef struct particles {
    fv_particle *at;
    int count;
} particles;

particles particles_of(const fv_world *world);

/// 0 if two unit quaternions are the same rotation.
double quaternion_gap(const float a[4], const float b[4]);

/// Checks that `actual` is `expected`, scaled about the origin.
void check_same_picture(particles actual, particles expected, double scale, double tolerance,
                        const char *file, int line);
#define assert_same_picture(actual, expected, scale, tolerance)                                    \
    check_same_picture(actual, expected, scale, tolerance, __FILE__, __LINE__)

#endif
