#include "shading/words.h"

enum {
    MOST_WORDS = 1 << 28
};

uint32_t fv_add_words(fv_words *words, size_t count) {
    uint32_t at = words->count;
    if (words->allocator) {
        words->lacks_memory |=
            at + count > MOST_WORDS ||
            !fv_buffer_reserve(&words->buffer, words->allocator, (at + count) * sizeof(uint32_t));
        if (words->lacks_memory || count == 0) {
            return at;
        }
        memset((uint32_t *)words->buffer.data + at, 0, count * sizeof(uint32_t));
    }
    words->count += (uint32_t)count;
    return at;
}

uint32_t fv_copy_words(fv_words *words, const void *from, size_t count) {
    uint32_t at = fv_add_words(words, count);
    if (words->allocator && words->count > at) {
        memcpy((uint32_t *)words->buffer.data + at, from, count * sizeof(uint32_t));
    }
    return at;
}

uint32_t fv_recall_words(const fv_words *words, const void *address) {
    const fv_index_entry *entry = fv_index_find(&words->known, (uintptr_t)address, NULL);
    return entry ? (uint32_t)entry->value : 0;
}

uint32_t fv_note_words(fv_words *words, const void *address, uint32_t at) {
    words->lacks_memory |= !fv_index_reserve(&words->known, words->allocator);
    if (!words->lacks_memory) {
        fv_index_add(&words->known, (uintptr_t)address, (int)at);
    }
    return at;
}

void fv_clear_words(fv_words *words) {
    words->count = 0;
    words->lacks_memory = false;
    fv_index_clear(&words->known);
}

void fv_free_words(fv_words *words) {
    fv_buffer_free(&words->buffer, words->allocator);
    fv_index_free(&words->known, words->allocator);
}

void fv_set_vector(fv_words *words, uint32_t at, fv_vec3 v) {
    fv_set_number(words, at, v.x);
    fv_set_number(words, at + 1, v.y);
    fv_set_number(words, at + 2, v.z);
}

void fv_set_axes(fv_words *words, uint32_t at, const fv_matrix *matrix) {
    fv_set_vector(words, at, matrix->x);
    fv_set_vector(words, at + 3, matrix->y);
    fv_set_vector(words, at + 6, matrix->z);
}

void fv_set_matrix(fv_words *words, uint32_t at, const fv_matrix *matrix) {
    fv_set_axes(words, at, matrix);
    fv_set_vector(words, at + 9, matrix->position);
}

uint32_t fv_add_matrix(fv_words *words, const fv_matrix *matrix) {
    uint32_t at = fv_add_words(words, 12);
    fv_set_matrix(words, at, matrix);
    return at;
}

void fv_set_quat(fv_words *words, uint32_t at, fv_quat q) {
    fv_set_vector(words, at, (fv_vec3){q.x, q.y, q.z});
    fv_set_number(words, at + 3, q.w);
}

void fv_set_time(fv_words *words, uint32_t at, fv_ticks time) {
    fv_set_word(words, at, fv_high_part(time));
    fv_set_word(words, at + 1, fv_low_part(time));
}

uint32_t fv_copy_spline(fv_words *words, const fv_spline *spline, int channels) {
    return fv_copy_words(words, spline->rows,
                         (size_t)spline->size * (size_t)(FV_SPLINE_TERMS + 4 * channels));
}
