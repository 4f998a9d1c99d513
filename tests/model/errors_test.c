// Bad files get one line that names the file and the cause.
#include "support.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void check_refused(const char *path, const char *cause) {
    fv_error error = {0};
    assert_null(model_load(path, &error));
    assert_int_equal(strncmp(error.message, path, strlen(path)), 0);
    assert_contains(error.message, cause);
}

// The arm, with the first `from` in its text changed to `to`.
static void check_arm_refused(const char *from, const char *to, const char *cause) {
    put_arm("arm.gltf");
    char *text = get_file("arm.gltf");
    char *place = strstr(text, from);
    assert_non_null(place);
    char changed[8192];
    snprintf(changed, sizeof changed, "%.*s%s%s", (int)(place - text), text, to,
             place + strlen(from));
    put_file("arm.gltf", changed);
    free(text);
    check_refused("arm.gltf", cause);
}

static void files_that_are_no_models(void **state) {
    (void)state;
    check_refused("gone.glb", "No such file");
    put_file("model.blend", "BLENDER");
    check_refused("model.blend", "must be a .gltf, .glb, .fbx or .obj");
    put_file("empty.fbx", "");
    check_refused("empty.fbx", "it is empty");
    put_file("text.fbx", "This is a note about a model, and not the model.");
    check_refused("text.fbx", "cannot be read as a model");
    put_file("text.gltf", "{\n\"asset\": oops}");
    check_refused("text.gltf", "line 2");
    put_file("lines.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nl 1 2 3\n");
    check_refused("lines.obj", "no triangles");
    put_file("range.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 9\n");
    check_refused("range.obj", "out of range");
    put_file("short.obj", "v 0 0 0\r\nv 1 0\r\nv 0 1 0\r\nv 4 4 4\r\nf 1 2 3\r\n");
    check_refused("short.obj", "line 2: \"v\" cannot have 2 numbers");
    put_file("word.obj", "v 0 0 0\nv 1 0 0\nv 0 x 0\nv 4 4 4\nf 1 2 3\n");
    check_refused("word.obj", "line 3: \"x\" is not a number");
    put_file("cut.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\nf 1 2");
    check_refused("cut.obj", "line 5: \"f\" cannot have 2 corners");
    put_bytes("wide.obj", "\xff\xfev\0 \0", 6);
    check_refused("wide.obj", "save it as UTF-8");
    put_file("nan.obj", "v nan 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    check_refused("nan.obj", "not finite");
}

static void faults_in_gltf(void **state) {
    (void)state;
    check_arm_refused("\"2.0\"", "\"1.0\"", "only glTF 2");
    check_arm_refused("\"byteLength\": ", "\"byteLength\": 9", "buffers is cut short");
    check_arm_refused("arm.gltf.bin", "gone.bin", "gone.bin");
    check_arm_refused("\"count\": 6", "\"count\": 2000000000", "the limit is");
    check_arm_refused("\"count\": 6", "\"count\": 5", "an index is out of range");
    check_arm_refused("\"WEIGHTS_0\": 3", "\"WEIGHTS_0\": 2", "WEIGHTS_0 is stored as integers");
    check_arm_refused("\"POSITION\": 0", "\"POSITION\": 70", "POSITION does not exist");
    check_arm_refused("[1, 2], \"inv", "[1, 2, 3], \"inv", "fewer inverse bind matrices");
    check_arm_refused("\"nodes\": [0, 1]", "\"nodes\": [0]", "joints is not in the scene");
    check_arm_refused("\"children\": [3]", "\"children\": [1]", "recursive");
    check_arm_refused("\"scenes\"",
                      "\"extensionsRequired\": [\"EXT_meshopt_compression\"], \"scenes\"",
                      "needs the extension EXT_meshopt_compression");
}

static void a_huge_file_is_refused(void **state) {
    (void)state;
    put_file("huge.obj", "");
    assert_int_equal(truncate("huge.obj", MAX_MODEL_BYTES + 1L), 0);
    check_refused("huge.obj", "256 MiB");
}

static void a_file_that_is_cut_short_says_so(void **state) {
    (void)state;
    size_t size;
    char *bytes = get_bytes(real_model("RiggedSimple.glb"), &size);
    for (size_t kept = 4; kept < size; kept = kept * 3 / 2) {
        put_bytes("cut.glb", bytes, kept);
        check_refused("cut.glb", "cut short");
    }
    free(bytes);
}

// Whatever digit changes, the file is refused or gives a model that can be posed.
static void changed_digits_never_crash(void **state) {
    (void)state;
    put_arm("arm.gltf");
    char *text = get_file("arm.gltf");
    int refused = 0;
    for (char *c = text; *c != '\0'; c++) {
        char original = *c;
        if (original < '0' || original > '9') {
            continue;
        }
        *c = (char)('0' + (original + 1 + (c - text) % 9 - '0') % 10);
        put_file("arm.gltf", text);
        *c = original;
        model *loaded = model_load("arm.gltf", NULL);
        if (loaded) {
            assert_true(isfinite(posed_bounds(loaded, loaded->clip_count - 1, 0.5).max.y));
        }
        refused += !loaded;
        model_free(loaded);
    }
    assert_true(refused > 20);
    free(text);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(files_that_are_no_models),   scratch_test(faults_in_gltf),
        scratch_test(a_huge_file_is_refused),     scratch_test(a_file_that_is_cut_short_says_so),
        scratch_test(changed_digits_never_crash),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
