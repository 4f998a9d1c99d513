#include "common/ledger.h"

#include <stdlib.h>

static void *allocate(void *user, size_t size) {
    ledger *books = user;
    if (++books->allocations == books->fail_at) {
        return NULL;
    }
    books->bytes += size;
    return malloc(size);
}

static void release(void *user, void *memory, size_t size) {
    ((ledger *)user)->bytes -= size;
    free(memory);
}

fv_allocator allocator_of(ledger *books) {
    return (fv_allocator){allocate, release, books};
}
