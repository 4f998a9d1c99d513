// Reading shader files: what is refused, what is found in them, and what makes no difference.
#include "core/support.h"
#include "shading/memory_files.h"

#include <stdio.h>
#include <stdlib.h>

#define HOOK "void fragment(inout Fragment f) { f.alpha = data_x(); }\n"
#define READER_TEST(name) cmocka_unit_test_teardown(name, tidy)

static const fv_material plain = {.palette = -1};
static fv_shader *latest;

static int tidy(void **state) {
    fv_shader_destroy(latest);
    latest = NULL;
    clear_memory_files();
    return clean_up(state);
}

/// It lasts until the next.
static fv_shader *try_load(const char *text, fv_error *error) {
    fv_shader_destroy(latest);
    put_memory_file("fx/s.glsl", text);
    latest = fv_shader_load("fx/s.glsl", &memory_reader, NULL, error);
    return latest;
}

static fv_shader *load(const char *text) {
    fv_error error;
    if (!try_load(text, &error)) {
        fail_msg("%s", error.message);
    }
    return latest;
}

static void assert_refused(const char *text, const char *message) {
    fv_error error;
    assert_null(try_load(text, &error));
    assert_contains(error.message, message);
}

static uint64_t key_of(const char *text, const fv_material *material) {
    return fv_pipeline_program_key(&(fv_pipeline){material, load(text), 0});
}

TEST(files_as_people_save_them_give_the_same_program) {
    uint64_t clean =
        key_of("#define K 2.0\nvoid fragment(inout Fragment f) {\nf.alpha = K;\n}\n", &plain);
    const char *const forms[] = {
        "\xef\xbb\xbf#define K 2.0\r\nvoid fragment(inout Fragment f) {\r\n\tf.alpha = K;\r\n}",
        "#define K 2.0\rvoid fragment(inout Fragment f) {\rf.alpha = K; // caf\xe9 \\\r}\r\r",
        ("#version 300 es\n#pragma once\n#define K \\ \n  2.0 /* \xe7\x81\xab\n */\n\n"
         "void fragment(inout Fragment f) {\n\xc2\xa0 f.alpha\xc2\xa0= K;\n#line 90\n} // end"),
    };
    for (int i = 0; i < COUNT_OF(forms); i++) {
        assert_true(key_of(forms[i], &plain) == clean);
    }
    assert_true(key_of("#define K 2.1\nvoid fragment(inout Fragment f) {\nf.alpha = K;\n}\n",
                       &plain) != clean);
}

TEST(mistakes_get_their_place_and_cause) {
    assert_refused("", "fx/s.glsl: it has no hook");
    assert_refused("// " HOOK "float f() { return 1.0; }", "fx/s.glsl: it has no hook");
    assert_refused("\nvoid main() {}", "fx/s.glsl:2: one file serves both stages");
    assert_refused("void fragment(Fragment f) {}",
                   ":1: this hook must be declared as void fragment(inout Fragment f)");
    assert_refused(HOOK "void Vertex(inout Vertex v) {}",
                   ":2: this hook must be declared as void vertex(");
    assert_refused("\nvoid fragment(inout Fragment f) {\nif (true) {\n}",
                   ":2: this { is never closed");
    assert_refused(HOOK "void vertx(inout Vertex v) {}", ":2: this hook must be declared as");
    assert_refused("void frag(inout Fragment f) {}", ":1: this hook must be declared as");
    load(HOOK "void wobble(inout Vertex v) {}");
    assert_refused(HOOK "}", ":2: this } closes nothing");
    assert_refused(HOOK "/* \n", ":2: this comment is never closed");
    assert_refused(HOOK "float x = 1.0 \xe2\x88\x92 2.0;", ":2: GLSL allows only plain ASCII");
    assert_refused(HOOK "uniform float many[4];", ":2: uniforms and varyings cannot be arrays");
    assert_refused(HOOK "uniform Block { float a; };",
                   ":2: uniforms and varyings cannot be arrays or blocks");
    assert_refused(HOOK "uniform samplerCube sky;", "not samplerCube");
    assert_refused(HOOK "uniform float a\nuniform float b;",
                   ":2: expected a type, a name and a semicolon");
    assert_refused(HOOK "varying mat4 m;", "not mat4");
    assert_refused(HOOK "varying float a, b, c, d, e;", "can have 4 varyings");
    assert_refused(HOOK "uniform sampler2D a, b, c, d, e, f, g, h, i;", "can have 8 textures");
    assert_refused(HOOK "#include lib.glsl", ":2: #include needs a file's name in double quotes");
    assert_refused(HOOK "#include \"lost.glsl\"", "fx/s.glsl:2: fx/lost.glsl: not in the pak");

    fv_error error;
    put_memory_bytes("wide.glsl", "\xff\xfev\0o\0", 6);
    assert_null(fv_shader_load("wide.glsl", &memory_reader, NULL, &error));
    assert_string_equal(error.message, "wide.glsl: it is UTF-16, or is not text; save it as UTF-8");
    assert_null(fv_shader_load("wide.glsl", NULL, NULL, &error));
    assert_contains(error.message, "no reader");
}

