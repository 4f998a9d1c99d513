// Every effect that ships has the same particles on the GPU, within what docs/gpu.md states.
#include "gpu/twins.h"

#include <glob.h>
#include <stdio.h>

#define CLOSE 0.01        // Units, and the same in each channel of a colour.
#define CLOSE_SHARE 0.9   // Of an emitter's particles. Turbulence and bounces magnify rounding.
#define MEAN_TOLERANCE 4. // Standard errors.

typedef struct moments {
    double sums[7]; // Of position, colour and alpha.
    double squares[7];
    int count;
} moments;

static void list_numbers(const fv_particle *p, double numbers[7]) {
    const double all[] = {p->position.x, p->position.y, p->position.z, p->color[0],
                          p->color[1],   p->color[2],   p->alpha};
    memcpy(numbers, all, sizeof all);
}

static moments moments_of(particles some) {
    moments found = {.count = some.count};
    for (int i = 0; i < some.count; i++) {
        double numbers[7];
        list_numbers(&some.at[i], numbers);
        for (int n = 0; n < 7; n++) {
            found.sums[n] += numbers[n];
            found.squares[n] += numbers[n] * numbers[n];
        }
    }
    return found;
}

static void assert_same_distribution(particles actual, particles expected) {
    moments a = moments_of(actual);
    moments b = moments_of(expected);
    assert_near(a.count, b.count, 2 + 0.05 * b.count);
    for (int n = 0; n < 7 && a.count > 4 && b.count > 4; n++) {
        double mean = b.sums[n] / b.count;
        double error = sqrt(fmax(b.squares[n] / b.count - mean * mean, 0) * 2 / b.count);
        assert_near(a.sums[n] / a.count, mean, MEAN_TOLERANCE * error + CLOSE);
    }
}

static void assert_same_particles(particles actual, particles expected) {
    int close = 0;
    assert_int_equal(actual.count, expected.count);
    for (int i = 0; i < actual.count; i++) {
        double a[7];
        double b[7];
        list_numbers(&actual.at[i], a);
        list_numbers(&expected.at[i], b);
        assert_int_equal(actual.at[i].id, expected.at[i].id);
        bool is_close = true;
        for (int n = 0; n < 7; n++) {
            is_close &= fabs(a[n] - b[n]) <= CLOSE;
        }
        close += is_close;
    }
    assert_true(close >= CLOSE_SHARE * actual.count);
}

// They must be in order of emitter.
static particles of_emitter(particles all, const char *name) {
    particles own = {all.at, 0};
    for (int i = 0; i < all.count; i++) {
        if (strcmp(all.at[i].emitter, name) == 0) {
            own.at = own.count++ == 0 ? &all.at[i] : own.at;
        }
    }
    return own;
}

static bool is_planned(const fv_effect_def *def, const fv_emitter_def *emitter, const char *name) {
    for (int i = 0; i < def->emitter_count; i++) {
        for (int slot = 0; slot < def->emitters[i].sub_emitter_count; slot++) {
            if (strcmp(def->emitters[i].sub_emitters[slot].emitter, name) == 0) {
                return false;
            }
        }
    }
    return emitter->collision.life_loss.min.constant == 0;
}

static void compare(twins pair, const fv_effect *effect) {
    const fv_effect_def *def = fv_effect_definition(effect);
    particles expected = cpu_particles(pair);
    particles actual = gpu_particles(pair);
    for (int i = 0; i < def->emitter_count; i++) {
        const char *name = fv_effect_emitter_name(effect, i);
        assert_same_distribution(of_emitter(actual, name), of_emitter(expected, name));
        if (is_planned(def, &def->emitters[i], name)) {
            assert_same_particles(of_emitter(actual, name), of_emitter(expected, name));
        }
    }
}

static const char *pattern = "*";

TEST(every_effect_is_the_same_on_the_gpu) {
    char paths[512];
    glob_t found;
    snprintf(paths, sizeof paths, SOURCE_DIR "/effects/%s.json", pattern);
    assert_int_equal(glob(paths, 0, NULL, &found), 0);
    int on_gpu = 0;
    for (size_t i = 0; i < found.gl_pathc; i++) {
        fv_error error;
        fv_effect *effect = own_effect(fv_effect_load(found.gl_pathv[i], &error), &error);
        twins pair = new_twins(NULL);
        FOR_BOTH(pair) {
            play(world, effect);
        }
        int emitters = fv_world_get_gpu_stats(pair.worlds[1]).emitters;
        print_message("%s: %d of %d emitters\n", strrchr(found.gl_pathv[i], '/') + 1, emitters,
                      fv_effect_definition(effect)->emitter_count);
        on_gpu += emitters;
        for (int look = 1; look <= 4; look++) {
            run_twins(pair, 0.05 * look * look, 60);
            compare(pair, effect);
        }
        clean_up(NULL);
    }
    globfree(&found);
    assert_true(on_gpu > 0);
}

int main(int count, char **arguments) {
    const struct CMUnitTest tests[] = {RIG_TEST(every_effect_is_the_same_on_the_gpu)};
    pattern = count > 1 ? arguments[1] : pattern;
    return cmocka_run_group_tests(tests, rig_open, rig_close);
}
