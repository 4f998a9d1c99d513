// Gives each stage only the functions that it can reach, so that one file can hold `discard` for
// one stage and gl_VertexID for the other. It also refuses what would compile and then read a value
// that nothing has set.
#include "base/text.h"
#include "shading/shader.h"

/// Each round of spreading traits gets past one more call of something that is defined later.
#define MOST_ROUNDS 8

static const struct {
    const char *start;
    unsigned traits;
} library_names[] = {
    {"fv_particle", FV_TRAIT_SET_LATE},   {"fv_random", FV_TRAIT_SET_LATE},
    {"fv_texel", FV_TRAIT_SET_LATE},      {"fv_sheet_uv", FV_TRAIT_VERTEX},
    {"fv_project", FV_TRAIT_VERTEX},      {"fv_read_vertex", FV_TRAIT_VERTEX},
    {"fv_write_vertex", FV_TRAIT_VERTEX}, {"fv_in_", FV_TRAIT_VERTEX},
    {"gl_Position", FV_TRAIT_VERTEX},     {"gl_PointSize", FV_TRAIT_VERTEX},
    {"gl_ClipDistance", FV_TRAIT_VERTEX}, {"gl_Vertex", FV_TRAIT_VERTEX},
    {"gl_Instance", FV_TRAIT_VERTEX},     {"vertex", FV_TRAIT_VERTEX},
};

/// The symbols that a stage has reached, and whose definitions have yet to be followed.
typedef struct walk {
    fv_shader *shader;
    unsigned stage_bit;
    int *pending;
    int pending_count;
} walk;

static fv_symbol *symbol_at(const fv_shader *shader, int index) {
    return (fv_symbol *)shader->symbols.data + index;
}

/// A member, or a name that is being declared, does not stand for what else has that name.
static bool is_use(const fv_token *token, bool is_in_macro) {
    bool is_declared = fv_follows_type(token) && strchr("=;,)", token[1].text[0]) && !is_in_macro;
    return !fv_token_is(token - 1, ".") && !is_declared;
}

static unsigned traits_of(const fv_shader *shader, const fv_token *token, bool is_in_macro) {
    if (!is_use(token, is_in_macro)) {
        return 0;
    }
    return fv_symbol_of(shader, token)->traits |
           (fv_is_input_call(shader, token) ? FV_TRAIT_SET_LATE : 0);
}

static void note_library_traits(const fv_shader *shader) {
    for (int index = 0; index < shader->symbol_count; index++) {
        fv_symbol *symbol = symbol_at(shader, index);
        for (int i = 0; i < FV_COUNT_OF(library_names); i++) {
            const char *start = library_names[i].start;
            bool is_named = strncmp(symbol->text, start, strlen(start)) == 0;
            symbol->traits |= is_named ? library_names[i].traits : 0;
        }
    }
}

/// Gives each function and macro the traits of what it uses. Returns whether any was new.
static bool spread_traits(const fv_shader *shader) {
    bool has_changed = false;
    for (int i = 0; i < shader->definition_count; i++) {
        const fv_definition *d = fv_definition_at(shader, i);
        fv_symbol *symbol = fv_symbol_of(shader, d->name);
        unsigned before = symbol->traits;
        for (const fv_token *token = d->name + 1; token <= d->last; token++) {
            symbol->traits |= traits_of(shader, token, d->first->starts_directive);
        }
        has_changed |= symbol->traits != before;
    }
    return has_changed;
}

/// Outside any function, and not part of what fv_rewrite_declaration has replaced.
static bool is_global(const fv_token *token) {
    return token->stages == FV_BOTH_STAGES && token->output == token->text;
}

static bool check_globals(const fv_shader *shader, fv_error *error) {
    bool is_in_value = false;
    for (const fv_token *token = fv_first_token(&shader->code); !fv_is_end(token); token++) {
        is_in_value = (is_in_value || fv_token_is(token, "=")) && !fv_token_is(token, ";");
        if (is_in_value && is_global(token) &&
            (traits_of(shader, token, false) & FV_TRAIT_SET_LATE)) {
            return fv_fail_at(shader, token, error, FV_ERROR_INVALID,
                              "%s has no value yet when globals are set; use it in a function",
                              token->text);
        }
    }
    return true;
}

static void reach(walk *w, int index) {
    fv_symbol *symbol = symbol_at(w->shader, index);
    if (!(symbol->stages & w->stage_bit)) {
        symbol->stages |= w->stage_bit;
        w->pending[w->pending_count++] = index;
    }
}

