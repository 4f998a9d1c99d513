#include "decals/table.h"

#include <string.h>

int fv_table_find(const fv_table *table, uint32_t index, uint32_t generation) {
    bool is_live = index > 0 && index <= (uint32_t)table->last && generation % 2 == 1 &&
                   fv_table_generation(table, (int)index) == generation;
    return is_live ? (int)index : 0;
}

bool fv_table_reserve(fv_table *table, const fv_allocator *allocator, int count) {
    size_t records = (size_t)table->count + (size_t)count + 1;
    return records < INT32_MAX && records < SIZE_MAX / table->record_size &&
           fv_buffer_reserve(&table->records, allocator, records * table->record_size);
}

int fv_table_add(fv_table *table) {
    bool is_new = table->first_free == 0;
    int index = is_new ? ++table->last : table->first_free;
    fv_slot *slot = fv_table_at(table, index);
    uint32_t generation = is_new ? 1 : slot->generation + 1;
    if (!is_new) {
        table->first_free = slot->next_free;
    }
    memset(slot, 0, table->record_size);
    slot->generation = generation;
    table->count++;
    return index;
}

void fv_table_remove(fv_table *table, int index) {
    fv_slot *slot = fv_table_at(table, index);
    slot->generation++;
    slot->next_free = table->first_free;
    table->first_free = index;
    table->count--;
}

static fv_link *link_at(fv_links links, int index) {
    return (fv_link *)((char *)fv_table_at(links.table, index) + links.offset);
}

void fv_list_append(fv_list *list, fv_links links, int index) {
    *link_at(links, index) = (fv_link){.previous = list->last};
    *(list->last ? &link_at(links, list->last)->next : &list->first) = index;
    list->last = index;
}

void fv_list_remove(fv_list *list, fv_links links, int index) {
    fv_link link = *link_at(links, index);
    *(link.previous ? &link_at(links, link.previous)->next : &list->first) = link.next;
    *(link.next ? &link_at(links, link.next)->previous : &list->last) = link.previous;
}

int fv_keyed_first(const fv_index *lists, uint64_t key) {
    const fv_index_entry *entry = fv_index_find(lists, key, NULL);
    return entry ? entry->value : 0;
}

void fv_keyed_add(fv_index *lists, uint64_t key, fv_links links, int index) {
    fv_index_entry *entry = fv_index_find(lists, key, NULL);
    *link_at(links, index) = (fv_link){.next = entry ? entry->value : 0};
    if (entry) {
        link_at(links, entry->value)->previous = index;
        entry->value = index;
    } else {
        fv_index_add(lists, key, index);
    }
}

void fv_keyed_remove(fv_index *lists, uint64_t key, fv_links links, int index) {
    fv_index_entry *entry = fv_index_find(lists, key, NULL);
    fv_list list = {.first = entry->value};
    fv_list_remove(&list, links, index);
    if (list.first) {
        entry->value = list.first;
    } else {
        fv_index_remove(lists, entry);
    }
}
