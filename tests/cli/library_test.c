// The effects that ship, and the scenes that stage them.
#include "run.h"

#include <favilla/world.h>

#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/// What a game can spare for one effect.
#define MOST_PARTICLES 3000

static void for_each_file(void (*test)(const char *path)) {
    assert_int_equal(symlink(SOURCE_DIR "/effects", "effects"), 0);
    const char *const patterns[] = {"effects/*.json", "effects/scenes/*.json"};
    for (int i = 0; i < COUNT_OF(patterns); i++) {
        glob_t found;
        assert_int_equal(glob(patterns[i], 0, NULL, &found), 0);
        for (size_t j = 0; j < found.gl_pathc; j++) {
            test(found.gl_pathv[j]);
        }
        globfree(&found);
    }
}

/// A line for each step of the first three seconds, with its hash. The caller frees it.
static char *steps_of(const char *path, fv_simd simd, int threads) {
    char arguments[256];
    snprintf(arguments, sizeof arguments,
             "sim %s --time 3 --fps 20 --every --summary --simd %s --threads %d", path,
             fv_simd_name(simd), threads);
    const outcome *result = run(arguments);
    assert_string_equal(result->err, "");
    assert_int_equal(result->status, 0);
    return strdup(result->out);
}

static int most_alive(const char *steps) {
    int most = 0;
    for (const char *line = steps; *line; line = strchr(line, '\n') + 1) {
        fv_tree *step = fv_json_parse(line, strcspn(line, "\n"), NULL, NULL, NULL);
        int alive = (int)at(step, "alive")->number;
        most = alive > most ? alive : most;
        fv_json_free(step);
    }
    return most;
}

static void assert_plays_alike(const char *path) {
    char *expected = steps_of(path, FV_SIMD_SCALAR, 1);
    int most = most_alive(expected);
    if (most == 0 || most > MOST_PARTICLES) {
        fail_msg("%s has %d particles at its fullest", path, most);
    }
    for (fv_simd simd = FV_SIMD_SCALAR + 1; simd < FV_SIMD_COUNT; simd++) {
        if (!fv_simd_is_available(simd)) {
            continue;
        }
        int threads = (int)simd;
        char *steps = steps_of(path, simd, threads);
        if (strcmp(steps, expected) != 0) {
            fail_msg("%s plays differently with %s on %d threads", path, fv_simd_name(simd),
                     threads);
        }
        free(steps);
    }
    free(expected);
}

static void each_lives_within_budget_and_alike_at_every_width_and_on_threads(void **state) {
    (void)state;
    for_each_file(assert_plays_alike);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(each_lives_within_budget_and_alike_at_every_width_and_on_threads),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
