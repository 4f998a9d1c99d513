// Nested prefabs, variants and scenes.
#include "prefab.h"

#include <string.h>

#define INNER "game/Assets/Parts/inner.prefab"
#define MIDDLE "game/Packages/tools/middle.prefab"
#define SCENE "game/Assets/level.unity"

#define CHANGE(id, path, to)                                                                       \
    "{target: {fileID: " #id "}, propertyPath: '" #path "', value: " #to "}, "
#define INSTANCE(source, changes)                                                                  \
    "m_Modification: {" changes "}, m_SourcePrefab: {guid: " source "}"

// The GameObject is 10, its Transform 11 and its system 12.
static void put_inner(void) {
    FILE *file = start_asset(INNER, OTHER);
    add_system(file,
               (test_system){.name = "spark",
                             .settings = "InitialModule: {startSpeed: 0, startSize: {scalar: 1}}"});
    fclose(file);
}

static void add_stripped(FILE *file, int class_id, int id, int instance, int original) {
    fprintf(file,
            "--- !u!%d &%d stripped\nObject:\n  m_CorrespondingSourceObject: {fileID: %d}\n"
            "  m_PrefabInstance: {fileID: %d}\n",
            class_id, id, original, instance);
}

static const import_result *finish(FILE *file, const char *path) {
    fclose(file);
    return import_kept(path);
}

static void each_instance_has_its_own_modifications(void **state) {
    (void)state;
    put_inner();
    FILE *file = start_asset(SCENE, NULL);
    add_object(file, 1001, 100,
               INSTANCE(OTHER,
                        "m_Modifications: [ " CHANGE(10, m_Name, big) CHANGE(
                            11, m_LocalPosition.z, 3) CHANGE(12, InitialModule.startSize.scalar, 4)
                            CHANGE(12, EmissionModule.m_Bursts.Array.size, 2)
                                CHANGE(12, EmissionModule.m_Bursts.Array.data[1].time, 2)
                                    CHANGE(12, EmissionModule.m_Bursts.Array.data[7].time, 2) "]"));
    add_object(file, 1001, 200,
               "m_Modification: {}, m_ParentPrefab: {fileID: 100100000, guid: " OTHER "}");
    const import_result *result = finish(file, SCENE);
    const fv_emitter_def *big = emitter_named(result, "big");
    assert_vector(big->shape.position, 0, 0, -3, 0);
    assert_true(big->start.size.min.constant == 4 && big->spawn.burst_count == 2);
    assert_true(big->spawn.bursts[1].time == 2 && big->spawn.bursts[1].count.min.constant == 1);
    const fv_emitter_def *plain = emitter_named(result, "spark");
    assert_true(plain->start.size.min.constant == 1 && plain->spawn.burst_count == 1);
    assert_int_equal(result->note_count, 0);
    assert_contains(result->files.entries[0]->name, INNER);
}

// In the middle prefab, the inner one's Transform is 256 ^ 11 and its system 256 ^ 12.
static void put_middle(void) {
    put_inner();
    FILE *file = start_asset(MIDDLE, THIRD);
    add_object(file, 4, 5, "m_LocalScale: {x: 2, y: 2, z: 2}");
    add_object(file, 1001, 256,
               INSTANCE(OTHER,
                        "m_TransformParent: {fileID: 5}, m_Modifications: [ " CHANGE(
                            11, m_LocalPosition.x, 1) CHANGE(12, InitialModule.startSize.scalar, 3)
                            CHANGE(12, lengthInSec, 7) "]"));
    fclose(file);
}

static void the_outermost_modification_wins(void **state) {
    (void)state;
    put_middle();
    FILE *file = start_asset(PREFAB, NULL);
    add_object(
        file, 1001, 100,
        INSTANCE(THIRD, "m_Modifications: [" CHANGE(268, InitialModule.startSize.scalar, 5) "]"));
    const import_result *result = finish(file, PREFAB);
    fv_particle particle = only_particle(result, 1);
    assert_vector(particle.position, 2, 0, 0, 1e-6);
    assert_true(particle.size[0] == 10 && emitter_of(result)->duration == 7);
}

