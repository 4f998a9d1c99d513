// favilla bake: a flipbook sheet, with its metadata beside it.
#include "commands.h"
#include "failure.h"

#include "graphics/encode.h"
#include "graphics/headless.h"
#include "graphics/progress.h"
#include "metadata.h"
#include "outline.h"
#include "shader_notes.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define DEFAULT_FRAMES 64
#define DEFAULT_SIDE 256
#define MAX_SHEET_PIXELS (8192 * 4096)
#define MOST_SUPERSAMPLED_PIXELS (1024 * 1024)

/// A frame is twice as long as it is wide, if the subject is at least this much longer.
#define OBLONG_RATIO 1.6

// If something that the trace missed reaches a border, the camera draws back and tries again.
#define MOST_TRIES 4
#define SLACK_PER_TRY 1.15

typedef struct bake_job {
    const options *settings;
    char metadata_path[FV_MAX_PATH + 1];
    scene *stage;
    int frames;
    moments times;
    outline found;
    studio room;
    scene_camera shot;
    sheet page;
    layer_pixel *held; ///< A loop's first frames, until the moments that fade into them come.
} bake_job;

static bool fits(const sheet *page) {
    double width = (double)page->columns * page->frame_width;
    double height = (double)page->rows * page->frame_height;
    return fmax(width, height) <= MAX_IMAGE_SIDE && width * height <= MAX_SHEET_PIXELS;
}

static bool plan_grid(bake_job *job, fv_error *error) {
    const options *settings = job->settings;
    sheet *page = &job->page;
    int cells = settings->columns * settings->rows;
    job->frames = settings->frames > 0 ? settings->frames : cells > 0 ? cells : DEFAULT_FRAMES;
    page->columns = cells > 0 ? settings->columns : (int)ceil(sqrt(job->frames));
    page->rows = cells > 0 ? settings->rows : (job->frames + page->columns - 1) / page->columns;
    page->frame_width = settings->has_size ? settings->width : DEFAULT_SIDE;
    page->frame_height = settings->has_size ? settings->height : DEFAULT_SIDE;
    while (!settings->has_size && !fits(page)) {
        page->frame_width = page->frame_height /= 2;
    }
    return fits(page) ||
           fv_fail(error, FV_ERROR_LIMIT,
                   "%s: %dx%d frames of %dx%d pixels are more than the limit of %d a side and %d "
                   "in all; lower --size or --frames",
                   settings->output, page->columns, page->rows, page->frame_width,
                   page->frame_height, MAX_IMAGE_SIDE, MAX_SHEET_PIXELS);
}

/// Its name differs from the effect's even when the sheet is named after that.
static bool plan_outputs(bake_job *job, fv_error *error) {
    const char *output = job->settings->output;
    int length = snprintf(job->metadata_path, sizeof job->metadata_path, "%.*s.sheet.json",
                          (int)(strlen(output) - strlen(".png")), output);
    if (length > FV_MAX_PATH) {
        return fv_fail(error, FV_ERROR_LIMIT, "%.100s...: the path is longer than %d bytes", output,
                       FV_MAX_PATH);
    }
    return file_check_writable(output, error) && file_check_writable(job->metadata_path, error);
}

/// Where everything is drawn in one of these modes, that mode plays the sheet back exactly.
static fv_blend playback_blend(unsigned blends) {
    static const fv_blend exact[] = {FV_BLEND_ADDITIVE, FV_BLEND_SCREEN, FV_BLEND_MULTIPLY};
    for (size_t i = 0; i < sizeof exact / sizeof *exact; i++) {
        if (blends == 1U << exact[i]) {
            return exact[i];
        }
    }
    return FV_BLEND_NORMAL;
}

static void choose_alpha(bake_job *job) {
    bool glows = job->found.blends & ~(1U << FV_BLEND_NORMAL | 1U << FV_BLEND_MULTIPLY);
    job->room.blend = playback_blend(job->found.blends);
    job->page.alpha = glows ? SHEET_GLOWING : SHEET_STRAIGHT;
    if (job->settings->premultiplied) {
        job->room.blend = FV_BLEND_PREMULTIPLIED;
        job->page.alpha = SHEET_PREMULTIPLIED;
    }
}

static void fit_frame_to_subject(bake_job *job) {
    fv_vec3 extent = fv_subtract(job->found.visible.max, job->found.visible.min);
    if (extent.y > OBLONG_RATIO * extent.x) {
        job->page.frame_width = (job->page.frame_width + 1) / 2;
    } else if (extent.x > OBLONG_RATIO * extent.y) {
        job->page.frame_height = (job->page.frame_height + 1) / 2;
    }
}

static size_t frame_pixels(const bake_job *job) {
    return (size_t)job->page.frame_width * job->page.frame_height;
}

