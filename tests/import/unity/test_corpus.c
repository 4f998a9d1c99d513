// Files that people made. They are not ours to ship, so this is skipped where they are absent.
#include "prefab.h"

#include <folder_walk.h>
#include <string.h>

#define CORPUS SHARED_DIR "/corpus/unity"
#define EXIT_SKIPPED 77

typedef struct tally {
    import_cache cache;
    int files;
    int emitters;
    int not_simulated;
} tally;

static void note_visible(void *user, const fv_particle *particle) {
    *(bool *)user |= particle->material->type != FV_RENDER_NONE && particle->size[0] > 0 &&
                     particle->alpha > 0.01F;
}

static bool shows_particles(fv_effect *effect) {
    fv_world *world = fv_world_create(NULL, NULL);
    fv_play(world, effect, NULL);
    bool shows = false;
    for (int step = 0; step < 60 && !shows; step++) {
        assert_true(fv_world_step(world, 0.05));
        fv_world_visit_particles(world, note_visible, &shows);
    }
    fv_world_destroy(world);
    return shows;
}

static bool check_file(void *user, const char *path, int problem, fv_error *error) {
    tally *counts = user;
    import_result result;
    assert_int_equal(problem, 0);
    if (!import_recognizes(path)) {
        return true;
    }
    if (!import_file_cached(path, &counts->cache, &result, error)) {
        fail_msg("%s", error->message);
    }
    char *json = fv_effect_to_json(result.effect, NULL);
    fv_effect *saved = fv_effect_parse(json, strlen(json), NULL, NULL, NULL);
    if (!saved || !shows_particles(saved)) {
        fail_msg("%s shows nothing", path);
    }
    counts->files++;
    counts->emitters += fv_effect_definition(saved)->emitter_count;
    for (int i = 0; i < result.note_count; i++) {
        counts->not_simulated += strstr(result.notes[i], ": not simulated; ") != NULL;
    }
    fv_effect_release(saved);
    fv_json_free(json);
    import_result_free(&result);
    return true;
}

static void every_file_imports_and_shows_particles(void **state) {
    (void)state;
    tally counts = {0};
    fv_error error;
    assert_true(folder_walk(CORPUS, check_file, &counts, &error));
    import_cache_free(&counts.cache);
    printf("%d emitters, %d settings not simulated\n", counts.emitters, counts.not_simulated);
    assert_int_equal(counts.files, 49);
    assert_true(counts.not_simulated * 10 <= counts.emitters);
}

int main(void) {
    if (!folder_exists(CORPUS)) {
        printf("skipped: there is no %s\n", CORPUS);
        return EXIT_SKIPPED;
    }
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_file_imports_and_shows_particles)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
