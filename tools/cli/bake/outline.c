#include "outline.h"

#include "failure.h"
#include "graphics/shot.h"

#include <math.h>

#define TRACE_SIZE 128
#define MOST_TRACES 6
#define BORDER_PIXELS 2

/// The eye is this far above the level, for each unit that it is away, so that what lies flat
/// on the ground shows.
#define RISE 0.27

static void include_point(fv_bounds *box, fv_vec3 point) {
    *box = fv_bounds_union(*box, (fv_bounds){point, point});
}

static fv_vec3 along_axes(const fv_matrix *frame, fv_vec3 offset) {
    return (fv_vec3){fv_dot(offset, frame->x), fv_dot(offset, frame->y), fv_dot(offset, frame->z)};
}

static void add_bounds(outline *found, fv_bounds bounds) {
    if (fv_bounds_is_empty(found->loose)) {
        found->frame.position = bounds.min;
    }
    for (int corner = 0; corner < 8; corner++) {
        fv_vec3 point = {(corner & 1 ? bounds.max : bounds.min).x,
                         (corner & 2 ? bounds.max : bounds.min).y,
                         (corner & 4 ? bounds.max : bounds.min).z};
        include_point(&found->loose,
                      along_axes(&found->frame, fv_subtract(point, found->frame.position)));
    }
}

/// A spark may be too small to show in a trace, so every centre counts.
static void add_batch(outline *found, const fv_batch *batch) {
    const fv_material *material = &batch->material;
    found->blends |= 1U << material->blend;
    found->is_crisp = found->is_crisp || material->snap || material->filter == FV_FILTER_NEAREST;
    for (int i = 0; i < batch->count; i++) {
        const fv_sprite *sprite = &batch->sprites[i];
        fv_vec3 centre = {sprite->position[0], sprite->position[1], sprite->position[2]};
        if (fv_half_to_float(sprite->alpha) > 1 / 255.0 && fv_half_to_float(sprite->size[0]) > 0) {
            include_point(&found->visible, along_axes(&found->frame, centre));
        }
    }
}

static bool add_moment(outline *found, const fv_world *world, fv_draw_list *list, fv_error *error) {
    fv_bounds bounds = fv_world_bounds(world);
    if (fv_bounds_is_empty(bounds)) {
        return true;
    }
    add_bounds(found, bounds);
    fv_camera camera = fv_default_camera();
    camera.origin = found->frame.position;
    if (!fv_world_draw(world, &camera, list)) {
        *error = list->error;
        return false;
    }
    for (int i = 0; i < list->batch_count; i++) {
        add_batch(found, &list->batches[i]);
    }
    return true;
}

static bool fail_unseen(const moments *times, fv_error *error) {
    return fv_fail(error, FV_ERROR_INVALID, "%s: there is nothing to see from %.4g s to %.4g s",
                   scene_file(times->stage, 0), times->start,
                   times->start + times->interval * times->frames);
}

bool outline_measure(const moments *times, outline *found, fv_error *error) {
    scene_camera direction = {.position = {0, scene_is_planar(times->stage) ? 0 : RISE, 1}};
    *found = (outline){
        .frame = shot_axes(&direction), .loose = fv_bounds_empty(), .visible = fv_bounds_empty()};
    fv_draw_list *list = fv_draw_list_create(NULL);
    if (!list) {
        return fail_memory(error);
    }
    bool ok = true;
    for (int moment = 0; ok && moment < moments_count(times); moment++) {
        ok = moments_reach(times, moment, error) &&
             add_moment(found, scene_world(times->stage), list, error);
    }
    fv_draw_list_destroy(list);
    return ok;
}

static fv_vec3 middle_of(fv_bounds box) {
    return fv_scale(fv_add(box.min, box.max), 0.5);
}

static scene_camera shot_at(const outline *found, fv_vec3 middle, double height) {
    fv_vec3 eye = {middle.x, middle.y, found->loose.max.z + 2 * height};
    return (scene_camera){.position = fv_matrix_map_point(&found->frame, eye),
                          .target = fv_matrix_map_point(&found->frame, middle),
                          .is_orthographic = true,
                          .height = height};
}

