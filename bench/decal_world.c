// Times decals in a world, with few and many decals and with few and many receivers.
#include <favilla/favilla.h>

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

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

// Other programs' time does not count.
static double microseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec * 1e6 + (double)now.tv_nsec / 1e3;
}

static void require(bool has_worked, const fv_error *error) {
    if (!has_worked) {
        fprintf(stderr, "%s\n", error->message);
        exit(1);
    }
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

static void time_range(int decals, int columns) {
    range r = make_range(decals, columns);
    fv_decal_list *list = fv_decal_list_create(NULL);
    double start = microseconds();
    shoot(&r, decals);
    double fill = (microseconds() - start) / decals;
    require(fv_world_draw_decals(r.world, NULL, list), &list->error);

    double totals[3] = {0};
    for (int frame = 0; frame < FRAMES; frame++) {
        double times[4] = {microseconds()};
        shoot(&r, SHOTS_PER_FRAME);
        times[1] = microseconds();
        require(fv_world_step(r.world, 1.0 / 60), fv_world_error(r.world));
        times[2] = microseconds();
        require(fv_world_draw_decals(r.world, NULL, list), &list->error);
        times[3] = microseconds();
        for (int i = 0; i < 3; i++) {
            totals[i] += (times[i + 1] - times[i]) / FRAMES;
        }
    }
    printf("| %d | %d | %d | %.1f | %.1f | %.1f | %.1f |\n", decals, columns * columns,
           list->batch_count, fill, totals[0] / SHOTS_PER_FRAME, totals[1], totals[2]);
    fv_decal_list_destroy(list);
    fv_world_destroy(r.world);
}

int main(void) {
    puts("| Decals | Receivers | Batches | µs per shot, filling | µs per shot, evicting | "
         "µs per step | µs per list |\n|---|---|---|---|---|---|---|");
    for (int columns = 1; columns <= 100; columns *= 100) {
        for (int decals = 10; decals <= 100000; decals *= 100) {
            time_range(decals, columns);
        }
    }
    return 0;
}