static bool prepare(bake_job *job, fv_error *error) {
    sheet *page = &job->page;
    choose_alpha(job);
    if (!scene_get_camera(job->stage)) {
        if (!outline_trace(&job->times, &job->room, &job->found, error)) {
            return false;
        }
        if (!job->settings->has_size) {
            fit_frame_to_subject(job);
        }
    }
    job->held = calloc(frame_pixels(job) * job->times.overlap + 1, sizeof *job->held);
    if (!job->held) {
        return fail_memory(error);
    }
    bool is_smoothed = !job->found.is_crisp && frame_pixels(job) <= MOST_SUPERSAMPLED_PIXELS;
    return sheet_allocate(page, error) &&
           studio_resize(&job->room, page->frame_width, page->frame_height, 1 + is_smoothed, error);
}

static void fade_into(layer_pixel *pixels, const layer_pixel *others, size_t count, float share) {
    for (size_t i = 0; i < count; i++) {
        for (int c = 0; c < 3; c++) {
            pixels[i].light[c] += (others[i].light[c] - pixels[i].light[c]) * share;
        }
        pixels[i].alpha += (others[i].alpha - pixels[i].alpha) * share;
    }
}

/// A loop's first frame is the moment after its last, and from there it fades back to its start.
static void place_moment(const bake_job *job, int moment) {
    const moments *times = &job->times;
    layer_pixel *pixels = job->room.pixels;
    size_t count = frame_pixels(job);
    int frame = moment % times->frames;
    if (moment < times->overlap) {
        memcpy(job->held + frame * count, pixels, count * sizeof *pixels);
        return;
    }
    if (moment >= times->frames) {
        fade_into(pixels, job->held + frame * count, count, (float)frame / (float)times->overlap);
    }
    sheet_put(&job->page, frame, pixels);
}

static bool draw_moments(bake_job *job, bool *is_cut, fv_error *error) {
    progress_bar bar = progress_start();
    int count = moments_count(&job->times);
    bool ok = true;
    for (int moment = 0; ok && moment < count; moment++) {
        ok =
            moments_reach(&job->times, moment, error) && studio_draw(&job->room, &job->shot, error);
        *is_cut = *is_cut || layer_touches_border(&job->room);
        place_moment(job, moment);
        progress_update(&bar, (moment + 1.0) / count);
    }
    progress_end(&bar);
    return ok;
}

static bool draw_sheet(bake_job *job, fv_error *error) {
    const scene_camera *own = scene_get_camera(job->stage);
    const sheet *page = &job->page;
    for (int tries = 0; tries < MOST_TRIES; tries++) {
        job->shot = own ? *own
                        : outline_shot(&job->found, page->frame_width, page->frame_height,
                                       pow(SLACK_PER_TRY, tries));
        bool is_cut = false;
        if (!draw_moments(job, &is_cut, error)) {
            return false;
        }
        if (own || !is_cut) {
            break;
        }
    }
    return page->alpha == SHEET_PREMULTIPLIED || sheet_spread_colors(page, error);
}

static bool draw(bake_job *job, fv_error *error) {
    if (!headless_open(false, error)) {
        return false;
    }
    bool ok =
        studio_open(&job->room, job->stage, error) && prepare(job, error) && draw_sheet(job, error);
    studio_close(&job->room);
    headless_close();
    return ok;
}

static bool save(const bake_job *job, fv_error *error) {
    const char *output = job->settings->output;
    sheet_facts facts = {.image_name = file_base_name(output),
                         .page = &job->page,
                         .times = &job->times,
                         .shot = job->shot,
                         .blend = job->room.blend,
                         .is_crisp = job->found.is_crisp};
    char *text = metadata_text(&facts, job->metadata_path, error);
    bool ok = text && png_write(output, &job->page.picture, error) &&
              file_replace(job->metadata_path, text, strlen(text), error);
    free(text);
    return ok;
}

static void report(const bake_job *job) {
    const moments *times = &job->times;
    printf("%s, %s: %d frame%s of %dx%d from %.4g s to %.4g s%s\n", job->settings->output,
           job->metadata_path, times->frames, times->frames == 1 ? "" : "s", job->page.frame_width,
           job->page.frame_height, times->start, times->start + times->frames * times->interval,
           times->loops ? ", looping" : "");
}

bool command_bake(const options *settings, fv_error *error) {
    bake_job job = {.settings = settings};
    if (!plan_grid(&job, error) || !plan_outputs(&job, error)) {
        return false;
    }
    job.stage = scene_load(settings->files[0], error);
    bool ok = job.stage && scene_check_output(job.stage, settings->output, error) &&
              scene_check_output(job.stage, job.metadata_path, error) &&
              check_before_drawing(job.stage, error) &&
              moments_choose(job.stage, settings, job.frames, &job.times, error) &&
              outline_measure(&job.times, &job.found, error) && draw(&job, error) &&
              save(&job, error);
    if (ok) {
        report(&job);
    }
    free(job.held);
    free(job.page.picture.pixels);
    scene_destroy(job.stage);
    return ok;
}
