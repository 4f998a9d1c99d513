// A list's own copy of one batch, which it keeps from one filling to the next.
#ifndef FV_DRAW_DECAL_MIRROR_H
#define FV_DRAW_DECAL_MIRROR_H

#include "world/decals.h"

/// All zeroes is empty.
typedef struct fv_decal_mirror {
    fv_batch_mesh mesh;
    fv_buffer moved;   ///< The vertices on a part that has been reshaped.
    fv_buffer corners; ///< Those of the vertices on a part that has bones.
    /// Of those two. Its `shape` is a hash of how the part was reshaped, or 0 if it was not.
    fv_decal_version version;

    fv_buffer extras;           ///< The pose's arrays, the parameters and the material's name.
    fv_mesh_pose pose;          ///< Measured from the camera's origin.
    fv_geometry *geometry;      ///< A snapshot while bones move the part, or else NULL.
    fv_compiled *compiled;      ///< Referenced, for what the looks point at.
    fv_material_values *values; ///< Likewise: a copy of the material's, or NULL.
    fv_span span;
    uint64_t looks_key; ///< Unless it is 0, the list has looks with this key in place already.
} fv_decal_mirror;

/// Brings the geometry up to date, and adds the bytes that took to `*copied`.
bool fv_mirror_geometry(fv_decal_mirror *mirror, const fv_decals *decals,
                        const fv_batch_record *batch, fv_blocks *blocks, size_t *copied,
                        fv_error *error);

/// Drops the references, which only a batch that is shown needs.
void fv_mirror_let_go(fv_decal_mirror *mirror);

void fv_mirror_free(fv_decal_mirror *mirror, fv_blocks *blocks);

#endif
