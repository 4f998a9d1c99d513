// The bones that move a vertex.
#ifndef FV_GEOMETRY_INFLUENCES_H
#define FV_GEOMETRY_INFLUENCES_H

#include "geometry/surface.h"

/// Adds to the bone's weight in the list, or appends it. Returns the new count.
static inline int fv_add_influence(fv_influence *list, int count, uint32_t bone, float weight) {
    for (int i = 0; i < count; i++) {
        if (list[i].bone == bone) {
            list[i].weight += weight;
            return count;
        }
    }
    list[count] = (fv_influence){bone, weight};
    return count + 1;
}

/// Keeps at most `limit` of the heaviest, in that order, adding up to 1. Returns the new count.
int fv_settle_influences(fv_influence *list, int count, int limit);

/// Checks and stores the skin of a mesh that has bones.
bool fv_read_influences(fv_surface *surface, const fv_mesh_def *def, fv_error *error);

#endif
