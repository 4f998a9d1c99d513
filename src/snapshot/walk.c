#include "snapshot/walk.h"

#include <string.h>

static void add_item(fv_walk *walk, fv_items *items, fv_item item) {
    if (fv_reserve_items(items, walk->allocator, items->count + 1)) {
        *fv_item_at(items, items->count++) = item;
    } else {
        walk->lacks_memory = true;
    }
}

static void copy_at(const fv_walk *walk, size_t place, void *data, size_t size) {
    if (walk->mode == FV_WALK_SAVE && size > 0) {
        memcpy(walk->bytes + place, data, size);
    } else if (walk->mode == FV_WALK_LOAD && size > 0) {
        memcpy(data, walk->bytes + place, size);
    }
}

void fv_walk_bytes(fv_walk *walk, void *data, size_t size) {
    copy_at(walk, walk->place, data, size);
    walk->place += size;
}

void fv_walk_rows(fv_walk *walk, void *data, size_t count, size_t size, size_t stride) {
    for (size_t row = 0; walk->mode != FV_WALK_SURVEY && row < count; row++) {
        copy_at(walk, walk->place + row * size, (char *)data + row * stride, size);
    }
    walk->place += count * size;
}

void fv_walk_serial(fv_walk *walk, uint64_t *serial) {
    uint64_t saved = *serial;
    FV_WALK_VALUE(walk, saved);
    *serial = saved > *serial ? saved : *serial;
}

void fv_walk_buffer(fv_walk *walk, fv_buffer *buffer, size_t used) {
    if (walk->mode == FV_WALK_SURVEY) {
        add_item(walk, &walk->inventory->arrays,
                 (fv_item){.kind = FV_ITEM_BUFFER, .address = buffer, .size = buffer->size});
    }
    fv_walk_bytes(walk, buffer->data, used);
}

// For an index that has grown since it was saved.
static void load_each_entry(fv_walk *walk, fv_index *index, size_t capacity) {
    fv_index_clear(index);
    for (size_t slot = 0; slot < capacity; slot++) {
        fv_index_entry entry = {.value = -1};
        FV_WALK_VALUE(walk, entry);
        if (entry.value >= 0) {
            fv_index_add(index, entry.key, entry.value);
        }
    }
}

void fv_walk_index(fv_walk *walk, fv_index *index) {
    size_t capacity = index->capacity;
    if (walk->mode == FV_WALK_SURVEY) {
        add_item(walk, &walk->inventory->arrays,
                 (fv_item){.kind = FV_ITEM_INDEX, .address = index, .size = capacity});
    }
    FV_WALK_VALUE(walk, capacity);
    if (capacity == index->capacity) {
        fv_walk_bytes(walk, index->slots, capacity * sizeof *index->slots);
    } else {
        load_each_entry(walk, index, capacity);
    }
    FV_WALK_VALUE(walk, index->count);
}

static void *walk_item(fv_walk *walk, fv_item item) {
    int number = walk->memory_count++;
    if (walk->mode == FV_WALK_SURVEY) {
        add_item(walk, &walk->inventory->memory, item);
    }
    return fv_is_loading(walk) ? fv_item_at(&walk->inventory->memory, number)->address
                               : item.address;
}

void *fv_walk_memory(fv_walk *walk, fv_item_kind kind, void *address, size_t size) {
    return walk_item(walk, (fv_item){.kind = kind, .address = address, .size = size});
}

void *fv_walk_contents(fv_walk *walk, fv_item_kind kind, void *address, size_t size, size_t used) {
    if (address) {
        address = fv_walk_memory(walk, kind, address, size);
        fv_walk_bytes(walk, address, used);
    }
    return address;
}

char *fv_walk_text(fv_walk *walk, char *text) {
    if (!text) {
        return NULL;
    }
    size_t size = fv_is_loading(walk) ? 0 : strlen(text) + 1;
    FV_WALK_VALUE(walk, size);
    return fv_walk_contents(walk, FV_ITEM_HEAP, text, size, size);
}

// Whether the memory that is about to be written holds this block already.
static bool is_there(const fv_walk *walk, fv_item block) {
    const fv_items *memory = &walk->inventory->memory;
    if (walk->memory_count >= memory->count) {
        return false;
    }
    const fv_item *there = fv_item_at(memory, walk->memory_count);
    return there->stamp == block.stamp && there->size == block.size &&
           (fv_is_loading(walk) || there->place == block.place);
}

// The block takes its whole size among the bytes, so that filling it does not move the next.
void fv_walk_stamped_block(fv_walk *walk, fv_buffer *block, uint64_t stamp,
                           const fv_byte_range *ranges, int range_count) {
    fv_item item = {.kind = FV_ITEM_BLOCK,
                    .address = block->data,
                    .size = block->size,
                    .stamp = stamp | 1,
                    .place = walk->place};
    bool is_needed = !is_there(walk, item);
    block->data = walk_item(walk, item);
    for (int i = 0; is_needed && i < range_count; i++) {
        copy_at(walk, walk->place + ranges[i].first, (char *)block->data + ranges[i].first,
                ranges[i].count);
    }
    walk->place += block->size;
}

void fv_walk_reference(fv_walk *walk, fv_item_kind kind, const void *object) {
    if (walk->mode == FV_WALK_SURVEY && object) {
        add_item(walk, &walk->inventory->references,
                 (fv_item){.kind = kind, .address = (void *)object});
    }
}
