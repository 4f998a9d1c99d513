// favilla_gl among a host's own GL state: it must neither change it nor be spoilt by it.
#include "stage.h"

#define UNITS 16

static const GLenum switches[] = {
    GL_BLEND,           GL_CULL_FACE,    GL_DEPTH_TEST,         GL_POLYGON_OFFSET_FILL,
    GL_SCISSOR_TEST,    GL_STENCIL_TEST, GL_RASTERIZER_DISCARD, GL_SAMPLE_ALPHA_TO_COVERAGE,
    GL_SAMPLE_COVERAGE, GL_DITHER,
};

static const GLenum desktop_switches[] = {
    GL_COLOR_LOGIC_OP, GL_POLYGON_SMOOTH, GL_SAMPLE_ALPHA_TO_ONE, GL_FRAMEBUFFER_SRGB,
    GL_CLIP_DISTANCE0, GL_CLIP_DISTANCE7, GL_PRIMITIVE_RESTART,
};

static const GLenum values[] = {
    GL_CURRENT_PROGRAM,
    GL_VERTEX_ARRAY_BINDING,
    GL_ARRAY_BUFFER_BINDING,
    GL_ELEMENT_ARRAY_BUFFER_BINDING,
    GL_PIXEL_UNPACK_BUFFER_BINDING,
    GL_DRAW_FRAMEBUFFER_BINDING,
    GL_READ_FRAMEBUFFER_BINDING,
    GL_ACTIVE_TEXTURE,
    GL_TEXTURE_BINDING_2D,
    GL_SAMPLER_BINDING,
    GL_BLEND_SRC_RGB,
    GL_BLEND_DST_RGB,
    GL_BLEND_SRC_ALPHA,
    GL_BLEND_DST_ALPHA,
    GL_BLEND_EQUATION_RGB,
    GL_BLEND_EQUATION_ALPHA,
    GL_COLOR_WRITEMASK,
    GL_DEPTH_WRITEMASK,
    GL_DEPTH_FUNC,
    GL_CULL_FACE_MODE,
    GL_FRONT_FACE,
    GL_POLYGON_OFFSET_FACTOR,
    GL_POLYGON_OFFSET_UNITS,
    GL_UNIFORM_BUFFER_BINDING,
    GL_READ_BUFFER,
    GL_VIEWPORT,
    GL_SCISSOR_BOX,
    GL_UNPACK_ALIGNMENT,
    GL_UNPACK_ROW_LENGTH,
    GL_UNPACK_SKIP_ROWS,
    GL_UNPACK_SKIP_PIXELS,
};

static const GLenum desktop_values[] = {GL_POLYGON_MODE, GL_UNPACK_SWAP_BYTES};

typedef struct snapshot {
    GLint rows[160][4];
    int count;
} snapshot;

static void record(snapshot *state, const GLenum *names, int count) {
    for (int i = 0; i < count; i++) {
        glGetIntegerv(names[i], state->rows[state->count++]);
    }
}

static bool has_blend_per_buffer(void) {
    return epoxy_has_gl_extension("GL_ARB_draw_buffers_blend") ||
           epoxy_has_gl_extension("GL_OES_draw_buffers_indexed");
}

static snapshot take_snapshot(void) {
    snapshot state = {0};
    record(&state, switches, COUNT_OF(switches));
    record(&state, values, COUNT_OF(values));
    if (epoxy_is_desktop_gl()) {
        record(&state, desktop_switches, COUNT_OF(desktop_switches));
        record(&state, desktop_values, COUNT_OF(desktop_values));
        glGetIntegeri_v(GL_COLOR_WRITEMASK, 1, state.rows[state.count++]);
        state.rows[state.count++][0] = glIsEnabledi(GL_BLEND, 1);
    }
    if (has_blend_per_buffer()) {
        glGetIntegeri_v(GL_BLEND_SRC_RGB, 1, state.rows[state.count++]);
    }
    glGetVertexAttribiv(0, GL_VERTEX_ATTRIB_ARRAY_DIVISOR, state.rows[state.count++]);

    GLint active = 0;
    glGetIntegerv(GL_ACTIVE_TEXTURE, &active);
    for (GLuint unit = 0; unit < UNITS; unit++) {
        glActiveTexture(GL_TEXTURE0 + unit);
        record(&state, (const GLenum[]){GL_TEXTURE_BINDING_2D, GL_SAMPLER_BINDING}, 2);
        GLint *block = state.rows[state.count++];
        glGetIntegeri_v(GL_UNIFORM_BUFFER_BINDING, unit, &block[0]);
        glGetIntegeri_v(GL_UNIFORM_BUFFER_START, unit, &block[1]);
        glGetIntegeri_v(GL_UNIFORM_BUFFER_SIZE, unit, &block[2]);
    }
    glActiveTexture((GLenum)active);
    return state;
}

