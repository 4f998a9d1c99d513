// Finds how a material blends: from a table for Unity's own shaders, and for others from their
// source or from the material's properties.
#include "file_names.h"
#include "material.h"
#include "source_files.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define WORD_SIZE 64

/// Unity's BlendMode.
enum {
    UNKNOWN = -1,
    ZERO,
    ONE,
    DST_COLOR,
    SRC_COLOR,
    ONE_MINUS_DST_COLOR,
    SRC_ALPHA,
    ONE_MINUS_SRC_COLOR,
    DST_ALPHA,
    ONE_MINUS_DST_ALPHA,
    SRC_ALPHA_SATURATE,
    ONE_MINUS_SRC_ALPHA,
};

static const char *const factor_names[] = {
    "Zero",
    "One",
    "DstColor",
    "SrcColor",
    "OneMinusDstColor",
    "SrcAlpha",
    "OneMinusSrcColor",
    "DstAlpha",
    "OneMinusDstAlpha",
    "SrcAlphaSaturate",
    "OneMinusSrcAlpha",
};

#define REVERSE_SUBTRACT 2 // Of Unity's BlendOp.

typedef struct blend_factors {
    int source;
    int destination;
} blend_factors;

enum {
    DOUBLED = 1,     ///< Twice _TintColor.
    TINTED = 2,      ///< By _Color.
    BASE_TINTED = 4, ///< By _BaseColor.
    LIT = 8,
    NO_VERTEX_COLOR = 16,
    CUT_OUT = 32,
    FRAME_BLENDING = 64,
    SURFACE = LIT | NO_VERTEX_COLOR,
};

typedef struct known_shader {
    int id;                ///< If it is built in.
    const char *guid;      ///< If it comes with a render pipeline.
    blend_factors factors; ///< The material has them if they are UNKNOWN.
    int traits;
} known_shader;

// Those that multiply by alpha themselves are listed with the factors that give the same picture.
static const known_shader known_shaders[] = {
    {200, NULL, {SRC_ALPHA, ONE}, DOUBLED},                 // Particles/Additive
    {201, NULL, {SRC_ALPHA, ONE}, DOUBLED},                 // ~Additive-Multiply
    {202, NULL, {ONE, ONE_MINUS_SRC_COLOR}, 0},             // Additive (Soft)
    {203, NULL, {SRC_ALPHA, ONE_MINUS_SRC_ALPHA}, DOUBLED}, // Alpha Blended
    {204, NULL, {DST_COLOR, ONE}, 0},                       // Blend
    {205, NULL, {ZERO, SRC_COLOR}, 0},                      // Multiply
    {206, NULL, {DST_COLOR, SRC_COLOR}, 0},                 // Multiply (Double)
    {207, NULL, {ONE, ONE_MINUS_SRC_ALPHA}, 0},             // Alpha Blended Premultiply
    {208, NULL, {SRC_ALPHA, ONE_MINUS_SRC_ALPHA}, LIT},     // VertexLit Blended
    {209, NULL, {SRC_ALPHA, ONE_MINUS_SRC_ALPHA}, DOUBLED | FRAME_BLENDING},
    {210, NULL, {UNKNOWN, UNKNOWN}, TINTED | LIT},                    // Particles/Standard Surface
    {211, NULL, {UNKNOWN, UNKNOWN}, TINTED},                          // Particles/Standard Unlit
    {10720, NULL, {SRC_ALPHA, ONE}, 0},                               // Mobile/Particles/Additive
    {10721, NULL, {SRC_ALPHA, ONE_MINUS_SRC_ALPHA}, 0},               // Alpha Blended
    {10722, NULL, {SRC_ALPHA, ONE_MINUS_SRC_ALPHA}, LIT},             // VertexLit Blended
    {10723, NULL, {ZERO, SRC_COLOR}, 0},                              // Multiply
    {7, NULL, {ONE, ZERO}, TINTED | SURFACE},                         // Diffuse
    {30, NULL, {SRC_ALPHA, ONE_MINUS_SRC_ALPHA}, TINTED | SURFACE},   // Transparent/Diffuse
    {45, NULL, {UNKNOWN, UNKNOWN}, TINTED | SURFACE},                 // Standard (Specular setup)
    {46, NULL, {UNKNOWN, UNKNOWN}, TINTED | SURFACE},                 // Standard
    {10703, NULL, {ONE, ZERO}, SURFACE},                              // Mobile/Diffuse
    {10750, NULL, {SRC_ALPHA, ONE_MINUS_SRC_ALPHA}, NO_VERTEX_COLOR}, // Unlit/Transparent
    {10751, NULL, {ONE, ZERO}, NO_VERTEX_COLOR | CUT_OUT},            // Unlit/Transparent Cutout
    {10752, NULL, {ONE, ZERO}, NO_VERTEX_COLOR},                      // Unlit/Texture
    {10753, NULL, {SRC_ALPHA, ONE_MINUS_SRC_ALPHA}, TINTED},          // Sprites/Default
    {10755, NULL, {ONE, ZERO}, TINTED | NO_VERTEX_COLOR},             // Unlit/Color
    {10770, NULL, {SRC_ALPHA, ONE_MINUS_SRC_ALPHA}, TINTED},          // UI/Default
    // The Universal Render Pipeline's Particles/Unlit, Lit and Simple Lit, and its Lit and Unlit.
    {0, "0406db5a14f94604a8c57ccfbc9f3b46", {UNKNOWN, UNKNOWN}, BASE_TINTED},
    {0, "b7839dad95683814aa64166edc107ae2", {UNKNOWN, UNKNOWN}, BASE_TINTED | LIT},
    {0, "8516d7a69675844a7a0b7095af7c46af", {UNKNOWN, UNKNOWN}, BASE_TINTED | LIT},
    {0, "933532a4fcc9baf4fa0491de14d08ed7", {UNKNOWN, UNKNOWN}, BASE_TINTED | SURFACE},
    {0, "650dd9526735d5b46b79224bc6e94025", {UNKNOWN, UNKNOWN}, BASE_TINTED | NO_VERTEX_COLOR},
};

