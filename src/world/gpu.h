// What a world asks of src/compute, once fv_world_use_gpu has been called.
#ifndef FV_WORLD_GPU_H
#define FV_WORLD_GPU_H

#include "particles/remote.h"
#include "world/world.h"

struct fv_full_list;

typedef struct fv_gpu_hooks {
    /// Decides where each emitter runs, after the instance has been fitted to an effect.
    void (*place)(fv_world *world, fv_instance_record *instance);
    void (*begin_step)(fv_world *world);
    /// Passes on what parents have left for their children, after a step or an emit.
    void (*settle)(fv_world *world, fv_instance_record *instance);
    /// False, with the world's error set, if something has been left undone since the last call.
    bool (*report)(fv_world *world);
    /// Completes the batches that are on the GPU. False with the list's error set.
    bool (*plan_draw)(struct fv_full_list *list);
    /// Starts afresh after a restore, which has left no pool on the GPU.
    void (*restart)(fv_world *world);
    void (*free)(fv_world *world);
} fv_gpu_hooks;

static inline void fv_settle_gpu(fv_world *world, fv_instance_record *instance) {
    if (instance->parts.has_gpu) {
        world->gpu_hooks->settle(world, instance);
    }
}

static inline bool fv_gpu_kept_up(fv_world *world) {
    return !world->gpu || world->gpu_hooks->report(world);
}

#endif
