// Finds the memory for a restore before anything is changed, where it can among what the world is
// about to give up.
#ifndef FV_SNAPSHOT_RECYCLE_H
#define FV_SNAPSHOT_RECYCLE_H

#include "snapshot/inventory.h"
#include "world/world.h"

/// A world's working memory for snapshots. It starts as zeroes.
typedef struct fv_recycler {
    fv_inventory present; ///< Of the world as it is.
    /// The memory that the restored world will have. Each stamp tells what that holds now.
    fv_inventory found;
    fv_index spares; ///< For each kind and size, a list through the present memory.
    fv_buffer old_shapes;
} fv_recycler;

/// Fills in `found`, and lets the world's arrays grow. False if there is no memory.
bool fv_find_memory(fv_recycler *recycler, fv_world *world, const fv_inventory *wanted);

/// Frees the present memory that was not found a use for.
void fv_free_spare_memory(fv_recycler *recycler, fv_world *world);

#endif
