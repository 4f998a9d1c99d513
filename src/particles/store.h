// What all of a world's emitters share: memory, kernels, the particle limit and the counts.
//
// Each worker has a store of its own, which takes its pages from the world's. So code that steps a
// pool is safe on any thread while it changes only that pool and the store that it is given.
#ifndef FV_PARTICLES_STORE_H
#define FV_PARTICLES_STORE_H

#include "base/tasks.h"
#include "geometry/sampler.h"
#include "kernels/kernels.h"
#include "particles/fields.h"

/// Memory comes in pages whose sizes are powers of two. A page that is given back waits for the
/// next taker, so a steady state allocates nothing.
enum {
    FV_SMALLEST_PAGE = 256,
    FV_PAGE_CLASSES = 10
};

enum {
    FV_OWN_BIRTHS = 1 << 16, ///< What each emitter may have in a step, whatever the others do.
    FV_MOST_OCCURRENCES = 1 << 20
};

typedef struct fv_store fv_store;

/// The pose of a receiver's node at each end of the step. They are one pointer if it is still.
typedef struct fv_receiver_way {
    const fv_matrix *before;
    const fv_matrix *now;
} fv_receiver_way;

/// How shapes find their surfaces in `scene.world`.
typedef struct fv_surface_hooks {
    /// False if there is no such receiver.
    bool (*locate)(const void *world, fv_receiver receiver, fv_receiver_way *way);
    /// NULL if none has been supplied. A receiver's points are in the root's axes, from its origin.
    /// The sampler is the store's, and has no points if memory ran out.
    const fv_sampler *(*open)(fv_store *store, const fv_shape_op *shape, fv_receiver receiver);
} fv_surface_hooks;

struct fv_store {
    const fv_kernels *kernels;
    fv_allocator allocator;
    void *free_pages[FV_PAGE_CLASSES];
    size_t bytes;
    float *scratch;           ///< Room for a tile with every stream.
    fv_placed_forces *placed; ///< For the pool in hand. It is too large for the stack of a fiber.

    fv_buffer deaths;   ///< Working memory for emitters with a cap.
    fv_sampler sampler; ///< For the emitter in hand.

    fv_scene scene;
    fv_surface_hooks surfaces;
    fv_fields fields; ///< Empty between steps.

    int limit;
    int alive;
    /// What is left in this step for emitters that have used their own allowance of births. It
    /// bounds the time spent on those that die at once.
    int64_t births_left;
    uint64_t born;
    uint64_t dropped;
    bool ran_out_of_memory;
    bool is_catching_up; ///< On time that nobody saw, which must not take longer the more it was.

    fv_store *owner;      ///< For a worker's store, the world's; otherwise NULL.
    struct fv_crew *crew; ///< For the world's store, its workers if it has any; otherwise NULL.
    fv_spin_lock lock;
};

/// False if there is no memory.
bool fv_store_init(fv_store *store, const fv_allocator *allocator, const fv_kernels *kernels,
                   int limit);

/// Every page must have been given back.
void fv_store_free(fv_store *store);

/// Renews the allowance of births and forgets that memory ran out.
void fv_store_begin_step(fv_store *store);

/// Keeps other workers out of whatever they share. For the world's own store it does nothing.
static inline void fv_store_lock(const fv_store *store) {
    if (store->owner) {
        fv_spin_acquire(&store->owner->lock);
    }
}

static inline void fv_store_unlock(const fv_store *store) {
    if (store->owner) {
        fv_spin_release(&store->owner->lock);
    }
}

/// fv_buffer_reserve, with a failure noted.
static inline bool fv_store_reserve(fv_store *store, fv_buffer *buffer, size_t size) {
    bool has_room = fv_buffer_reserve(buffer, &store->allocator, size);
    store->ran_out_of_memory |= !has_room;
    return has_room;
}

static inline bool fv_store_lacked_memory(const fv_store *store) {
    return store->ran_out_of_memory || store->scene.lacks_memory;
}

static inline size_t fv_page_size(int size_class) {
    return (size_t)FV_SMALLEST_PAGE << size_class;
}

/// The smallest class that holds that many bytes, or else the largest.
int fv_page_class(size_t size);

/// A page aligned to FV_BLOCK_ALIGNMENT, or NULL. It holds zeroes or what its last user left.
void *fv_store_take(fv_store *store, int size_class);
void fv_store_give(fv_store *store, void *page, int size_class);

/// Hands the pages that were given to a worker's store on to the world's.
void fv_store_return_pages(fv_store *store);

/// An empty block in the scratch memory.
fv_block fv_store_scratch(const fv_store *store, fv_vec3 anchor);

#endif
