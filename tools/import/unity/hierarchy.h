// Where objects are, in our axes. Unity is left-handed, so its z is negated: what its camera sees
// looking along +z, ours sees looking along -z.
#ifndef FAVILLA_IMPORT_UNITY_HIERARCHY_H
#define FAVILLA_IMPORT_UNITY_HIERARCHY_H

#include "placement.h"
#include "prefab.h"

#define UNITY_MAX_LEVELS 1000 ///< Of Transforms, one inside another.

typedef struct unity_pose {
    fv_matrix matrix; ///< In the file's world.
    fv_matrix turn;   ///< The rotations alone.
    fv_vec3 own_scale;
    const unity_object *root; ///< The topmost Transform, or NULL.
    fv_vec3 root_position;
    bool is_active;
    bool is_removed;
    bool is_cut_off; ///< A Transform above it is in a model, or is missing.
} unity_pose;

/// A Transform that is NULL is at the origin.
unity_pose unity_find_pose(unity_world *world, const unity_object *transform);

/// A point or a direction, from Unity's axes to ours.
fv_vec3 unity_flip(fv_vec3 vector);

/// The turn, in our axes, that Unity means by these degrees.
fv_matrix unity_euler(fv_vec3 degrees);

/// `matrix`, after a scale along each axis.
fv_matrix unity_scaled(fv_matrix matrix, fv_vec3 scale);

#endif
