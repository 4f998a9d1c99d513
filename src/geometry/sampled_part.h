// What a sampler keeps of each geometry, and how it poses the little that it needs.
#ifndef FV_GEOMETRY_SAMPLED_PART_H
#define FV_GEOMETRY_SAMPLED_PART_H

#include "geometry/poser.h"
#include "geometry/sampler.h"

enum {
    FV_RIGID = -1
};

typedef struct fv_sampled_part {
    const fv_surface *surface;
    const fv_triangle_table *table;
    int poser;     ///< Or FV_RIGID.
    bool is_large; ///< Its vertices are unlikely to be cached.
    bool is_even;  ///< The pose stretches all of it alike.
    float stretch; ///< The most that it does, as far as is known.
    float facing;  ///< -1 if the matrix mirrors it.
    double up_to;  ///< The weights of this part and those before it.
    qmatrix matrix;
    qmatrix normal_matrix;
} fv_sampled_part;

/// A part, ready to be posed.
typedef struct fv_posed_part {
    const fv_sampled_part *part;
    const fv_poser *poser; ///< NULL if it is rigid.
} fv_posed_part;

static inline fv_posed_part fv_sampled_part_at(const fv_sampler *sampler, int index) {
    const fv_sampled_part *part = (const fv_sampled_part *)sampler->parts.data + index;
    const fv_poser *posers = sampler->posers.data;
    return (fv_posed_part){part, part->poser == FV_RIGID ? NULL : &posers[part->poser]};
}

typedef struct fv_posed_corners {
    const uint32_t *vertices;
    quad positions[3];
    qmatrix skins[3]; ///< If there are bones.
} fv_posed_corners;

/// Writes `skin` if there are bones.
static inline quad fv_pose_vertex(fv_posed_part on, uint32_t vertex, qmatrix *skin) {
    quad own = on.poser ? fv_morphed_position(on.poser, vertex)
                        : fv_bind_position(on.part->surface, vertex);
    if (on.poser && on.poser->bones) {
        *skin = fv_skin_matrix(on.poser, vertex);
        own = q_map_point(skin, own);
    }
    return q_map_point(&on.part->matrix, own);
}

static inline void fv_pose_triangle(fv_posed_part on, const fv_weighed_triangle *triangle,
                                    fv_posed_corners *corners) {
    corners->vertices = triangle->corners;
    for (int i = 0; i < 3; i++) {
        corners->positions[i] = fv_pose_vertex(on, triangle->corners[i], &corners->skins[i]);
    }
}

/// Steele, Lea and Flood's SplitMix64.
static inline uint64_t fv_next_bits(uint64_t *state) {
    uint64_t bits = *state += UINT64_C(0x9e3779b97f4a7c15);
    bits = (bits ^ (bits >> 30)) * UINT64_C(0xbf58476d1ce4e5b9);
    bits = (bits ^ (bits >> 27)) * UINT64_C(0x94d049bb133111eb);
    return bits ^ (bits >> 31);
}

/// One of the three numbers from 0 up to 1 that the bits hold.
static inline float fv_unit_from(uint64_t bits, int nth) {
    return (float)(int32_t)((bits >> (21 * nth)) & 0x1fffffU) * 0x1p-21f;
}

/// From 0 up to 1, finely enough for any number of vertices.
static inline double fv_next_place(uint64_t *state) {
    return (double)(int64_t)(fv_next_bits(state) >> 11) * 0x1p-53;
}

#endif
