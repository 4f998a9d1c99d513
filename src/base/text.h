// Comparing names, and finding the one that a misspelling meant. None of it depends on the locale.
#ifndef FV_BASE_TEXT_H
#define FV_BASE_TEXT_H

#include <favilla/base.h>

/// Equal but for the case of ASCII letters, and for hyphens in the place of underscores.
bool fv_same_word(const char *a, const char *b);

bool fv_starts_with_word(const char *text, const char *prefix);

/// The index of `word` in a list that ends in NULL, ignoring case, or -1.
int fv_find_word(const char *const *words, const char *word);

/// What to add to a message about an unknown word.
typedef struct fv_hint {
    char text[400];
} fv_hint;

/// `; did you mean "lifetime"?` if one of `words` is close, or else a list of them all.
fv_hint fv_hint_for(const char *word, const char *const *words);

/// A number for a message, with a decimal point in every locale.
typedef struct fv_number_text {
    char text[32];
} fv_number_text;

fv_number_text fv_format_number(double number);

#endif
