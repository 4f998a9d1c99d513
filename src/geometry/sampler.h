// Spreads points evenly over some posed geometries. Only the triangles that are picked are posed.
//
// A triangle is picked by its size in the bind pose, and is then kept or thrown back by how much
// the pose has stretched it, beside the most that a few probes found in its geometry.
#ifndef FV_GEOMETRY_SAMPLER_H
#define FV_GEOMETRY_SAMPLER_H

#include "geometry/weights.h"

/// It starts as zeroes, and keeps its memory from one use to the next.
typedef struct fv_sampler {
    fv_buffer parts;
    fv_buffer posers; ///< For the parts that deform.
    int part_count;
    int poser_count;
    fv_element element;
    double total; ///< Of the parts' weights: for vertices, their number. 0 if it has no points.
} fv_sampler;

/// Forgets its parts.
void fv_sampler_begin(fv_sampler *sampler, fv_element element);

/// The geometry, its weights and the arrays of its pose, which has been checked, are borrowed
/// until the next fv_sampler_begin. False if there is no memory.
bool fv_sampler_add(fv_sampler *sampler, const fv_allocator *allocator, const fv_geometry *geometry,
                    fv_weights *weights, const fv_mesh_pose *pose);

void fv_sampler_free(fv_sampler *sampler, const fv_allocator *allocator);

/// Points that are wanted. Each depends on the salt and its own id alone.
typedef struct fv_sample_order {
    int count;
    uint32_t salt;
    uint32_t first_id;
    const float *places;   ///< Along the vertices, from 0 to 1. NULL picks at random.
    const fv_matrix *axes; ///< Map the results, or NULL.
    float *positions[3];   ///< Room for the x, the y and the z of each.
    float *normals[3];     ///< Likewise. They have any length, which may be 0.
} fv_sample_order;

/// The sampler must have points.
void fv_sampler_pick(const fv_sampler *sampler, const fv_sample_order *order);

#endif
