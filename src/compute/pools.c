// The life of a pool on the GPU, and of the recipe that it shares with others.
#include "compute/gpu.h"

void fv_release_recipe(fv_gpu *gpu, fv_recipe *recipe) {
    if (!recipe || --recipe->references > 0) {
        return;
    }
    fv_index_entry *entry = fv_index_find(&gpu->recipes, (uintptr_t)recipe->emitter, NULL);
    if (entry) {
        fv_table_remove(&gpu->recipe_slots, entry->value);
        fv_index_remove(&gpu->recipes, entry);
    }
    for (int kernel = 0; kernel < FV_COUNT_OF(recipe->constants); kernel++) {
        fv_free_words(&recipe->constants[kernel]);
    }
    fv_compiled_release(recipe->compiled);
    fv_release(&gpu->world->allocator, recipe, sizeof *recipe);
}

static int level_of(const fv_compiled *compiled, int index) {
    int levels[FV_MAX_EMITTERS] = {0};
    for (int turn = 0; compiled->step_order[turn] != index; turn++) {
        int parent = compiled->step_order[turn];
        for (int slot = 0; slot < compiled->emitters[parent].child_count; slot++) {
            int *level = &levels[compiled->emitters[parent].children[slot].child];
            *level = *level > levels[parent] ? *level : levels[parent] + 1;
        }
    }
    return levels[index];
}

static fv_recipe *create_recipe(fv_gpu *gpu, fv_compiled *compiled, int index) {
    const fv_allocator *allocator = &gpu->world->allocator;
    const fv_compiled_emitter *emitter = &compiled->emitters[index];
    fv_recipe *recipe = fv_allocate(allocator, sizeof *recipe);
    if (!recipe) {
        return NULL;
    }
    *recipe = (fv_recipe){.references = 1,
                          .compiled = fv_compiled_retain(compiled),
                          .emitter = emitter,
                          .level = level_of(compiled, index),
                          .points_reach = fv_reach_of_points(&emitter->shape)};
    bool has_memory = fv_index_reserve(&gpu->recipes, allocator) &&
                      fv_table_reserve(&gpu->recipe_slots, allocator, 1);
    for (fv_kernel kernel = FV_KERNEL_STEP; kernel <= FV_KERNEL_DRAW; kernel++) {
        recipe->constants[kernel].allocator = allocator;
        recipe->programs[kernel] = fv_describe_emitter(emitter, kernel, &recipe->constants[kernel]);
        has_memory &= !recipe->constants[kernel].lacks_memory;
    }
    if (!has_memory) {
        fv_release_recipe(gpu, recipe);
        return NULL;
    }
    int slot = fv_table_add(&gpu->recipe_slots);
    fv_gpu_slot_at(&gpu->recipe_slots, slot)->item = recipe;
    fv_index_add(&gpu->recipes, (uintptr_t)emitter, slot);
    return recipe;
}

// A new reference, or NULL if there is no memory.
static fv_recipe *find_recipe(fv_gpu *gpu, fv_compiled *compiled, int index) {
    const fv_index_entry *entry =
        fv_index_find(&gpu->recipes, (uintptr_t)&compiled->emitters[index], NULL);
    if (!entry) {
        return create_recipe(gpu, compiled, index);
    }
    fv_recipe *recipe = fv_gpu_slot_at(&gpu->recipe_slots, entry->value)->item;
    recipe->references++;
    return recipe;
}

static void set_recipe(fv_gpu_pool *pool, fv_recipe *recipe) {
    fv_gpu *gpu = pool->gpu;
    gpu->ray_users += (recipe && recipe->emitter->def->collision.receivers) -
                      (pool->recipe && pool->recipe->emitter->def->collision.receivers);
    fv_release_recipe(gpu, pool->recipe);
    pool->recipe = recipe;
}

static fv_gpu_pool *create_pool(fv_gpu *gpu) {
    const fv_allocator *allocator = &gpu->world->allocator;
    fv_gpu_pool *pool =
        fv_table_reserve(&gpu->slots, allocator, 1) ? fv_allocate(allocator, sizeof *pool) : NULL;
    if (!pool) {
        return NULL;
    }
    gpu->last_serial = gpu->last_serial == UINT32_MAX ? 1 : gpu->last_serial + 1;
    *pool = (fv_gpu_pool){.remote.hooks = &fv_job_hooks,
                          .gpu = gpu,
                          .slot = fv_table_add(&gpu->slots),
                          .serial = gpu->last_serial};
    fv_gpu_slot_at(&gpu->slots, pool->slot)->item = pool;
    return pool;
}

bool fv_fit_gpu_pool(fv_gpu *gpu, fv_instance_record *instance, int emitter) {
    fv_chunks *chunks = &instance->parts.emitters[emitter].pool.chunks;
    fv_recipe *recipe = find_recipe(gpu, instance->parts.compiled, emitter);
    fv_gpu_pool *pool = fv_gpu_pool_of(chunks);
    if (recipe && !pool) {
        pool = create_pool(gpu);
        if (pool) {
            chunks->remote = &pool->remote;
            fv_clear_census(chunks);
        }
    }
    if (!recipe || !pool) {
        fv_release_recipe(gpu, recipe);
        return false;
    }
    if (pool->most_alive == 0) {
        chunks->layout = fv_layout_for(recipe->emitter->stored);
    }
    pool->instance = (int)fv_id_of(gpu->world, instance).index;
    pool->is_open &= pool->recipe == recipe;
    set_recipe(pool, recipe);
    return true;
}

void fv_free_gpu_pool(fv_gpu_pool *pool) {
    fv_gpu *gpu = pool->gpu;
    set_recipe(pool, NULL);
    gpu->claimed -= pool->claim;
    fv_table_remove(&gpu->slots, pool->slot);
    // Each round visits every slot that has ever been used, so with none in use they start again.
    if (gpu->slots.count == 0) {
        gpu->slots.last = gpu->slots.first_free = 0;
    }
    fv_buffer_free(&pool->deaths, &gpu->world->allocator);
    fv_release(&gpu->world->allocator, pool, sizeof *pool);
}

void fv_release_gpu_pool(fv_chunks *chunks) {
    fv_free_gpu_pool(fv_gpu_pool_of(chunks));
    *chunks = (fv_chunks){0};
}
