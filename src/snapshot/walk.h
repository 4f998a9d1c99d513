// One walk over a world's state serves to survey it, to save it and to load it, so that each part
// is named in one place.
//
// Records are copied whole, and a plain field that is added to one needs nothing here. A pointer
// does, as does a new member of the world itself. While loading, a pointer that has just been
// copied is stale until it has been through one of these calls.
#ifndef FV_SNAPSHOT_WALK_H
#define FV_SNAPSHOT_WALK_H

#include "snapshot/inventory.h"
#include "world/world.h"

typedef enum fv_walk_mode {
    FV_WALK_SURVEY, ///< Fills in `inventory`. It is the only one that can fail.
    FV_WALK_SAVE,   ///< Copies to `bytes`, of which `inventory` tells what they held before.
    FV_WALK_LOAD,   ///< Copies from `bytes`, into the memory that `inventory` lists.
} fv_walk_mode;

typedef struct fv_walk {
    fv_walk_mode mode;
    fv_inventory *inventory;
    const fv_allocator *allocator;
    char *bytes;
    size_t place;
    int memory_count; ///< So far.
    bool lacks_memory;
} fv_walk;

static inline bool fv_is_loading(const fv_walk *walk) {
    return walk->mode == FV_WALK_LOAD;
}

void fv_walk_bytes(fv_walk *walk, void *data, size_t size);

#define FV_WALK_VALUE(walk, value) fv_walk_bytes(walk, &(value), sizeof(value))

/// `count` runs of `size` bytes, which start `stride` apart.
void fv_walk_rows(fv_walk *walk, void *data, size_t count, size_t size, size_t stride);

/// A counter that never goes back, because a cache outside the world may have seen it.
void fv_walk_serial(fv_walk *walk, uint64_t *serial);

/// A buffer of the world itself, and the bytes of it that are in use.
void fv_walk_buffer(fv_walk *walk, fv_buffer *buffer, size_t used);

void fv_walk_index(fv_walk *walk, fv_index *index);

/// Memory that a record owns, without its contents. Returns where it now is. A load ignores
/// `address` and `size`.
void *fv_walk_memory(fv_walk *walk, fv_item_kind kind, void *address, size_t size);

/// The same with its first `used` bytes, for an address that may be NULL.
void *fv_walk_contents(fv_walk *walk, fv_item_kind kind, void *address, size_t size, size_t used);

/// An owned string, or NULL.
char *fv_walk_text(fv_walk *walk, char *text);

typedef struct fv_byte_range {
    size_t first;
    size_t count;
} fv_byte_range;

/// Some ranges of a large block, which are not copied over a copy with the same stamp.
void fv_walk_stamped_block(fv_walk *walk, fv_buffer *block, uint64_t stamp,
                           const fv_byte_range *ranges, int range_count);

/// NULL is ignored.
void fv_walk_reference(fv_walk *walk, fv_item_kind kind, const void *object);

static inline size_t fv_offset_in(const void *pointer, const void *memory) {
    return (uintptr_t)pointer - (uintptr_t)memory;
}

/// Where a pointer into some memory points once that has moved. NULL stays NULL.
static inline void *fv_moved(const void *pointer, const void *from, void *to) {
    return pointer ? (char *)to + fv_offset_in(pointer, from) : NULL;
}

// walk_world.c

void fv_walk_world(fv_walk *walk, fv_world *world);

// walk_decals.c

void fv_walk_decals(fv_walk *walk, fv_decals *decals);

/// Before a load: stops watching geometries, and copies the table of shapes to `old`.
void fv_detach_shapes(fv_receivers *receivers, fv_shape *old);

/// After it: hands the tables that the old shapes had worked out to the new ones, or frees them.
void fv_hand_over_weights(fv_receivers *receivers, fv_shape *old, int last);

#endif