static int read_setting(const unity_material *material, const char *name, int fallback) {
    return unity_int(unity_property(material, name), "", fallback);
}

static blend_factors factors_of_material(const unity_material *material) {
    static const char *const names[][2] = {
        {"_BlendSrc", "_BlendDst"},
        {"_SrcBlend", "_DstBlend"},
        {"_BUILTIN_SrcBlend", "_BUILTIN_DstBlend"},
    };
    blend_factors factors = {UNKNOWN, UNKNOWN};
    for (int i = 0; i < COUNT_OF(names) && factors.destination == UNKNOWN; i++) {
        factors = (blend_factors){read_setting(material, names[i][0], SRC_ALPHA),
                                  read_setting(material, names[i][1], UNKNOWN)};
    }
    return factors;
}

static void use_factors(unity_material *material, blend_factors factors) {
    int source = factors.source;
    material->is_opaque = source == ONE && factors.destination == ZERO;
    if (factors.destination == ONE) {
        bool subtracts = read_setting(material, "_BlendOp", 0) == REVERSE_SUBTRACT;
        material->blend = source == DST_COLOR             ? FV_BLEND_COLOR_DODGE
                          : source == ONE_MINUS_DST_COLOR ? FV_BLEND_SCREEN
                          : subtracts                     ? FV_BLEND_SUBTRACT
                                                          : FV_BLEND_ADDITIVE;
    } else if (factors.destination == ONE_MINUS_SRC_COLOR) {
        material->blend = source == ZERO ? FV_BLEND_SUBTRACT : FV_BLEND_SCREEN;
    } else if (source == DST_COLOR && factors.destination == SRC_COLOR) {
        material->blend = FV_BLEND_HARD_LIGHT;
    } else if (source == DST_COLOR || factors.destination == SRC_COLOR) {
        material->blend = FV_BLEND_MULTIPLY;
    }
}

static void use_known(unity_material *material, const known_shader *shader) {
    bool asks_material = shader->factors.source == UNKNOWN;
    use_factors(material, asks_material ? factors_of_material(material) : shader->factors);
    // Only this one leaves it to the texture to be multiplied by its alpha.
    if (!asks_material && shader->factors.source == ONE &&
        shader->factors.destination == ONE_MINUS_SRC_ALPHA) {
        material->blend = FV_BLEND_PREMULTIPLIED;
    }
    int traits = shader->traits;
    material->is_lit = traits & LIT;
    material->ignores_color = traits & NO_VERTEX_COLOR;
    material->blends_frames = traits & FRAME_BLENDING;
    material->is_cut_out =
        (traits & CUT_OUT) ||
        (asks_material && read_setting(material, shader->guid ? "_AlphaClip" : "_Mode", 0) == 1);
    material->is_opaque = material->is_opaque && !material->is_cut_out;
    material->tint_factor = traits & DOUBLED ? 2 : 1;
    material->tint_key = traits & DOUBLED       ? "_TintColor"
                         : traits & TINTED      ? "_Color"
                         : traits & BASE_TINTED ? "_BaseColor"
                                                : NULL;
}

