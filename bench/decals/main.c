// Makes one decal workload, writes it to FILE for the peer, and measures Favilla on it.
//
//   bench_decals decals|fronts|prepare|drift FILE grid TRIANGLES SHOTS
//   bench_decals decals|fronts|prepare|drift|drops FILE character MODEL SUBDIVISIONS SIZE SHOTS
//
// `decals` prints microseconds and triangles for each decal, `prepare` milliseconds and the mesh's
// triangles, and `drift` three distances in millimetres. `fronts` is `decals` with the default
// facing test.
#include "timing.h"
#include "workload.h"

#include <stdio.h>
#include <string.h>

// As in web/bench/decals.js. The first batches only warm up, and no shot is used twice.
#define BATCHES 25
#define WARM_BATCHES 4
#define PREPARE_ROUNDS 5

static fv_decal_mesh shoot(fv_cutter *cutter, const fv_geometry *geometry, const workload *work,
                           int index) {
    fv_error error;
    fv_projection projection = projection_of(work, index);
    fv_projection_target target = {geometry, pose_of(work, index)};
    require(fv_cutter_project(cutter, &projection, &target, 1, &error), &error);
    return fv_cutter_mesh(cutter, 0);
}

static void measure_decals(const workload *work) {
    fv_error error;
    fv_mesh_def def = mesh_def_of(&work->mesh);
    fv_geometry *geometry = fv_geometry_from_mesh(&def, &error);
    require(geometry != NULL, &error);
    fv_cutter *cutter = fv_cutter_create(NULL);
    require(cutter != NULL, &(fv_error){.message = "out of memory"});
    int batch_size = work->shot_count / BATCHES;
    double times[BATCHES];
    double triangles = 0;
    for (int batch = 0; batch < BATCHES; batch++) {
        double start = cpu_nanoseconds();
        for (int i = batch * batch_size; i < (batch + 1) * batch_size; i++) {
            triangles += shoot(cutter, geometry, work, i).index_count / 3.0;
        }
        times[batch] = (cpu_nanoseconds() - start) / 1000 / batch_size;
    }
    printf("%g %g\n", median(times + WARM_BATCHES, BATCHES - WARM_BATCHES),
           triangles / (BATCHES * batch_size));
    fv_cutter_destroy(cutter);
    fv_geometry_release(geometry);
}

static void measure_prepare(const workload *work) {
    fv_error error;
    fv_mesh_def def = mesh_def_of(&work->mesh);
    fv_geometry *kept[PREPARE_ROUNDS];
    double times[PREPARE_ROUNDS];
    // All are kept, so that each round has to get new memory, as in loading a level.
    for (int round = 0; round < PREPARE_ROUNDS; round++) {
        double start = cpu_nanoseconds();
        kept[round] = fv_geometry_from_mesh(&def, &error);
        times[round] = (cpu_nanoseconds() - start) / 1e6;
        require(kept[round] != NULL, &error);
    }
    printf("%g %d\n", median(times, PREPARE_ROUNDS), work->mesh.triangle_count);
    for (int round = 0; round < PREPARE_ROUNDS; round++) {
        fv_geometry_release(kept[round]);
    }
}

static int count_from(const char *text) {
    return (int)strtol(text, NULL, 10);
}

int main(int argc, char **argv) {
    bool is_grid = argc == 6 && strcmp(argv[3], "grid") == 0;
    bool is_character = argc == 8 && strcmp(argv[3], "character") == 0;
    int shots = count_from(argv[argc - 1]);
    if ((!is_grid && !is_character) || shots < BATCHES) {
        fprintf(stderr, "usage: see the top of bench/decals/main.c\n");
        return 2;
    }
    workload work =
        is_grid ? make_grid(count_from(argv[4]), shots)
                : make_character(argv[4], count_from(argv[5]), strtod(argv[6], NULL), shots);
    work.marks_all = strcmp(argv[1], "fronts") != 0;
    write_workload(&work, argv[2]);
    if (strcmp(argv[1], "prepare") == 0) {
        measure_prepare(&work);
    } else if (strcmp(argv[1], "drift") == 0 && is_character) {
        measure_drift(&work);
    } else if (strcmp(argv[1], "drops") == 0 && is_character) {
        measure_drops(&work);
    } else {
        measure_decals(&work);
    }
    free_workload(&work);
    return 0;
}
