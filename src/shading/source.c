// Puts a stage together: its settings, the library, and last the user's own text, so that neither
// its macros nor its mistakes can reach ours.
#include "shading/source.h"

#include "effect/compiled.h"

#include <stdarg.h>
#include <stdio.h>

#include "backdrop.glsl.h"
#include "builtin.glsl.h"
#include "channels.glsl.h"
#include "decal_vertex.glsl.h"
#include "fragment.glsl.h"
#include "interface.glsl.h"
#include "native_angle.glsl.h"
#include "noise.glsl.h"
#include "particle_vertex.glsl.h"
#include "primitives.glsl.h"
#include "quad.h.h"
#include "random.h.h"
#include "real.h.h"
#include "ribbon_vertex.glsl.h"
#include "spline.h.h"
#include "srgb.glsl.h"
#include "table.glsl.h"
#include "texture.glsl.h"
#include "vector.h.h"
#include "vertex.glsl.h"

#define NAME_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"

#define OPENGL_MACROS                                                                              \
    "#define FV_BLOCK(n) layout(std140) uniform\n"                                                 \
    "#define FV_SAMPLER(n) uniform highp sampler2D\n"                                              \
    "#define FV_VARYING(n) FV_DIRECTION\n"                                                         \
    "#define FV_VERTEX_INDEX gl_VertexID\n"

static const struct {
    const char *version;
    const char *macros;
} dialects[] = {
    [FV_GLSL_330] = {"#version 330 core\n", OPENGL_MACROS},
    [FV_GLSL_300_ES] = {"#version 300 es\n", "precision highp float;\nprecision highp int;\n"
                                             "precision highp sampler2D;\n" OPENGL_MACROS},
    [FV_GLSL_450_VULKAN] =
        {"#version 450\n", "#define FV_PLACE(n) set = (n) < FV_BINDING_BATCH ? 0 : 1, binding = n\n"
                           "#define FV_BLOCK(n) layout(std140, FV_PLACE(n)) uniform\n"
                           "#define FV_SAMPLER(n) layout(FV_PLACE(n)) uniform sampler2D\n"
                           "#define FV_VARYING(n) layout(location = n) FV_DIRECTION\n"
                           "#define FV_VERTEX_INDEX gl_VertexIndex\n"},
};

static void put_bytes(fv_source *source, const char *text, size_t length) {
    fv_append_clipped(&source->text, text, length);
    for (size_t i = 0; i < length; i++) {
        source->lines_done += text[i] == '\n';
    }
}

void fv_put(fv_source *source, const char *text) {
    put_bytes(source, text, strlen(text));
}

