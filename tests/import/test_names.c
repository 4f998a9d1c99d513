// Whatever a file calls things, the effect that comes of it can be saved.
#include "support.h"

#include <plist/plist.h>
#include <stdio.h>
#include <stdlib.h>

static void check_name(const char *path, const char *expected) {
    import_result result = import_ok(path);
    assert_string_equal(emitter_of(&result)->name, expected);
    assert_true(fv_effect_save(result.effect, "saved.json", NULL));
    import_result_free(&result);
}

static void bytes_that_are_not_utf8_are_replaced(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"Fum\xe9s", "Fum_s"},
        {"Fum\xc3\xa9s \xe7\x81\xab \xf0\x9f\x94\xa5",
         "Fum\xc3\xa9s \xe7\x81\xab \xf0\x9f\x94\xa5"},
        {"cut \xe7\x81", "cut __"},
        {"long \xc0\xaf", "long __"},
        {"half \xed\xa0\x80", "half ___"},
        {"past \xf4\x90\x80\x80", "past ____"},
    };
    for (int i = 0; i < COUNT_OF(cases); i++) {
        char text[128];
        snprintf(text, sizeof text, "[gd_scene format=3]\n[node name=\"%s\" type=\"%s\"]\n",
                 cases[i][0], "CPUParticles2D");
        put_file("scene.tscn", text);
        check_name("scene.tscn", cases[i][1]);
    }
}

static void a_binary_plists_name_is_cleaned_too(void **state) {
    (void)state;
    plist_t list = plist_new_dict();
    plist_dict_set_item(list, "maxParticles", plist_new_uint(100));
    plist_dict_set_item(list, "particleLifespan", plist_new_real(2));
    plist_dict_set_item(list, "configName", plist_new_string("two\tX"));
    char *bytes = NULL;
    uint32_t size = 0;
    plist_to_bin(list, &bytes, &size);
    for (uint32_t i = 1; i < size; i++) {
        bytes[i] = bytes[i - 1] == '\t' && bytes[i] == 'X' ? '\xe9' : bytes[i];
    }
    put_bytes(PLIST, bytes, size);
    free(bytes);
    plist_free(list);
    check_name(PLIST, "two__");
}

int main(void) {
    const struct CMUnitTest tests[] = {scratch_test(bytes_that_are_not_utf8_are_replaced),
                                       scratch_test(a_binary_plists_name_is_cleaned_too)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
