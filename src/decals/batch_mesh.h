// The geometry of one batch. Decals are added at the end and leave holes when they go, until a
// packing closes them. A log of both lets any number of copies catch up on what they have missed.
#ifndef FV_DECALS_BATCH_MESH_H
#define FV_DECALS_BATCH_MESH_H

#include "base/ticks.h"
#include "decals/blocks.h"

#include <favilla/decal_list.h>

/// A fall of alpha to nothing. All zeroes is none.
typedef struct fv_fade {
    fv_ticks end;
    double ticks; ///< How long it takes from 1.
} fv_fade;

static inline float fv_fade_at(fv_fade fade, fv_ticks now) {
    double left = (double)(fade.end - now);
    return fade.end == 0 || left >= fade.ticks ? 1 : (float)(left / fade.ticks);
}

/// One decal's share of the mesh, with what its look depends on.
typedef struct fv_patch {
    int first_vertex;
    int vertex_count;
    int first_index;
    int index_count;
    int mark; ///< 0 once it has been removed.
    uint32_t id;
    float lifetime;
    fv_ticks birth;
    fv_fade fade;
} fv_patch;

typedef struct fv_mesh_log_entry {
    /// A hash of all that has happened to the mesh up to here. A count would not do: it repeats in
    /// the next world, and a consumer would keep the last world's vertices.
    uint64_t history;
    int first_erased; ///< Indices.
    int erased_count;
} fv_mesh_log_entry;

typedef struct fv_mesh_size {
    int vertices;
    int indices;
    int patches;
} fv_mesh_size;

/// It starts as zeroes and `has_skins`.
typedef struct fv_batch_mesh {
    bool has_skins;
    fv_buffer block; ///< Holds all the arrays.
    fv_decal_vertex *vertices;
    fv_decal_source *sources;
    fv_decal_skin *skins;
    uint32_t *patch_of_vertex;
    uint32_t *indices;
    fv_patch *patches;
    fv_mesh_log_entry *log; ///< Since the last packing, which is its first entry.
    int log_count;

    fv_mesh_size capacity;
    fv_mesh_size used;
    fv_mesh_size live;
    int first_patch;  ///< The oldest that has not been removed.
    fv_bounds bounds; ///< May still hold removed patches.
} fv_batch_mesh;

bool fv_batch_mesh_has_room(const fv_batch_mesh *mesh, const fv_decal_mesh *decal);

/// Whether so much has been removed that a packing is due.
bool fv_batch_mesh_is_sparse(const fv_batch_mesh *mesh);

/// Closes the holes, which renumbers the patches, and leaves room for `decal` unless that is NULL.
/// False, with nothing changed, if there is no memory.
bool fv_batch_mesh_pack(fv_batch_mesh *mesh, fv_blocks *blocks, const fv_decal_mesh *decal);

/// Returns the new patch, of which only the ranges are filled in. There must be room.
int fv_batch_mesh_append(fv_batch_mesh *mesh, const fv_decal_mesh *decal, const fv_bounds *bounds);

/// For any patch but the last that is left.
void fv_batch_mesh_erase(fv_batch_mesh *mesh, int patch);

static inline uint64_t fv_batch_mesh_history(const fv_batch_mesh *mesh) {
    return mesh->log_count > 0 ? mesh->log[mesh->log_count - 1].history : 0;
}

/// Some of the vertices, with no indices.
fv_decal_mesh fv_batch_mesh_vertices(const fv_batch_mesh *mesh, int first, int count);

fv_bounds fv_vertex_bounds(const fv_decal_vertex *vertices, int count);

/// As fv_decal_batch_next_change, but it knows nothing of `shape`.
bool fv_batch_mesh_next_change(const fv_batch_mesh *mesh, fv_decal_version *version,
                               fv_decal_change *change);

/// Brings a copy up to date, but for its patches. Adds the bytes that took to `*copied`, and sets
/// `*kept` to how many of its vertices were good already. False if there is no memory.
bool fv_batch_mesh_copy(fv_batch_mesh *copy, const fv_batch_mesh *mesh, fv_blocks *blocks,
                        size_t *copied, int *kept);

#endif