static void follow_definition(walk *w, const fv_definition *d) {
    for (fv_token *token = d->first; token <= d->last; token++) {
        token->stages |= w->stage_bit;
        if (is_use(token, d->first->starts_directive)) {
            reach(w, token->symbol);
        }
    }
}

static void follow_pending(walk *w) {
    while (w->pending_count > 0) {
        int index = symbol_at(w->shader, w->pending[--w->pending_count])->definition;
        for (; index >= 0; index = fv_definition_at(w->shader, index)->previous) {
            follow_definition(w, fv_definition_at(w->shader, index));
        }
    }
}

static void follow_stage(walk *w, int stage) {
    const fv_shader *shader = w->shader;
    w->stage_bit = 1U << stage;
    reach(w, shader->hooks[stage]);
    reach(w, shader->entries[stage]);
    for (const fv_token *token = fv_first_token(&shader->code); !fv_is_end(token); token++) {
        if (is_global(token)) {
            reach(w, token->symbol);
        }
    }
    follow_pending(w);
}

/// A mistake in a function that nothing calls yet should still be reported, so the fragment stage
/// takes those that it can. Includes are libraries, which would only slow the compiler.
static void adopt_unused(walk *w) {
    w->stage_bit = 1U << FV_STAGE_FRAGMENT;
    for (int i = 0; i < w->shader->definition_count; i++) {
        const fv_definition *d = fv_definition_at(w->shader, i);
        const fv_symbol *symbol = fv_symbol_of(w->shader, d->name);
        if (!d->first->starts_directive && fv_token_is(d->last, "}") && d->name->file == 0 &&
            symbol->stages == 0 && !(symbol->traits & FV_TRAIT_VERTEX)) {
            reach(w, d->name->symbol);
        }
    }
    follow_pending(w);
}

static bool check_hooks(const fv_shader *shader, fv_error *error) {
    bool has_any = false;
    for (int stage = 0; stage < FV_STAGE_COUNT; stage++) {
        const fv_token *suspect = shader->suspects[stage];
        const fv_stage_names *names = &fv_names_of_stages[stage];
        if (suspect && !shader->hooks[stage] && suspect->stages == 0) {
            return fv_fail_at(shader, suspect, error, FV_ERROR_INVALID,
                              "this hook must be declared as void %s(inout %s %c)", names->hook,
                              names->type, names->hook[0]);
        }
        has_any |= shader->hooks[stage] || shader->entries[stage];
    }
    return has_any || fv_fail(error, FV_ERROR_INVALID,
                              "%s: it has no hook; write void vertex(inout Vertex v), "
                              "void fragment(inout Fragment f), or both",
                              shader->files[0]);
}

/// Whether a function of the fragment stage has a parameter or a local of that name.
static bool is_hidden(const fv_shader *shader, const fv_token *varying) {
    for (const fv_token *token = fv_first_token(&shader->code); !fv_is_end(token); token++) {
        if (token->symbol == varying->symbol && token->stages == 1U << FV_STAGE_FRAGMENT &&
            !fv_token_is(token - 1, ".") && !is_use(token, false)) {
            return true;
        }
    }
    return false;
}

static bool check_varyings(const fv_shader *shader, fv_error *error) {
    for (int i = 0; i < shader->varying_count; i++) {
        const fv_token *name = shader->varyings[i];
        if (fv_symbol_of(shader, name)->stages == 1U << FV_STAGE_FRAGMENT &&
            !is_hidden(shader, name)) {
            return fv_fail_at(shader, name, error, FV_ERROR_INVALID,
                              "the vertex hook never sets the varying %s", name->text);
        }
    }
    return true;
}

bool fv_assign_stages(fv_shader *shader, fv_error *error) {
    note_library_traits(shader);
    bool is_settled = false;
    for (int round = 0; round < MOST_ROUNDS && !is_settled; round++) {
        is_settled = !spread_traits(shader);
    }
    if (!check_globals(shader, error)) {
        return false;
    }

    size_t size = (size_t)shader->symbol_count * sizeof(int);
    walk w = {.shader = shader, .pending = fv_allocate(&shader->arena.allocator, size)};
    if (!w.pending) {
        return fv_fail_memory(error);
    }
    for (int stage = 0; stage < FV_STAGE_COUNT; stage++) {
        follow_stage(&w, stage);
    }
    bool is_good = check_hooks(shader, error) && check_varyings(shader, error);
    if (is_settled) {
        adopt_unused(&w);
    }
    fv_release(&shader->arena.allocator, w.pending, size);
    return is_good;
}
