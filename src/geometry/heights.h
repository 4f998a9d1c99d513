// A look at a heightfield's samples, for code that knows nothing else of geometry.
#ifndef FV_GEOMETRY_HEIGHTS_H
#define FV_GEOMETRY_HEIGHTS_H

#include <favilla/geometry.h>

/// The arrays last until the geometry is updated.
typedef struct fv_heights {
    int columns; ///< 0 for a mesh.
    int rows;
    float step_x;
    float step_z;
    fv_diagonal diagonal;
    const float *samples; ///< Already scaled.
    const uint8_t *holes; ///< A byte for each cell, or NULL.
    uint64_t version;
} fv_heights;

fv_heights fv_heights_of(const fv_geometry *geometry);

#endif
