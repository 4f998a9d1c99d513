// Finds the first error in a GLSL compiler's log, and says it in the user's own terms.
//
//   Mesa               0:12(5): error: `x' undeclared
//   NVIDIA             0(12) : error C1503: undefined variable "x"
//   ANGLE and glslang  ERROR: 0:12: 'x' : undeclared identifier
#include "base/text.h"
#include "shading/source.h"

#include <stdio.h>
#include <stdlib.h>

#define DIGITS "0123456789"
#define MOST_DIGITS 8

typedef struct complaint {
    int line; ///< 0 if the compiler gave none.
    const char *text;
} complaint;

static bool skip(const char **at, const char *text) {
    bool is_there = fv_starts_with_word(*at, text);
    *at += is_there ? strlen(text) : 0;
    return is_there;
}

/// Moves past the first ":12:", ":12(5):" or "(12) :" of a line, and returns its number, or 0.
static int skip_location(const char **at) {
    for (const char *c = *at; *c && *c != '\n'; c++) {
        size_t digits = *c == ':' || *c == '(' ? strspn(c + 1, DIGITS) : 0;
        const char *after = c + 1 + digits;
        if (digits > 0 && digits <= MOST_DIGITS && *after &&
            strchr(*c == ':' ? ":(" : ")", *after)) {
            after += strspn(after, "() " DIGITS);
            *at = after + strspn(after, ": ");
            return (int)strtol(c + 1, NULL, 10);
        }
    }
    return 0;
}

static bool read_complaint(const char *at, complaint *found) {
    bool is_error = skip(&at, "error: ");
    int line = skip_location(&at);
    if (skip(&at, "error") || skip(&at, "preprocessor error") || skip(&at, "fatal error")) {
        is_error = true;
        at += strcspn(at, ":\n");
        at += strspn(at, ": ");
    }
    skip(&at, "'' : ");
    if (is_error) {
        *found = (complaint){line, at + strspn(at, " ")};
    }
    return is_error;
}

static complaint first_complaint(const char *log) {
    complaint found = {0, log + strspn(log, " \r\n")};
    for (const char *at = found.text; *at && !read_complaint(at, &found);) {
        at += strcspn(at, "\n");
        at += *at != '\0';
    }
    return found;
}

/// The channel or palette whose function's name starts at `*at`, which moves past it; or NULL.
static const fv_shader_input *read_function(const fv_shader *shader, const char **at) {
    const char *number = *at;
    bool is_channel = skip(&number, "fv_data_");
    if (!(is_channel || skip(&number, "fv_palette_")) || strspn(number, DIGITS) == 0) {
        return NULL;
    }
    long slot = strtol(number, NULL, 10);
    for (int i = 0; i < shader->info.input_count; i++) {
        const fv_shader_input *input = &shader->info.inputs[i];
        if (input->kind == (is_channel ? FV_SHADER_INPUT_CHANNEL : FV_SHADER_INPUT_PALETTE) &&
            input->slot == slot) {
            *at = number + strspn(number, DIGITS);
            return input;
        }
    }
    return NULL;
}

/// Copies one line, with the user's names in place of ours.
static void translate(const fv_shader *shader, const char *text, char *result, size_t capacity) {
    size_t length = 0;
    result[0] = '\0';
    while (*text && !strchr("\r\n", *text) && length + 1 < capacity) {
        const fv_shader_input *input = shader ? read_function(shader, &text) : NULL;
        if (input) {
            snprintf(result + length, capacity - length, "%s_%s",
                     input->kind == FV_SHADER_INPUT_CHANNEL ? "data" : "palette", input->name);
        } else {
            snprintf(result + length, capacity - length, "%c", *text++);
        }
        length += strlen(result + length);
    }
}

/// A channel on the token's line that the material lacks, whose type may have been misjudged.
static const fv_shader_input *missing_channel(const fv_pipeline *pipeline, const fv_token *last) {
    const fv_shader *shader = pipeline->shader;
    for (const fv_token *token = last; token->line == last->line; token--) {
        int index = fv_symbol_of(shader, token)->input;
        const fv_shader_input *input = index >= 0 ? &shader->info.inputs[index] : NULL;
        if (input && input->kind == FV_SHADER_INPUT_CHANNEL &&
            !fv_channel_uses(shader)[input->slot].is_color &&
            fv_material_find_input(pipeline->material, input) < 0) {
            return input;
        }
    }
    return NULL;
}

bool fv_shader_explain(const fv_pipeline *pipeline, fv_glsl_dialect dialect, fv_shader_stage stage,
                       const char *log, fv_error *error) {
    const fv_shader *shader = pipeline->shader;
    complaint first = first_complaint(log);
    char cause[sizeof error->message / 2];
    translate(shader, *first.text ? first.text : "the compiler gave no reason", cause,
              sizeof cause);
    if (!shader) {
        return fv_fail(error, FV_ERROR_GRAPHICS,
                       "the graphics driver could not compile a built-in shader: %s", cause);
    }

    fv_source source = {.pipeline = pipeline, .stage = stage, .sought_line = first.line};
    fv_write_source(&source, dialect);
    if (!source.found) {
        return fv_fail(error, FV_ERROR_GRAPHICS, "%s: %s", shader->files[0], cause);
    }
    const fv_shader_input *missing = missing_channel(pipeline, source.found);
    if (missing) {
        return fv_fail_at(shader, source.found, error, FV_ERROR_GRAPHICS,
                          "%s (there is no channel \"%s\", so it was taken for a number)", cause,
                          missing->name);
    }
    return fv_fail_at(shader, source.found, error, FV_ERROR_GRAPHICS, "%s", cause);
}
