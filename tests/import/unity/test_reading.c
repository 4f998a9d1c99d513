// Files as they really arrive, and files that are wrong.
#include "prefab.h"

#include <stdlib.h>
#include <string.h>

#define BLOCK_FORM                                                                                 \
    "%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n--- !u!1 &-8\nGameObject:\n  m_Name: "             \
    "\"\\u706B\"\n"                                                                                \
    "--- !u!114 &3\nMonoBehaviour:\n  text: 'Unity writes: what\nYAML forbids' here\n"             \
    "--- !u!198 &9223372036854775807\nParticleSystem:\n  m_GameObject: {fileID: -8}\n"             \
    "  lengthInSec: .5\n  InitialModule:\n    startLifetime:\n      scalar: Infinity\n"

static void assert_reads_block_form(const char *text) {
    put_file(PREFAB, text);
    const fv_emitter_def *emitter = emitter_named(import_kept(PREFAB), "\xe7\x81\xab");
    assert_true(emitter->duration == 0.5 && emitter->start.lifetime.min.constant == FV_MAX_SECONDS);
}

static void line_ends_and_byte_order_marks_change_nothing(void **state) {
    (void)state;
    assert_reads_block_form(BLOCK_FORM);
    char windows[1024] = "\xef\xbb\xbf";
    char *end = windows + strlen(windows);
    for (const char *letter = BLOCK_FORM; *letter; letter++) {
        end += snprintf(end, 3, "%s%c", *letter == '\n' ? "\r" : "", *letter);
    }
    assert_reads_block_form(windows);
    char classic[] = BLOCK_FORM;
    for (char *letter = strchr(classic, '\n'); letter; letter = strchr(letter, '\n')) {
        *letter = '\r';
    }
    assert_reads_block_form(classic);
}

static void a_bad_file_is_told_what_to_do(void **state) {
    (void)state;
    put_bytes(PREFAB,
              "\0\0\x12\x34\0\0\0\x11"
              "2019.4.1f1",
              18);
    assert_refused(PREFAB, FV_ERROR_INVALID, "set Asset Serialization to Force Text");
    static const char *const cases[][2] = {
        {"\xff\xfe%", "UTF-16"},
        {"version https://git-lfs.github.com/spec/v1\n", "git lfs pull"},
        {BLOCK_FORM "<<<<<<< HEAD\n", "merge conflict"},
        {"{}", "not a Unity file"},
        {BLOCK_FORM "  looping: yes\n", "line 17: looping: expected a number, not \"yes\""},
        {BLOCK_FORM "  simulationSpeed: 1,5\n", "line 17: simulationSpeed: expected a number"},
        {BLOCK_FORM "  range: {x: 1,5, y: 2}\n", "line 17: a number has a decimal comma"},
        {BLOCK_FORM "  range: {x: 1\n", "line 18: bad YAML"},
        {BLOCK_FORM "  a: &a 1\n  b: *a\n", "line 18: an alias"},
        {"--- !u!198 &1\n", "line 2: the file is cut short"},
        {"--- !u!198\n", "line 1: the object has no &number"},
    };
    for (int i = 0; i < COUNT_OF(cases); i++) {
        put_file(PREFAB, cases[i][0]);
        assert_refused(PREFAB, FV_ERROR_INVALID, cases[i][1]);
    }
    put_file(PREFAB, BLOCK_FORM "  a: [[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[");
    assert_refused(PREFAB, FV_ERROR_LIMIT, "limit of 32 levels");
    put_file(PREFAB, "--- !u!1 &1\nGameObject: {}\n");
    assert_refused(PREFAB, IMPORT_NO_PARTICLES,
                   "there is no Particle System in it; import the prefab");
    put_file(PREFAB, "--- !u!2083052967 &1\nVisualEffect: {}\n");
    assert_refused(PREFAB, IMPORT_NO_PARTICLES, "it has a Visual Effect Graph");
}

