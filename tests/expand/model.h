// Where the manual says that a particle's vertices go, in doubles and from the camera's own terms.
#ifndef FAVILLA_TESTS_EXPAND_MODEL_H
#define FAVILLA_TESTS_EXPAND_MODEL_H

#include <favilla/expand.h>

typedef struct model_view {
    fv_vec3 eye;
    fv_vec3 target;
    bool is_orthographic;
    bool is_mirrored; ///< Left for right.
    bool is_y_down;
    bool is_reversed; ///< Depth runs from 1 at the near plane to 0.
} model_view;

#define MODEL_NEAR 0.5
#define MODEL_FAR 100.0

typedef struct model_particle {
    fv_sprite sprite;
    float velocity[4]; ///< As an fv_movement.
    fv_orientation orientation;
    fv_frame frame;
} model_particle;

typedef struct model_vertex {
    fv_vec3 position;
    fv_vec3 normal;
} model_vertex;

fv_vec3 model_cross(fv_vec3 a, fv_vec3 b);
fv_vec3 model_unit(fv_vec3 v);
fv_vec3 model_vector(const float floats[3]);

/// It is twice as wide as it is tall.
fv_camera model_camera(const model_view *view);

fv_vec3 model_to_eye(const model_view *view, fv_vec3 position);

/// Shares of the viewport from its top left, and the distance in front of the eye.
fv_vec3 model_project(const model_view *view, fv_vec3 position);

model_vertex model_place(const model_view *view, const fv_material *material,
                         const model_particle *particle, model_vertex own);

#endif
