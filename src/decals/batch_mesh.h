// The geometry of one batch. Vertices and patches are rings, so a batch whose oldest decals make
// way for new ones never moves them. Indices have to stay in drawing order, and slide back when
// they reach the end. A log of the latest changes lets any number of copies catch up.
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
    fv_decal_change change;
} fv_mesh_log_entry;

enum {
    FV_LOG_ENTRIES_PER_PATCH = 2 ///< A patch is logged when it comes and when it goes.
};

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
    fv_mesh_log_entry *log; ///< A ring too.
    int64_t log_count;      ///< Entries since the last packing, which is the first.
    uint64_t history;       ///< The latest entry's.

    fv_mesh_size capacity;
    fv_mesh_size used; ///< How far into each array there is anything.
    fv_mesh_size live;
    int first_patch; ///< The oldest that has not been removed.
    int patch_span;  ///< How many there are from that one on, removed or not.
    int next_vertex;
    fv_bounds bounds; ///< May still hold removed patches.
} fv_batch_mesh;

/// `place` is below `patch_span`, and 0 for the oldest.
static inline fv_patch *fv_patch_in_order(const fv_batch_mesh *mesh, int place) {
    return &mesh->patches[(mesh->first_patch + place) % mesh->capacity.patches];
}

/// Points the arrays into the block.
void fv_batch_mesh_lay_out(fv_batch_mesh *mesh, fv_buffer block, fv_mesh_size capacity);

bool fv_batch_mesh_has_room(const fv_batch_mesh *mesh, const fv_decal_mesh *decal);

/// Whether so much has been removed that it should be packed into less memory.
bool fv_batch_mesh_is_sparse(const fv_batch_mesh *mesh);

/// Closes the holes, which renumbers the patches, and leaves room for `decal` unless that is NULL.
/// False, with nothing changed, if there is no memory.
bool fv_batch_mesh_pack(fv_batch_mesh *mesh, fv_blocks *blocks, const fv_decal_mesh *decal);

/// Returns the new patch, of which only the ranges are filled in. There must be room.
int fv_batch_mesh_append(fv_batch_mesh *mesh, const fv_decal_mesh *decal, const fv_bounds *bounds);

/// For any patch but the last that is left.
void fv_batch_mesh_erase(fv_batch_mesh *mesh, int patch);

/// Some of the vertices, with no indices.
fv_decal_mesh fv_batch_mesh_vertices(const fv_batch_mesh *mesh, int first, int count);

fv_bounds fv_vertex_bounds(const fv_decal_vertex *vertices, int count);

/// Forgets the contents, and takes the capacity of `mesh`. False if there is no memory.
bool fv_batch_mesh_imitate(fv_batch_mesh *copy, const fv_batch_mesh *mesh, fv_blocks *blocks);

/// Copies the ranges to a mesh of the same capacity, and returns how many bytes that was.
size_t fv_batch_mesh_copy_change(fv_batch_mesh *copy, const fv_batch_mesh *mesh,
                                 fv_decal_change change);

// batch_log.c

void fv_log_packing(fv_batch_mesh *mesh);
void fv_log_decal(fv_batch_mesh *mesh, const fv_decal_mesh *decal, const fv_patch *patch);
void fv_log_indices(fv_batch_mesh *mesh, int first, int count);

/// As fv_decal_batch_next_change, but it leaves `shape` alone.
bool fv_batch_mesh_next_change(const fv_batch_mesh *mesh, fv_decal_version *version,
                               fv_decal_change *change);

/// Brings a copy up to date, but for its patches, and adds the bytes that took to `*copied`.
/// False if there is no memory.
bool fv_batch_mesh_copy(fv_batch_mesh *copy, const fv_batch_mesh *mesh, fv_blocks *blocks,
                        size_t *copied);

#endif
