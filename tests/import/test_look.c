// Sizes, angles, colours and blending, against values worked out from the engines' rules.
#include "support.h"

#include <favilla/json.h>
#include <math.h>
#include <stdio.h>

#define MANY "maxParticles=4000 particleLifespan=1 "

static double mix(double from, double to, double share) {
    return from + (to - from) * share;
}

static void values_run_straight_from_start_to_finish(void **state) {
    (void)state;
    static const char *const paths[] = {PLIST, PEX};
    for (int i = 0; i < 2; i++) {
        import_result result = import_settings(
            paths[i], BASIC "startParticleSize=40 finishParticleSize=10 rotationStart=30 "
                            "rotationEnd=210 startColor.red=1 startColor.green=0.5 "
                            "startColor.alpha=0.8 finishColor.green=0.1 finishColor.blue=0.9 "
                            "finishColor.alpha=0.2");
        const seen_particles *seen = play_for(&result, 1.9);
        assert_int_equal(seen->count, 95);
        for (int n = 0; n < seen->count; n++) {
            const fv_particle *particle = &seen->items[n];
            double life = particle->age / 2;
            assert_near(particle->size[0], mix(0.4, 0.1, life), 1e-4);
            // The engines turn clockwise, and blend colours in sRGB.
            assert_near(particle->rotation, -mix(30, 210, life), 0.01);
            assert_near(fv_linear_to_srgb(particle->color[0]), mix(1, 0, life), 0.01);
            assert_near(fv_linear_to_srgb(particle->color[1]), mix(0.5, 0.1, life), 0.01);
            assert_near(fv_linear_to_srgb(particle->color[2]), mix(0, 0.9, life), 0.01);
            assert_near(particle->alpha, mix(0.8, 0.2, life), 0.003);
        }
        import_result_free(&result);
    }
}

static void a_finish_size_of_minus_one_keeps_the_size_in_cocos2d_only(void **state) {
    (void)state;
    const char *settings = BASIC "startParticleSize=40 finishParticleSize=-1";
    import_result result = import_settings(PLIST, settings);
    assert_near(play_for(&result, 1)->items[0].size[0], 0.4, 1e-4);
    import_result_free(&result);

    result = import_settings(PEX, settings);
    assert_near(play_for(&result, 1)->items[0].size[0], 0.2, 1e-3);
    import_result_free(&result);
}

static void sizes_fill_their_range(void **state) {
    (void)state;
    import_result result = import_settings(
        PLIST, MANY "startParticleSize=40 startParticleSizeVariance=10 finishParticleSize=20");
    const seen_particles *seen = play_for(&result, 0.5);
    double smallest = INFINITY;
    double largest = 0;
    for (int i = 0; i < seen->count; i++) {
        double life = seen->items[i].age;
        double start = (seen->items[i].size[0] - 0.2 * life) / (1 - life);
        smallest = fmin(smallest, start);
        largest = fmax(largest, start);
    }
    assert_near(smallest, 0.3, 0.002);
    assert_near(largest, 0.5, 0.002);
    assert_false(has_note(&result, "particle size"));
    import_result_free(&result);
}

static void clamped_values_keep_their_average(void **state) {
    (void)state;
    import_result result = import_settings(
        PLIST, MANY "startParticleSize=0 startParticleSizeVariance=40 finishParticleSize=-1 "
                    "startColor.red=1 startColorVariance.red=1 startColorVariance.green=1 "
                    "startColor.blue=0.5 startColorVariance.blue=0.5 "
                    "startColor.alpha=1 startColorVariance.alpha=0.4 finishColor.red=0.75 "
                    "finishColor.green=0.25 finishColor.blue=0.5 finishColor.alpha=0.9");
    const seen_particles *seen = play_for(&result, 0.25);
    double size = 0;
    double color[4] = {0};
    for (int i = 0; i < seen->count; i++) {
        size += seen->items[i].size[0];
        for (int channel = 0; channel < 3; channel++) {
            color[channel] += fv_linear_to_srgb(seen->items[i].color[channel]);
        }
        color[3] += seen->items[i].alpha;
    }
    // Half of each one's picks sit at the limit, and the rest average half the variance from it.
    assert_near(size / seen->count, 0.1, 0.005);
    assert_near(color[0] / seen->count, 0.75, 0.025);
    assert_near(color[1] / seen->count, 0.25, 0.025);
    assert_near(color[2] / seen->count, 0.5, 0.025);
    assert_near(color[3] / seen->count, 0.9, 0.01);
    assert_true(has_note(&result, "particle size: the variance reaches below 0"));
    assert_true(has_note(&result, "color: the variance reaches past 0 or 1"));
    import_result_free(&result);
}

static void channels_vary_apart(void **state) {
    (void)state;
    import_result result =
        import_settings(PLIST, MANY "startColor.red=0.5 startColorVariance.red=0.5 "
                                    "startColor.green=0.5 startColorVariance.green=0.5");
    const seen_particles *seen = play_for(&result, 0.25);
    double red = 0;
    for (int i = 0; i < seen->count; i++) {
        red += seen->items[i].color[0] > 4 * seen->items[i].color[1];
    }
    assert_true(red / seen->count > 0.08);
    import_result_free(&result);
}

