// Notes which names stand for a vec4 or a Fragment. It knows no scopes: a name has the type of
// its latest declaration, which is right for all but contrived code.
#include "shading/shader.h"

static fv_glsl_type type_named(const fv_token *type) {
    if (fv_token_is(type, "vec4")) {
        return FV_TYPE_VEC4;
    }
    return fv_token_is(type, "Fragment") ? FV_TYPE_FRAGMENT : FV_TYPE_OTHER;
}

static uint32_t find_vec4_parameters(const fv_token *open) {
    uint32_t found = 0;
    uint32_t bit = 1;
    for (const fv_token *token = open + 1; token->is_name || fv_token_is(token, ","); token++) {
        found |= fv_token_is(token, "vec4") ? bit : 0;
        bit <<= !token->is_name;
    }
    return found;
}

static bool is_library_vec4(const fv_token *name) {
    if (fv_token_is(name - 1, ".")) {
        return fv_token_is(name, "texel") || fv_token_is(name, "tangent");
    }
    return fv_token_is(name, "gl_Position") || fv_token_is(name, "fv_output");
}

void fv_note_types(fv_shader *shader) {
    for (fv_token *token = fv_first_token(&shader->code); !fv_is_end(token); token++) {
        fv_symbol *symbol = fv_symbol_of(shader, token);
        if (token->is_name && fv_follows_type(token)) {
            symbol->type = type_named(token - 1);
            symbol->vec4_parameters =
                fv_token_is(token + 1, "(") ? find_vec4_parameters(token + 1) : 0;
        }
        token->type = is_library_vec4(token) ? FV_TYPE_VEC4 : symbol->type;
    }
}
