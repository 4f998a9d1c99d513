#include "snapshot/recycle.h"

#include <string.h>

// Values of `next_spare` that are not part of a list.
enum {
    RECYCLED = INT32_MAX,
    NEWLY_TAKEN = -1,
};

static void *take_memory(fv_world *world, const fv_item *item) {
    if (item->kind == FV_ITEM_PAGE) {
        return fv_store_take(&world->store, (int)item->size);
    }
    if (item->kind == FV_ITEM_BLOCK) {
        return fv_blocks_take(&world->decals.blocks, item->size).data;
    }
    return fv_allocate(&world->allocator, item->size);
}

static void give_back(fv_world *world, const fv_item *item) {
    if (item->kind == FV_ITEM_PAGE) {
        fv_store_give(&world->store, item->address, (int)item->size);
    } else if (item->kind == FV_ITEM_BLOCK) {
        fv_blocks_give_back(&world->decals.blocks, &(fv_buffer){item->address, item->size});
    } else {
        fv_release(&world->allocator, item->address, item->size);
    }
}

// With no room to spare, or two worlds that restore each other would grow for ever.
static bool grow_buffer(fv_buffer *buffer, const fv_allocator *allocator, size_t size) {
    if (size <= buffer->size) {
        return true;
    }
    char *data = fv_allocate(allocator, size);
    if (!data) {
        return false;
    }
    if (buffer->data) {
        memcpy(data, buffer->data, buffer->size);
    }
    memset(data + buffer->size, 0, size - buffer->size);
    fv_buffer_free(buffer, allocator);
    *buffer = (fv_buffer){data, size};
    return true;
}

// They need the capacity that they had, as some hold room in reserve.
static bool grow_arrays(const fv_items *present, const fv_items *wanted,
                        const fv_allocator *allocator) {
    bool has_memory = true;
    for (int i = 0; has_memory && i < present->count; i++) {
        const fv_item *array = fv_item_at(present, i);
        size_t size = fv_item_at(wanted, i)->size;
        has_memory = array->kind == FV_ITEM_INDEX ? fv_index_grow(array->address, allocator, size)
                                                  : grow_buffer(array->address, allocator, size);
    }
    return has_memory;
}

static uint64_t key_of(const fv_item *item) {
    return (uint64_t)item->size * FV_ITEM_BUFFER + item->kind;
}

// The lists are in order, so a world that has changed little keeps each thing where it is. An index
// of the count ends one.
static bool list_spares(fv_recycler *recycler, const fv_allocator *allocator) {
    const fv_items *present = &recycler->present.memory;
    fv_index_clear(&recycler->spares);
    for (int i = present->count - 1; i >= 0; i--) {
        fv_item *item = fv_item_at(present, i);
        fv_index_entry *first = fv_index_find(&recycler->spares, key_of(item), NULL);
        item->next_spare = first ? first->value : present->count;
        if (first) {
            first->value = i;
        } else if (fv_index_reserve(&recycler->spares, allocator)) {
            fv_index_add(&recycler->spares, key_of(item), i);
        } else {
            return false;
        }
    }
    return true;
}

// Its address is NULL if there is no memory.
static fv_item find_item(fv_recycler *recycler, fv_world *world, const fv_item *wanted) {
    const fv_items *present = &recycler->present.memory;
    fv_index_entry *first = fv_index_find(&recycler->spares, key_of(wanted), NULL);
    if (!first || first->value == present->count) {
        return (fv_item){.kind = wanted->kind,
                         .next_spare = NEWLY_TAKEN,
                         .address = take_memory(world, wanted),
                         .size = wanted->size};
    }
    fv_item *spare = fv_item_at(present, first->value);
    first->value = spare->next_spare;
    spare->next_spare = RECYCLED;
    return *spare;
}

static void give_back_newly_taken(fv_world *world, const fv_items *found) {
    for (int i = 0; i < found->count; i++) {
        if (fv_item_at(found, i)->next_spare == NEWLY_TAKEN) {
            give_back(world, fv_item_at(found, i));
        }
    }
}

bool fv_find_memory(fv_recycler *recycler, fv_world *world, const fv_inventory *wanted) {
    fv_items *found = &recycler->found.memory;
    if (!fv_reserve_items(found, &world->allocator, wanted->memory.count) ||
        !grow_arrays(&recycler->present.arrays, &wanted->arrays, &world->allocator) ||
        !list_spares(recycler, &world->allocator)) {
        return false;
    }
    for (found->count = 0; found->count < wanted->memory.count; found->count++) {
        fv_item item = find_item(recycler, world, fv_item_at(&wanted->memory, found->count));
        if (!item.address) {
            give_back_newly_taken(world, found);
            return false;
        }
        *fv_item_at(found, found->count) = item;
    }
    return true;
}

void fv_free_spare_memory(fv_recycler *recycler, fv_world *world) {
    const fv_items *present = &recycler->present.memory;
    for (int i = 0; i < present->count; i++) {
        if (fv_item_at(present, i)->next_spare != RECYCLED) {
            give_back(world, fv_item_at(present, i));
        }
    }
}
