// Each line is PATH=JSON, an edit of an effect that is playing.
#include "fuzz/fuzz.h"

#include <stdlib.h>

static const char members[] =
    "'parameters': {'p': 1}, 'palettes': {'main': [[0, '#f00'], [1, '#00f']]},"
    "'decals': {'splat': {'size': 0.3}},"
    "'emitters': [{'name': 'a', 'spawn': {'rate': 90, 'bursts': [{'count': 5}]},"
    " 'start': {'speed': {'min': 1, 'max': 2}}, 'data': {'heat': 1},"
    " 'size': {'curve': [[0, 1], [1, 2]]}, 'forces': [{'type': 'drag'}]}, {'name': 'b.c'}]";

enum {
    MOST_EDITS = 8
};

static bool read_nothing(void *user, const char *path, fv_bytes *bytes, fv_error *error) {
    (void)user;
    (void)path;
    (void)bytes;
    return fv_fail(error, FV_ERROR_FILE, "there are no files");
}

static const fv_file_reader no_files = {read_nothing, NULL, NULL};

static void check_text(const fv_effect *effect, const char *expected) {
    char *text = fv_effect_to_json(effect, NULL);
    assert_string_equal(text, expected);
    fv_json_free(text);
}

// Neither a refused edit, nor setting a field to what it is, changes the effect.
static void check_edit(fv_effect *effect, const char *path, const char *json) {
    fv_error error = {0};
    char *before = fv_effect_to_json(effect, NULL);
    char *value = fv_effect_get_json(effect, path, &error);
    if (!value) {
        check_refusal(&error);
    } else if (!fv_effect_set_json(effect, path, value, &no_files, &error)) {
        fail_msg("%s", error.message);
    }
    check_text(effect, before);
    error = (fv_error){0};
    if (!fv_effect_set_json(effect, path, json, &no_files, &error)) {
        check_refusal(&error);
        check_text(effect, before);
    }
    fv_json_free(value);
    fv_json_free(before);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    ledger books = {0};
    fv_world_def def = fuzz_world_def(&books);
    fv_world *world = fv_world_create(&def, NULL);
    fv_effect *effect = try_effect(NULL, members);
    play(world, effect);
    char *text = strndup((const char *)data, size);
    char *rest = NULL;
    char *line = strtok_r(text, "\n", &rest);
    for (int i = 0; line && i < MOST_EDITS; i++, line = strtok_r(NULL, "\n", &rest)) {
        step(world, 0.05);
        size_t length = strcspn(line, "=");
        char *path = strndup(line, length);
        check_edit(effect, path, line[length] ? line + length + 1 : "null");
        free(path);
    }
    step(world, 0.05);
    fv_draw_list *list = fv_draw_list_create(NULL);
    assert_true(fv_world_draw(world, NULL, list));
    check_round_trip(effect, no_files);
    fv_draw_list_destroy(list);
    free(text);
    fv_effect_release(effect);
    fv_world_destroy(world);
    assert_int_equal(books.bytes, 0);
    return 0;
}
