// Linear probing, kept at most half full.
#include "base/index.h"

#include "base/hash.h"

static size_t home_of(const fv_index *index, uint64_t key) {
    return fv_hash_finish(key) & (index->capacity - 1);
}

static size_t slot_after(const fv_index *index, size_t slot) {
    return (slot + 1) & (index->capacity - 1);
}

void fv_index_add(fv_index *index, uint64_t key, int value) {
    size_t slot = home_of(index, key);
    while (index->slots[slot].value >= 0) {
        slot = slot_after(index, slot);
    }
    index->slots[slot] = (fv_index_entry){key, value};
    index->count++;
}

bool fv_index_reserve(fv_index *index, const fv_allocator *allocator) {
    return index->count < index->capacity / 2 ||
           fv_index_grow(index, allocator, index->capacity > 0 ? index->capacity * 2 : 16);
}

bool fv_index_grow(fv_index *index, const fv_allocator *allocator, size_t capacity) {
    if (capacity <= index->capacity) {
        return true;
    }
    fv_index larger = {.capacity = capacity};
    larger.slots = fv_allocate(allocator, larger.capacity * sizeof *larger.slots);
    if (!larger.slots) {
        return false;
    }
    for (size_t slot = 0; slot < larger.capacity; slot++) {
        larger.slots[slot].value = -1;
    }
    for (size_t slot = 0; slot < index->capacity; slot++) {
        if (index->slots[slot].value >= 0) {
            fv_index_add(&larger, index->slots[slot].key, index->slots[slot].value);
        }
    }
    fv_index_free(index, allocator);
    *index = larger;
    return true;
}

fv_index_entry *fv_index_find(const fv_index *index, uint64_t key, const fv_index_entry *after) {
    if (index->count == 0) {
        return NULL;
    }
    size_t slot = after ? slot_after(index, (size_t)(after - index->slots)) : home_of(index, key);
    for (; index->slots[slot].value >= 0; slot = slot_after(index, slot)) {
        if (index->slots[slot].key == key) {
            return &index->slots[slot];
        }
    }
    return NULL;
}

// A search stops at an empty slot, so the entries that follow the gap are added again.
void fv_index_remove(fv_index *index, fv_index_entry *entry) {
    size_t slot = slot_after(index, (size_t)(entry - index->slots));
    entry->value = -1;
    index->count--;
    for (; index->slots[slot].value >= 0; slot = slot_after(index, slot)) {
        fv_index_entry moved = index->slots[slot];
        index->slots[slot].value = -1;
        index->count--;
        fv_index_add(index, moved.key, moved.value);
    }
}

void fv_index_clear(fv_index *index) {
    for (size_t slot = 0; index->count > 0 && slot < index->capacity; slot++) {
        index->slots[slot].value = -1;
    }
    index->count = 0;
}

void fv_index_free(fv_index *index, const fv_allocator *allocator) {
    fv_release(allocator, index->slots, index->capacity * sizeof *index->slots);
    *index = (fv_index){0};
}
