// Hooks, entry points, uniforms and textures; and what happens when a shader is wrong.
#include "stage.h"

#define PAINT(color) "void fragment(inout Fragment f) { f.color = vec3(" color "); }\n"
#define SHADED_CORNERS "'render': {'shader': 's.glsl', 'texture': 'corners', 'filter': 'nearest'}"

static void color_alpha_emission_and_texel_arrive_apart(void **state) {
    (void)state;
    use_shader(GLSL(void fragment(inout Fragment f) {
        f.color = vec3(f.color.g + f.texel.r, f.alpha, f.emission);
        f.alpha = f.emission = 1.0;
        f.texel = vec4(1.0);
    }));
    show_particle("'color': [0, 0.25, 0], 'alpha': 0.5, 'emission': 3, " SHADED_CORNERS);
    assert_pixel(-0.5, 0.5, 1.25, 0.5, 3, 1);
}

static void each_stage_can_use_what_only_it_has(void **state) {
    (void)state;
    use_shader("varying float v_angle;\n"
               "flat varying int corner, unused;\n"
               "float slope(float x);\n"
               "int which() { return gl_InstanceID + 3; }\n"
               "void clip(bool is_out) { if (is_out) discard; }\n"
               "#define CUT(f) clip(f.uv.x > 0.5)\n"
               "void vertex(inout Vertex v) {\n"
               "    float slope = v.uv.y;\n"
               "    v_angle = v.uv.x;\n"
               "    corner = which();\n"
               "}\n"
               "void fragment(inout Fragment f) {\n"
               "    f.color = vec3(v_angle, corner, slope(v_angle));\n"
               "    CUT(f);\n"
               "}\n"
               "float slope(float x) { return dFdx(x); }\n");
    show_particle(SHADED);
    assert_pixel(-0.4375, 0, 9 / 32.0, 3, 1 / 16.0, 1);
    assert_int_equal(rig_lit_pixels(), 2 * 64);
}

static void an_if_can_leave_out_a_hook_or_an_entry_point(void **state) {
    (void)state;
    use_shader("#ifdef MOVES\n"
               "void vertex(inout Vertex v) { v.position.x += 3.0; }\n"
               "#endif\n"
               "#if FV_MESH\n"
               "void fragment_main() { fv_output = vec4(1.0); }\n"
               "#endif\n"
               "#if 0 // Not yet.\n"
               "Don't use this :) {\n"
               "#ifdef INNER\n#include \"lost.glsl\"\n#else\n}}\n#endif\n"
               "#else\n" PAINT("1, 0, 0") "#endif\n");
    show_particle(SHADED);
    assert_pixel(0, 0, RED);
}

static void what_nothing_calls_does_no_harm(void **state) {
    (void)state;
    use_shader("varying float height;\n"
               "float early();\n"
               "float later() { return early(); }\n"
               "float early() { return gl_Position.x; }\n"
               "void lift(inout Vertex v) { height = v.position.y; }\n"
               "void clip(float x) { if (dFdx(x) > data_x()) discard; }\n"
               "float twice(float height) { return 2.0 * height; }\n" PAINT("twice(0.5), 0, 0"));
    show_particle(SHADED);
    assert_pixel(0, 0, RED);
}

static void a_hook_knows_its_particle(void **state) {
    (void)state;
    use_shader(GLSL(
        flat varying vec2 seen; void vertex(inout Vertex v) {
            seen = vec2(v.velocity.y + v.center.y + v.size.x, v.random);
        } void fragment(inout Fragment f) {
            bool agrees = f.random == seen.y && fv_random(1) != f.random;
            f.color = vec3(f.life + 10.0 * f.age, agrees ? f.lifetime + fv_time : 0.0, seen.x);
        }));
    fv_gl_set_time(rig.renderer, 5);
    show_particle("'start': {'lifetime': 2, 'speed': 2}, " SHADED);
    assert_pixel(0, 0.5, 0.125 + 2.5, 7, 2 + 0.5 + 2, 1);
}

