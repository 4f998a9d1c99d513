// Both calls first survey the world and find all the memory that they need, and only then copy.
#include <favilla/snapshot.h>

#include "snapshot/recycle.h"
#include "snapshot/walk.h"
#include "world/decals.h"
#include "world/gpu.h"

struct fv_snapshot {
    fv_allocator allocator;
    fv_inventory inventory; ///< Its references are held. Its other addresses mean nothing.
    fv_buffer bytes;
};

fv_snapshot *fv_snapshot_create(const fv_allocator *allocator) {
    fv_snapshot *snapshot = fv_allocate(allocator, sizeof *snapshot);
    if (snapshot) {
        *snapshot = (fv_snapshot){.allocator = fv_allocator_or_default(allocator)};
    }
    return snapshot;
}

void fv_snapshot_destroy(fv_snapshot *snapshot) {
    if (!snapshot) {
        return;
    }
    fv_allocator allocator = snapshot->allocator;
    fv_release_inventory(&snapshot->inventory);
    fv_free_inventory(&snapshot->inventory, &allocator);
    fv_buffer_free(&snapshot->bytes, &allocator);
    fv_release(&allocator, snapshot, sizeof *snapshot);
}

size_t fv_snapshot_size(const fv_snapshot *snapshot) {
    const fv_inventory *lists = &snapshot->inventory;
    return sizeof *snapshot + snapshot->bytes.size + lists->memory.buffer.size +
           lists->arrays.buffer.size + lists->references.buffer.size;
}

static bool check_call(fv_world *world, const fv_snapshot *snapshot) {
    return fv_is_given(snapshot, "snapshot", &world->error) &&
           (!world->decals.is_calling_back ||
            fv_fail(&world->error, FV_ERROR_INVALID,
                    "a callback cannot save or restore its world"));
}

// Lists what the world is made of, in the recycler. False if there is no memory.
static bool survey(fv_world *world, fv_recycler *recycler) {
    fv_inventory *present = &recycler->present;
    present->memory.count = present->arrays.count = present->references.count = 0;
    fv_walk walk = {.mode = FV_WALK_SURVEY, .inventory = present, .allocator = &world->allocator};
    fv_walk_world(&walk, world);
    present->byte_count = walk.place;
    return !walk.lacks_memory;
}

static void free_recycler(fv_world *world) {
    fv_recycler *recycler = world->recycler;
    fv_free_inventory(&recycler->present, &world->allocator);
    fv_free_inventory(&recycler->found, &world->allocator);
    fv_index_free(&recycler->spares, &world->allocator);
    fv_buffer_free(&recycler->old_shapes, &world->allocator);
    fv_release(&world->allocator, recycler, sizeof *recycler);
}

// NULL if there is no memory.
static fv_recycler *recycler_of(fv_world *world) {
    if (!world->recycler) {
        world->recycler = fv_allocate(&world->allocator, sizeof *world->recycler);
        if (world->recycler) {
            *world->recycler = (fv_recycler){0};
            world->free_recycler = free_recycler;
        }
    }
    return world->recycler;
}

bool fv_world_save(fv_world *world, fv_snapshot *snapshot) {
    if (!check_call(world, snapshot)) {
        return false;
    }
    fv_recycler *recycler = recycler_of(world);
    if (!recycler || !survey(world, recycler) ||
        !fv_reserve_inventory(&snapshot->inventory, &snapshot->allocator, &recycler->present) ||
        !fv_buffer_reserve(&snapshot->bytes, &snapshot->allocator, recycler->present.byte_count)) {
        return fv_fail_memory(&world->error);
    }
    fv_walk walk = {
        .mode = FV_WALK_SAVE, .inventory = &snapshot->inventory, .bytes = snapshot->bytes.data};
    fv_walk_world(&walk, world);
    fv_retain_inventory(&recycler->present);
    fv_release_inventory(&snapshot->inventory);
    fv_copy_inventory(&snapshot->inventory, &recycler->present);
    return true;
}

static void load(fv_world *world, fv_recycler *recycler, const fv_snapshot *snapshot) {
    fv_receivers *receivers = &world->decals.receivers;
    int last_shape = receivers->shapes.last;
    fv_detach_shapes(receivers, recycler->old_shapes.data);
    fv_walk walk = {
        .mode = FV_WALK_LOAD, .inventory = &recycler->found, .bytes = snapshot->bytes.data};
    fv_walk_world(&walk, world);
    fv_hand_over_weights(receivers, recycler->old_shapes.data, last_shape);
    if (receivers->records.count > 0) {
        fv_let_receivers_follow_nodes(world);
    }
    fv_retain_inventory(&snapshot->inventory);
    fv_release_inventory(&recycler->present);
    fv_free_spare_memory(recycler, world);
    world->revision++;
    if (world->gpu) {
        world->gpu_hooks->restart(world);
    }
}

bool fv_world_restore(fv_world *world, const fv_snapshot *snapshot) {
    if (!check_call(world, snapshot)) {
        return false;
    }
    if (snapshot->inventory.byte_count == 0) {
        return fv_fail(&world->error, FV_ERROR_INVALID, "nothing has been saved in the snapshot");
    }
    fv_recycler *recycler = recycler_of(world);
    size_t shapes_size = ((size_t)world->decals.receivers.shapes.last + 1) * sizeof(fv_shape);
    if (!recycler || !survey(world, recycler) ||
        !fv_buffer_reserve(&recycler->old_shapes, &world->allocator, shapes_size) ||
        !fv_find_memory(recycler, world, &snapshot->inventory)) {
        return fv_fail_memory(&world->error);
    }
    load(world, recycler, snapshot);
    return true;
}
