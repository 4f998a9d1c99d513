// favilla bench --gpu: what a frame costs the GPU, beside a plain copy of the same particles.
#include "clock.h"
#include "commands.h"
#include "failure.h"
#include "graphics/gpu.h"
#include "json_text.h"
#include "sim/print.h"

#include <favilla/json.h>

#include <epoxy/gl.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define FRAME_SECONDS (1.0 / 60)
#define WARM_UP_STEPS 60
#define FEWEST_FRAMES 5
#define MOST_FRAMES 240
#define ENOUGH_NS 2e9

/// What a particle keeps if it stores no start values: position, velocity, id and birth.
#define PARTICLE_BYTES 36

enum {
    STEP,   ///< On the GPU, as are the next two.
    STREAM, ///< Writing the draw streams, with any sort.
    COPY,
    PLAN, ///< On the CPU: the step, taking its work and filling the draw list.
    TIMING_COUNT
};

typedef struct gpu_meter {
    scene *stage;
    fv_gl_renderer *renderer;
    fv_compute_list *work;
    fv_draw_list *list;
    GLuint queries[2];
    GLuint copies[2];
    size_t copy_size;

    int frames;
    double ns[TIMING_COUNT]; ///< In all the frames, as are the next three.
    double live;
    double on_gpu;
    double dispatches;
} gpu_meter;

/// Reading a stamp waits for it. So a software driver, which takes its stamps when it is flushed,
/// takes the first before the work.
static double read_stamp(GLuint query) {
    GLuint64 stamp = 0;
    glGetQueryObjectui64v(query, GL_QUERY_RESULT, &stamp);
    return (double)(stamp % (UINT64_C(1) << 52));
}

static void start_timer(const gpu_meter *meter) {
    glQueryCounter(meter->queries[0], GL_TIMESTAMP);
    if (gpu_is_software()) {
        read_stamp(meter->queries[0]);
    }
}

static double stop_timer(const gpu_meter *meter) {
    glQueryCounter(meter->queries[1], GL_TIMESTAMP);
    double end = read_stamp(meter->queries[1]);
    return end - read_stamp(meter->queries[0]);
}

static bool take_work(void *user, fv_world *world, fv_error *error) {
    gpu_meter *meter = user;
    if (!fv_world_take_compute(world, meter->work)) {
        *error = *fv_world_error(world);
        return false;
    }
    double start = clock_ns(CLOCK_THREAD_CPUTIME_ID);
    start_timer(meter);
    bool is_submitted = fv_gl_submit(meter->renderer, meter->work);
    meter->ns[STEP] += stop_timer(meter);
    meter->ns[PLAN] -= clock_ns(CLOCK_THREAD_CPUTIME_ID) - start;
    meter->dispatches += meter->work->dispatch_count;
    return gpu_check(meter->renderer, is_submitted, error);
}

static bool take_world(void *user, fv_world *world, fv_error *error) {
    return gpu_take_world(((gpu_meter *)user)->renderer, world, error);
}

static void time_copy(gpu_meter *meter, size_t size) {
    glBindBuffer(GL_COPY_READ_BUFFER, meter->copies[0]);
    glBindBuffer(GL_COPY_WRITE_BUFFER, meter->copies[1]);
    if (size > meter->copy_size) {
        meter->copy_size = size + size / 16;
        // Memory that has never been written may be quicker to read, or slower to write.
        for (GLenum target = GL_COPY_READ_BUFFER; target <= GL_COPY_WRITE_BUFFER; target++) {
            glBufferData(target, (GLsizeiptr)meter->copy_size, NULL, GL_DYNAMIC_COPY);
            glClearBufferData(target, GL_R8, GL_RED, GL_UNSIGNED_BYTE, &(GLubyte){1});
        }
    }
    start_timer(meter);
    if (size > 0) {
        glCopyBufferSubData(GL_COPY_READ_BUFFER, GL_COPY_WRITE_BUFFER, 0, 0, (GLsizeiptr)size);
    }
    meter->ns[COPY] += stop_timer(meter);
}

static bool run_frame(gpu_meter *meter, fv_error *error) {
    if (scene_effects_are_over(meter->stage) && !scene_replay(meter->stage, error)) {
        return false;
    }
    double start = clock_ns(CLOCK_THREAD_CPUTIME_ID);
    if (!scene_step(meter->stage, FRAME_SECONDS, error)) {
        return false;
    }
    const fv_world *world = scene_world(meter->stage);
    if (!fv_world_draw(world, NULL, meter->list)) {
        *error = meter->list->error;
        return false;
    }
    meter->ns[PLAN] += clock_ns(CLOCK_THREAD_CPUTIME_ID) - start;

    start_timer(meter);
    bool is_written = fv_gl_write_streams(meter->renderer, meter->list->compute, NULL);
    meter->ns[STREAM] += stop_timer(meter);
    fv_world_stats stats;
    if (!gpu_check(meter->renderer, is_written, error) ||
        !gpu_get_stats(meter->renderer, meter->stage, &stats, error)) {
        return false;
    }
    int on_gpu = stats.alive - fv_world_get_stats(world).alive;
    time_copy(meter, (size_t)on_gpu * PARTICLE_BYTES);
    meter->frames++;
    meter->live += stats.alive;
    meter->on_gpu += on_gpu;
    meter->dispatches += meter->list->compute ? meter->list->compute->dispatch_count : 0;
    return true;
}