static void changing_uv_moves_the_picture(void **state) {
    (void)state;
    const char *const mirrors[] = {
        GLSL(void vertex(inout Vertex v) { v.uv.x = 1.0 - v.uv.x; }),
        GLSL(void fragment(inout Fragment f) {
            f.uv.x = 1.0 - f.uv.x;
            f.texel.a *= 1.0;
        }),
        GLSL(void fragment(inout Fragment it) {
            if (it.uv.x > 0.5)
                it.uv.x -= 0.5;
            else
                it.uv += vec2(0.5, 0.0);
        }),
        GLSL(
            void flip(inout vec2 uv) { uv.x = 1.0 - uv.x; } void fragment(inout Fragment f) {
                for (int i = 0; i < 3; i++)
                    flip(f.uv);
            }),
        "#define FLIP f.uv.x = 1.0 - f.uv.x\nvoid fragment(inout Fragment f) { FLIP; }",
        GLSL(void fragment(inout Fragment f) { f.texel = fv_texel(vec2(1.0 - f.uv.x, f.uv.y)); }),
    };
    for (int i = 0; i < COUNT_OF(mirrors); i++) {
        use_shader(mirrors[i]);
        show_particle(SHADED_CORNERS);
        assert_pixel(-0.5, 0.5, GREEN);
        assert_pixel(0.5, 0.5, RED);
    }
}

static void a_copy_of_the_built_in_material_draws_the_same(void **state) {
    (void)state;
    const char *members = ONE_PARTICLE
        "'alpha': 0.6, 'start': {'rotation': 20}, 'render': {'texture': 'builtin:smoke', "
        "'lit': true, 'erosion': 0.3, 'soft': 8%s}";
    use_shader(fv_builtin_shader_text());
    show(world_at(new_emitter(members, ""), 0.25));
    fv_rgba usual = rig_pixel(0.1, 0.2);
    assert_true(usual.r > 0.05 && usual.a < 0.7);
    show(world_at(new_emitter(members, ", 'shader': 's.glsl'"), 0.25));
    assert_pixel(0.1, 0.2, usual.r, usual.g, usual.b, usual.a);
}

static void entry_points_can_use_the_library(void **state) {
    (void)state;
    use_shader("#include <favilla>\n"
               "varying vec2 sheet;\n"
               "void vertex_main() {\n"
               "    Vertex v = fv_read_vertex();\n"
               "    sheet = fv_sheet_uv(v.uv);\n"
               "    gl_Position = fv_project(v.position + fv_rotate(vec3(2, 0, 0), vec3(0, 0, 3),\n"
               "                                                    radians(90.0)));\n"
               "}\n"
               "void fragment_main() { fv_output = vec4(sheet, fv_particle.life, 1.0); }\n");
    show_particle("'render': {'shader': 's.glsl', 'flipbook': {'columns': 4, 'rows': 2}}");
    assert_pixel(0.0625, 2.0625, (2 + 17 / 32.0) / 4, 15 / 64.0, 0.25, 1);
}

static void noise_is_smooth_and_fills_its_range(void **state) {
    (void)state;
    use_shader(PAINT("fv_noise(f.position.xy), fv_fractal_noise(f.position, 3), 0.0"));
    show_particle("'start': {'size': 4}, " SHADED);
    double least = 1;
    double most = 0;
    for (int i = 0; i < 63 * 16; i++) {
        double x = (i % 63 + 0.5) / 8 - 4;
        double y = (i - i % 63) / 63.0 / 2 - 4;
        fv_rgba here = rig_pixel(x, y);
        assert_true(fabs(here.r - rig_pixel(x + 0.125, y).r) < 0.3);
        assert_true(here.g > 0 && here.g < 1);
        least = fmin(least, here.r);
        most = fmax(most, here.r);
    }
    assert_true(least >= 0 && least < 0.15 && most > 0.85 && most <= 1);
}

