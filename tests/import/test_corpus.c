// Files that people made. They are not ours to ship, so this is skipped where they are absent.
#include "support.h"

#include <favilla/json.h>
#include <ftw.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define CORPUS SHARED_DIR "/corpus/particle-designer"
#define EXIT_SKIPPED 77

static int file_count;
static int textured_count;

static int count_visible(const seen_particles *seen) {
    int count = 0;
    for (int i = 0; i < seen->count; i++) {
        const fv_particle *particle = &seen->items[i];
        float light = particle->color[0] + particle->color[1] + particle->color[2];
        count += particle->size[0] > 0.01F && particle->alpha * light > 0.01F;
    }
    return count;
}

static int check_file(const char *path, const struct stat *status, int kind, struct FTW *walk) {
    (void)status;
    (void)walk;
    if (kind != FTW_F || !import_recognizes(path)) {
        return 0;
    }
    import_result result = import_ok(path);
    char *json = fv_effect_to_json(result.effect, NULL);
    fv_effect_release(result.effect);
    result.effect = fv_effect_parse(json, strlen(json), NULL, NULL, NULL);
    fv_json_free(json);
    assert_non_null(result.effect);

    if (count_visible(play_for(&result, emitter_of(&result)->loop ? 1 : 0.1)) == 0) {
        fail_msg("%s shows nothing", path);
    }
    assert_false(has_note(&result, "not a setting"));
    assert_true(result.asset_count == 1 || has_note(&result, "compressed data is damaged"));
    file_count++;
    textured_count += result.asset_count;
    import_result_free(&result);
    return 0;
}

static void every_file_imports_and_shows_particles(void **state) {
    (void)state;
    assert_int_equal(nftw(CORPUS, check_file, 16, 0), 0);
    assert_int_equal(file_count, 35);
    // Three have lost a character of their base64 text.
    assert_int_equal(textured_count, 32);
}

int main(void) {
    if (access(CORPUS, F_OK) != 0) {
        printf("skipped: there is no %s\n", CORPUS);
        return EXIT_SKIPPED;
    }
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_file_imports_and_shows_particles)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
