// A material's pipeline: its shader text, vertex layout and blend factors.
#include <favilla/shading.h>

#include <stdio.h>

#include "sprite_fragment.glsl.h"
#include "sprite_vertex.glsl.h"
#include "srgb.glsl.h"

static const char *dialect_header(fv_glsl_dialect dialect) {
    switch (dialect) {
    case FV_GLSL_330:
        return "#version 330 core\n";
    case FV_GLSL_300_ES:
        return "#version 300 es\n"
               "precision highp float;\nprecision highp int;\nprecision highp sampler2D;\n";
    }
    return NULL;
}

static const char *type_macro(fv_render_type type) {
    switch (type) {
    case FV_RENDER_BILLBOARD:
        return "FV_BILLBOARD";
    case FV_RENDER_STRETCHED:
        return "FV_STRETCHED";
    case FV_RENDER_HORIZONTAL:
        return "FV_HORIZONTAL";
    default:
        return NULL;
    }
}

static const char *stage_body(fv_shader_stage stage) {
    switch (stage) {
    case FV_STAGE_VERTEX:
        return sprite_vertex_glsl;
    case FV_STAGE_FRAGMENT:
        return sprite_fragment_glsl;
    }
    return NULL;
}

static const char *truth(unsigned bits) {
    return bits ? "true" : "false";
}

size_t fv_shader_source(const fv_material *material, unsigned flags, fv_glsl_dialect dialect,
                        fv_shader_stage stage, char *text, size_t capacity) {
    const char *header = dialect_header(dialect);
    const char *macro = type_macro(material->type);
    const char *body = stage_body(stage);
    if (!header || !macro || !body) {
        if (capacity > 0) {
            text[0] = '\0';
        }
        return 0;
    }
    return (size_t)snprintf(text, capacity,
                            "%s#define %s\n"
                            "const bool fv_encode_output = %s;\n"
                            "const bool fv_decode_texture = %s;\n"
                            "const bool fv_straight_texture = %s;\n"
                            "const bool fv_bottom_up_texture = %s;\n"
                            "\n%s\n%s",
                            header, macro, truth(flags & FV_SHADER_ENCODE_OUTPUT),
                            truth(flags & FV_SHADER_DECODE_TEXTURE),
                            truth(flags & FV_SHADER_STRAIGHT_TEXTURE),
                            truth(flags & FV_SHADER_BOTTOM_UP_TEXTURE), srgb_glsl, body);
}

const fv_attribute *fv_shader_attributes(void) {
    // Many GPUs read only from multiples of 4 bytes, so the three integers are fetched together
    // with the emission before them.
    static const fv_attribute attributes[FV_ATTRIBUTE_COUNT] = {
        {FV_STREAM_SPRITE, FV_COMPONENT_FLOAT, 3, offsetof(fv_sprite, position), sizeof(fv_sprite)},
        {FV_STREAM_SPRITE, FV_COMPONENT_HALF, 2, offsetof(fv_sprite, size), sizeof(fv_sprite)},
        {FV_STREAM_SPRITE, FV_COMPONENT_HALF, 4, offsetof(fv_sprite, color), sizeof(fv_sprite)},
        {FV_STREAM_SPRITE, FV_COMPONENT_HALF, 1, offsetof(fv_sprite, emission), sizeof(fv_sprite)},
        {FV_STREAM_SPRITE, FV_COMPONENT_UINT16, 4, offsetof(fv_sprite, emission),
         sizeof(fv_sprite)},
        {FV_STREAM_VELOCITY, FV_COMPONENT_FLOAT, 3, 0, 3 * sizeof(float)},
    };
    return attributes;
}

fv_blend_factors fv_blend_factors_of(fv_blend blend) {
    if (blend == FV_BLEND_ADDITIVE) {
        // Light hides nothing behind it, so the destination keeps its alpha.
        return (fv_blend_factors){FV_FACTOR_ONE, FV_FACTOR_ONE, FV_FACTOR_ZERO, FV_FACTOR_ONE};
    }
    return (fv_blend_factors){FV_FACTOR_ONE, FV_FACTOR_ONE_MINUS_SOURCE_ALPHA, FV_FACTOR_ONE,
                              FV_FACTOR_ONE_MINUS_SOURCE_ALPHA};
}
