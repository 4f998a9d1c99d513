// A projection's working state, and its stages in order:
//
//   search     finds the leaves of a target's index that the box may touch
//   corners    places their vertices in box space, once each
//   faces      keeps the triangles near the box, and finds which way they face
//   lift       gives each vertex the offset that raises all its faces alike
//   clip       cuts each face to the box, and with `occlusion` to what is in sight
//   looks      takes each marked corner's lift and directions to the target's own space
//   vertices   writes the points that are left in the target's own space
//   skins      gives them their bones
//
// Box space has the axes of fv_projection_frame. Its unit is the larger of the box's width and
// height, so tolerances mean the same for a decal of any size.
#ifndef FV_PROJECTION_CUTTER_H
#define FV_PROJECTION_CUTTER_H

#include "geometry/poser.h"
#include "projection/polygon.h"

#include <favilla/projection.h>

#define FV_NO_ITEM UINT32_MAX

/// More items than this count as running out of memory, so 32 bits hold four times any index.
#define FV_LONGEST_LIST (1U << 30)

/// A target's vertex, near the box.
typedef struct fv_corner {
    quad position; ///< In box space.
    quad normals;  ///< The sum of its marked faces', so their count is in the last lane.
} fv_corner;

/// A triangle that the box may touch.
typedef struct fv_face {
    /// Of its front in box space, or zero if it has no area. The last lane is 1 if it is marked.
    quad normal;
    uint32_t corners[3];
    uint32_t triangle;
} fv_face;

static inline bool fv_is_marked(const fv_face *face) {
    return q_lane(face->normal, 3) > 0;
}

/// A corner of a marked face in its target's own space, after morph targets and before bones.
typedef struct fv_look {
    quad position;
    quad normal; ///< The last lane has the cosine of its angle to the projector.
    quad lift;
    quad up; ///< Where v rises fastest. The last lane is -1 if the way to box space mirrors, or 1.
} fv_look;

/// A vertex of the decal.
typedef struct fv_point {
    fv_polygon_point at;
    uint32_t face;
    uint32_t corner; ///< FV_NO_ITEM if it was cut.
} fv_point;

typedef struct fv_item_range {
    uint32_t begin, end;
} fv_item_range;

/// A target's share of the cutter's lists, and its way into box space.
typedef struct fv_cut_part {
    /// A point near the box in the target's own space. Measuring from it keeps floats precise.
    quad origin;
    qmatrix to_box;   ///< From there.
    quad reach;       ///< Half the size of a box along the target's axes around the projection's.
    qmatrix turn;     ///< The axes of `to_box`, scaled so that the longest has length 1.
    float scale;      ///< What they were divided by.
    float lift;       ///< The projection's, divided by the target's scale.
    bool is_mirrored; ///< By its matrix.
    uint32_t first_bone;
    fv_item_range corners, faces, marked, vertices, indices, skins;
} fv_cut_part;

/// The projection in the form that the stages use.
typedef struct fv_cut_plan {
    const fv_projection *projection;
    fv_matrix frame;
    double unit;
    quad half_size;
    float least_cosine; ///< Of the angle of a face that is marked.
    float full_cosine;  ///< Of the angle where the fade starts.
} fv_cut_plan;

/// A buffer, and how many items are in use.
typedef struct fv_cutter_list {
    fv_buffer buffer;
    uint32_t count;
} fv_cutter_list;

typedef enum fv_list_name {
    FV_LIST_PARTS,           ///< An fv_cut_part for each target.
    FV_LIST_BRANCHES,        ///< uint32_t: the search's queue,
    FV_LIST_LEAVES,          ///< and the leaves that it has found.
    FV_LIST_TRIANGLES,       ///< fv_triangle: what the latest search found.
    FV_LIST_NEAR,            ///< fv_triangle: the same, with corners for vertices.
    FV_LIST_TABLE,           ///< The hash table of the stage that is running.
    FV_LIST_VERTEX_CORNERS,  ///< uint32_t: a corner for each vertex, all FV_NO_ITEM between uses.
    FV_LIST_CORNERS,         ///< fv_corner.
    FV_LIST_CORNER_VERTICES, ///< uint32_t: the vertex of each.
    FV_LIST_CORNER_SIDES,    ///< uint32_t: fv_sides_passed for each.
    FV_LIST_CORNER_POINTS,   ///< uint32_t: the point that each has become, or FV_NO_ITEM.
    FV_LIST_CORNER_SKINS,    ///< qmatrix: the blend of its bones, if it has any.
    FV_LIST_BONES,           ///< qmatrix: each bone, followed by its part's `turn`.
    FV_LIST_FACES,           ///< fv_face.
    FV_LIST_MARKED,          ///< uint32_t: the corners of marked faces, in order.
    FV_LIST_LIFTS,           ///< quad: each marked corner's offset in box space, for a lift of 1.
    FV_LIST_CREASES,         ///< These belong to lift.c.
    FV_LIST_LOOKS,           ///< An fv_look for each corner, set if it is marked.
    FV_LIST_SPARE,           ///< Numbers, for the stage that is running.
    FV_LIST_POINTS,          ///< fv_point, of one target.
    FV_LIST_BLOCKERS,        ///< fv_blocker.
    FV_LIST_LINES,           ///< float: where each column of their grid starts, then each row.
    FV_LIST_CELLS,        ///< uint32_t: where each cell's entries start, and where the last's end.
    FV_LIST_CELL_ENTRIES, ///< uint32_t: blockers.
    FV_LIST_CELL_KEYS,    ///< float: see fv_keys.
    FV_LIST_PIECES,       ///< fv_polygon: what is still to be tried of one face.
    FV_LIST_VISIBLE,      ///< fv_polygon: what is left of one face.
    FV_LIST_VERTICES,     ///< The result: fv_decal_vertex,
    FV_LIST_SOURCES,      ///< fv_decal_source,
    FV_LIST_SKINS,        ///< fv_decal_skin
    FV_LIST_INDICES,      ///< and uint32_t.
    FV_LIST_COUNT,
} fv_list_name;

