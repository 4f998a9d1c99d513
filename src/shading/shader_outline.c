// Splits a shader into its top-level parts, and gives each stage only the functions that it can
// reach. So one file can hold `discard` for one stage and gl_VertexID for the other.
#include "base/text.h"
#include "shading/shader.h"

/// A function, a prototype or a macro.
typedef struct definition {
    fv_token *first;
    fv_token *last;
    int previous; ///< Of the same name, or -1.
} definition;

typedef struct outline {
    fv_shader *shader;
    fv_error *error;
    fv_buffer definitions;
    int definition_count;
    int roots[FV_STAGE_COUNT][2];             ///< The symbols of each stage's hook and entry point.
    const fv_token *suspects[FV_STAGE_COUNT]; ///< Functions that may have been meant as hooks.
    int *pending;                             ///< Symbols that are reached and not yet followed.
    int pending_count;
} outline;

static const struct {
    const char *hook;
    const char *type;
    const char *entry;
} stage_names[FV_STAGE_COUNT] = {
    {"vertex", "Vertex", "vertex_main"},
    {"fragment", "Fragment", "fragment_main"},
};

static bool define(outline *o, const fv_token *name, fv_token *first, fv_token *last) {
    size_t size = ((size_t)o->definition_count + 1) * sizeof(definition);
    if (!fv_buffer_reserve(&o->definitions, &o->shader->arena.allocator, size)) {
        return fv_fail_memory(o->error);
    }
    fv_symbol *symbol = fv_symbol_of(o->shader, name);
    ((definition *)o->definitions.data)[o->definition_count] =
        (definition){first, last, symbol->definition};
    symbol->definition = o->definition_count++;
    return true;
}

static bool define_macros(outline *o) {
    for (fv_token *first = fv_first_token(&o->shader->directives); !fv_is_end(first);) {
        fv_token *last = first;
        while (!last[1].starts_directive && !fv_is_end(last + 1)) {
            last++;
        }
        if (last - first >= 2 && fv_token_is(first + 1, "define")) {
            fv_symbol_of(o->shader, first + 2)->is_defined = true;
            if (!define(o, first + 2, first, last)) {
                return false;
            }
        }
        first = last + 1;
    }
    return true;
}

static bool has_hook_parameters(const fv_token *name, int stage) {
    return fv_token_is(name - 1, "void") && fv_token_is(name + 2, "inout") &&
           fv_token_is(name + 3, stage_names[stage].type) && fv_token_is(name + 5, ")");
}

/// Such a function would otherwise be left out without a word.
static bool is_misspelt_hook(const fv_token *name, int stage) {
    const char *const hook[] = {stage_names[stage].hook, NULL};
    if (fv_same_word(name->text, hook[0])) {
        return true;
    }
    return has_hook_parameters(name, stage) &&
           (fv_starts_with_word(hook[0], name->text) ||
            fv_starts_with_word(fv_hint_for(name->text, hook).text, "; did you mean"));
}

static bool note_hook(outline *o, const fv_token *name) {
    fv_shader *shader = o->shader;
    if (fv_token_is(name, "main")) {
        return fv_fail_at(shader, name, o->error, FV_ERROR_INVALID,
                          "one file serves both stages, so name an entry point vertex_main or "
                          "fragment_main, not main");
    }
    for (int stage = 0; stage < FV_STAGE_COUNT; stage++) {
        const char *hook = stage_names[stage].hook;
        if (fv_token_is(name, stage_names[stage].entry)) {
            shader->has_entry[stage] = true;
            o->roots[stage][1] = name->symbol;
        } else if (fv_token_is(name, hook) && has_hook_parameters(name, stage)) {
            shader->has_hook[stage] = true;
            o->roots[stage][0] = name->symbol;
        } else if (is_misspelt_hook(name, stage)) {
            o->suspects[stage] = name;
        }
    }
    return true;
}

/// A function or a prototype is written only in the stages that turn out to reach it.
static bool add_function(outline *o, fv_token *first, const fv_token *name, fv_token *last) {
    for (fv_token *token = first; token <= last; token++) {
        token->stages = 0;
    }
    bool has_body = fv_token_is(last, "}");
    fv_symbol_of(o->shader, name)->is_defined |= has_body;
    return define(o, name, first, last) && (!has_body || note_hook(o, name));
}

static bool fail_unclosed(const outline *o, const fv_token *open) {
    return fv_fail_at(o->shader, open, o->error, FV_ERROR_INVALID, "this %s is never closed",
                      open->text);
}

