#include "host_state.h"

GLint fv_gl_integer(GLenum name) {
    GLint value = 0;
    glGetIntegerv(name, &value);
    return value;
}

fv_gl_features fv_gl_query_features(void) {
    bool is_desktop = epoxy_is_desktop_gl();
    int version = epoxy_gl_version();
    bool has_indexed_calls = epoxy_has_gl_extension("GL_ARB_draw_buffers_blend") ||
                             epoxy_has_gl_extension("GL_EXT_draw_buffers_indexed") ||
                             epoxy_has_gl_extension("GL_OES_draw_buffers_indexed");
    return (fv_gl_features){
        .is_desktop = is_desktop,
        .has_masks_per_buffer = is_desktop || version >= 32 || has_indexed_calls,
        .has_blend_per_buffer = version >= (is_desktop ? 40 : 32) || has_indexed_calls,
        .has_srgb_switch = is_desktop || epoxy_has_gl_extension("GL_EXT_sRGB_write_control"),
        .has_clip_distances = is_desktop || epoxy_has_gl_extension("GL_EXT_clip_cull_distance"),
        .has_clip_control = (is_desktop && version >= 45) ||
                            epoxy_has_gl_extension("GL_ARB_clip_control") ||
                            epoxy_has_gl_extension("GL_EXT_clip_control"),
        .has_offset_clamp = epoxy_has_gl_extension("GL_ARB_polygon_offset_clamp") ||
                            epoxy_has_gl_extension("GL_EXT_polygon_offset_clamp"),
        .has_compute = version >= (is_desktop ? 43 : 31),
        .max_texture_size = fv_gl_integer(GL_MAX_TEXTURE_SIZE),
        .block_alignment = fv_gl_integer(GL_UNIFORM_BUFFER_OFFSET_ALIGNMENT),
    };
}

/// Leaves the unit active.
static fv_gl_unit_state query_unit(int unit) {
    glActiveTexture(GL_TEXTURE0 + (GLenum)unit);
    return (fv_gl_unit_state){fv_gl_integer(GL_TEXTURE_BINDING_2D),
                              fv_gl_integer(GL_SAMPLER_BINDING)};
}

static void set_unit(int unit, fv_gl_unit_state state) {
    glActiveTexture(GL_TEXTURE0 + (GLenum)unit);
    glBindTexture(GL_TEXTURE_2D, (GLuint)state.texture);
    glBindSampler((GLuint)unit, (GLuint)state.sampler);
}

/// A kind of buffer that has numbered bindings, and the queries for one.
typedef struct block_kind {
    GLenum target;
    GLenum binding;
    GLenum start;
    GLenum size;
} block_kind;

static const block_kind uniform_blocks = {GL_UNIFORM_BUFFER, GL_UNIFORM_BUFFER_BINDING,
                                          GL_UNIFORM_BUFFER_START, GL_UNIFORM_BUFFER_SIZE};
static const block_kind storage_blocks = {
    GL_SHADER_STORAGE_BUFFER, GL_SHADER_STORAGE_BUFFER_BINDING, GL_SHADER_STORAGE_BUFFER_START,
    GL_SHADER_STORAGE_BUFFER_SIZE};

static fv_gl_block_state query_block(block_kind kind, GLuint binding) {
    fv_gl_block_state state = {0};
    glGetIntegeri_v(kind.binding, binding, &state.buffer);
    glGetInteger64i_v(kind.start, binding, &state.start);
    glGetInteger64i_v(kind.size, binding, &state.size);
    return state;
}

static void give_back_block(block_kind kind, GLuint binding, const fv_gl_block_state *state) {
    if (state->size > 0 && state->buffer != 0) {
        glBindBufferRange(kind.target, binding, (GLuint)state->buffer, (GLintptr)state->start,
                          (GLsizeiptr)state->size);
    } else {
        glBindBufferBase(kind.target, binding, (GLuint)state->buffer);
    }
}

void fv_gl_give_back_program(GLint program) {
    // A program that the host deleted while it was in use has gone now that ours replaced it.
    glUseProgram(glIsProgram((GLuint)program) ? (GLuint)program : 0);
}