TEST(what_would_read_a_value_that_nothing_set_is_refused) {
    assert_refused(HOOK "uniform float k;\nfloat twice = 2.0 * k;", ":3: k has no value yet");
    assert_refused(HOOK "float x = data_x();", ":2: data_x has no value yet");
    assert_refused(HOOK
                   "#define DICE roll()\nfloat roll() { return fv_random(1); }\nfloat x = DICE;",
                   ":4: DICE has no value yet");
    load(HOOK "const float a = 1.0;\nuniform float x = a, k = a;\nfloat b = vec2(a).x;");

    assert_refused(HOOK "in vec2 vUv;", ":2: a global cannot be \"in\"");
    assert_refused(HOOK "layout(location = 0) out vec4 color;", ":2: a global cannot be \"out\"");
    assert_refused("varying vec2 vUv;\nvoid fragment(inout Fragment f) { f.alpha = vUv.x; }",
                   ":1: the vertex hook never sets the varying vUv");
}

static const char *vertex_source_of(const char *text) {
    static char output[1 << 16];
    size_t length = fv_shader_source(&(fv_pipeline){&plain, load(text), 0}, FV_GLSL_330,
                                     FV_STAGE_VERTEX, output, sizeof output);
    assert_true(length < sizeof output);
    return output;
}

TEST(a_name_after_else_or_do_is_used_and_not_declared) {
    assert_contains(vertex_source_of("#define SWAY sway()\nvoid sway() {}\n"
                                     "void vertex(inout Vertex v) { if (false) {} else SWAY; }"),
                    "void sway()");
    assert_contains(vertex_source_of("#define SWAY sway()\nvoid sway() {}\n"
                                     "void vertex(inout Vertex v) { do SWAY; while (false); }"),
                    "void sway()");
    load("varying float lit;\nvoid fragment(inout Fragment f) { f.alpha = lit; }\n"
         "void vertex(inout Vertex v) { if (false) {} else lit = 1.0; }");
}

TEST(each_include_is_read_once_however_it_is_spelt) {
    put_memory_file("fx/lib/a.glsl", "#include \"../../shared.glsl\"");
    put_memory_file("fx/lib/../../shared.glsl", HOOK);
    const fv_shader_info *info = fv_shader_get_info(
        load("#include \"lib\\a.glsl\"\n  # include \"./../shared.glsl\" // again"));
    assert_int_equal(info->file_count, 3);
    assert_string_equal(info->files[1], "fx/lib/a.glsl");

    put_memory_file("fx/lib/a.glsl", "\n\n#include \"../s.glsl\"");
    assert_refused("#include \"lib/a.glsl\"",
                   "fx/lib/a.glsl:3: fx/s.glsl ends up including itself");
}

