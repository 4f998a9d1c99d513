// Text that is written as snprintf writes: what does not fit is only counted.
#ifndef FV_SHADING_CLIPPED_TEXT_H
#define FV_SHADING_CLIPPED_TEXT_H

#include <string.h>

/// Of the pieces that are printed with a format, none of which holds a user's name.
#define FV_LONGEST_PIECE 256

/// Spells a macro's value, so that GLSL can be given the same one.
#define FV_GLSL_DEFINE(macro) "#define " #macro " " FV_QUOTED(macro) "\n"
#define FV_QUOTED(value) #value

/// All zeroes only counts.
typedef struct fv_clipped_text {
    char *chars;
    size_t capacity;
    size_t length; ///< Of all that has been written, whether or not it fitted.
} fv_clipped_text;

static inline fv_clipped_text fv_begin_clipped(char *chars, size_t capacity) {
    return (fv_clipped_text){.chars = chars, .capacity = capacity};
}

static inline void fv_append_clipped(fv_clipped_text *text, const char *chars, size_t length) {
    if (text->length < text->capacity) {
        size_t room = text->capacity - text->length;
        memcpy(text->chars + text->length, chars, length < room ? length : room);
    }
    text->length += length;
}

/// Ends it with a zero, and returns its whole length.
static inline size_t fv_end_clipped(const fv_clipped_text *text) {
    if (text->capacity > 0) {
        text->chars[text->length < text->capacity ? text->length : text->capacity - 1] = '\0';
    }
    return text->length;
}

#endif
