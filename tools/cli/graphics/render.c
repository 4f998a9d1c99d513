// favilla render: a PNG of one moment, or an animated WebP up to it.
#include "commands.h"

#include "encode.h"
#include "files.h"
#include "gpu.h"
#include "headless.h"
#include "picture.h"
#include "progress.h"
#include "shader_notes.h"
#include "survey.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define DEFAULT_WIDTH 960
#define DEFAULT_HEIGHT 540
#define DEFAULT_ANIMATION_FPS 30

#define MAX_PIXELS (8192 * 4096)
#define MAX_FRAMES 3600
#define MAX_ANIMATION_FPS 90 ///< Browsers slow down frames of 10 ms and less.
#define FINEST_FPS 6000      ///< For finding a flash that is briefer than a step.

typedef struct render_job {
    const options *settings;
    bool is_animation;
    double fps;
    double time;
    double start_time; ///< An animation has no frames up to here.
    double aspect;
    image frame;
    picture_style style;
    scene_camera shot;
    scene *stage;
    painter *artist;
    render_target target;
    progress_bar progress;
    fv_world_stats stats; ///< At the end.
} render_job;

static render_job plan_job(const options *settings) {
    render_job job = {.settings = settings, .fps = settings->fps, .time = settings->time};
    job.is_animation = file_has_extension(settings->output, ".webp");
    if (job.is_animation && !settings->has_fps) {
        job.fps = DEFAULT_ANIMATION_FPS;
    }
    job.frame.width = settings->has_size ? settings->width : DEFAULT_WIDTH;
    job.frame.height = settings->has_size ? settings->height : DEFAULT_HEIGHT;
    job.aspect = (double)job.frame.width / job.frame.height;
    return job;
}

/// As many as `favilla sim` takes, so that both show the same state.
static double step_count(const render_job *job) {
    return round(job->time * job->fps);
}

static double frame_count(const render_job *job) {
    return fmax(step_count(job) - round(job->start_time * job->fps), 1);
}

static bool check_animation(const render_job *job, fv_error *error) {
    const char *output = job->settings->output;
    if (job->frame.width > MAX_WEBP_SIDE || job->frame.height > MAX_WEBP_SIDE) {
        return fv_fail(error, FV_ERROR_LIMIT, "%s: a WebP is at most %d pixels a side", output,
                       MAX_WEBP_SIDE);
    }
    if (job->fps < 1 || job->fps > MAX_ANIMATION_FPS) {
        return fv_fail(error, FV_ERROR_LIMIT, "%s: --fps of an animation must be from 1 to %d",
                       output, MAX_ANIMATION_FPS);
    }
    if (frame_count(job) > MAX_FRAMES) {
        return fv_fail(error, FV_ERROR_LIMIT,
                       "%s: %.0f frames are more than the limit of %d; lower --time or --fps",
                       output, frame_count(job), MAX_FRAMES);
    }
    return true;
}

static bool check_job(const render_job *job, fv_error *error) {
    const char *output = job->settings->output;
    if ((double)job->frame.width * job->frame.height > MAX_PIXELS) {
        return fv_fail(error, FV_ERROR_LIMIT,
                       "%s: --size %dx%d is more than the limit of %d pixels", output,
                       job->frame.width, job->frame.height, MAX_PIXELS);
    }
    if (job->is_animation && !check_animation(job, error)) {
        return false;
    }
    if (step_count(job) > MAX_STEPS_TO_MOMENT) {
        return fv_fail(error, FV_ERROR_LIMIT,
                       "%s: %.0f steps are more than the limit of %d; lower --time or --fps",
                       output, step_count(job), MAX_STEPS_TO_MOMENT);
    }
    return true;
}

/// Shortens the steps, if the user left them open, until some particle outlives one.
static bool survey_job(render_job *job, survey *found, fv_error *error) {
    const options *settings = job->settings;
    survey_plan plan = {.simd = settings->simd, .fps = job->fps, .aspect = job->aspect};
    plan.seconds = settings->has_time ? frame_count(job) / job->fps : 0;
    double finest = job->is_animation ? MAX_ANIMATION_FPS : FINEST_FPS;
    bool may_refine = !settings->has_time && !settings->has_fps;

    bool ok = survey_scene(job->stage, &plan, found, error);
    while (ok && may_refine && found->missed_births && plan.fps < finest) {
        plan.fps = fmin(10 * plan.fps, finest);
        survey finer;
        ok = survey_scene(job->stage, &plan, &finer, error);
        if (ok && finer.fullest_time * plan.fps <= MAX_STEPS_TO_MOMENT && !finer.missed_births) {
            *found = finer;
            job->fps = plan.fps;
        }
    }
    return ok;
}

/// Settles the time if none was given, and an animation's camera.
static bool look_ahead(render_job *job, fv_error *error) {
    const options *settings = job->settings;
    const scene_camera *own_shot = scene_get_camera(job->stage);
    if (own_shot) {
        job->shot = *own_shot;
    }
    if (settings->has_time && (own_shot || !job->is_animation)) {
        return true;
    }

    survey found;
    if (!survey_job(job, &found, error)) {
        return false;
    }
    job->shot = found.shot;
    if (!settings->has_time) {
        job->start_time = found.start_time;
        job->time = job->is_animation ? found.end_time : found.fullest_time;
    }
    return check_job(job, error);
}

