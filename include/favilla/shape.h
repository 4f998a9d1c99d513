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
} fv_shape_type;

/// Where particles are born. Fields that the type does not use are not kept.
typedef struct fv_shape_def {
    fv_shape_type type;
    fv_number radius; ///< Circle, sphere, hemisphere, and a cone's base.
    fv_number angle;  ///< A cone's half angle.
    fv_number height; ///< Cone: births lie up to this far from the base, along their heading.
    fv_number arc;    ///< Circle: degrees from +x, anticlockwise seen from +y (+z if planar).
    fv_number length; ///< Line.
    fv_vec3 size;     ///< A box's full edges.
    bool surface;     ///< Only the skin or the rim, not the inside.
    fv_vec3 position; ///< The shape's place in the instance.
    fv_vec3 rotation; ///< Its turn: degrees, Rz * Ry * Rx.
} fv_shape_def;

FV_END_DECLS

#endif
