// Prints the live count, and the nanoseconds that it takes to play one instance and step it once.
//
//   bench_start FILE
#include "timing.h"

#include <favilla/favilla.h>
#include <favilla/json.h>
#include <stdio.h>

#define FRAME_SECONDS (1.0 / 60)
#define INSTANCES 1000
#define ROUNDS 101

static bool measure_start(fv_world *world, fv_effect *effect) {
    double times[ROUNDS];
    fv_world_stats stats = {0};
    for (int round = 0; round < ROUNDS; round++) {
        fv_instance instances[INSTANCES];
        double start = cpu_nanoseconds();
        for (int i = 0; i < INSTANCES; i++) {
            fv_play_def play = fv_default_play_def();
            play.transform.position.x = i;
            instances[i] = fv_play(world, effect, &play);
        }
        bool stepped = fv_world_step(world, FRAME_SECONDS);
        times[round] = (cpu_nanoseconds() - start) / INSTANCES;

        stats = fv_world_get_stats(world);
        if (!stepped || stats.instances != INSTANCES) {
            return false;
        }
        for (int i = 0; i < INSTANCES; i++) {
            fv_instance_destroy(world, instances[i]);
        }
    }
    printf("%d %g\n", stats.alive, median(times, ROUNDS));
    return true;
}

int main(int argc, char **argv) {
    if (argc != 2) {
        fprintf(stderr, "usage: bench_start FILE\n");
        return 2;
    }
    fv_error error;
    fv_effect *effect = fv_effect_load(argv[1], &error);
    fv_world *world = effect ? fv_world_create(NULL, &error) : NULL;
    bool ok = world && measure_start(world, effect);
    if (!ok) {
        fprintf(stderr, "%s\n", world ? fv_world_error(world)->message : error.message);
    }
    fv_world_destroy(world);
    fv_effect_release(effect);
    return ok ? 0 : 1;
}
