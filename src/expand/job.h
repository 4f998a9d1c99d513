// One checked call of fv_expand, as the loops over particles see it.
#ifndef FV_EXPAND_JOB_H
#define FV_EXPAND_JOB_H

#include <favilla/expand.h>
#include <favilla/shading.h>

/// Each row is a linear function of a position: three factors and a constant.
typedef struct fv_screen {
    float x[4]; ///< Over `w`, pixels from the viewport's left.
    float y[4]; ///< Over `w`, pixels from its top.
    float z[4];
    float w[4];
    float clearance[4]; ///< Above zero in front of the near plane.
    bool is_perspective;
    bool is_mirrored; ///< The fronts of meshes come out clockwise.
} fv_screen;

fv_screen fv_screen_for(const fv_camera *camera, fv_viewport viewport);

typedef struct fv_expand_job {
    const fv_expander_def *def;
    const fv_expand_target *target;
    const fv_material *material;
    const fv_span *spans;
    fv_view_uniforms view;
    fv_screen screen; ///< Only for `pixels`.

    int count;
    const char *streams[FV_STREAM_COUNT]; ///< From the first particle that is wanted.

    const fv_particle_mesh *mesh; ///< A quad is one too.
    bool mesh_is_closed;
    float mesh_middle[3]; ///< Of a box around it.
    float mesh_reach[3];  ///< From the middle to the box's faces.
    int copies;           ///< Of the mesh in a particle: 2 to blend frames, or else 1.
    int copy_vertices;
} fv_expand_job;

/// Writes the vertices, and returns how many particles were not left out.
typedef int fv_vertex_kernel(const fv_expand_job *job);

fv_vertex_kernel fv_write_vertices_scalar;
fv_vertex_kernel fv_write_vertices_sse2;
fv_vertex_kernel fv_write_vertices_avx2;
fv_vertex_kernel fv_write_vertices_avx512;
fv_vertex_kernel fv_write_vertices_neon;
fv_vertex_kernel fv_write_vertices_wasm;

/// Follows the vertices of `copies` meshes with their triangles, and returns the indices written.
size_t fv_write_triangles(const fv_expand_job *job, int copies);

#endif
