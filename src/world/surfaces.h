// The meshes and receivers that a world's particles are born on.
#ifndef FV_WORLD_SURFACES_H
#define FV_WORLD_SURFACES_H

#include "base/index.h"
#include "geometry/sampler.h"

#include <favilla/material.h>
#include <favilla/world.h>

typedef struct fv_shape_mesh {
    char *name;            ///< Owned. NULL for a built-in one.
    fv_geometry *geometry; ///< Referenced, or NULL.
    fv_weights weights;
} fv_shape_mesh;

/// All zeroes is empty.
typedef struct fv_surfaces {
    fv_shape_mesh builtin[FV_MESH_COUNT]; ///< Each is made when it is first needed.
    fv_buffer named;
    int named_count;
    fv_index names;
} fv_surfaces;

/// Lets the world's emitters find their surfaces.
void fv_start_surfaces(fv_world *world);

void fv_end_surfaces(fv_world *world);

#endif
