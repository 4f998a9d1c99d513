// A shader file as tokens, and the passes that make it ready to write out.
#ifndef FV_SHADING_SHADER_H
#define FV_SHADING_SHADER_H

#include "base/index.h"
#include "base/memory.h"

#include <favilla/shading.h>

#include <string.h>

#define FV_STAGE_COUNT 2
#define FV_BOTH_STAGES 3U

/// Varyings before this location are the library's, and then come the shader's own.
#define FV_FIRST_USER_VARYING 8

/// The types that a pass has to tell apart.
typedef enum fv_glsl_type {
    FV_TYPE_OTHER,
    FV_TYPE_VEC4,
    FV_TYPE_FRAGMENT,
} fv_glsl_type;

/// What holds of a name, and so of each function or macro that uses it.
typedef enum fv_trait {
    FV_TRAIT_SET_LATE = 1 << 0, ///< It gets its value after the globals get theirs.
    FV_TRAIT_VERTEX = 1 << 1,   ///< It may compile in the vertex stage alone.
} fv_trait;

/// Each different word, number or operator.
typedef struct fv_symbol {
    const char *text;
    fv_glsl_type type;        ///< That of its latest declaration so far.
    uint32_t vec4_parameters; ///< Of a function: bit n is set if parameter n is a vec4.
    int definition;           ///< The latest of its definitions, or -1.
    bool is_defined;          ///< It has a body, as a function or as a macro.
    unsigned stages;          ///< Bit n is set if stage n reaches it.
    unsigned traits;
    int input; ///< The channel or palette that it names, or -1.
} fv_symbol;

typedef struct fv_token {
    const char *text;   ///< Empty for those that stand before the first and after the last.
    const char *output; ///< What is written in its place.
    int symbol;
    int file;
    int line;
    int place;            ///< In a directive: the index of the code token that follows it.
    fv_glsl_type type;    ///< Of what it names.
    unsigned char stages; ///< Bit n is set if it is written in stage n.
    bool is_name;
    bool follows_space;
    bool follows_directive;
    bool starts_directive;
} fv_token;

/// Empty tokens stand on both sides, so that a pass can look this far without a check.
#define FV_TOKEN_MARGIN 8

typedef struct fv_token_list {
    fv_buffer buffer;
    int count; ///< With the margins.
} fv_token_list;

static inline fv_token *fv_first_token(const fv_token_list *list) {
    return (fv_token *)list->buffer.data + FV_TOKEN_MARGIN;
}

static inline bool fv_is_end(const fv_token *token) {
    return token->text[0] == '\0';
}

static inline bool fv_token_is(const fv_token *token, const char *text) {
    return strcmp(token->text, text) == 0;
}

/// Whether it comes after a name that may be a type, as what is being declared does.
static inline bool fv_follows_type(const fv_token *token) {
    return token[-1].is_name && !fv_token_is(token - 1, "return") &&
           !fv_token_is(token - 1, "else") && !fv_token_is(token - 1, "do");
}

/// A function, a prototype or a macro.
typedef struct fv_definition {
    fv_token *first;
    const fv_token *name;
    fv_token *last;
    int previous; ///< Of the same name, or -1.
} fv_definition;

typedef struct fv_stage_names {
    const char *hook;
    const char *type;
    const char *entry;
} fv_stage_names;

extern const fv_stage_names fv_names_of_stages[FV_STAGE_COUNT];

/// How the shader uses a channel.
typedef struct fv_channel_use {
    bool is_color;      ///< Its type in a material that lacks it.
    bool is_certain;    ///< A prototype or a use allows no other type.
    bool fits_number;   ///< Some use is not where a vec4 could stand.
    unsigned stages;    ///< Bit n is set if stage n calls data_NAME().
    unsigned stages_at; ///< Likewise for data_NAME(t).
} fv_channel_use;

struct fv_shader {
    fv_arena arena; ///< Holds this struct and its strings.
    fv_shader_info info;
    uint64_t hash; ///< Of the text that it writes.

    const char *files[FV_MAX_SHADER_FILES];
    fv_token_list code;
    fv_token_list directives;
    fv_buffer symbols;
    int symbol_count;
    fv_index symbols_by_text;
    fv_buffer definitions;
    int definition_count;

    fv_buffer inputs;
    fv_buffer channels; ///< An fv_channel_use for each slot.
    fv_index channels_by_name;
    int channel_count;
    int palette_count;
    const fv_token *varyings[FV_MAX_VARYINGS];
    int varying_count;

    // The symbols of each stage's hook and entry point, or 0, which is the empty one.
    int hooks[FV_STAGE_COUNT];
    int entries[FV_STAGE_COUNT];
    const fv_token *suspects[FV_STAGE_COUNT]; ///< Functions that may have been meant as hooks.
};

static inline fv_symbol *fv_symbol_of(const fv_shader *shader, const fv_token *token) {
    return (fv_symbol *)shader->symbols.data + token->symbol;
}

static inline fv_definition *fv_definition_at(const fv_shader *shader, int index) {
    return (fv_definition *)shader->definitions.data + index;
}

static inline fv_channel_use *fv_channel_uses(const fv_shader *shader) {
    return shader->channels.data;
}

/// Fills in `error` with the token's file and line, and returns false.
bool fv_fail_at(const fv_shader *shader, const fv_token *token, fv_error *error, fv_status status,
                const char *format, ...) FV_PRINTF(5, 6);

/// Sets what is written for a token. The arguments may include its present output.
bool fv_rewrite(fv_shader *shader, fv_token *token, fv_error *error, const char *format, ...)
    FV_PRINTF(4, 5);

/// Adds an input that first appears at `token`. NULL if there is no memory.
fv_shader_input *fv_add_input(fv_shader *shader, fv_shader_input_kind kind, const char *name,
                              const fv_token *token, int slot);

/// The bracket that closes `open`, or the end.
fv_token *fv_closing_token(fv_token *open);

/// Whether the token starts a call of data_NAME or palette_NAME.
bool fv_is_input_call(const fv_shader *shader, const fv_token *token);

/// For each of the shader's channels, the index of the material's of that name, or -1.
void fv_match_channels(const fv_shader *shader, const fv_material *material,
                       int16_t matches[FV_MAX_SHADER_CHANNELS]);

// The passes, in their order.

/// Reads the file and its includes into tokens.
bool fv_read_tokens(fv_shader *shader, const char *path, const fv_file_reader *reader,
                    fv_error *error);

/// Finds the functions, hooks and declarations.
bool fv_outline(fv_shader *shader, fv_error *error);

/// Finds which stages need each function.
bool fv_assign_stages(fv_shader *shader, fv_error *error);

/// Notes the type of what each name in the code stands for.
void fv_note_types(fv_shader *shader);

/// Rewrites data_NAME and palette_NAME, and works out what it can of each channel's type.
bool fv_rewrite_channels(fv_shader *shader, fv_error *error);

/// Makes a Fragment's texel follow its uv.
bool fv_rewrite_uv_changes(fv_shader *shader, fv_error *error);

/// For fv_outline: rewrites a declaration of uniforms or varyings, and leaves any other alone.
bool fv_rewrite_declaration(fv_shader *shader, fv_token *first, fv_token *last, fv_error *error);

#endif
