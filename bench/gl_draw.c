// What favilla_gl takes to draw a list that is already made, until GL has finished. It counts the
// whole process's CPU time, so with Mesa's software driver that includes the shading.
#include "headless.h"
#include "timing.h"

#include <epoxy/gl.h>
#include <favilla/favilla.h>
#include <favilla/gl.h>
#include <favilla/json.h>

#include <stdio.h>
#include <string.h>

#define SIDE 512
#define REPEATS 7

typedef struct workload {
    const char *name;
    int instances;
    int particles; ///< In each of an instance's two emitters.
    double size;   ///< The view is 2 units tall.
    double spread; ///< With none, instances overlap and cannot share batches.
} workload;

static const workload workloads[] = {
    {"100,000 specks", 1, 50000, 0.004, 1.2},
    {"200 of 128 px", 1, 100, 0.5, 1.2},
    {"2,000 batches", 1000, 1, 0.004, 0},
};

static const struct {
    const char *name;
    const char *members;
} materials[] = {
    {"billboard", "\"render\": {\"texture\": \"builtin:soft\"}"},
    {"stretched", "\"render\": {\"texture\": \"builtin:soft\", \"type\": \"stretched\"}"},
    {"flipbook", "\"render\": {\"texture\": \"builtin:soft\", \"flipbook\": {\"rows\": 4}}"},
    {"lit", "\"render\": {\"texture\": \"builtin:soft\", \"lit\": true}"},
    {"soft", "\"render\": {\"texture\": \"builtin:soft\", \"soft\": 1}"},
    {"palette", "\"render\": {\"texture\": \"builtin:soft\", \"palette\": \"main\"}"},
    {"two channels", "\"data\": {\"cut\": {\"curve\": [[0, 0], [1, 1]]}, \"tint\": \"#f80\"}, "
                     "\"render\": {\"texture\": \"builtin:soft\", \"shader\": \"hook\"}"},
};

static bool read_hook(void *user, const char *path, fv_bytes *bytes, fv_error *error) {
    static const char text[] = "void fragment(inout Fragment f) {\n"
                               "    f.color *= data_tint().rgb;\n"
                               "    f.alpha *= step(data_cut(), f.texel.a);\n"
                               "}\n";
    (void)user;
    (void)path;
    (void)error;
    *bytes = (fv_bytes){text, sizeof text - 1};
    return true;
}

static fv_effect *make_effect(const workload *load, const char *members, fv_error *error) {
    char emitter[1024];
    char text[4096];
    snprintf(emitter, sizeof emitter,
             "{\"spawn\": {\"bursts\": [{\"count\": %d}]}, \"start\": {\"size\": %g, "
             "\"speed\": 0.01, \"rotation\": {\"min\": 0, \"max\": 360}}, "
             "\"shape\": {\"type\": \"box\", \"size\": [%g, %g, 0]}, %s}",
             load->particles, load->size, load->spread, load->spread, members);
    snprintf(text, sizeof text,
             "{\"favilla\": 1, \"palettes\": {\"main\": [[0, \"#fff\"], [0.4, \"#f50\"], "
             "[1, \"#300\"]]}, \"emitters\": [%s, %s]}",
             emitter, emitter);
    return fv_effect_parse(text, strlen(text), NULL, NULL, error);
}

/// The least of several, in milliseconds; negative on failure.
static double time_draws(fv_gl_renderer *renderer, const fv_draw_list *list) {
    double least = 1e9;
    for (int i = 0; i < REPEATS; i++) {
        double start = cpu_nanoseconds();
        if (!fv_gl_draw(renderer, list)) {
            return -1;
        }
        glFinish();
        double taken = 1e-6 * (cpu_nanoseconds() - start);
        least = taken < least ? taken : least;
    }
    return least;
}

static bool measure(fv_gl_renderer *renderer, const workload *load, const char *members,
                    fv_error *error) {
    fv_effect *effect = make_effect(load, members, error);
    if (!effect) {
        return false;
    }
    fv_world *world = fv_world_create(NULL, error);
    fv_draw_list *list = fv_draw_list_create(NULL);
    for (int i = 0; i < load->instances; i++) {
        fv_play(world, effect, NULL);
    }
    fv_world_step(world, 0.1);
    fv_world_draw(world, NULL, list);
    double taken = time_draws(renderer, list);
    printf(" %8.2f (%4d)", taken, list->batch_count);
    *error = *fv_gl_error(renderer);
    fv_draw_list_destroy(list);
    fv_world_destroy(world);
    fv_effect_release(effect);
    return taken >= 0;
}

static void attach(GLenum attachment, GLenum format) {
    GLuint buffer = 0;
    glGenRenderbuffers(1, &buffer);
    glBindRenderbuffer(GL_RENDERBUFFER, buffer);
    glRenderbufferStorage(GL_RENDERBUFFER, format, SIDE, SIDE);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, buffer);
}

static bool measure_all(fv_gl_renderer *renderer, fv_error *error) {
    GLuint framebuffer = 0;
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    attach(GL_COLOR_ATTACHMENT0, GL_RGBA16F);
    attach(GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT24);
    glViewport(0, 0, SIDE, SIDE);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);

    printf("%s; milliseconds (draw calls)\n%-13s", (const char *)glGetString(GL_RENDERER), "");
    for (size_t w = 0; w < sizeof workloads / sizeof *workloads; w++) {
        printf(" %15s", workloads[w].name);
    }
    for (size_t m = 0; m < sizeof materials / sizeof *materials; m++) {
        printf("\n%-13s", materials[m].name);
        for (size_t w = 0; w < sizeof workloads / sizeof *workloads; w++) {
            if (!measure(renderer, &workloads[w], materials[m].members, error)) {
                return false;
            }
        }
    }
    printf("\n");
    return true;
}

int main(void) {
    fv_error error;
    fv_gl_renderer_def def = {.shaders = {.read = read_hook}};
    fv_gl_renderer *renderer =
        headless_open(false, &error) ? fv_gl_renderer_create(&def, &error) : NULL;
    bool is_done = renderer && measure_all(renderer, &error);
    if (!is_done) {
        fprintf(stderr, "\n%s\n", error.message);
    }
    fv_gl_renderer_destroy(renderer);
    return !is_done;
}
