// Saving a world and going back to it, for rollback and for scrubbing.
//
// After a restore, the same calls give the same bits, ids and events as they did after the save.
// A snapshot holds nodes, instances, particles, receivers, decals, their queue, events, limits and
// counters. It only refers to what the host supplies: effects, palettes and geometries, which it
// keeps alive, and `user_data` and callbacks, which you must. Edits to an effect and updates of a
// geometry are not undone, and reach the restored world as they would any other.
// Particles on the GPU are not saved: a restore clears them, and their emitters go on.
//
// Failures are reported as <favilla/world.h> describes.
#ifndef FAVILLA_SNAPSHOT_H
#define FAVILLA_SNAPSHOT_H

#include <favilla/world.h>

FV_BEGIN_DECLS

typedef struct fv_snapshot fv_snapshot;

/// An empty snapshot, to fill as often as you like. `allocator` may be NULL. Returns NULL if there
/// is no memory.
FV_API fv_snapshot *fv_snapshot_create(const fv_allocator *allocator);

/// It may outlive the worlds that it was used with. NULL is ignored.
FV_API void fv_snapshot_destroy(fv_snapshot *snapshot);

/// The bytes that it has allocated.
FV_API size_t fv_snapshot_size(const fv_snapshot *snapshot);

/// Replaces what the snapshot holds, or on failure leaves that alone. It allocates only if the
/// world has grown. A decal's callback cannot call this, or the next.
FV_API bool fv_world_save(fv_world *world, fv_snapshot *snapshot);

/// Makes the world what the saved one was. That may have been another: a world keeps its own
/// allocator, workers, kernels, ray caster, timer and shape meshes.
///
/// What was made since the save vanishes, with no event or callback. Forget its ids, which will be
/// handed out again. Lists and renderers notice by themselves what they have to copy.
FV_API bool fv_world_restore(fv_world *world, const fv_snapshot *snapshot);

FV_END_DECLS

#endif
