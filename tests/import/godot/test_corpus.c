// Scenes that people made. They are not ours to ship, so this is skipped where they are absent.
// Given a folder, it measures that instead.
#include "../support.h"

#include <favilla/json.h>
#include <ftw.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define CORPUS SHARED_DIR "/corpus/godot"
#define EXIT_SKIPPED 77

static const char *folder = CORPUS;
static int file_count;
static int emitter_count; ///< Without those that have a custom process shader.
static int incomplete_count;

static void count_visible(void *user, const fv_particle *particle) {

    *(int *)user += particle->size[0] > 1e-4F && particle->alpha > 0.01F;
}

static bool shows_particles(fv_effect *effect) {
    fv_world *world = fv_world_create(NULL, NULL);
    fv_play(world, effect, NULL);
    int visible = 0;
    for (int step = 0; step < 300 && visible == 0; step++) {
        assert_true(fv_world_step(world, 1.0 / 30));
        fv_world_visit_particles(world, count_visible, &visible);
    }
    fv_world_destroy(world);
    return visible > 0;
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

static void count_emitters(const import_result *result) {
    const fv_effect_def *def = fv_effect_definition(result->effect);
    for (int i = 0; i < def->emitter_count; i++) {
        const char *name = def->emitters[i].name;
        emitter_count += !strstr(name, " refill") && !strstr(name, " trail");
    }
    emitter_count -=
        count_nodes_with(result, "custom shader") + count_nodes_with(result, "same settings");
    incomplete_count += count_nodes_with(result, "not simulated");
}

static int check_file(const char *path, const struct stat *status, int kind, struct FTW *walk) {
    (void)status;
    (void)walk;
    import_result result;
    fv_error error;
    if (kind != FTW_F || !import_recognizes(path)) {
        return 0;
    }
    if (!import_file(path, &result, &error)) {
        assert_int_equal(error.status, IMPORT_NO_PARTICLES);
        return 0;
    }
    char *json = fv_effect_to_json(result.effect, NULL);
    fv_effect *saved = fv_effect_parse(json, strlen(json), NULL, NULL, NULL);
    assert_non_null(saved);
    if (!shows_particles(saved)) {
        fail_msg("%s shows nothing", path);
    }
    file_count++;
    count_emitters(&result);
    fv_json_free(json);
    fv_effect_release(saved);
    import_result_free(&result);
    return 0;
}

static void every_file_imports_and_nearly_all_are_simulated_whole(void **state) {
    (void)state;
    assert_int_equal(nftw(folder, check_file, 16, 0), 0);
    printf("%d files; %d of %d emitters have no simulation setting skipped\n", file_count,
           emitter_count - incomplete_count, emitter_count);
    assert_true(strcmp(folder, CORPUS) != 0 || file_count == 101);
    assert_true(incomplete_count * 10 <= emitter_count);
}

int main(int count, char **arguments) {
    folder = count > 1 ? arguments[1] : folder;
    if (access(folder, F_OK) != 0) {
        printf("skipped: there is no %s\n", folder);
        return EXIT_SKIPPED;
    }
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_file_imports_and_nearly_all_are_simulated_whole)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
