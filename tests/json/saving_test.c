// Saving: the layout, the paths inside, and what happens to the file that was there.
#include "common/scratch.h"

#include <glob.h>
#include <locale.h>
#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

static const char palette_text[] = "{\n"
                                   "  \"favilla\": 1,\n"
                                   "  \"palette\": [[0, \"#fff2b0\"], [0.4, [2, 0.5, 0]]]\n"
                                   "}\n";

static const char effect_text[] =
    "{\n"
    "  \"favilla\": 1,\n"
    "  \"$schema\": \"../effect.schema.json\",\n"
    "  \"palettes\": { \"main\": \"../palettes/lava.json\" },\n"
    "  \"emitters\": [\n"
    "    {\n"
    "      \"name\": \"\xc3\xa9tincelles \\\"1\\\"\",\n"
    "      \"start\": { \"lifetime\": { \"min\": 1.5, \"max\": 2.5 }, \"size\": 0.1 },\n"
    "      \"size\": { \"curve\": [[0, 1], [1, 0.30000000000000004]] },\n"
    "      \"render\": { \"texture\": \"art/spark.png\" }\n"
    "    },\n"
    "    { \"render\": { \"texture\": \"builtin:soft\" } },\n"
    "    { \"render\": { \"texture\": \"/art/smoke.png\" } }\n"
    "  ]\n"
    "}\n";

static fv_effect *load_sample(void) {
    put_file("game/palettes/lava.json", palette_text);
    put_file("game/effects/fire.json", effect_text);
    return load_effect("game/effects/fire.json");
}

static void assert_file_equals(const char *path, const char *expected) {
    char *text = get_file(path);
    assert_string_equal(text, expected);
    free(text);
}

static void a_tidy_file_is_saved_as_it_was(void **state) {
    (void)state;
    fv_effect *effect = load_sample();
    assert_true(fv_effect_set_number(effect, "emitters[0].duration", 1, NULL)); // The default.
    assert_true(fv_effect_save(effect, "game/effects/copy.json", NULL));
    assert_file_equals("game/effects/copy.json", effect_text);
    fv_effect_release(effect);

    fv_palette *palette = fv_palette_load("game/palettes/lava.json", NULL);
    assert_true(fv_palette_save(palette, "lava.json", NULL));
    assert_file_equals("lava.json", palette_text);
    fv_palette_release(palette);
}

static void a_decimal_comma_locale_changes_nothing(void **state) {
#ifdef LOCALE_DIR
    setenv("LOCPATH", LOCALE_DIR, 1);
    assert_non_null(setlocale(LC_ALL, "de_DE"));
    char half[8];
    snprintf(half, sizeof half, "%.1f", 0.5);
    assert_string_equal(half, "0,5");

    fv_effect *effect = load_sample();
    assert_true(number_at(effect, "emitters[0].start.size") == 0.1);
    fv_effect_release(effect);
    a_tidy_file_is_saved_as_it_was(state);
    unsetenv("LOCPATH");
    setlocale(LC_ALL, "C");
#else
    (void)state;
    skip();
#endif
}

static void assert_saved_paths(const fv_effect *effect, const char *path, const char *palette,
                               const char *texture) {
    assert_true(fv_effect_save(effect, path, NULL));
    fv_effect *copy = load_effect(path);
    const fv_effect_def *def = fv_effect_definition(copy);
    assert_string_equal(def->palettes[0].file, palette);
    assert_string_equal(def->emitters[0].render.texture, texture);
    assert_string_equal(def->emitters[1].render.texture, "builtin:soft");
    assert_string_equal(def->emitters[2].render.texture, "/art/smoke.png");
    fv_effect_release(copy);
}

static void paths_name_the_same_files_from_another_folder(void **state) {
    fv_effect *effect = load_sample();
    assert_saved_paths(effect, "a.json", "game/palettes/lava.json", "game/effects/art/spark.png");
    assert_saved_paths(effect, "game/palettes/a.json", "lava.json", "../effects/art/spark.png");

    // A folder whose name only starts the same is another folder.
    put_file("game/effects2/deep/keep", "");
    assert_saved_paths(effect, "game/effects2/deep/a.json", "../../palettes/lava.json",
                       "../../effects/art/spark.png");

    // From behind a link, ".." leads out of the folder that the link points at.
    assert_int_equal(symlink("game/effects2/deep", "link"), 0);
    assert_saved_paths(effect, "link/a.json", "../../palettes/lava.json",
                       "../../effects/art/spark.png");

    char absolute[128];
    snprintf(absolute, sizeof absolute, "%s/game/a.json", (const char *)*state);
    assert_saved_paths(effect, absolute, "palettes/lava.json", "effects/art/spark.png");
    fv_effect_release(effect);
}

