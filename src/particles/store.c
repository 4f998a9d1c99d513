#include "particles/store.h"

#include <string.h>

enum {
    SCRATCH_STRIDE = FV_TILE_SIZE + FV_WIDEST_LANES,
    SPARE_BIRTHS = 1 << 22
};

static int scratch_class(void) {
    return fv_page_class(sizeof(float) * SCRATCH_STRIDE * FV_MOST_STREAMS);
}

// The allocation has room to align the page, and to note its own address just before it.
static size_t allocation_size(int size_class) {
    return fv_page_size(size_class) + FV_BLOCK_ALIGNMENT + sizeof(void *);
}

int fv_page_class(size_t size) {
    int size_class = 0;
    while (size_class < FV_PAGE_CLASSES - 1 && fv_page_size(size_class) < size) {
        size_class++;
    }
    return size_class;
}

static void *reuse_page(fv_store *store, int size_class) {
    void **page = (void **)store->free_pages[size_class];
    if (page) {
        store->free_pages[size_class] = page[0];
    }
    return (void *)page;
}

static void *allocate_page(fv_store *store, int size_class) {
    char *memory = fv_allocate(&store->allocator, allocation_size(size_class));
    if (!memory) {
        store->ran_out_of_memory = true;
        return NULL;
    }
    store->bytes += allocation_size(size_class);
    void **page = (void **)fv_align(memory + sizeof(void *), FV_BLOCK_ALIGNMENT);
    page[-1] = memory;
    return memset((void *)page, 0, fv_page_size(size_class));
}

// A worker leaves alone the pages that it has given back. How many a step needs then does not
// depend on who did what, so a steady state stays steady.
static void *take_for_worker(fv_store *store, int size_class) {
    fv_store_lock(store);
    void *page = reuse_page(store->owner, size_class);
    fv_store_unlock(store);
    return page ? page : allocate_page(store, size_class);
}

void *fv_store_take(fv_store *store, int size_class) {
    if (store->owner) {
        return take_for_worker(store, size_class);
    }
    void *page = reuse_page(store, size_class);
    return page ? page : allocate_page(store, size_class);
}

void fv_store_give(fv_store *store, void *page, int size_class) {
    *(void **)page = store->free_pages[size_class];
    store->free_pages[size_class] = page;
}

void fv_store_return_pages(fv_store *store) {
    for (int size_class = 0; size_class < FV_PAGE_CLASSES; size_class++) {
        while (store->free_pages[size_class]) {
            fv_store_give(store->owner, reuse_page(store, size_class), size_class);
        }
    }
}

bool fv_store_init(fv_store *store, const fv_allocator *allocator, const fv_kernels *kernels,
                   int limit) {
    *store = (fv_store){.kernels = kernels, .allocator = *allocator, .limit = limit};
    store->scene.allocator = &store->allocator;
    fv_store_begin_step(store);
    store->scratch = fv_store_take(store, scratch_class());
    store->placed = store->scratch ? fv_allocate(allocator, sizeof *store->placed) : NULL;
    return store->placed != NULL;
}

void fv_store_free(fv_store *store) {
    fv_buffer_free(&store->deaths, &store->allocator);
    fv_sampler_free(&store->sampler, &store->allocator);
    fv_buffer_free(&store->scene.occurrences, &store->allocator);
    fv_free_offers(&store->fields.forces, &store->allocator);
    fv_free_offers(&store->fields.colliders, &store->allocator);
    if (store->placed) {
        fv_release(&store->allocator, store->placed, sizeof *store->placed);
    }
    if (store->scratch) {
        fv_store_give(store, store->scratch, scratch_class());
    }
    for (int size_class = 0; size_class < FV_PAGE_CLASSES; size_class++) {
        while (store->free_pages[size_class]) {
            void **page = (void **)reuse_page(store, size_class);
            fv_release(&store->allocator, page[-1], allocation_size(size_class));
        }
    }
}

void fv_store_begin_step(fv_store *store) {
    store->births_left = (int64_t)store->limit + SPARE_BIRTHS;
    store->scene.room = FV_MOST_OCCURRENCES;
    store->ran_out_of_memory = store->scene.lacks_memory = false;
}

fv_block fv_store_scratch(const fv_store *store, fv_vec3 anchor) {
    return (fv_block){.data = store->scratch, .stride = SCRATCH_STRIDE, .anchor = anchor};
}
