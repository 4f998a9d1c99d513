// A hook is given its texel already read. So that `f.uv += wobble;` still moves the picture, each
// statement that may change a Fragment's uv is followed by a call that reads the texel again.
// The built-in entry point calls it once more, for changes that a macro hides.
#include "base/text.h"
#include "shading/shader.h"

static bool is_uv(const fv_token *token) {
    return token->type == FV_TYPE_FRAGMENT && !fv_token_is(token - 1, ".") &&
           fv_token_is(token + 1, ".") && fv_token_is(token + 2, "uv");
}

/// The Fragment whose uv the statement starts with, or passes to the function that it calls.
static const fv_token *find_changed(const fv_token *first, const fv_token *end) {
    if (is_uv(first)) {
        return first;
    }
    if (!first->is_name || !fv_token_is(first + 1, "(") || fv_token_is(first, "return")) {
        return NULL;
    }
    for (const fv_token *token = first + 2; token < end; token++) {
        if (is_uv(token)) {
            return token;
        }
    }
    return NULL;
}

/// The token after any keyword, condition, label or brace that leads up to a statement.
static fv_token *skip_lead(fv_token *token) {
    static const char *const conditions[] = {"if", "for", "while", "switch", NULL};
    if (fv_find_word(conditions, token->text) >= 0 && fv_token_is(token + 1, "(")) {
        return fv_closing_token(token + 1) + 1;
    }
    if (fv_token_is(token, "case") || fv_token_is(token, "default")) {
        while (!fv_is_end(token) && !fv_token_is(token, ":")) {
            token++;
        }
        return token + 1;
    }
    bool is_lead = fv_token_is(token, "else") || fv_token_is(token, "do");
    return token + (is_lead || strchr("{};", token->text[0]));
}

bool fv_rewrite_uv_changes(fv_shader *shader, fv_error *error) {
    for (fv_token *first = fv_first_token(&shader->code); !fv_is_end(first);) {
        fv_token *end = skip_lead(first);
        if (end != first) {
            first = end;
            continue;
        }
        // Braces around a statement that an #if cuts through might not match.
        bool is_whole = true;
        for (; !strchr("{};", end->text[0]); end++) {
            is_whole &= !end[1].follows_directive;
        }
        const fv_token *f = is_whole && fv_token_is(end, ";") ? find_changed(first, end) : NULL;
        if (f && !(fv_rewrite(shader, first, error, "{ %s", first->output) &&
                   fv_rewrite(shader, end, error, "; fv_follow_uv(%s); }", f->text))) {
            return false;
        }
        first = end;
    }
    return true;
}
