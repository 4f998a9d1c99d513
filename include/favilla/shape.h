// Where particles are born: the `shape` part of a definition.
#ifndef FAVILLA_SHAPE_H
#define FAVILLA_SHAPE_H

#include <favilla/math.h>
#include <favilla/value.h>

FV_BEGIN_DECLS

typedef enum fv_shape_type {
    FV_SHAPE_POINT,      ///< Heads along +y.
    FV_SHAPE_LINE,       ///< Along x; heads along +y.
    FV_SHAPE_CIRCLE,     ///< In the xz plane (xy if planar); heads outward.
    FV_SHAPE_BOX,        ///< Heads along +y.
    FV_SHAPE_SPHERE,     ///< Heads outward.
    FV_SHAPE_HEMISPHERE, ///< The half above y = 0; heads outward.
    FV_SHAPE_CONE,       ///< Opens along +y from a disc.
    FV_SHAPE_TORUS,      ///< A tube along a circle; heads out of the tube.
    FV_SHAPE_POINTS,     ///< A list; heads along its normals, or +y.
    FV_SHAPE_MESH,       ///< Heads along its normals.
    FV_SHAPE_RECEIVER,   ///< Likewise: the one that fv_instance_set_surface gave the instance.
} fv_shape_type;

/// How a birth chooses its place along an arc, a line or a list.
typedef enum fv_sweep_mode {
    FV_SWEEP_RANDOM,
    FV_SWEEP_LOOP,      ///< By its time, from start to end and then from the start again.
    FV_SWEEP_PING_PONG, ///< By its time, there and back.
    FV_SWEEP_EVEN,      ///< A burst is spaced evenly over the whole. Lone births go in order.
    FV_SWEEP_IN_ORDER,  ///< By its id: the next step, or with no steps one of the widest gaps.
} fv_sweep_mode;

/// Where particles are born. Fields that the type does not use are not kept.
typedef struct fv_shape_def {
    fv_shape_type type;
    fv_number radius;      ///< Of a round shape; a cone's base; the middle of a torus's tube.
    fv_number tube_radius; ///< Torus.
    fv_number angle;       ///< A cone's half angle.
    /// Cone: births lie up to this far from the base, along their heading. Circle: it becomes a
    /// cylinder this tall, centred on the origin.
    fv_number height;
    double taper;        ///< The share of its radius that a cylinder loses from bottom to top.
    fv_number length;    ///< Line.
    fv_vec3 size;        ///< A box's full edges.
    fv_number thickness; ///< The share of the way from the skin to the middle that is filled.
    bool surface;        ///< Only the skin or the rim, not the inside.
    bool edges;          ///< Only the edges.
    bool vertices;       ///< Only the vertices of a mesh or a receiver. It overrides `edges`.
    /// "builtin:cube" and the like, or a path for fv_world_set_shape_mesh. NULL is the cube.
    const char *mesh;

    const fv_vec3 *points;
    int point_count;
    const fv_vec3 *normals; ///< None, or one for each point.
    int normal_count;
    const fv_rgba *colors; ///< Likewise. They multiply the start colour.
    int color_count;

    fv_number arc; ///< Round shapes: degrees from +x, anticlockwise seen from +y (+z if planar).
    fv_sweep_mode sweep;
    double sweep_speed;     ///< Passes each second, for a loop or a ping-pong.
    fv_number sweep_offset; ///< Added to the place, in passes.
    int steps;              ///< Only this many evenly spaced places are used. 0 for all.

    fv_number outward; ///< Blends the heading toward straight away from the shape's origin.
    fv_number offset;  ///< Moves a birth this far along the shape's heading.
    fv_number jitter;  ///< Then moves it at random, by up to this much.

    fv_vec3 position; ///< The shape's place in the instance.
    fv_vec3 rotation; ///< Its turn: degrees, Rz * Ry * Rx.
    fv_vec3 scale;    ///< Stretches it along its own axes. Speeds and sizes do not change.
} fv_shape_def;

FV_END_DECLS

#endif
