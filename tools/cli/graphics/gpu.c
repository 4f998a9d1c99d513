#include "gpu.h"

#include "headless.h"

#include <epoxy/gl.h>
#include <stdio.h>
#include <string.h>

bool gpu_check(const fv_gl_renderer *renderer, bool succeeded, fv_error *error) {
    if (!succeeded) {
        *error = *fv_gl_error(renderer);
    }
    return succeeded;
}

bool gpu_take_world(fv_gl_renderer *renderer, fv_world *world, fv_error *error) {
    fv_gpu_def def = fv_default_gpu_def();
    def.least_particles = 0;
    return gpu_check(renderer, fv_gl_use_gpu(renderer, world, &def), error);
}

static bool take_world(void *renderer, fv_world *world, fv_error *error) {
    return gpu_take_world(renderer, world, error);
}

static bool simulate(void *renderer, fv_world *world, fv_error *error) {
    return gpu_check(renderer, fv_gl_simulate(renderer, world), error);
}

void gpu_drive(scene *stage, fv_gl_renderer *renderer) {
    scene_set_driver(stage, (scene_driver){take_world, simulate, renderer});
}

fv_gl_renderer *gpu_open(fv_error *error) {
    if (!headless_open(false, error)) {
        return NULL;
    }
    fv_gl_renderer *renderer = fv_gl_renderer_create(NULL, error);
    if (!renderer) {
        headless_close();
    }
    return renderer;
}

void gpu_close(fv_gl_renderer *renderer) {
    if (renderer) {
        fv_gl_renderer_destroy(renderer);
        headless_close();
    }
}

const char *gpu_name(void) {
    return (const char *)glGetString(GL_RENDERER);
}

bool gpu_is_software(void) {
    return strstr(gpu_name(), "llvmpipe") || strstr(gpu_name(), "softpipe");
}

bool gpu_get_stats(fv_gl_renderer *renderer, const scene *stage, fv_world_stats *stats,
                   fv_error *error) {
    const fv_world *world = scene_world(stage);
    fv_gpu_counts counts = {0};
    if (renderer &&
        !gpu_check(renderer, fv_gl_visit_particles(renderer, world, NULL, NULL, &counts), error)) {
        return false;
    }
    *stats = fv_world_get_stats(world);
    stats->alive += counts.alive;
    stats->born += counts.born;
    stats->dropped += counts.dropped;
    stats->missed += counts.missed;
    return true;
}

static void note_instance(void *user, const char *name, fv_instance instance) {
    const scene *stage = user;
    fv_instance_info state;
    if (!fv_instance_get_info(scene_world(stage), instance, &state)) {
        return;
    }
    const char *emitter = NULL;
    for (int i = 0; (emitter = fv_effect_emitter_name(state.effect, i)) != NULL; i++) {
        fv_cpu_reason reason = fv_instance_cpu_reason(scene_world(stage), instance, emitter);
        if (reason != FV_CPU_REASON_NONE) {
            fprintf(stderr, "%s: note: %s/%s runs on the CPU: %s\n", scene_file(stage, 0), name,
                    emitter, fv_cpu_reason_text(reason));
        }
    }
}

void gpu_note_exceptions(const scene *stage) {
    scene_visit_instances(stage, note_instance, (void *)stage);
}