static void blend_factors_choose_the_mode(void **state) {
    (void)state;
    static const struct {
        const char *path;
        int source, destination;
        fv_blend blend;
        float alpha;
        bool is_noted;
    } cases[] = {
        {PLIST, 770, 1, FV_BLEND_ADDITIVE, 0.2F, false},
        {PLIST, 770, 771, FV_BLEND_NORMAL, 0.2F, false},
        {PLIST, 1, 771, FV_BLEND_NORMAL, 0.2F, false},
        {PLIST, 1, 1, FV_BLEND_ADDITIVE, 1, false},
        {PEX, 1, 1, FV_BLEND_ADDITIVE, 0.2F, false},
        {PEX, 770, 772, FV_BLEND_ADDITIVE, 0.2F, false},
        {PEX, 772, 771, FV_BLEND_NORMAL, 0.2F, false},
        {PLIST, 775, 1, FV_BLEND_SCREEN, 1, false},
        {PEX, 1, 769, FV_BLEND_SCREEN, 0.2F, false},
        {PLIST, 770, 769, FV_BLEND_SCREEN, 0.2F, true},
        {PEX, 774, 771, FV_BLEND_MULTIPLY, 0.2F, false},
        {PLIST, 774, 771, FV_BLEND_MULTIPLY, 0.2F, true},
        {PLIST, 774, 0, FV_BLEND_MULTIPLY, 1, true},
        {PEX, 0, 768, FV_BLEND_MULTIPLY, 0.2F, true},
        {PLIST, 775, 769, FV_BLEND_EXCLUSION, 1, false},
        {PLIST, 0, 769, FV_BLEND_SUBTRACT, 1, true},
        {PEX, 774, 1, FV_BLEND_COLOR_DODGE, 0.2F, true},
        {PEX, 774, 768, FV_BLEND_HARD_LIGHT, 0.2F, true},
        {PLIST, 0, 771, FV_BLEND_NORMAL, 0.2F, false},
        {PLIST, 771, 1, FV_BLEND_ADDITIVE, 0.2F, true},
        {PLIST, 1, 0, FV_BLEND_NORMAL, 0.2F, true},
    };
    for (size_t i = 0; i < sizeof cases / sizeof cases[0]; i++) {
        char settings[256];
        snprintf(settings, sizeof settings,
                 BASIC "startColor.alpha=0.2 finishColor.alpha=0.2 blendFuncSource=%d "
                       "blendFuncDestination=%d",
                 cases[i].source, cases[i].destination);
        import_result result = import_settings(cases[i].path, settings);
        assert_int_equal(emitter_of(&result)->render.blend, cases[i].blend);
        assert_near(play_for(&result, 0.5)->items[0].alpha, cases[i].alpha, 1e-3);
        // A source factor of zero leaves only the shadow.
        bool is_black = cases[i].source == 0 && cases[i].destination == 771;
        assert_near(play_for(&result, 0.5)->items[0].emission, !is_black, 0);
        assert_int_equal(has_note(&result, "blendFuncSource"), cases[i].is_noted);
        import_result_free(&result);
    }
}

static void sprites_can_face_their_direction(void **state) {
    (void)state;
    import_result result = import_settings(PLIST, BASIC "rotationIsDir=true angle=70 speed=10");
    assert_near(play_for(&result, 0.5)->items[0].rotation, 70, 1e-3);
    import_result_free(&result);
}

static void each_approximation_is_noted(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"startParticleSize=9 startParticleSizeVariance=1 finishParticleSize=9 "
         "finishParticleSizeVariance=1",
         "particle size: start and finish share"},
        {"startColorVariance.red=0.2 finishColorVariance.red=0.2", "color: start and finish share"},
        {"rotationEnd=90 particleLifespanVariance=1", "rotationEnd: reached on average"},
        {"rotationIsDir=1 angleVariance=20", "rotationIsDir"},
        {"speed=5 angleVariance=270", "angleVariance: 270"},
        {"radialAcceleration=5", "their centre moves"},
        {"emitterType=1", "its orbits move"},
        {"positionType=7", "positionType: 7"},
        {"absolutePosition=1", "absolutePosition: skipped"},
        {"wobble=3", "wobble: skipped"},
        {"speed=NaN", "speed: skipped"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof cases[0]; i++) {
        char settings[256];
        snprintf(settings, sizeof settings, BASIC "%s", cases[i][0]);
        import_result result = import_settings(PLIST, settings);
        if (!has_note(&result, cases[i][1])) {
            fail_msg("no note \"%s\"", cases[i][1]);
        }
        import_result_free(&result);
    }
    import_result plain = import_settings(PLIST, BASIC);
    assert_int_equal(plain.note_count, 1);
    assert_true(has_note(&plain, "texture"));
    import_result_free(&plain);
}

static void the_text_is_short(void **state) {
    (void)state;
    import_result result = import_settings(
        PLIST, "configName=embers maxParticles=10 particleLifespan=0.99000000953674316 "
               "startParticleSize=40.770000457763672 startColor.red=1 startColor.green=0.5 "
               "startColor.alpha=0.5");
    char *json = fv_effect_to_json(result.effect, NULL);
    assert_contains(json, "\"embers\"");
    assert_contains(json, "\"lifetime\": 0.99,");
    assert_contains(json, "\"size\": 0.4077 ");
    assert_contains(json, "\"#ff800080\"");
    fv_json_free(json);
    import_result_free(&result);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(values_run_straight_from_start_to_finish),
        scratch_test(a_finish_size_of_minus_one_keeps_the_size_in_cocos2d_only),
        scratch_test(sizes_fill_their_range),
        scratch_test(clamped_values_keep_their_average),
        scratch_test(channels_vary_apart),
        scratch_test(blend_factors_choose_the_mode),
        scratch_test(sprites_can_face_their_direction),
        scratch_test(each_approximation_is_noted),
        scratch_test(the_text_is_short),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