fv_gl_vertex_state fv_gl_borrow_for_vertices(void) {
    return (fv_gl_vertex_state){fv_gl_integer(GL_VERTEX_ARRAY_BINDING),
                                fv_gl_integer(GL_ARRAY_BUFFER_BINDING)};
}

void fv_gl_give_back_vertices(const fv_gl_vertex_state *state) {
    glBindVertexArray((GLuint)state->vertex_array);
    glBindBuffer(GL_ARRAY_BUFFER, (GLuint)state->array_buffer);
}

// Uploads.

static const struct {
    GLenum name;
    GLint value;
} unpack_settings[FV_GL_UNPACK_SETTINGS] = {
    {GL_UNPACK_ALIGNMENT, 4},   {GL_UNPACK_ROW_LENGTH, 0}, {GL_UNPACK_SKIP_ROWS, 0},
    {GL_UNPACK_SKIP_PIXELS, 0}, {GL_UNPACK_SWAP_BYTES, 0},
};

static int unpack_setting_count(const fv_gl_features *features) {
    // OpenGL ES lacks the last.
    return features->is_desktop ? FV_GL_UNPACK_SETTINGS : FV_GL_UNPACK_SETTINGS - 1;
}

fv_gl_upload_state fv_gl_borrow_for_upload(const fv_gl_features *features) {
    fv_gl_upload_state state = {.active_texture = fv_gl_integer(GL_ACTIVE_TEXTURE)};
    state.unit = query_unit(0);
    state.unpack_buffer = fv_gl_integer(GL_PIXEL_UNPACK_BUFFER_BINDING);
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
    for (int i = 0; i < unpack_setting_count(features); i++) {
        state.settings[i] = fv_gl_integer(unpack_settings[i].name);
        glPixelStorei(unpack_settings[i].name, unpack_settings[i].value);
    }
    return state;
}

void fv_gl_give_back_upload(const fv_gl_features *features, const fv_gl_upload_state *state) {
    for (int i = 0; i < unpack_setting_count(features); i++) {
        glPixelStorei(unpack_settings[i].name, state->settings[i]);
    }
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, (GLuint)state->unpack_buffer);
    set_unit(0, state->unit);
    glActiveTexture((GLenum)state->active_texture);
}

// Dispatches.

fv_gl_dispatch_state fv_gl_borrow_for_dispatch(void) {
    fv_gl_dispatch_state state = {.program = fv_gl_integer(GL_CURRENT_PROGRAM),
                                  .storage_buffer = fv_gl_integer(GL_SHADER_STORAGE_BUFFER_BINDING),
                                  .active_texture = fv_gl_integer(GL_ACTIVE_TEXTURE)};
    for (GLuint i = 0; i < FV_COMPUTE_DEPTH; i++) {
        state.blocks[i] = query_block(storage_blocks, i);
    }
    state.depth = query_unit(FV_COMPUTE_DEPTH);
    return state;
}

void fv_gl_give_back_dispatch(const fv_gl_dispatch_state *state) {
    for (GLuint i = 0; i < FV_COMPUTE_DEPTH; i++) {
        give_back_block(storage_blocks, i, &state->blocks[i]);
    }
    glBindBuffer(GL_SHADER_STORAGE_BUFFER, (GLuint)state->storage_buffer);
    set_unit(FV_COMPUTE_DEPTH, state->depth);
    glActiveTexture((GLenum)state->active_texture);
    fv_gl_give_back_program(state->program);
}

// Draws.

#define MAX_SWITCHES 32
#define CLIP_DISTANCES 8

/// Capabilities, and which of them drawing needs on.
typedef struct switch_list {
    GLenum names[MAX_SWITCHES];
    int count;
    uint32_t wanted;
} switch_list;

static void add_switch(switch_list *list, GLenum name, bool wanted) {
    list->wanted |= (uint32_t)wanted << list->count;
    list->names[list->count++] = name;
}