TEST(includes_have_limits) {
    char name[32];
    char text[32];
    for (int i = 0; i <= FV_MAX_INCLUDE_DEPTH; i++) {
        snprintf(name, sizeof name, "fx/%d", i);
        snprintf(text, sizeof text, "#include \"%d\"", i + 1);
        put_memory_file(name, i < FV_MAX_INCLUDE_DEPTH ? text : HOOK);
    }
    load("#include \"1\"");
    assert_refused("#include \"0\"", "includes 16 deep");

    static char spaces[FV_MAX_SHADER_BYTES / 2];
    memset(spaces, ' ', sizeof spaces);
    put_memory_bytes("fx/a", spaces, sizeof spaces);
    put_memory_bytes("fx/b", spaces, sizeof spaces);
    assert_refused(HOOK "#include \"a\"\n#include \"b\"",
                   ":3: fx/b: a shader and its includes can have 1048576 bytes");
}

TEST(what_a_material_lacks_can_be_listed) {
    const fv_material *material = fv_effect_material(
        new_effect("'palettes': {'main': [[0, '#fff']]}, 'emitters': [{'data': {'x': 1}, "
                   "'render': {'uniforms': {'gain': 2}}}]"),
        0);
    const fv_shader_info *info =
        fv_shader_get_info(load("uniform float gain;\nuniform sampler2D mask;\n"
                                "float data_own() { return 1.0; } // data_comment()\n"
                                "void fragment(inout Fragment f) {\n"
                                "    float data_variable = data_x() + data_own();\n"
                                "    f.color = palette_main(data_X()) + palette_mian(data_x());\n"
                                "}\n"));
    char missing[256] = "";
    for (int i = 0; i < info->input_count; i++) {
        const fv_shader_input *input = &info->inputs[i];
        if (fv_material_find_input(material, input) < 0) {
            sprintf(missing + strlen(missing), "%s:%d %s;", input->file, input->line, input->name);
        }
    }
    assert_int_equal(info->input_count, 6);
    assert_string_equal(missing, "fx/s.glsl:2 mask;fx/s.glsl:6 X;fx/s.glsl:6 mian;");
}

static const fv_material *material_with(const char *data, const char *blend) {
    return fv_effect_material(
        new_emitter("'data': {%s}, 'render': {'shader': 's', 'blend': '%s'}", data, blend), 0);
}

static const char *text_for(const fv_material *material, char text[1 << 17]) {
    fv_pipeline pipeline = {material, latest, 0};
    size_t length = fv_shader_source(&pipeline, FV_GLSL_330, FV_STAGE_VERTEX, text, 1 << 16);
    fv_shader_source(&pipeline, FV_GLSL_330, FV_STAGE_FRAGMENT, text + length, 1 << 16);
    return text;
}

TEST(the_text_and_its_key_depend_only_on_a_channels_kind) {
    static char texts[2][1 << 17];
    const char *const alike[] = {"'x': {'min': 1, 'max': 2}",
                                 "'__proto__': '#fff', 'x': {'curve': [[0, 1]]}", "",
                                 "'x': {'value': 1, 'per_particle': true}"};
    const fv_material *first = material_with("'x': 1", "normal");
    uint64_t key = key_of(HOOK, first);
    for (int i = 0; i < COUNT_OF(alike); i++) {
        const fv_material *other = material_with(alike[i], "additive");
        assert_true(key_of(HOOK, other) == key);
        assert_string_equal(text_for(other, texts[1]), text_for(first, texts[0]));
        assert_true(fv_pipeline_key(&(fv_pipeline){other, latest, 0}) !=
                    fv_pipeline_key(&(fv_pipeline){first, latest, 0}));
    }
    assert_true(key_of(HOOK, material_with("'x': '#fff'", "normal")) != key);
    assert_null(strstr(texts[0], "data_x"));
}

// Any other name is the user's to give to a variable.
TEST(the_librarys_types_have_its_prefix) {
    static char text[1 << 17];
    load(HOOK);
    int count = 0;
    const char *all = text_for(material_with("'x': 1", "normal"), text);
    for (const char *line = all; line; line = strchr(line + 1, '\n')) {
        char name[64];
        if (sscanf(line, "\nFV_STRUCT(%63[^)]", name) == 1 ||
            sscanf(line, "\nstruct %63s", name) == 1) {
            assert_true(strncmp(name, "fv_", 3) == 0 || strstr("Vertex Fragment FvParticle", name));
            count++;
        }
    }
    assert_true(count > 10);
}

