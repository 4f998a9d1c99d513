// Prints the nanoseconds that fv_expand takes for each particle of a fountain, in the vertices of
// two kinds of renderer.
//
//   bench_expand FILE [SIMD]
#include <favilla/favilla.h>
#include <favilla/json.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define MEAN_LIFETIME 2
#define VERTICES_PER_SAMPLE 4000000
#define SAMPLES 9

// The buffer is filled and handed over again and again, as a renderer's would be.
#define VERTICES 16384
#define INDICES (VERTICES * 3)

typedef struct host {
    const char *name;
    fv_expander_def def;
    int position_bytes;
    int normal_bytes;
} host;

static const host hosts[] = {
    {"2D", {.pixels = true, .y_down = true, .flat = true, .colors = FV_COLOR_SRGB_BYTES}, 8, 0},
    {"3D", {.colors = FV_COLOR_LINEAR_BYTES, .indices = FV_INDEX_16_BITS}, 12, 12},
};

static double cpu_nanoseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
    return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

static int compare_doubles(const void *a, const void *b) {
    double left = *(const double *)a;
    double right = *(const double *)b;
    return (left > right) - (left < right);
}

static fv_expand_target target_for(const host *renderer) {
    static char vertices[VERTICES * 36];
    static uint32_t indices[INDICES];
    char *color = vertices + renderer->position_bytes;
    int stride = renderer->position_bytes + 12 + renderer->normal_bytes;
    return (fv_expand_target){.positions = {vertices, stride},
                              .colors = {color, stride},
                              .uvs = {color + 4, stride},
                              .normals = {renderer->normal_bytes ? color + 12 : NULL, stride},
                              .vertex_capacity = VERTICES,
                              .indices = indices,
                              .index_capacity = INDICES,
                              .viewport = {0, 0, 1920, 1080}};
}

static bool sample(const fv_expander *expander, const fv_draw_list *list,
                   const fv_expand_target *target, double *nanoseconds, fv_error *error) {
    fv_expand_source source = {.list = list, .batch = list->batches, .count = list->batches->count};
    double particles = 0;
    double start = cpu_nanoseconds();
    for (size_t vertices = 0; vertices < VERTICES_PER_SAMPLE;) {
        fv_expand_counts done;
        if (!fv_expand(expander, &source, target, &done, error)) {
            return false;
        }
        source.first = (source.first + done.particles) % source.count;
        particles += done.particles;
        vertices += done.vertices;
    }
    *nanoseconds = (cpu_nanoseconds() - start) / particles;
    return true;
}

static bool time_host(const host *renderer, fv_simd simd, const fv_draw_list *list,
                      fv_error *error) {
    fv_expander_def def = renderer->def;
    def.simd = simd;
    fv_expander *expander = fv_expander_create(&def, error);
    fv_expand_target target = target_for(renderer);
    double times[SAMPLES];
    bool ok = expander != NULL;
    for (int i = 0; ok && i < SAMPLES; i++) {
        ok = sample(expander, list, &target, &times[i], error);
    }
    if (ok) {
        qsort(times, SAMPLES, sizeof times[0], compare_doubles);
        printf("  %s %6.1f ns", renderer->name, times[SAMPLES / 2]);
    }
    fv_expander_destroy(expander);
    return ok;
}

static bool draw_steady(fv_effect *effect, fv_draw_list *list, fv_error *error) {
    fv_world *world = fv_world_create(NULL, error);
    if (!world) {
        return false;
    }
    fv_play(world, effect, NULL);
    fv_camera camera = fv_default_camera();
    fv_camera_look_at(&camera, (fv_vec3){3, 4, 20}, (fv_vec3){0, 0, 0}, (fv_vec3){0, 1, 0});
    fv_camera_perspective(&camera, 60, 16 / 9.0, 0.1, 1000);
    bool ok = fv_world_step(world, 2 * MEAN_LIFETIME) && fv_world_draw(world, &camera, list) &&
              list->batch_count == 1;
    fv_world_destroy(world);
    return ok || fv_fail(error, FV_ERROR_INVALID, "the effect does not draw as one batch");
}

static bool time_all(fv_effect *effect, fv_simd simd, fv_draw_list *list, fv_error *error) {
    static const char *const types[] = {"billboard", "stretched", "free", "mesh"};
    static const int counts[] = {50, 1000, 100000, 1000000};
    bool ok = true;
    for (int row = 0; ok && row < 16; row++) {
        ok = fv_effect_set_string(effect, "emitters[0].render.type", types[row / 4], error) &&
             fv_effect_set_number(effect, "emitters[0].spawn.rate",
                                  (double)counts[row % 4] / MEAN_LIFETIME, error) &&
             draw_steady(effect, list, error);
        printf("%-9s %7d", types[row / 4], list->particle_count);
        ok = ok && time_host(&hosts[0], simd, list, error) &&
             time_host(&hosts[1], simd, list, error);
        printf("\n");
    }
    return ok;
}

int main(int argc, char **argv) {
    fv_simd simd = FV_SIMD_BEST;
    while (argc == 3 && simd < FV_SIMD_COUNT && strcmp(fv_simd_name(simd), argv[2]) != 0) {
        simd++;
    }
    if (argc < 2 || argc > 3 || simd == FV_SIMD_COUNT) {
        fprintf(stderr, "usage: bench_expand FILE [SIMD]\n");
        return 2;
    }
    fv_error error = {FV_ERROR_MEMORY, "out of memory"};
    fv_effect *effect = fv_effect_load(argv[1], &error);
    fv_draw_list *list = fv_draw_list_create(NULL);
    bool ok = effect && list && time_all(effect, simd, list, &error);
    if (!ok) {
        fprintf(stderr, "%s\n", error.message);
    }
    fv_draw_list_destroy(list);
    fv_effect_release(effect);
    return ok ? 0 : 1;
}
