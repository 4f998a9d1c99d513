// Times what happens once: loading an effect, and drawing a built-in texture.
#include "trial.h"

#include <favilla/shading.h>

#include <math.h>
#include <string.h>

enum {
    SAMPLES = 5
};

static void print_loading(const char *word, const char *folder, const char *file) {
    char name[64];
    char path[FV_MAX_PATH];
    snprintf(name, sizeof name, "load `%s`", file);
    snprintf(path, sizeof path, "%s/%s", folder, file);
    if (!strstr(name, word)) {
        return;
    }
    double least = HUGE_VAL;
    for (int i = 0; i < SAMPLES; i++) {
        fv_error error;
        double start = cpu_nanoseconds();
        fv_effect *effect = fv_effect_load(path, &error);
        least = fmin(least, cpu_nanoseconds() - start);
        require(effect, &error);
        fv_effect_release(effect);
    }
    printf("| %s | %.2f |\n", name, least / 1e6);
}

static void print_textures(void) {
    static float pixels[FV_BUILTIN_TEXTURE_SIZE * FV_BUILTIN_TEXTURE_SIZE * 4];
    double times[FV_TEXTURE_COUNT - 1];
    for (int texture = 1; texture < FV_TEXTURE_COUNT; texture++) {
        times[texture - 1] = HUGE_VAL;
        for (int i = 0; i < SAMPLES; i++) {
            double start = cpu_nanoseconds();
            fv_builtin_texture_pixels((fv_builtin_texture)texture, pixels);
            times[texture - 1] = fmin(times[texture - 1], cpu_nanoseconds() - start);
        }
    }
    printf("| draw a built-in texture, the median | %.2f |\n",
           median(times, COUNT_OF(times)) / 1e6);
    printf("| draw a built-in texture, the slowest | %.2f |\n", times[COUNT_OF(times) - 1] / 1e6);
}

void print_setup_table(const char *word, const char *effects_folder) {
    puts("| Once | ms |\n|---|---|");
    print_loading(word, effects_folder, "bubbles.json");
    print_loading(word, effects_folder, "explosion.json");
    if (strstr("draw a built-in texture", word)) {
        print_textures();
    }
}
