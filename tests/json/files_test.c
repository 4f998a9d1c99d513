// Loading: from the disk, from a pak file, again, and with too little memory.
#include "common/scratch.h"

#include <favilla/favilla.h>

#include <stdlib.h>
#include <string.h>

static const char palette_text[] = STRINGIZE({"favilla": 1, "palette": [[0, [1, 0.5, 0]]]});
static const char effect_text[] =
    STRINGIZE({
    "favilla": 1, "palettes": {"main": "lava.json"},
    "emitters": [{"spawn": {"rate": 10}, "color": {"palette": "main"}}]});

static bool read_pak(void *user, const char *path, fv_bytes *bytes, fv_error *error) {
    const char *text = strcmp(path, "pak/fire.json") == 0   ? effect_text
                       : strcmp(path, "pak/lava.json") == 0 ? palette_text
                                                            : NULL;
    if (!text) {
        return fv_fail(error, FV_ERROR_NOT_FOUND, "not in the pak");
    }
    *bytes = (fv_bytes){strdup(text), strlen(text)};
    assert_int_equal(++*(int *)user, 1);
    return true;
}

static void release_pak(void *user, fv_bytes bytes) {
    --*(int *)user;
    free((void *)bytes.data);
}

static void a_reader_supplies_every_file(void **state) {
    (void)state;
    int open_files = 0;
    fv_json_options options = {.reader = {read_pak, release_pak, &open_files}};
    fv_error error;
    fv_effect *effect = fv_effect_load_with("pak/fire.json", &options, &error);
    assert_true(fv_effect_definition(effect)->palettes[0].ramp.keys[0].color.g == 0.5);
    assert_true(fv_effect_reload(effect, &options.reader, &error));
    assert_true(fv_effect_set_json(effect, "palettes.b", "\"lava.json\"", &options.reader, &error));
    assert_int_equal(fv_effect_definition(effect)->palette_count, 2);
    fv_effect_release(effect);

    assert_null(fv_effect_parse(effect_text, strlen(effect_text), "x/a.json", &options, &error));
    assert_string_equal(error.message, "x/a.json: palettes.main: x/lava.json: not in the pak");
    assert_int_equal(error.status, FV_ERROR_NOT_FOUND);

    fv_palette *palette = fv_palette_load_with("pak/lava.json", &options, &error);
    assert_int_equal(fv_palette_ramp(palette)->key_count, 1);
    fv_palette_release(palette);
    assert_int_equal(open_files, 0);
}

static void files_that_cannot_be_read_say_why(void **state) {
    (void)state;
    fv_error error;
    put_file("folder/fire.json", effect_text);
    assert_null(fv_effect_load("folder", &error));
    assert_string_equal(error.message, "folder: this is a directory, not a file");
    assert_null(fv_palette_load("none.json", &error));
    assert_string_equal(error.message, "none.json: cannot read: No such file or directory");
    assert_int_equal(error.status, FV_ERROR_FILE);
    assert_null(fv_effect_load(NULL, &error));
    assert_null(fv_effect_load("", NULL));

    put_file("folder/lava.json", "{\n,}");
    assert_null(fv_effect_load("folder/fire.json", &error));
    assert_contains(error.message, "folder/fire.json: palettes.main: folder/lava.json:2:1: ");
}

static void a_reload_reaches_instances_and_a_failed_one_changes_nothing(void **state) {
    (void)state;
    put_file("fire.json", effect_text);
    put_file("lava.json", palette_text);
    fv_effect *effect = load_effect("fire.json");
    fv_world *world = fv_world_create(NULL, NULL);
    fv_play(world, effect, NULL);

    fv_error error;
    put_file("fire.json", "{\"favilla\": 1, \"emitters\": [{\"spawn\": {\"rat");
    assert_false(fv_effect_reload(effect, NULL, &error));
    assert_contains(error.message, "fire.json:1:44: the text ends early");
    assert_true(fv_world_step(world, 1));
    assert_int_equal(fv_world_get_stats(world).born, 10);

    put_file("fire.json", STRINGIZE({"favilla": 1, "emitters": [{"spawn": {"rate": 100}}]}));
    assert_true(fv_effect_reload(effect, NULL, &error));
    assert_true(fv_world_step(world, 1));
    assert_int_equal(fv_world_get_stats(world).born, 110);
    fv_world_destroy(world);
    fv_effect_release(effect);
}

