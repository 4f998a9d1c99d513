// What moves particles and what stops them: the `forces` and `collision` parts of a definition.
#ifndef FAVILLA_MOTION_H
#define FAVILLA_MOTION_H

#include <favilla/math.h>
#include <favilla/value.h>

FV_BEGIN_DECLS

typedef enum fv_force_type {
    FV_FORCE_ACCELERATION, ///< dv/dt = vector * strength.
    FV_FORCE_DRAG,         ///< dv/dt = -rate * (v - wind).
    FV_FORCE_RADIAL,       ///< Accelerates away from the centre, or from the axis if it has one.
    FV_FORCE_TANGENTIAL,   ///< Accelerates anticlockwise around the axis.
    FV_FORCE_ORBIT,        ///< Carries position and velocity anticlockwise around the axis.
    FV_FORCE_THRUST,       ///< Accelerates along the velocity.
    FV_FORCE_TURBULENCE,   ///< Accelerates along curl noise, which neither gathers nor scatters.
    FV_FORCE_VECTOR_FIELD, ///< Accelerates by a grid of vectors that fills the zone.
    FV_FORCE_FOLLOW,       ///< Carries particles along with the instance's own motion.
    // The rest are brakes. They act after all the others, in this order.
    FV_FORCE_QUADRATIC_DRAG, ///< dv/dt = -rate * |v - wind| * (v - wind).
    FV_FORCE_FRICTION,       ///< Slows by `strength` each second, down to rest.
    FV_FORCE_LIMIT,          ///< Holds the speed, or its part along the axis, to `max_speed`.
    FV_FORCE_TYPE_COUNT,
} fv_force_type;

/// Whose axes a force's `vector`, `wind` or `axis` is written in.
typedef enum fv_axes {
    FV_AXES_ROOT, ///< Gravity stays down however the instance turns.
    FV_AXES_SPACE,
    FV_AXES_EMITTER,
} fv_axes;

/// What a force's push is.
typedef enum fv_push {
    FV_PUSH_ACCELERATION,
    FV_PUSH_VELOCITY, ///< Added to the particle's own while it lasts, and not kept.
} fv_push;

typedef enum fv_zone_type {
    FV_ZONE_EVERYWHERE,
    FV_ZONE_SPHERE,
    FV_ZONE_BOX,
} fv_zone_type;

/// Where a force acts: around its centre, in the instance's coordinates.
typedef struct fv_zone_def {
    fv_zone_type type;
    double radius;
    fv_vec3 size; ///< Full edges.
    double fade;  ///< The outer share of the zone over which the force falls to nothing.
} fv_zone_def;

/// Fields that the type does not use are not kept.
typedef struct fv_force_def {
    fv_force_type type;
    fv_vec3 vector; ///< Acceleration: at a strength of 1.
    /// For a vector or for `follow`, a factor. Or else units per second squared.
    fv_number strength;
    fv_push as;
    fv_number rate;  ///< Drag: per second. Quadratic drag: per unit.
    fv_vec3 wind;    ///< Both drags: the velocity of the air.
    bool by_size;    ///< Both drags: times the area of a disc as wide as the particle's start size.
    fv_number speed; ///< Orbit: degrees per second.
    bool has_radius;
    fv_number radius;    ///< Orbit: holds particles at this distance from the axis.
    bool turns_velocity; ///< Orbit: false leaves a particle's own velocity pointing as it was.
    fv_number max_speed;
    double ease; ///< Limit: seconds for the excess to fall to 37%. 0 is at once.

    // Turbulence.
    double frequency; ///< Swirls per unit.
    int octaves;
    double lacunarity; ///< Multiplies the frequency from one octave to the next.
    double roughness;  ///< Multiplies the strength likewise.
    fv_vec3 scroll;    ///< The pattern's own velocity.
    fv_vec3 weights;   ///< Multiplies each axis of the result.

    // Vector field. Samples lie on the zone's faces and evenly between them.
    fv_vec3 samples;        ///< Along each axis: whole numbers.
    const fv_vec3 *vectors; ///< With x counting fastest, then y. In the instance's axes.
    int vector_count;

    fv_vec3 center; ///< In the instance's coordinates.
    bool has_axis;
    fv_vec3 axis; ///< Tangential, orbit: +y if not given, or +z if the emitter is planar.
    fv_axes axes;
    fv_zone_def zone;
} fv_force_def;

FV_API fv_force_def fv_default_force_def(fv_force_type type);

// Colliders are solid, and are in the instance's coordinates.

typedef struct fv_plane_def {
    fv_vec3 point;
    fv_vec3 normal; ///< Points to the open side.
} fv_plane_def;

typedef struct fv_sphere_def {
    fv_vec3 center;
    double radius;
} fv_sphere_def;

typedef struct fv_box_def {
    fv_vec3 center;
    fv_vec3 size;     ///< Full edges.
    fv_vec3 rotation; ///< Degrees, Rz * Ry * Rx.
} fv_box_def;

typedef struct fv_capsule_def {
    fv_vec3 from; ///< The centres of its two ends.
    fv_vec3 to;
    double radius;
} fv_capsule_def;

typedef struct fv_collision_def {
    const fv_plane_def *planes;
    int plane_count;
    const fv_sphere_def *spheres;
    int sphere_count;
    const fv_box_def *boxes;
    int box_count;
    const fv_capsule_def *capsules;
    int capsule_count;
    bool fields;      ///< Also hit the colliders of the fields that the emitter feels.
    bool receivers;   ///< Also hit the world's receivers.
    bool host;        ///< Also hit what the world's ray caster finds.
    bool depth;       ///< On the GPU, also hit what the host's depth buffer shows.
    double thickness; ///< How far behind what it shows a particle still hits it.
    int mask;         ///< Of the receivers, and passed to the ray caster.

    fv_number bounce;    ///< The share of the speed into a surface that comes back out.
    fv_number friction;  ///< As a surface's coefficient: 0 is ice, and 1 is rubber.
    fv_number life_loss; ///< The share of its lifetime that an impact costs. 1 kills.
    double radius;       ///< Of a particle.
    double size_radius;  ///< Adds this many times half its start size.
    double grace;        ///< Seconds after birth in which it hits nothing.
    double min_speed;    ///< Slower impacts cost no life, and make no event, child or decal.
    const char *decal;   ///< One of the effect's `decals`, to stamp at each impact; or NULL.
    double decal_chance;
    bool decal_color; ///< Tints the decal with the particle's colour.
} fv_collision_def;

FV_END_DECLS

#endif
