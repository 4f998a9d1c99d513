// A shader's uniforms, samplers and varyings, which each dialect declares in its own way.
//
// A uniform becomes a plain global that is set from the batch's block as the stage begins. So it
// can have a default value, and be declared under an #if, in every dialect.
#include "base/text.h"
#include "shading/shader.h"

typedef struct declaration {
    fv_shader *shader;
    fv_error *error;
    bool is_varying;
    bool is_flat;
    const fv_token *type;
} declaration;

/// 0 for a type that is not a number or a vector.
static int components_of(const fv_token *type) {
    static const char *const scalars[] = {"float", "int", "uint", "bool"};
    for (int i = 0; i < FV_COUNT_OF(scalars); i++) {
        if (fv_token_is(type, scalars[i])) {
            return 1;
        }
    }
    const char *text = type->text + (strspn(type->text, "iub") > 0);
    bool is_vector = strlen(text) == 4 && strncmp(text, "vec", 3) == 0 && strchr("234", text[3]);
    return is_vector ? text[3] - '0' : 0;
}

static bool add_varying(const declaration *d, fv_token *name) {
    fv_shader *shader = d->shader;
    if (shader->varying_count == FV_MAX_VARYINGS) {
        return fv_fail_at(shader, name, d->error, FV_ERROR_LIMIT,
                          "a shader can have %d varyings; pack more into vec4s", FV_MAX_VARYINGS);
    }
    if (components_of(d->type) == 0) {
        return fv_fail_at(shader, name, d->error, FV_ERROR_INVALID,
                          "a varying must be a number or a vector, not %s", d->type->text);
    }
    shader->varyings[shader->varying_count] = name;
    fv_symbol_of(shader, name)->traits |= FV_TRAIT_VERTEX;
    return fv_rewrite(shader, name, d->error, "%sFV_VARYING(%d) %s %s", d->is_flat ? "flat " : "",
                      FV_FIRST_USER_VARYING + shader->varying_count++, d->type->text, name->text);
}

static bool add_sampler(const declaration *d, fv_token *name) {
    fv_shader *shader = d->shader;
    int slot = shader->info.texture_count;
    if (slot == FV_MAX_TEXTURES) {
        return fv_fail_at(shader, name, d->error, FV_ERROR_LIMIT,
                          "a shader can have %d textures of its own", FV_MAX_TEXTURES);
    }
    if (!fv_add_input(shader, FV_SHADER_INPUT_TEXTURE, name->text, name, slot)) {
        return fv_fail_memory(d->error);
    }
    shader->info.texture_count++;
    return fv_rewrite(shader, name, d->error, "FV_SAMPLER(%d) %s", FV_BINDING_USER_TEXTURES + slot,
                      name->text);
}

/// `end` is the comma or semicolon after it, where the line that sets it is defined.
static bool add_uniform(const declaration *d, fv_token *name, fv_token *end) {
    fv_shader *shader = d->shader;
    bool is_matrix = fv_token_is(d->type, "mat4");
    int slot = shader->info.value_count;
    if (!is_matrix && components_of(d->type) == 0) {
        return fv_fail_at(shader, name, d->error, FV_ERROR_INVALID,
                          "a uniform must be a number, a vector, a mat4 or a sampler2D, not %s",
                          d->type->text);
    }
    shader->info.value_count += is_matrix ? 4 : 1;
    if (shader->info.value_count > FV_MAX_SHADER_VALUES) {
        return fv_fail_at(shader, name, d->error, FV_ERROR_LIMIT, "a shader can have %d uniforms",
                          FV_MAX_SHADER_VALUES);
    }
    fv_shader_input *input = fv_add_input(shader, FV_SHADER_INPUT_UNIFORM, name->text, name, slot);
    if (!input) {
        return fv_fail_memory(d->error);
    }
    input->components = is_matrix ? 16 : components_of(d->type);
    input->has_default = fv_token_is(name + 1, "=");
    return fv_rewrite(shader, name, d->error, "%s %s", d->type->text, name->text) &&
           fv_rewrite(shader, end, d->error,
                      ";\n#define FV_LOAD_%d if (%s(fv_values[%d].x)) %s = %s(%s(%d))\n", slot,
                      input->has_default ? "FV_IS_SET" : "FV_ALWAYS", slot, name->text,
                      d->type->text, is_matrix ? "FV_MATRIX_VALUE" : "FV_VALUE", slot);
}

static bool add_name(const declaration *d, fv_token *name, fv_token *end) {
    if (!name->is_name || !strchr("=,;", name[1].text[0])) {
        return fv_fail_at(d->shader, name, d->error, FV_ERROR_INVALID, "%s",
                          strchr("[{", name[name->is_name].text[0])
                              ? "uniforms and varyings cannot be arrays or blocks"
                              : "expected a type, a name and a semicolon");
    }
    end->output = ";";
    fv_symbol_of(d->shader, name)->traits |= FV_TRAIT_SET_LATE;
    if (d->is_varying) {
        return add_varying(d, name);
    }
    return fv_token_is(d->type, "sampler2D") ? add_sampler(d, name) : add_uniform(d, name, end);
}

bool fv_rewrite_declaration(fv_shader *shader, fv_token *first, fv_token *last, fv_error *error) {
    static const char *const qualifiers[] = {"uniform", "varying", "flat",  "smooth",
                                             "lowp",    "mediump", "highp", NULL};
    declaration d = {.shader = shader, .error = error};
    bool is_ours = false;
    fv_token *token = first;
    for (;; token++) {
        d.is_varying |= fv_token_is(token, "varying");
        d.is_flat |= fv_token_is(token, "flat");
        is_ours |= d.is_varying || fv_token_is(token, "uniform");
        if (fv_token_is(token, "layout") && fv_token_is(token + 1, "(")) {
            token = fv_closing_token(token + 1);
        } else if (fv_find_word(qualifiers, token->text) < 0) {
            break;
        }
    }
    if (fv_token_is(token, "in") || fv_token_is(token, "out") || fv_token_is(token, "attribute")) {
        return fv_fail_at(shader, token, error, FV_ERROR_INVALID,
                          "a global cannot be \"%s\"; use the hook's members, such as f.uv and "
                          "f.color, or a \"varying\" to pass a value between the hooks",
                          token->text);
    }
    if (!is_ours) {
        return true;
    }
    if (last - token < 2) {
        return fv_fail_at(shader, first, error, FV_ERROR_INVALID,
                          "expected a type, a name and a semicolon");
    }

    // Each name gets a declaration of its own.
    d.type = token;
    for (fv_token *lead = first; lead <= d.type; lead++) {
        lead->output = "";
    }
    while (token < last) {
        fv_token *name = ++token;
        for (; token < last && !fv_token_is(token, ","); token++) {
            token = fv_token_is(token, "(") ? fv_closing_token(token) : token;
        }
        if (!add_name(&d, name, token)) {
            return false;
        }
    }
    return true;
}
