#include "text.h"

#include <ctype.h>
#include <string.h>

#define MAX_BRACKETS 256

bool gd_is_word_letter(char letter) {
    return isalnum((unsigned char)letter) || (letter && strchr("_.+-", letter));
}

const char *gd_skip_space(const char *at) {
    for (at += strspn(at, " \t\r\n"); *at == ';'; at += strspn(at, " \t\r\n")) {
        at += strcspn(at, "\r\n");
    }
    return at;
}

static const char *skip_string(const char *at) {
    for (at++;; at += 2) {
        at += strcspn(at, "\"\\");
        if (*at == '"') {
            return at + 1;
        }
        if (!at[0] || !at[1]) {
            return NULL;
        }
    }
}

static const char *skip_brackets(const char *at) {
    static const char openers[] = "([{";
    char awaited[MAX_BRACKETS];
    int depth = 0;
    do {
        at += strcspn(at, "()[]{}\";");
        const char *opener = *at ? strchr(openers, *at) : NULL;
        if (*at == '"' || *at == ';') {
            at = *at == '"' ? skip_string(at) : gd_skip_space(at);
        } else if (opener && depth < MAX_BRACKETS) {
            awaited[depth++] = ")]}"[opener - openers];
            at++;
        } else {
            at = depth > 0 && *at == awaited[--depth] ? at + 1 : NULL;
        }
    } while (at && depth > 0);
    return at;
}

const char *gd_skip_value(const char *at) {
    at += (*at == '&' || *at == '^' || *at == '@') && at[1] == '"';
    if (*at == '"') {
        return skip_string(at);
    }
    if (*at == '[' || *at == '{') {
        return skip_brackets(at);
    }
    if (!gd_is_word_letter(*at)) {
        return NULL;
    }
    while (gd_is_word_letter(*at)) {
        at++;
    }
    // As in Array[int]([1, 2]).
    at = *at == '[' ? skip_brackets(at) : at;
    const char *next = at ? at + strspn(at, " \t") : NULL;
    return next && *next == '(' ? skip_brackets(next) : at;
}

int gd_line_of(const gd_file *file, const char *at) {
    int line = 1;
    for (const char *letter = file->text; letter < at; letter++) {
        line += *letter == '\n' || (*letter == '\r' && letter[1] != '\n');
    }
    return line;
}

// It runs twice: to count, and then with room for what it found.
typedef struct parser {
    gd_file *file;
    char *at;
    gd_value *values;
    size_t value_count;
    int section_count;
    fv_error *error;
} parser;

static void move_to(parser *self, const char *place) {
    self->at += place - self->at;
}

// Godot has no comments that start with #, but people write them.
static void skip_to_statement(parser *self) {
    for (move_to(self, gd_skip_space(self->at)); *self->at == '#';
         move_to(self, gd_skip_space(self->at))) {
        self->at += strcspn(self->at, "\r\n");
    }
}

static bool fail_here(const parser *self, const char *expected) {
    bool is_conflict = strncmp(self->at, "<<<<<<<", 7) == 0;
    int line = gd_line_of(self->file, self->at);
    if (is_conflict || !*self->at) {
        return fv_fail(self->error, FV_ERROR_INVALID, "line %d: %s", line,
                       is_conflict ? "a merge conflict; resolve it first"
                                   : "the file is cut short");
    }
    size_t length = strcspn(self->at, "\r\n");
    return fv_fail(self->error, FV_ERROR_INVALID, "line %d: expected %s, not `%.*s`", line,
                   expected, length < 40 ? (int)length : 40, self->at);
}

static bool read_pair(parser *self, gd_object *owner) {
    char *key = self->at;
    const char *key_end = *key == '"' ? skip_string(key) : key + strcspn(key, " \t\r\n=");
    const char *sign = key_end ? key_end + strspn(key_end, " \t") : NULL;
    if (!sign || *sign != '=' || key_end == key) {
        return fail_here(self, "a name and =");
    }
    move_to(self, gd_skip_space(sign + 1));
    const char *end = gd_skip_value(self->at);
    if (!end) {
        return fail_here(self, "a value with all its quotes and brackets closed");
    }
    if (self->values) {
        bool is_quoted = *key == '"';
        key[key_end - key - is_quoted] = '\0';
        self->values[self->value_count] =
            (gd_value){.key = key + is_quoted, .text = self->at, .end = end, .file = self->file};
    }
    self->value_count++;
    owner->count++;
    move_to(self, end);
    return true;
}

