// Turns data_NAME and palette_NAME into numbered functions, so that no name of a channel is ever
// GLSL. A material may lack a channel, so this also tells each one's type from how it is used.
#include "base/hash.h"
#include "base/text.h"
#include "shading/shader.h"

#define CHANNEL_PREFIX "data_"
#define PALETTE_PREFIX "palette_"
#define DEEPEST_CALL 32

/// One level of brackets.
typedef struct level {
    uint32_t vec4_arguments; ///< Bit 0 is for the argument in hand, and bit 1 for the next.
    bool wants_vec4;
} level;

/// Whether a vec4 could stand at the token in hand.
typedef struct context {
    level levels[DEEPEST_CALL];
    int depth;
    int braces;
    bool returns_vec4;
} context;

static level *current_level(context *c) {
    return &c->levels[c->depth < DEEPEST_CALL ? c->depth : DEEPEST_CALL - 1];
}

/// The arguments of a call that can be vec4s, if its result is or is not to be one.
static uint32_t vec4_arguments_of(const fv_shader *shader, const fv_token *name, bool wants_vec4) {
    static const char *const keep_type[] = {"min", "max",  "clamp", "abs",    "fract", "floor",
                                            "sin", "sqrt", "mod",   "return", NULL};
    if (!name->is_name || fv_find_word(keep_type, name->text) >= 0) {
        return wants_vec4 ? 1 : 0;
    }
    if (fv_token_is(name, "mix") || fv_token_is(name, "pow")) {
        return wants_vec4 ? 3 : 0;
    }
    return fv_symbol_of(shader, name)->vec4_parameters;
}

static bool is_assignment(const fv_token *token) {
    return fv_token_is(token, "=") || (strspn(token->text, "+-*/") == 1 && token->text[1] == '=');
}

static void follow_token(const fv_shader *shader, context *c, const fv_token *token) {
    level *now = current_level(c);
    if (fv_token_is(token, "(")) {
        uint32_t arguments = vec4_arguments_of(shader, token - 1, now->wants_vec4);
        if (c->braces == 0 && c->depth == 0) {
            c->returns_vec4 = token[-1].type == FV_TYPE_VEC4;
        }
        c->depth++;
        *current_level(c) = (level){arguments, arguments & 1};
    } else if (fv_token_is(token, ")")) {
        c->depth -= c->depth > 0;
    } else if (fv_token_is(token, ",")) {
        now->vec4_arguments >>= 1;
        now->wants_vec4 = now->vec4_arguments & 1;
    } else if (is_assignment(token)) {
        now->wants_vec4 = token[-1].type == FV_TYPE_VEC4;
    } else if (fv_token_is(token, "return")) {
        now->wants_vec4 = c->returns_vec4;
    } else if (strchr("{};", token->text[0]) || token->starts_directive) {
        c->braces += fv_token_is(token, "{") - fv_token_is(token, "}");
        now->wants_vec4 = false;
    }
}

static bool is_comparison(const fv_token *token) {
    return strspn(token->text, "<>") > 0 || fv_token_is(token, "==") || fv_token_is(token, "!=");
}

/// `close` ends the call's arguments.
static void infer_type(fv_channel_use *use, const fv_token *name, const fv_token *close,
                       bool wants_vec4) {
    bool has_parts = fv_token_is(close + 1, ".") || fv_token_is(close + 1, "[");
    bool is_whole_value = (fv_token_is(name - 1, "=") || fv_token_is(name - 1, "return")) &&
                          fv_token_is(close + 1, ";");
    if (use->is_certain) {
        return;
    }
    use->is_certain = has_parts || (wants_vec4 && is_whole_value);
    use->fits_number |= !wants_vec4 || is_comparison(name - 1) || is_comparison(close + 1);
    use->is_color = use->is_certain || !use->fits_number;
}

static bool add_channel(fv_shader *shader, const fv_token *token, fv_error *error) {
    if (shader->channel_count == FV_MAX_SHADER_CHANNELS) {
        return fv_fail_at(shader, token, error, FV_ERROR_LIMIT, "a shader can read %d channels",
                          FV_MAX_SHADER_CHANNELS);
    }
    const fv_allocator *allocator = &shader->arena.allocator;
    const char *name = token->text + strlen(CHANNEL_PREFIX);
    size_t size = ((size_t)shader->channel_count + 1) * sizeof(fv_channel_use);
    if (!fv_buffer_reserve(&shader->channels, allocator, size) ||
        !fv_index_reserve(&shader->channels_by_name, allocator) ||
        !fv_add_input(shader, FV_SHADER_INPUT_CHANNEL, name, token, shader->channel_count)) {
        return fv_fail_memory(error);
    }
    fv_index_add(&shader->channels_by_name, fv_hash_string(FV_HASH_START, name),
                 shader->info.input_count - 1);
    fv_channel_uses(shader)[shader->channel_count++] = (fv_channel_use){0};
    return true;
}

