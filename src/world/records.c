// The list of instances: ids, reuse of records, and the order of playing.
#include "world/world.h"

const fv_instance_record *fv_find_instance(const fv_world *world, fv_instance id) {
    if (id.index >= (uint32_t)world->record_count) {
        return NULL;
    }
    const fv_instance_record *instance = fv_record_at(world, (int)id.index);
    return instance->effect && instance->generation == id.generation ? instance : NULL;
}

fv_instance_record *fv_change_instance(fv_world *world, fv_instance id) {
    if (!fv_find_instance(world, id)) {
        fv_fail(&world->error, FV_ERROR_NOT_FOUND,
                "no such instance: it has finished, was destroyed or never was played");
        return NULL;
    }
    world->revision++;
    fv_end_rest(fv_record_at(world, (int)id.index));
    return fv_record_at(world, (int)id.index);
}

bool fv_reserve_record(fv_world *world) {
    size_t records = (size_t)world->record_count + (world->first_free == FV_NONE);
    return fv_buffer_reserve(&world->instances, &world->allocator,
                             records * sizeof(fv_instance_record)) ||
           fv_fail_memory(&world->error);
}

// Makes `second` follow `first` in the order. Either may be FV_NONE, for an end.
static void connect(fv_world *world, int first, int second) {
    *(first == FV_NONE ? &world->first : &fv_record_at(world, first)->next) = second;
    *(second == FV_NONE ? &world->last : &fv_record_at(world, second)->previous) = first;
}

fv_instance_record *fv_add_record(fv_world *world) {
    bool is_new = world->first_free == FV_NONE;
    fv_instance_record *instance =
        fv_record_at(world, is_new ? world->record_count++ : world->first_free);
    uint32_t generation = is_new ? 1 : instance->generation;
    if (!is_new) {
        world->first_free = instance->next;
    }
    uint64_t order = world->last == FV_NONE ? 0 : fv_record_at(world, world->last)->order + 1;
    *instance = (fv_instance_record){.generation = generation, .order = order, .rests_until = -1};
    int index = (int)fv_id_of(world, instance).index;
    connect(world, world->last, index);
    connect(world, index, FV_NONE);
    world->instance_count++;
    return instance;
}

void fv_remove_instance(fv_world *world, fv_instance_record *instance) {
    fv_free_parts(world, &instance->parts);
    fv_nodes_let_go(&world->nodes, instance->space_node);
    fv_nodes_remove(&world->nodes, instance->node);
    connect(world, instance->previous, instance->next);
    fv_effect_release(instance->effect);
    instance->effect = NULL;
    instance->generation = instance->generation == UINT32_MAX ? 1 : instance->generation + 1;
    instance->next = world->first_free;
    world->first_free = (int)fv_id_of(world, instance).index;
    world->instance_count--;
}
