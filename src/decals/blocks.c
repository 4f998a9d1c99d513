#include "decals/blocks.h"

#include <string.h>

enum {
    SMALLEST_BLOCK = 256,
    SPARE_ALLOWANCE = 4 << 20 // On top of as much as is in use. No larger block is kept.
};

static int rank_of(size_t size) {
    int rank = 0;
    while (rank < FV_BLOCK_SIZE_COUNT && ((uint64_t)SMALLEST_BLOCK << rank) < size) {
        rank++;
    }
    return rank;
}

// 0 if no block is large enough.
static size_t block_size_for(size_t size) {
    int rank = rank_of(size);
    return rank < FV_BLOCK_SIZE_COUNT && size < SIZE_MAX / 2 ? (size_t)SMALLEST_BLOCK << rank : 0;
}

static void *take_spare(fv_blocks *blocks, int rank) {
    void *data = blocks->spare[rank];
    if (data) {
        memcpy(&blocks->spare[rank], data, sizeof data);
        blocks->spare_bytes -= (size_t)SMALLEST_BLOCK << rank;
    }
    return data;
}

fv_buffer fv_blocks_take(fv_blocks *blocks, size_t size) {
    size = block_size_for(size);
    if (size == 0) {
        return (fv_buffer){0};
    }
    void *data = take_spare(blocks, rank_of(size));
    data = data ? data : fv_allocate(&blocks->allocator, size);
    if (!data) {
        return (fv_buffer){0};
    }
    blocks->used_bytes += size;
    return (fv_buffer){data, size};
}

void fv_blocks_give_back(fv_blocks *blocks, fv_buffer *block) {
    if (!block->data) {
        return;
    }
    blocks->used_bytes -= block->size;
    if (block->size > SPARE_ALLOWANCE ||
        blocks->spare_bytes + block->size > blocks->used_bytes + SPARE_ALLOWANCE) {
        fv_buffer_free(block, &blocks->allocator);
        return;
    }
    void **spare = &blocks->spare[rank_of(block->size)];
    memcpy(block->data, spare, sizeof *spare);
    *spare = block->data;
    blocks->spare_bytes += block->size;
    *block = (fv_buffer){0};
}

bool fv_blocks_refit(fv_blocks *blocks, fv_buffer *block, size_t size) {
    if (size <= block->size && block->size <= block_size_for(size)) {
        return true;
    }
    fv_blocks_give_back(blocks, block);
    *block = fv_blocks_take(blocks, size);
    return block->data != NULL;
}

void fv_blocks_free_spare(fv_blocks *blocks) {
    for (int rank = 0; blocks->spare_bytes > 0; rank++) {
        while (blocks->spare[rank]) {
            fv_release(&blocks->allocator, take_spare(blocks, rank),
                       (size_t)SMALLEST_BLOCK << rank);
        }
    }
}