struct fv_cutter {
    fv_allocator allocator;
    fv_cut_plan cut;
    int64_t work;
    int grid_size; ///< Cells on a side of the blockers' grid.
    fv_cutter_list lists[FV_LIST_COUNT];
};

static inline void *fv_items_in(const fv_cutter *cutter, fv_list_name name) {
    return cutter->lists[name].buffer.data;
}

static inline uint32_t fv_count_in(const fv_cutter *cutter, fv_list_name name) {
    return cutter->lists[name].count;
}

/// 16 floats for each. Only for a part whose pose has bones.
static inline const float *fv_placed_bones(const fv_cutter *cutter, const fv_cut_part *part) {
    return (const float *)fv_items_in(cutter, FV_LIST_BONES) + (size_t)part->first_bone * 16;
}

/// Makes room for `more` items past the list's count. False if there is no memory.
static inline bool fv_make_room(fv_cutter *cutter, fv_list_name name, uint64_t more,
                                size_t item_size) {
    uint64_t count = cutter->lists[name].count + more;
    return count < FV_LONGEST_LIST && count <= SIZE_MAX / item_size &&
           fv_buffer_reserve(&cutter->lists[name].buffer, &cutter->allocator,
                             (size_t)count * item_size);
}

/// Fills FV_LIST_TABLE with FV_NO_ITEM. It gets 2 ^ `*bits` slots, at least `count`.
bool fv_clear_table(fv_cutter *cutter, uint64_t count, size_t slot_size, int *bits);

static inline uint32_t fv_table_slot(uint32_t key, int bits) {
    return key * 0x9e3779b1U >> (32 - bits);
}

/// Whether a slot holds another key: it is not empty, and its key differs. As one test this is
/// nearly always false, where either half alone could not be predicted.
static inline bool fv_is_taken(uint32_t entry, uint32_t difference) {
    return (uint64_t)~entry * difference != 0;
}

/// Loops that keep some items test a batch of them into a mask, and then go through its bits. To
/// branch on each item would often be mispredicted, and to store each at a place that depends on
/// the last test makes a CPU that does not speculate past stores wait for every test in turn.
#define FV_BATCH 32

static inline uint32_t fv_batch_size(uint32_t first, uint32_t end) {
    return end - first < FV_BATCH ? end - first : FV_BATCH;
}

/// Clears the lowest bit of a mask that is not 0, and returns its number.
static inline uint32_t fv_take_bit(uint32_t *mask) {
    uint32_t bit = (uint32_t)fv_lowest_bit(*mask);
    *mask &= *mask - 1;
    return bit;
}

/// Bits 0 to 2 for the high sides in x, y and z, and bits 4 to 6 for the low sides.
static inline uint32_t fv_sides_passed(quad position, quad half_size) {
    quad limit = q_add(half_size, q_splat(FV_ON_PLANE));
    return q_less_bits(limit, position) | q_less_bits(position, q_sub(q_zero(), limit)) << 4;
}

// The stages. Each returns false if there is no memory.
bool fv_search(fv_cutter *cutter, const fv_cut_part *part, const fv_poser *poser);
bool fv_add_corners(fv_cutter *cutter, fv_cut_part *part, const fv_poser *poser);
bool fv_add_faces(fv_cutter *cutter, fv_cut_part *part, const fv_poser *poser);
bool fv_find_lifts(fv_cutter *cutter);
bool fv_index_blockers(fv_cutter *cutter);
bool fv_clip_faces(fv_cutter *cutter, fv_cut_part *part);
bool fv_find_looks(fv_cutter *cutter, const fv_cut_part *part, const fv_poser *poser);
bool fv_write_vertices(fv_cutter *cutter, fv_cut_part *part, const fv_poser *poser);
bool fv_write_skins(fv_cutter *cutter, fv_cut_part *part, const fv_poser *poser);

/// Fills FV_LIST_VISIBLE with the parts of a face's piece that no other face hides.
bool fv_find_visible_parts(fv_cutter *cutter, const fv_face *face, const fv_polygon *polygon);

#endif
