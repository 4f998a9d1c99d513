// Files as people really save them, and bad ones.
#include "support.h"

#include <favilla/json.h>
#include <plist/plist.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define CLEAN BASIC "speed=12.5 gravity.x=-0.25 finishParticleSize=8 finishParticleSizeVariance=2"

static const char *const paths[] = {PLIST, PEX};

static char *convert(const char *path) {
    import_result result = import_ok(path);
    char *json = fv_effect_to_json(result.effect, NULL);
    import_result_free(&result);
    return json;
}

// The file as it stands must give what CLEAN gives in its place.
static void assert_same_as_clean(const char *path) {
    char *actual = convert(path);
    write_settings(path, CLEAN);
    char *expected = convert(path);
    assert_string_equal(actual, expected);
    fv_json_free(actual);
    fv_json_free(expected);
}

typedef enum saving {
    BYTE_ORDER_MARK,
    CRLF,
    UTF16_LITTLE,
    UTF16_BIG,
    SAVING_COUNT
} saving;

static void save_again(const char *path, saving way) {
    static const char *const marks[] = {"\xef\xbb\xbf", "", "\xff\xfe", "\xfe\xff"};
    char *text = get_bytes(path, NULL);
    FILE *file = fopen(path, "wb");
    fputs(marks[way], file);
    for (const char *letter = text; *letter; letter++) {
        if (way == UTF16_BIG || (way == CRLF && *letter == '\n')) {
            fputc(way == CRLF ? '\r' : 0, file);
        }
        fputc(*letter, file);
        if (way == UTF16_LITTLE) {
            fputc(0, file);
        }
    }
    fclose(file);
    free(text);
}

static void other_ways_of_saving_give_the_same(void **state) {
    (void)state;
    for (int i = 0; i < 2; i++) {
        for (int way = 0; way < SAVING_COUNT; way++) {
            write_settings(paths[i], CLEAN);
            save_again(paths[i], (saving)way);
            assert_same_as_clean(paths[i]);
        }
    }
}

static void other_spellings_give_the_same(void **state) {
    (void)state;
    for (int i = 0; i < 2; i++) {
        write_settings(paths[i], "MAXPARTICLES=1e2 particleLifeSpan=+2.000 speed=12,5 speed=12.5 "
                                 "gravity.X=-0,250 angle= finishparticlesize=8 "
                                 "FinishParticleSizeVariance=2");
        assert_same_as_clean(paths[i]);
    }
    assert_true(import_recognizes("a.b/FIRE.PList"));
    assert_false(import_recognizes("a.pex/fire.json"));
}

static void a_pex_element_holds_several_settings(void **state) {
    (void)state;
    put_file(PEX, "<particleEmitterConfig><!-- by hand -->\n"
                  "<maxParticles value=' 100 '></maxParticles><particleLifeSpan value='2'/>"
                  "<speed>12.5</speed><gravity x='-0.25' y='0'/><finishParticleSize value='8'/>"
                  "<FinishParticleSizeVariance value='2'/></particleEmitterConfig>");
    assert_same_as_clean(PEX);
}

static void write_binary(plist_t list) {
    char *bytes = NULL;
    uint32_t size = 0;
    plist_to_bin(list, &bytes, &size);
    put_bytes(PLIST, bytes, size);
    free(bytes);
    plist_free(list);
}

static plist_t clean_dictionary(void) {
    plist_t list = plist_new_dict();
    plist_dict_set_item(list, "maxParticles", plist_new_uint(100));
    plist_dict_set_item(list, "duration", plist_new_uint((uint64_t)-1));
    plist_dict_set_item(list, "particleLifespan", plist_new_real(2));
    plist_dict_set_item(list, "speed", plist_new_string("12,5"));
    plist_dict_set_item(list, "gravityx", plist_new_real(-0.25));
    plist_dict_set_item(list, "rotationIsDir", plist_new_bool(false));
    plist_dict_set_item(list, "finishParticleSize", plist_new_uint(8));
    plist_dict_set_item(list, "finishParticleSizeVariance", plist_new_real(2));
    return list;
}