// A factor's name, or a property's in brackets. It moves `*text` past it.
static int take_factor(const unity_material *material, const char **text) {
    *text += strspn(*text, " \t");
    bool is_property = **text == '[';
    *text += is_property;
    int length = (int)strcspn(*text, " \t\r\n,[]/");
    char word[WORD_SIZE];
    snprintf(word, sizeof word, "%.*s", length, *text);
    *text += length + ((*text)[length] == ']');
    for (int i = 0; !is_property && i < COUNT_OF(factor_names); i++) {
        if (strcasecmp(word, factor_names[i]) == 0) {
            return i;
        }
    }
    return is_property ? read_setting(material, word, UNKNOWN) : UNKNOWN;
}

// The first Blend command that is not in a comment.
static blend_factors factors_of_shaderlab(const unity_material *material, const char *text) {
    for (const char *at = text; *at; at++) {
        if (at[0] == '/' && at[1] == '/') {
            at += strcspn(at, "\n") - 1;
        } else if (at > text && isspace((unsigned char)at[-1]) &&
                   strncasecmp(at, "Blend", 5) == 0) {
            const char *rest = at + 5;
            blend_factors factors;
            factors.source = take_factor(material, &rest);
            factors.destination = take_factor(material, &rest);
            if (factors.source != UNKNOWN && factors.destination != UNKNOWN) {
                return factors;
            }
        }
    }
    return (blend_factors){UNKNOWN, UNKNOWN};
}

// Older graphs hold their JSON inside strings, so its quotes may be escaped.
static int graph_setting(const char *text, const char *key) {
    const char *at = strstr(text, key);
    return at ? (int)strtol(at + strlen(key) + strspn(at + strlen(key), "\\\": "), NULL, 10)
              : UNKNOWN;
}

static blend_factors factors_of_graph(const char *text) {
    static const blend_factors modes[] = {{SRC_ALPHA, ONE_MINUS_SRC_ALPHA},
                                          {ONE, ONE_MINUS_SRC_ALPHA},
                                          {SRC_ALPHA, ONE},
                                          {DST_COLOR, ZERO}};
    int mode = graph_setting(text, "m_AlphaMode");
    if (mode < 0 || mode >= COUNT_OF(modes) || strstr(text, "\"m_AllowMaterialOverride\": true")) {
        return (blend_factors){UNKNOWN, UNKNOWN};
    }
    bool is_opaque =
        graph_setting(text, "m_SurfaceType") == 0 && !strstr(text, "\"m_AlphaClip\": true");
    return is_opaque ? (blend_factors){ONE, ZERO} : modes[mode];
}

// With the source, only a colour that it names is its tint.
static void find_tint(unity_material *material, const char *source) {
    static const char *const names[] = {"_TintColor", "_BaseColor", "_Color"};
    for (int i = 0; i < COUNT_OF(names) && !material->tint_key; i++) {
        bool is_named = false;
        for (const char *at = source ? strstr(source, names[i]) : NULL; at && !is_named;
             at = strstr(at + 1, names[i])) {
            is_named = !isalnum((unsigned char)at[strlen(names[i])]);
        }
        if (unity_property(material, names[i]) && (is_named || !source)) {
            material->tint_key = names[i];
            // Copies of the old particle shaders, which have _InvFade, double it as those do.
            material->tint_factor = i == 0 && unity_property(material, "_InvFade") ? 2 : 1;
        }
    }
}

static void use_custom(unity_world *world, unity_material *material, const unity_node *shader) {
    const char *path = unity_asset_path(world, shader);
    import_bytes file = {0};
    blend_factors factors = {UNKNOWN, UNKNOWN};
    if (path && source_read(path, IMPORT_MAX_FILE_BYTES, &file, NULL)) {
        const char *text = (const char *)file.data;
        factors = file_has_extension(path, ".shadergraph") ? factors_of_graph(text)
                                                           : factors_of_shaderlab(material, text);
    }
    material->is_custom = true;
    find_tint(material, (const char *)file.data);
    free(file.data);
    bool is_sure = factors.destination != UNKNOWN;
    factors = is_sure ? factors : factors_of_material(material);
    use_factors(material, factors);
    // Every material starts out opaque, and may have kept those factors from then.
    material->is_opaque = material->is_opaque && is_sure;
    builder_note(world->builder,
                 "shader %s of material \"%.100s\": not translated; the main texture and colour "
                 "are kept%s",
                 path ? file_base_name(path) : "(not found)", material->name,
                 factors.destination == UNKNOWN ? ", with normal blending" : ", and the blending");
}

void unity_read_shader(unity_world *world, unity_material *material) {
    const unity_node *shader = unity_get(material->settings, "m_Shader");
    for (int i = 0; i < COUNT_OF(known_shaders); i++) {
        const known_shader *known = &known_shaders[i];
        if (known->guid ? strcmp(known->guid, unity_text(shader, "guid")) == 0
                        : unity_is_built_in(shader) && known->id == unity_file_id(shader)) {
            use_known(material, known);
            return;
        }
    }
    use_custom(world, material, shader);
}
