#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

enum {
    ARENA_PAGE_SIZE = 16384,
    ARENA_ALIGNMENT = 8,
    MOST_MATCHED = 16 << 20 // One freak step should not cost every worker its memory.
};

struct fv_arena_page {
    struct fv_arena_page *previous;
    size_t size; // With this header.
};

void *fv_allocate(const fv_allocator *allocator, size_t size) {
    if (allocator && allocator->allocate) {
        return allocator->allocate(allocator->user, size);
    }
    return malloc(size);
}

void fv_release(const fv_allocator *allocator, void *memory, size_t size) {
    if (!allocator || !allocator->allocate) {
        free(memory);
    } else if (memory && allocator->release) {
        allocator->release(allocator->user, memory, size);
    }
}

fv_allocator fv_allocator_or_default(const fv_allocator *allocator) {
    return allocator ? *allocator : (fv_allocator){0};
}

bool fv_buffer_grow(fv_buffer *buffer, const fv_allocator *allocator, size_t size) {
    size_t roomy = size + size / 2;
    void *data = roomy >= size ? fv_allocate(allocator, roomy) : NULL;
    if (!data) {
        return false;
    }
    if (buffer->data) {
        memcpy(data, buffer->data, buffer->size);
    }
    fv_buffer_free(buffer, allocator);
    *buffer = (fv_buffer){data, roomy};
    return true;
}

void fv_buffer_match(fv_buffer *buffer, const fv_allocator *allocator, const fv_buffer *other) {
    bool is_wanted = other->size > buffer->size && other->size <= MOST_MATCHED;
    void *data = is_wanted ? fv_allocate(allocator, other->size) : NULL;
    if (data) {
        fv_buffer_free(buffer, allocator);
        *buffer = (fv_buffer){data, other->size};
    }
}

void fv_buffer_free(fv_buffer *buffer, const fv_allocator *allocator) {
    fv_release(allocator, buffer->data, buffer->size);
    *buffer = (fv_buffer){0};
}

static bool add_page(fv_arena *arena, size_t needed) {
    size_t header = sizeof(struct fv_arena_page);
    size_t size = needed + header > ARENA_PAGE_SIZE ? needed + header : ARENA_PAGE_SIZE;
    struct fv_arena_page *page = fv_allocate(&arena->allocator, size);
    if (!page) {
        return false;
    }
    *page = (struct fv_arena_page){arena->page, size};
    arena->page = page;
    arena->used = header;
    return true;
}

void *fv_arena_allocate(fv_arena *arena, size_t count, size_t item_size) {
    if (count > SIZE_MAX / 2 / item_size) {
        return NULL;
    }
    size_t size = fv_round_up(count * item_size, ARENA_ALIGNMENT);
    bool fits = arena->page && size <= arena->page->size - arena->used;
    if (!fits && !add_page(arena, size)) {
        return NULL;
    }
    void *memory = (char *)arena->page + arena->used;
    arena->used += size;
    return memset(memory, 0, size);
}

char *fv_arena_copy_string(fv_arena *arena, const char *string) {
    size_t size = strlen(string) + 1;
    char *copy = fv_arena_allocate(arena, size, 1);
    return copy ? memcpy(copy, string, size) : NULL;
}

void fv_arena_free(fv_arena arena) {
    while (arena.page) {
        struct fv_arena_page *page = arena.page;
        arena.page = page->previous;
        fv_release(&arena.allocator, page, page->size);
    }
}