/// The columns and rows in which something shows.
static fv_bounds shown_pixels(const studio *room) {
    fv_bounds box = fv_bounds_empty();
    for (int y = 0; y < room->height; y++) {
        const layer_pixel *row = room->pixels + (size_t)y * room->width;
        int first = 0;
        int last = room->width - 1;
        while (first <= last && !layer_shows(row[first])) {
            first++;
        }
        while (last > first && !layer_shows(row[last])) {
            last--;
        }
        if (first <= last) {
            box = fv_bounds_union(box, (fv_bounds){{first, y, 0}, {last, y, 0}});
        }
    }
    return box;
}

static bool touches_border(const studio *room, fv_bounds pixels) {
    return !fv_bounds_is_empty(pixels) &&
           (pixels.min.x == 0 || pixels.min.y == 0 || pixels.max.x == room->width - 1 ||
            pixels.max.y == room->height - 1);
}

bool layer_touches_border(const studio *room) {
    return touches_border(room, shown_pixels(room));
}

static double longer_side(fv_bounds box) {
    return fmax(box.max.x - box.min.x, box.max.y - box.min.y);
}

/// Widens `shown` to hold what shows within a square.
static bool trace_square(const moments *times, studio *room, const outline *found, fv_vec3 middle,
                         double side, fv_bounds *shown, bool *is_cut, fv_error *error) {
    scene_camera shot = shot_at(found, middle, side);
    fv_bounds pixels = fv_bounds_empty();
    for (int moment = 0; moment < moments_count(times); moment++) {
        if (!moments_reach(times, moment, error) || !studio_draw(room, &shot, error)) {
            return false;
        }
        pixels = fv_bounds_union(pixels, shown_pixels(room));
    }
    *is_cut = touches_border(room, pixels);
    if (!fv_bounds_is_empty(pixels)) {
        // The true edge lies somewhere between the last pixel that shows and the next.
        double before = -TRACE_SIZE / 2.0 - 0.5;
        fv_vec3 low = fv_add(pixels.min, (fv_vec3){before, before, 0});
        fv_vec3 high = fv_add(pixels.max, (fv_vec3){before + 2, before + 2, 0});
        include_point(shown, fv_add(middle, fv_scale(low, side / TRACE_SIZE)));
        include_point(shown, fv_add(middle, fv_scale(high, side / TRACE_SIZE)));
    }
    return true;
}

bool outline_trace(const moments *times, studio *room, outline *found, fv_error *error) {
    fv_bounds centres = found->visible;
    fv_vec3 middle = middle_of(found->loose);
    double side = 1.05 * longer_side(found->loose);
    if (!(side > 0 && isfinite(side))) {
        return fail_unseen(times, error);
    }
    if (!studio_resize(room, TRACE_SIZE, TRACE_SIZE, 1, error)) {
        return false;
    }
    for (int trace = 0; trace < MOST_TRACES; trace++) {
        bool is_cut = false;
        found->visible = centres;
        if (!trace_square(times, room, found, middle, side, &found->visible, &is_cut, error)) {
            return false;
        }
        double length = longer_side(found->visible);
        if (is_cut) {
            side *= 3; // A shader or a mesh can reach past the bounds.
        } else if (length > 0 && length < side / 4) {
            middle = middle_of(found->visible);
            side = 1.5 * length;
        } else {
            break;
        }
    }
    return longer_side(found->visible) > 0 || fail_unseen(times, error);
}

/// How much of a side lies within its borders.
static double inner_pixels(int pixels) {
    return fmax(pixels - 2 * BORDER_PIXELS, pixels / 2.0);
}

scene_camera outline_shot(const outline *found, int width, int height, double slack) {
    fv_vec3 extent = fv_subtract(found->visible.max, found->visible.min);
    double pixel = fmax(extent.x / inner_pixels(width), extent.y / inner_pixels(height));
    return shot_at(found, middle_of(found->visible), pixel * height * slack);
}
