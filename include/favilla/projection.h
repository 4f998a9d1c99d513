// Cuts the mesh of a decal out of posed geometry. It needs no world.
//
// The same input gives the same bits on every CPU.
#ifndef FAVILLA_PROJECTION_H
#define FAVILLA_PROJECTION_H

#include <favilla/geometry.h>

FV_BEGIN_DECLS

/// A box in the root's frame, and how to mark what is in it. Seen along `direction`, u runs to the
/// right and v runs up.
typedef struct fv_projection {
    fv_vec3 position;  ///< The centre of the box.
    fv_vec3 direction; ///< Towards the surface, of any length but 0. (0, 0, -1).
    /// The top of the picture. (0, 1, 0). If it is zero or parallel to `direction`, +y stands in,
    /// or -z where that is parallel too.
    fv_vec3 up;
    fv_vec3 size; ///< Width, height and depth, all positive. (1, 1, 1).
    double lift;  ///< From the surface to the decal, in root units. 0.005.

    /// Triangles that are turned this far from the projector are left out: above 0, up to 90. 80.
    double max_angle;
    double fade_angle; ///< Alpha falls from here to nothing at `max_angle`, if that is larger. 65.
    bool back_faces;   ///< Also marks triangles that face away, by the same angles.
    bool occlusion;    ///< Leaves out what is hidden behind any other surface in the box.

    float uv_min[2];    ///< The UV at the bottom left, for an atlas or a flip. (0, 0).
    float uv_max[2];    ///< The UV at the top right. (1, 1).
    float color[4];     ///< Linear RGB and alpha. White.
    int max_influences; ///< How many of a vertex's heaviest bones are kept: 1 to 8. 8.
} fv_projection;

FV_API fv_projection fv_default_projection(void);

/// In the geometry's own space, before morph targets and bones, so it is drawn as the geometry is.
typedef struct fv_decal_vertex {
    float position[3]; ///< With the lift.
    float normal[3];
    float tangent[4]; ///< Towards higher u. Higher v is towards cross(normal, tangent) * [3].
    float uv[2];
    float color[4]; ///< The projection's, with the angle fade in alpha.
} fv_decal_vertex;

/// Heaviest first, adding up to 1. Unused places have bone 0 and weight 0.
typedef struct fv_decal_skin {
    uint16_t bones[FV_MAX_INFLUENCES];
    float weights[FV_MAX_INFLUENCES];
} fv_decal_skin;

/// Where on the geometry a vertex was cut.
typedef struct fv_decal_source {
    uint32_t triangle;
    uint32_t corners[3];  ///< That triangle's vertices.
    float barycentric[3]; ///< The share of each.
    float lift[3];        ///< From that point to the vertex.
    float edges[2][3];    ///< From the first corner to the others, to tell how they have turned.
} fv_decal_source;

/// The part of a decal that lies on one geometry. Triangles wind as the geometry's do.
typedef struct fv_decal_mesh {
    const fv_decal_vertex *vertices;
    const fv_decal_source *sources; ///< One for each vertex.
    const fv_decal_skin *skins;     ///< One for each vertex, or NULL if there are no bones.
    const uint32_t *indices;        ///< Three for each triangle.
    int vertex_count;
    int index_count;
} fv_decal_mesh;

typedef struct fv_projection_target {
    const fv_geometry *geometry;
    fv_mesh_pose pose;
} fv_projection_target;

/// Working memory, and the meshes of its latest projection. It stops allocating once it has grown
/// to fit. One thread at a time may use it.
typedef struct fv_cutter fv_cutter;

/// `allocator` may be NULL. Returns NULL if there is no memory.
FV_API fv_cutter *fv_cutter_create(const fv_allocator *allocator);

/// NULL is ignored.
FV_API void fv_cutter_destroy(fv_cutter *cutter);

/// Cuts one decal out of all the targets. To mark nothing is a success. A failure leaves no meshes.
FV_API bool fv_cutter_project(fv_cutter *cutter, const fv_projection *projection,
                              const fv_projection_target *targets, int target_count,
                              fv_error *error);

/// What lies on the target with that index, or an empty mesh. It lasts until the next projection.
FV_API fv_decal_mesh fv_cutter_mesh(const fv_cutter *cutter, int target);

/// How many triangles the latest projection visited.
FV_API int64_t fv_cutter_work(const fv_cutter *cutter);

/// From arrays to arrays in one call. It reads the whole mesh, so for a second decal a geometry
/// and a cutter are far quicker. `pose` may be NULL for the default. Free the result with
/// fv_decal_mesh_free and the mesh's allocator. A failure leaves it empty.
FV_API bool fv_project_mesh(const fv_mesh_def *mesh, const fv_mesh_pose *pose,
                            const fv_projection *projection, fv_decal_mesh *decal, fv_error *error);

/// Only for the result of fv_project_mesh, which it leaves empty.
FV_API void fv_decal_mesh_free(fv_decal_mesh *decal, const fv_allocator *allocator);

/// Writes the decal's vertices to `moved` as they lie on the geometry now: after its updates, and
/// the pose's morph targets and bones, but before the pose's matrix. With no bones in the pose, the
/// result can be skinned. It reads only the decal's vertices and sources, which must not overlap
/// `moved`.
FV_API bool fv_decal_mesh_follow_pose(const fv_decal_mesh *decal, const fv_geometry *geometry,
                                      const fv_mesh_pose *pose, fv_decal_vertex *moved,
                                      fv_error *error);

/// The same for a mesh that the host deforms itself, in any way: three floats for each of its
/// vertices. `normals` may be absent.
FV_API bool fv_decal_mesh_follow_arrays(const fv_decal_mesh *decal, fv_array positions,
                                        fv_array normals, int vertex_count, fv_decal_vertex *moved,
                                        fv_error *error);

FV_END_DECLS

#endif
