// Reads a shader and its includes into tokens. Comments go, and so does whatever else a file may
// hold that some GLSL compiler refuses: byte order marks, continued lines and #version.
#include "base/hash.h"
#include "shading/shader.h"

#include <favilla/tree.h>

#define BYTE_ORDER_MARK "\xef\xbb\xbf"
#define NO_BREAK_SPACE "\xc2\xa0"

typedef struct reading {
    fv_shader *shader;
    const fv_file_reader *reader;
    fv_error *error;
    size_t bytes;
    const char *identities[FV_MAX_SHADER_FILES]; ///< Each path with its dots worked out.
    bool is_open[FV_MAX_SHADER_FILES];
    int depth;
    bool has_new_directive;
} reading;

typedef struct cursor {
    const char *at; ///< The text ends in a zero, and holds no other.
    int file;
    int line;
} cursor;

static bool read_file(reading *r, const char *path, const fv_token *site);

static fv_token place_of(const cursor *c) {
    return (fv_token){.file = c->file, .line = c->line};
}

static bool refuse(const reading *r, const cursor *c, const char *cause) {
    fv_token place = place_of(c);
    return fv_fail_at(r->shader, &place, r->error, FV_ERROR_INVALID, "%s", cause);
}

static bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

static bool is_letter(char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_';
}

static bool is_line_end(char c) {
    return c == '\n' || c == '\r' || c == '\0';
}

static bool skip_text(cursor *c, const char *text) {
    bool is_there = strncmp(c->at, text, strlen(text)) == 0;
    c->at += is_there ? strlen(text) : 0;
    return is_there;
}

static bool skip_line_break(cursor *c) {
    bool is_there = skip_text(c, "\r\n") || skip_text(c, "\n") || skip_text(c, "\r");
    c->line += is_there;
    return is_there;
}

static bool skip_continuation(cursor *c) {
    if (*c->at != '\\') {
        return false;
    }
    cursor after = {c->at + 1 + strspn(c->at + 1, " \t"), c->file, c->line};
    if (!skip_line_break(&after)) {
        return false;
    }
    *c = after;
    return true;
}

static bool skip_block_comment(const reading *r, cursor *c) {
    cursor start = *c;
    while (!skip_text(c, "*/")) {
        if (*c->at == '\0') {
            return refuse(r, &start, "this comment is never closed");
        }
        if (!skip_line_break(c)) {
            c->at++;
        }
    }
    return true;
}

/// Moves to the next token or the end of the line.
static bool skip_space(const reading *r, cursor *c) {
    for (;;) {
        c->at += strspn(c->at, " \t\f\v");
        if (skip_text(c, "//")) {
            c->at += strcspn(c->at, "\r\n");
        } else if (skip_text(c, "/*")) {
            if (!skip_block_comment(r, c)) {
                return false;
            }
        } else if (!skip_text(c, BYTE_ORDER_MARK) && !skip_text(c, NO_BREAK_SPACE) &&
                   !skip_continuation(c)) {
            return true;
        }
    }
}

/// An exponent's sign is a token of its own, which does no harm, since no space is added.
static size_t token_length(const char *text) {
    bool is_number = is_digit(text[0]) || (text[0] == '.' && is_digit(text[1]));
    if (!is_number && !is_letter(text[0])) {
        return text[1] == '=' && strchr("+-*/%<>=!&|^", text[0]) ? 2 : 1;
    }
    size_t length = 1;
    while (is_letter(text[length]) || is_digit(text[length]) ||
           (is_number && text[length] == '.')) {
        length++;
    }
    return length;
}

/// The symbol's index, or -1 if there is no memory.
static int intern(fv_shader *shader, const char *text, size_t length) {
    fv_index *index = &shader->symbols_by_text;
    uint64_t key = fv_hash_bytes(FV_HASH_START, text, length);
    for (fv_index_entry *e = fv_index_find(index, key, NULL); e; e = fv_index_find(index, key, e)) {
        const char *known = ((fv_symbol *)shader->symbols.data)[e->value].text;
        if (strncmp(known, text, length) == 0 && known[length] == '\0') {
            return e->value;
        }
    }

    const fv_allocator *allocator = &shader->arena.allocator;
    size_t size = ((size_t)shader->symbol_count + 1) * sizeof(fv_symbol);
    char *copy = fv_arena_allocate(&shader->arena, length + 1, 1);
    if (!copy || !fv_index_reserve(index, allocator) ||
        !fv_buffer_reserve(&shader->symbols, allocator, size)) {
        return -1;
    }
    ((fv_symbol *)shader->symbols.data)[shader->symbol_count] =
        (fv_symbol){.text = memcpy(copy, text, length), .definition = -1, .input = -1};
    fv_index_add(index, key, shader->symbol_count);
    return shader->symbol_count++;
}

