// favilla shaders, whose output glslang must accept, and what check says about shaders.
#include "run.h"

#include <favilla/shading.h>

#include <glob.h>
#include <inttypes.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define MOST_FILES 1024

extern char **environ;

static void put_effect(const char *members) {
    char text[4096];
    snprintf(text, sizeof text, "{\"favilla\": 1, %s}", members);
    put_file("fx.json", text);
}

static fv_tree *write_shaders(const char *file, const char *manifest) {
    char line[256];
    snprintf(line, sizeof line, "shaders %s -o made/deep", file);
    assert_string_equal(run(line)->err, "");
    fv_tree *tree = fv_json_load(manifest, NULL, NULL);
    assert_non_null(tree);
    return tree;
}

/// Runs glslang once, on its options and then on all the files that match.
static void assert_accepted(char *const options[2], const char *pattern) {
    glob_t found;
    assert_int_equal(glob(pattern, 0, NULL, &found), 0);
    char *arguments[MOST_FILES + 4] = {GLSLANG, options[0], options[1]};
    assert_in_range(found.gl_pathc, 2, MOST_FILES);
    memcpy(arguments + 3, found.gl_pathv, found.gl_pathc * sizeof(char *));
    pid_t child = 0;
    int status = -1;
    assert_int_equal(posix_spawn(&child, GLSLANG, NULL, NULL, arguments, environ), 0);
    waitpid(child, &status, 0);
    globfree(&found);
    assert_int_equal(status, 0);
}

/// Vulkan's are linked in pairs and made into SPIR-V.
static void assert_all_compile(void) {
    assert_accepted((char *[]){"--quiet", "-t"}, "made/deep/*.gl*");
    glob_t found;
    assert_int_equal(glob("made/deep/*.vulkan.vert", 0, NULL, &found), 0);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        memcpy(strstr(found.gl_pathv[i], "vert"), "*", 2);
        assert_accepted((char *[]){"--quiet", "-V"}, found.gl_pathv[i]);
    }
    globfree(&found);
}

static void the_librarys_shaders_compile(void **state) {
    (void)state;
    glob_t found;
    assert_int_equal(symlink(SOURCE_DIR "/effects", "effects"), 0);
    assert_int_equal(glob("effects/*.json", 0, NULL, &found), 0);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        char manifest[256];
        const char *name = found.gl_pathv[i] + strlen("effects/");
        snprintf(manifest, sizeof manifest, "made/deep/%.*s.shaders.json", (int)strcspn(name, "."),
                 name);
        fv_json_free(write_shaders(found.gl_pathv[i], manifest));
    }
    globfree(&found);
    assert_all_compile();
}

#define CUSTOM_SHADER                                                                              \
    "uniform sampler2D mask;\n"                                                                    \
    "uniform float gain = 2.0;\n"                                                                  \
    "uniform vec3 wind;\n"                                                                         \
    "void vertex(inout Vertex v) { v.position += wind * data_push(); }\n"                          \
    "void fragment(inout Fragment f) { f.color *= gain * texture(mask, f.uv).rgb; }\n"

static void every_render_type_compiles(void **state) {
    (void)state;
    put_file("a.glsl", CUSTOM_SHADER);
    put_effect(STRINGIZE(
        "palettes": {"p": [[0, "#fff"]]},
        "emitters": [
            {"render": {"type": "billboard", "distortion": 0.1}},
            {"render": {"type": "stretched", "blend": "overlay", "snap": true}},
            {"render": {"type": "horizontal", "soft": 1, "erosion": 0.1}},
            {"render": {"type": "vertical", "flipbook": {"columns": 2, "blend": true}}},
            {"render": {"type": "free", "palette": "p", "pivot": [0, 1, 0]}},
            {"render": {"type": "mesh", "lit": true, "shader": "a.glsl"}, "data": {"push": 1}},
            {"render": {"type": "none"}}],
        "decals": {"splat": {"render": {"shader": "a.glsl", "lit": true}}}));
    fv_tree *manifest = write_shaders("fx.json", "made/deep/fx.shaders.json");
    assert_int_equal(at(manifest, "pipelines")->count, 9);
    assert_true(at(manifest, "pipelines.6.opaque_part")->boolean);
    assert_string_equal(at(manifest, "pipelines.8.decal")->string, "splat");
    assert_true(at(manifest, "pipelines.8.skinned")->boolean);
    assert_string_equal(at(manifest, "pipelines.5.primitive")->string, "triangles");
    fv_json_free(manifest);
    assert_all_compile();
}