static const char *explain(const char *format) {
    static char text[1 << 16];
    static fv_error error;
    fv_pipeline pipeline = {
        &plain, load("// one\n\nvoid fragment(inout Fragment f) {\n    oops(data_x().r);\n}"), 0};
    fv_shader_source(&pipeline, FV_GLSL_300_ES, FV_STAGE_FRAGMENT, text, sizeof text);
    int line = 1;
    for (const char *c = text; strncmp(c, "oops", 4) != 0; c++) {
        line += *c == '\n';
    }
    char log[512];
    snprintf(log, sizeof log, format, line);
    assert_false(fv_shader_explain(&pipeline, FV_GLSL_300_ES, FV_STAGE_FRAGMENT, log, &error));
    return error.message;
}

TEST(each_compilers_log_is_understood) {
    assert_string_equal(explain("0:7(1): warning: `error' is unused\n0:%d(5): error: no "
                                "`oops(fv_data_0)'\n0:9(1): error: more\n"),
                        "fx/s.glsl:4: no `oops(data_x)'");
    assert_string_equal(
        explain("0(3) : warning C7050: hm\n0(%d) : error C1503: undefined variable \"oops\"\n"),
        "fx/s.glsl:4: undefined variable \"oops\"");
    assert_string_equal(
        explain("WARNING: 0:2: 'x' : hm\r\nERROR: 0:%d: 'oops' : no matching function\r\n"),
        "fx/s.glsl:4: 'oops' : no matching function");
    assert_string_equal(
        explain(
            "out/a.frag\nERROR: out/a.frag:%d: '' :  syntax error\nERROR: 1 compilation errors."),
        "fx/s.glsl:4: syntax error");
    assert_string_equal(explain("error: too many varyings\n"), "fx/s.glsl: too many varyings");
    assert_string_equal(explain("\nSomething else\n"), "fx/s.glsl: Something else");
    assert_string_equal(explain(""), "fx/s.glsl: the compiler gave no reason");
}

TEST(scrambled_text_is_read_or_refused_with_its_file) {
    static const char *const pieces[] = {
        "{",          "}",        "(",         ")",
        "[",          "]",        ";",         ",",
        "=",          "\n",       "\n#",       "define ",
        "uniform ",   "varying ", "layout",    "vec4 ",
        "sampler2D ", "data_a",   "palette_p", "f.uv",
        "Fragment f", "if",       "case ",     "/*",
        "*/",         "//",       "\\",        "include \"s.glsl\"",
        "extension",  "x",        "1.",        "void fragment(inout Fragment f) {",
        "() {}",      "();",      "if 0\n",    "endif",
    };
    static char output[1 << 16];
    int read = 0;
    dice d = {1};
    for (int trial = 0; trial < 4000; trial++) {
        char text[1024] = HOOK;
        for (int n = roll_below(&d, 14); n > 0; n--) {
            sprintf(text + strlen(text), "%s", pieces[roll_below(&d, COUNT_OF(pieces))]);
        }
        fv_error error;
        clear_memory_files();
        if (!try_load(text, &error)) {
            assert_contains(error.message, "fx/s.glsl:");
        } else if (read++ % 4 == 0) {
            size_t length = fv_shader_source(&(fv_pipeline){&plain, latest, 0}, FV_GLSL_330,
                                             trial % 2, output, sizeof output);
            assert_int_equal(length, strlen(output));
        }
    }
    assert_in_range(read, 500, 3500);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        READER_TEST(files_as_people_save_them_give_the_same_program),
        READER_TEST(mistakes_get_their_place_and_cause),
        READER_TEST(what_would_read_a_value_that_nothing_set_is_refused),
        READER_TEST(a_name_after_else_or_do_is_used_and_not_declared),
        READER_TEST(each_include_is_read_once_however_it_is_spelt),
        READER_TEST(includes_have_limits),
        READER_TEST(what_a_material_lacks_can_be_listed),
        READER_TEST(the_text_and_its_key_depend_only_on_a_channels_kind),
        READER_TEST(the_librarys_types_have_its_prefix),
        READER_TEST(each_compilers_log_is_understood),
        READER_TEST(scrambled_text_is_read_or_refused_with_its_file),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