/// Reads from `*next` to the end of a declaration or a function, and moves past it.
static bool read_part(outline *o, fv_token **next) {
    fv_token *first = *next;
    fv_token *head = first; // Where a function would start: after any macro that is called here.
    bool has_value = false;
    fv_token *token = first;
    for (; !fv_token_is(token, ";"); token++) {
        if (fv_is_end(token)) {
            *next = token;
            return true;
        }
        if (strchr(")]}", token->text[0])) {
            return fv_fail_at(o->shader, token, o->error, FV_ERROR_INVALID,
                              "this %s closes nothing", token->text);
        }
        has_value |= fv_token_is(token, "=");
        if (!strchr("([{", token->text[0])) {
            continue;
        }
        fv_token *open = token;
        token = fv_closing_token(open);
        if (fv_is_end(token)) {
            return fail_unclosed(o, open);
        }
        bool is_signature = fv_token_is(open, "(") && open - head >= 2 && open[-1].is_name;
        bool has_body = is_signature && fv_token_is(token + 1, "{");
        if (has_body || (is_signature && !has_value && fv_token_is(token + 1, ";"))) {
            fv_token *last = has_body ? fv_closing_token(token + 1) : token + 1;
            *next = last + 1;
            return fv_is_end(last) ? fail_unclosed(o, token + 1)
                                   : add_function(o, head, open - 1, last);
        }
        head = fv_token_is(open, "(") ? token + 1 : head;
    }
    *next = token + 1;
    return fv_rewrite_declaration(o->shader, first, token, o->error);
}

static void reach(outline *o, int index, unsigned stage_bit) {
    fv_symbol *symbol = (fv_symbol *)o->shader->symbols.data + index;
    if (!(symbol->stages & stage_bit)) {
        symbol->stages |= stage_bit;
        o->pending[o->pending_count++] = index;
    }
}

static void follow_definition(outline *o, const definition *d, unsigned stage_bit) {
    for (fv_token *token = d->first; token <= d->last; token++) {
        token->stages |= stage_bit;
        // A member, or a local that shares a function's name, calls nothing.
        bool is_member = fv_token_is(token - 1, ".");
        bool is_declared = token[-1].is_name && strchr("=;,)", token[1].text[0]) &&
                           !fv_token_is(token - 1, "return") && !d->first->starts_directive;
        if (!is_member && !is_declared) {
            reach(o, token->symbol, stage_bit);
        }
    }
}

static void follow_stage(outline *o, int stage) {
    unsigned bit = 1U << stage;
    reach(o, o->roots[stage][0], bit);
    reach(o, o->roots[stage][1], bit);
    for (fv_token *token = fv_first_token(&o->shader->code); !fv_is_end(token); token++) {
        if (token->stages & bit) {
            reach(o, token->symbol, bit);
        }
    }

    const definition *definitions = o->definitions.data;
    while (o->pending_count > 0) {
        fv_symbol *symbol = (fv_symbol *)o->shader->symbols.data + o->pending[--o->pending_count];
        for (int i = symbol->definition; definitions && i >= 0; i = definitions[i].previous) {
            follow_definition(o, &definitions[i], bit);
        }
    }
}

static bool follow_stages(outline *o) {
    const fv_allocator *allocator = &o->shader->arena.allocator;
    size_t size = (size_t)o->shader->symbol_count * sizeof *o->pending;
    o->pending = fv_allocate(allocator, size);
    if (!o->pending) {
        return fv_fail_memory(o->error);
    }
    for (int stage = 0; stage < FV_STAGE_COUNT; stage++) {
        follow_stage(o, stage);
    }
    fv_release(allocator, o->pending, size);
    return true;
}

static bool check_hooks(const outline *o) {
    const fv_shader *shader = o->shader;
    bool has_any = false;
    for (int stage = 0; stage < FV_STAGE_COUNT; stage++) {
        const fv_token *suspect = o->suspects[stage];
        const char *hook = stage_names[stage].hook;
        if (suspect && !shader->has_hook[stage] && suspect->stages == 0) {
            return fv_fail_at(shader, suspect, o->error, FV_ERROR_INVALID,
                              "this hook must be declared as void %s(inout %s %c)", hook,
                              stage_names[stage].type, hook[0]);
        }
        has_any |= shader->has_hook[stage] || shader->has_entry[stage];
    }
    if (has_any) {
        return true;
    }
    return fv_fail(o->error, FV_ERROR_INVALID,
                   "%s: it has no hook; write void vertex(inout Vertex v), "
                   "void fragment(inout Fragment f), or both",
                   shader->files[0]);
}

bool fv_outline(fv_shader *shader, fv_error *error) {
    // Symbol 0 is the empty one, so a stage with no hook reaches nothing by it.
    outline o = {.shader = shader, .error = error};
    bool is_good = define_macros(&o);
    for (fv_token *next = fv_first_token(&shader->code); is_good && !fv_is_end(next);) {
        is_good = read_part(&o, &next);
    }
    is_good = is_good && follow_stages(&o) && check_hooks(&o);
    fv_buffer_free(&o.definitions, &shader->arena.allocator);
    return is_good;
}
