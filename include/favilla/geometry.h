// Geometry is a surface that takes decals and stops rays: a mesh or a heightfield, with a spatial
// index. It needs no world. Make it once, and give each of its instances a pose.
//
// Any number of threads may use a geometry at once, except while one of them updates it. A thread
// that must carry on through updates uses a snapshot.
#ifndef FAVILLA_GEOMETRY_H
#define FAVILLA_GEOMETRY_H

#include <favilla/math.h>

#define FV_MAX_TRIANGLES (1 << 27) ///< In a geometry. A heightfield has two for each cell.
#define FV_MAX_VERTICES (1 << 27)  ///< In a geometry.
#define FV_MAX_BONES 65536         ///< In a mesh.
#define FV_MAX_INFLUENCES 8        ///< Bones that move one vertex.
#define FV_MAX_MORPHS 1024         ///< Morph targets in a mesh.

FV_BEGIN_DECLS

typedef struct fv_geometry fv_geometry;

typedef enum fv_array_type {
    FV_ARRAY_FLOAT,
    FV_ARRAY_UINT8,
    FV_ARRAY_UINT16,
    FV_ARRAY_UINT32,
} fv_array_type;

/// One attribute in the host's own memory, which need not be aligned.
typedef struct fv_array {
    const void *data; ///< The first element, or NULL if there is no such attribute.
    size_t stride;    ///< Bytes from one element to the next. 0 means tightly packed.
    fv_array_type type;
} fv_array;

/// Bones and weights, `count` of each for every vertex. The weights of a vertex are scaled to add
/// up to 1, so they can have any type. If all are 0, the vertex follows its first bone.
typedef struct fv_influences {
    fv_array bones;
    fv_array weights;
    int count;
} fv_influences;

/// What a morph target adds to each vertex at weight 1: three floats. Either may be absent.
typedef struct fv_morph_def {
    fv_array positions;
    fv_array normals;
} fv_morph_def;

/// A list of triangles whose fronts are anticlockwise. Start from all zeroes. The arrays are
/// copied. Triangles with no area are allowed, and are never marked or hit.
typedef struct fv_mesh_def {
    int vertex_count;
    fv_array positions; ///< Three floats each.
    fv_array normals;   ///< Three floats each. Without them, decals use the triangles' own.
    int index_count;    ///< Three for each triangle.
    fv_array indices;   ///< Of an integer type. Without them, each three vertices are a triangle.
    bool clockwise;     ///< The fronts are clockwise instead. Decals keep the mesh's winding.

    int bone_count;              ///< 0 for a mesh with no skin.
    fv_influences influences[2]; ///< The second is for hosts that keep two sets, as glTF does.
    int morph_count;
    const fv_morph_def *morphs;

    bool prepare_later; ///< Leaves the index to fv_geometry_prepare.
    fv_allocator allocator;
} fv_mesh_def;

/// How a heightfield's cell, from sample (x, z) to (x + 1, z + 1), is split in two.
typedef enum fv_diagonal {
    FV_DIAGONAL_MAIN,        ///< From (x, z) to (x + 1, z + 1).
    FV_DIAGONAL_CROSS,       ///< From (x + 1, z) to (x, z + 1).
    FV_DIAGONAL_ALTERNATING, ///< Main where x + z is even, and cross elsewhere.
} fv_diagonal;

/// Terrain that faces +y. Sample (x, z) is vertex z * columns + x, and lies at (x, height, z)
/// times `scale`. Cell (x, z) is number z * (columns - 1) + x, and cell n holds triangles 2n and
/// 2n + 1. Start from all zeroes. The arrays are copied.
typedef struct fv_heightfield_def {
    int columns, rows; ///< Samples along x and along z: 2 or more.
    fv_array heights;  ///< One number for each sample. Integers count as they are.
    fv_array holes;    ///< Optional: one number for each cell, which is missing unless that is 0.
    fv_vec3 scale;     ///< All positive.
    fv_diagonal diagonal;

    bool prepare_later; ///< Leaves the index to fv_geometry_prepare.
    fv_allocator allocator;
} fv_heightfield_def;

/// Both return one reference, or NULL: for an index or a bone out of range, a negative weight, or
/// a number that is NaN or past FV_MAX_NUMBER. The message names the vertex.
FV_API fv_geometry *fv_geometry_from_mesh(const fv_mesh_def *def, fv_error *error);
FV_API fv_geometry *fv_geometry_from_heightfield(const fv_heightfield_def *def, fv_error *error);

/// Adds a reference, and returns the geometry.
FV_API fv_geometry *fv_geometry_retain(fv_geometry *geometry);

