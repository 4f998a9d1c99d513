// Giving a world a GPU.
#include "compute/gpu.h"

#include "base/text.h"
#include "space/camera.h"

enum {
    // What may wait to be taken. Past it, the host has forgotten to.
    MOST_WAITING_WORDS = 1 << 26,
    MOST_WAITING_ROUNDS = 1 << 14,
    LEAST_BUFFER_SIZE = 1 << 16,
};

// Shaders count words in ints, and add a few of them up.
#define MOST_BUFFER_SIZE ((size_t)INT32_MAX)

fv_gpu_def fv_default_gpu_def(void) {
    return (fv_gpu_def){.max_buffer_size = (size_t)1 << 27, .least_particles = 20000};
}

void fv_fail_size(fv_gpu *gpu, const fv_compiled_emitter *emitter) {
    fv_fail(
        &gpu->failure, FV_ERROR_LIMIT,
        "emitter \"%s\" may need more than is left of the GPU's largest buffer, %s MiB; give it "
        "fewer particles or a `max_particles`",
        emitter->name, fv_format_number((double)gpu->most_words / (1 << 18)).text);
}

static void place_all(fv_world *world) {
    world->gpu->scenery.has_new_meshes = false;
    world->gpu->was_saved = fv_has_been_saved(world);
    for (int index = world->first; index != FV_NONE; index = fv_record_at(world, index)->next) {
        fv_place_emitters(world, fv_record_at(world, index));
    }
}

// Leaves every pool on the CPU.
static void release_all(fv_world *world) {
    for (int index = world->first; index != FV_NONE; index = fv_record_at(world, index)->next) {
        fv_instance_record *instance = fv_record_at(world, index);
        for (int emitter = 0; emitter < fv_emitter_count(instance); emitter++) {
            fv_chunks *chunks = &instance->parts.emitters[emitter].pool.chunks;
            if (chunks->remote) {
                fv_release_gpu_pool(chunks);
            }
        }
    }
}

static void restart(fv_world *world) {
    fv_gpu *gpu = world->gpu;
    for (int slot = gpu->slots.last; slot > 0; slot--) {
        if (fv_pool_in_slot(gpu, slot)) {
            fv_free_gpu_pool(fv_pool_in_slot(gpu, slot));
        }
    }
    fv_clear_jobs(gpu);
    fv_survey_scenery(gpu, false);
    place_all(world);
}

static void begin_step(fv_world *world) {
    fv_gpu *gpu = world->gpu;
    if (gpu->words.count > MOST_WAITING_WORDS || gpu->round_count > MOST_WAITING_ROUNDS) {
        fv_fail(&gpu->failure, FV_ERROR_LIMIT,
                "the GPU's particles were cleared, as nothing takes its work: call fv_gl_simulate "
                "or fv_world_take_compute after each frame's steps");
        release_all(world);
        restart(world);
    }
    if (gpu->ray_users > 0) {
        fv_survey_scenery(gpu, true);
    }
    bool may_hit_new_meshes = gpu->ray_users > 0 && gpu->scenery.has_new_meshes;
    if (may_hit_new_meshes || gpu->was_saved != fv_has_been_saved(world)) {
        place_all(world);
    }
}

static bool report(fv_world *world) {
    fv_gpu *gpu = world->gpu;
    if (gpu->failure.status != FV_OK) {
        world->error = gpu->failure;
        gpu->failure.status = FV_OK;
        return false;
    }
    return !gpu->words.lacks_memory || fv_fail_memory(&world->error);
}

// The world has no instances left.
static void free_gpu(fv_world *world) {
    fv_gpu *gpu = world->gpu;
    const fv_allocator *allocator = &world->allocator;
    fv_clear_jobs(gpu);
    fv_free_words(&gpu->words);
    fv_free_words(&gpu->scenery.heights);
    fv_index_free(&gpu->recipes, allocator);
    fv_buffer_free(&gpu->slots.records, allocator);
    fv_buffer_free(&gpu->recipe_slots.records, allocator);
    fv_buffer_free(&gpu->jobs, allocator);
    fv_buffer_free(&gpu->inboxes, allocator);
    fv_buffer_free(&gpu->scenery.terrains, allocator);
    fv_release(allocator, gpu, sizeof *gpu);
}

static const fv_gpu_hooks hooks = {
    .place = fv_place_emitters,
    .begin_step = begin_step,
    .settle = fv_settle_children,
    .report = report,
    .plan_draw = fv_plan_gpu_draw,
    .restart = restart,
    .free = free_gpu,
};

static bool create_gpu(fv_world *world) {
    fv_gpu *gpu = fv_allocate(&world->allocator, sizeof *gpu);
    if (!gpu) {
        return false;
    }
    *gpu = (fv_gpu){.world = world};
    gpu->slots.record_size = gpu->recipe_slots.record_size = sizeof(fv_gpu_slot);
    gpu->words.allocator = gpu->scenery.heights.allocator = &world->allocator;
    world->gpu = gpu;
    world->gpu_hooks = &hooks;
    // A job that finds no memory is written here, and goes no further.
    if (!fv_buffer_reserve(&gpu->jobs, &world->allocator, sizeof(fv_job))) {
        free_gpu(world);
        world->gpu = NULL;
    }
    return world->gpu != NULL;
}

bool fv_world_use_gpu(fv_world *world, const fv_gpu_def *def) {
    fv_gpu_def settings = def ? *def : fv_default_gpu_def();
    if (!fv_check_range(world, "least_particles", settings.least_particles, 0, INT32_MAX)) {
        return false;
    }
    if (settings.max_buffer_size > 0 && settings.max_buffer_size < LEAST_BUFFER_SIZE) {
        return fv_fail(&world->error, FV_ERROR_INVALID,
                       "max_buffer_size must be 0 or at least %d bytes, not %zu", LEAST_BUFFER_SIZE,
                       settings.max_buffer_size);
    }
    if (!world->gpu && !create_gpu(world)) {
        return fv_fail_memory(&world->error);
    }
    fv_gpu *gpu = world->gpu;
    size_t size = settings.max_buffer_size;
    gpu->def = settings;
    gpu->most_words = (size < MOST_BUFFER_SIZE ? size : MOST_BUFFER_SIZE) / sizeof(uint32_t);
    gpu->has_state = false;
    gpu->scratch_size = 0;
    world->revision++;
    release_all(world);
    restart(world);
    return true;
}

bool fv_world_set_depth_camera(fv_world *world, const fv_camera *camera) {
    if (!world->gpu) {
        return fv_fail(&world->error, FV_ERROR_INVALID, "the world has not been given a GPU");
    }
    if (camera && !fv_camera_check(camera, &world->error)) {
        return false;
    }
    world->gpu->scenery.has_depth = camera != NULL;
    world->gpu->scenery.depth_camera = camera ? *camera : fv_default_camera();
    return true;
}

fv_gpu_stats fv_world_get_gpu_stats(const fv_world *world) {
    const fv_gpu *gpu = world->gpu;
    fv_gpu_stats stats = {0};
    for (int slot = 1; gpu && slot <= gpu->slots.last; slot++) {
        const fv_gpu_pool *pool = fv_pool_in_slot(gpu, slot);
        if (pool) {
            stats.emitters++;
            stats.most_alive += pool->most_alive;
            stats.state_size += pool->claim * sizeof(uint32_t);
        }
    }
    return stats;
}
