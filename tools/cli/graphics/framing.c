#include "framing.h"

#include "failure.h"
#include "shot.h"

#include <stdlib.h>

#define FIELD_OF_VIEW 35

// The subject's bulk is all but BULK_SHARE of its weight on each side. The frame goes on past the
// bulk to hold all but STRAY_SHARE, but by no more than FRINGE of the bulk's width.
#define BULK_SHARE 0.03
#define STRAY_SHARE 0.002
#define FRINGE 0.3

/// The frame is this much larger than what it holds.
#define MARGIN 1.1

// If the typical particle would be less than 1 / INVISIBLE_RATIO of the frame's height, the frame
// gives up showing everything, and closes in until it is 1 / CLOSE_UP_RATIO.
#define INVISIBLE_RATIO 500
#define CLOSE_UP_RATIO 50
#define PLACES_TRIED 256

// Gathering.

/// How much of a sprite's width its texture fills.
static double filled_share(const fv_material *material) {
    switch (material->builtin) {
    case FV_TEXTURE_SOFT:
    case FV_TEXTURE_SPARK:
        return 0.6;
    case FV_TEXTURE_SMOKE:
    case FV_TEXTURE_STAR:
        return 0.8;
    default:
        return 1;
    }
}

/// What a particle fills at a size of 1, measured from its pivot.
static fv_bounds extent_of(const scene *stage, const fv_material *material) {
    double half = material->type == FV_RENDER_MESH ? 0.5 : filled_share(material) / 2;
    double depth = material->type == FV_RENDER_MESH ? half : 0;
    const model *mesh = material->mesh ? scene_find_mesh(stage, material->mesh, NULL) : NULL;
    fv_bounds box = mesh ? mesh->bounds : (fv_bounds){{-half, -half, -depth}, {half, half, depth}};
    fv_vec3 pivot = {material->pivot[0], material->pivot[1], material->pivot[2]};
    return (fv_bounds){fv_subtract(box.min, pivot), fv_subtract(box.max, pivot)};
}

/// From a stretched sprite's centre to its tip, as if it were seen from the side.
static fv_vec3 streak_of(const fv_batch *batch, int index) {
    if (batch->material.type != FV_RENDER_STRETCHED) {
        return (fv_vec3){0, 0, 0};
    }
    const fv_movement *movements = fv_batch_stream(batch, FV_STREAM_VELOCITY);
    const float *velocity = movements[index].velocity;
    return fv_scale((fv_vec3){velocity[0], velocity[1], velocity[2]},
                    batch->material.stretch * filled_share(&batch->material) / 2);
}

/// A mesh or a free quad is a box, turned as it is.
static void shape_as_box(subject_point *point, fv_bounds extent, const fv_sprite *sprite,
                         const fv_orientation *orientation) {
    const float *q = orientation->rotation;
    fv_transform pose = {.position = point->position,
                         .rotation = {q[0], q[1], q[2], q[3]},
                         .scale = {fv_half_to_float(sprite->size[0]),
                                   fv_half_to_float(sprite->size[1]), orientation->depth}};
    fv_matrix place = fv_matrix_from_transform(pose);
    fv_vec3 half = fv_scale(fv_subtract(extent.max, extent.min), 0.5);
    point->position = fv_matrix_map_point(&place, fv_add(extent.min, half));
    point->arms[0] = fv_scale(place.x, half.x);
    point->arms[1] = fv_scale(place.y, half.y);
    point->arms[2] = fv_scale(place.z, half.z);
    point->width = 2 * fmax(fv_length(point->arms[0]),
                            fmax(fv_length(point->arms[1]), fv_length(point->arms[2])));
}

static subject_point point_of(const fv_batch *batch, fv_bounds extent, int index) {
    const fv_sprite *sprite = &batch->sprites[index];
    const fv_material *material = &batch->material;
    double width = fmaxf(fv_half_to_float(sprite->size[0]), fv_half_to_float(sprite->size[1]));
    subject_point point = {
        .position = {sprite->position[0], sprite->position[1], sprite->position[2]},
        .is_horizontal = material->type == FV_RENDER_HORIZONTAL,
    };
    if (material->type == FV_RENDER_MESH || material->type == FV_RENDER_FREE) {
        const fv_orientation *orientations = fv_batch_stream(batch, FV_STREAM_ORIENTATION);
        shape_as_box(&point, extent, sprite, &orientations[index]);
        width = point.width;
    } else {
        double off_centre = fv_length(fv_add(extent.min, extent.max)) / 2;
        point.radius = width * (off_centre + (extent.max.x - extent.min.x) / 2);
        point.width = 2 * point.radius;
        point.arms[0] = streak_of(batch, index);
    }
    double brightest = 0;
    for (int i = 0; i < 3; i++) {
        brightest = fmax(brightest, fv_half_to_float(sprite->color[i]));
    }
    double light = fmin(0.1 + brightest * fv_half_to_float(sprite->emission), 1);
    // Width and not area, or one wide glow would outweigh the sparks that are the subject.
    point.weight = width * fv_half_to_float(sprite->alpha) * light;
    return point;
}