static void effects_from_memory_keep_or_move_their_paths(void **state) {
    (void)state;
    const char *text = STRINGIZE({"favilla": 1, "emitters": [{"render": {"texture": "a.png"}}]});
    const char *const cases[][2] = {{NULL, "\"a.png\""}, {"pak/e.json", "\"../pak/a.png\""}};
    put_file("out/keep", "");
    for (int i = 0; i < COUNT_OF(cases); i++) {
        fv_effect *effect = fv_effect_parse(text, strlen(text), cases[i][0], NULL, NULL);
        assert_true(fv_effect_save(effect, "out/e.json", NULL));
        char *saved = get_file("out/e.json");
        assert_contains(saved, cases[i][1]);
        free(saved);
        fv_effect_release(effect);
    }
}

static void a_failed_save_loses_nothing(void **state) {
    (void)state;
    fv_effect *effect = load_sample();
    fv_error error;
    assert_false(fv_effect_save(effect, "none/a.json", &error));
    assert_string_equal(error.message, "none/a.json: cannot write: No such file or directory");
    assert_false(fv_effect_save(effect, "game", &error));
    assert_string_equal(error.message, "game: cannot write: Is a directory");

    // As if the disk filled up part of the way through.
    struct rlimit usual;
    getrlimit(RLIMIT_FSIZE, &usual);
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){100, usual.rlim_max});
    bool saved = fv_effect_save(effect, "game/effects/fire.json", &error);
    setrlimit(RLIMIT_FSIZE, &usual);
    assert_false(saved);
    assert_file_equals("game/effects/fire.json", effect_text);
    glob_t leftovers;
    assert_int_equal(glob("game/effects/.*.tmp", 0, NULL, &leftovers), GLOB_NOMATCH);
    fv_effect_release(effect);
}

static void saving_keeps_links_and_permissions(void **state) {
    (void)state;
    fv_effect *effect = load_sample();
    put_file("game/effects/real.json", "old");
    assert_int_equal(chmod("game/effects/real.json", 0600), 0);
    assert_int_equal(symlink("real.json", "game/effects/link.json"), 0);
    assert_true(fv_effect_save(effect, "game/effects/link.json", NULL));
    assert_file_equals("game/effects/real.json", effect_text);
    struct stat status;
    assert_int_equal(stat("game/effects/real.json", &status), 0);
    assert_int_equal(status.st_mode & 0777, 0600);
    fv_effect_release(effect);
}

static void what_json_cannot_hold_is_refused(void **state) {
    (void)state;
    fv_error error;
    assert_null(fv_json_write(&(fv_tree){.type = FV_TREE_NUMBER, .number = NAN}, NULL, &error));
    assert_contains(error.message, "NaN");
    assert_null(fv_json_write(&(fv_tree){.type = FV_TREE_STRING, .string = "\xe9"}, NULL, &error));
    assert_contains(error.message, "not UTF-8");
    fv_tree endless = {.type = FV_TREE_LIST, .count = 1, .items = &endless};
    assert_null(fv_json_write(&endless, NULL, &error));
    assert_int_equal(error.status, FV_ERROR_LIMIT);
}

static void an_edit_cannot_add_a_name_that_would_not_be_saved(void **state) {
    (void)state;
    fv_error error;
    fv_effect *effect = load_sample();
    assert_false(fv_effect_set_json(effect, "parameters.caf\xe9", "1", NULL, &error));
    assert_contains(error.message, "not UTF-8");
    assert_true(fv_effect_set_json(effect, "parameters.caf\xc3\xa9", "1", NULL, &error));
    assert_true(fv_effect_save(effect, "a.json", &error));
    fv_effect_release(effect);
}

