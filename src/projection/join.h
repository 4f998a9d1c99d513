// Adds points and triangles to a decal, with one point wherever pieces share a corner or a cut.
#ifndef FV_PROJECTION_JOIN_H
#define FV_PROJECTION_JOIN_H

#include "projection/cutter.h"

/// A point on an edge.
typedef struct fv_cut_slot {
    uint32_t low_corner, high_corner;
    uint32_t share; ///< The bits of the low corner's.
    uint32_t point;
} fv_cut_slot;

/// A copy of what the loops use from the cutter, which the compiler can keep in registers.
typedef struct fv_joiner {
    const fv_face *faces;
    const fv_corner *corners;
    const uint32_t *corner_sides;
    uint32_t *corner_points;
    fv_point *points;
    uint32_t *indices;
    fv_cut_slot *cuts;
    uint32_t point_count, index_count;
    uint32_t cut_room; ///< How many more the table takes.
    int cut_bits;
} fv_joiner;

static const float fv_corner_shares[3][4] = {{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}};

FV_QUAD fv_polygon_point fv_corner_of(const fv_joiner *j, uint32_t face, int k) {
    return (fv_polygon_point){j->corners[j->faces[face].corners[k]].position,
                              q_load(fv_corner_shares[k])};
}

/// Returns `known`, or adds the point if that is FV_NO_ITEM. Nothing branches on which.
FV_QUAD uint32_t fv_add_point(fv_joiner *j, uint32_t known, fv_point added) {
    j->points[j->point_count] = added;
    uint32_t point = known < j->point_count ? known : j->point_count;
    j->point_count += known == FV_NO_ITEM;
    return point;
}

FV_QUAD uint32_t fv_point_at_corner(fv_joiner *j, uint32_t face, int k) {
    uint32_t corner = j->faces[face].corners[k];
    uint32_t *point = &j->corner_points[corner];
    return *point = fv_add_point(j, *point, (fv_point){fv_corner_of(j, face, k), face, corner});
}

FV_QUAD uint32_t fv_point_on_edge(fv_joiner *j, uint32_t face, int from, int to,
                                  fv_polygon_point at) {
    if (j->cut_room == 0) {
        return fv_add_point(j, FV_NO_ITEM, (fv_point){at, face, FV_NO_ITEM});
    }
    uint32_t a = j->faces[face].corners[from];
    uint32_t b = j->faces[face].corners[to];
    uint32_t shares[4];
    memcpy(shares, &at.shares, sizeof shares);
    fv_cut_slot key = {a < b ? a : b, a < b ? b : a, shares[a < b ? from : to], 0};
    fv_cut_slot *slot = NULL;
    uint32_t difference = 0;
    uint32_t place = fv_table_slot(key.low_corner * 0x10001U + key.high_corner, j->cut_bits);
    do {
        slot = &j->cuts[place++ & ((1U << j->cut_bits) - 1)];
        difference = (slot->low_corner ^ key.low_corner) | (slot->high_corner ^ key.high_corner) |
                     (slot->share ^ key.share);
    } while (fv_is_taken(slot->point, difference));
    j->cut_room -= slot->point == FV_NO_ITEM;
    key.point = fv_add_point(j, slot->point, (fv_point){at, face, FV_NO_ITEM});
    *slot = key;
    return key.point;
}

static inline uint32_t fv_find_point(fv_joiner *j, uint32_t face, fv_polygon_point at) {
    // For each set of corners that have a share, the first and the last of them.
    static const int ends[7][2] = {{0, 0}, {0, 0}, {1, 1}, {0, 1}, {2, 2}, {0, 2}, {1, 2}};
    unsigned sharing = q_less_bits(q_zero(), at.shares) & 7U;
    if (sharing == 7U) {
        return fv_add_point(j, FV_NO_ITEM, (fv_point){at, face, FV_NO_ITEM});
    }
    int first = ends[sharing][0];
    int last = ends[sharing][1];
    return first == last ? fv_point_at_corner(j, face, first)
                         : fv_point_on_edge(j, face, first, last, at);
}

FV_QUAD void fv_add_triangle(fv_joiner *j, uint32_t a, uint32_t b, uint32_t c) {
    uint32_t *indices = j->indices + j->index_count;
    j->index_count += 3;
    indices[0] = a;
    indices[1] = b;
    indices[2] = c;
}

#endif
