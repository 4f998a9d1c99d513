// A shape as the kernels give birth in it.
#ifndef FV_EFFECT_SHAPE_OPS_H
#define FV_EFFECT_SHAPE_OPS_H

#include "effect/value_ops.h"

#include <favilla/material.h>
#include <favilla/shape.h>

/// The rows of a list of points.
enum {
    FV_POINT_POSITION,
    FV_POINT_NORMAL = FV_POINT_POSITION + 3,
    FV_POINT_COLOR = FV_POINT_NORMAL + 3,
    FV_POINT_ROWS = FV_POINT_COLOR + 4,
};

/// What few shapes use.
typedef struct fv_shape_details {
    fv_matrix placement;
    fv_matrix heading_axes; ///< What `placement` does to headings, but for their length.
    fv_number_op height;
    fv_number_op thickness;
    fv_number_op sweep_offset;
    fv_number_op outward;
    fv_number_op offset;
    fv_number_op jitter;
    fv_number_op random_direction;
    float top;           ///< A cylinder's radius there, as a share of that at its bottom.
    const float *points; ///< FV_POINT_ROWS rows.
    fv_builtin_mesh builtin_mesh;
    const char *mesh; ///< The path of one that is not built in, or NULL.
    uint64_t mesh_hash;
} fv_shape_details;

/// Whether its births are on something that the world holds.
static inline bool fv_is_surface(fv_shape_type type) {
    return type == FV_SHAPE_MESH || type == FV_SHAPE_RECEIVER;
}

typedef struct fv_shape_op {
    fv_shape_type type;
    fv_sweep_mode sweep;
    int steps;      ///< Or the number of points.
    bool is_closed; ///< A pass ends where it began.
    bool surface;
    bool edges;
    bool vertices;
    bool is_hollow;
    bool has_height;
    bool has_colors;
    bool has_sweep_offset;
    bool is_placed; ///< The placement is not the identity.
    bool is_scaled;
    bool is_nudged; ///< By `outward`, `offset` or `jitter`.
    bool has_direction;
    bool has_spread;
    bool has_random_direction;
    uint32_t purpose;
    float size[3];
    float flatness;
    const fv_shape_details *details;
    fv_vec3 direction;   ///< Unit length.
    fv_number_op extent; ///< The radius or the length.
    fv_number_op width;  ///< A cone's half angle or a torus's tube radius.
    fv_number_op arc;
    fv_number_op spread;
} fv_shape_op;

#endif