static bool add_token(const reading *r, fv_token_list *list, fv_token token, size_t length) {
    fv_shader *shader = r->shader;
    size_t size = ((size_t)list->count + 1) * sizeof token;
    token.symbol = intern(shader, token.text, length);
    if (token.symbol < 0 || !fv_buffer_reserve(&list->buffer, &shader->arena.allocator, size)) {
        return fv_fail_memory(r->error);
    }
    token.text = token.output = fv_symbol_of(shader, &token)->text;
    token.is_name = is_letter(token.text[0]);
    token.stages = FV_BOTH_STAGES;
    token.place = shader->code.count - FV_TOKEN_MARGIN;
    ((fv_token *)list->buffer.data)[list->count++] = token;
    return true;
}

static bool add_margins(const reading *r) {
    fv_token empty = {.text = ""};
    for (int i = 0; i < FV_TOKEN_MARGIN; i++) {
        if (!add_token(r, &r->shader->directives, empty, 0) ||
            !add_token(r, &r->shader->code, empty, 0)) {
            return false;
        }
    }
    return true;
}

static bool read_line(reading *r, cursor *c, bool is_directive) {
    fv_token_list *list = is_directive ? &r->shader->directives : &r->shader->code;
    fv_token token = {.follows_space = true, .starts_directive = is_directive};
    while (!is_line_end(*c->at)) {
        if ((unsigned char)*c->at < ' ' || (unsigned char)*c->at > '~') {
            return refuse(r, c, "GLSL allows only plain ASCII characters outside comments");
        }
        size_t length = token_length(c->at);
        token.text = c->at;
        token.file = c->file;
        token.line = c->line;
        token.follows_directive = r->has_new_directive;
        r->has_new_directive = is_directive;
        c->at += length;
        const char *end = c->at;
        if (!add_token(r, list, token, length) || !skip_space(r, c)) {
            return false;
        }
        token = (fv_token){.follows_space = c->at != end};
    }
    return true;
}

static bool read_include(reading *r, cursor *c) {
    fv_token site = place_of(c);
    if (skip_text(c, "<favilla>") || skip_text(c, "<favilla.glsl>")) {
        return true; // The library is always there.
    }
    size_t length = *c->at == '"' ? strcspn(c->at + 1, "\"\r\n") : 0;
    if (length == 0 || c->at[length + 1] != '"') {
        return refuse(r, c, "#include needs a file's name in double quotes");
    }
    char *name = fv_arena_allocate(&r->shader->arena, length + 1, 1);
    if (!name) {
        return fv_fail_memory(r->error);
    }
    memcpy(name, c->at + 1, length);
    c->at += length + 2;

    char path[FV_MAX_PATH + 1];
    if (!fv_resolve_path(r->shader->files[c->file], name, path, sizeof path)) {
        return fv_fail_at(r->shader, &site, r->error, FV_ERROR_LIMIT, "the path is too long");
    }
    return read_file(r, path, &site);
}

static bool skip_word(cursor *c, const char *word) {
    return *c->at != '\0' && token_length(c->at) == strlen(word) && skip_text(c, word);
}

static bool skip_line(const reading *r, cursor *c) {
    for (; skip_space(r, c); c->at++) {
        if (is_line_end(*c->at)) {
            return true;
        }
    }
    return false;
}

/// What follows `#if 0` need not be GLSL. This stops at the end of its last line.
static bool skip_disabled(const reading *r, cursor *c) {
    int depth = 0;
    for (cursor next = *c; skip_line_break(&next); *c = next) {
        if (skip_space(r, &next) && skip_text(&next, "#") && skip_space(r, &next)) {
            bool ends = skip_word(&next, "endif");
            if (depth == 0 && (ends || skip_word(&next, "else") || skip_word(&next, "elif"))) {
                return true;
            }
            depth += skip_text(&next, "if") - ends;
        }
        if (!skip_line(r, &next)) {
            return false;
        }
    }
    return true;
}

static bool read_directive(reading *r, cursor *c) {
    cursor rest = {c->at + 1, c->file, c->line};
    if (!skip_space(r, &rest)) {
        return false;
    }
    cursor condition = rest;
    if (skip_word(&condition, "if") && skip_space(r, &condition) && skip_word(&condition, "0") &&
        skip_space(r, &condition) && is_line_end(*condition.at)) {
        return read_line(r, c, true) && skip_disabled(r, c);
    }
    if (skip_word(&rest, "include")) {
        *c = rest;
        return skip_space(r, c) && read_include(r, c) && skip_space(r, c) &&
               (is_line_end(*c->at) || refuse(r, c, "nothing may follow the name in #include"));
    }
    if (!skip_word(&rest, "version") && !skip_word(&rest, "line") &&
        !skip_text(&rest, "pragma once")) {
        return read_line(r, c, true);
    }
    return skip_line(r, c);
}

