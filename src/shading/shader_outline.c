// Splits a shader into its top-level parts: macros, functions and declarations.
#include "base/text.h"
#include "shading/shader.h"

typedef struct outline {
    fv_shader *shader;
    fv_error *error;
} outline;

const fv_stage_names fv_names_of_stages[FV_STAGE_COUNT] = {
    {"vertex", "Vertex", "vertex_main"},
    {"fragment", "Fragment", "fragment_main"},
};

static bool define(outline *o, const fv_token *name, fv_token *first, fv_token *last) {
    fv_shader *shader = o->shader;
    size_t size = ((size_t)shader->definition_count + 1) * sizeof(fv_definition);
    if (!fv_buffer_reserve(&shader->definitions, &shader->arena.allocator, size)) {
        return fv_fail_memory(o->error);
    }
    fv_symbol *symbol = fv_symbol_of(shader, name);
    *fv_definition_at(shader, shader->definition_count) =
        (fv_definition){first, name, last, symbol->definition};
    symbol->definition = shader->definition_count++;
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
           fv_token_is(name + 3, fv_names_of_stages[stage].type) && fv_token_is(name + 5, ")");
}

/// Such a function would otherwise be left out without a word.
static bool is_misspelt_hook(const fv_token *name, int stage) {
    const char *const hook[] = {fv_names_of_stages[stage].hook, NULL};
    if (fv_same_word(name->text, hook[0])) {
        return true;
    }
    return has_hook_parameters(name, stage) &&
           (fv_starts_with_word(hook[0], name->text) ||
            fv_starts_with_word(fv_hint_for(name->text, hook).text, "; did you mean"));
}

/// An #if may leave the function out, so a macro after its body says that it is there.
static bool take_root(outline *o, const fv_token *name, fv_token *last, int *root) {
    *root = name->symbol;
    return fv_rewrite(o->shader, last, o->error, "}\n#define FV_HAS_%s\n", name->text);
}

static bool note_hook(outline *o, const fv_token *name, fv_token *last) {
    fv_shader *shader = o->shader;
    if (fv_token_is(name, "main")) {
        return fv_fail_at(shader, name, o->error, FV_ERROR_INVALID,
                          "one file serves both stages, so name an entry point vertex_main or "
                          "fragment_main, not main");
    }
    for (int stage = 0; stage < FV_STAGE_COUNT; stage++) {
        const fv_stage_names *names = &fv_names_of_stages[stage];
        if (fv_token_is(name, names->entry)) {
            return take_root(o, name, last, &shader->entries[stage]);
        }
        if (fv_token_is(name, names->hook) && has_hook_parameters(name, stage)) {
            return take_root(o, name, last, &shader->hooks[stage]);
        }
        if (is_misspelt_hook(name, stage)) {
            shader->suspects[stage] = name;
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
    return define(o, name, first, last) && (!has_body || note_hook(o, name, last));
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

bool fv_outline(fv_shader *shader, fv_error *error) {
    outline o = {.shader = shader, .error = error};
    bool is_good = define_macros(&o);
    for (fv_token *next = fv_first_token(&shader->code); is_good && !fv_is_end(next);) {
        is_good = read_part(&o, &next);
    }
    return is_good;
}