static gd_object start_object(const parser *self) {
    return (gd_object){.type = "",
                       .file = self->file,
                       .values = self->values ? &self->values[self->value_count] : NULL};
}

static bool read_header(parser *self, gd_section *section) {
    move_to(self, gd_skip_space(self->at + 1));
    const char *tag = self->at;
    while (gd_is_word_letter(*self->at)) {
        self->at++;
    }
    static const char *const tags[] = {"gd_scene",     "gd_resource", "ext_resource",
                                       "sub_resource", "resource",    "node"};
    section->tag = "";
    for (int i = 0; i < COUNT_OF(tags); i++) {
        if (strlen(tags[i]) == (size_t)(self->at - tag) &&
            strncmp(tags[i], tag, self->at - tag) == 0) {
            section->tag = tags[i];
        }
    }
    section->header = start_object(self);
    for (move_to(self, gd_skip_space(self->at)); *self->at != ']';
         move_to(self, gd_skip_space(self->at))) {
        if (!read_pair(self, &section->header)) {
            return false;
        }
    }
    self->at++;
    return true;
}

static bool read_body(parser *self, gd_section *section) {
    section->body = start_object(self);
    for (skip_to_statement(self); *self->at && *self->at != '['; skip_to_statement(self)) {
        if (!read_pair(self, &section->body)) {
            return false;
        }
        self->at += strspn(self->at, " \t");
        if (*self->at && !strchr("#;\r\n", *self->at)) {
            return fail_here(self, *self->at == ',' ? "a number with a decimal point"
                                                    : "the end of the line");
        }
    }
    return true;
}

static bool read_sections(parser *self) {
    while (*self->at) {
        gd_section section = {0};
        if (!read_header(self, &section) || !read_body(self, &section)) {
            return false;
        }
        if (self->section_count == 0 && strncmp(section.tag, "gd_", 3) != 0) {
            return fv_fail(self->error, FV_ERROR_INVALID,
                           "not a Godot file: it does not start with [gd_scene] or [gd_resource]");
        }
        if (self->section_count == GD_MAX_NODES) {
            return fv_fail(self->error, FV_ERROR_LIMIT, "it has over %d nodes and resources",
                           GD_MAX_NODES);
        }
        if (self->values) {
            self->file->sections[self->section_count] = section;
        }
        self->section_count++;
    }
    return true;
}

static bool check_is_text(const char *text, size_t size, fv_error *error) {
    if (strncmp(text, "RSRC", 4) == 0 || strncmp(text, "RSCC", 4) == 0) {
        return fv_fail(error, FV_ERROR_INVALID,
                       "it is in Godot's binary format; open it in Godot, and save it as a .tscn "
                       "or a .tres");
    }
    if (strncmp(text, "version https://git-lfs", 23) == 0) {
        return fv_fail(error, FV_ERROR_INVALID, "it is a Git LFS pointer; run `git lfs pull`");
    }
    return strlen(text) == size ||
           fv_fail(error, FV_ERROR_INVALID,
                   "it is not UTF-8 text, as Godot's files are; save it as UTF-8");
}

bool gd_parse(gd_file *file, char *text, size_t size, fv_error *error) {
    file->text = text;
    if (!check_is_text(text, size, error)) {
        return false;
    }
    parser counter = {.file = file, .at = text, .error = error};
    counter.at += strncmp(text, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
    skip_to_statement(&counter);
    parser filler = counter;
    if (*counter.at != '[') {
        return fail_here(&counter, "[gd_scene] or [gd_resource]");
    }
    if (!read_sections(&counter)) {
        return false;
    }
    import_builder *builder = file->project->builder;
    filler.values = builder_allocate(builder, counter.value_count, sizeof(gd_value));
    file->sections = builder_allocate(builder, counter.section_count, sizeof(gd_section));
    if (!filler.values || !file->sections) {
        return import_no_memory(error);
    }
    file->section_count = counter.section_count;
    return read_sections(&filler);
}