static switch_list list_switches(const fv_gl_features *features, bool srgb_format) {
    switch_list list = {0};
    add_switch(&list, GL_DEPTH_TEST, true);
    add_switch(&list, GL_CULL_FACE, false);
    add_switch(&list, GL_POLYGON_OFFSET_FILL, false);
    add_switch(&list, GL_RASTERIZER_DISCARD, false);
    add_switch(&list, GL_SAMPLE_ALPHA_TO_COVERAGE, false);
    add_switch(&list, GL_SAMPLE_COVERAGE, false);
    if (features->is_desktop) {
        add_switch(&list, GL_COLOR_LOGIC_OP, false);
        add_switch(&list, GL_POLYGON_SMOOTH, false);
        add_switch(&list, GL_PRIMITIVE_RESTART, false);
        add_switch(&list, GL_SAMPLE_ALPHA_TO_ONE, false);
    }
    if (features->has_srgb_switch) {
        add_switch(&list, GL_FRAMEBUFFER_SRGB, srgb_format);
    }
    // Clipping by a distance that the shader does not write is undefined.
    for (GLenum i = 0; features->has_clip_distances && i < CLIP_DISTANCES; i++) {
        add_switch(&list, GL_CLIP_DISTANCE0 + i, false);
    }
    return list;
}

static void set_switch(GLenum name, bool on) {
    if (on) {
        glEnable(name);
    } else {
        glDisable(name);
    }
}

/// Sets every switch to its bit in `wanted`, and returns the bits that they had.
static uint32_t exchange_switches(const switch_list *list, uint32_t wanted) {
    uint32_t before = 0;
    for (int i = 0; i < list->count; i++) {
        bool was_on = glIsEnabled(list->names[i]);
        bool on = (wanted >> i) & 1;
        if (on != was_on) {
            set_switch(list->names[i], on);
        }
        before |= (uint32_t)was_on << i;
    }
    return before;
}

/// The plain calls would overwrite the settings of a host's other draw buffers.
static void set_first_buffer(const fv_gl_features *features, bool blending, const GLboolean *mask) {
    if (!features->has_masks_per_buffer) {
        set_switch(GL_BLEND, blending);
        glColorMask(mask[0], mask[1], mask[2], mask[3]);
        return;
    }
    if (blending) {
        glEnablei(GL_BLEND, 0);
    } else {
        glDisablei(GL_BLEND, 0);
    }
    glColorMaski(0, mask[0], mask[1], mask[2], mask[3]);
}

/// An advanced equation, such as GL_MULTIPLY_KHR, is for colour and alpha at once, and the calls
/// that set them apart refuse it.
static void set_equations(const fv_gl_features *features, GLenum color, GLenum alpha) {
    if (color == alpha && features->has_blend_per_buffer) {
        glBlendEquationi(0, color);
    } else if (color == alpha) {
        glBlendEquation(color);
    } else if (features->has_blend_per_buffer) {
        glBlendEquationSeparatei(0, color, alpha);
    } else {
        glBlendEquationSeparate(color, alpha);
    }
}

void fv_gl_set_blend(const fv_gl_features *features, const fv_gl_blend *blend) {
    const GLint *factors = blend->factors;
    if (features->has_blend_per_buffer) {
        glBlendFuncSeparatei(0, factors[0], factors[1], factors[2], factors[3]);
    } else {
        glBlendFuncSeparate(factors[0], factors[1], factors[2], factors[3]);
    }
    set_equations(features, (GLenum)blend->equations[0], (GLenum)blend->equations[1]);
}

static fv_gl_blend query_blend(void) {
    return (fv_gl_blend){
        {fv_gl_integer(GL_BLEND_SRC_RGB), fv_gl_integer(GL_BLEND_DST_RGB),
         fv_gl_integer(GL_BLEND_SRC_ALPHA), fv_gl_integer(GL_BLEND_DST_ALPHA)},
        {fv_gl_integer(GL_BLEND_EQUATION_RGB), fv_gl_integer(GL_BLEND_EQUATION_ALPHA)},
    };
}

void fv_gl_bind_texture(fv_gl_draw_state *state, int unit, GLuint texture, GLuint sampler) {
    if (!(state->borrowed_units & (1U << unit))) {
        state->borrowed_units |= 1U << unit;
        state->units[unit] = state->bound[unit] = query_unit(unit);
    }
    fv_gl_unit_state *bound = &state->bound[unit];
    if (bound->texture != (GLint)texture || bound->sampler != (GLint)sampler) {
        *bound = (fv_gl_unit_state){(GLint)texture, (GLint)sampler};
        set_unit(unit, *bound);
    }
}

