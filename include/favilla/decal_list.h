// The decals to draw: a batch for each part of a receiver, material and group, and a further one
// whenever that has passed some 16,000 vertices.
//
// Drawing changes nothing in the world. A list is the caller's and stays valid through later
// steps, edits and even the end of the world, so another thread can render it. Filling it again
// copies only the geometry that has changed.
//
// Draw decals after their receivers and before particles, with the depth test on and depth
// writes off.
#ifndef FAVILLA_DECAL_LIST_H
#define FAVILLA_DECAL_LIST_H

#include <favilla/decal.h>
#include <favilla/draw.h>

FV_BEGIN_DECLS

/// Skins a vertex exactly, by way of the three corners of the triangle that it was cut from. The
/// posed vertex is the sum, over all the influences, of weight * bone * (position + offset).
typedef struct fv_decal_corners {
    float offsets[3][3]; ///< To each corner, from the point on the surface under the vertex.
    /// Each corner's, heaviest first: a bone in the low 16 bits, and a weight in the high 16. The
    /// weights of all three corners together add up to 65535.
    uint32_t influences[3][FV_MAX_INFLUENCES];
} fv_decal_corners;

/// One draw call: `index_count` - `first_index` indices from `first_index` on. Newer decals come
/// later. A removed one may leave triangles with no area, and vertices that nothing uses.
typedef struct fv_decal_batch {
    uint64_t id; ///< The same in every list, for as long as the batch has decals. Never 0.
    fv_receiver receiver;
    int part;
    void *receiver_data; ///< The receiver's `user_data`.
    uint32_t layers;     ///< The receiver's.
    int group;
    fv_decal_material material;
    const char *material_name; ///< Your own material's, or NULL.
    void *material_data;       ///< The material's `user_data`.

    // Geometry. fv_decal_batch_next_change says which of it to upload.

    /// In the part's own space, with morph targets and geometry updates applied, but not bones.
    const fv_decal_vertex *vertices;
    const uint32_t *look_indices; ///< For each vertex, which record of `looks` is its decal's.
    /// For each vertex, or NULL if the part has no bones. Use one or the other: `skins` suit an
    /// ordinary skinning shader, but stray from a coarse mesh as it bends, and `corners` do not.
    const fv_decal_skin *skins;
    const fv_decal_corners *corners;
    const uint32_t *indices;
    int vertex_count;
    int first_index;
    int index_count;
    int vertex_capacity; ///< Buffers of these sizes serve until a change says `is_whole`.
    int index_capacity;
    bool clockwise; ///< The fronts are clockwise once `bones` and `matrix` are applied.

    /// The same vertices as they were cut, with their sources, for fv_decal_mesh_follow_arrays.
    fv_decal_mesh cut;

    // What may differ in every frame.

    /// Column-major. From the part's own space to the root's axes, from the camera's `origin`.
    float matrix[16];
    /// Sixteen floats for each bone, applied before `matrix`. NULL in the bind pose.
    const float *bones;
    int bone_count;
    const float *morph_weights; ///< Already in `vertices`. NULL if all are zero.
    int morph_count;
    fv_bounds bounds; ///< In the root's frame.

    /// One record for each decal, in the streams that particles have, and the material of its
    /// kind. A sprite's colour, alpha and emission multiply the colours of the decal's vertices;
    /// its position, size and rotation mean nothing. Removed decals have an alpha of 0.
    fv_batch looks;

    const struct fv_decal_mirror *mirror; ///< For the functions below.
} fv_decal_batch;

typedef struct fv_decal_list {
    /// The one field to write: bit n asks for stream n in every batch's `looks`.
    unsigned wanted_streams;

    fv_camera camera;
    const fv_decal_batch *batches; ///< Draw them in this order.
    int batch_count;

    /// The ids of the batches that layers or culling left out. Free your buffers for any batch
    /// of this world that is in neither array.
    const uint64_t *hidden_ids;
    int hidden_count;

    const void *data; ///< The streams of every batch's `looks`, at their `offsets`.
    size_t data_size; ///< Bytes.
    size_t copied;    ///< Bytes of geometry that the latest fill had to copy or move.
    fv_error error;   ///< Why the latest failed call on this list failed.
} fv_decal_list;

/// `allocator` may be NULL. Returns NULL if there is no memory.
FV_API fv_decal_list *fv_decal_list_create(const fv_allocator *allocator);

/// NULL is ignored.
FV_API void fv_decal_list_destroy(fv_decal_list *list);

/// Fills the list. A NULL camera is fv_default_camera. On failure the list is empty.
FV_API bool fv_world_draw_decals(const fv_world *world, const fv_camera *camera,
                                 fv_decal_list *list);

/// How much of a batch one consumer has. Keep one with your buffers, starting from all zeroes.
/// It is good for any list, and one that came from another batch or world is harmless.
typedef struct fv_decal_version {
    uint64_t history;
    uint64_t shape;
    int64_t changes;
} fv_decal_version;

/// Ranges to copy, to the same places in your buffers. Either may be empty.
typedef struct fv_decal_change {
    bool is_whole; ///< Nothing that you had is any use, and the capacities may be new.
    int first_vertex;
    int vertex_count;
    int first_index;
    int index_count;
} fv_decal_change;

/// Moves `version` past the next change. False once it is up to date. Over time, the ranges add
/// up to a small multiple of the decals that came and went.
FV_API bool fv_decal_batch_next_change(const fv_decal_batch *batch, fv_decal_version *version,
                                       fv_decal_change *change);

// For hosts with no shaders. Each writes `vertex_count` elements.

/// Linear RGB times emission, and alpha.
FV_API void fv_decal_batch_colors(const fv_decal_batch *batch, float (*colors)[4]);

/// Vertices that need nothing more: exactly on the posed surface, in the root's axes from the
/// camera's `origin`, and with the colours of fv_decal_batch_colors.
FV_API bool fv_decal_batch_expand(const fv_decal_batch *batch, fv_decal_vertex *vertices,
                                  fv_error *error);

FV_END_DECLS

#endif
