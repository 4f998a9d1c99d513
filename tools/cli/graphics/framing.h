// Finding a camera that shows particles well, and all of every model. Each particle counts by how
// much it shows, so that a few stray sparks do not shrink the subject.
#ifndef FAVILLA_CLI_GRAPHICS_FRAMING_H
#define FAVILLA_CLI_GRAPHICS_FRAMING_H

#include "scene.h"

/// One particle, standing for those around it in the draw order.
typedef struct subject_point {
    fv_vec3 position;
    double width;
    double radius;   ///< Of a sprite that may turn any way.
    fv_vec3 arms[3]; ///< It reaches this much further both ways: a streak, or half a box's edges.
    double weight;
    bool is_horizontal;
    double rank; ///< Scratch: what the points are being sorted by.
} subject_point;

/// What there is to see, at one moment or many. Starts as zeroes.
typedef struct subject {
    subject_point *points;
    size_t count;
    bool has_models;
    fv_bounds models;
    fv_draw_list *list; ///< Scratch.
} subject;

void subject_add_models(subject *seen, const scene *stage);

/// Adds about `wanted` of the scene's particles, leaving out those that cannot be seen.
bool subject_add(subject *seen, const scene *stage, int wanted, fv_error *error);

void subject_free(subject *seen);

/// How much there is to see in the points from `first` on: their weight times their spread.
double subject_fullness(const subject *seen, size_t first);

/// Looks from a little above and to one side, or straight along -z with no perspective if
/// `is_flat`. It reorders the points.
scene_camera subject_frame(subject *seen, bool is_flat, double aspect);

#endif