static void reset(gpu_meter *meter) {
    meter->frames = 0;
    meter->live = meter->on_gpu = meter->dispatches = 0;
    for (int i = 0; i < TIMING_COUNT; i++) {
        meter->ns[i] = 0;
    }
}

/// By scene_duration the live count has settled. The frames after that compile what is missing, and
/// bring the buffers to their sizes.
static bool warm_up(gpu_meter *meter, fv_error *error) {
    double duration = scene_duration(meter->stage);
    for (int i = 0; i < WARM_UP_STEPS; i++) {
        if (!scene_step(meter->stage, duration / WARM_UP_STEPS, error) ||
            (i % 4 == 0 && !run_frame(meter, error))) {
            return false;
        }
    }
    for (int i = 0; i < 2; i++) {
        if (!run_frame(meter, error)) {
            return false;
        }
    }
    return true;
}

static bool measure(gpu_meter *meter, fv_error *error) {
    reset(meter);
    double start = clock_ns(CLOCK_MONOTONIC);
    while (meter->frames < FEWEST_FRAMES ||
           (meter->frames < MOST_FRAMES && clock_ns(CLOCK_MONOTONIC) - start < ENOUGH_NS)) {
        if (!run_frame(meter, error)) {
            return false;
        }
    }
    return meter->on_gpu > 0 ||
           fv_fail(error, FV_ERROR_INVALID,
                   "%s: no particles are alive on the GPU, so there is nothing to measure",
                   scene_file(meter->stage, 0));
}

static bool print_cost(const gpu_meter *meter, bool as_json, fv_error *error) {
    const double *ns = meter->ns;
    double per_ms = 1e-6 / meter->frames;
    const struct {
        const char *name;
        double value;
    } rows[] = {
        {"live", round(meter->live / meter->frames)},
        {"live_on_gpu", round(meter->on_gpu / meter->frames)},
        {"ns_per_particle", (ns[STEP] + ns[STREAM] + ns[PLAN]) / meter->live},
        {"step_ms", ns[STEP] * per_ms},
        {"copy_ms", ns[COPY] * per_ms},
        {"step_over_copy", ns[STEP] / fmax(ns[COPY], 1)},
        {"streams_ms", ns[STREAM] * per_ms},
        {"cpu_ms", ns[PLAN] * per_ms},
        {"dispatches", meter->dispatches / meter->frames},
        {"instances", fv_world_get_stats(scene_world(meter->stage)).instances},
        {"frames", meter->frames},
    };
    char *name = json_quote(gpu_name(), error);
    if (!name) {
        return false;
    }
    printf(as_json ? "{\"renderer\": %s" : "renderer         %s", as_json ? name : gpu_name());
    fv_json_free(name);
    for (size_t i = 0; i < sizeof rows / sizeof rows[0]; i++) {
        int digits = rows[i].value == floor(rows[i].value) ? 10 : 4;
        printf(as_json ? ", \"%s\": %.*g" : "\n%-16s %.*g", rows[i].name, digits, rows[i].value);
    }
    puts(as_json ? "}" : "");
    return true;
}

static bool bench_scene(gpu_meter *meter, const options *settings, fv_error *error) {
    if (!meter->work || !meter->list) {
        return fail_memory(error);
    }
    glGenQueries(2, meter->queries);
    glGenBuffers(2, meter->copies);
    scene_set_driver(meter->stage, (scene_driver){take_world, take_work, meter});
    bool ok = scene_start_copies(meter->stage, settings->simd, settings->instances, error);
    if (ok) {
        gpu_note_exceptions(meter->stage);
    }
    ok = ok && warm_up(meter, error) && measure(meter, error) &&
         print_cost(meter, settings->json, error);
    glDeleteBuffers(2, meter->copies);
    glDeleteQueries(2, meter->queries);
    return ok;
}

bool gpu_bench(scene *stage, const options *settings, fv_error *error) {
    gpu_meter meter = {.stage = stage,
                       .renderer = gpu_open(error),
                       .work = fv_compute_list_create(NULL),
                       .list = fv_draw_list_create(NULL)};
    bool ok = meter.renderer && bench_scene(&meter, settings, error);
    fv_draw_list_destroy(meter.list);
    fv_compute_list_destroy(meter.work);
    gpu_close(meter.renderer);
    return ok;
}
