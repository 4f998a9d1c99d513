// What snapshots, idle instances and thinning cost. Run it from the root of the source.
#include "require.h"
#include "timing.h"

#include <favilla/favilla.h>
#include <favilla/json.h>

#include <math.h>
#include <stdio.h>
#include <string.h>

#define DT (1.0 / 60)

enum {
    SAMPLES = 41,
    RING = 8,
    IDLERS = 10000,
    DECAL_ROWS = 64
};

static void step_for(fv_world *world, double seconds) {
    for (long left = lround(seconds / DT); left > 0; left--) {
        require(fv_world_step(world, DT), fv_world_error(world));
    }
}

// Fountains in rows along -z, with so many particles each. Their ids count up from 0.
static fv_world *fountains(int count, double particles, bool loop) {
    fv_error error;
    fv_effect *effect = fv_effect_load("bench/fountain.json", &error);
    require(effect &&
                fv_effect_set_number(effect, "emitters[0].spawn.rate", particles / 2, &error) &&
                fv_effect_set_bool(effect, "emitters[0].loop", loop, &error),
            &error);
    fv_world *world = fv_world_create(NULL, &error);
    require(world, &error);
    fv_play_def def = fv_default_play_def();
    def.keep = true;
    for (int i = 0; i < count; i++) {
        int row = i / 100;
        def.transform = fv_transform_at(i % 100, 0, -30 - row);
        fv_play(world, effect, &def);
    }
    fv_effect_release(effect);
    return world;
}

static fv_world *marked_wall(void) {
    static const float corners[] = {-1, -1, 0, 99, -1, 0, -1, 99, 0,
                                    99, -1, 0, 99, 99, 0, -1, 99, 0};
    fv_world *world = fountains(0, 0, true);
    fv_receiver_def wall = fv_default_receiver_def();
    wall.geometry =
        fv_geometry_from_mesh(&(fv_mesh_def){.vertex_count = 6, .positions.data = corners}, NULL);
    fv_receiver_create(world, &wall);
    fv_geometry_release(wall.geometry);
    fv_decal_def def = fv_default_decal_def();
    def.projection.size = (fv_vec3){0.5, 0.5, 0.5};
    for (int i = 0; i < DECAL_ROWS * DECAL_ROWS; i++) {
        int row = i / DECAL_ROWS;
        def.projection.position = (fv_vec3){i % DECAL_ROWS, row, 0};
        require(fv_stamp(world, &def).generation != 0, fv_world_error(world));
    }
    return world;
}

// A plain copy of the particles' own bytes, to a ring as the snapshots are.
static double time_memcpy(size_t size) {
    char *memory = calloc(RING + 1, size + 1);
    double samples[SAMPLES];
    require(memory, &(fv_error){.message = "out of memory"});
    memset(memory, 1, (RING + 1) * size);
    for (int i = 0; i < SAMPLES; i++) {
        double start = cpu_nanoseconds();
        memcpy(memory + (1 + i % RING) * size, memory, size);
        samples[i] = cpu_nanoseconds() - start;
    }
    volatile char last = memory[size];
    (void)last;
    free(memory);
    return median(samples, SAMPLES);
}

// Saves each frame to a ring, and then goes back to an earlier one.
static void time_snapshots(const char *name, fv_world *world) {
    fv_snapshot *ring[RING];
    double saves[SAMPLES];
    double restores[SAMPLES];
    step_for(world, 3);
    for (int i = 0; i < RING; i++) {
        ring[i] = fv_snapshot_create(NULL);
        require(fv_world_save(world, ring[i]), fv_world_error(world));
    }
    for (int i = 0; i < SAMPLES; i++) {
        step_for(world, DT);
        double start = cpu_nanoseconds();
        fv_world_save(world, ring[i % RING]);
        double middle = cpu_nanoseconds();
        fv_world_restore(world, ring[(i + 1) % RING]);
        saves[i] = middle - start;
        restores[i] = cpu_nanoseconds() - middle;
    }
    printf("%-28s save %8.1f us, restore %8.1f us, memcpy of the particles %8.1f us, %zu KiB\n",
           name, median(saves, SAMPLES) / 1e3, median(restores, SAMPLES) / 1e3,
           time_memcpy(36 * (size_t)fv_world_get_stats(world).alive) / 1e3,
           fv_snapshot_size(ring[0]) / 1024);
    for (int i = 0; i < RING; i++) {
        fv_snapshot_destroy(ring[i]);
    }
    fv_world_destroy(world);
}

static void time_frames(const char *name, fv_world *world) {
    fv_draw_list *list = fv_draw_list_create(NULL);
    double steps[SAMPLES];
    double draws[SAMPLES];
    step_for(world, 4);
    for (int i = 0; i < SAMPLES; i++) {
        double start = cpu_nanoseconds();
        step_for(world, DT);
        double middle = cpu_nanoseconds();
        require(fv_world_draw(world, NULL, list), &list->error);
        steps[i] = middle - start;
        draws[i] = cpu_nanoseconds() - middle;
    }
    printf("%-28s step %8.1f us, draw %8.1f us, %d drawn\n", name, median(steps, SAMPLES) / 1e3,
           median(draws, SAMPLES) / 1e3, list->particle_count);
    fv_draw_list_destroy(list);
    fv_world_destroy(world);
}

static fv_world *paused(fv_world *world) {
    step_for(world, 3);
    for (uint32_t i = 0; i < IDLERS; i++) {
        require(fv_instance_set_paused(world, (fv_instance){i, 1}, true), fv_world_error(world));
    }
    return world;
}

// `facing` is -1 to look at the fountains, and 1 to look away.
static fv_world *watched(fv_world *world, double facing, int particles, double quality) {
    fv_budget budget = fv_default_budget();
    budget.out_of_view = FV_OUT_OF_VIEW_CATCH_UP;
    budget.particles = particles;
    budget.quality = quality;
    fv_camera camera = fv_default_camera();
    fv_camera_look_at(&camera, (fv_vec3){50, 0, 50}, (fv_vec3){50, 0, 50 + facing},
                      (fv_vec3){0, 1, 0});
    fv_camera_perspective(&camera, 90, 2, 0.1, 1000);
    require(fv_world_set_budget(world, &budget) && fv_world_set_viewers(world, &camera, 1),
            fv_world_error(world));
    return world;
}

int main(void) {
    time_snapshots("100,000 particles", fountains(1, 1e5, true));
    time_snapshots("1,000 fountains of 50", fountains(1000, 50, true));
    time_snapshots("4,096 decals", marked_wall());

    time_frames("10,000 playing", fountains(IDLERS, 50, true));
    time_frames("10,000 finished", fountains(IDLERS, 50, false));
    time_frames("10,000 paused", paused(fountains(IDLERS, 50, true)));
    time_frames("10,000 empty", fountains(IDLERS, 0, true));
    time_frames("10,000 out of view", watched(fountains(IDLERS, 50, true), 1, FV_MAX_PARTICLES, 1));

    time_frames("100 of 1,000", fountains(100, 1000, true));
    time_frames("  at quality 0.25",
                watched(fountains(100, 1000, true), -1, FV_MAX_PARTICLES, 0.25));
    time_frames("  with a budget of 25,000", watched(fountains(100, 1000, true), -1, 25000, 1));
    time_frames("1,000 of 50", fountains(1000, 50, true));
    time_frames("  in view, within a budget", watched(fountains(1000, 50, true), -1, 100000, 1));
    time_frames("  at quality 0.25",
                watched(fountains(1000, 50, true), -1, FV_MAX_PARTICLES, 0.25));
}
