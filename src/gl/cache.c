#include "cache.h"

#include <string.h>

static size_t count_of(const fv_gl_cache *cache) {
    return cache->entries.size / sizeof(fv_gl_key *);
}

static int compare(const fv_gl_key *key, uint64_t number, const char *name) {
    if (key->number != number) {
        return key->number < number ? -1 : 1;
    }
    return strcmp(key->name, name);
}

/// `index` gets its place, or the place where it would go.
static fv_gl_key *search(const fv_gl_cache *cache, uint64_t number, const char *name,
                         size_t *index) {
    fv_gl_key **entries = cache->entries.data;
    size_t low = 0;
    size_t high = count_of(cache);
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        int order = compare(entries[middle], number, name);
        if (order == 0) {
            return entries[middle];
        }
        low = order < 0 ? middle + 1 : low;
        high = order < 0 ? high : middle;
    }
    *index = low;
    return NULL;
}

void *fv_gl_cache_find(const fv_gl_cache *cache, uint64_t number, const char *name) {
    size_t index = 0;
    return search(cache, number, name, &index);
}

static size_t size_with_name(const fv_gl_cache *cache, const char *name) {
    return cache->entry_size + strlen(name) + 1;
}

void *fv_gl_cache_get(fv_gl_cache *cache, uint64_t number, const char *name, bool *is_new) {
    size_t index = 0;
    fv_gl_key *entry = search(cache, number, name, &index);
    *is_new = !entry;
    if (entry) {
        return entry;
    }
    size_t later = count_of(cache) - index;
    entry = fv_allocate(cache->allocator, size_with_name(cache, name));
    if (!entry || !fv_gl_array_add(&cache->entries, cache->allocator, sizeof(fv_gl_key *))) {
        fv_release(cache->allocator, entry, size_with_name(cache, name));
        return NULL;
    }
    memset(entry, 0, cache->entry_size);
    entry->number = number;
    entry->name = memcpy((char *)entry + cache->entry_size, name, strlen(name) + 1);

    fv_gl_key **place = (fv_gl_key **)cache->entries.data + index;
    memmove(place + 1, place, later * sizeof(fv_gl_key *));
    *place = entry;
    return entry;
}

void fv_gl_cache_sweep(fv_gl_cache *cache, fv_gl_sweeper *sweeper, const void *context) {
    fv_gl_key **entries = cache->entries.data;
    size_t kept = 0;
    for (size_t i = 0; i < count_of(cache); i++) {
        if (!sweeper || sweeper(entries[i], context)) {
            fv_release(cache->allocator, entries[i], size_with_name(cache, entries[i]->name));
        } else {
            entries[kept++] = entries[i];
        }
    }
    cache->entries.size = kept * sizeof(fv_gl_key *);
    if (kept == 0) {
        fv_gl_array_free(&cache->entries, cache->allocator);
    }
}

bool fv_gl_is_named(const void *entry, const char *name) {
    return !name || strcmp(((const fv_gl_key *)entry)->name, name) == 0;
}

void fv_gl_name_failure(fv_error *failure, const char *name) {
    if (strncmp(failure->message, name, strlen(name)) != 0) {
        fv_fail(failure, failure->status, "%s: %s", name, failure->message);
    }
}
