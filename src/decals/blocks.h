// Memory in powers of two. Some of what comes back is kept, so that decals which come and go
// allocate nothing.
#ifndef FV_DECALS_BLOCKS_H
#define FV_DECALS_BLOCKS_H

#include "base/memory.h"

enum {
    FV_BLOCK_SIZE_COUNT = 40
};

/// It starts as an allocator and zeroes.
typedef struct fv_blocks {
    fv_allocator allocator;
    void *spare[FV_BLOCK_SIZE_COUNT]; ///< For each size, a list through the blocks' first bytes.
    size_t spare_bytes;
    size_t used_bytes;
} fv_blocks;

/// At least `size` bytes. Empty if there is no memory.
fv_buffer fv_blocks_take(fv_blocks *blocks, size_t size);

/// Leaves `block` empty. One that is empty already is ignored.
void fv_blocks_give_back(fv_blocks *blocks, fv_buffer *block);

/// Swaps `block` for one that suits `size`, unless it does already. False, leaving it empty, if
/// there is no memory.
bool fv_blocks_refit(fv_blocks *blocks, fv_buffer *block, size_t size);

/// Hands the spare blocks to the allocator.
void fv_blocks_free_spare(fv_blocks *blocks);

#endif
