// Growing arrays, arenas and reference counts, all on the host's allocator.
#ifndef FV_BASE_MEMORY_H
#define FV_BASE_MEMORY_H

#include "base/error.h"

#include <stdatomic.h>

#define FV_COUNT_OF(array) ((int)(sizeof(array) / sizeof((array)[0])))

static inline size_t fv_round_up(size_t size, size_t multiple) {
    return (size + multiple - 1) / multiple * multiple;
}

/// The first address from `memory` on that is a multiple of `alignment`.
static inline void *fv_align(void *memory, size_t alignment) {
    return (char *)memory + (alignment - (uintptr_t)memory % alignment) % alignment;
}

/// A copy of the allocator, or the default one for NULL.
fv_allocator fv_allocator_or_default(const fv_allocator *allocator);

/// Memory that only grows. All zeroes is empty.
typedef struct fv_buffer {
    void *data;
    size_t size;
} fv_buffer;

bool fv_buffer_grow(fv_buffer *buffer, const fv_allocator *allocator, size_t size);

/// Makes room for `size` bytes, keeping the contents. On failure nothing changes.
static inline bool fv_buffer_reserve(fv_buffer *buffer, const fv_allocator *allocator,
                                     size_t size) {
    return size <= buffer->size || fv_buffer_grow(buffer, allocator, size);
}

/// Makes scratch memory as large as another worker's, since it may get that one's work next, up
/// to 16 MiB. The contents may be lost. On failure nothing changes.
void fv_buffer_match(fv_buffer *buffer, const fv_allocator *allocator, const fv_buffer *other);

void fv_buffer_free(fv_buffer *buffer, const fv_allocator *allocator);

/// Many allocations that are freed together. It starts as an allocator and zeroes.
typedef struct fv_arena {
    fv_allocator allocator;
    struct fv_arena_page *page;
    size_t used; ///< Bytes of the newest page.
} fv_arena;

/// Zeroed memory for `count` items, or NULL.
void *fv_arena_allocate(fv_arena *arena, size_t count, size_t item_size);

char *fv_arena_copy_string(fv_arena *arena, const char *string);

/// Takes the arena by value, since it often lives in its own memory.
void fv_arena_free(fv_arena arena);

typedef atomic_int fv_references;

static inline void fv_reference_add(fv_references *references) {
    atomic_fetch_add_explicit(references, 1, memory_order_relaxed);
}

/// True if that was the last reference.
static inline bool fv_reference_drop(fv_references *references) {
    return atomic_fetch_sub_explicit(references, 1, memory_order_acq_rel) == 1;
}

#endif