static void assert_unchanged(const snapshot *before) {
    snapshot after = take_snapshot();
    for (int i = 0; i < before->count; i++) {
        if (memcmp(before->rows[i], after.rows[i], sizeof after.rows[i]) != 0) {
            fail_msg("value %d went from %d to %d", i, before->rows[i][0], after.rows[i][0]);
        }
    }
}

static GLuint make_program(void) {
    GLuint program = glCreateProgram();
    for (int stage = FV_STAGE_VERTEX; stage <= FV_STAGE_FRAGMENT; stage++) {
        static char text[65536];
        fv_glsl_dialect dialect = epoxy_is_desktop_gl() ? FV_GLSL_330 : FV_GLSL_300_ES;
        fv_shader_source(&(fv_pipeline){.material = &(fv_material){0}}, dialect, stage, text,
                         sizeof text);
        GLuint shader =
            glCreateShader(stage == FV_STAGE_VERTEX ? GL_VERTEX_SHADER : GL_FRAGMENT_SHADER);
        glShaderSource(shader, 1, (const GLchar *[]){text}, NULL);
        glCompileShader(shader);
        glAttachShader(program, shader);
    }
    glLinkProgram(program);
    return program;
}

static void bind_host_objects(void) {
    GLuint names[3];
    glUseProgram(make_program());
    glGenVertexArrays(1, names);
    glBindVertexArray(names[0]);
    glGenBuffers(3, names);
    glBindBuffer(GL_ARRAY_BUFFER, names[0]);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, names[1]);
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, names[2]);

    glGenBuffers(1, names);
    glBindBuffer(GL_UNIFORM_BUFFER, names[0]);
    glBufferData(GL_UNIFORM_BUFFER, 1024, NULL, GL_STATIC_DRAW);
    glBindBufferBase(GL_UNIFORM_BUFFER, FV_BINDING_VIEW, names[0]);
    glBindBufferRange(GL_UNIFORM_BUFFER, FV_BINDING_BATCH, names[0], 256, 64);
    glBindBuffer(GL_UNIFORM_BUFFER, names[1]);

    glGenSamplers(1, names);
    glSamplerParameteri(names[0], GL_TEXTURE_WRAP_S, GL_REPEAT);
    for (GLuint unit = 0; unit < UNITS; unit++) {
        glBindSampler(unit, names[0]);
        glGenTextures(1, &names[1]);
        glActiveTexture(GL_TEXTURE0 + unit);
        glBindTexture(GL_TEXTURE_2D, names[1]);
    }
    glActiveTexture(GL_TEXTURE3);
}

static void set_odd_desktop_state(void) {
    for (int i = 0; i < COUNT_OF(desktop_switches); i++) {
        glEnable(desktop_switches[i]);
    }
    glLogicOp(GL_INVERT);
    glPolygonMode(GL_FRONT_AND_BACK, GL_LINE);
    glPixelStorei(GL_UNPACK_SWAP_BYTES, GL_TRUE);
    glColorMaski(1, GL_TRUE, GL_FALSE, GL_FALSE, GL_TRUE);
    glEnablei(GL_BLEND, 1);
}

static void set_odd_state(void) {
    bind_host_objects();
    for (int i = 0; i < COUNT_OF(switches); i++) {
        glEnable(switches[i]);
    }
    glDisable(GL_BLEND);
    glDisable(GL_DEPTH_TEST);
    glScissor(0, 0, RIG_PIXELS, RIG_PIXELS);
    glCullFace(GL_FRONT_AND_BACK);
    glFrontFace(GL_CW);
    glReadBuffer(GL_NONE);
    glPolygonOffset(1e9F, 1e9F);
    glDepthFunc(GL_NEVER);
    glColorMask(GL_FALSE, GL_TRUE, GL_FALSE, GL_FALSE);
    glBlendFuncSeparate(GL_DST_COLOR, GL_SRC_COLOR, GL_DST_ALPHA, GL_SRC_ALPHA);
    glBlendEquationSeparate(GL_FUNC_REVERSE_SUBTRACT, GL_MIN);
    glPixelStorei(GL_UNPACK_ALIGNMENT, 8);
    glPixelStorei(GL_UNPACK_ROW_LENGTH, 5);
    glPixelStorei(GL_UNPACK_SKIP_ROWS, 1);
    glPixelStorei(GL_UNPACK_SKIP_PIXELS, 1);
    if (epoxy_is_desktop_gl()) {
        set_odd_desktop_state();
    }
    if (has_blend_per_buffer()) {
        glBlendFunci(1, GL_SRC_COLOR, GL_ONE);
    }
}