static bool read_text(reading *r, cursor c) {
    do {
        if (!skip_space(r, &c) ||
            !(*c.at == '#' ? read_directive(r, &c) : read_line(r, &c, false))) {
            return false;
        }
    } while (skip_line_break(&c));
    return true;
}

/// Takes "." and "folder/.." out of a path, so that two spellings of one file compare equal.
static void work_out_dots(char *path) {
    char *kept = path; // What is before this cannot be taken back.
    char *end = path;
    for (const char *part = path; *part;) {
        size_t length = strcspn(part, "/\\");
        bool is_parent = length == 2 && strncmp(part, "..", 2) == 0;
        bool is_needless = (length == 1 && *part == '.') || (length == 0 && part != path);
        length += part[length] != '\0';
        if (is_parent && end > kept) {
            for (end--; end > kept && end[-1] != '/' && end[-1] != '\\';) {
                end--;
            }
        } else if (!is_needless) {
            memmove(end, part, length);
            end += length;
            kept = is_parent || length == 1 ? end : kept;
        }
        part += length;
    }
    *end = '\0';
}

/// A failure of a whole file, after the place of the #include that names it.
static bool refuse_file(const reading *r, const char *path, const fv_token *site, fv_error cause) {
    if (strncmp(cause.message, path, strlen(path)) != 0) {
        fv_fail(&cause, cause.status, "%s: %s", path, cause.message);
    }
    return site ? fv_fail_at(r->shader, site, r->error, cause.status, "%s", cause.message)
                : fv_fail(r->error, cause.status, "%s", cause.message);
}

static char *copy_text(reading *r, fv_bytes bytes, fv_error *cause) {
    if (bytes.size > FV_MAX_SHADER_BYTES - r->bytes) {
        fv_fail(cause, FV_ERROR_LIMIT, "a shader and its includes can have %d bytes in all",
                FV_MAX_SHADER_BYTES);
        return NULL;
    }
    if (bytes.size > 0 && memchr(bytes.data, 0, bytes.size)) {
        fv_fail(cause, FV_ERROR_INVALID, "it is UTF-16, or is not text; save it as UTF-8");
        return NULL;
    }
    r->bytes += bytes.size;
    char *text = fv_arena_allocate(&r->shader->arena, bytes.size + 1, 1);
    if (!text) {
        fv_fail_memory(cause);
    }
    return text && bytes.size > 0 ? memcpy(text, bytes.data, bytes.size) : text;
}

static char *fetch_text(reading *r, const char *path, fv_error *cause) {
    fv_bytes bytes = {0};
    if (!r->reader->read(r->reader->user, path, &bytes, cause)) {
        return NULL;
    }
    char *text = copy_text(r, bytes, cause);
    if (r->reader->release) {
        r->reader->release(r->reader->user, bytes);
    }
    return text;
}

static bool read_new_file(reading *r, const char *path, const char *identity,
                          const fv_token *site) {
    fv_shader *shader = r->shader;
    int file = shader->info.file_count;
    fv_error cause = {FV_ERROR_FILE, "cannot read"};
    if (file == FV_MAX_SHADER_FILES || r->depth > FV_MAX_INCLUDE_DEPTH) {
        fv_fail(&cause, FV_ERROR_LIMIT, "a shader can have %d files, with includes %d deep",
                FV_MAX_SHADER_FILES, FV_MAX_INCLUDE_DEPTH);
        return refuse_file(r, path, site, cause);
    }
    const char *text = fetch_text(r, path, &cause);
    if (!text) {
        return refuse_file(r, path, site, cause);
    }
    shader->files[file] = fv_arena_copy_string(&shader->arena, path);
    r->identities[file] = fv_arena_copy_string(&shader->arena, identity);
    if (!shader->files[file] || !r->identities[file]) {
        return fv_fail_memory(r->error);
    }

    shader->info.file_count++;
    r->is_open[file] = true;
    r->depth++;
    bool is_read = read_text(r, (cursor){text, file, 1});
    r->depth--;
    r->is_open[file] = false;
    return is_read;
}

/// Each file is read once, so it needs no guard.
static bool read_file(reading *r, const char *path, const fv_token *site) {
    char identity[FV_MAX_PATH + 1];
    memcpy(identity, path, strlen(path) + 1);
    work_out_dots(identity);
    for (int file = 0; file < r->shader->info.file_count; file++) {
        if (strcmp(r->identities[file], identity) == 0) {
            return !r->is_open[file] ||
                   fv_fail_at(r->shader, site, r->error, FV_ERROR_INVALID,
                              "%s ends up including itself", r->shader->files[file]);
        }
    }
    return read_new_file(r, path, identity, site);
}

bool fv_read_tokens(fv_shader *shader, const char *path, const fv_file_reader *reader,
                    fv_error *error) {
    reading r = {.shader = shader, .reader = reader, .error = error};
    return add_margins(&r) && read_file(&r, path, NULL) && add_margins(&r);
}