static bool add_palette(fv_shader *shader, const fv_token *token, fv_error *error) {
    if (shader->palette_count == FV_MAX_PALETTES) {
        return fv_fail_at(shader, token, error, FV_ERROR_LIMIT, "a shader can read %d palettes",
                          FV_MAX_PALETTES);
    }
    return fv_add_input(shader, FV_SHADER_INPUT_PALETTE, token->text + strlen(PALETTE_PREFIX),
                        token, shader->palette_count++) ||
           fv_fail_memory(error);
}

static bool has_prefix(const fv_token *token, const char *prefix) {
    return strncmp(token->text, prefix, strlen(prefix)) == 0 && token->text[strlen(prefix)];
}

bool fv_is_input_call(const fv_shader *shader, const fv_token *token) {
    return (has_prefix(token, CHANNEL_PREFIX) || has_prefix(token, PALETTE_PREFIX)) &&
           fv_token_is(token + 1, "(") && !fv_symbol_of(shader, token)->is_defined;
}

/// A call's arguments may hold other calls, but only so deep, so that reading stays linear.
static fv_token *end_of_call(fv_token *name, const context *c) {
    return c->depth < DEEPEST_CALL ? fv_closing_token(name + 1) : name + 1;
}

/// The functions are declared for it, so a prototype is only a word about the type.
static void take_prototype(fv_token *name, fv_token *close, fv_channel_use *use) {
    if (use) {
        use->is_color = fv_token_is(name - 1, "vec4");
        use->is_certain = true;
    }
    for (fv_token *token = close + 1; token > name || token->is_name; token--) {
        token->output = "";
    }
}

static bool rewrite_call(fv_shader *shader, fv_token *name, context *c, bool is_code,
                         fv_error *error) {
    fv_symbol *symbol = fv_symbol_of(shader, name);
    bool is_channel = has_prefix(name, CHANNEL_PREFIX);
    if (symbol->input < 0) {
        if (!(is_channel ? add_channel(shader, name, error) : add_palette(shader, name, error))) {
            return false;
        }
        symbol->input = shader->info.input_count - 1;
    }
    int slot = shader->info.inputs[symbol->input].slot;
    fv_channel_use *use = is_channel ? &fv_channel_uses(shader)[slot] : NULL;
    fv_token *close = end_of_call(name, c);
    if (is_code && c->braces == 0 && name[-1].is_name && fv_token_is(close + 1, ";")) {
        take_prototype(name, close, use);
        return true;
    }
    if (use) {
        infer_type(use, name, close, current_level(c)->wants_vec4);
        // A macro is written in both stages, but need not be used in both.
        *(fv_token_is(name + 2, ")") ? &use->stages : &use->stages_at) |=
            name->stages & symbol->stages;
    }
    return fv_rewrite(shader, name, error, "fv_%s%d", is_channel ? CHANNEL_PREFIX : PALETTE_PREFIX,
                      slot);
}

static bool rewrite_list(fv_shader *shader, const fv_token_list *list, fv_error *error) {
    context c = {0};
    for (fv_token *token = fv_first_token(list); !fv_is_end(token); token++) {
        if (fv_is_input_call(shader, token) &&
            !rewrite_call(shader, token, &c, list == &shader->code, error)) {
            return false;
        }
        follow_token(shader, &c, token);
    }
    return true;
}

bool fv_rewrite_channels(fv_shader *shader, fv_error *error) {
    return rewrite_list(shader, &shader->code, error) &&
           rewrite_list(shader, &shader->directives, error);
}

void fv_match_channels(const fv_shader *shader, const fv_material *material,
                       int16_t matches[FV_MAX_SHADER_CHANNELS]) {
    for (int slot = 0; slot < shader->channel_count; slot++) {
        matches[slot] = -1;
    }
    const fv_index *index = &shader->channels_by_name;
    for (int i = 0; shader->channel_count > 0 && i < material->channel_count; i++) {
        const char *name = material->channels[i].name;
        uint64_t key = fv_hash_string(FV_HASH_START, name);
        for (fv_index_entry *e = fv_index_find(index, key, NULL); e;
             e = fv_index_find(index, key, e)) {
            const fv_shader_input *input = &shader->info.inputs[e->value];
            if (strcmp(input->name, name) == 0) {
                matches[input->slot] = (int16_t)i;
            }
        }
    }
}
