// Times decals in a world, with few and many decals and with few and many receivers.
#include "trial.h"

#include <math.h>
#include <string.h>

enum {
    CELLS = 16, // Along each side of a receiver.
    SIDE = CELLS + 1,
    FRAMES = 100,
    SHOTS_PER_FRAME = 20,
};

typedef struct range {
    fv_world *world;
    fv_decal_def hole;
    int columns; // The receivers tile a square.
    uint64_t random;
} range;

static double microseconds(void) {
    return cpu_nanoseconds() / 1e3;
}

static fv_geometry *make_ground(void) {
    float heights[SIDE * SIDE];
    for (int i = 0; i < SIDE * SIDE; i++) {
        heights[i] = (float)(i * 7 % 5);
    }
    fv_heightfield_def def = {.columns = SIDE,
                              .rows = SIDE,
                              .heights.data = heights,
                              .scale = {1.0 / CELLS, 0.001, 1.0 / CELLS}};
    fv_error error;
    fv_geometry *geometry = fv_geometry_from_heightfield(&def, &error);
    require(geometry, &error);
    return geometry;
}

static range make_range(int decals, int columns) {
    fv_world_def def = fv_default_world_def();
    def.decals.max_decals = decals;
    def.decals.max_vertices = 1 << 24;
    def.decals.fade_time = 0.05;
    fv_error error;
    range r = {fv_world_create(&def, &error), fv_default_decal_def(), columns, 1};
    require(r.world, &error);
    r.hole.projection.size = (fv_vec3){0.01, 0.01, 0.01};

    fv_receiver_def tile = fv_default_receiver_def();
    tile.geometry = make_ground();
    for (int z = 0; z < columns; z++) {
        for (int x = 0; x < columns; x++) {
            tile.node = fv_node_create(r.world, (fv_node){0}, fv_transform_at(x, 0, z));
            require(fv_receiver_create(r.world, &tile).generation, fv_world_error(r.world));
        }
    }
    fv_geometry_release(tile.geometry);
    return r;
}

static double anywhere(range *r) {
    r->random = r->random * 6364136223846793005U + 1442695040888963407U;
    return r->columns * (0.001 + 0.998 * (double)(r->random >> 11) / 0x1p53);
}

static void shoot(range *r, int count) {
    for (int i = 0; i < count; i++) {
        fv_ray ray = {.origin.y = 5, .direction.y = -1, .max_distance = 10};
        ray.origin.x = anywhere(r);
        ray.origin.z = anywhere(r);
        fv_receiver_hit hit;
        fv_error error;
        require(fv_world_cast_ray(r->world, &ray, UINT32_MAX, &hit, &error), &error);
        require(fv_stamp_hit(r->world, &hit, &r->hole).generation, fv_world_error(r->world));
    }
}

// Microseconds.
typedef struct frame_cost {
    double shots;
    double step;
    double list;
} frame_cost;

static frame_cost run_frame(range *r, fv_decal_list *list) {
    double start = microseconds();
    shoot(r, SHOTS_PER_FRAME);
    double shot = microseconds();
    require(fv_world_step(r->world, 1.0 / 60), fv_world_error(r->world));
    double stepped = microseconds();
    require(fv_world_draw_decals(r->world, NULL, list), &list->error);
    return (frame_cost){shot - start, stepped - shot, microseconds() - stepped};
}

// Shots fill the budget, and the frames after that are timed.
static void print_row(int decals, int columns) {
    range r = make_range(decals, columns);
    fv_decal_list *list = fv_decal_list_create(NULL);
    require(list, NULL);
    double worst = 0;
    double shots[FRAMES];
    double steps[FRAMES];
    double lists[FRAMES];
    int frames = decals / SHOTS_PER_FRAME + FRAMES;
    for (int frame = 0; frame < frames; frame++) {
        frame_cost cost = run_frame(&r, list);
        worst = fmax(worst, cost.shots + cost.step + cost.list);
        shots[frame % FRAMES] = cost.shots / SHOTS_PER_FRAME;
        steps[frame % FRAMES] = cost.step;
        lists[frame % FRAMES] = cost.list;
    }
    printf("| %d | %d | %d | %.1f | %.1f | %.0f | %.0f |\n", decals, columns * columns,
           list->batch_count, median(shots, FRAMES), median(steps, FRAMES), median(lists, FRAMES),
           worst);
    fv_decal_list_destroy(list);
    fv_world_destroy(r.world);
}

void print_decal_table(const char *word) {
    static const int sizes[][2] = {{10, 1},   {1000, 1},   {8192, 1},   {100000, 1},
                                   {10, 100}, {1000, 100}, {10000, 100}};
    puts("| Decals | Receivers | Batches | Shot, µs | Step, µs | List, µs | Worst frame, µs "
         "|\n|---|---|---|---|---|---|---|");
    for (int i = 0; strstr("decals", word) && i < COUNT_OF(sizes); i++) {
        print_row(sizes[i][0], sizes[i][1]);
    }
}