static void uniforms_come_from_the_host_the_material_or_the_file(void **state) {
    (void)state;
    use_shader("uniform float alpha = 0.5, unset;\n"
               "uniform highp vec3 tint = vec3(9.0, 9.0, 9.0);\n"
               "uniform int count;\n"
               "uniform mat4 move = mat4(1.0);\n"
               "#ifdef NEVER\n"
               "uniform vec2 hidden;\n"
               "#endif\n"
               "void vertex(inout Vertex v) { v.position = (move * vec4(v.position, 1.0)).xyz; }\n"
               "void fragment(inout Fragment f) {\n"
               "    f.color = tint * float(count) + unset;\n"
               "    f.alpha = alpha;\n"
               "}\n");
    fv_world *world = show_particle(
        "'render': {'shader': 's.glsl', 'uniforms': {'tint': '#f00', 'count': 3, 'spare': 1}}");
    assert_pixel(0, 0, 1.5, 0, 0, 0.5);

    const float move[16] = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 2, 0, 0, 1};
    assert_true(fv_gl_set_uniform(rig.renderer, "move", move, 16));
    assert_true(fv_gl_set_uniform(rig.renderer, "tint", (const float[]){2}, 1));
    show(world);
    assert_pixel(2, 0, 3, 3, 3, 0.5);
    assert_true(fv_gl_set_uniform(rig.renderer, "move", NULL, 0));
    assert_true(fv_gl_set_uniform(rig.renderer, "tint", NULL, 0));
    show(world);
    assert_pixel(0, 0, 1.5, 0, 0, 0.5);
    assert_false(fv_gl_set_uniform(rig.renderer, "move", move, 17));
}

static void a_shaders_own_textures_hold_the_files_numbers(void **state) {
    (void)state;
    use_pixels((const uint8_t[]){51, 102, 153, 0}, 1, 1);
    use_shader("uniform sampler2D flow, tiles;\nuniform sampler2D absent;\n" PAINT(
        "texture(flow, f.uv).g, texture(tiles, vec2(1.75, -0.75)).g, texture(absent, f.uv).b"));
    fv_world *world = show_particle(
        "'render': {'shader': 's.glsl', 'textures': {'tiles': 'corners', 'flow': 'custom'}}");
    assert_pixel(0, 0, 0.4, 1, 1, 1);

    GLuint id = 0;
    glGenTextures(1, &id);
    glBindTexture(GL_TEXTURE_2D, id);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, 1, 1, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                 (const uint8_t[]){0, 204, 0, 0});
    assert_true(fv_gl_set_texture(rig.renderer, "flow", id));
    show(world);
    assert_true(fv_gl_set_texture(rig.renderer, "flow", 0));
    glDeleteTextures(1, &id);
    assert_pixel(0, 0, 0.8, 1, 1, 1);
}

// Mistakes.

static void assert_refused(const char *shader, const char *place, const char *cause) {
    use_shader(shader);
    assert_false(try_show_over(world_at(new_emitter(ONE_PARTICLE SHADED), 0.25)));
    assert_contains(gl_message(), cause);
    if (strncmp(gl_message(), place, strlen(place)) != 0) {
        fail_msg("\"%s\" does not start with \"%s\"", gl_message(), place);
    }
}

static void errors_name_the_users_file_and_line(void **state) {
    (void)state;
    put_memory_file("lib/a.glsl",
                    "\xef\xbb\xbf// caf\xc3\xa9\r\n\r\nfloat f1() {\r\n  return oops;\r\n}");
    assert_refused("#include \"lib/a.glsl\"\n" PAINT("f1()"), "lib/a.glsl:4: ", "oops");
    assert_refused(
        "#version 330\n/* two\nlines */ uniform float a, b;\n#include \"lib/a.glsl\"\n"
        "#define LONG 1 + \\\n 2\nvoid vertex(inout Vertex v) {\n\n  v.nothing = 1.0;\n}",
        "s.glsl:9: ", "nothing");
    assert_refused("void fragment(inout Fragment f) {\n  f.uv.x += 1.0;\n  f.alpha = 1.0 +;\n}",
                   "s.glsl:3: ", "syntax");
    assert_refused("\n#if 1 +\n#endif\n" PAINT("1.0"), "s.glsl:2: ", "syntax");
    assert_refused("\n\n" PAINT("data_x(1.0, 2.0)"), "s.glsl:3: ", "data_x");
    assert_refused(PAINT("dot(data_typo(), vec4(1.0))"),
                   "s.glsl:1: ", "there is no channel \"typo\"");
    assert_refused(PAINT("1.0") "float unused() {\n  return oops;\n}", "s.glsl:3: ", "oops");
    assert_refused("#if 0\n\n#endif\nvoid vertex(inout Vertex v) {}\n" PAINT("oops"),
                   "s.glsl:5: ", "oops");
    assert_refused("float missing();\n" PAINT("missing()"), "s.glsl: ", "missing");
}

