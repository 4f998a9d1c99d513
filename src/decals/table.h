// Records that refer to each other by index, and lists that run through them. Record 0 is never
// used, so 0 means none and all zeroes is an empty list.
#ifndef FV_DECALS_TABLE_H
#define FV_DECALS_TABLE_H

#include "base/index.h"
#include "base/memory.h"

/// The first member of every record.
typedef struct fv_slot {
    uint32_t generation; ///< Odd while the record is in use.
    int next_free;
} fv_slot;

/// It starts as a record size and zeroes.
typedef struct fv_table {
    size_t record_size;
    fv_buffer records;
    int last; ///< The highest index so far.
    int count;
    int first_free;
} fv_table;

static inline void *fv_table_at(const fv_table *table, int index) {
    return (char *)table->records.data + (size_t)index * table->record_size;
}

static inline uint32_t fv_table_generation(const fv_table *table, int index) {
    return ((const fv_slot *)fv_table_at(table, index))->generation;
}

static inline bool fv_table_has(const fv_table *table, int index) {
    return index <= table->last && fv_table_generation(table, index) % 2 == 1;
}

/// The index of the record that an id names, or 0 if it is stale.
int fv_table_find(const fv_table *table, uint32_t index, uint32_t generation);

/// Makes room for `count` more records, which may move them all. False if there is no memory.
bool fv_table_reserve(fv_table *table, const fv_allocator *allocator, int count);

/// The index of a zeroed record. There must be room.
int fv_table_add(fv_table *table);

void fv_table_remove(fv_table *table, int index);

typedef struct fv_link {
    int previous;
    int next;
} fv_link;

/// Which link of which records a list runs through.
typedef struct fv_links {
    const fv_table *table;
    size_t offset;
} fv_links;

#define FV_LINKS(table, type, member) ((fv_links){table, offsetof(type, member)})

typedef struct fv_list {
    int first;
    int last;
} fv_list;

void fv_list_append(fv_list *list, fv_links links, int index);
void fv_list_remove(fv_list *list, fv_links links, int index);

// An fv_index can hold a list for each key, newest first. Adding needs room in it.

int fv_keyed_first(const fv_index *lists, uint64_t key);
void fv_keyed_add(fv_index *lists, uint64_t key, fv_links links, int index);
void fv_keyed_remove(fv_index *lists, uint64_t key, fv_links links, int index);

#endif
