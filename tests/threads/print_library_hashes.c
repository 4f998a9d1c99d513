// Prints a hash for each effect of the library, and for scenes that keep workers busy, so that
// builds can be compared. It fails if this build's instruction sets or thread counts disagree.
#include "threads/library.h"
#include "threads/yard.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_EFFECTS = 128
};

static void fail(const char *title, const char *cause) {
    fprintf(stderr, "%s: %s\n", title, cause);
    exit(EXIT_FAILURE);
}

static const fv_tree *load_palette(void *user, const char *path, fv_error *error) {
    (void)user;
    for (const library_file *file = library_files; file->path; file++) {
        if (strcmp(file->path, path) == 0) {
            return file->tree;
        }
    }
    fv_fail(error, FV_ERROR_NOT_FOUND, "%s was not given to write_library", path);
    return NULL;
}

static fv_effect *load_effect(const library_file *file) {
    fv_error error;
    fv_effect_source source = {.path = file->path, .loader.load = load_palette};
    fv_effect *effect = fv_effect_from_tree(file->tree, &source, &error);
    if (!effect) {
        fail(file->path, error.message);
    }
    return effect;
}

static long tasks_enqueued;

static void *enqueue_and_count(void *pool, fv_task *task, void *context) {
    tasks_enqueued++;
    return fv_thread_pool_tasks(pool).enqueue(pool, task, context);
}

static uint64_t hash_of(const char *title, yard_def def, int steps, fv_simd simd, int threads) {
    fv_error error;
    fv_thread_pool *pool = fv_thread_pool_create(threads, NULL, &error);
    if (!pool) {
        fail(title, error.message);
    }
    def.world.simd = simd;
    def.world.tasks = fv_thread_pool_tasks(pool);
    def.world.tasks.enqueue = enqueue_and_count;
    yard *y = yard_create(&def);
    uint64_t hash = yard_play(y, steps);
    if (fv_world_get_stats(y->world).born == 0) {
        fail(title, "nothing was born");
    }
    yard_destroy(y);
    fv_thread_pool_destroy(pool);
    return hash;
}

// Each instruction set runs with another number of threads.
static void print_hash(const char *title, yard_def def, int steps) {
    uint64_t hash = hash_of(title, def, steps, FV_SIMD_SCALAR, 1);
    int threads = 2;
    for (int simd = FV_SIMD_SCALAR + 1; simd < FV_SIMD_COUNT; simd++) {
        if (fv_simd_is_available((fv_simd)simd) &&
            hash_of(title, def, steps, (fv_simd)simd, threads++) != hash) {
            fprintf(stderr, "%s on %d threads, ", fv_simd_name((fv_simd)simd), threads - 1);
            fail(title, "it differs from scalar on one");
        }
    }
    printf("%016" PRIx64 " %s\n", hash, title);
}

static void print_busy_hash(const char *title, yard_def def, int steps) {
    tasks_enqueued = 0;
    print_hash(title, def, steps);
    if (tasks_enqueued < steps) {
        fail(title, "it is too small for workers");
    }
}

static fv_effect *make_large_effect(void) {
    fv_emitter_def emitter = fv_default_emitter_def();
    fv_force_def force = fv_default_force_def(FV_FORCE_TURBULENCE);
    emitter.spawn.rate = fv_number_constant(750000);
    emitter.shape.type = FV_SHAPE_SPHERE;
    emitter.forces = &force;
    emitter.force_count = 1;
    emitter.render.sort = FV_SORT_DEPTH;
    fv_error error;
    fv_effect *effect =
        fv_effect_create(&(fv_effect_def){.emitters = &emitter, .emitter_count = 1}, NULL, &error);
    if (!effect) {
        fail("a large emitter", error.message);
    }
    return effect;
}

int main(void) {
    fv_effect *effects[MOST_EFFECTS];
    int count = 0;
    fv_world_def world = fv_default_world_def();
    for (const library_file *file = library_files; file->path; file++) {
        if (count == MOST_EFFECTS) {
            fail(file->path, "raise MOST_EFFECTS");
        }
        if (fv_tree_member(file->tree, "emitters")) {
            effects[count] = load_effect(file);
            print_hash(file->path, (yard_def){&effects[count++], 1, 1, .world = world}, 75);
        }
    }

    yard_def crowd = {effects, count, 3 * count, .is_rough = true, .world = world};
    print_busy_hash("all of them, with decals", crowd, 20);
    crowd.has_budget = true;
    crowd.world.max_particles = 5000;
    print_busy_hash("the same with a budget and a limit", crowd, 10);
    fv_effect *large = make_large_effect();
    print_busy_hash("a large emitter", (yard_def){&large, 1, 1, .world = world}, 3);

    fv_effect_release(large);
    for (int i = 0; i < count; i++) {
        fv_effect_release(effects[i]);
    }
    return 0;
}
