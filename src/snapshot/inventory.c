#include "snapshot/inventory.h"

#include "effect/effect.h"

#include <favilla/geometry.h>

#include <string.h>

bool fv_reserve_inventory(fv_inventory *inventory, const fv_allocator *allocator,
                          const fv_inventory *like) {
    return fv_reserve_items(&inventory->memory, allocator, like->memory.count) &&
           fv_reserve_items(&inventory->arrays, allocator, like->arrays.count) &&
           fv_reserve_items(&inventory->references, allocator, like->references.count);
}

static void copy_items(fv_items *to, const fv_items *from) {
    to->count = from->count;
    if (from->count > 0) {
        memcpy(to->buffer.data, from->buffer.data, (size_t)from->count * sizeof(fv_item));
    }
}

void fv_copy_inventory(fv_inventory *to, const fv_inventory *from) {
    copy_items(&to->memory, &from->memory);
    copy_items(&to->arrays, &from->arrays);
    copy_items(&to->references, &from->references);
    to->byte_count = from->byte_count;
}

void fv_retain_inventory(const fv_inventory *inventory) {
    for (int i = 0; i < inventory->references.count; i++) {
        const fv_item *item = fv_item_at(&inventory->references, i);
        if (item->kind == FV_ITEM_EFFECT) {
            fv_effect_retain(item->address);
        } else if (item->kind == FV_ITEM_COMPILED) {
            fv_compiled_retain(item->address);
        } else if (item->kind == FV_ITEM_PALETTE) {
            fv_palette_retain(item->address);
        } else {
            fv_geometry_retain(item->address);
        }
    }
}

void fv_release_inventory(const fv_inventory *inventory) {
    for (int i = 0; i < inventory->references.count; i++) {
        const fv_item *item = fv_item_at(&inventory->references, i);
        if (item->kind == FV_ITEM_EFFECT) {
            fv_effect_release(item->address);
        } else if (item->kind == FV_ITEM_COMPILED) {
            fv_compiled_release(item->address);
        } else if (item->kind == FV_ITEM_PALETTE) {
            fv_palette_release(item->address);
        } else {
            fv_geometry_release(item->address);
        }
    }
}

void fv_free_inventory(fv_inventory *inventory, const fv_allocator *allocator) {
    fv_buffer_free(&inventory->memory.buffer, allocator);
    fv_buffer_free(&inventory->arrays.buffer, allocator);
    fv_buffer_free(&inventory->references.buffer, allocator);
}
