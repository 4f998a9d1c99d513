// What a world's state is made of, besides its bytes: the memory that it lies in, and the shared
// objects that it refers to.
#ifndef FV_SNAPSHOT_INVENTORY_H
#define FV_SNAPSHOT_INVENTORY_H

#include "base/memory.h"

typedef enum fv_item_kind {
    // Memory that a record owns.
    FV_ITEM_PAGE,  ///< From the store. Its size is its class.
    FV_ITEM_BLOCK, ///< From the decals' blocks.
    FV_ITEM_HEAP,  ///< From the world's allocator.
    // What every world has once, and so lists in the same order. The size is the capacity.
    FV_ITEM_BUFFER,
    FV_ITEM_INDEX,
    // References.
    FV_ITEM_EFFECT,
    FV_ITEM_COMPILED,
    FV_ITEM_PALETTE,
    FV_ITEM_GEOMETRY,
} fv_item_kind;

typedef struct fv_item {
    fv_item_kind kind;
    int next_spare; ///< While memory is being recycled.
    void *address;
    size_t size;
    /// Unless it is 0, two blocks of one size that share this have the same contents.
    uint64_t stamp;
    size_t place; ///< Of such a block, among the bytes.
} fv_item;

/// All zeroes is empty.
typedef struct fv_items {
    fv_buffer buffer;
    int count;
} fv_items;

typedef struct fv_inventory {
    fv_items memory;
    fv_items arrays;
    fv_items references;
    size_t byte_count;
} fv_inventory;

static inline fv_item *fv_item_at(const fv_items *items, int index) {
    return (fv_item *)items->buffer.data + index;
}

/// These return false if there is no memory.
static inline bool fv_reserve_items(fv_items *items, const fv_allocator *allocator, int count) {
    return fv_buffer_reserve(&items->buffer, allocator, (size_t)count * sizeof(fv_item));
}

bool fv_reserve_inventory(fv_inventory *inventory, const fv_allocator *allocator,
                          const fv_inventory *like);

/// There must be room.
void fv_copy_inventory(fv_inventory *to, const fv_inventory *from);

void fv_retain_inventory(const fv_inventory *inventory);
void fv_release_inventory(const fv_inventory *inventory);

/// Frees the lists, and nothing that they name.
void fv_free_inventory(fv_inventory *inventory, const fv_allocator *allocator);

#endif
