// What a geometry holds. An fv_geometry is a handle to a surface, and an update gives the handle a
// surface of its own first, so whoever shares the old one sees no change.
#ifndef FV_GEOMETRY_SURFACE_H
#define FV_GEOMETRY_SURFACE_H

#include "base/memory.h"
#include "base/tasks.h"
#include "geometry/float_box.h"

#include <favilla/geometry.h>

enum {
    FV_MAX_LEAF_TRIANGLES = 32,
    FV_MAX_TREE_DEPTH = 96,
};

typedef struct fv_triangle {
    uint32_t corners[3];
    uint32_t number; ///< The host's.
} fv_triangle;

/// A node of the index. Node 0 is the root, and children come after their parent.
typedef struct fv_branch {
    float min[3];
    uint32_t first; ///< A leaf's first triangle or cell, or else the first of two children.
    float max[3];
    uint32_t count; ///< A leaf's triangles, or else 0.
} fv_branch;

typedef struct fv_influence {
    uint32_t bone;
    float weight;
} fv_influence;

/// The least and the most weight that a bone has among a branch's vertices.
typedef struct fv_bone_share {
    uint32_t bone;
    float low, high;
} fv_bone_share;

/// A branch's shares, the widest range first. It has none if too many bones move it for a box.
typedef struct fv_share_list {
    uint32_t first, count;
} fv_share_list;

/// A surface's arrays. Those that it has no use for are empty.
typedef enum fv_surface_store {
    FV_STORE_POSITIONS,       ///< Three floats for each vertex.
    FV_STORE_NORMALS,         ///< The same.
    FV_STORE_MORPH_POSITIONS, ///< The same, for one morph target after another.
    FV_STORE_MORPH_NORMALS,   ///< The same.
    FV_STORE_INFLUENCES,      ///< `influences` fv_influence for each vertex, heaviest first.
    FV_STORE_HEIGHTS,         ///< A float for each sample, already scaled.
    FV_STORE_HOLES,           ///< A byte for each cell.
    FV_STORE_TRIANGLES,       ///< fv_triangle, leaf by leaf.
    FV_STORE_BRANCHES,        ///< fv_branch.
    FV_STORE_SHARE_LISTS,     ///< An fv_share_list for each branch.
    FV_STORE_SHARES,          ///< fv_bone_share.
    FV_STORE_MORPH_BOXES,     ///< For each branch, an fv_box around each target's offsets.
    FV_STORE_INDICES,         ///< Until it is prepared: three uint32_t for each triangle.
    FV_STORE_BUILDER,         ///< Until it is prepared: an fv_builder.
    FV_STORE_COUNT,
} fv_surface_store;

typedef struct fv_grid {
    int columns, rows; ///< 0 in a mesh.
    float step_x, step_z;
    double height_scale;
    fv_diagonal diagonal;
} fv_grid;

typedef struct fv_surface_layout {
    int vertex_count, triangle_count, bone_count, morph_count, influences;
    bool clockwise;
    fv_grid grid;
} fv_surface_layout;

struct fv_geometry {
    fv_references references;
    struct fv_surface *surface;
    struct fv_watcher *watchers;
    fv_spin_lock watchers_lock; ///< Worlds on different threads may share a geometry.
};

typedef struct fv_surface {
    fv_geometry snapshot; ///< A handle that never moves on. Its references are the surface's.
    fv_allocator allocator;
    fv_surface_layout layout;
    uint64_t version;
    uint32_t branch_count;
    atomic_bool is_prepared;
    fv_spin_lock build_lock; ///< Held for one slice of the work.
    fv_buffer stores[FV_STORE_COUNT];
} fv_surface;

/// A handle to an empty surface, or NULL.
fv_geometry *fv_geometry_allocate(const fv_allocator *allocator, fv_surface_layout layout,
                                  fv_error *error);

/// Gives an empty store room for `count` items, which are not set, and for q_load3 on the last.
bool fv_store_allocate(fv_surface *surface, fv_surface_store store, uint64_t count,
                       size_t item_size, fv_error *error);

/// The geometry's surface, prepared and shared with nobody, or NULL. It tells the watchers.
fv_surface *fv_geometry_edit(fv_geometry *geometry, fv_error *error);

static inline bool fv_is_heightfield(const fv_surface *surface) {
    return surface->layout.grid.columns > 0;
}

static inline bool fv_has_store(const fv_surface *surface, fv_surface_store store) {
    return surface->stores[store].data != NULL;
}

static inline fv_branch *fv_branches(const fv_surface *surface) {
    return surface->stores[FV_STORE_BRANCHES].data;
}

/// From one of the stores that hold three floats for each item.
static inline quad fv_stored_vector(const fv_surface *surface, fv_surface_store store,
                                    size_t item) {
    return q_load3((const float *)surface->stores[store].data + item * 3);
}

static inline const fv_influence *fv_influences_of(const fv_surface *surface, uint32_t vertex) {
    const fv_influence *all = surface->stores[FV_STORE_INFLUENCES].data;
    return all + (size_t)vertex * (size_t)surface->layout.influences;
}

static inline fv_box fv_branch_box(const fv_branch *branch) {
    return (fv_box){q_load3(branch->min), q_load3(branch->max)};
}

static inline void fv_set_branch_box(fv_branch *branch, fv_box box) {
    q_store3(branch->min, box.min);
    q_store3(branch->max, box.max);
}

#endif