static void default_state_is_kept(void **state) {
    (void)state;
    rig_clear(GL_SRGB8_ALPHA8, 0, 0, 0, 0);
    snapshot before = take_snapshot();
    rig_draw(plain_quad());
    assert_unchanged(&before);
}

static void the_hosts_viewport_and_scissor_say_where_to_draw(void **state) {
    (void)state;
    glViewport(0, 0, RIG_PIXELS / 2, RIG_PIXELS / 2);
    glScissor(0, 0, RIG_PIXELS / 4, RIG_PIXELS);
    glEnable(GL_SCISSOR_TEST);
    rig_draw(plain_quad());
    glDisable(GL_SCISSOR_TEST);
    glViewport(0, 0, RIG_PIXELS, RIG_PIXELS);
    assert_int_equal(rig_lit_pixels(), 32);
    assert_pixel(-2.2, -2, 1, 1, 1, 1);
}

static void the_hosts_pending_error_is_left_for_it(void **state) {
    (void)state;
    glEnable(0);
    rig_draw(plain_quad());
    assert_int_equal(glGetError(), GL_INVALID_ENUM);
}

static void a_program_deleted_while_in_use_raises_no_error(void **state) {
    (void)state;
    GLuint program = make_program();
    glUseProgram(program);
    glDeleteProgram(program);
    rig_draw(plain_quad());
    assert_int_equal(glGetError(), GL_NO_ERROR);
}

static void an_advanced_blend_equation_is_kept_and_does_no_harm(void **state) {
    (void)state;
    if (!epoxy_has_gl_extension("GL_KHR_blend_equation_advanced")) {
        skip();
    }
    rig_clear(GL_RGBA16F, 0, 0, 0, 1);
    glBlendEquation(GL_MULTIPLY_KHR);
    snapshot before = take_snapshot();
    rig_draw(plain_quad());
    assert_unchanged(&before);
    glBlendEquation(GL_FUNC_ADD);
    assert_pixel(0, 0, 1, 1, 1, 1);
}

/// A red cube around (0, 3) that takes every kind of input, and a green decal around (0, -3).
static void draw_all_kinds(void) {
    use_shader(GLSL(uniform sampler2D mask; void fragment(inout Fragment f) {
        f.color = data_tint().rgb * texture(mask, vec2(0.25)).rgb;
    }));
    fv_world *world = new_world();
    play_at(world,
            new_emitter(ONE_PARTICLE
                        "'data': {'tint': '#ff0'}, 'render': {'type': 'mesh', 'soft': 1, "
                        "'blend': 'lighten', 'shader': 's.glsl', 'textures': {'mask': 'corners'}}"),
            0, 3, 0);
    add_sheet_on(world, (sheet){.cells = 2, .has_bones = true}, node_at(world, 0, -3, 0));
    fv_decal_def def = decal_at(0, -3, 1);
    def.projection.color[0] = def.projection.color[2] = 0;
    stamp(world, def);
    step(world, 0.25);
    show_decals_over(world);
    show_over(world);
}

/// It comes last, since it leaves the odd state in place.
static void odd_state_is_kept_and_does_no_harm(void **state) {
    (void)state;
    set_odd_state();
    snapshot before = take_snapshot();
    fv_gl_renderer *usual = rig.renderer;
    rig.renderer = fv_gl_renderer_create(&rig.def, NULL);
    assert_non_null(rig.renderer);
    assert_unchanged(&before);

    quad pair[] = {plain_quad(), plain_quad()};
    pair[0].position[0] = 3;
    pair[1].material.texture = "corners";
    pair[1].alpha = 0.5F;
    assert_true(rig_try_draw(pair, 2));
    assert_unchanged(&before);
    draw_all_kinds();
    assert_unchanged(&before);

    fv_gl_renderer_destroy(rig.renderer);
    rig.renderer = usual;
    assert_unchanged(&before);
    glReadBuffer(GL_COLOR_ATTACHMENT0);
    assert_pixel(3, 0, WHITE);
    assert_pixel(0, 3, RED);
    assert_pixel(0, -3, GREEN);
    assert_pixel(-0.8, 0.8, 0.5, 0, 0, 0.5);
    assert_int_equal(rig_lit_pixels(), 13 * 64);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(default_state_is_kept),
        RIG_TEST(the_hosts_viewport_and_scissor_say_where_to_draw),
        RIG_TEST(the_hosts_pending_error_is_left_for_it),
        RIG_TEST(a_program_deleted_while_in_use_raises_no_error),
        RIG_TEST(an_advanced_blend_equation_is_kept_and_does_no_harm),
        RIG_TEST(odd_state_is_kept_and_does_no_harm),
    };
    return cmocka_run_group_tests(tests, rig_open, rig_close);
}
