// Comparing and hashing names, and finding the one that a misspelling meant. None of it depends
// on the locale.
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

#define FV_HASH_START UINT64_C(0xcbf29ce484222325)

/// Continues an FNV-1a hash.
uint64_t fv_hash_bytes(uint64_t hash, const void *bytes, size_t size);
uint64_t fv_hash_string(uint64_t hash, const char *string);

/// Continues a hash with a number's bits, a whole word at a time.
uint64_t fv_hash_double(uint64_t hash, double number);

/// Folds a hash to 32 well-mixed bits.
uint32_t fv_hash_finish(uint64_t hash);

/// Adds a whole word to a hash at once.
static inline uint64_t fv_mix_word(uint64_t hash, uint64_t word) {
    hash = (hash ^ word) * UINT64_C(0x9e3779b97f4a7c15);
    return hash ^ hash >> 32;
}

#endif
