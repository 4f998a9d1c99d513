// Godot and Unity projects that people made. They are not ours to ship, so this is skipped where
// they are absent. Given a folder, it measures that instead.
#include "support.h"

#include <favilla/json.h>
#include <folder_walk.h>
#include <stdio.h>
#include <string.h>

#define CORPUS SHARED_DIR "/corpus"
#define EXIT_SKIPPED 77

typedef struct tally {
    import_cache cache;
    int files;
    int faults;     ///< Files that are refused, or that show nothing.
    int emitters;   ///< One for each node or system, unless it has a custom process shader.
    int incomplete; ///< Those of them with a setting that is not simulated.
} tally;

static void note_visible(void *user, const fv_particle *particle) {
    *(bool *)user |= particle->material->type != FV_RENDER_NONE && particle->size[0] > 1e-4F &&
                     particle->alpha > 0.01F;
}

// It plays the effect as it would be saved, and moves it, since some emit only over distance.
static bool shows_particles(const fv_effect *effect) {
    char *json = fv_effect_to_json(effect, NULL);
    fv_effect *saved = fv_effect_parse(json, strlen(json), NULL, NULL, NULL);
    assert_non_null(saved);
    fv_world *world = fv_world_create(NULL, NULL);
    fv_instance instance = fv_play(world, saved, NULL);
    bool shows = false;
    for (int step = 0; step < 300 && !shows; step++) {
        fv_instance_set_transform(world, instance, fv_transform_at(step * 0.1, 0, 0));
        assert_true(fv_world_step(world, 1.0 / 30));
        fv_world_visit_particles(world, note_visible, &shows);
    }
    fv_world_destroy(world);
    fv_effect_release(saved);
    fv_json_free(json);
    return shows;
}

// The nodes that have a note with `part`. A node's notes start with its path.
static int count_nodes_with(const import_result *result, const char *part) {
    name_list nodes = {0};
    for (int i = 0; i < result->note_count; i++) {
        char node[256];
        snprintf(node, sizeof node, "%.*s", (int)strcspn(result->notes[i], ":"), result->notes[i]);
        if (strstr(result->notes[i], part)) {
            assert_non_null(name_list_add(&nodes, node, NULL));
        }
    }
    int count = nodes.count;
    name_list_free(&nodes);
    return count;
}

static void count_emitters(tally *counts, const import_result *result) {
    const fv_effect_def *def = fv_effect_definition(result->effect);
    for (int i = 0; i < def->emitter_count; i++) {
        const char *name = def->emitters[i].name;
        counts->emitters += !strstr(name, " refill") && !strstr(name, " trail");
    }
    counts->emitters -= count_nodes_with(result, "process_material: its custom shader") +
                        count_nodes_with(result, "an emitter with the same settings");
    counts->incomplete += count_nodes_with(result, "not simulated");
}

static bool check_file(void *user, const char *path, int problem, fv_error *error) {
    (void)error;
    tally *counts = user;
    import_result result;
    fv_error cause;
    assert_int_equal(problem, 0);
    if (!import_recognizes(path)) {
        return true;
    }
    if (import_file_cached(path, &counts->cache, &result, &cause)) {
        counts->files++;
        count_emitters(counts, &result);
        if (!shows_particles(result.effect)) {
            printf("%s: shows nothing\n", path);
            counts->faults++;
        }
        import_result_free(&result);
    } else if (cause.status != IMPORT_NO_PARTICLES) {
        printf("%s\n", cause.message);
        counts->faults++;
    }
    return true;
}

// Every file must import and show particles, and nine emitters in ten be simulated whole. Returns
// how many files have particles.
static int check_folder(const char *folder) {
    tally counts = {0};
    assert_true(folder_walk(folder, check_file, &counts, NULL));
    import_cache_free(&counts.cache);
    printf("%d files; %d of %d emitters have no simulation setting skipped\n", counts.files,
           counts.emitters - counts.incomplete, counts.emitters);
    assert_int_equal(counts.faults, 0);
    assert_true(counts.incomplete * 10 <= counts.emitters);
    return counts.files;
}

static void godot_projects_import(void **state) {
    (void)state;
    assert_int_equal(check_folder(CORPUS "/godot"), 101);
}

static void unity_projects_import(void **state) {
    (void)state;
    assert_int_equal(check_folder(CORPUS "/unity"), 49);
}

static void a_given_folder_imports(void **state) {
    assert_true(check_folder(*state) > 0);
}

int main(int count, char **arguments) {
    if (count > 1) {
        const struct CMUnitTest given[] = {
            cmocka_unit_test_prestate(a_given_folder_imports, arguments[1])};
        return cmocka_run_group_tests(given, NULL, NULL);
    }
    if (!folder_exists(CORPUS)) {
        printf("skipped: there is no %s\n", CORPUS);
        return EXIT_SKIPPED;
    }
    const struct CMUnitTest tests[] = {cmocka_unit_test(godot_projects_import),
                                       cmocka_unit_test(unity_projects_import)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