/// Picks one of the sprites by weight, and gives it the weight of them all. So one large flash
/// among a million specks is not missed.
static subject_point pick_one(const fv_batch *batch, fv_bounds extent, int first, int end,
                              uint32_t *random) {
    subject_point pick = {0};
    double total = 0;
    for (int i = first; i < end && i < batch->count; i++) {
        subject_point point = point_of(batch, extent, i);
        if (!isfinite(point.weight + fv_length(fv_add(point.position, point.arms[0])))) {
            continue;
        }
        total += point.weight;
        *random = *random * 1664525U + 1013904223U;
        if (*random / 4294967296.0 * total < point.weight) {
            pick = point;
        }
    }
    pick.weight = total;
    return pick;
}

static bool add_from_list(subject *seen, const scene *stage, const fv_draw_list *list, int wanted,
                          fv_error *error) {
    size_t room = seen->count + (size_t)wanted + (size_t)list->batch_count;
    subject_point *points = realloc(seen->points, room * sizeof *points);
    if (!points) {
        return fail_memory(error);
    }
    seen->points = points;

    int group = list->particle_count / wanted + 1;
    uint32_t random = (uint32_t)seen->count;
    for (int b = 0; b < list->batch_count; b++) {
        fv_bounds extent = extent_of(stage, &list->batches[b].material);
        for (int first = 0; first < list->batches[b].count; first += group) {
            subject_point pick = pick_one(&list->batches[b], extent, first, first + group, &random);
            if (pick.weight > 0) {
                pick.position = fv_add(pick.position, list->camera.origin);
                points[seen->count++] = pick;
            }
        }
    }
    return true;
}

void subject_add_models(subject *seen, const scene *stage) {
    fv_bounds now = scene_model_bounds(stage);
    seen->models = seen->has_models ? fv_bounds_union(seen->models, now) : now;
    seen->has_models = !fv_bounds_is_empty(seen->models);
}

bool subject_add(subject *seen, const scene *stage, int wanted, fv_error *error) {
    const fv_world *world = scene_world(stage);
    fv_bounds bounds = fv_world_bounds(world);
    if (fv_bounds_is_empty(bounds)) {
        return true;
    }
    if (!seen->list) {
        seen->list = fv_draw_list_create(NULL);
    }
    if (!seen->list) {
        return fail_memory(error);
    }

    fv_camera camera = fv_default_camera();
    fv_vec3 middle = fv_scale(fv_add(bounds.min, bounds.max), 0.5);
    if (isfinite(fv_dot(middle, middle))) {
        camera.origin = middle;
    }
    if (!fv_world_draw(world, &camera, seen->list)) {
        *error = seen->list->error;
        return false;
    }
    return add_from_list(seen, stage, seen->list, wanted, error);
}

void subject_free(subject *seen) {
    free(seen->points);
    fv_draw_list_destroy(seen->list);
}

double subject_fullness(const subject *seen, size_t first) {
    double weight = 0;
    fv_vec3 sum = {0, 0, 0};
    for (size_t i = first; i < seen->count; i++) {
        weight += seen->points[i].weight;
        sum = fv_add(sum, fv_scale(seen->points[i].position, seen->points[i].weight));
    }
    double fullness = 0;
    for (size_t i = first; i < seen->count; i++) {
        const subject_point *point = &seen->points[i];
        double distance = fv_length(fv_subtract(point->position, fv_scale(sum, 1 / weight)));
        fullness += point->weight * (distance + point->width / 8);
    }
    return fullness;
}

// Framing.

static int by_falling_rank(const void *left, const void *right) {
    double a = ((const subject_point *)left)->rank;
    double b = ((const subject_point *)right)->rank;
    return (a < b) - (a > b);
}

/// Puts the highest ranks first, and returns the total weight.
static double sort_by_rank(subject *seen) {
    qsort(seen->points, seen->count, sizeof *seen->points, by_falling_rank);
    double total = 0;
    for (size_t i = 0; i < seen->count; i++) {
        total += seen->points[i].weight;
    }
    return total;
}

/// The point at which the points so far add up to `weight`.
static const subject_point *point_after(const subject *seen, double weight) {
    size_t index = 0;
    double passed = seen->points[0].weight;
    while (passed < weight && index + 1 < seen->count) {
        passed += seen->points[++index].weight;
    }
    return &seen->points[index];
}

static double typical_width(subject *seen) {
    for (size_t i = 0; i < seen->count; i++) {
        seen->points[i].rank = seen->points[i].width;
    }
    return point_after(seen, sort_by_rank(seen) / 2)->rank;
}

/// The weight within `radius` of a place, and where its middle is.
static subject_point crowd_around(const subject *seen, fv_vec3 place, double radius) {
    fv_vec3 sum = {0, 0, 0};
    double weight = 0;
    for (size_t i = 0; i < seen->count; i++) {
        fv_vec3 offset = fv_subtract(seen->points[i].position, place);
        if (fv_length(offset) <= radius) {
            sum = fv_add(sum, fv_scale(offset, seen->points[i].weight));
            weight += seen->points[i].weight;
        }
    }
    return (subject_point){.position = fv_add(place, fv_scale(sum, 1 / weight)), .weight = weight};
}

