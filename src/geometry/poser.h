// A surface in a pose: where its vertices and branches are, before the pose's matrix.
#ifndef FV_GEOMETRY_POSER_H
#define FV_GEOMETRY_POSER_H

#include "base/simd/prefetch.h"
#include "geometry/heightfield.h"

typedef struct fv_poser {
    const fv_surface *surface;
    const float *bones; ///< NULL if no bones apply.
    bool has_mirrored_bones;
    const float *morph_weights;
    int morph_count; ///< Of targets with any weight.
    uint16_t morphs[FV_MAX_MORPHS];
} fv_poser;

/// For a pose that has passed fv_mesh_pose_check.
void fv_poser_start(fv_poser *poser, const fv_geometry *geometry, const fv_mesh_pose *pose);

static inline bool fv_poser_deforms(const fv_poser *poser) {
    return poser->bones || poser->morph_count > 0;
}

static inline bool fv_has_normals(const fv_surface *surface) {
    return fv_is_heightfield(surface) || fv_has_store(surface, FV_STORE_NORMALS);
}

/// Writes at most FV_MAX_LEAF_TRIANGLES, and returns how many.
static inline int fv_leaf_triangles(const fv_surface *surface, const fv_branch *leaf,
                                    fv_triangle *triangles) {
    if (fv_is_heightfield(surface)) {
        return fv_heightfield_triangles(surface, leaf, triangles);
    }
    const fv_triangle *all = surface->stores[FV_STORE_TRIANGLES].data;
    memcpy(triangles, all + leaf->first, leaf->count * sizeof *all);
    return (int)leaf->count;
}

/// Starts loading what fv_leaf_triangles will read.
static inline void fv_prefetch_leaf(const fv_surface *surface, const fv_branch *leaf) {
    const fv_triangle *all = surface->stores[FV_STORE_TRIANGLES].data;
    if (all) {
        FV_PREFETCH(all + leaf->first);
        FV_PREFETCH(all + leaf->first + leaf->count / 2);
        FV_PREFETCH(all + leaf->first + leaf->count - 1);
    }
}

/// Starts loading a mesh's vertex.
static inline void fv_prefetch_vertex(const fv_surface *surface, uint32_t vertex) {
    for (fv_surface_store store = FV_STORE_POSITIONS; store <= FV_STORE_NORMALS; store++) {
        if (fv_has_store(surface, store)) {
            FV_PREFETCH((const float *)surface->stores[store].data + (size_t)vertex * 3);
        }
    }
}

static inline quad fv_bind_position(const fv_surface *surface, uint32_t vertex) {
    return fv_is_heightfield(surface) ? fv_heightfield_position(surface, vertex)
                                      : fv_stored_vector(surface, FV_STORE_POSITIONS, vertex);
}

/// Only for a surface that has normals, as is fv_morphed_normal.
static inline quad fv_bind_normal(const fv_surface *surface, uint32_t vertex) {
    return fv_is_heightfield(surface) ? fv_heightfield_normal(surface, vertex)
                                      : fv_stored_vector(surface, FV_STORE_NORMALS, vertex);
}

static inline quad fv_add_morphs(const fv_poser *poser, fv_surface_store store, uint32_t vertex,
                                 quad sum) {
    const fv_surface *surface = poser->surface;
    for (int i = 0; i < poser->morph_count && fv_has_store(surface, store); i++) {
        size_t item = poser->morphs[i] * (size_t)surface->layout.vertex_count + vertex;
        sum = q_add_scaled(sum, fv_stored_vector(surface, store, item),
                           poser->morph_weights[poser->morphs[i]]);
    }
    return sum;
}

static inline quad fv_morphed_position(const fv_poser *poser, uint32_t vertex) {
    quad bind = fv_bind_position(poser->surface, vertex);
    return fv_add_morphs(poser, FV_STORE_MORPH_POSITIONS, vertex, bind);
}

static inline quad fv_morphed_normal(const fv_poser *poser, uint32_t vertex) {
    quad bind = fv_bind_normal(poser->surface, vertex);
    return fv_add_morphs(poser, FV_STORE_MORPH_NORMALS, vertex, bind);
}

/// The bottom row is not read, so it may hold anything.
static inline qmatrix fv_bone_matrix(const float *bones, uint32_t bone) {
    const float *m = bones + (size_t)bone * 16;
    return (qmatrix){q_load3(m), q_load3(m + 4), q_load3(m + 8), q_load3(m + 12)};
}

/// The same with the bottom row left in the last lanes, for sums that clear them once at the end.
static inline qmatrix fv_raw_bone(const float *bones, uint32_t bone) {
    const float *m = bones + (size_t)bone * 16;
    return (qmatrix){q_load(m), q_load(m + 4), q_load(m + 8), q_load(m + 12)};
}

/// The blend of a vertex's raw bones.
FV_QUAD qmatrix fv_blend_bones(const fv_surface *surface, const float *bones, uint32_t vertex) {
    const fv_influence *list = fv_influences_of(surface, vertex);
    qmatrix bone = fv_raw_bone(bones, list[0].bone);
    qmatrix blend = {q_scale(bone.x, list[0].weight), q_scale(bone.y, list[0].weight),
                     q_scale(bone.z, list[0].weight), q_scale(bone.position, list[0].weight)};
    for (int i = 1; i < surface->layout.influences; i++) {
        bone = fv_raw_bone(bones, list[i].bone);
        blend = q_add_matrix(&blend, &bone, list[i].weight);
    }
    return blend;
}

/// Only for a poser that has bones.
static inline qmatrix fv_skin_matrix(const fv_poser *poser, uint32_t vertex) {
    qmatrix blend = fv_blend_bones(poser->surface, poser->bones, vertex);
    return (qmatrix){q_xyz(blend.x), q_xyz(blend.y), q_xyz(blend.z), q_xyz(blend.position)};
}

static inline quad fv_posed_position(const fv_poser *poser, uint32_t vertex) {
    quad position = fv_morphed_position(poser, vertex);
    if (!poser->bones) {
        return position;
    }
    qmatrix skin = fv_skin_matrix(poser, vertex);
    return q_map_point(&skin, position);
}

/// Whether the posed triangle with this first corner has its front clockwise.
static inline bool fv_is_clockwise(const fv_poser *poser, uint32_t vertex) {
    if (!poser->has_mirrored_bones) {
        return poser->surface->layout.clockwise;
    }
    qmatrix skin = fv_skin_matrix(poser, vertex);
    return poser->surface->layout.clockwise != (q_determinant(&skin) < 0);
}

/// As fv_posed_box, with the poser's morph targets and then `bones`, which may be NULL.
bool fv_deformed_box(const fv_poser *poser, const float *bones, uint32_t branch, fv_box *box);

/// A box that holds the posed branch, or false if too many bones move it to tell.
static inline bool fv_posed_box(const fv_poser *poser, uint32_t branch, fv_box *box) {
    *box = fv_branch_box(&fv_branches(poser->surface)[branch]);
    return !fv_poser_deforms(poser) || fv_deformed_box(poser, poser->bones, branch, box);
}

#endif