/// Drops a reference. NULL is ignored.
FV_API void fv_geometry_release(fv_geometry *geometry);

/// A reference to the geometry as it is now, which no update changes. It allocates nothing and
/// cannot fail. While one is held, the next update has to copy the geometry.
FV_API fv_geometry *fv_geometry_snapshot(const fv_geometry *geometry);

typedef struct fv_geometry_info {
    int vertex_count, triangle_count, bone_count, morph_count;
    int influences; ///< The most bones that move one vertex.
    bool clockwise;
    bool is_prepared;
    uint64_t version; ///< Rises with each update.
} fv_geometry_info;

FV_API fv_geometry_info fv_geometry_get_info(const fv_geometry *geometry);

/// Builds more of the index of a geometry made with `prepare_later`, and takes the work done from
/// `*budget`, until that is no longer positive. A unit of work takes about as long as a projection
/// spends on a triangle. A NULL budget finishes the index, as does any call that needs it.
/// False if memory ran out, after which it can be called again. Whichever thread builds the index
/// calls the geometry's allocator.
FV_API bool fv_geometry_prepare(const fv_geometry *geometry, int64_t *budget, fv_error *error);

/// Replaces all of a mesh's positions, and its normals if it has any. The index is refitted, not
/// rebuilt, so it suits shapes whose neighbours stay neighbours. On failure nothing changes.
FV_API bool fv_geometry_set_vertices(fv_geometry *geometry, fv_array positions, fv_array normals,
                                     fv_error *error);

/// A rectangle of a heightfield's samples or cells.
typedef struct fv_grid_region {
    int x, z;
    int columns, rows;
} fv_grid_region;

/// Replace the heights of a region of samples, or the holes of a region of cells. The array holds
/// the region alone, row by row. On failure nothing changes.
FV_API bool fv_geometry_set_heights(fv_geometry *geometry, fv_grid_region samples, fv_array heights,
                                    fv_error *error);
FV_API bool fv_geometry_set_holes(fv_geometry *geometry, fv_grid_region cells, fv_array holes,
                                  fv_error *error);

/// One instance of a geometry at one moment. Morph targets apply first, then bones, then the
/// matrix. The arrays are only read during the call that is given them.
typedef struct fv_mesh_pose {
    fv_matrix matrix; ///< To the root. One that is flat is never marked or hit.
    /// Sixteen floats for each bone, column by column as in glTF and GLSL: the joint's matrix times
    /// its inverse bind matrix. NULL is the bind pose. Far from the origin, keep the distance in
    /// `matrix` and out of these.
    const float *bones;
    int bone_count;             ///< At least the mesh's, unless `bones` is NULL.
    const float *morph_weights; ///< NULL is all zeroes.
    int morph_count;            ///< At least the mesh's, unless `morph_weights` is NULL.
} fv_mesh_pose;

/// The bind pose at the root's origin.
FV_API fv_mesh_pose fv_default_mesh_pose(void);

/// A box in the root's frame that holds the posed geometry, with room to spare if it deforms.
FV_API bool fv_geometry_bounds(const fv_geometry *geometry, const fv_mesh_pose *pose,
                               fv_bounds *bounds, fv_error *error);

/// In the root's frame.
typedef struct fv_ray {
    fv_vec3 origin;
    fv_vec3 direction;   ///< Of any length but 0.
    double max_distance; ///< In root units. It may be INFINITY.
    bool back_faces;     ///< Also hits triangles from behind.
} fv_ray;

typedef struct fv_ray_hit {
    bool found; ///< If false, the rest is zeroes.
    bool is_back_face;
    double distance;
    fv_vec3 point;
    fv_vec3 normal; ///< Of the triangle's front, with unit length.
    uint32_t triangle;
    float barycentric[3]; ///< The share of each of the triangle's corners in the point.
} fv_ray_hit;

/// Finds the nearest hit. No ray slips between triangles that share an edge. A miss is a success:
/// false means a wrong ray or pose, or no memory for an index that was left for later.
FV_API bool fv_geometry_cast_ray(const fv_geometry *geometry, const fv_mesh_pose *pose,
                                 const fv_ray *ray, fv_ray_hit *hit, fv_error *error);

/// The same for many rays, which is several times faster on a mesh that deforms.
FV_API bool fv_geometry_cast_rays(const fv_geometry *geometry, const fv_mesh_pose *pose,
                                  const fv_ray *rays, int count, fv_ray_hit *hits, fv_error *error);

FV_END_DECLS

#endif
