// Writes Unity files for the tests. Settings are YAML in its one-line form.
#ifndef FAVILLA_TESTS_IMPORT_UNITY_PREFAB_H
#define FAVILLA_TESTS_IMPORT_UNITY_PREFAB_H

#include "../support.h"

#include <stdio.h>

#define PREFAB "game/Assets/Effects/effect.prefab"

// GUIDs.
#define MATERIAL "a0000000000000000000000000000001"
#define TEXTURE "a0000000000000000000000000000002"
#define OTHER "a0000000000000000000000000000003"
#define THIRD "a0000000000000000000000000000004"
#define BUILT_IN "0000000000000000f000000000000000"

#define CURVE(factor, keys) "{minMaxState: 1, scalar: " #factor ", maxCurve: {m_Curve: [" keys "]}}"
#define KEY(t, v, slope)                                                                           \
    "{time: " #t ", value: " #v ", inSlope: " #slope ", outSlope: " #slope "}, "
#define BURST(count) "EmissionModule: {enabled: 1, m_Bursts: [{countCurve: " #count "}]}"

/// A GameObject with a system. A setting that is given comes before the usual one: a burst of one
/// particle, which lives for 5 s at a speed of 5.
typedef struct test_system {
    int id; ///< Of the GameObject. The Transform, system and renderer have the next three.
    const char *name;
    const char *object;
    const char *transform;
    const char *settings;
    const char *renderer;
} test_system;

/// Starts a file, and gives it a .meta file unless `guid` is NULL.
FILE *start_asset(const char *path, const char *guid);

void add_system(FILE *file, test_system system);

void add_object(FILE *file, int class_id, long long id, const char *settings);

void put_meta(const char *path, const char *guid, const char *importer);

/// Imports a PREFAB of these systems. The result lasts until the next call.
const import_result *import_systems(const test_system *systems, int count);

#define import_system(...) import_systems(&(test_system){__VA_ARGS__}, 1)

/// Imports a file. The result lasts until the next call.
const import_result *import_kept(const char *path);

const fv_emitter_def *emitter_named(const import_result *result, const char *name);

/// The only particle at that time.
fv_particle only_particle(const import_result *result, double seconds);

#define assert_vector(vector, want_x, want_y, want_z, tolerance)                                   \
    assert_near(fv_length(fv_subtract(vector, (fv_vec3){want_x, want_y, want_z})), 0, tolerance)

#endif