/// Where a close-up of this radius has most to show.
static fv_vec3 busiest_place(const subject *seen, double radius) {
    subject_point busiest = {0};
    for (size_t i = 0; i < seen->count; i += 1 + seen->count / PLACES_TRIED) {
        subject_point crowd = crowd_around(seen, seen->points[i].position, radius);
        busiest = crowd.weight > busiest.weight ? crowd : busiest;
    }
    return busiest.position;
}

typedef struct reach {
    double bulk;
    double fringe;
} reach;

/// How far the subject goes from `origin`, as a dot product with `direction`. The part of
/// `direction` that runs across the view has length 1.
static reach measure_reach(subject *seen, fv_vec3 origin, fv_vec3 direction) {
    double models = seen->has_models ? box_reach(seen->models, origin, direction) : -INFINITY;
    if (seen->count == 0) {
        return (reach){models, models};
    }
    double along_floor = hypot(direction.x, direction.z);
    for (size_t i = 0; i < seen->count; i++) {
        subject_point *point = &seen->points[i];
        point->rank = fv_dot(fv_subtract(point->position, origin), direction) +
                      point->radius * (point->is_horizontal ? along_floor : 1);
        for (int arm = 0; arm < 3; arm++) {
            point->rank += fabs(fv_dot(point->arms[arm], direction));
        }
    }
    double total = sort_by_rank(seen);
    return (reach){fmax(point_after(seen, BULK_SHARE * total)->rank, models),
                   fmax(point_after(seen, STRAY_SHARE * total)->rank, models)};
}

/// Where two opposite sides of the view go when both touch the subject.
typedef struct fit {
    double middle;     ///< The line between them, along the axis from the origin.
    double half_width; ///< From that line to either side, at the origin's depth.
} fit;

/// `slope` is how fast the sides part with distance from the eye, which lies toward `back`.
static fit fit_sides(subject *seen, fv_vec3 origin, fv_vec3 axis, fv_vec3 back, double slope) {
    fv_vec3 lean = fv_scale(back, slope);
    reach ahead = measure_reach(seen, origin, fv_add(lean, axis));
    reach behind = measure_reach(seen, origin, fv_subtract(lean, axis));
    double allowance = FRINGE * fmax(ahead.bulk + behind.bulk, 0);
    double high = fmin(ahead.fringe, ahead.bulk + allowance);
    double low = fmin(behind.fringe, behind.bulk + allowance);
    return (fit){(high - low) / 2, (high + low) / 2};
}

static fv_vec3 find_middle(subject *seen, const fv_matrix *axes) {
    fv_vec3 any = seen->count > 0 ? seen->points[0].position : seen->models.min;
    fv_vec3 none = {0, 0, 0};
    fv_vec3 offset = {fit_sides(seen, any, axes->x, none, 0).middle,
                      fit_sides(seen, any, axes->y, none, 0).middle,
                      fit_sides(seen, any, axes->z, none, 0).middle};
    return fv_add(any, fv_matrix_map_point(axes, offset));
}

scene_camera subject_frame(subject *seen, bool is_flat, double aspect) {
    scene_camera shot = {
        .position = is_flat ? (fv_vec3){0, 0, 8} : (fv_vec3){2.4, 2.1, 7.4},
        .is_orthographic = is_flat,
        .fov = FIELD_OF_VIEW,
        .height = 5,
    };
    if (seen->count == 0 && !seen->has_models) {
        return shot;
    }

    fv_matrix axes = shot_axes(&shot);
    fv_vec3 middle = find_middle(seen, &axes);
    double slope = is_flat ? 0 : tan(FIELD_OF_VIEW * RADIANS_PER_DEGREE / 2) / MARGIN;
    fit across = fit_sides(seen, middle, axes.x, axes.z, slope * aspect);
    fit upward = fit_sides(seen, middle, axes.y, axes.z, slope);
    double half_height = fmax(upward.half_width, across.half_width / aspect);
    shot.target =
        fv_add(middle, fv_matrix_map_point(&axes, (fv_vec3){across.middle, upward.middle, 0}));

    double width = seen->has_models ? INFINITY : typical_width(seen);
    if (2 * half_height > INVISIBLE_RATIO * width) {
        half_height = CLOSE_UP_RATIO * width / 2;
        shot.target = busiest_place(seen, half_height);
    }
    // The eye must stay apart from the target, however far out they are.
    half_height = fmax(half_height, 1e-9 * (1 + fv_length(middle)));
    shot.height = 2 * half_height * MARGIN;
    double distance = is_flat
                          ? fit_sides(seen, middle, axes.z, axes.z, 0).half_width + 10 * shot.height
                          : half_height / slope;
    shot.position = fv_add(shot.target, fv_scale(axes.z, distance));
    return shot;
}