fv_gl_draw_state fv_gl_borrow_for_draw(const fv_gl_features *features, bool srgb_format) {
    fv_gl_draw_state state = {
        .active_texture = fv_gl_integer(GL_ACTIVE_TEXTURE),
        .uniform_buffer = fv_gl_integer(GL_UNIFORM_BUFFER_BINDING),
        .view_block = query_block(uniform_blocks, FV_BINDING_VIEW),
        .batch_block = query_block(uniform_blocks, FV_BINDING_BATCH),
        .program = fv_gl_integer(GL_CURRENT_PROGRAM),
        .vertices = fv_gl_borrow_for_vertices(),
        .blending = glIsEnabled(GL_BLEND),
        .blend = query_blend(),
        .depth_function = fv_gl_integer(GL_DEPTH_FUNC),
        .cull_mode = fv_gl_integer(GL_CULL_FACE_MODE),
        .front_face = fv_gl_integer(GL_FRONT_FACE),
    };
    glGetFloatv(GL_POLYGON_OFFSET_FACTOR, &state.polygon_offset[0]);
    glGetFloatv(GL_POLYGON_OFFSET_UNITS, &state.polygon_offset[1]);
    if (features->has_offset_clamp) {
        glGetFloatv(GL_POLYGON_OFFSET_CLAMP, &state.polygon_offset[2]);
    }
    glGetBooleanv(GL_COLOR_WRITEMASK, state.color_mask);
    glGetBooleanv(GL_DEPTH_WRITEMASK, &state.depth_mask);

    switch_list switches = list_switches(features, srgb_format);
    state.switches = exchange_switches(&switches, switches.wanted);
    set_first_buffer(features, true, (const GLboolean[]){GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE});
    glDepthMask(GL_FALSE);
    glCullFace(GL_BACK);
    if (features->is_desktop) {
        // A core profile may report one mode for both faces.
        glGetIntegerv(GL_POLYGON_MODE, state.polygon_mode);
        glPolygonMode(GL_FRONT_AND_BACK, GL_FILL);
    }
    return state;
}

static void give_back_polygon_mode(GLint front, GLint back) {
    glPolygonMode(GL_FRONT_AND_BACK, (GLenum)front);
    // The faces can differ only in a compatibility profile, which allows this call.
    if (back != 0 && back != front) {
        glPolygonMode(GL_BACK, (GLenum)back);
    }
}

static void give_back_faces(const fv_gl_draw_state *state) {
    const GLfloat *offset = state->polygon_offset;
    glCullFace((GLenum)state->cull_mode);
    glFrontFace((GLenum)state->front_face);
    if (offset[2] != 0) {
        glPolygonOffsetClamp(offset[0], offset[1], offset[2]);
    } else {
        glPolygonOffset(offset[0], offset[1]);
    }
}

static void give_back_bindings(const fv_gl_draw_state *state) {
    fv_gl_give_back_program(state->program);
    fv_gl_give_back_vertices(&state->vertices);
    give_back_block(uniform_blocks, FV_BINDING_VIEW, &state->view_block);
    give_back_block(uniform_blocks, FV_BINDING_BATCH, &state->batch_block);
    glBindBuffer(GL_UNIFORM_BUFFER, (GLuint)state->uniform_buffer);
    for (int unit = 0; unit < FV_GL_UNITS; unit++) {
        if (state->borrowed_units & (1U << unit)) {
            set_unit(unit, state->units[unit]);
        }
    }
    glActiveTexture((GLenum)state->active_texture);
}

void fv_gl_give_back_draw(const fv_gl_features *features, const fv_gl_draw_state *state) {
    if (features->is_desktop) {
        give_back_polygon_mode(state->polygon_mode[0], state->polygon_mode[1]);
    }
    glDepthFunc((GLenum)state->depth_function);
    glDepthMask(state->depth_mask);
    fv_gl_set_blend(features, &state->blend);
    set_first_buffer(features, state->blending, state->color_mask);
    switch_list switches = list_switches(features, false);
    exchange_switches(&switches, state->switches);
    give_back_faces(state);
    give_back_bindings(state);
}