static void a_failed_reload_keeps_the_last_good_program(void **state) {
    (void)state;
    put_memory_file("paint.glsl", PAINT("1, 0, 0"));
    use_shader("#include \"paint.glsl\"");
    fv_world *world = show_particle(SHADED);

    const char *const wrong[] = {PAINT("oops"), "void fragment(inout Fragment f) {", ""};
    for (int i = 0; i < COUNT_OF(wrong); i++) {
        put_memory_file("paint.glsl", wrong[i]);
        fv_gl_forget_shader(rig.renderer, "paint.glsl");
        assert_false(try_show_over(world));
        int reads = memory_reads;
        int links = links_so_far();
        rig_clear(GL_RGBA16F, NOTHING);
        assert_false(try_show_over(world));
        assert_pixel(0, 0, RED);
        assert_int_equal(memory_reads, reads);
        assert_int_equal(links_so_far(), links);
    }
    put_memory_file("paint.glsl", PAINT("0, 1, 0"));
    fv_gl_forget_shader(rig.renderer, NULL);
    show(world);
    assert_pixel(0, 0, GREEN);
}

static fv_effect *busy_effect(void) {
    use_shader("uniform sampler2D mask;\n" PAINT("data_x() * texture(mask, f.uv).rgb"));
    return new_effect(
        "'emitters': [{" ONE_PARTICLE "'data': {'x': {'curve': [[0, 1], [1, 0]]}}, "
        "'render': {'shader': 's.glsl', 'textures': {'mask': 'corners'}}}, {" ONE_PARTICLE
        "'render': {'type': 'mesh', 'soft': 1, 'blend': 'darken', 'texture': 'builtin:ring'}}, "
        "{'render': {'type': 'none'}}]");
}

static void after_preparing_nothing_is_loaded_compiled_or_allocated(void **state) {
    (void)state;
    fv_effect *effect = busy_effect();
    int links = links_so_far();
    assert_true(fv_gl_prepare_effect(rig.renderer, effect));
    assert_int_equal(links_so_far(), links + 2);

    fv_world *world = world_at(effect, 0.25);
    show(world);
    assert_int_equal(links_so_far(), links + 2);
    assert_int_equal(memory_reads + rig.corners.loads, 2);
    int allocations = rig.allocations;
    step(world, 0.25);
    show(world);
    assert_int_equal(rig.allocations, allocations);
}

static void running_out_of_memory_leaks_nothing(void **state) {
    (void)state;
    fv_world *world = world_at(busy_effect(), 0.25);
    fv_gl_renderer *usual = rig.renderer;
    size_t held = rig.bytes_held;
    int failures = 0;
    for (bool has_failed = true; has_failed; failures++) {
        rig.renderer = fv_gl_renderer_create(&rig.def, NULL);
        rig.allocations_until_failure = failures;
        bool drawn = try_show_over(world);
        has_failed = rig.allocations_until_failure < 0;
        rig.allocations_until_failure = -1;
        assert_true(drawn != has_failed);
        assert_true(drawn || fv_gl_error(rig.renderer)->status == FV_ERROR_MEMORY);
        fv_gl_renderer_destroy(rig.renderer);
        assert_int_equal(rig.bytes_held, held);
    }
    rig.renderer = usual;
    assert_true(failures > 20);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(color_alpha_emission_and_texel_arrive_apart),
        RIG_TEST(each_stage_can_use_what_only_it_has),
        RIG_TEST(an_if_can_leave_out_a_hook_or_an_entry_point),
        RIG_TEST(what_nothing_calls_does_no_harm),
        RIG_TEST(a_hook_knows_its_particle),
        RIG_TEST(changing_uv_moves_the_picture),
        RIG_TEST(a_copy_of_the_built_in_material_draws_the_same),
        RIG_TEST(entry_points_can_use_the_library),
        RIG_TEST(noise_is_smooth_and_fills_its_range),
        RIG_TEST(uniforms_come_from_the_host_the_material_or_the_file),
        RIG_TEST(a_shaders_own_textures_hold_the_files_numbers),
        RIG_TEST(errors_name_the_users_file_and_line),
        RIG_TEST(a_failed_reload_keeps_the_last_good_program),
        RIG_TEST(after_preparing_nothing_is_loaded_compiled_or_allocated),
        RIG_TEST(running_out_of_memory_leaks_nothing),
    };
    return cmocka_run_group_tests(tests, rig_open, rig_close);
}