static bool draw_frame(render_job *job, fv_error *error) {
    if (!painter_draw(job->artist, &job->shot, &job->style, &job->target, error)) {
        return false;
    }
    image *frame = &job->frame;
    glReadPixels(0, 0, frame->width, frame->height, GL_RGBA, GL_UNSIGNED_BYTE, frame->pixels);
    GLenum failure = glGetError();
    if (failure != GL_NO_ERROR) {
        return fv_fail(error, FV_ERROR_GRAPHICS, "%s: the graphics driver failed (GL error 0x%x)",
                       job->settings->output, failure);
    }
    return true;
}

static bool step_to(render_job *job, double time, fv_error *error) {
    long steps = lround(time * job->fps);
    for (long step = 1; step <= steps; step++) {
        if (!scene_step(job->stage, 1 / job->fps, error)) {
            return false;
        }
        if (!job->is_animation) {
            progress_update(&job->progress, (double)step / (double)steps);
        }
    }
    return true;
}

static bool restart_on_gpu(render_job *job, fv_error *error) {
    gpu_drive(job->stage, painter_renderer(job->artist));
    if (!scene_start(job->stage, job->settings->simd, error)) {
        return false;
    }
    gpu_note_exceptions(job->stage);
    return true;
}

/// The view is framed around the CPU's particles, so --gpu shows the very same one.
static bool render_still(render_job *job, fv_error *error) {
    bool is_on_gpu = job->settings->gpu;
    bool needs_cpu = !is_on_gpu || !scene_get_camera(job->stage);
    return (!needs_cpu || (step_to(job, job->time, error) &&
                           survey_moment(job->stage, job->aspect, &job->shot, error))) &&
           (!is_on_gpu || (restart_on_gpu(job, error) && step_to(job, job->time, error))) &&
           draw_frame(job, error) && png_write(job->settings->output, &job->frame, error);
}

static bool render_animation(render_job *job, fv_error *error) {
    animation movie = {.path = job->settings->output, .fps = job->fps, .lossless = job->style.raw};
    int frames = (int)frame_count(job);
    bool ok =
        (!job->settings->gpu || restart_on_gpu(job, error)) && step_to(job, job->start_time, error);
    for (int frame = 1; ok && frame <= frames; frame++) {
        ok = scene_step(job->stage, 1 / job->fps, error) && draw_frame(job, error) &&
             animation_add(&movie, &job->frame, error);
        progress_update(&job->progress, (double)frame / frames);
    }
    ok = ok && animation_write(&movie, error);
    animation_free(&movie);
    return ok;
}

static bool prepare_to_draw(render_job *job, fv_error *error) {
    image *frame = &job->frame;
    frame->pixels = malloc(4 * (size_t)frame->width * frame->height);
    if (!frame->pixels) {
        return fv_fail(error, FV_ERROR_MEMORY, "%s: out of memory", job->settings->output);
    }
    job->artist = painter_create(error);
    if (!job->artist) {
        return false;
    }
    painter_set_scene(job->artist, job->stage);
    job->style = picture_style_for(job->settings, job->stage);
    return target_resize(&job->target, GL_RGBA8, frame->width, frame->height, error);
}

static bool render_scene(render_job *job, fv_error *error) {
    if (!check_before_drawing(job->stage, error) || !look_ahead(job, error) ||
        !scene_start(job->stage, job->settings->simd, error) ||
        !headless_open(job->settings->gles, error)) {
        return false;
    }
    job->progress = progress_start();
    bool ok = prepare_to_draw(job, error) &&
              (job->is_animation ? render_animation(job, error) : render_still(job, error)) &&
              gpu_get_stats(painter_renderer(job->artist), job->stage, &job->stats, error);
    progress_end(&job->progress);

    target_free(&job->target);
    painter_destroy(job->artist);
    free(job->frame.pixels);
    headless_close();
    return ok;
}

static void report(const render_job *job) {
    printf("%s: %dx%d, ", job->settings->output, job->frame.width, job->frame.height);
    if (job->is_animation) {
        printf("%.0f frames up to %.4g s\n", frame_count(job), scene_time(job->stage));
    } else {
        int alive = job->stats.alive;
        fv_decal_stats stats = fv_world_get_decal_stats(scene_world(job->stage));
        int decals = stats.decals + stats.fading + stats.permanent;
        printf("%d particle%s", alive, alive == 1 ? "" : "s");
        if (scene_model_count(job->stage) > 0) {
            printf(" and %d decal%s", decals, decals == 1 ? "" : "s");
        }
        printf(" at %.4g s\n", scene_time(job->stage));
    }
}

bool command_render(const options *settings, fv_error *error) {
    render_job job = plan_job(settings);
    if (!check_job(&job, error) || !file_check_writable(settings->output, error)) {
        return false;
    }
    job.stage = scene_load(settings->files[0], error);
    bool ok = job.stage && scene_check_output(job.stage, settings->output, error) &&
              apply_simulation_options(job.stage, settings, error) && render_scene(&job, error);
    if (ok) {
        report(&job);
    }
    scene_destroy(job.stage);
    return ok;
}