static char *stage_text(const fv_tree *pipeline, const char *stage) {
    char path[256];
    snprintf(path, sizeof path, "made/deep/%s", at(pipeline, stage)->string);
    return get_file(path);
}

static void the_manifest_says_how_to_draw(void **state) {
    (void)state;
    put_file("a.glsl", CUSTOM_SHADER);
    put_effect(STRINGIZE("emitters": [
        {"name": "../../escape", "render": {"type": "stretched", "blend": "subtract"}},
        {"render": {"shader": "a.glsl", "soft": 1}}]));
    put_scene(STRINGIZE("instances": [{"effect": "fx.json"}, {"effect": "fx.json"}]));
    fv_tree *manifest = write_shaders("scene.json", "made/deep/scene.shaders.json");
    assert_int_equal(at(manifest, "pipelines")->count, 2);
    const fv_tree *plain = at(manifest, "pipelines.0");
    assert_string_equal(at(plain, "emitter")->string, "../../escape");
    assert_null(strchr(at(plain, "gl.vertex")->string, '/'));
    assert_string_equal(at(plain, "blend.color.equation")->string, "reverse_subtract");
    assert_string_equal(at(plain, "attributes.4.source")->string, "velocity");
    assert_value(plain, "attributes.4.stride", 16);
    assert_int_equal(at(plain, "bindings")->count, 3);

    fv_effect *effect = load_effect("fx.json");
    char key[17];
    snprintf(key, sizeof key, "%016" PRIx64,
             fv_pipeline_key(&(fv_pipeline){.material = fv_effect_material(effect, 0)}));
    assert_string_equal(at(plain, "pipeline_key")->string, key);
    fv_effect_release(effect);

    const fv_tree *custom = at(manifest, "pipelines.1");
    const fv_tree *bindings = at(custom, "bindings");
    const fv_tree *mask = &bindings->items[bindings->count - 1];
    assert_string_equal(at(mask, "name")->string, "mask");
    assert_value(mask, "set", 1);
    assert_value(mask, "binding", FV_BINDING_USER_TEXTURES);
    assert_string_equal(at(custom, "uniforms.1.name")->string, "wind");
    assert_value(custom, "uniforms.1.offset", sizeof(fv_batch_uniforms) + 16);
    char *text = stage_text(custom, "gles.fragment");
    assert_contains(text, "#version 300 es");
    assert_contains(text, "texture(mask");
    free(text);
    fv_json_free(manifest);
}

static void a_link_in_the_folder_is_replaced_and_not_followed(void **state) {
    (void)state;
    put_effect(STRINGIZE("emitters": [{}]));
    put_file("made/deep/other", "");
    put_file("precious", "kept");
    assert_int_equal(symlink("../../precious", "made/deep/fx.shaders.json"), 0);
    fv_json_free(write_shaders("fx.json", "made/deep/fx.shaders.json"));
    char *text = get_file("precious");
    assert_string_equal(text, "kept");
    free(text);

    put_effect(STRINGIZE("emitters": [{"render": {"shader": "none.glsl"}}]));
    assert_refused("shaders fx.json -o new", 1, "none.glsl");
    assert_int_equal(access("new", F_OK), -1);
}