// Each # becomes a number, and each $ a MinMaxCurve.
static const char wild_settings[] =
    "lengthInSec: #, simulationSpeed: #, looping: #, prewarm: #, startDelay: $, moveWithTransform: "
    "#, scalingMode: #, "
    "InitialModule: {startLifetime: $, startSpeed: $, startSize: $, startSizeY: $, size3D: #, "
    "rotation3D: #, "
    "startRotation: $, startRotationX: $, gravityModifier: $, maxNumParticles: #, startColor: "
    "{minMaxState: #, "
    "maxColor: {r: #, a: #}, maxGradient: {m_Mode: #, m_NumColorKeys: #, ctime1: #, key1: {r: #, "
    "a: #}}}}, "
    "ShapeModule: {enabled: 1, type: #, angle: #, length: #, radiusThickness: #, radius: {value: "
    "#, mode: #, spread: #}, "
    "arc: {value: #, mode: #, spread: #, speed: $}, m_Scale: {x: #, y: #}, m_Position: {x: #}, "
    "randomPositionAmount: #}, "
    "EmissionModule: {enabled: #, rateOverTime: $, rateOverDistance: $, m_Bursts: [{time: #, "
    "countCurve: $, "
    "cycleCount: #, repeatInterval: #, probability: #}]}, SizeModule: {enabled: #, curve: $, y: $, "
    "separateAxes: #}, "
    "RotationModule: {enabled: #, curve: $, x: $, separateAxes: #}, SizeBySpeedModule: {enabled: "
    "#, curve: $, "
    "range: {x: #, y: #}}, UVModule: {enabled: #, tilesX: #, tilesY: #, timeMode: #, "
    "frameOverTime: $, startFrame: $, "
    "cycles: #, animationType: #, rowIndex: #, rowMode: #, fps: #}, VelocityModule: {enabled: #, "
    "x: $, orbitalY: $, "
    "radial: $, speedModifier: $}, ForceModule: {enabled: #, y: $}, ClampVelocityModule: {enabled: "
    "#, magnitude: $, "
    "dampen: #, drag: $, separateAxis: #, multiplyDragByParticleSize: #, "
    "multiplyDragByParticleVelocity: #}, "
    "NoiseModule: {enabled: #, strength: $, separateAxes: #, frequency: #, octaves: #, "
    "scrollSpeed: $}, "
    "CollisionModule: {enabled: #, type: 1, m_Bounce: $, m_Dampen: $, radiusScale: #}, "
    "TrailModule: {enabled: #, mode: #, ratio: #, lifetime: $, widthOverTrail: $, "
    "sizeAffectsWidth: #}, "
    "SubModule: {enabled: #, subEmitters: [{emitter: {fileID: 22}, type: #, properties: #, "
    "emitProbability: #}]}";

static void put_wild(FILE *out, const char *pattern, uint32_t *seed) {
    static const double usual[] = {0, 0, 1, 1, 1, 2, 3, 4, 0.5, 0.01, -1, 1e-7, 12, 17, 360};
    for (; *pattern; pattern++) {
        if (*pattern == '#') {
            fprintf(out, "%g", usual[(int)random_between(seed, 0, COUNT_OF(usual))]);
        } else if (*pattern == '$') {
            put_wild(out,
                     "{minMaxState: #, scalar: #, minScalar: #, maxCurve: {m_Curve: [{time: 0, "
                     "value: #, "
                     "outSlope: #}, {time: #, value: #, weightedMode: #, inWeight: #}]}}",
                     seed);
        } else {
            fputc(*pattern, out);
        }
    }
}

static char *roll(const char *pattern, uint32_t *seed) {
    char *text;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    put_wild(out, pattern, seed);
    fclose(out);
    return text;
}

// Unity's editor takes nearly any number, and so no mix of them may fail our own checks.
static void any_settings_give_an_effect(void **state) {
    (void)state;
    uint32_t seed = 9;
    FILE *material = start_asset("game/Assets/dot.mat", MATERIAL);
    add_object(material, 21, 1,
               "m_SavedProperties: {m_TexEnvs: [{_MainTex: {m_Texture: {fileID: 1, guid: " TEXTURE
               "}}}]}");
    fclose(material);
    put_meta("game/Assets/dot.tga", TEXTURE, "");
    put_bytes("game/Assets/dot.tga", "\0\0\3\0\0\0\0\0\0\0\0\0\1\0\1\0\x08\0\xff", 19);
    for (int round = 0; round < 150; round++) {
        char *texts[2][3];
        test_system systems[2];
        for (int i = 0; i < 2; i++) {
            texts[i][0] =
                roll("m_LocalScale: {x: #, y: #, z: #}, m_LocalRotation: {x: #, w: #}", &seed);
            texts[i][1] = roll(wild_settings, &seed);
            texts[i][2] = roll("m_RenderMode: #, m_RenderAlignment: #, m_LengthScale: #, "
                               "m_VelocityScale: #, m_Pivot: {y: #}, "
                               "m_MinParticleSize: #, m_MaxParticleSize: #, "
                               "m_Materials: [{fileID: 1, guid: " MATERIAL "}]",
                               &seed);
            systems[i] =
                (test_system){10 + 10 * i, NULL, NULL, texts[i][0], texts[i][1], texts[i][2]};
        }
        assert_in_range(fv_effect_definition(import_systems(systems, 2)->effect)->emitter_count, 2,
                        4);
        for (int i = 0; i < 6; i++) {
            free(texts[i / 3][i % 3]);
        }
    }
}

static void a_damaged_file_gives_an_effect_or_a_message(void **state) {
    (void)state;
    char text[] = BLOCK_FORM;
    uint32_t seed = 4;
    for (size_t length = 1; length < sizeof text; length++) {
        size_t at = (size_t)random_between(&seed, 0, length);
        char saved = text[at];
        text[at] = (char)random_between(&seed, 0, 127);
        put_bytes(PREFAB, text, length);
        text[at] = saved;
        import_result result;
        fv_error error;
        if (!import_file(PREFAB, &result, &error)) {
            assert_contains(error.message, PREFAB ": ");
        }
        import_result_free(&result);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(line_ends_and_byte_order_marks_change_nothing),
        scratch_test(a_bad_file_is_told_what_to_do),
        scratch_test(any_settings_give_an_effect),
        scratch_test(a_damaged_file_gives_an_effect_or_a_message),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
