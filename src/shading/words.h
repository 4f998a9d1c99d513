// 32-bit words for a compute shader to read. Writing needs no checks: after memory has run out it
// goes nowhere, and the owner looks at `lacks_memory` when it has finished.
#ifndef FV_SHADING_WORDS_H
#define FV_SHADING_WORDS_H

#include "base/index.h"
#include "base/memory.h"
#include "kernels/kernels.h"
#include "shading/compute/records.h"

#include <string.h>

/// It starts as an allocator and zeroes. With no allocator it only counts.
typedef struct fv_words {
    const fv_allocator *allocator;
    fv_buffer buffer;
    uint32_t count;
    bool lacks_memory;
    fv_index known; ///< Where the things at some addresses have been copied to.
} fv_words;

/// Adds zeroes, and returns where they start.
uint32_t fv_add_words(fv_words *words, size_t count);

uint32_t fv_copy_words(fv_words *words, const void *from, size_t count);

/// Where the thing at this address has been noted to be, or 0.
uint32_t fv_recall_words(const fv_words *words, const void *address);

/// Returns `at`.
uint32_t fv_note_words(fv_words *words, const void *address, uint32_t at);

/// Keeps the memory.
void fv_clear_words(fv_words *words);

void fv_free_words(fv_words *words);

static inline bool fv_has_word(const fv_words *words, uint32_t at) {
    return at < words->buffer.size / sizeof(uint32_t);
}

static inline uint32_t fv_word_at(const fv_words *words, uint32_t at) {
    return fv_has_word(words, at) ? ((const uint32_t *)words->buffer.data)[at] : 0;
}

static inline void fv_set_word(fv_words *words, uint32_t at, uint32_t value) {
    if (fv_has_word(words, at)) {
        ((uint32_t *)words->buffer.data)[at] = value;
    }
}

static inline void fv_set_number(fv_words *words, uint32_t at, double number) {
    float rounded = (float)number;
    uint32_t bits = 0;
    memcpy(&bits, &rounded, sizeof bits);
    fv_set_word(words, at, bits);
}

void fv_set_vector(fv_words *words, uint32_t at, fv_vec3 v);
void fv_set_axes(fv_words *words, uint32_t at, const fv_matrix *matrix);

/// Its axes and then its position.
void fv_set_matrix(fv_words *words, uint32_t at, const fv_matrix *matrix);

/// Adds one, and returns where it starts.
uint32_t fv_add_matrix(fv_words *words, const fv_matrix *matrix);

void fv_set_quat(fv_words *words, uint32_t at, fv_quat q);
void fv_set_time(fv_words *words, uint32_t at, fv_ticks time);

/// Adds the rows of a curve, or with 4 channels those of a gradient.
uint32_t fv_copy_spline(fv_words *words, const fv_spline *spline, int channels);

#endif
