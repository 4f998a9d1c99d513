#include "prefab.h"

#include <string.h>

void put_meta(const char *path, const char *guid, const char *importer) {
    char meta[512];
    char text[2048];
    snprintf(meta, sizeof meta, "%s.meta", path);
    snprintf(text, sizeof text, "fileFormatVersion: 2\nguid: %s\nImporter: {%s}\n", guid, importer);
    put_file(meta, text);
}

FILE *start_asset(const char *path, const char *guid) {
    put_file(path, "%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n");
    if (guid) {
        put_meta(path, guid, "");
    }
    FILE *file = fopen(path, "ab");
    assert_non_null(file);
    return file;
}

void add_object(FILE *file, int class_id, long long id, const char *settings) {
    fprintf(file, "--- !u!%d &%lld\nObject: {%s}\n", class_id, id, settings);
}

static void start_object(FILE *file, int class_id, int id, const char *name, const char *own) {
    fprintf(file, "--- !u!%d &%d\n%s: {%s%s\n  ", class_id, id, name, own ? own : "",
            own ? "," : "");
}

void add_system(FILE *file, test_system system) {
    int id = system.id ? system.id : 10;
    start_object(file, 1, id, "GameObject", system.object);
    fprintf(file, "m_Name: %s, m_Component: [{component: {fileID: %d}}, {199: {fileID: %d}}]}\n",
            system.name ? system.name : "fx", id + 1, id + 3);
    start_object(file, 4, id + 1, "Transform", system.transform);
    fprintf(file, "m_GameObject: {fileID: %d}}\n", id);
    start_object(file, 198, id + 2, "ParticleSystem", system.settings);
    fprintf(file,
            "m_GameObject: {fileID: %d}, serializedVersion: 8, looping: 0, scalingMode: 0, %s}\n",
            id, BURST(1));
    start_object(file, 199, id + 3, "ParticleSystemRenderer", system.renderer);
    fprintf(file, "m_GameObject: {fileID: %d}, m_MaskInteraction: 0, m_Materials: [%s]}\n", id,
            "{fileID: 10308, guid: " BUILT_IN "}");
}

const import_result *import_kept(const char *path) {
    static import_result result;
    import_result_free(&result);
    result = import_ok(path);
    return &result;
}

const import_result *import_systems(const test_system *systems, int count) {
    FILE *file = start_asset(PREFAB, NULL);
    for (int i = 0; i < count; i++) {
        add_system(file, systems[i]);
    }
    fclose(file);
    return import_kept(PREFAB);
}

const fv_emitter_def *emitter_named(const import_result *result, const char *name) {
    const fv_effect_def *def = fv_effect_definition(result->effect);
    for (int i = 0; i < def->emitter_count; i++) {
        if (strcmp(def->emitters[i].name, name) == 0) {
            return &def->emitters[i];
        }
    }
    fail_msg("there is no emitter \"%s\"", name);
    return NULL;
}

fv_particle only_particle(const import_result *result, double seconds) {
    const seen_particles *seen = play_for(result, seconds);
    assert_int_equal(seen->count, 1);
    return seen->items[0];
}