void fv_print(fv_source *source, const char *format, ...) {
    char text[FV_LONGEST_PIECE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    fv_put(source, text);
}

static bool is_kernel_name(const char *word) {
    static const char *const starts[] = {"v_",      "v3",    "vfloat", "vuint", "vmask",
                                         "vvec3",   "vmat3", "vangle", "vview", "vpose",
                                         "vregion", "vspot", "vtable"};
    for (int i = 0; word[0] == 'v' && i < FV_COUNT_OF(starts); i++) {
        if (strncmp(word, starts[i], strlen(starts[i])) == 0) {
            return true;
        }
    }
    return false;
}

/// The shared kernels have names such as v_angle, which a user may well give a varying.
static void put_library(fv_source *source, const char *text) {
    fv_put(source, "\n");
    for (const char *v = strchr(text, 'v'), *start = text; v; v = strchr(v + 1, 'v')) {
        if (is_kernel_name(v) && (v == start || !strchr(NAME_CHARACTERS, v[-1]))) {
            put_bytes(source, text, (size_t)(v - text));
            fv_put(source, "fv_");
            text = v;
        }
    }
    fv_put(source, text);
}

#define PUT_CONSTANT(source, name) fv_print(source, "#define " #name " (%d)\n", (int)(name))

static void put_constants(fv_source *source) {
    PUT_CONSTANT(source, FV_BINDING_VIEW);
    PUT_CONSTANT(source, FV_BINDING_TABLE);
    PUT_CONSTANT(source, FV_BINDING_DEPTH);
    PUT_CONSTANT(source, FV_BINDING_BACKDROP);
    PUT_CONSTANT(source, FV_BINDING_BATCH);
    PUT_CONSTANT(source, FV_BINDING_TEXTURE);
    PUT_CONSTANT(source, FV_BLEND_DARKEN);
    PUT_CONSTANT(source, FV_BLEND_LIGHTEN);
    PUT_CONSTANT(source, FV_BLEND_OVERLAY);
    PUT_CONSTANT(source, FV_BLEND_HARD_LIGHT);
    PUT_CONSTANT(source, FV_BLEND_SOFT_LIGHT);
    PUT_CONSTANT(source, FV_BLEND_COLOR_DODGE);
    PUT_CONSTANT(source, FV_BLEND_COLOR_BURN);
    PUT_CONSTANT(source, FV_INPUT_SPEED);
    PUT_CONSTANT(source, FV_MAX_LIGHTS);
    PUT_CONSTANT(source, FV_TABLE_WIDTH);
    fv_put(source, FV_GLSL_DEFINE(FV_MAX_NUMBER) FV_GLSL_DEFINE(FV_NO_VALUE));
}

static void put_settings(fv_source *source, const fv_features *features) {
#define FEATURE_TEXT(name) #name,
    static const char *const names[] = {FV_FEATURES(FEATURE_TEXT)};
    const fv_shader *shader = source->pipeline->shader;
    bool is_vertex = source->stage == FV_STAGE_VERTEX;
    fv_print(source, "#define FV_VERTEX_STAGE %d\n#define FV_FRAGMENT_STAGE %d\n", is_vertex,
             !is_vertex);
    fv_print(source, "#define FV_DIRECTION %s\n", is_vertex ? "out" : "in");
    fv_print(source, "#define FV_VALUE_COUNT %d\n", shader ? shader->info.value_count : 0);
    fv_print(source, "#define FV_CHANNEL_COUNT %d\n", shader ? shader->channel_count : 0);
    for (int i = 0; i < FV_FEATURE_COUNT; i++) {
        fv_print(source, "#define FV_%s %d\n", names[i], features->has[i]);
    }
    put_constants(source);
}

static void put_libraries(fv_source *source, const fv_features *features) {
    const bool *has = features->has;
    bool is_vertex = source->stage == FV_STAGE_VERTEX;
    const struct {
        const char *text;
        bool is_needed;
    } parts[] = {
        {primitives_glsl, true},
        {real_h, true},
        {native_angle_glsl, true},
        {random_h, true},
        {vector_h, true},
        {quad_h, true},
        {srgb_glsl, true},
        {interface_glsl, true},
        {table_glsl, has[FV_FEATURE_TABLE]},
        {spline_h, has[FV_FEATURE_TABLE]},
        {channels_glsl, has[FV_FEATURE_TABLE]},
        {noise_glsl, has[FV_FEATURE_CUSTOM]},
        {particle_vertex_glsl, is_vertex && !has[FV_FEATURE_DECAL] && !has[FV_FEATURE_RIBBON]},
        {decal_vertex_glsl, is_vertex && has[FV_FEATURE_DECAL]},
        {ribbon_vertex_glsl, is_vertex && has[FV_FEATURE_RIBBON]},
        {vertex_glsl, is_vertex},
        {texture_glsl, !is_vertex},
        {backdrop_glsl,
         !is_vertex && (has[FV_FEATURE_DISTORTS] || has[FV_FEATURE_BLENDS_BACKDROP])},
        {fragment_glsl, !is_vertex},
    };
    for (int i = 0; i < FV_COUNT_OF(parts); i++) {
        if (parts[i].is_needed) {
            put_library(source, parts[i].text);
        }
    }
}

static void put_token(fv_source *source, const fv_token *token, bool starts_line) {
    fv_put(source, starts_line ? "\n" : token->follows_space ? " " : "");
    source->found = source->lines_done < source->sought_line ? token : source->found;
    fv_put(source, token->output);
}

/// Writes it if it is of the kind wanted, and returns the token after it.
static const fv_token *put_directive(fv_source *source, const fv_token *first, bool extensions) {
    bool is_wanted = fv_token_is(first + 1, "extension") == extensions;
    const fv_token *token = first;
    for (; token == first || (!token->starts_directive && !fv_is_end(token)); token++) {
        if (is_wanted) {
            put_token(source, token, token == first);
        }
    }
    return token;
}

/// These must come before any code.
static void put_extensions(fv_source *source, const fv_shader *shader) {
    for (const fv_token *token = fv_first_token(&shader->directives); !fv_is_end(token);) {
        token = put_directive(source, token, true);
    }
    fv_put(source, "\n");
    source->found = source->lines_done < source->sought_line ? NULL : source->found;
}

static void put_user_text(fv_source *source, const fv_shader *shader) {
    const fv_token *code = fv_first_token(&shader->code);
    const fv_token *directive = fv_first_token(&shader->directives);
    const fv_token *previous = NULL;
    // Mesa loses count of the lines where a macro's arguments span two, as they may in our library.
    fv_print(source, "\n#line %d", source->lines_done + 3);
    for (const fv_token *token = code;; token++) {
        while (!fv_is_end(directive) && code + directive->place == token) {
            directive = put_directive(source, directive, false);
            previous = NULL;
        }
        if (fv_is_end(token)) {
            break;
        }
        if (token->stages & (1U << source->stage)) {
            put_token(source, token,
                      !previous || previous->line != token->line || previous->file != token->file);
            previous = token;
        }
    }
    fv_put(source, "\n");
}

static void put_uniform_loader(fv_source *source, const fv_shader *shader) {
    fv_put(source, "\nvoid fv_load_uniforms() {\n");
    for (int i = 0; shader && i < shader->info.input_count; i++) {
        const fv_shader_input *input = &shader->info.inputs[i];
        if (input->kind == FV_SHADER_INPUT_UNIFORM) {
            fv_print(source, "#ifdef FV_LOAD_%d\n    FV_LOAD_%d;\n#endif\n", input->slot,
                     input->slot);
        }
    }
    fv_put(source, "}\n");
}

/// What the shader has under an #if may turn out not to be there, so ours can also follow it.
static void put_entry_and_hook(fv_source *source, const fv_shader *shader) {
    const fv_stage_names *names = &fv_names_of_stages[source->stage];
    bool has_entry = shader && shader->entries[source->stage];
    if (!has_entry) {
        put_library(source, builtin_glsl);
    }
    if (shader) {
        put_user_text(source, shader);
    }
    if (has_entry) {
        fv_print(source, "#ifndef FV_HAS_%s", names->entry);
        put_library(source, builtin_glsl);
        fv_put(source, "#endif\n");
    }
    fv_print(source, "#ifndef FV_HAS_%s\nvoid %s(inout %s fv_unused) {}\n#endif\n", names->hook,
             names->hook, names->type);
}

bool fv_write_source(fv_source *source, fv_glsl_dialect dialect) {
    const fv_shader *shader = source->pipeline->shader;
    fv_render_type type = source->pipeline->material->type;
    if ((unsigned)dialect > FV_GLSL_450_VULKAN || (unsigned)source->stage > FV_STAGE_FRAGMENT ||
        (unsigned)type > FV_RENDER_DECAL || type == FV_RENDER_NONE) {
        return false;
    }

    fv_features features = fv_features_of(source->pipeline);
    fv_put(source, dialects[dialect].version);
    if (shader) {
        put_extensions(source, shader);
    }
    fv_put(source, dialects[dialect].macros);
    put_settings(source, &features);
    put_libraries(source, &features);
    fv_put_channel_functions(source);
    put_entry_and_hook(source, shader);
    put_uniform_loader(source, shader);
    return true;
}

size_t fv_shader_source(const fv_pipeline *pipeline, fv_glsl_dialect dialect, fv_shader_stage stage,
                        char *text, size_t capacity) {
    fv_source source = {
        .pipeline = pipeline, .stage = stage, .text = fv_begin_clipped(text, capacity)};
    fv_write_source(&source, dialect);
    return fv_end_clipped(&source.text);
}

const char *fv_builtin_shader_text(void) {
    return builtin_glsl;
}