static void references_cross_into_nested_prefabs_and_out(void **state) {
    (void)state;
    put_middle();
    FILE *file = start_asset(PREFAB, NULL);
    add_object(file, 1001, 100,
               INSTANCE(THIRD, "m_Modifications: [ " CHANGE(268, SubModule.enabled, 1)
                                   CHANGE(268, SubModule.subEmitters.Array.size,
                                          1) "{target: {fileID: 268}, propertyPath: "
                                             "\"SubModule.subEmitters.Array.data[0].emitter\", "
                                             "value: , objectReference: {fileID: 32}}]"));
    add_stripped(file, 4, 7, 100, 267);
    add_stripped(file, 198, 8, 100, 268);
    add_system(
        file,
        (test_system){
            20, "rider", .transform = "m_Father: {fileID: 7}, m_LocalPosition: {y: 1}",
            .settings = "SubModule: {enabled: 1, subEmitters: [{emitter: {fileID: 8}, type: 2}]}"});
    add_system(file, (test_system){30, "ash", .transform = "m_Father: {fileID: 7}"});
    const import_result *result = finish(file, PREFAB);
    assert_vector(emitter_named(result, "rider")->shape.position, 2, 2, 0, 0);
    assert_string_equal(emitter_named(result, "rider")->sub_emitters[0].emitter, "spark");
    assert_string_equal(emitter_named(result, "spark")->sub_emitters[0].emitter, "ash");
}

static void what_an_instance_removes_is_gone(void **state) {
    (void)state;
    put_inner();
    FILE *file = start_asset(SCENE, NULL);
    add_object(file, 1001, 100, INSTANCE(OTHER, "m_RemovedComponents: [{fileID: 12}]"));
    add_object(file, 1001, 200, INSTANCE(OTHER, "m_RemovedGameObjects: [{fileID: 10}]"));
    add_object(file, 1001, 300, INSTANCE(OTHER, "m_RemovedComponents: []"));
    assert_int_equal(fv_effect_definition(finish(file, SCENE)->effect)->emitter_count, 1);
}

static void a_missing_prefab_is_named(void **state) {
    (void)state;
    FILE *file = start_asset(SCENE, NULL);
    add_object(file, 1001, 100, INSTANCE(OTHER, "m_Modifications: []"));
    fflush(file);
    assert_refused(SCENE, IMPORT_NO_PARTICLES, "nested prefabs cannot be found");
    add_system(file, (test_system){0});
    assert_true(has_note(finish(file, SCENE), "no .meta file has its GUID, " OTHER));
}

static void cycles_are_refused(void **state) {
    (void)state;
    FILE *file = start_asset(PREFAB, OTHER);
    add_object(file, 1001, 100, INSTANCE(OTHER, "m_Modifications: []"));
    fclose(file);
    assert_refused(PREFAB, FV_ERROR_LIMIT, "nested in themselves");
    file = start_asset(PREFAB, NULL);
    add_system(file, (test_system){.transform = "m_Father: {fileID: 11}"});
    fclose(file);
    assert_refused(PREFAB, FV_ERROR_LIMIT, "inside itself");
}

// Each of 30 prefabs holds the next one twice.
static void put_doubling_prefabs(bool has_system) {
    for (int level = 0; level <= 30; level++) {
        char path[64];
        char guid[40];
        char instance[128];
        snprintf(path, sizeof path, "game/Assets/%d.prefab", level);
        snprintf(guid, sizeof guid, "b%031d", level);
        snprintf(instance, sizeof instance, "m_SourcePrefab: {guid: b%031d}", level + 1);
        FILE *file = start_asset(path, guid);
        add_object(file, level < 30 ? 1001 : 2, 100, instance);
        add_object(file, level < 30 ? 1001 : 2, 200, instance);
        if (has_system && level == 30) {
            add_system(file, (test_system){0});
        }
        fclose(file);
    }
}

static void a_billion_instances_end_at_the_limit_of_emitters(void **state) {
    (void)state;
    put_doubling_prefabs(false);
    assert_refused("game/Assets/0.prefab", IMPORT_NO_PARTICLES, "there is no Particle System");
    put_doubling_prefabs(true);
    assert_refused("game/Assets/0.prefab", FV_ERROR_LIMIT, "over 256 emitters");
}

static void assets_are_found_outside_a_project_too(void **state) {
    (void)state;
    FILE *file = start_asset("pack/Parts/inner.prefab", OTHER);
    add_system(file, (test_system){0});
    fclose(file);
    file = start_asset("pack/Prefabs/variant.prefab", NULL);
    add_object(file, 1001, 100, INSTANCE(OTHER, "m_Modifications: []"));
    assert_int_equal(finish(file, "pack/Prefabs/variant.prefab")->note_count, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(each_instance_has_its_own_modifications),
        scratch_test(the_outermost_modification_wins),
        scratch_test(references_cross_into_nested_prefabs_and_out),
        scratch_test(what_an_instance_removes_is_gone),
        scratch_test(a_missing_prefab_is_named),
        scratch_test(cycles_are_refused),
        scratch_test(a_billion_instances_end_at_the_limit_of_emitters),
        scratch_test(assets_are_found_outside_a_project_too),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
