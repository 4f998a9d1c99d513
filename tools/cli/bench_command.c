// favilla bench: prints what a frame of a scene costs.
#include "commands.h"
#include "cost_report.h"
#include "measure.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

static void print_cost(const scene *stage, const frame_cost *cost, const options *settings) {
    fv_world_stats stats = fv_world_get_stats(scene_world(stage));
    const char *simd = fv_simd_name(stats.simd);
    double live = cost->live < 1 ? cost->live : round(cost->live);
    double ms_per_frame = 1e-6 * cost->ns_per_particle * cost->live;
    if (settings->json) {
        printf("{\"live\": %.9g, \"ns_per_particle\": %.5g, \"ms_per_frame\": %.5g, "
               "\"instances\": %d, \"threads\": %d, \"simd\": \"%s\", \"frames\": %ld, "
               "\"particle_bytes\": %zu, "
               "\"dropped\": %" PRIu64,
               live, cost->ns_per_particle, ms_per_frame, stats.instances, settings->threads, simd,
               cost->frames, stats.particle_bytes, stats.dropped);
        print_losses_as_json(scene_world(stage));
        puts("}");
        return;
    }
    printf("live             %.9g\n", live);
    printf("ns_per_particle  %.2f\n", cost->ns_per_particle);
    printf("ms_per_frame     %.4g\n", ms_per_frame);
    printf("instances        %d\n", stats.instances);
    printf("threads          %d\n", settings->threads);
    printf("simd             %s\n", simd);
    print_losses(scene_world(stage));
}

static bool cpu_bench(scene *stage, const options *settings, fv_error *error) {
    frame_cost cost;
    if (!scene_start_copies(stage, settings->simd, settings->instances, error) ||
        !measure_scene(stage, settings->threads, &cost, error)) {
        return false;
    }
    print_cost(stage, &cost, settings);
    return settings->json || print_effect_costs(stage, error);
}

bool command_bench(const options *settings, fv_error *error) {
    scene *stage = scene_load(settings->files[0], error);
    bool ok = stage && apply_simulation_options(stage, settings, error) &&
              (settings->gpu ? gpu_bench : cpu_bench)(stage, settings, error);
    scene_destroy(stage);
    return ok;
}
