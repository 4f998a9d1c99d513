// The importers and the model reader refuse a file just past each stated limit. The limits of
// Particle Designer files and of pictures are tried beside the tests of those.
#include "common/scratch.h"
#include "stress/caps.h"
#include "stress/repeat.h"

#include <import.h>
#include <model.h>

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static void put_repeated(const char *path, pattern parts, int count) {
    char *text = repeat(parts, count);
    put_file(path, text);
    free(text);
}

static void check_imports(const char *path) {
    import_result result;
    fv_error error;
    if (!import_file(path, &result, &error)) {
        fail_msg("%s", error.message);
    }
    import_result_free(&result);
}

static void check_refused(const char *path, const char *part) {
    import_result result;
    fv_error error;
    if (import_file(path, &result, &error)) {
        fail_msg("%s was imported, but \"%s\" was expected", path, part);
    }
    assert_contains(error.message, part);
    assert_int_equal(error.status, FV_ERROR_LIMIT);
}

static void check_limit(const char *path, pattern parts, int most, const char *part) {
    put_repeated(path, parts, most);
    check_imports(path);
    put_repeated(path, parts, most + 1);
    check_refused(path, part);
}

#define SCENE "[gd_scene format=3]\n"
#define SPARKS "[node name='n0' type='CPUParticles2D']\n"

static void godot_files(void **state) {
    (void)state;
    check_limit(
        "a.tscn",
        (pattern){SCENE SPARKS, "[node name='n^' type='CPUParticles2D' parent='.']\n", "", ""},
        FV_MAX_EMITTERS - 1, "256 emitters");
    pattern curve = {SCENE "[sub_resource type='Curve' id='c']\n_data = [",
                     "Vector2(@e-3, 1), 0, 0, 0, 0", ",",
                     "]\n" SPARKS "scale_amount_curve = SubResource('c')\n"};
    check_limit("a.tscn", curve, 1000, "1000 points");
    check_limit("a.tscn", (pattern){SCENE SPARKS, "", "", "gravity = Vector2(0, 1000000@)\n"}, 0,
                "10000000");
    put_repeated("a.tscn", (pattern){SCENE SPARKS, "[node name='n^' parent='.']\n", "", ""},
                 1000000);
    check_refused("a.tscn", "1000000");
    assert_int_equal(truncate("a.tscn", IMPORT_MAX_FILE_BYTES + 1), 0);
    check_refused("a.tscn", "32 MiB");
}

static void put_godot_levels(int below_root) {
    FILE *file = fopen("a.tscn", "w");
    fputs(SCENE "[node name=\"r\" type=\"CPUParticles2D\"]\n", file);
    for (int level = 0; level < below_root; level++) {
        char *parent = repeat((pattern){level ? "" : ".", "n", "/", ""}, level);
        fprintf(file, "[node name=\"n\" type=\"Node2D\" parent=\"%s\"]\n", parent);
        free(parent);
    }
    fclose(file);
}

static void godot_nesting(void **state) {
    (void)state;
    put_godot_levels(999);
    check_imports("a.tscn");
    put_godot_levels(1000);
    check_refused("a.tscn", "1000 levels");

    put_file("project.godot", "");
    put_repeated("0.tscn", (pattern){SCENE SPARKS, "", "", ""}, 0);
    pattern outer = {SCENE, "", "",
                     "[ext_resource type='PackedScene' path='res://@.tscn' id='1']\n"
                     "[node name='n' instance=ExtResource('1')]\n"};
    for (int i = 1; i <= 64; i++) {
        char path[32];
        snprintf(path, sizeof path, "%d.tscn", i);
        put_repeated(path, outer, i - 1);
    }
    check_imports("63.tscn");
    check_refused("64.tscn", "64 scenes");
}

#define YAML "%YAML 1.1\n"
#define SYSTEM(father)                                                                             \
    "--- !u!1 &-1\nGameObject: {m_Name: a, m_Component: [{component: {fileID: -2}}]}\n"            \
    "--- !u!4 &-2\nTransform: {m_GameObject: {fileID: -1}, m_Father: {fileID: " father "}}\n"      \
    "--- !u!198 &-3\nParticleSystem: {m_GameObject: {fileID: -1}, EmissionModule: {enabled: 1}}\n"

static void unity_files(void **state) {
    (void)state;
    check_limit(
        "a.prefab",
        (pattern){YAML, "--- !u!4 &^\nTransform: {m_Father: {fileID: @}}\n", "", SYSTEM("@")}, 999,
        "1000 levels");
    put_file("b.prefab", YAML SYSTEM("0"));
    put_file("b.prefab.meta", "guid: a0000000000000000000000000000001\n");
    put_repeated(
        "a.prefab",
        (pattern){YAML,
                  "--- !u!1001 &^\nPrefabInstance: {m_Modification: {m_RemovedComponents: "
                  "[{fileID: -3}]}, m_SourcePrefab: {guid: a0000000000000000000000000000001}}\n",
                  "", ""},
        100001);
    check_refused("a.prefab", "100000 instances");
    assert_int_equal(truncate("a.prefab", IMPORT_MAX_SCENE_BYTES + 1), 0);
    check_refused("a.prefab", "512 MiB");
}

static void check_model_refused(pattern parts, int count, const char *part) {
    put_repeated("a.gltf", parts, count);
    fv_error error;
    assert_null(model_load("a.gltf", &error));
    assert_contains(error.message, part);
    assert_int_equal(error.status, FV_ERROR_LIMIT);
}

#define TRIANGLE                                                                                   \
    "{'asset': {'version': '2.0'}, 'buffers': [{'byteLength': 36, 'uri': 'data:application/"       \
    "octet-stream;base64,AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAAEAAAAAA'}],"                     \
    "'bufferViews': [{'buffer': 0, 'byteLength': 36}],"                                            \
    "'accessors': [{'bufferView': 0, 'componentType': 5126, 'count': 3, 'type': 'VEC3'}],"         \
    "'meshes': [{'primitives': [{'attributes': {'POSITION': 0}"

static void models(void **state) {
    (void)state;
    check_model_refused((pattern){TRIANGLE ", 'targets': [", "{'POSITION': 0}", ",",
                                  "]}]}], 'nodes': [{'mesh': 0}], 'scenes': [{'nodes': [0]}]}"},
                        MAX_MODEL_MORPHS + 1, "the limit is 256");
    char *nodes = repeat((pattern){TRIANGLE "}]}], 'nodes': [{'mesh': 0}, ", "{}", ",",
                                   "], 'scenes': [{'nodes': [0, "},
                         MAX_MODEL_NODES);
    check_model_refused((pattern){nodes, "^", ",", "]}]}"}, MAX_MODEL_NODES, "65535 nodes");
    free(nodes);
}

int main(void) {
    cap_process(60, 1024);
    const struct CMUnitTest tests[] = {scratch_test(godot_files), scratch_test(godot_nesting),
                                       scratch_test(unity_files), scratch_test(models)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