static void check_follows_shaders_meshes_and_textures(void **state) {
    (void)state;
    // A Targa image of one grey pixel.
    static const unsigned char pixel[] = {0, 0, 3, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 1, 0, 8, 0, 99};
    put_effect(STRINGIZE("emitters": [{"name": "rocks", "data": {"Push": 1}, "render": {
        "type": "mesh", "mesh": "a.obj", "shader": "a.glsl", "textures": {"mask": "a.tga"}}}]));
    assert_refused("check fx.json", 1, "a.tga");
    put_bytes("a.tga", pixel, sizeof pixel);
    assert_refused("check fx.json", 1, "a.obj");
    put_file("a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    assert_refused("check fx.json", 1, "a.glsl");
    put_file("a.glsl", "#include \"lib/b.glsl\"\n");
    assert_refused("check fx.json", 1, "lib/b.glsl");
    put_file("lib/b.glsl", "\nvoid fragment(inout Fragment f) { f.colour *= 2.0; }\n");
    assert_refused("check fx.json", 1, "lib/b.glsl:2");

    put_file("lib/b.glsl", CUSTOM_SHADER);
    const outcome *result = run("check fx.json --deps");
    assert_int_equal(result->status, 0);
    assert_string_equal(result->out, "a.tga\na.obj\na.glsl\nlib/b.glsl\n");
    assert_contains(result->err, "lib/b.glsl:4: emitter \"rocks\" has no channel \"push\"");
    assert_contains(result->err, "reads zero; did you mean \"Push\"?\n");
    assert_contains(result->err, "has no uniform \"wind\"");
    assert_true(!strstr(result->err, "gain") && !strstr(result->err, "mask"));
}

static void what_a_timeline_sets_is_checked_and_written(void **state) {
    (void)state;
    put_scene(STRINGIZE("instances": [{"name": "a", "effect": "dot.json"}], "timeline": [
        {"time": 1, "set": "a", "path": "emitters[0].start.size", "value": 2},
        {"time": 2, "set": "a", "path": "emitters[0].render.shader", "value": "late.glsl"}]));
    put_file("late.glsl", "\nvoid fragment(inout Fragment f) { f.alpha = oops; }");
    assert_refused("check scene.json", 1, "late.glsl:2");

    put_file("late.glsl", "void fragment(inout Fragment f) { f.alpha = 0.375; }");
    fv_tree *manifest = write_shaders("scene.json", "made/deep/scene.shaders.json");
    assert_int_equal(at(manifest, "pipelines")->count, 2);
    char *text = stage_text(at(manifest, "pipelines.1"), "gl.fragment");
    assert_contains(text, "f.alpha = 0.375;");
    free(text);
    fv_json_free(manifest);
}

static void check_notes_what_runs_only_on_the_desktop(void **state) {
    (void)state;
    put_effect(STRINGIZE("emitters": [{"render": {"shader": "a.glsl"}}]));
    put_file("a.glsl", "\nvoid fragment(inout Fragment f) { f.alpha *= 2.0; }");
    assert_string_equal(run("check fx.json")->err, "");
    put_file("a.glsl", "\nvoid fragment(inout Fragment f) { f.alpha *= 2; }");
    const outcome *result = run("check fx.json");
    assert_int_equal(result->status, 0);
    assert_contains(result->err, "note: it will not run on OpenGL ES or WebGL: a.glsl:2:");
}

static void with_no_driver_check_does_what_it_can(void **state) {
    (void)state;
    put_effect(STRINGIZE("emitters": [{"render": {"shader": "a.glsl"}}]));
    setenv("__EGL_VENDOR_LIBRARY_FILENAMES", "no-driver.json", 1);
    put_file("a.glsl", "void fragment(inout Fragment f) {");
    assert_refused("check fx.json", 1, "a.glsl:1");
    put_file("a.glsl", "void fragment(inout Fragment f) {}");
    const outcome *result = run("check fx.json");
    unsetenv("__EGL_VENDOR_LIBRARY_FILENAMES");
    assert_string_equal(result->out, "fx.json: ok\n");
    assert_contains(result->err, "note: its shaders were not compiled");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(the_librarys_shaders_compile),
        scratch_test(every_render_type_compiles),
        scratch_test(the_manifest_says_how_to_draw),
        scratch_test(a_link_in_the_folder_is_replaced_and_not_followed),
        scratch_test(check_follows_shaders_meshes_and_textures),
        scratch_test(what_a_timeline_sets_is_checked_and_written),
        scratch_test(check_notes_what_runs_only_on_the_desktop),
        scratch_test(with_no_driver_check_does_what_it_can),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