static void get_and_set_take_text(void **state) {
    (void)state;
    const char *text = STRINGIZE({"favilla": 1, "emitters": [{}]});
    const char *path = "emitters[0].start.size";
    fv_effect *effect = fv_effect_parse(text, strlen(text), NULL, NULL, NULL);
    fv_error error;
    assert_false(fv_effect_reload(effect, NULL, &error));
    assert_true(fv_effect_set_json(effect, path, "{\"max\":2,\"min\":0.1}", NULL, &error));
    assert_false(fv_effect_set_json(effect, path, "{\"min\": 3,}", NULL, &error));
    assert_contains(error.message, "emitters[0].start.size:1:10: trailing comma");
    assert_false(fv_effect_set_json(effect, path, "true", NULL, &error));
    assert_null(fv_effect_get_json(effect, "emitters[1]", &error));

    char *size = fv_effect_get_json(effect, path, &error);
    assert_string_equal(size, "{ \"min\": 0.1, \"max\": 2 }");
    fv_json_free(size);
    char *start = fv_effect_get_json(effect, "emitters[0].start", &error);
    assert_contains(start, "\"lifetime\": 1");
    fv_json_free(start);
    fv_effect_release(effect);
}

typedef struct budget {
    int allocations_left;
    size_t bytes_held;
} budget;

static void *allocate_within(void *user, size_t size) {
    budget *allowed = user;
    if (allowed->allocations_left-- <= 0) {
        return NULL;
    }
    allowed->bytes_held += size;
    return malloc(size);
}

static void release_within(void *user, void *memory, size_t size) {
    ((budget *)user)->bytes_held -= size;
    free(memory);
}

static void every_allocation_may_fail(void **state) {
    (void)state;
    put_file("fire.json", effect_text);
    put_file("lava.json", palette_text);
    int allocations = 0;
    for (bool saved = false; !saved; allocations++) {
        budget allowed = {allocations, 0};
        fv_json_options options = {.allocator = {allocate_within, release_within, &allowed}};
        fv_error error = {0};
        fv_effect *effect = fv_effect_load_with("fire.json", &options, &error);
        saved = effect && fv_effect_reload(effect, NULL, &error) &&
                fv_effect_save(effect, "copy.json", &error);
        assert_int_equal(error.status, saved ? FV_OK : FV_ERROR_MEMORY);
        fv_effect_release(effect);
        assert_int_equal(allowed.bytes_held, 0);
    }
    assert_true(allocations > 5);
}

static void a_long_path_leaves_room_for_the_cause(void **state) {
    (void)state;
    static const char folder[] = "\xe7\x81\xab/"; // One character, and a slash.
    char path[FV_MAX_PATH] = "";
    for (size_t end = 0; end + sizeof folder < sizeof path; end += strlen(folder)) {
        memcpy(path + end, folder, sizeof folder);
        fv_error error;
        assert_null(fv_json_load(path, NULL, &error));
        assert_memory_equal(error.message, folder, strlen(folder));
        assert_contains(error.message, "/: cannot read: No such file or directory");

        // JSON refuses text that has half a character.
        fv_tree message = {.type = FV_TREE_STRING, .string = error.message};
        char *quoted = fv_json_write(&message, NULL, NULL);
        assert_non_null(quoted);
        fv_json_free(quoted);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_reader_supplies_every_file),
        scratch_test(files_that_cannot_be_read_say_why),
        scratch_test(a_reload_reaches_instances_and_a_failed_one_changes_nothing),
        cmocka_unit_test(get_and_set_take_text),
        scratch_test(every_allocation_may_fail),
        scratch_test(a_long_path_leaves_room_for_the_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