static void assert_is_link(const char *path) {
    struct stat status;
    assert_true(lstat(path, &status) == 0 && S_ISLNK(status.st_mode));
}

static void a_link_stands_for_the_file_that_it_leads_to(void **state) {
    fv_effect_release(load_sample());
    char absolute[128];
    snprintf(absolute, sizeof absolute, "%s/near.json", (const char *)*state);
    put_file("a/b/c/keep", "");
    assert_int_equal(symlink("game/effects/fire.json", "near.json"), 0);
    assert_int_equal(symlink(absolute, "a/b/c/far.json"), 0);
    const char *const paths[] = {"game/effects/fire.json", "near.json", "a/b/c/far.json"};
    for (int from = 0; from < COUNT_OF(paths); from++) {
        for (int to = 0; to < COUNT_OF(paths); to++) {
            fv_effect *effect = load_effect(paths[from]);
            put_file(paths[0], "old");
            assert_true(fv_effect_save(effect, paths[to], NULL));
            assert_file_equals(paths[0], effect_text);
            assert_true(fv_effect_reload(effect, NULL, NULL));
            fv_effect_release(effect);
        }
    }
    assert_is_link(paths[1]);
    assert_is_link(paths[2]);
}

static void a_dangling_link_stays_a_link(void **state) {
    (void)state;
    fv_effect *effect = load_sample();
    assert_int_equal(symlink("game/effects/new.json", "link.json"), 0);
    assert_true(fv_effect_save(effect, "link.json", NULL));
    assert_is_link("link.json");
    assert_file_equals("game/effects/new.json", effect_text);

    assert_int_equal(symlink("none/new.json", "nowhere.json"), 0);
    assert_int_equal(symlink("loop.json", "loop.json"), 0);
    assert_false(fv_effect_save(effect, "nowhere.json", NULL));
    assert_false(fv_effect_save(effect, "loop.json", NULL));
    assert_is_link("nowhere.json");
    assert_is_link("loop.json");
    fv_effect_release(effect);
}

// Each has a curve of the most keys, with three values to a key.
static fv_effect *make_long_curves(int emitter_count) {
    static fv_curve_key keys[FV_MAX_KEYS];
    static fv_emitter_def emitters[FV_MAX_EMITTERS];
    for (int i = 0; i < FV_MAX_KEYS; i++) {
        keys[i] = (fv_curve_key){.time = i / 10000.0, .value = 1};
    }
    for (int i = 0; i < emitter_count; i++) {
        emitters[i] = fv_default_emitter_def();
        emitters[i].size.min = (fv_curve){.keys = keys, .key_count = FV_MAX_KEYS};
    }
    return fv_effect_create(&(fv_effect_def){.emitters = emitters, .emitter_count = emitter_count},
                            NULL, NULL);
}

static void only_what_will_load_is_saved(void **state) {
    (void)state;
    const int most_emitters = FV_MAX_JSON_VALUES / (3 * FV_MAX_KEYS);
    fv_effect *effect = make_long_curves(most_emitters + 1);
    fv_error error;
    put_file("a.json", "old");
    assert_false(fv_effect_save(effect, "a.json", &error));
    assert_string_equal(error.message, "a.json: the file would pass the limit of 1048576 values");
    assert_file_equals("a.json", "old");
    fv_effect_release(effect);

    effect = make_long_curves(most_emitters);
    assert_true(fv_effect_save(effect, "a.json", &error));
    fv_effect_release(effect);
    fv_effect_release(load_effect("a.json"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(a_tidy_file_is_saved_as_it_was),
        scratch_test(a_decimal_comma_locale_changes_nothing),
        scratch_test(paths_name_the_same_files_from_another_folder),
        scratch_test(effects_from_memory_keep_or_move_their_paths),
        scratch_test(a_failed_save_loses_nothing),
        scratch_test(saving_keeps_links_and_permissions),
        cmocka_unit_test(what_json_cannot_hold_is_refused),
        scratch_test(an_edit_cannot_add_a_name_that_would_not_be_saved),
        scratch_test(a_link_stands_for_the_file_that_it_leads_to),
        scratch_test(a_dangling_link_stays_a_link),
        scratch_test(only_what_will_load_is_saved),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