static void a_binary_plist_gives_the_same(void **state) {
    (void)state;
    write_binary(clean_dictionary());
    assert_same_as_clean(PLIST);
}

static void bad_values_are_named_with_their_line(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {BASIC "speed=fast", "line 6: speed: \"fast\" is not a number"},
        {BASIC "speed=5px", "line 6: speed: \"5px\" is not a number"},
        {BASIC "speed=1,500", "line 6: speed: the comma in \"1,500\" may mark"},
        {BASIC "speed=1 Speed=2", "line 7: speed: given twice"},
        {BASIC "emitterType=2", "emitterType: expected 0 (gravity) or 1 (radius), not 2"},
        {"maxParticles=5", "particleLifespan: missing"},
    };
    for (int i = 0; i < 2; i++) {
        for (size_t n = 0; n < sizeof cases / sizeof cases[0]; n++) {
            write_settings(paths[i], cases[n][0]);
            assert_refused(paths[i], FV_ERROR_INVALID, cases[n][1]);
        }
        write_settings(paths[i], BASIC "speed=1e999");
        assert_refused(paths[i], FV_ERROR_LIMIT, "line 6: speed: inf is past the limit");
    }
}

static void bad_structure_is_named(void **state) {
    (void)state;
    static const char *const cases[][3] = {
        {PLIST, "", "the file is empty"},
        {PLIST, "<plist><dict>\n<key>speed</key><real>1",
         "line 2, column 24: bad XML: the file ends"},
        {PLIST, "<plist><dict>\n</plist>", "line 2, column 3: bad XML: mismatched tag"},
        {PLIST, "<plist><dict><key>speed</key><array/></dict></plist>", "a number, not a list"},
        {PLIST, "<plist><dict><key>speed</key></dict></plist>", "speed has no value"},
        {PLIST, "<plist><dict><real>1</real></dict></plist>", "<real> has no <key>"},
        {PLIST, "bplist00", "cut short or damaged"},
        {"effect.txt", "", "cannot be imported"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof cases[0]; i++) {
        put_file(cases[i][0], cases[i][1]);
        assert_refused(cases[i][0], FV_ERROR_INVALID, cases[i][2]);
    }
    assert_refused("absent.pex", FV_ERROR_FILE, "No such file");
    assert_int_equal(mkdir("folder.pex", 0777), 0);
    assert_refused("folder.pex", FV_ERROR_FILE, "this is a directory");
}

static void other_files_have_no_particles(void **state) {
    (void)state;
    static const char *const cases[][3] = {
        {PLIST, "<plist>\n<array/></plist>", "line 2: not a particle file: expected <dict>"},
        {PLIST, "<plist><dict><key>frames</key><dict/></dict></plist>", "not a particle file"},
        {PEX, "<particleEmitterConfig><name value='Game'/></particleEmitterConfig>", "not a par"},
        {PEX, "<html/>", "line 1: not a particle file"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof cases[0]; i++) {
        put_file(cases[i][0], cases[i][1]);
        assert_refused(cases[i][0], IMPORT_NO_PARTICLES, cases[i][2]);
    }
}

static void write_repeated(const char *path, const char *start, const char *part, int count) {
    FILE *file = fopen(path, "wb");
    fputs(start, file);
    for (int i = 0; i < count; i++) {
        fputs(part, file);
    }
    fclose(file);
}

static void limits_are_refused(void **state) {
    (void)state;
    put_file(PEX, "<!DOCTYPE a [<!ENTITY b 'bbbb'><!ENTITY c '&b;&b;'>]><a>&c;</a>");
    assert_refused(PEX, FV_ERROR_LIMIT, "line 1: entities");
    write_repeated(PLIST, "<plist><dict><key>a</key>", "<array>", 1000);
    assert_refused(PLIST, FV_ERROR_LIMIT, "limit of 32 levels");
    write_repeated(PEX, "<particleEmitterConfig>", "<speed value='1'/>", 1000);
    assert_refused(PEX, FV_ERROR_LIMIT, "limit of 256 settings");
    assert_int_equal(truncate(PEX, IMPORT_MAX_FILE_BYTES + 1), 0);
    assert_refused(PEX, FV_ERROR_LIMIT, "limit of 32 MiB");

    plist_t nested = clean_dictionary();
    plist_dict_set_item(nested, "frames", plist_new_array());
    write_binary(nested);
    assert_refused(PLIST, IMPORT_NO_PARTICLES, "not one flat list");

    plist_t wide = clean_dictionary();
    char *filler = calloc(IMPORT_MAX_FILE_BYTES / 2, 1);
    plist_dict_set_item(wide, "filler", plist_new_data(filler, IMPORT_MAX_FILE_BYTES / 2));
    free(filler);
    write_binary(wide);
    assert_refused(PLIST, FV_ERROR_LIMIT, "limit of 128 MiB");
}

// Whatever is done to a file, it gives an effect that plays or a message that names it.
static void damage(const char *path, uint32_t *seed) {
    size_t size;
    char *bytes = get_bytes(path, &size);
    for (size_t length = 0; length + 1 < size; length++) {
        put_bytes(path, bytes, length);
        assert_refused(path, FV_ERROR_INVALID, ": ");
    }
    for (int round = 0; round < 500; round++) {
        size_t place = (size_t)random_between(seed, 0, (double)size);
        char original = bytes[place];
        bytes[place] = (char)(int)random_between(seed, 0, 256);
        put_bytes(path, bytes, size);
        bytes[place] = original;

        import_result result;
        fv_error error;
        if (import_file(path, &result, &error)) {
            assert_true(fv_effect_definition(result.effect)->emitter_count == 1);
        } else {
            assert_contains(error.message, path);
        }
        import_result_free(&result);
    }
    free(bytes);
}

static void damaged_files_do_no_harm(void **state) {
    (void)state;
    uint32_t seed = 4;
    for (int i = 0; i < 2; i++) {
        write_settings(paths[i], CLEAN);
        damage(paths[i], &seed);
    }
    write_binary(clean_dictionary());
    damage(PLIST, &seed);
}

// Editors let any of these go negative or wide, and the core takes none of that as it stands.
static void any_numbers_give_an_effect(void **state) {
    (void)state;
    static const char *const keys[] = {"duration",
                                       "angle",
                                       "angleVariance",
                                       "speed",
                                       "speedVariance",
                                       "particleLifespanVariance",
                                       "maxRadius",
                                       "maxRadiusVariance",
                                       "minRadius",
                                       "minRadiusVariance",
                                       "rotatePerSecond",
                                       "startParticleSize",
                                       "startParticleSizeVariance",
                                       "finishParticleSize",
                                       "finishParticleSizeVariance",
                                       "rotationStartVariance",
                                       "rotationEnd",
                                       "startColor.red",
                                       "startColorVariance.red",
                                       "finishColor.alpha",
                                       "finishColorVariance.alpha",
                                       "sourcePositionVariance.x",
                                       "radialAccelVariance",
                                       "tangentialAcceleration"};
    static const double scales[] = {0, 0.001, 1, 500};
    uint32_t seed = 5;
    for (int round = 0; round < 400; round++) {
        char settings[2048];
        int length = snprintf(settings, sizeof settings, BASIC "emitterType=%d", round / 2 % 2);
        for (size_t i = 0; i < sizeof keys / sizeof keys[0]; i++) {
            double scale = scales[(int)random_between(&seed, 0, 4)];
            length += snprintf(settings + length, sizeof settings - length, " %s=%g", keys[i],
                               random_between(&seed, -scale, scale));
        }
        import_result result = import_settings(paths[round % 2], settings);
        assert_true(play_for(&result, 0.05)->stats.born > 0);
        import_result_free(&result);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(other_ways_of_saving_give_the_same),
        scratch_test(other_spellings_give_the_same),
        scratch_test(a_pex_element_holds_several_settings),
        scratch_test(a_binary_plist_gives_the_same),
        scratch_test(bad_values_are_named_with_their_line),
        scratch_test(bad_structure_is_named),
        scratch_test(other_files_have_no_particles),
        scratch_test(limits_are_refused),
        scratch_test(damaged_files_do_no_harm),
        scratch_test(any_numbers_give_an_effect),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
