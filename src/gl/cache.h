// Things that the renderer keeps by number and name. They never move in memory.
#ifndef FAVILLA_GL_CACHE_H
#define FAVILLA_GL_CACHE_H

#include "array.h"

/// The first member of every entry.
typedef struct fv_gl_key {
    uint64_t number;
    const char *name;
} fv_gl_key;

/// Starts as zeroes, with the first two fields filled in.
typedef struct fv_gl_cache {
    const fv_allocator *allocator;
    size_t entry_size;
    fv_gl_array entries; ///< Pointers to them, in the order of their keys.
} fv_gl_cache;

/// NULL if it is not there.
void *fv_gl_cache_find(const fv_gl_cache *cache, uint64_t number, const char *name);

/// Finds it, or else adds it as zeroes and sets `*is_new`. NULL if there is no memory.
void *fv_gl_cache_get(fv_gl_cache *cache, uint64_t number, const char *name, bool *is_new);

/// Returns whether to remove the entry, once it has let go of what the entry holds.
typedef bool fv_gl_sweeper(void *entry, const void *context);

/// Shows each entry to `sweeper`. NULL removes them all.
void fv_gl_cache_sweep(fv_gl_cache *cache, fv_gl_sweeper *sweeper, const void *context);

/// Whether the entry has this name, or `name` is NULL.
bool fv_gl_is_named(const void *entry, const char *name);

/// Puts the name in front of a hook's message, unless it is there.
void fv_gl_name_failure(fv_error *failure, const char *name);

#endif
