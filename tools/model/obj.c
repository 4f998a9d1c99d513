#include "obj.h"

#include "failure.h"

#include <stdlib.h>
#include <string.h>

#define SPACES " \t"
#define LINE_ENDS "\r\n"
#define BYTE_ORDER_MARK "\xef\xbb\xbf"

// A line that is a list of numbers.
typedef struct statement {
    const char *keyword;
    const char *items;
    int fewest;
} statement;

static const statement statements[] = {
    {"v", "numbers", 3}, {"vt", "numbers", 1}, {"vn", "numbers", 3}, {"f", "corners", 3}};

typedef struct obj_text {
    const char *at;
    char *out;
    long line;
} obj_text;

static void copy(obj_text *text, size_t length) {
    memcpy(text->out, text->at, length);
    text->out += length;
    text->at += length;
}

static void pass_line_end(obj_text *text) {
    text->at += text->at[0] == '\r' && text->at[1] == '\n';
    text->at += text->at[0] != '\0';
    text->line++;
}

// Passes spaces and any backslash that joins two lines. Returns the length of the next word.
static size_t find_word(obj_text *text) {
    text->at += strspn(text->at, SPACES);
    while (text->at[0] == '\\' && (text->at[1] == '\r' || text->at[1] == '\n')) {
        text->at++;
        pass_line_end(text);
        text->at += strspn(text->at, SPACES);
    }
    return strcspn(text->at, SPACES LINE_ENDS "#\\");
}

static bool copy_items(obj_text *text, const statement *kind, fv_error *error) {
    // After a position comes a weight, or a colour whose alpha assimp cannot take.
    int most = strcmp(kind->keyword, "v") == 0 ? 6 : INT32_MAX;
    int count = 0;
    for (size_t length; count < most && (length = find_word(text)) > 0; count++) {
        if (!strchr("0123456789+-.nNiI", text->at[0])) {
            return fv_fail(error, FV_ERROR_INVALID, "line %ld: \"%.*s\" is not a number",
                           text->line, (int)(length < 40 ? length : 40), text->at);
        }
        *text->out++ = ' ';
        if (text->at[0] == '.') {
            *text->out++ = '0';
        }
        copy(text, length);
    }
    if (count == 1 && strcmp(kind->keyword, "vt") == 0) {
        *text->out++ = ' ';
        *text->out++ = '0';
    }
    return (count >= kind->fewest && (most != 6 || count != 5)) ||
           fv_fail(error, FV_ERROR_INVALID, "line %ld: \"%s\" cannot have %d %s", text->line,
                   kind->keyword, count, kind->items);
}

static bool copy_line(obj_text *text, fv_error *error) {
    size_t length = find_word(text);
    for (size_t i = 0; i < sizeof statements / sizeof *statements; i++) {
        const statement *kind = &statements[i];
        if (length == strlen(kind->keyword) && memcmp(text->at, kind->keyword, length) == 0) {
            copy(text, length);
            return copy_items(text, kind, error);
        }
    }
    if (length > 0) {
        copy(text, strcspn(text->at, LINE_ENDS));
    }
    return true;
}

bool obj_prepare(fv_bytes file, fv_bytes *tidy, fv_error *error) {
    obj_text text = {.at = file.data, .line = 1};
    if (strlen(text.at) < file.size) {
        return fv_fail(error, FV_ERROR_INVALID, "it is not plain text; save it as UTF-8");
    }
    if (strncmp(text.at, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)) == 0) {
        text.at += strlen(BYTE_ORDER_MARK);
    }
    char *start = malloc(2 * file.size + 2); // No line grows to twice its length.
    tidy->data = start;
    if (!start) {
        return fail_memory(error);
    }
    for (text.out = start; *text.at != '\0'; pass_line_end(&text)) {
        if (!copy_line(&text, error)) {
            return false;
        }
        text.at += strcspn(text.at, LINE_ENDS);
        *text.out++ = '\n';
    }
    tidy->size = (size_t)(text.out - start);
    return true;
}
