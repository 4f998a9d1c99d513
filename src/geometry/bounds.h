// Where a geometry is before it has an index. fv_geometry_bounds would stop to build that.
#ifndef FV_GEOMETRY_BOUNDS_H
#define FV_GEOMETRY_BOUNDS_H

#include <favilla/geometry.h>

/// A box around the vertices, with no pose. It reads them all.
fv_bounds fv_rest_bounds(const fv_geometry *geometry);

#endif
