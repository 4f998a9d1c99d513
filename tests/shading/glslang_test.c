// Khronos's reference compiler must accept every dialect of every kind of material.
#include "common/scratch.h"
#include "core/support.h"
#include "shading/memory_files.h"

#include <stdio.h>
#include <stdlib.h>

static const char busy_shader[] =
    "#extension GL_EXT_no_such_thing : enable\n"
    "precision highp float;\n"
    "uniform sampler2D mask, flow;\n"
    "uniform vec3 tint = vec3(1.0);\n"
    "uniform mat4 move;\n"
    "uniform bool is_on;\n"
    "varying vec2 spot;\n"
    "flat varying int kind;\n"
    "void vertex(inout Vertex v) {\n"
    "    v.position += (move * data_offset()).xyz * textureLod(flow, v.uv, 0.0).x;\n"
    "    spot = v.uv * fv_noise(v.age);\n"
    "    kind = 1;\n"
    "}\n"
    "void fragment(inout Fragment f) {\n"
    "    f.uv += fwidth(spot) * data___proto__() * data_ramp(f.uv.x);\n"
    "    f.color *= tint * data_offset().rgb * palette_main(texture(mask, f.uv).r);\n"
    "    if (is_on && kind > 1) discard;\n"
    "}\n";

static char log_text[1 << 14];

/// Compiles and links the pair, and keeps the log.
static bool compile(const fv_pipeline *pipeline, fv_glsl_dialect dialect) {
    static char text[1 << 17];
    const char *const names[] = {"s.vert", "s.frag"};
    for (int stage = FV_STAGE_VERTEX; stage <= FV_STAGE_FRAGMENT; stage++) {
        assert_in_range(fv_shader_source(pipeline, dialect, stage, text, sizeof text), 1,
                        sizeof text - 1);
        put_file(names[stage], text);
    }
    const char *command = dialect == FV_GLSL_450_VULKAN ? GLSLANG " -V -l s.vert s.frag"
                                                        : GLSLANG " -l s.vert s.frag";
    FILE *output = popen(command, "r"); // NOLINT(cert-env33-c): the command is a constant
    assert_non_null(output);
    log_text[fread(log_text, 1, sizeof log_text - 1, output)] = '\0';
    return pclose(output) == 0;
}

static fv_shader *load(const char *text) {
    put_memory_file("s.glsl", text);
    fv_shader *shader = fv_shader_load("s.glsl", &memory_reader, NULL, NULL);
    clear_memory_files();
    assert_non_null(shader);
    return shader;
}

static void every_material_compiles_in_every_dialect(void **state) {
    fv_effect *effect = new_effect(
        "'palettes': {'main': [[0, '#fff']]}, 'emitters': [{},"
        "{'render': {'type': 'stretched', 'blend': 'premultiplied', 'palette': 'main', 'snap': "
        "true}},"
        "{'render': {'type': 'horizontal', 'distortion': 1, 'pivot': [0, 1, 0], 'shader': "
        "'s.glsl'}, 'data': {'offset': '#fff'}},"
        "{'render': {'type': 'vertical', 'lit': true, 'flipbook': {'rows': 2, 'blend': true}}},"
        "{'render': {'type': 'free', 'soft': 1, 'erosion': 0, 'region': [0, 0, 0.5, 1]}},"
        "{'render': {'type': 'ribbon', 'facing': 'blade', 'distortion': 1}},"
        "{'render': {'type': 'ribbon', 'lit': true, 'soft': 1, 'scroll': 1, 'palette': 'main',"
        " 'flipbook': {'rows': 2, 'blend': true}, 'shader': 's.glsl'}},"
        "{'render': {'type': 'mesh', 'lit': true, 'soft': 1, 'blend': 'overlay', 'palette': 'main',"
        " 'flipbook': {'rows': 2, 'blend': true}, 'shader': 's.glsl'}}],"
        "'decals': {'plain': {}, 'busy': {'render': {'lit': true, 'shader': 's.glsl', 'flipbook': "
        "{'rows': 2}}}}");
    fv_shader *shader = load(busy_shader);
    for (int i = 0; i < fv_effect_material_count(effect); i++) {
        const fv_material *material = fv_effect_material(effect, i);
        fv_pipeline pipeline = {material, material->shader ? shader : NULL,
                                i % 2 ? FV_SHADER_ALL_FLAGS : 0};
        for (int dialect = FV_GLSL_330; dialect <= FV_GLSL_450_VULKAN; dialect++) {
            if (!compile(&pipeline, dialect)) {
                fail_msg("material %d, dialect %d: %s", i, dialect, log_text);
            }
        }
    }
    fv_shader_destroy(shader);
    clean_up(state);
}

static void its_complaint_is_traced_to_the_users_line(void **state) {
    (void)state;
    fv_shader *shader = load("\nvoid fragment(inout Fragment f) {\n\n    f.alpha = oops;\n}");
    fv_pipeline pipeline = {&(fv_material){0}, shader, 0};
    fv_error error;
    assert_false(compile(&pipeline, FV_GLSL_450_VULKAN));
    fv_shader_explain(&pipeline, FV_GLSL_450_VULKAN, FV_STAGE_FRAGMENT, log_text, &error);
    assert_contains(error.message, "s.glsl:4: 'oops'");
    fv_shader_destroy(shader);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(every_material_compiles_in_every_dialect),
        scratch_test(its_complaint_is_traced_to_the_users_line),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
