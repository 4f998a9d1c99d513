// A hash table from keys to numbers that are not negative. A key can be in it more than once.
#ifndef FV_BASE_INDEX_H
#define FV_BASE_INDEX_H

#include <favilla/base.h>

typedef struct fv_index_entry {
    uint64_t key;
    int value; ///< Negative in an empty slot.
} fv_index_entry;

/// All zeroes is empty.
typedef struct fv_index {
    fv_index_entry *slots;
    size_t capacity; ///< A power of two.
    size_t count;
} fv_index;

/// Makes room for one more entry. False if there is no memory.
bool fv_index_reserve(fv_index *index, const fv_allocator *allocator);

/// Gives it at least this capacity, which is 0 or a power of two. False if there is no memory.
bool fv_index_grow(fv_index *index, const fv_allocator *allocator, size_t capacity);

/// There must be room.
void fv_index_add(fv_index *index, uint64_t key, int value);

/// The entry with this key that follows `after`, or the first if that is NULL. NULL at the end.
fv_index_entry *fv_index_find(const fv_index *index, uint64_t key, const fv_index_entry *after);

/// Other entries may move.
void fv_index_remove(fv_index *index, fv_index_entry *entry);

/// Removes every entry, and keeps the memory.
void fv_index_clear(fv_index *index);

void fv_index_free(fv_index *index, const fv_allocator *allocator);

#endif
