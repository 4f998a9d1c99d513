#include "decals/rest_bounds.h"

#include "geometry/convert.h"
#include "geometry/surface.h"

static fv_box heightfield_box(const fv_surface *surface) {
    const fv_grid *grid = &surface->layout.grid;
    const float *heights = surface->stores[FV_STORE_HEIGHTS].data;
    float low[4] = {0, heights[0], 0};
    float high[4] = {(float)(grid->columns - 1) * grid->step_x, heights[0],
                     (float)(grid->rows - 1) * grid->step_z};
    for (int i = 1; i < surface->layout.vertex_count; i++) {
        low[1] = low[1] < heights[i] ? low[1] : heights[i];
        high[1] = high[1] > heights[i] ? high[1] : heights[i];
    }
    return (fv_box){q_load3(low), q_load3(high)};
}

static fv_box mesh_box(const fv_surface *surface) {
    fv_box box = fv_empty_box();
    for (int i = 0; i < surface->layout.vertex_count; i++) {
        box = fv_box_with(box, fv_stored_vector(surface, FV_STORE_POSITIONS, (size_t)i));
    }
    return box;
}

fv_bounds fv_rest_bounds(const fv_geometry *geometry) {
    const fv_surface *surface = geometry->surface;
    fv_box box = fv_is_heightfield(surface) ? heightfield_box(surface) : mesh_box(surface);
    return (fv_bounds){fv_vec3_from_quad(box.min), fv_vec3_from_quad(box.max)};
}
